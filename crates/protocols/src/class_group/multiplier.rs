//! Multiplication of points of odd order by a small prime, which may be a secret choice among a few.

use std::sync::OnceLock;

use isogenie::Field;
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::{Slice, Tracer, Vector};
use isogenie::plan::differential::{DifferentialChain, Kind};
use zeroize::Zeroizing;

use super::{Choice, Switch, Switched};

/// The most lanes of a backend.
const MAX_LANES: usize = 8;

/// Its programs are compiled on first use, so it serves one field.
pub struct Multiplier {
    candidates: Vec<u32>,
    /// For one point and more. A differential addition is two products wide, so the last fills the lanes.
    shared: [OnceLock<Switched>; MAX_LANES / 2],
    /// For one point in each lane.
    copies: OnceLock<Switched>,
}

impl Multiplier {
    pub fn new(candidates: Vec<u32>) -> Self {
        Multiplier { candidates, shared: Default::default(), copies: OnceLock::new() }
    }

    /// The program for the first of so many points, and how many it takes, which may be more than there are.
    fn program(&self, field: &Field, points: usize) -> (&Switched, usize) {
        let compile = |find: fn(u32) -> Option<DifferentialChain>, count: usize, copies: bool| {
            let chains: Vec<_> = self.candidates.iter().map(|&n| find(n).expect("an odd prime")).collect();
            Switched::compile(field, chains.len(), copies, |t, switch| formula(t, switch, &chains, count))
        };
        let lanes = field.costs().lanes;
        if lanes > 1 && 4 * points >= 3 * lanes {
            return (self.copies.get_or_init(|| compile(DifferentialChain::shortest, 1, true)), lanes);
        }
        let count = points.min(lanes.div_ceil(2));
        let program = self.shared[count - 1].get_or_init(|| {
            // The ladder has more products than the shortest chain, but twice as many of them at a time.
            let shortest = compile(DifferentialChain::shortest, count, false);
            let ladder = (2 * count < lanes).then(|| compile(DifferentialChain::ladder, count, false));
            ladder.filter(|ladder| ladder.cycles() < shortest.cycles()).unwrap_or(shortest)
        });
        (program, count)
    }

    /// The estimated cycles for so many points.
    pub fn cycles(&self, field: &Field, points: usize) -> f64 {
        if points == 0 {
            return 0.0;
        }
        let (program, taken) = self.program(field, points);
        program.cycles() + self.cycles(field, points.saturating_sub(taken))
    }
}

/// Points on several curves, as many on each, while they are multiplied. It keeps its memory between uses.
pub struct Points<'f> {
    field: &'f Field,
    curves: Zeroizing<Vector>,
    points: Zeroizing<Vector>,
    multiples: Zeroizing<Vector>,
    /// The points of one curve.
    width: usize,
}

impl<'f> Points<'f> {
    pub fn new(field: &'f Field) -> Self {
        let [curves, points, multiples] = [(); 3].map(|()| Zeroizing::new(field.zeros(0)));
        Points { field, curves, points, multiples, width: 0 }
    }

    /// Takes (a, d) of each curve, with (X, Z) of each of its points.
    pub fn set<'a>(&mut self, groups: impl IntoIterator<Item = (Slice<'a>, Slice<'a>)>) {
        self.curves.resize(0);
        self.points.resize(0);
        for (curve, points) in groups {
            self.curves.extend(curve);
            self.points.extend(points);
            self.width = points.len() / 2;
        }
    }

    /// The points of one curve.
    pub fn of(&self, curve: usize) -> Slice<'_> {
        self.points.slice(2 * self.width * curve..).slice(..2 * self.width)
    }

    /// Replaces each point by a generator of the group that its multiple generates. `choice` gives each
    /// curve's candidate.
    ///
    /// A chain for ℓ degenerates to (0 : 0) only if one of its differences is infinity. Then the point's
    /// order is below ℓ, hence prime to it, and the point itself is such a generator.
    pub fn multiply(&mut self, multiplier: &Multiplier, choice: impl Fn(usize) -> Choice) {
        let (count, mut start) = (self.points.len() / 2, 0);
        while start < count {
            let (program, taken) = multiplier.program(self.field, count - start);
            // Spare lanes repeat the last point.
            let place = |k: usize| (start + k).min(count - 1);
            let mut inputs = [[self.points.all(); 2]; MAX_LANES];
            for (input, place) in inputs[..taken].iter_mut().zip((0..).map(place)) {
                *input = [(&self.points, place), (&self.curves, place / self.width)]
                    .map(|(list, k)| list.slice(2 * k..2 * k + 2));
            }
            self.multiples.resize(0);
            program.append(&mut self.multiples, inputs[..taken].as_flattened(), |k| {
                choice(place(k) / self.width)
            });
            for k in 0..taken.min(count - start) {
                let multiple = self.multiples.slice(2 * k..2 * k + 2);
                self.points.assign_if(2 * (start + k), multiple, !self.field.all_zero(multiple.slice(..1)));
            }
            start += taken;
        }
    }
}

/// From each point and its curve, to their multiples. All run for the length of the longest chain.
fn formula<'t>(t: &'t Tracer, switch: &mut Switch<'t>, chains: &[DifferentialChain], count: usize) {
    let steps = chains.iter().map(|chain| chain.turns().len()).max().unwrap_or(0);
    for choice in 0..count {
        let mut select = |wants: &dyn Fn(&[bool]) -> Option<bool>, options: [Xz<'t>; 2]| {
            let [x, z] = switch.select(choice, |index| wants(chains[index].turns()), options.map(Xz::wires));
            Xz { x, z }
        };
        let (point, curve) = (Xz::input(t), Curve::input(t));
        let (mut a, mut b, mut result) = (point, point, point);
        let mut sum = curve.double(point);
        if chains[0].kind() == Kind::Ladder {
            (a, sum) = (sum, point);
        }
        for step in 0..steps {
            let turns = |turns: &[bool]| turns.get(step).copied();
            match chains[0].kind() {
                Kind::ContinuedFraction => {
                    let (kept, difference) = (select(&turns, [b, a]), select(&turns, [a, b]));
                    (a, b, sum) = (kept, sum, sum.add(kept, difference));
                }
                Kind::Ladder => (a, sum) = (curve.double(select(&turns, [a, sum])), a.add(sum, point)),
            }
            result = select(&|turns| (turns.len() <= step + 1).then_some(turns.len() > step), [result, sum]);
        }
        t.output(result.wires());
    }
}

#[cfg(test)]
mod tests {
    use isogenie::field::Mask;
    use isogenie::{Backend, MontgomeryCurve};

    use super::*;

    /// Every abscissa of odd order for p = 4·3·5·7 − 1, so that chains degenerate in every way.
    #[test]
    fn multiples_have_the_right_order_even_where_a_chain_degenerates() {
        let candidates = vec![3, 5, 7, 11, 13, 29, 101];
        for backend in [Backend::Portable, Backend::IfmaModel] {
            let field = Field::builder(419).backend(backend).build().unwrap();
            let curve = MontgomeryCurve::new(&field.zero()).unwrap();
            let (multiplier, curves) = (Multiplier::new(candidates.clone()), field.load(curve.edwards()));
            for (x, (index, &prime)) in (0..419).zip(candidates.iter().enumerate().cycle()) {
                let point = curve.x_point(&field.element(x)).unwrap().multiply(&4u32.into());
                let (copies, mut points) =
                    (field.load((0..1 + x % 11).flat_map(|_| point.projective())), Points::new(&field));
                points.set([(curves.all(), copies.all())]);
                points.multiply(&multiplier, |_| Choice::first((0..7).map(|k| Mask::from(k == index))));
                let order = [1u32, 3, 5, 7, 15, 21, 35, 105]
                    .into_iter()
                    .find(|&n| point.multiply(&n.into()).is_zero().declassify());
                for xz in field.read(points.of(0)).as_chunks().0 {
                    let found = curve.projective_x_point(xz).unwrap();
                    let kept = found == point && order.unwrap() < prime;
                    assert!(
                        kept || found == point.multiply(&prime.into()),
                        "{backend}: {prime} times x = {x}"
                    );
                }
            }
        }
    }
}

//! Multiplication of points of odd order by a small prime, which may be a secret choice among a few.

use std::sync::OnceLock;

use isogenie::Field;
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::{Slice, Tracer, Vector};
use isogenie::plan::differential::{DifferentialChain, Kind};
use zeroize::Zeroizing;

use super::{Choice, Switch, Switched};

/// The most points of one program. A differential addition is two products wide, so four fill eight lanes.
const TOGETHER: usize = 4;

/// Its programs are compiled on first use, so it serves one field.
pub struct Multiplier {
    candidates: Vec<u32>,
    /// For one point and more.
    programs: [OnceLock<Switched>; TOGETHER],
}

fn together(field: &Field) -> usize {
    (field.costs().lanes / 2).clamp(1, TOGETHER)
}

impl Multiplier {
    pub fn new(candidates: Vec<u32>) -> Self {
        Multiplier { candidates, programs: Default::default() }
    }

    /// The ladder has more products than the shortest chain, but twice as many of them at a time.
    fn program(&self, field: &Field, points: usize) -> &Switched {
        let compile = |find: fn(u32) -> Option<DifferentialChain>| {
            let chains: Vec<_> = self.candidates.iter().map(|&n| find(n).expect("an odd prime")).collect();
            Switched::compile(field, chains.len(), |t, switch| formula(t, switch, &chains, points))
        };
        self.programs[points - 1].get_or_init(|| {
            let shortest = compile(DifferentialChain::shortest);
            let ladder = (2 * points < field.costs().lanes).then(|| compile(DifferentialChain::ladder));
            ladder.filter(|ladder| ladder.cycles() < shortest.cycles()).unwrap_or(shortest)
        })
    }

    /// The estimated cycles for so many points.
    pub fn cycles(&self, field: &Field, points: usize) -> f64 {
        let starts = (0..points).step_by(together(field));
        starts.map(|start| self.program(field, together(field).min(points - start)).cycles()).sum()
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
        let (count, together) = (self.points.len() / 2, together(self.field));
        for start in (0..count).step_by(together) {
            let end = count.min(start + together);
            let mut inputs = [self.points.slice(2 * start..2 * end); 1 + TOGETHER];
            for (input, point) in inputs[1..].iter_mut().zip(start..end) {
                *input = self.curves.slice(point / self.width * 2..).slice(..2);
            }
            self.multiples.resize(0);
            let program = multiplier.program(self.field, end - start);
            program
                .append(&mut self.multiples, &inputs[..=end - start], |k| choice((start + k) / self.width));
            for k in 0..end - start {
                let multiple = self.multiples.slice(2 * k..2 * k + 2);
                self.points.assign_if(2 * (start + k), multiple, !self.field.all_zero(multiple.slice(..1)));
            }
        }
    }
}

/// From the points, then the curve of each, to their multiples. All run for the length of the longest chain.
fn formula<'t>(t: &'t Tracer, switch: &mut Switch<'t>, chains: &[DifferentialChain], count: usize) {
    let points: Vec<_> = (0..count).map(|_| Xz::input(t)).collect();
    let steps = chains.iter().map(|chain| chain.turns().len()).max().unwrap_or(0);
    for (choice, point) in points.into_iter().enumerate() {
        let mut select = |wants: &dyn Fn(&[bool]) -> Option<bool>, options: [Xz<'t>; 2]| {
            let [x, z] = switch.select(choice, |index| wants(chains[index].turns()), options.map(Xz::wires));
            Xz { x, z }
        };
        let curve = Curve::input(t);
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
                    (field.load((0..1 + x % 5).flat_map(|_| point.projective())), Points::new(&field));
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

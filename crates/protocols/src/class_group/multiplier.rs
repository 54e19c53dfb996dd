//! Multiplication of points of odd order by a small prime, which may be a secret choice among a few.

use isogenie::circuit::{Choice, Copies, Engine, Selector, Stored, View, Wire};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::plan::differential::{DifferentialChain, Kind};
use isogenie::{Context, Interrupted};
use once_cell::race::OnceBox;

use super::choice::select;

/// The most lanes of a backend.
const MAX_LANES: usize = 8;

/// A point, its curve and the prime ↦ the multiple.
type Multiplication = Copies<(Xz, Curve, Choice), Xz>;

/// Its programs are compiled on first use, so it serves one engine.
pub struct Multiplier {
    candidates: Vec<u32>,
    /// For one point and more. A differential addition is two products wide, so the last fills the lanes.
    repeated: [OnceBox<Multiplication>; MAX_LANES / 2],
    /// For one point in each lane.
    in_lanes: OnceBox<Multiplication>,
}

impl Multiplier {
    pub fn new(candidates: Vec<u32>) -> Self {
        Multiplier { candidates, repeated: Default::default(), in_lanes: OnceBox::new() }
    }

    fn chains(&self, find: fn(u32) -> Option<DifferentialChain>) -> Vec<DifferentialChain> {
        self.candidates.iter().map(|&prime| find(prime).expect("an odd prime")).collect()
    }

    /// The program for the first of so many points. It may have more copies than that.
    fn program(&self, engine: Engine, points: usize) -> &Multiplication {
        let lanes = engine.lanes();
        if lanes > 1 && 4 * points >= 3 * lanes {
            return self.in_lanes.get_or_init(|| {
                let chains = self.chains(DifferentialChain::shortest);
                let program = engine.compile_in_lanes::<(Xz, Curve, Choice), Xz>(
                    lanes,
                    &[],
                    |_, (point, curve, choice)| multiple(&chains, choice, curve, point),
                );
                Box::new(program.expect("the engine has so many lanes"))
            });
        }
        let count = points.min(lanes.div_ceil(2));
        self.repeated[count - 1].get_or_init(|| {
            let compile = |find| {
                let chains = self.chains(find);
                engine.compile_repeated::<(Xz, Curve, Choice), Xz>(count, &[], |_, (point, curve, choice)| {
                    multiple(&chains, choice, curve, point)
                })
            };
            // The ladder has more products than the shortest chain, but twice as many of them at a time.
            let ladder = (2 * count < lanes).then(|| compile(DifferentialChain::ladder));
            Box::new(compile(DifferentialChain::shortest).or_cheaper(ladder))
        })
    }

    /// The estimated cycles for so many points.
    pub fn cycles(&self, engine: Engine, points: usize) -> f64 {
        if points == 0 {
            return 0.0;
        }
        let program = self.program(engine, points);
        program.cycles() + self.cycles(engine, points.saturating_sub(program.copies()))
    }
}

/// Points on several curves, as many on each, while they are multiplied. It keeps its memory between uses.
pub struct Multiples<'m> {
    engine: Engine<'m>,
    curves: Stored<Vec<Curve>>,
    points: Stored<Vec<Xz>>,
    /// The points of one curve.
    width: usize,
}

impl<'m> Multiples<'m> {
    pub fn new(engine: Engine<'m>) -> Self {
        Multiples { engine, curves: engine.list(0), points: engine.list(0), width: 0 }
    }

    /// Takes each curve with its points.
    pub fn set<'a>(&mut self, groups: impl IntoIterator<Item = (View<'a, Curve>, View<'a, Vec<Xz>>)>) {
        self.curves.resize(0);
        self.points.resize(0);
        for (curve, points) in groups {
            self.curves.push(curve);
            self.points.extend(points);
            self.width = points.len();
        }
    }

    /// The points of one curve.
    pub fn of(&self, curve: usize) -> View<'_, Vec<Xz>> {
        self.points.slice(curve * self.width..(curve + 1) * self.width)
    }

    /// Replaces each point by a generator of the group that its multiple generates. `choice` gives each
    /// curve's candidate.
    ///
    /// A chain for ℓ degenerates to (0 : 0) only if one of its differences is infinity. Then the point's
    /// order is below ℓ, hence prime to it, and the point itself is such a generator.
    pub fn multiply(
        &mut self,
        multiplier: &Multiplier,
        choice: impl Fn(usize) -> Choice,
        context: &Context,
    ) -> Result<(), Interrupted> {
        let count = self.points.len();
        let mut start = 0;
        while start < count {
            let program = multiplier.program(self.engine, count - start);
            context.advance(program.cycles())?;
            let multiples = program.run(|copy| {
                // Spare lanes repeat the last point.
                let point = (start + copy).min(count - 1);
                let curve = point / self.width;
                (self.points.get(point), self.curves.get(curve), choice(curve))
            });
            for (copy, point) in (0..program.copies()).zip(start..count) {
                let multiple = multiples.get(copy);
                // No point of odd order has X = 0.
                let degenerate = self.engine.is_zero(multiple.part(|multiple| multiple.x));
                self.points.get_mut(point).assign_if(multiple, !degenerate);
            }
            start += program.copies();
        }
        Ok(())
    }
}

/// The point times the chosen chain's value. All chains run for the length of the longest, and are of one kind.
fn multiple<'t>(
    chains: &[DifferentialChain],
    choice: Selector<'t>,
    curve: Curve<Wire<'t>>,
    point: Xz<Wire<'t>>,
) -> Xz<Wire<'t>> {
    let select = |wants: &dyn Fn(&[bool]) -> Option<bool>, options: [Xz<Wire<'t>>; 2]| {
        Xz::from(select(choice, chains, |chain| wants(chain.turns()), options.map(Xz::into_array)))
    };
    let kind = chains[0].kind();
    let double = curve.double(point);
    // `Kind` describes the two states: (a, b, a + b) from (1, 1, 2), and the ladder's (a, sum) from (2, 1).
    let [mut a, mut b, mut sum] =
        if kind == Kind::Ladder { [double, point, point] } else { [point, point, double] };
    let mut result = point;
    for step in 0..chains.iter().map(|chain| chain.turns().len()).max().unwrap_or(0) {
        let turns = |turns: &[bool]| turns.get(step).copied();
        let exchanged =
            |[first, second]: [_; 2]| [select(&turns, [first, second]), select(&turns, [second, first])];
        match kind {
            Kind::ContinuedFraction => {
                let [difference, kept] = exchanged([a, b]);
                [a, b, sum] = [kept, sum, sum.add(kept, difference)];
            }
            Kind::Ladder => {
                let [doubled, other] = exchanged([a, sum]);
                [a, sum] = curve.double_and_add(doubled, other, point);
            }
        }
        // A chain that ends here takes the sum, one that has ended keeps its result, and a longer one may do either.
        result = select(&|turns| (turns.len() <= step + 1).then_some(turns.len() > step), [result, sum]);
    }
    result
}

#[cfg(test)]
mod tests {
    use isogenie::field::Mask;
    use isogenie::{Backend, Field, MontgomeryCurve};

    use super::*;

    /// Every abscissa of odd order for p = 4·3·5·7 − 1, so that chains degenerate in every way.
    #[test]
    fn multiples_have_the_right_order_even_where_a_chain_degenerates() {
        let candidates = vec![3, 5, 7, 11, 13, 29, 101];
        for backend in [Backend::Portable, Backend::IfmaModel] {
            let field = Field::builder(419).backend(backend).build().unwrap();
            let engine = field.machine().widest();
            let curve = MontgomeryCurve::new(&field.zero()).unwrap();
            let stored = engine.load(&curve.record());
            let multiplier = Multiplier::new(candidates.clone());
            for (x, (index, &prime)) in (0..419).zip(candidates.iter().enumerate().cycle()) {
                let point = curve.x_point(&field.element(x)).unwrap().multiply(&4u32.into());
                let copies = engine.load_list(&vec![point.record(); 1 + x % 11]);
                let choice = Choice::first((0..7).map(|k| Mask::from(k == index)));
                let mut multiples = Multiples::new(engine);
                multiples.set([(stored.view(), copies.view())]);
                multiples.multiply(&multiplier, |_| choice, &Context::new()).unwrap();
                let order = [1u32, 3, 5, 7, 15, 21, 35, 105]
                    .into_iter()
                    .find(|&n| point.multiply(&n.into()).is_zero().declassify());
                for xz in field.read_list(multiples.of(0)) {
                    let found = curve.projective_x_point(&xz.into_array()).unwrap();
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

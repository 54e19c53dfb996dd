//! Points of odd order, while small primes are taken from their orders.

use isogenie::circuit::{Choice, Engine, Stored, View};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::Mask;
use isogenie::{Context, Interrupted};

use super::multiplier::{Multiplier, RUN, copies};
use super::tier::{MAX_LANES, Tier};

/// Points on several curves, as many on each. It keeps its memory between uses.
pub struct Multiples<'m> {
    engine: Engine<'m>,
    tier: Tier,
    curves: Stored<Vec<Curve>>,
    points: Stored<Vec<Xz>>,
    /// The points of one curve.
    width: usize,
    /// The state of each looped chain.
    states: Stored<Vec<[Xz; 3]>>,
}

/// Replaces a point by its multiple, unless that is (0 : 0).
fn keep(engine: Engine, points: &mut Stored<Vec<Xz>>, point: usize, multiple: View<Xz>) {
    // No point of odd order has X = 0.
    points.get_mut(point).assign_if(multiple, !engine.is_zero(multiple.part(|multiple| multiple.x)));
}

impl<'m> Multiples<'m> {
    pub fn new(engine: Engine<'m>, tier: Tier) -> Self {
        Multiples {
            engine,
            tier,
            curves: engine.list(0),
            points: engine.list(0),
            width: 0,
            states: engine.list(0),
        }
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
            let copies = copies(self.engine, count - start);
            // Spare lanes repeat the last point.
            let places: [usize; MAX_LANES] = std::array::from_fn(|copy| (start + copy).min(count - 1));
            let taken = (start..count).take(copies).enumerate();
            if self.tier == Tier::Looped {
                self.run_chains(multiplier, &places[..copies], &choice, context)?;
                for (copy, point) in taken {
                    keep(self.engine, &mut self.points, point, self.states.get(copy).part(|[.., sum]| sum));
                }
            } else {
                let program = multiplier.unrolled(self.engine, copies);
                context.advance(program.cycles())?;
                let multiples = program.run(|copy| {
                    let curve = places[copy] / self.width;
                    (self.points.get(places[copy]), self.curves.get(curve), choice(curve))
                });
                taken.for_each(|(copy, point)| {
                    keep(self.engine, &mut self.points, point, multiples.get(copy))
                });
            }
            start += copies;
        }
        Ok(())
    }

    /// Leaves in `states` the ends of the chosen chains of these points.
    fn run_chains(
        &mut self,
        multiplier: &Multiplier,
        places: &[usize],
        choice: impl Fn(usize) -> Choice,
        context: &Context,
    ) -> Result<(), Interrupted> {
        let chains = multiplier.looped(self.engine, places.len());
        let mut patterns = [[0; 2]; MAX_LANES];
        self.states.resize(places.len());
        for (copy, &place) in places.iter().enumerate() {
            self.states.get_mut(copy).part(|[point, ..]| point).assign(self.points.get(place));
            patterns[copy] = chains.pattern(choice(place / self.width));
        }
        for (steps, program) in chains.runs() {
            context.advance(program.cycles())?;
            let mut masks = [[(Mask::from(false), Mask::from(false)); RUN]; MAX_LANES];
            for (masks, pattern) in masks.iter_mut().zip(&patterns[..places.len()]) {
                for (masks, step) in masks.iter_mut().zip(steps.clone()) {
                    *masks = pattern.map(|bits| Mask::from_bit(bits >> step)).into();
                }
            }
            let next = program.run(|copy| {
                (
                    self.states.get(copy),
                    self.curves.get(places[copy] / self.width),
                    &masks[copy][..steps.len()],
                )
            });
            (0..places.len()).for_each(|copy| self.states.get_mut(copy).assign(next.get(copy)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use isogenie::{Backend, Field, MontgomeryCurve};

    use super::super::chains::PrimeChains;
    use super::*;

    /// Every abscissa of odd order for p = 4·3·5·7 − 1, so that chains degenerate in every way.
    #[test]
    fn multiples_have_the_right_order_even_where_a_chain_degenerates() {
        let candidates = [3, 5, 7, 11, 13, 29, 101];
        for (backend, tier) in [Backend::Portable, Backend::IfmaModel]
            .into_iter()
            .flat_map(|backend| [(backend, Tier::Looped), (backend, Tier::Unrolled)])
        {
            let field = Field::builder(419).backend(backend).build().unwrap();
            let engine = field.machine().widest();
            let curve = MontgomeryCurve::new(&field.zero()).unwrap();
            let stored = engine.load(&curve.record());
            let multiplier = Multiplier::new(candidates.map(PrimeChains::new).map(Arc::new).into());
            for (x, (index, &prime)) in (0..419).zip(candidates.iter().enumerate().cycle()) {
                let point = curve.x_point(&field.element(x)).unwrap().multiply(&4u32.into());
                let copies = engine.load_list(&vec![point.record(); 1 + x % 11]);
                let choice = Choice::first((0..7).map(|k| Mask::from(k == index)));
                let mut multiples = Multiples::new(engine, tier);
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
                        "{backend}, {tier:?}: {prime} times x = {x}"
                    );
                }
            }
        }
    }
}

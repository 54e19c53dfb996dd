//! Half of Euclid's algorithm at once. Its first quotients depend on the highest coefficients alone.

use isogenie_context::{Context, Interrupted};

use super::Polynomial;

/// From this length on, a leap beats single steps.
pub(super) const LONG: usize = 600;
/// Below this length, a leap is made of single steps.
const SHORT: usize = 64;

/// Two consecutive remainders, or their cofactors.
pub(super) type Pair = [Polynomial; 2];

/// Some steps of Euclid's algorithm, as what they make of (1, 0) and of (0, 1).
pub(super) struct Leap([Pair; 2]);

/// One step, given its quotient: (a, b) becomes (b, a − quotient·b).
pub(super) fn step([a, b]: Pair, quotient: &Polynomial, context: &Context) -> Result<Pair, Interrupted> {
    let next = a - quotient.product(&b, context)?;
    Ok([b, next])
}

impl Leap {
    /// The steps up to the first remainder of less than half the degree of a, which is above that of b.
    pub fn new(mut pair: Pair, context: &Context) -> Result<Leap, Interrupted> {
        let zero = Polynomial::zero(&pair[0].field);
        let one = Polynomial::one(&pair[0].field);
        let mut leap = Leap([[one.clone(), zero.clone()], [zero, one]]);
        let is_long = pair[0].len() > SHORT;
        // Half of the degree, rounded up.
        let half = pair[0].len() / 2;
        let top = |pair: &Pair, cut: usize| {
            pair.each_ref().map(|f| f.like(f.coefficients.iter().skip(cut).cloned()))
        };
        if is_long && pair[1].len() > half {
            leap = Leap::new(top(&pair, half), context)?;
            pair = leap.apply(&pair, context)?;
        }
        while pair[1].len() > half {
            let [a, b] = pair;
            let (quotient, remainder) = a.divide(&b, context)?;
            pair = [b, remainder];
            let [first, second] = leap.0;
            leap = Leap([step(first, &quotient, context)?, step(second, &quotient, context)?]);
            if is_long && pair[1].len() > half {
                // Twice as many coefficients as the degree has yet to drop by.
                let rest = Leap::new(top(&pair, 2 * half + 1 - pair[0].len()), context)?;
                return Ok(Leap([rest.apply(&leap.0[0], context)?, rest.apply(&leap.0[1], context)?]));
            }
        }
        Ok(leap)
    }

    /// What the steps make of any pair.
    pub fn apply(&self, [a, b]: &Pair, context: &Context) -> Result<Pair, Interrupted> {
        let [of_a, of_b] = &self.0;
        let row = |k: usize| Ok(of_a[k].product(a, context)? + of_b[k].product(b, context)?);
        Ok([row(0)?, row(1)?])
    }
}

//! What CTIDH and CSIDH share: the supersingular curves y² = x³ + A·x² + x over Fp, for p + 1 a multiple of 4
//! and of many small primes, on which the ideals above those primes act.

mod choice;
mod error;
mod multiplier;
mod random;
mod sample;
mod validate;

pub(crate) use choice::{Choice, Switch, Switched};
pub use error::Error;
use isogenie::field::Mask;
use isogenie::velu::{Algorithm, Plan};
use isogenie::{Backend, BigUint, Field};
pub(crate) use multiplier::{Multiplier, Points};
pub(crate) use random::{Random, SystemRandom, read_secret, shake256};

/// The curves over one field, with p + 1 = `cofactor`·∏ `primes`.
pub(crate) struct Curves {
    pub field: Field,
    /// The field in which programs run: with lanes or without, whichever is faster.
    pub engine: Field,
    /// Distinct odd primes, in ascending order.
    pub primes: Vec<u32>,
    /// The multiplication by each.
    pub multipliers: Vec<Multiplier>,
    /// A multiple of 4.
    cofactor: BigUint,
}

impl Curves {
    /// `primes` must not be empty.
    pub fn new(primes: Vec<u32>, cofactor: BigUint, backend: Option<Backend>) -> Result<Self, Error> {
        let p = primes.iter().fold(cofactor.clone(), |product, &prime| product * prime) - 1u32;
        let field = Field::builder(p).backend(backend).build().map_err(isogenie::Error::from)?;
        // For each isogeny, an action multiplies one point and a pair of points by about six primes each.
        let typical = primes[primes.len() / 2].min(1 << 10) | 1;
        let engine = field.with_or_without_lanes(|field| {
            let multiplier = Multiplier::new(vec![typical]);
            let plan = Plan::best(field, typical.into(), 2, Algorithm::Automatic).expect("the degree is odd");
            6.0 * (multiplier.cycles(field, 1) + multiplier.cycles(field, 2)) + plan.cycles(field, 2)
        });
        let multipliers = primes.iter().map(|&prime| Multiplier::new(vec![prime])).collect();
        Ok(Curves { engine: engine.clone(), field, primes, multipliers, cofactor })
    }
}

/// The odd primes that divide p + 1, for a named prime.
pub(crate) fn named_primes(name: &str) -> Vec<u32> {
    let named = isogenie::plan::named::find(name).expect("each parameter set has a named prime");
    named.factors().into_iter().map(|(prime, _)| prime).filter(|&prime| prime != 2).collect()
}

/// Whether a secret exponent is negative.
pub(crate) fn is_negative(exponent: i32) -> Mask {
    Mask::from_bit((exponent as u32 >> 31).into())
}

/// Whether a secret exponent is zero.
pub(crate) fn is_zero(exponent: i32) -> Mask {
    Mask::is_zero((exponent as u32).into())
}

/// A secret value, negated if `condition` is set.
pub(crate) fn negate_if(value: i32, condition: Mask) -> i32 {
    (value ^ condition.word() as i32).wrapping_sub(condition.word() as i32)
}

/// What is left of an exponent after one step in the direction of its sign, if `taken`; 0 counts as positive.
pub(crate) fn after_step(exponent: i32, taken: Mask) -> i32 {
    exponent.wrapping_sub(negate_if(1, is_negative(exponent)) & taken.word() as i32)
}

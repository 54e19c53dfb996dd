//! Powers by public exponents.

use isogenie_plan::chain::{self, Chain, Options, Step};
use num_bigint::BigUint;

use crate::{Element, Field};

/// The exponents for which a prime field keeps a chain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Exponent {
    /// p − 2
    Inverse,
    /// (p − 1)/2
    Legendre,
    /// (q − 1)/2, for the odd part q of p − 1
    Root,
}

/// The chain for an exponent, unless that is 0.
fn plan(field: &Field, exponent: Exponent) -> Option<Chain> {
    let (p, costs) = (field.characteristic(), field.scalar_engine().costs);
    let exponent = match exponent {
        Exponent::Inverse => p - 2u32,
        Exponent::Legendre => p >> 1u32,
        Exponent::Root => p >> (field.two_adicity() + 1),
    };
    let options =
        Options::quick().sqr_cost((costs.square + costs.reduction) / (costs.product + costs.reduction));
    (exponent.bits() > 0).then(|| chain::find(&exponent, &options).expect("the exponent is below p"))
}

impl Field {
    /// The exponent of 2 in p − 1.
    pub(crate) fn two_adicity(&self) -> usize {
        (self.characteristic() - 1u32).trailing_zeros().unwrap_or(0) as usize
    }
}

impl Element {
    /// The power by a public exponent, with sliding windows. 0⁰ is 1.
    pub fn pow(&self, exponent: &BigUint) -> Element {
        // A table of 2^(w−1) odd powers leaves one multiplication for w + 1 bits, or one for each set bit.
        let cost =
            |width: &u64| (1 << (width - 1)) + (exponent.bits() / (width + 1)).min(exponent.count_ones());
        let width = (1..=7).min_by_key(cost).unwrap_or(1);
        let mut odd_powers = vec![self.clone()];
        if width > 1 {
            let square = self.square();
            (1..1 << (width - 1)).for_each(|i| odd_powers.push(&odd_powers[i - 1] * &square));
        }
        let (mut power, mut end) = (None::<Element>, exponent.bits());
        while end > 0 {
            let window = end.saturating_sub(if exponent.bit(end - 1) { width } else { 1 })..end;
            let start = window.clone().find(|&bit| exponent.bit(bit)).unwrap_or(window.start);
            let digit = (start..end).rev().fold(0, |digit, bit| 2 * digit + usize::from(exponent.bit(bit)));
            let power = match &mut power {
                Some(power) => power,
                None => {
                    (power, end) = (Some(odd_powers[digit / 2].clone()), start);
                    continue;
                }
            };
            for bit in start..end {
                self.field().checkpoint(bit as usize);
                power.square_assign();
            }
            if digit > 0 {
                *power *= &odd_powers[digit / 2];
            }
            end = start;
        }
        power.unwrap_or_else(|| self.field().one())
    }

    /// The power of an element of Fp along its field's chain, which is found on first use.
    pub(crate) fn pow_fixed(&self, exponent: Exponent) -> Element {
        debug_assert_eq!(self.field().degree(), 1);
        let chain = self.field().remember(exponent, |field, &exponent| plan(field, exponent));
        let Some(chain) = &*chain else { return self.field().one() };
        let scalar = self.field().scalar_engine();
        let mut words = self.words().repeat(chain.registers());
        let register = |index: usize| index * scalar.words..(index + 1) * scalar.words;
        for (index, &step) in chain.steps().iter().enumerate() {
            self.field().checkpoint(index);
            let (dst, a, b) = match step {
                Step::Sqr { dst, a } => (dst, a, None),
                Step::Mul { dst, a, b } if dst == b => (dst, b, Some(a)),
                Step::Mul { dst, a, b } => (dst, a, Some(b)),
                Step::Inv { .. } => unreachable!("the chain has no subtraction"),
            };
            if dst != a {
                words.copy_within(register(a), register(dst).start);
            }
            if let Some(b) = b {
                let [dst, b] = words.get_disjoint_mut([register(dst), register(b)]).expect("two registers");
                scalar.mul_assign(dst, b);
            } else {
                scalar.square_assign(&mut words[register(dst)]);
            }
        }
        let mut power = self.clone();
        power.words_mut().copy_from_slice(&words[register(chain.result())]);
        power
    }
}

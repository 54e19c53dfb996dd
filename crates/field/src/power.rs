//! Powers by public exponents.

use isogenie_circuit::Engine;
use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;
use isogenie_plan::chain::{self, Chain, Options, Step};
use num_bigint::BigUint;

use crate::Element;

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
fn plan(engine: Engine, &exponent: &Exponent) -> Option<Chain> {
    let p = engine.machine().ring().characteristic();
    let costs = engine.costs();
    let exponent = match exponent {
        Exponent::Inverse => p - 2u32,
        Exponent::Legendre => p >> 1u32,
        Exponent::Root => p >> (two_adicity(p) + 1),
    };
    let options =
        Options::quick().sqr_cost((costs.square + costs.reduction) / (costs.product + costs.reduction));
    (exponent.bits() > 0).then(|| chain::find(&exponent, &options).expect("the exponent is below p"))
}

/// The exponent of 2 in p − 1.
pub(crate) fn two_adicity(p: &BigUint) -> usize {
    (p - 1u32).trailing_zeros().unwrap_or(0) as usize
}

impl Element {
    /// The power by a public exponent, with sliding windows. 0⁰ is 1.
    pub fn pow(&self, exponent: &BigUint) -> Element {
        Context::uninterrupted(|context| self.pow_in(exponent, context))
    }

    /// [`Element::pow`], which the context can stop.
    pub fn pow_in(&self, exponent: &BigUint, context: &Context) -> Result<Element, Interrupted> {
        let cycles = self.field().product_cycles();
        context
            .task(exponent.bits() as f64 * cycles, |context| self.pow_by_windows(exponent, cycles, context))
    }

    fn pow_by_windows(
        &self,
        exponent: &BigUint,
        cycles: f64,
        context: &Context,
    ) -> Result<Element, Interrupted> {
        // A table of 2^(w−1) odd powers leaves one multiplication for w + 1 bits, or one for each set bit.
        let cost =
            |width: &u64| (1 << (width - 1)) + (exponent.bits() / (width + 1)).min(exponent.count_ones());
        let width = (1..=7).min_by_key(cost).unwrap_or(1);
        let mut odd_powers = vec![self.clone()];
        if width > 1 {
            let square = self.square();
            (1..1 << (width - 1)).for_each(|i| odd_powers.push(&odd_powers[i - 1] * &square));
        }
        let mut power = None::<Element>;
        let mut end = exponent.bits();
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
            for _ in start..end {
                context.advance(cycles)?;
                power.square_assign();
            }
            if digit > 0 {
                *power *= &odd_powers[digit / 2];
            }
            end = start;
        }
        Ok(power.unwrap_or_else(|| self.field().one()))
    }

    /// The power of an element of Fp along its field's chain, which is found on first use.
    pub(crate) fn pow_fixed(&self, exponent: Exponent, context: &Context) -> Result<Element, Interrupted> {
        debug_assert_eq!(self.field().degree(), 1);
        match &*self.field().machine().scalar().remember(exponent, plan) {
            Some(chain) => context.open_task(|context| self.pow_along(chain, context)),
            None => Ok(self.field().one()),
        }
    }

    fn pow_along(&self, chain: &Chain, context: &Context) -> Result<Element, Interrupted> {
        let scalar = self.field().kernels();
        let cycles = self.field().product_cycles();
        let register = |index: usize| index * scalar.words()..(index + 1) * scalar.words();
        let mut words = Words::zeros(chain.registers() * scalar.words());
        words[register(0)].copy_from_slice(self.words());
        for &step in chain.steps() {
            context.advance(cycles)?;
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
        Ok(power)
    }
}

//! Powers by public exponents.

use isogenie_circuit::Engine;
use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;
use isogenie_plan::chain::{self, Chain, Options, Step};
use num_bigint::BigUint;

use crate::Element;
use crate::monoid::{MAX_WIDTH, Monoid, power};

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

/// The exponent of 2 in q − 1.
pub(crate) fn two_adicity(q: &BigUint) -> usize {
    (q - 1u32).trailing_zeros().unwrap_or(0) as usize
}

/// Elements with their operators, given the cycles of a product.
struct Elements(f64);

impl Monoid for Elements {
    type Item = Element;

    #[inline]
    fn multiply(&self, x: &mut Element, y: Option<&Element>, context: &Context) -> Result<(), Interrupted> {
        match y {
            Some(y) => *x *= y,
            None => x.square_assign(),
        }
        context.advance(self.0)
    }
}

impl Element {
    /// The power by a public exponent, with sliding windows, or in a large extension from its conjugates. 0⁰ is 1.
    pub fn pow(&self, exponent: &BigUint) -> Element {
        Context::uninterrupted(|context| self.pow_in(exponent, context))
    }

    /// [`Element::pow`], which the context can stop.
    pub fn pow_in(&self, exponent: &BigUint, context: &Context) -> Result<Element, Interrupted> {
        let field = self.field();
        if field.degree() > 1 && field.nonresidue().is_none() {
            return self.pow_by_programs(exponent, context);
        }
        let cycles = field.product_cycles();
        let windows = |context: &Context| power(&Elements(cycles), self, exponent, MAX_WIDTH, context);
        Ok(context.task(exponent.bits() as f64 * cycles, windows)?.unwrap_or_else(|| field.one()))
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

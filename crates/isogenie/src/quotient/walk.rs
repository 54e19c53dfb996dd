//! A cyclic isogeny as a chain of Vélu's steps of prime degree, on any curve.

use std::ops::Range;

use isogenie_field::Element;
use isogenie_plan::strategy::CurveChain;

use super::cubic::{Abscissa, cycles};
use super::line::{Cubic, Ratio};
use super::step::VeluStep;
use crate::walker::{Stop, Walker};
use crate::{Context, Error, degree};

struct Walk<'a> {
    domain: &'a Cubic,
    primes: &'a [u64],
    steps: Vec<VeluStep>,
    stack: Vec<Abscissa>,
}

impl Walk<'_> {
    fn curve(&self) -> &Cubic {
        self.steps.last().map_or(self.domain, |step| &step.codomain)
    }
}

impl Walker for Walk<'_> {
    type Error = Error;

    fn multiply(&mut self, _: usize, steps: Range<usize>, context: &Context) -> Result<(), Error> {
        let cofactor = self.primes[steps].iter().copied().product();
        let top = self.stack.last().and_then(Option::as_ref);
        let multiple =
            top.map(|x| self.curve().multiply(&Ratio::finite(x), &cofactor, context)).transpose()?;
        self.stack.push(multiple.and_then(|multiple| multiple.abscissa()));
        Ok(())
    }

    fn isogeny(&mut self, stop: Stop, context: &Context) -> Result<(), Error> {
        let prime = self.primes[stop.index];
        let x = self.stack.pop().flatten().ok_or_else(|| degree::too_small(prime))?;
        let step = VeluStep::from_point(self.curve(), &x, prime, context)?;
        self.stack = step.images(std::mem::take(&mut self.stack), context)?;
        self.steps.push(step);
        Ok(())
    }
}

/// The steps, of these degrees in turn, whose kernel the point `x` generates. It refuses a point whose order
/// is not their product, since each step checks the order of its own kernel.
pub(super) fn walk(
    domain: &Cubic,
    x: &Element,
    primes: &[u64],
    context: &Context,
) -> Result<Vec<VeluStep>, Error> {
    if let [prime] = *primes {
        return Ok(vec![VeluStep::from_point(domain, x, prime, context)?]);
    }
    let price = |products: u64| cycles(domain.field(), products as usize) as u64;
    let chain = primes.chunk_by(u64::eq).fold(CurveChain::new(0), |chain, run| {
        // A doubling takes 11 products and a rung of the ladder 25. An image takes 3 for each abscissa of the
        // kernel.
        let multiplication = if run[0] == 2 { 11 } else { 25 * u64::from(run[0].ilog2()) };
        chain.steps(run.len(), price(multiplication), price(3 * (run[0] / 2) + 16))
    });
    let mut walk = Walk { domain, primes, steps: vec![], stack: vec![Some(x.clone())] };
    walk.walk(&*chain.optimal_in(context)?, context)?;
    Ok(walk.steps)
}

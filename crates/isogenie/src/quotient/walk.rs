//! A cyclic isogeny as a chain of Vélu's steps of prime degree, on any curve.

use isogenie_field::Element;
use num_bigint::BigUint;

use super::cubic::Abscissa;
use super::line::{Cubic, Ratio};
use super::step::Step;
use crate::{Context, Error};

/// The steps, of these degrees in turn, whose kernel the point `x` generates. It refuses a point whose order is not
/// their product, since each step checks the order of its own kernel.
pub(crate) fn walk(
    domain: &Cubic,
    x: &Element,
    primes: &[u64],
    context: &Context,
) -> Result<Vec<Step>, Error> {
    let mut steps: Vec<Step> = Vec::with_capacity(primes.len());
    // Each pending point generates the kernel of the steps from the next one up to its end.
    let mut points: Vec<Abscissa> = vec![Some(x.clone())];
    let mut ends = vec![primes.len()];
    while let Some(end) = ends.pop().filter(|&end| end > steps.len()) {
        let curve = steps.last().map_or(domain, |step| &step.codomain);
        let start = steps.len();
        let too_small = || Error::KernelOrder("the kernel point's order is a proper divisor of it".into());
        let x = points.pop().flatten().ok_or_else(too_small)?;
        if end == start + 1 {
            let step = Step::from_point(curve, &x, primes[start], context)?;
            points = step.images(points, context)?;
            steps.push(step);
        } else {
            // An image costs about what a multiplication by the prime does, so halving is near the best strategy.
            let middle = (start + end).div_ceil(2);
            let cofactor: BigUint = primes[middle..end].iter().copied().product();
            let multiple = curve.multiply(&Ratio::finite(&x), &cofactor, context)?.abscissa();
            points.extend([Some(x), multiple]);
            ends.extend([end, middle]);
        }
    }
    Ok(steps)
}

//! Whether two compositions have the same kernel, with no point over an extension.
//!
//! Two isogenies φ and ψ from one curve close to a square: the one with kernel φ(ker ψ) after φ is the one
//! with kernel ψ(ker φ) after ψ. Such squares move each factor of the first composition through the second,
//! which it divides exactly if nothing is left of it at the end. Images of kernels are rational, unlike their
//! preimages.

use super::Quotient;
use crate::{Context, Error};

/// Whether two compositions of the same degree, from the same curve, have the same kernel.
pub(crate) fn same_kernel(
    ours: Vec<Quotient>,
    theirs: Vec<Quotient>,
    context: &Context,
) -> Result<bool, Error> {
    // The next factor is the last.
    let mut theirs: Vec<_> = theirs.into_iter().rev().collect();
    for factor in ours {
        let mut rest = Some(factor);
        let mut passed = vec![];
        while let Some(divisor) = rest.take() {
            context.poll()?;
            let Some(next) = theirs.pop() else { return Ok(false) };
            let left = next.image_of(&divisor.kernel, context)?;
            if left.is_none() && next.degree == divisor.degree {
                break;
            }
            if let Some(kernel) = divisor.image_of(&next.kernel, context)? {
                passed.push(Quotient::new(divisor.codomain(), kernel, context)?);
            }
            rest = left.map(|kernel| Quotient::new(next.codomain(), kernel, context)).transpose()?;
        }
        theirs.extend(passed.into_iter().rev());
    }
    Ok(true)
}

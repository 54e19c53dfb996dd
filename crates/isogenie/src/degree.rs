//! Checks that a degree is the order of a kernel point.

use isogenie_context::Context;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::factors::product;
use crate::{Error, Field, XPoint};

/// Refuses a degree that no point over this field can have as its order, by Hasse's bound.
pub(crate) fn check_size(field: &Field, degree: &BigUint) -> Result<(), Error> {
    if degree.is_zero() {
        return Err(Error::DegreeNotPositive);
    }
    if degree.bits() > field.characteristic().bits() * field.degree() as u64 + 1 {
        return Err(Error::KernelOrder(
            "the degree is larger than any group of points over this field".into(),
        ));
    }
    Ok(())
}

/// Refuses a kernel that the degree does not kill.
pub(crate) fn check_killed(kernel: &XPoint, degree: &BigUint, context: &Context) -> Result<(), Error> {
    // Public: a valid kernel always passes.
    if kernel.multiply_in(degree, context)?.is_zero().declassify() {
        Ok(())
    } else {
        Err(Error::KernelOrder("the degree times the kernel point is not the point at infinity".into()))
    }
}

/// The refusal of a kernel whose order lacks a factor `prime`.
pub(crate) fn too_small(prime: u64) -> Error {
    Error::KernelOrder(format!("the degree divided by {prime} already takes the kernel point to infinity"))
}

/// Whether a degree is 1 or an odd prime within the limit, and so a single step.
pub(crate) fn is_one_odd_step(degree: u64) -> bool {
    let small = u32::try_from(degree).ok().filter(|degree| degree % 2 == 1);
    small.is_some_and(|degree| (3..=degree.isqrt()).step_by(2).all(|divisor| degree % divisor != 0))
}

/// Refuses a kernel whose order is a proper divisor of the degree, halving the list of its `factors`.
pub(crate) fn check_full_order(
    kernel: &XPoint,
    factors: &[(u64, u32)],
    context: &Context,
) -> Result<(), Error> {
    match *factors {
        [] => Ok(()),
        [(prime, exponent)] => {
            // Public: a valid kernel always passes.
            if kernel.multiply_in(&product(&[(prime, exponent - 1)]), context)?.is_zero().declassify() {
                return Err(too_small(prime));
            }
            Ok(())
        }
        _ => {
            let (low, high) = factors.split_at(factors.len() / 2);
            check_full_order(&kernel.multiply_in(&product(high), context)?, low, context)?;
            check_full_order(&kernel.multiply_in(&product(low), context)?, high, context)
        }
    }
}

//! Orders, torsion bases, pairings and discrete logarithms. Nothing here counts points.

mod basis;
mod cubical;
mod group;
mod log;
mod miller;
mod pairing;

use isogenie_field::MAX_BITS;
use num_bigint::BigUint;

pub(crate) use basis::supersingular_exponent;
pub(crate) use group::full_order;
pub use log::log_vartime;

use crate::factors::Factors;
use crate::{Error, Monitor, factors};

/// Enough for the order of any curve over the largest field.
const MAX_ORDER_BITS: u64 = 2 * MAX_BITS + 1;

fn check_order(n: &BigUint) -> Result<(), Error> {
    match n.bits() {
        0 => Err(Error::OrderNotPositive),
        1..=MAX_ORDER_BITS => Ok(()),
        _ => Err(Error::OrderTooLarge(MAX_ORDER_BITS)),
    }
}

/// The factors of a smooth N.
fn factor(n: &BigUint, monitor: Option<&dyn Monitor>) -> Result<Factors, Error> {
    check_order(n)?;
    let (factors, rough) = factors::smooth_part(n, monitor)?;
    if rough.bits() == 1 { Ok(factors) } else { Err(Error::OrderNotSmooth) }
}

/// Lets the monitor stop work that has no measure of its progress.
pub(crate) fn proceed(monitor: Option<&dyn Monitor>) -> Result<(), Error> {
    if monitor.is_none_or(|monitor| monitor.proceed(0.0)) { Ok(()) } else { Err(Error::Interrupted) }
}

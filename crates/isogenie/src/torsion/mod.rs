//! Orders, torsion bases, pairings and discrete logarithms.
//!
//! Each algorithm is written once, for Weierstrass curves or for any group. A Montgomery curve adds two
//! shortcuts: the cubical ladder for pairings, and a 2-descent for bases.

mod basis;
mod count;
mod cubical;
mod divide;
mod group;
mod hasse;
mod log;
mod miller;
mod order;
mod pairing;
mod progression;
mod schoof;
mod search;
mod structure;

use isogenie_field::{Field, MAX_BITS};
use num_bigint::BigUint;

pub(crate) use basis::supersingular_exponent;
pub use log::{Logarithm, log_vartime};
pub use order::Order;
pub(crate) use order::full_order;
pub use pairing::Pairing;

use crate::Error;

/// Refuses zero, and a number that is longer than the order of any curve over this field or over an Fp².
fn check_order(field: &Field, n: &BigUint) -> Result<(), Error> {
    let limit = (field.characteristic().bits() * field.degree() as u64).max(2 * MAX_BITS) + 1;
    match n.bits() {
        0 => Err(Error::OrderNotPositive),
        bits if bits > limit => Err(Error::OrderTooLarge(limit)),
        _ => Ok(()),
    }
}

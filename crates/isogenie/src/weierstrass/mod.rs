//! Curves in long Weierstrass form over any field of odd characteristic, and their points.
//!
//! The formulas complete the square: with w = 2y + a₁x + a₃ the curve is w² = 4x³ + b₂x² + 2b₄x + b₆. None
//! divides by 3. A curve with the coefficients of a Montgomery curve borrows that curve's faster formulas.

mod change;
mod curve;
mod models;
mod point;
mod x_point;

pub use change::CoordinateChange;
pub use curve::EllipticCurve;
pub(crate) use models::non_square;
pub use point::EllipticPoint;
pub use x_point::EllipticXPoint;

use isogenie_field::{Element, Field};

/// n·x for a small n ≥ 1, by additions.
pub(crate) fn times(x: &Element, n: u32) -> Element {
    (0..n.ilog2())
        .rev()
        .fold(x.clone(), |sum, bit| if n >> bit & 1 == 1 { &sum + &sum + x } else { &sum + &sum })
}

/// 1/2.
pub(crate) fn half(field: &Field) -> Element {
    field.element((field.characteristic() + 1u32) >> 1u32)
}

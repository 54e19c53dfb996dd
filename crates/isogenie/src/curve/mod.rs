//! Montgomery curves and their points.

pub mod formula;
mod montgomery;
mod point;
mod x_point;

pub use montgomery::MontgomeryCurve;
pub use point::Point;
pub(crate) use point::{along, chord};
pub use x_point::XPoint;

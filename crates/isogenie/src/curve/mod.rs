//! Montgomery curves and their points.

pub mod formula;
mod montgomery;
mod x_point;

pub use montgomery::MontgomeryCurve;
pub use x_point::XPoint;

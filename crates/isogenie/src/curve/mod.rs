//! Montgomery curves and their points.

pub mod formula;
mod invariant;
mod known;
mod ladder;
mod montgomery;
mod operators;
mod point;
mod rank;
mod roots;
mod sample;
mod three_points;
mod x_point;

pub(crate) use known::Known;
pub use ladder::three_point_ladder;
pub use montgomery::MontgomeryCurve;
pub use point::Point;
pub(crate) use point::{along, chord};
pub use rank::rank;
pub(crate) use roots::roots;
pub(crate) use sample::Sampler;
pub use x_point::XPoint;

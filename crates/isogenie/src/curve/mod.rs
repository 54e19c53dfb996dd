//! Montgomery curves and their points.

pub mod formula;
mod invariant;
mod known;
mod ladder;
mod montgomery;
mod operators;
mod point;
mod sample;
mod three_points;
mod x_point;

#[doc(hidden)]
pub use isogenie_field::rank;
pub(crate) use known::Known;
pub use ladder::three_point_ladder;
pub use montgomery::MontgomeryCurve;
pub(crate) use operators::point_operators;
pub use point::Point;
pub(crate) use point::{along, chord};
pub(crate) use sample::Sampler;
#[doc(hidden)]
pub use sample::random_elements;
pub use x_point::XPoint;

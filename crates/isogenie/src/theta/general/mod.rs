//! The slow path: a walk that assumes nothing about the surfaces it meets. It takes variable time.
//!
//! Each step looks only at its kernel of order 2, so no lift matters, and a kernel that is not isotropic shows
//! as a step whose kernel is not. Points are kept up to one common sign. On a Jacobian that is what theta
//! coordinates give; on a product it takes both abscissas and the product of the ordinates. Every map below is a
//! morphism of those varieties, so there are no exceptional points.

mod arrival;
mod cubic;
mod jacobian;
mod product;
mod surface;
mod walk;

pub(super) use jacobian::Rebased;
pub(super) use product::Product;
pub(super) use surface::{Link, Surface};
pub(super) use walk::{SurfaceWalker, map_cycles};

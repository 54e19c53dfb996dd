//! Polynomials, as lists of coefficients from the constant term up. Short ones are wires inside a formula;
//! long ones are stored, and multiplied by such formulas. The algorithms are written once for both.

mod algebra;
pub mod costs;
mod divisor;
mod folding;
pub(crate) mod karatsuba;
mod kronecker;
mod stored;
pub mod tree;
mod wires;

pub use algebra::{Lists, Polynomials, Product};
pub use divisor::Divisor;
pub(crate) use folding::Folding;
pub use stored::{Long, StoredPolynomial};
pub use wires::{Wires, surely};

pub use crate::ntt::{Convolution, ResidueMatrix};

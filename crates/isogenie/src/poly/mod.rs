//! Polynomials, as lists of coefficients from the constant term up. Short ones are wires inside a formula;
//! long ones are stored, and multiplied by such formulas. The algorithms are written once for both.

mod algebra;
pub(crate) mod costs;
mod karatsuba;
mod stored;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod wires;

pub(crate) use algebra::Polynomials;
pub(crate) use stored::{Long, StoredPolynomial};
pub(crate) use wires::{Wires, surely};

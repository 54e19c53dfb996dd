//! What an extension of any degree needs beyond Fp and Fp² with i² in Fp.

mod frobenius;
mod modulus;
mod product;
mod resultant;

pub(crate) use product::Products;

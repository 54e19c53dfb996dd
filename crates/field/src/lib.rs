//! Finite fields for any odd prime of up to 16384 bits, given at run time, and polynomials over them.
//!
//! A [`Field`] chooses its kernels once, from the CPU and the shape of the prime. Its [`Element`]s have the
//! usual operators. An [`Embedding`] takes them into an extension, and a [`Polynomial`] has roots and factors.
//!
//! ```
//! use isogenie_field::Field;
//!
//! let field = Field::builder("2^216 * 3^137 - 1").quadratic().build()?;
//! let z = field.pair(3, 4)?;
//! assert_eq!(&z * &z.conjugate(), field.element(25));
//! assert_eq!(&z * &z.invert(), field.one());
//! # Ok::<(), isogenie_field::Error>(())
//! ```
//!
//! Arithmetic is constant-time in the elements, except where a name ends in `_vartime`, in conversions
//! to and from big integers, and for polynomials. Nothing here is audited.
//!
//! A new formula runs in lanes through [`Field::machine`] and the module [`circuit`].
//!
//! Items that this documentation hides serve Isogenie's other crates, and may change in any release.

#![forbid(unsafe_code)]

mod backend;
mod builder;
mod element;
mod embedding;
mod error;
mod extension;
mod field;
mod inverse;
mod matrix;
mod monoid;
mod notation;
mod order;
mod polynomial;
mod power;
mod roots;
mod sequence;
mod stored;
mod sylow;

#[doc(hidden)]
pub use backend::cpu_features;
pub use backend::{Backend, SumOfProducts};
#[doc(hidden)]
pub use builder::is_name;
pub use builder::{FieldBuilder, IntoInteger, MAX_DEGREE, MAX_ELEMENT_BITS};
pub use element::Element;
pub use embedding::Embedding;
pub use error::Error;
pub use field::Field;
pub use isogenie_circuit as circuit;
pub use isogenie_kernels::{Count, MAX_BITS, Mask, is_prime, is_prime_in, memcheck};
#[doc(hidden)]
pub use notation::rank;
pub use polynomial::{Polynomial, Quotient};

//! Fp and Fp² for any odd prime of up to 16384 bits, given at run time.
//!
//! A [`Field`] chooses its kernels once, from the CPU and the shape of the prime. Its [`Element`]s have the
//! usual operators.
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
//! Arithmetic is constant-time in the elements, except where a name ends in `_vartime`, and in conversions
//! to and from big integers. Nothing here is audited.
//!
//! Items that this documentation hides, such as the formula compiler and its cost model, serve Isogenie's other
//! crates and may change in any release.

mod backend;
mod builder;
mod circuit;
mod divsteps;
mod element;
mod error;
mod field;
#[doc(hidden)]
pub mod interrupt;
mod inverse;
mod lanes;
mod mask;
#[doc(hidden)]
pub mod memcheck;
mod ntt;
mod pmns;
mod power;
mod primality;
mod roots;
mod scalar;
mod sylow;

pub use backend::{Backend, SumOfProducts};
pub use builder::{FieldBuilder, IntoInteger, MAX_BITS};
pub use element::Element;
pub use error::Error;
pub use field::Field;
pub use mask::Mask;
pub use primality::is_prime;
pub use scalar::Count;

#[doc(hidden)]
pub use backend::{Costs, cpu_features};
#[doc(hidden)]
pub use circuit::{Flag, Program, Slice, Tracer, Vector, Wide, Wire, wipe_scratch};
#[doc(hidden)]
pub use ntt::{Convolution, Residues};

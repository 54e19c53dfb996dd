//! Polynomial modular number systems, after Bouvier and Imbert, "An Alternative Approach for SIDH
//! Arithmetic". An element of F_{p^k} is an integer polynomial with small coefficients, read at a root γ of
//! a polynomial E. Polynomials are slices of coefficients, the constant first.
//!
//! [`Basis`] is any such system, and [`Special`] one with E = Xⁿ − e and p = |γⁿ/e − 1|, whose reductions
//! take linear time. [`special_bases`] finds those. All of this is variable-time arithmetic on big
//! integers; the constant-time kernels are in the field crate. The test that p is prime is Miller–Rabin to
//! fixed bases, which a crafted composite passes; a field tests its prime by Baillie–PSW first.
//!
//! ```
//! use isogenie_plan::{named, pmns};
//!
//! let p = named::find("p736").unwrap().value();
//! let found = pmns::special_bases(&p, pmns::DEFAULT_MAX_E)?;
//! let best = &found[0];
//! assert_eq!(best.to_string(), "4x3: k = 1, E = X^4 - 8, gamma = 2^91*3^59");
//! assert_eq!(best.special.bounds(186, 192)?.products, 1);
//! # Ok::<(), pmns::Error>(())
//! ```

mod basis;
mod lattice;
mod layout;
mod polynomial;
mod search;
mod special;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Signed;

pub use basis::{Basis, Montgomery};
pub use lattice::Lattice;
#[doc(hidden)]
pub use layout::{Layout, coefficient_products};
pub use search::{Candidate, DEFAULT_MAX_E, special_bases};
pub use special::{Bounds, Special};

/// The largest prime, in bits.
const MAX_BITS: u64 = 16384;
/// The most coefficients in a basis.
const MAX_DEGREE: usize = 256;

/// Why a basis, a bound or a polynomial was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The characteristic is even or composite.
    #[error("a PMNS basis needs an odd prime")]
    NotPrime,
    /// The parameters do not define a basis.
    #[error("not a PMNS basis: {0}")]
    NotBasis(&'static str),
    /// The representation of zero cannot drive a Montgomery reduction.
    #[error("the polynomial M {0}")]
    BadZero(&'static str),
    /// The input is outside what the algorithm is proved for.
    #[error("outside the proved bounds: {0}")]
    OutOfBounds(&'static str),
    /// The input is past one of this module's limits.
    #[error("{what} is limited to {limit}")]
    TooLarge {
        /// The quantity.
        what: &'static str,
        /// Its greatest value.
        limit: u64,
    },
}

fn at_most(what: &'static str, value: u64, limit: u64) -> Result<(), Error> {
    if value <= limit { Ok(()) } else { Err(Error::TooLarge { what, limit }) }
}

fn check_prime(p: &BigUint) -> Result<(), Error> {
    at_most("the number of bits in p", p.bits(), MAX_BITS)?;
    let below = p.max(&BigUint::from(1u32)) - 1u32;
    let twos = below.trailing_zeros().unwrap_or(0);
    let strong_test = |base: &u32| {
        let mut power = BigUint::from(*base).modpow(&(&below >> twos), p);
        *p == (*base).into()
            || power == 1u32.into()
            || (0..twos).any(|_| {
                let square = &power * &power % p;
                std::mem::replace(&mut power, square) == below
            })
    };
    // Miller–Rabin. Base 2 comes last, since every composite Mersenne or Fermat number passes it.
    let bases = &[3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 2][..if p.bits() <= 128 { 12 } else { 2 }];
    if twos > 0 && bases.iter().all(strong_test) { Ok(()) } else { Err(Error::NotPrime) }
}

fn power_of_two(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

/// The integer nearest to a/b.
fn nearest(a: &BigInt, b: &BigInt) -> BigInt {
    (2u32 * a + b.abs()).div_floor(&(2u32 * b.abs())) * b.signum()
}

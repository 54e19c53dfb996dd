//! The limits on a basis, and the refusals.

use isogenie_context::Interrupted;

/// The largest prime, in bits.
pub(super) const MAX_BITS: u64 = 16384;
/// The most coefficients in a basis.
pub(super) const MAX_DEGREE: usize = 256;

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
    /// The context's monitor stopped the work.
    #[error("the work on a PMNS basis was interrupted")]
    Interrupted,
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Error::Interrupted
    }
}

pub(super) fn at_most(what: &'static str, value: u64, limit: u64) -> Result<(), Error> {
    if value <= limit { Ok(()) } else { Err(Error::TooLarge { what, limit }) }
}

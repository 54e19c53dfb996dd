//! The limits on a search, and the refusals.

use isogenie_context::{Interrupted, MAX_THREADS};

/// The largest candidate, in bits.
pub(crate) const MAX_BITS: u64 = 16384;
/// The most combinations of exponents in one search.
pub(crate) const MAX_COMBINATIONS: usize = 1 << 19;

/// Why a search was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("the range of {0} is empty")]
    EmptyRange(String),
    #[error("the range is empty: no candidate of this shape meets the limits on bits and balance")]
    NoCandidates,
    #[error("the factor {0} is not a prime")]
    CompositeFactor(u32),
    #[error("the factor {0} is given twice")]
    RepeatedFactor(u32),
    #[error("cofactors start at 1")]
    ZeroCofactor,
    #[error("the candidates are too large: the limit is {MAX_BITS} bits; give a range of bits within it")]
    TooLarge,
    #[error("too many combinations of exponents: narrow their ranges, the bits or the balance")]
    TooManyCombinations,
    #[error("there is no shard {index} of {count}: shards are numbered from 0")]
    NoSuchShard { index: u64, count: u64 },
    #[error("cannot start {0} threads; the limit is {MAX_THREADS}")]
    Threads(usize),
    #[error("the system refused to start the threads: {0}")]
    ThreadStart(String),
    #[error("the search for primes was interrupted")]
    Interrupted,
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Error::Interrupted
    }
}

impl From<isogenie_context::Error> for Error {
    fn from(error: isogenie_context::Error) -> Self {
        match error {
            isogenie_context::Error::Threads(threads) => Error::Threads(threads),
            isogenie_context::Error::ThreadStart(cause) => Error::ThreadStart(cause),
            // The search reserves no memory, so only starting threads can fail.
            other => Error::ThreadStart(other.to_string()),
        }
    }
}

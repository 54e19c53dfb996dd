//! The limits on a strategy, and the refusals.

use isogenie_context::Interrupted;

/// The longest chain that is planned.
#[doc(hidden)]
pub const MAX_LENGTH: usize = 1 << 15;

/// No planned strategy pushes more kernel points than this through one isogeny, so its stack holds
/// at most `MAX_PENDING + 1`.
pub(crate) const MAX_PENDING: usize = 32;

/// Why a strategy could not be planned, read or priced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The chain has more than 32768 steps.
    #[error("a chain of {0} steps is too long: the limit is {MAX_LENGTH}")]
    TooLong(usize),
    /// The program does not compute the chain.
    #[error("the strategy is invalid at instruction {position}: {reason}")]
    Invalid {
        /// The index of the first wrong instruction.
        position: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The costs do not describe the chain that is planned or priced.
    #[error("the costs do not fit the chain: {0}")]
    Costs(&'static str),
    /// The context's monitor stopped the search.
    #[error("the search for a strategy was interrupted")]
    Interrupted,
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Error::Interrupted
    }
}

//! The limits on a chain, and the refusals.

use isogenie_context::Interrupted;

use super::format::Format;
use super::method::Method;

/// The longest exponent, in bits.
pub(super) const MAX_BITS: u64 = 16384;
/// The highest effort.
pub(super) const MAX_EFFORT: u32 = 8;
/// The widest window.
pub(super) const MAX_WINDOW: u32 = 12;
/// The highest cost of an inversion, far above that of any chain.
pub(super) const MAX_INVERSION: f64 = 1e6;

/// Why no chain was returned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("the exponent must be positive")]
    ExponentNotPositive,
    #[error("the exponent is too large: it has {0} bits and the limit is {MAX_BITS}")]
    ExponentTooLarge(u64),
    #[error("the register limit is too small: this chain needs at least {needed}, counting the input")]
    TooFewRegisters { needed: usize },
    #[error("the cost of a squaring must be above 0 and at most 100 multiplications, not {0}")]
    SquaringCost(f64),
    #[error("the effort must be between 0 and {MAX_EFFORT}")]
    Effort,
    #[error("the window must be between 1 and {MAX_WINDOW} bits wide")]
    Window,
    #[error("the method {0} takes no window width")]
    WindowNotApplicable(Method),
    #[error("unknown method {0:?}; the methods are {list}", list = Method::ALL.map(Method::name).join(", "))]
    UnknownMethod(String),
    #[error("unknown format {0:?}; the formats are {list}", list = Format::ALL.map(Format::name).join(", "))]
    UnknownFormat(String),
    #[error("the format of addchain has no subtraction")]
    SubtractionInAddchain,
    #[error("the search for a chain was interrupted")]
    Interrupted,
    #[error("the chain that was found does not reach its exponent; this is a bug in Isogenie")]
    Unverified,
    #[error("the steps are not a chain for this exponent")]
    NotAChain,
    #[error("the cost of an inversion must be from 0 to {MAX_INVERSION} multiplications, not {0}")]
    InversionCost(f64),
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Error::Interrupted
    }
}

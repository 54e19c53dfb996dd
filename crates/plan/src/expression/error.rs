//! The limits on an expression, and the refusals.

use isogenie_context::Interrupted;

use crate::named;

/// No value, final or intermediate, may have more bits than this.
#[doc(hidden)]
pub const MAX_BITS: u64 = 65536;
/// The longest text, in bytes.
#[doc(hidden)]
pub const MAX_LENGTH: usize = 32768;
/// The deepest nesting of parentheses, signs and powers.
pub(crate) const MAX_DEPTH: usize = 64;

/// Why a text is not an integer. Columns count characters from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("the expression is empty")]
    Empty,
    #[error("the expression is too long: the limit is {MAX_LENGTH} bytes")]
    TooLong,
    #[error("the expression is nested too deeply: the limit is {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the expression is too large: a value in it passes the limit of {MAX_BITS} bits")]
    TooLarge,
    #[error("the expression ends where {expected} should follow")]
    UnexpectedEnd { expected: &'static str },
    #[error("expected {expected} at column {column} of the expression, found {found:?}")]
    Unexpected { expected: &'static str, found: char, column: usize },
    #[error("{0:?} is not a decimal or 0x hexadecimal number")]
    BadNumber(String),
    #[error("{0:?} is neither a number nor the name of a prime; the names are {names}", names = names())]
    UnknownName(String),
    #[error("the expression divides by zero")]
    DivisionByZero,
    #[error("a division in the expression leaves a remainder")]
    InexactDivision,
    #[error("the expression has a negative power, which is not an integer")]
    NegativePower,
    #[error("only a final - 1 or + 1 may follow the factors; write a range as 200..260")]
    NotAShape,
    #[error("a range may only be the whole exponent of a factor, as in 2^200..260")]
    MisplacedRange,
    #[error("the evaluation of the expression was interrupted")]
    Interrupted,
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Error::Interrupted
    }
}

fn names() -> String {
    named::all().iter().map(|prime| prime.name()).collect::<Vec<_>>().join(", ")
}

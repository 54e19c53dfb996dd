//! Integers written as people write them: `2^216*3^137 - 1`, `0xFFFF_FFFF`, `(csidh-512 + 1)/4`.
//!
//! Numbers are decimal or `0x` hexadecimal. The operators are `+`, `-`, `*`, exact `/` and the power `^`
//! or `**`, which groups to the right and binds tighter than a sign. Typeset forms (`−`, `·`, `×`,
//! superscripts) and the names of [`crate::named`] are understood too.

mod error;
mod evaluate;
mod shape;
mod syntax;

use isogenie_context::Context;
use num_bigint::BigInt;

pub use error::Error;
#[doc(hidden)]
pub use error::{MAX_BITS, MAX_LENGTH};
#[doc(hidden)]
pub use shape::{Factor, Shape};

/// Evaluates an integer expression.
///
/// ```
/// use isogenie_plan::expression::{Error, parse};
///
/// assert_eq!(parse("2^216 * 3^137 - 1"), parse("SIKEp434"));
/// assert_eq!(parse("(0xFF + 1) / 2**3")?, 32.into());
/// assert_eq!(parse("9^9^9^9"), Err(Error::TooLarge));
/// # Ok::<(), Error>(())
/// ```
pub fn parse(text: &str) -> Result<BigInt, Error> {
    parse_in(text, &Context::new())
}

/// [`parse`], which the context's monitor can stop. The longest expressions take about a second.
pub fn parse_in(text: &str, context: &Context) -> Result<BigInt, Error> {
    let nodes = syntax::postfix(text, false)?;
    context.open_task(|context| evaluate::value(&nodes, context))
}

/// The text of base^exponent, without an exponent of 1.
pub(crate) fn power(&(base, exponent): &(u32, u32)) -> String {
    if exponent == 1 { base.to_string() } else { format!("{base}^{exponent}") }
}

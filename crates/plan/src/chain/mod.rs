//! Addition chains: short programs of squarings and multiplications that raise x to a fixed exponent.
//!
//! ```
//! use isogenie_plan::chain::{self, Options};
//! use isogenie_plan::named;
//!
//! let exponent = named::find("SIKEp434").unwrap().value() - 2u32;
//! let chain = chain::find(&exponent, &Options::quick().max_registers(12))?;
//! assert!(chain.multiplications() + chain.squarings() < 500);
//! assert!(chain.registers() <= 12);
//! # Ok::<(), chain::Error>(())
//! ```
//!
//! Every method but [`Method::Best`] is from Koziel, Azarderakhsh, Jao and Mozaffari-Kermani, *On Fast
//! Calculation of Addition Chains for Isogeny-Based Cryptography*.

mod anneal;
mod beam;
mod dictionary;
mod emit;
mod exhaustive;
mod family;
mod horner;
mod options;
mod pivot;
mod program;
mod proposals;
mod runs;
mod windows;

use num_bigint::BigUint;

pub use emit::Format;
pub use family::Family;
pub use options::{Method, Options};
pub use program::{Chain, Step};

/// The longest exponent, in bits.
pub(crate) const MAX_BITS: u64 = 16384;
/// The highest [`Options::effort`].
pub(crate) const MAX_EFFORT: u32 = 8;
/// The widest [`Options::window`].
pub(crate) const MAX_WINDOW: u32 = 12;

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
}

/// Finds a chain for `exponent` and verifies it. The result depends on the arguments alone.
pub fn find(exponent: &BigUint, options: &Options) -> Result<Chain, Error> {
    find_interruptible(exponent, options, &mut || false)
}

/// As [`find`], but asks `interrupted` every few milliseconds whether to give up.
#[doc(hidden)]
pub fn find_interruptible(
    exponent: &BigUint,
    options: &Options,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Chain, Error> {
    options.validate()?;
    match exponent.bits() {
        0 => return Err(Error::ExponentNotPositive),
        bits if bits > MAX_BITS => return Err(Error::ExponentTooLarge(bits)),
        _ => {}
    }
    let needed = if exponent.count_ones() == 1 { 1 } else { 2 };
    if options.max_registers < needed {
        return Err(Error::TooFewRegisters { needed });
    }
    let program = match options.method {
        _ if needed == 1 => windows::binary(exponent),
        Method::Best => {
            // Checking a limit slows the search, so one that the free result meets is not checked.
            let mut found = anneal::search(exponent, &options.max_registers(usize::MAX), interrupted)?;
            if found.registers > options.max_registers {
                found = anneal::search(exponent, options, interrupted)?;
                // A short search among few registers can miss the one long run that the hybrid window takes.
                match windows::search(
                    exponent,
                    &Options { method: Method::Hybrid, window: None, ..*options },
                    interrupted,
                ) {
                    Ok(hybrid) if hybrid.beats(&found, options.sqr_cost) => found = hybrid,
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    _ => {}
                }
            }
            exhaustive::improve(exponent, found, options, interrupted)?
        }
        _ => windows::search(exponent, options, interrupted)?,
    };
    Chain::verified(exponent, program)
}

//! Integers written as people write them: `2^216*3^137 - 1`, `0xFFFF_FFFF`, `(csidh-512 + 1)/4`.
//!
//! Numbers are decimal or `0x` hexadecimal. The operators are `+`, `-`, `*`, exact `/` and the power `^`
//! or `**`, which groups to the right and binds tighter than a sign. Typeset forms (`−`, `·`, `×`,
//! superscripts) and the names of [`crate::named`] are understood too.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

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
}

fn names() -> String {
    named::all().iter().map(|prime| prime.name()).collect::<Vec<_>>().join(", ")
}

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
    if text.len() > MAX_LENGTH {
        return Err(Error::TooLong);
    }
    let mut parser = Parser { text, rest: text, depth: 0 };
    parser.peek().ok_or(Error::Empty)?;
    let value = parser.sum()?;
    match parser.peek() {
        None => Ok(value),
        Some(_) => Err(parser.expected("an operator")),
    }
}

/// The text of base^exponent, without an exponent of 1.
pub(crate) fn power(&(base, exponent): &(u32, u32)) -> String {
    if exponent == 1 { base.to_string() } else { format!("{base}^{exponent}") }
}

const MINUS: &[&str] = &["-", "\u{2212}", "\u{2013}"];
const TIMES: &[&str] = &["*", "\u{b7}", "\u{d7}", "\u{22c5}", "\u{2219}", "\u{2217}"];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Recursive descent that evaluates as it goes.
struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> Option<char> {
        self.take_while(|c| c.is_whitespace() || c == '\u{feff}');
        self.rest.chars().next()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        self.peek();
        let rest = spellings.iter().find_map(|token| self.rest.strip_prefix(token));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn consumed(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    fn expected(&mut self, expected: &'static str) -> Error {
        let Some(found) = self.peek() else { return Error::UnexpectedEnd { expected } };
        let column = self.consumed().trim_start_matches('\u{feff}').chars().count() + 1;
        Error::Unexpected { expected, found, column }
    }

    fn sum(&mut self) -> Result<BigInt, Error> {
        let mut value = self.product()?;
        loop {
            if self.eat(&["+"]) {
                value = bounded(value + self.product()?)?;
            } else if self.eat(MINUS) {
                value = bounded(value - self.product()?)?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<BigInt, Error> {
        let mut value = self.signed()?;
        loop {
            // Print omits the sign between powers, as in 2²¹⁶3¹³⁷.
            let juxtaposed = self.peek().is_some_and(|c| c.is_ascii_digit())
                && self.consumed().trim_end().ends_with(SUPERSCRIPTS);
            if juxtaposed || self.eat(TIMES) {
                value = bounded(value * self.signed()?)?;
            } else if self.eat(&["//", "/"]) {
                value = divide(&value, &self.signed()?)?;
            } else {
                return Ok(value);
            }
        }
    }

    /// Every cycle of the recursion passes here, so this is where depth is counted.
    fn signed(&mut self) -> Result<BigInt, Error> {
        if self.depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.depth += 1;
        let value = if self.eat(MINUS) {
            -self.signed()?
        } else if self.eat(&["+"]) {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power(&mut self) -> Result<BigInt, Error> {
        let base = self.atom()?;
        let superscript = self.take_while(|c| SUPERSCRIPTS.contains(&c));
        if !superscript.is_empty() {
            let digits = superscript.chars().filter_map(|c| SUPERSCRIPTS.iter().position(|&s| s == c));
            raise(base, &digits.fold(BigInt::ZERO, |value, digit| value * 10 + digit))
        } else if self.eat(&["^", "**"]) {
            raise(base, &self.signed()?)
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Result<BigInt, Error> {
        for (open, close, name) in [("(", ")", "')'"), ("{", "}", "'}'")] {
            if self.eat(&[open]) {
                let value = self.sum()?;
                return if self.eat(&[close]) { Ok(value) } else { Err(self.expected(name)) };
            }
        }
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        match self.peek() {
            Some('0'..='9') => bounded(number(self.take_while(|c| in_word(c) || c == '.'))?.into()),
            Some('a'..='z' | 'A'..='Z') => match named::strip_prefix(self.rest) {
                Some((prime, rest)) => {
                    self.rest = rest;
                    Ok(prime.value().into())
                }
                None => Err(Error::UnknownName(excerpt(self.take_while(|c| in_word(c) || c == '-')))),
            },
            _ => Err(self.expected("a number")),
        }
    }
}

fn number(word: &str) -> Result<BigUint, Error> {
    let digits = word.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = digits.strip_prefix("0x").map_or((&*digits, 10), |hex| (hex, 16));
    BigUint::parse_bytes(digits.as_bytes(), radix).ok_or_else(|| Error::BadNumber(excerpt(word)))
}

/// The start of an ASCII word, short enough for a message.
fn excerpt(word: &str) -> String {
    if word.len() > 40 { format!("{}…", &word[..40]) } else { word.into() }
}

fn bounded(value: BigInt) -> Result<BigInt, Error> {
    if value.bits() > MAX_BITS { Err(Error::TooLarge) } else { Ok(value) }
}

fn divide(dividend: &BigInt, divisor: &BigInt) -> Result<BigInt, Error> {
    if divisor.is_zero() {
        return Err(Error::DivisionByZero);
    }
    let (quotient, remainder) = dividend.div_rem(divisor);
    if remainder.is_zero() { Ok(quotient) } else { Err(Error::InexactDivision) }
}

fn raise(base: BigInt, exponent: &BigInt) -> Result<BigInt, Error> {
    if exponent.is_negative() {
        return Err(Error::NegativePower);
    }
    if base.bits() <= 1 {
        // The powers of 0 and ±1 repeat with period 2 from the first on.
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
    }
    // The power has more than (bits − 1)·exponent bits, and at most twice as many.
    let exponent = exponent.to_u32().filter(|&e| (base.bits() - 1) * u64::from(e) < MAX_BITS);
    bounded(base.pow(exponent.ok_or(Error::TooLarge)?))
}

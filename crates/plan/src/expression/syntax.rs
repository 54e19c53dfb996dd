//! From text to operations in postfix order, by operator precedence. Nothing recurses, so nesting needs no stack.

use num_bigint::BigUint;

use super::error::{Error, MAX_DEPTH, MAX_LENGTH};
use crate::named::{self, NamedPrime};

pub(super) const PLUS: &[&str] = &["+"];
pub(super) const MINUS: &[&str] = &["-", "\u{2212}", "\u{2013}"];
pub(super) const TIMES: &[&str] = &["*", "\u{b7}", "\u{d7}", "\u{22c5}", "\u{2219}", "\u{2217}"];
const DIVIDED: &[&str] = &["//", "/"];
const RAISED: &[&str] = &["^", "**"];
const RANGE: &[&str] = &[".."];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The opening and the closing bracket, and the latter in a message.
const BRACKETS: [[&str; 3]; 2] = [["(", ")", "')'"], ["{", "}", "'}'"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Range,
}

/// A value, or an operation on the one or two values before it.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Node {
    Number(BigUint),
    Named(&'static NamedPrime),
    /// The end of a range that is left out.
    NoBound,
    /// Brackets or a plus sign, which keep the value.
    Group,
    Negate,
    Binary(Binary),
}

/// An operator that waits for its right operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pending {
    Bracket(&'static [&'static str; 3]),
    Plus,
    Minus,
    Binary(Binary),
}

/// The precedences of what joins terms, of what joins factors, and of signs, powers and ranges. Those last all
/// group to the right: −2^−3^4 is −(2^(−(3^4))).
const SUM: u8 = 1;
const PRODUCT: u8 = 2;
const TIGHT: u8 = 3;

impl Pending {
    fn precedence(self) -> u8 {
        match self {
            Pending::Bracket(_) => 0,
            Pending::Binary(Binary::Add | Binary::Subtract) => SUM,
            Pending::Binary(Binary::Multiply | Binary::Divide) => PRODUCT,
            _ => TIGHT,
        }
    }

    /// Whether it counts as a level of nesting. At most two others wait between two that do.
    fn nests(self) -> bool {
        !matches!(self.precedence(), SUM | PRODUCT)
    }
}

/// The operations of `text`. With `ranges`, an exponent may be `a..b`, where either end may be left out.
pub(super) fn postfix(text: &str, ranges: bool) -> Result<Vec<Node>, Error> {
    if text.len() > MAX_LENGTH {
        return Err(Error::TooLong);
    }
    let mut parser = Parser { text, rest: text, ranges, pending: Vec::new(), nodes: Vec::new() };
    parser.peek().ok_or(Error::Empty)?;
    loop {
        parser.operand()?;
        match parser.operator()? {
            Some(operator) => parser.pending.push(Pending::Binary(operator)),
            None => return Ok(parser.nodes),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    ranges: bool,
    pending: Vec<Pending>,
    nodes: Vec<Node>,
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

    /// Reads the signs and the opening brackets, and then the value that they precede.
    fn operand(&mut self) -> Result<(), Error> {
        if self.lacks_bound() {
            self.nodes.push(Node::NoBound);
            return Ok(());
        }
        loop {
            if self.pending.iter().filter(|pending| pending.nests()).count() > MAX_DEPTH {
                return Err(Error::TooDeep);
            }
            let prefix = if self.eat(MINUS) {
                Pending::Minus
            } else if self.eat(PLUS) {
                Pending::Plus
            } else if let Some(bracket) = BRACKETS.iter().find(|[open, ..]| self.eat(&[open])) {
                Pending::Bracket(bracket)
            } else {
                let atom = self.atom()?;
                self.nodes.push(atom);
                return Ok(());
            };
            self.pending.push(prefix);
        }
    }

    /// Whether a range has no end here. A sign after `..` belongs to the shape, as in `2^1..-1`.
    fn lacks_bound(&mut self) -> bool {
        let starts_value = self.peek().is_some_and(|c| c.is_ascii_alphanumeric() || c == '(' || c == '{');
        let after_dots = self.pending.last() == Some(&Pending::Binary(Binary::Range));
        if after_dots { !starts_value } else { self.ranges && self.rest.starts_with("..") }
    }

    fn atom(&mut self) -> Result<Node, Error> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        match self.peek() {
            Some('0'..='9') => {
                // A dot stays in the word, so that 1.5 is refused as a number; two dots may start a range.
                let start = self.rest;
                let mut word = self.take_while(|c| in_word(c) || c == '.');
                if let Some(dots) = word.find("..").filter(|_| self.ranges) {
                    (word, self.rest) = start.split_at(dots);
                }
                number(word).map(Node::Number)
            }
            Some('a'..='z' | 'A'..='Z') => match named::strip_prefix(self.rest) {
                Some((prime, rest)) => {
                    self.rest = rest;
                    Ok(Node::Named(prime))
                }
                None => Err(Error::UnknownName(excerpt(self.take_while(|c| in_word(c) || c == '-')))),
            },
            _ => Err(self.expected("a number")),
        }
    }

    /// Reads the superscripts and closing brackets after a value, and then the next operator, unless the text ends.
    fn operator(&mut self) -> Result<Option<Binary>, Error> {
        loop {
            let raised = self.superscript();
            if !raised && self.eat(RAISED) {
                return Ok(Some(Binary::Power));
            }
            if self.ranges && self.eat(RANGE) {
                self.complete_exponent();
                return Ok(Some(Binary::Range));
            }
            // Print omits the sign between powers, as in 2²¹⁶3¹³⁷.
            let juxtaposed = raised && self.peek().is_some_and(|c| c.is_ascii_digit());
            let operator = match () {
                () if juxtaposed || self.eat(TIMES) => Some(Binary::Multiply),
                () if self.eat(DIVIDED) => Some(Binary::Divide),
                () if self.eat(PLUS) => Some(Binary::Add),
                () if self.eat(MINUS) => Some(Binary::Subtract),
                () => None,
            };
            // These group to the left, so an equal precedence is complete too.
            let precedence = operator.map_or(SUM, |operator| Pending::Binary(operator).precedence());
            while self.pending.last().is_some_and(|last| last.precedence() >= precedence) {
                self.complete_one();
            }
            match self.pending.last().copied() {
                _ if operator.is_some() => return Ok(operator),
                Some(Pending::Bracket(&[_, close, name])) => {
                    if !self.eat(&[close]) {
                        return Err(self.expected(name));
                    }
                    self.complete_one();
                }
                _ if self.peek().is_some() => return Err(self.expected("an operator")),
                _ => return Ok(None),
            }
        }
    }

    /// Raises the last value to the superscript that touches it, if there is one.
    fn superscript(&mut self) -> bool {
        let superscript = self.take_while(|c| SUPERSCRIPTS.contains(&c));
        let digits = superscript.chars().filter_map(|c| SUPERSCRIPTS.iter().position(|&s| s == c));
        if !superscript.is_empty() {
            let exponent = digits.fold(BigUint::ZERO, |value, digit| value * 10u32 + digit);
            self.nodes.extend([Node::Number(exponent), Node::Binary(Binary::Power)]);
        }
        !superscript.is_empty()
    }

    /// Completes all of a tower of powers but its lowest: the range in 2^2^3..10 starts at 2^3.
    fn complete_exponent(&mut self) {
        while let [.., below, last] = self.pending[..]
            && [below, last].iter().all(|pending| pending.precedence() == TIGHT)
        {
            self.complete_one();
        }
    }

    fn complete_one(&mut self) {
        self.nodes.extend(self.pending.pop().map(|pending| match pending {
            Pending::Bracket(_) | Pending::Plus => Node::Group,
            Pending::Minus => Node::Negate,
            Pending::Binary(operator) => Node::Binary(operator),
        }));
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

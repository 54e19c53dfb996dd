//! Reads an element as it is printed: a polynomial in the field's generator, such as `3*i + 7`.

use isogenie::plan::expression::MAX_LENGTH;
use isogenie::{BigUint, Element, Field};
use pyo3::prelude::*;

use crate::convert::evaluated;
use crate::error::exception;

const MINUS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
const TIMES: [char; 6] = ['*', '\u{b7}', '\u{d7}', '\u{22c5}', '\u{2219}', '\u{2217}'];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The longest polynomial, in bytes. The largest element takes about 85,000 in print.
const MAX_POLYNOMIAL_LENGTH: usize = 8 * MAX_LENGTH;

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// The text before and after the first word that is `name`, or decimal digits and then `name`.
fn around<'a>(text: &'a str, name: &str) -> Option<[&'a str; 2]> {
    let mut start = 0;
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let end = start + word.len();
        if word.trim_start_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case(name) {
            return Some([trimmed(&text[..end - name.len()]), trimmed(&text[end..])]);
        }
        start += piece.len();
    }
    None
}

/// The terms of a sum, each with its sign. A sign starts a term if it follows an operand, outside brackets.
fn terms(text: &str) -> Vec<&str> {
    let mut starts = vec![0];
    let mut depth = 0i32;
    let mut after_operand = false;
    for (index, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        if depth == 0 && after_operand && (c == '+' || MINUS.contains(&c)) {
            starts.push(index);
        }
        after_operand = c.is_alphanumeric() || ")}".contains(c);
    }
    starts.push(text.len());
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

/// The exponent that a text starts with, or 1, and the rest.
fn exponent(text: &str) -> Option<(u32, &str)> {
    let Some(power) = text.strip_prefix('^').or(text.strip_prefix("**")).map(trimmed) else {
        let rest = text.trim_start_matches(SUPERSCRIPTS);
        let digit = |c| SUPERSCRIPTS.iter().position(|&known| known == c).map(|digit| digit.to_string());
        let digits: String = text.chars().map_while(digit).collect();
        return Some((if digits.is_empty() { 1 } else { digits.parse().ok()? }, trimmed(rest)));
    };
    let rest = power.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((power[..power.len() - rest.len()].parse().ok()?, trimmed(rest)))
}

/// The two factors of the coefficient, and the exponent of a term, from the text around its generator.
fn monomial([before, after]: [&str; 2]) -> Option<([String; 2], u32)> {
    let (exponent, rest) = exponent(after)?;
    let signs_only = before.chars().all(|c| c == '+' || MINUS.contains(&c) || c.is_whitespace());
    let left = if signs_only { &format!("{before}1") } else { before.strip_suffix(TIMES).unwrap_or(before) };
    let right = if rest.is_empty() { "1" } else { rest.strip_prefix(TIMES)? };
    Some(([left.into(), right.into()], exponent))
}

/// An integer expression, or a sum of such expressions times powers of the generator.
pub fn element(py: Python, field: &Field, text: &str) -> PyResult<Element> {
    let integer = |text| evaluated(py, text).map(|value| field.element(value));
    if field.degree() == 1 {
        return integer(text);
    }
    let base = field.prime_subfield();
    let generator = field.from_components(&[base.zero(), base.one()]);
    let name = generator.to_string();
    if around(text, &name).is_none() {
        return integer(text);
    } else if text.len() > MAX_POLYNOMIAL_LENGTH {
        let message = format!("the element is too long: the limit is {MAX_POLYNOMIAL_LENGTH} bytes");
        return Err(exception("LimitError", message));
    }
    let mut low = vec![base.zero(); field.degree()];
    let mut high = field.zero();
    for term in terms(trimmed(text)) {
        py.check_signals()?;
        let Some(sides) = around(term, &name) else {
            low[0] += &base.element(evaluated(py, term)?);
            continue;
        };
        let ([left, right], exponent) = monomial(sides).ok_or_else(|| {
            let start: String = trimmed(term).chars().take(40).collect();
            exception("InputError", format!("{start:?} is not an integer times a power of {name}"))
        })?;
        let coefficient = evaluated(py, &left)? * evaluated(py, &right)?;
        match low.get_mut(exponent as usize) {
            Some(sum) => *sum += &base.element(coefficient),
            None => high += &(generator.pow(&BigUint::from(exponent)) * field.element(coefficient)),
        }
    }
    Ok(field.from_components(&low) + high)
}

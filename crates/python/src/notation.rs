//! Reads an element as it is printed: a polynomial in the field's generator, such as `3*i + 7`. Polynomials over
//! a field are read likewise.

use isogenie::plan::expression::MAX_LENGTH;
use isogenie::{BigInt, BigUint, Element, Field};
use pyo3::prelude::*;

use crate::convert::evaluated;
use crate::error::{OrRaise, exception};

const MINUS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
const TIMES: [char; 6] = ['*', '\u{b7}', '\u{d7}', '\u{22c5}', '\u{2219}', '\u{2217}'];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The longest polynomial, in bytes. The largest element takes about 85,000 in print.
const MAX_POLYNOMIAL_LENGTH: usize = 8 * MAX_LENGTH;

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn is_in_word(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

/// The text before and after the first word that is `name`, or decimal digits and then `name`.
fn around<'a>(text: &'a str, name: &str) -> Option<[&'a str; 2]> {
    let mut start = 0;
    for piece in text.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let end = start + word.len();
        if word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_').eq_ignore_ascii_case(name) {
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
        after_operand = c.is_alphanumeric() || "_)}".contains(c);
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

/// The two factors of the coefficient, and the exponent, of each term of a polynomial in `name`.
fn monomials(text: &str, name: &str) -> PyResult<Vec<([String; 2], u32)>> {
    if text.len() > MAX_POLYNOMIAL_LENGTH {
        let message = format!("the text is too long: the limit is {MAX_POLYNOMIAL_LENGTH} bytes");
        return Err(exception("LimitError", message));
    }
    let read = |term: &str| {
        let Some(sides) = around(term, name) else { return Ok(([term.into(), "1".into()], 0)) };
        monomial(sides).ok_or_else(|| {
            let start: String = trimmed(term).chars().take(40).collect();
            exception("InputError", format!("{start:?} is not a number times a power of {name}"))
        })
    };
    terms(trimmed(text)).into_iter().map(read).collect()
}

/// An integer expression, or a sum of such expressions times powers of the generator.
pub fn element(py: Python, field: &Field, text: &str) -> PyResult<Element> {
    if field.degree() == 1 || around(text, field.name()).is_none() {
        return Ok(field.element(evaluated(py, text)?));
    }
    let mut low = vec![BigInt::ZERO; field.degree()];
    let mut high = field.zero();
    for ([left, right], exponent) in monomials(text, field.name())? {
        py.check_signals()?;
        let coefficient = evaluated(py, &left)? * evaluated(py, &right)?;
        match low.get_mut(exponent as usize) {
            Some(sum) => *sum += coefficient,
            None => high += &(field.generator().pow(&BigUint::from(exponent)) * field.element(coefficient)),
        }
    }
    Ok(field.from_coefficients(low).or_raise()? + high)
}

/// An [`element`], which may stand in brackets after a sign.
fn coefficient(py: Python, field: &Field, text: &str) -> PyResult<Element> {
    let unsigned =
        trimmed(text).trim_start_matches(|c: char| c == '+' || MINUS.contains(&c) || c.is_whitespace());
    let inside = unsigned.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let Some(inside) = inside.filter(|inside| !inside.contains(['(', ')'])) else {
        return element(py, field, text);
    };
    let signs = trimmed(text).strip_suffix(unsigned).unwrap_or("");
    let value = element(py, field, inside)?;
    Ok(if signs.matches(MINUS).count() % 2 == 1 { -value } else { value })
}

/// The coefficients of a sum of elements times powers of `variable`.
pub fn polynomial(py: Python, field: &Field, variable: &str, text: &str) -> PyResult<Vec<Element>> {
    let mut sums = Vec::new();
    for ([left, right], exponent) in monomials(text, variable)? {
        py.check_signals()?;
        let exponent = exponent as usize;
        field.check_polynomial_degree(Some(exponent)).or_raise()?;
        sums.resize(sums.len().max(exponent + 1), field.zero());
        sums[exponent] += &(coefficient(py, field, &left)? * coefficient(py, field, &right)?);
    }
    Ok(sums)
}

/// The integer coefficients of a polynomial of at most the degree `limit`, whose variable is its first word.
pub fn integer_polynomial(py: Python, text: &str, limit: usize) -> PyResult<Vec<BigInt>> {
    let words =
        text.split(|c| !is_in_word(c)).filter(|word| !word.starts_with("0x") && !word.starts_with("0X"));
    let mut names = words.map(|word| word.trim_start_matches(|c: char| !c.is_alphabetic()));
    let mut sums = Vec::new();
    for ([left, right], exponent) in monomials(text, names.find(|name| !name.is_empty()).unwrap_or("x"))? {
        let exponent = exponent as usize;
        if exponent > limit {
            return Err(exception(
                "LimitError",
                format!("the degree of the polynomial must be at most {limit}"),
            ));
        }
        sums.resize(sums.len().max(exponent + 1), BigInt::ZERO);
        sums[exponent] += evaluated(py, &left)? * evaluated(py, &right)?;
    }
    Ok(sums)
}

//! How elements and polynomials are written and sorted, which is as Sage does.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigUint;

use crate::{Element, Field};

/// `3*v^2 + (a + 1)*v + 7`, from the text of each coefficient from the constant up.
pub(crate) fn sum_of_powers(coefficients: impl Iterator<Item = String>, variable: &str) -> String {
    let term = |(exponent, coefficient): (usize, String)| {
        let power = if exponent == 1 { variable.to_string() } else { format!("{variable}^{exponent}") };
        match coefficient.as_str() {
            _ if exponent == 0 => coefficient,
            "1" => power,
            sum if sum.contains('+') => format!("({sum})*{power}"),
            factor => format!("{factor}*{power}"),
        }
    };
    let mut terms: Vec<_> = coefficients.enumerate().filter(|(_, text)| text != "0").map(term).collect();
    terms.reverse();
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

/// `7` or `3*i + 7`.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.coefficients()[..] {
            [constant, rest @ ..] if rest.iter().all(|c| c.bits() == 0) => constant.fmt(f),
            all => f.write_str(&sum_of_powers(all.iter().map(BigUint::to_string), self.field().name())),
        }
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A long number is shortened to its ends.
fn short(x: &BigUint) -> String {
    match x.to_string() {
        digits if digits.len() <= 40 => digits,
        digits => format!("{}...{} [{} bits]", &digits[..8], &digits[digits.len() - 8..], x.bits()),
    }
}

/// `GF(83)`, `GF(83^2)` or `GF(83^3, z3^3 + z3 + 3 = 0)`. A long prime or modulus is shortened to its ends.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let p = short(self.characteristic());
        let name = self.name();
        match (self.degree(), self.nonresidue()) {
            (1, _) => write!(f, "GF({p})"),
            _ if self.small_nonresidue() == Some(-1) => write!(f, "GF({p}^2)"),
            (_, Some(nonresidue)) => write!(f, "GF({p}^2, {name}^2 = {})", short(nonresidue)),
            (degree, None) => {
                let modulus = sum_of_powers(self.modulus_coefficients().iter().map(short), name);
                let mut terms: Vec<_> = modulus.split(" + ").collect();
                if terms.len() > 6 {
                    terms.splice(2..terms.len() - 2, ["..."]);
                }
                write!(f, "GF({p}^{degree}, {} = 0)", terms.join(" + "))
            }
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self} on {}", self.backend())
    }
}

/// A key that sorts the elements of a field as [`Element::cmp_vartime`] does.
#[doc(hidden)]
pub fn rank(element: &Element) -> (usize, Vec<BigUint>) {
    let field = element.field();
    let p = field.characteristic();
    let mut coefficients = element.coefficients();
    while coefficients.pop_if(|top| top.bits() == 0).is_some() {}
    if p.bits() <= 16 && field.degree() <= 16 && field.order().bits() <= 16 {
        coefficients.reverse();
    }
    (coefficients.len(), coefficients)
}

impl Element {
    /// Sage's order: by the degree in the generator, and then by the coefficients, from the highest down in a field of
    /// fewer than 2^16 elements and else from the lowest up.
    pub fn cmp_vartime(&self, other: &Element) -> Ordering {
        rank(self).cmp(&rank(other))
    }
}

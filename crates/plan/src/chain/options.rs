//! What the caller may choose.

use std::str::FromStr;

use super::error::{Error, MAX_EFFORT, MAX_INVERSION, MAX_WINDOW};
use super::method::Method;

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = |name: &str| name.trim().replace(['-', '_'], "").to_ascii_lowercase();
        let found = Self::ALL.into_iter().find(|method| letters(method.name()) == letters(text));
        found.ok_or_else(|| Error::UnknownMethod(text.into()))
    }
}

/// How to search. The default is [`Method::Best`] at effort 3, with S = 0.8 M and no limit on registers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Options {
    pub(super) method: Method,
    pub(super) sqr_cost: f64,
    pub(super) inv_cost: Option<f64>,
    pub(super) max_registers: usize,
    pub(super) effort: u32,
    pub(super) window: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Best,
            sqr_cost: 0.8,
            inv_cost: None,
            max_registers: usize::MAX,
            effort: 3,
            window: None,
        }
    }
}

impl Options {
    /// The default at effort 0, which takes about a millisecond at 512 bits.
    pub fn quick() -> Self {
        Self::default().effort(0)
    }

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the cost of a squaring, in multiplications.
    pub fn sqr_cost(self, sqr_cost: f64) -> Self {
        Self { sqr_cost, ..self }
    }

    /// Sets the cost of an inversion, in multiplications, and lets [`Method::Subtraction`] and [`Method::Best`] invert
    /// as often as pays. At 0, as on an elliptic curve, no chain costs more than the non-adjacent form.
    pub fn inv_cost(self, inv_cost: f64) -> Self {
        Self { inv_cost: Some(inv_cost), ..self }
    }

    /// Sets a hard limit on registers, which counts the input and the accumulator.
    pub fn max_registers(self, max_registers: usize) -> Self {
        Self { max_registers, ..self }
    }

    /// Sets how long [`Method::Best`] searches. From 1 on, each level does four times the work of the last.
    pub fn effort(self, effort: u32) -> Self {
        Self { effort, ..self }
    }

    /// Fixes the width of the windows, which is otherwise the cheapest.
    pub fn window(self, bits: u32) -> Self {
        Self { window: Some(bits), ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if !(self.sqr_cost > 0.0 && self.sqr_cost <= 100.0) {
            return Err(Error::SquaringCost(self.sqr_cost));
        }
        if let Some(cost) = self.inv_cost.filter(|cost| !(0.0..=MAX_INVERSION).contains(cost)) {
            return Err(Error::InversionCost(cost));
        }
        if self.effort > MAX_EFFORT {
            return Err(Error::Effort);
        }
        match (self.window, self.method) {
            (Some(_), Method::Binary | Method::Best) => Err(Error::WindowNotApplicable(self.method)),
            (Some(bits), _) if !(1..=MAX_WINDOW).contains(&bits) => Err(Error::Window),
            _ => Ok(()),
        }
    }
}

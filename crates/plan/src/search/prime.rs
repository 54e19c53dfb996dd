//! A prime that the search has found, in the form that it was found in.

use std::fmt;

use num_bigint::BigUint;

use super::query::Sign;
use crate::expression::power;

/// A prime `cofactor`·∏ℓ^e ± 1. It prints as an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Prime {
    /// The prime itself.
    pub value: BigUint,
    /// The pairs (ℓ, e), in the order of the query.
    pub factors: Vec<(u32, u32)>,
    /// The cofactor f.
    pub cofactor: u64,
    /// Whether 1 is subtracted or added.
    pub sign: Sign,
}

impl fmt::Display for Prime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = self.factors.iter().filter(|factor| factor.1 > 0).map(power).collect();
        if self.cofactor > 1 || parts.is_empty() {
            parts.push(self.cofactor.to_string());
        }
        write!(f, "{}{}", parts.join("*"), if self.sign == Sign::Minus { "-1" } else { "+1" })
    }
}

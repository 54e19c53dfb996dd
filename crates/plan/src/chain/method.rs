//! The ways to build a chain.

use std::fmt;

/// A way to build a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Square and multiply, in two registers.
    Binary,
    /// Digits in base 2^k, from a table of powers.
    KAry,
    /// Sliding windows, made by an addition sequence that the pivot heuristic finds.
    Window,
    /// Sliding windows, and one more window 2^c − 1 for long runs of ones.
    Hybrid,
    /// Sliding windows for e + δ, then a division by x^δ. It inverts once, so it is for public data.
    /// With an [`inv_cost`](super::Options::inv_cost), also windows of either sign, and no inversion unless it pays.
    Subtraction,
    /// A search over dictionaries, runs and overlapping digits; exhaustive for small exponents.
    Best,
}

impl Method {
    /// Every method, from the plainest.
    #[doc(hidden)]
    pub const ALL: [Self; 6] =
        [Self::Binary, Self::KAry, Self::Window, Self::Hybrid, Self::Subtraction, Self::Best];

    /// The name that [`FromStr`](std::str::FromStr) reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::KAry => "k-ary",
            Self::Window => "window",
            Self::Hybrid => "hybrid",
            Self::Subtraction => "subtraction",
            Self::Best => "best",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

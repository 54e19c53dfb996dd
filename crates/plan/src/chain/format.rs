//! The languages in which a chain can be written.

/// A language in which a chain can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One object with the exponent, the counts and the program.
    Json,
    /// `fp_pow_chain`, on the type `fp` and the functions `fp_mul`, `fp_sqr` and `fp_inv` of its includer.
    C,
    /// `pow_chain`, generic in the element, with the operations as arguments.
    Rust,
    /// `pow_chain`, for any element with `*` and, if the chain inverts, `**`.
    Python,
    /// The script language of `addchain`.
    Addchain,
}

impl Format {
    /// Every format.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Json, Self::C, Self::Rust, Self::Python, Self::Addchain];

    /// The name that [`FromStr`](std::str::FromStr) reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::C => "c",
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Addchain => "addchain",
        }
    }
}

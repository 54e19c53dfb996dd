//! Counts of operations.

/// Operations in Fp. A product inside a sum of products is one multiplication.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Count {
    /// M.
    pub multiplications: u64,
    /// S.
    pub squarings: u64,
    /// Modular reductions; sums of products make them fewer than M + S.
    pub reductions: u64,
}

impl Count {
    /// M + S.
    pub fn products(&self) -> u64 {
        self.multiplications + self.squarings
    }
}

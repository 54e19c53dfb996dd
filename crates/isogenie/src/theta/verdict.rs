//! What the fast path has seen, kept in masks so that nothing branches on a field element.

use isogenie_field::Mask;

use crate::Error;

/// Whether the formulas of a chain applied, and whether its kernel is isotropic.
pub(super) struct Verdict {
    /// Whether every formula so far applied.
    regular: Mask,
    /// Whether a regular step found that the kernel is not isotropic.
    skew: Mask,
}

impl Verdict {
    pub fn new() -> Self {
        Verdict { regular: true.into(), skew: false.into() }
    }

    pub fn require(&mut self, condition: Mask) {
        self.regular = self.regular & condition;
    }

    pub fn require_isotropic(&mut self, isotropic: Mask) {
        self.skew = self.skew | (self.regular & !isotropic);
    }

    /// Whether the fast path applied. This is all that it makes public: on a valid kernel drawn at random, the
    /// answer is yes but for a chance of about n/p.
    pub fn is_regular(&self) -> Result<bool, Error> {
        if self.skew.declassify() { Err(Error::NotIsotropic) } else { Ok(self.regular.declassify()) }
    }
}

//! What the fast path has seen, and why a walk stops.

use isogenie_context::Interrupted;
use isogenie_field::Mask;

use crate::Error;

/// Why a walk ended early.
pub(super) enum Halt {
    /// A formula of the fast path met a zero that it cannot handle.
    Irregular,
    Refused(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Refused(error)
    }
}

impl From<Interrupted> for Halt {
    fn from(_: Interrupted) -> Self {
        Halt::Refused(Error::Interrupted)
    }
}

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

    /// Stops the walk unless every formula has applied. That is public: on a valid kernel drawn at random, no walk
    /// stops but for a chance of about n/p.
    pub fn proceed(&self) -> Result<(), Halt> {
        if self.regular.declassify() { Ok(()) } else { Err(Halt::Irregular) }
    }

    /// Whether a walk with this outcome reached its end. Only now is it made public whether the kernel is isotropic.
    pub fn is_complete(&self, outcome: Result<(), Halt>) -> Result<bool, Error> {
        match outcome {
            Err(Halt::Refused(error)) => Err(error),
            _ if self.skew.declassify() => Err(Error::NotIsotropic),
            outcome => Ok(outcome.is_ok()),
        }
    }
}

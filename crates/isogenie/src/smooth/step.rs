//! The kinds of step in a chain.

use isogenie_field::Field;

use crate::Error;
use crate::velu::{self, Algorithm};

/// The largest prime whose steps are programs of the chain; above it √élu may win.
const SMALL_PRIME: u64 = 31;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StepKind {
    /// The whole even part. Its kernel may be (0, 0), and is then no program's.
    OnlyTwo,
    /// The first step. It computes both kinds of 4-isogeny, and selects by the flags x² = 1 and x = −1.
    FirstFour,
    Four,
    /// What is left of an odd power of 2.
    LastTwo,
    Three,
    SmallPrime(velu::Plan),
    /// A step of [`velu::OddIsogeny`], with the plan that prices it.
    LargePrime(velu::Plan),
}

impl StepKind {
    /// The kinds of step for one prime power, with their numbers. An even part starts with a 4-isogeny where
    /// it can, since that always ends on a Montgomery curve, and a 2-isogeny from (0, 0) may not.
    pub fn of(
        field: &Field,
        (prime, exponent): (u64, u32),
        algorithm: Algorithm,
    ) -> Result<Vec<(StepKind, usize)>, Error> {
        let count = exponent as usize;
        Ok(match prime {
            2 if count == 1 => vec![(StepKind::OnlyTwo, 1)],
            2 => vec![
                (StepKind::FirstFour, 1),
                (StepKind::Four, count / 2 - 1),
                (StepKind::LastTwo, count % 2),
            ],
            3 => vec![(StepKind::Three, count)],
            _ => {
                let kind = if prime <= SMALL_PRIME { StepKind::SmallPrime } else { StepKind::LargePrime };
                vec![(kind(velu::Plan::best(field, prime, 2, algorithm)?), count)]
            }
        })
    }

    /// An upper estimate of the bytes that a chain keeps for one such step.
    pub fn memory(self, field: &Field) -> u64 {
        if let StepKind::LargePrime(plan) = self {
            plan.memory(field, 0)
        } else {
            12 * field.byte_len() as u64 + 512
        }
    }

    /// The prime of the degree.
    pub fn prime(self) -> u64 {
        if self.degree() == 4 { 2 } else { self.degree() }
    }

    pub fn degree(self) -> u64 {
        match self {
            StepKind::OnlyTwo | StepKind::LastTwo => 2,
            StepKind::FirstFour | StepKind::Four => 4,
            StepKind::Three => 3,
            StepKind::SmallPrime(plan) | StepKind::LargePrime(plan) => plan.partition().degree(),
        }
    }
}

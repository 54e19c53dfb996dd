//! Why a parameter set, a key or a ciphertext was refused.

use super::sets::{Party, SETS};

/// Why a parameter set, a key or a ciphertext was refused. No message holds any part of a private key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Isogeny(#[from] isogenie::Error),
    #[error("unknown parameter set {0:?}; choose one of {names}", names = SETS.map(|set| set.name).join(", "))]
    UnknownSet(String),
    #[error("{what} takes {expected} bytes in this parameter set, not {found}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("{0} holds a number that is not below p")]
    NotCanonical(&'static str),
    #[error("the private key's scalar is not below 2^{0}")]
    ScalarTooLarge(usize),
    #[error("this is no public key of {0:?}: its points are not a basis of the other party's torsion")]
    NotABasis(Party),
    #[error("{0:?} needs a public key of the other party, from the same parameter set")]
    WrongKey(Party),
    #[error("the random source failed: {0}")]
    Random(String),
}

impl From<isogenie::field::Error> for Error {
    fn from(error: isogenie::field::Error) -> Self {
        Error::Isogeny(error.into())
    }
}

//! Why a parameter set or a signature was refused.

/// Why a parameter set could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Isogeny(#[from] isogenie::Error),
    #[error("unknown parameter set {0:?}; choose one of sqisign3-1, sqisign3-3, sqisign3-5")]
    UnknownSet(String),
}

/// Why a key or a signature is not valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Rejection {
    #[error("a {what} of this set takes {expected} bytes, not {found}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("a {what} of {length} bytes belongs to SQIsign 2.0, but only version 3.0 is supported")]
    Version2 { what: &'static str, length: usize },
    #[error("a coefficient of the {0} curve is not below p")]
    NotCanonical(&'static str),
    #[error("the {0} curve is singular")]
    Singular(&'static str),
    #[error("the signature's matrix is out of range, has the wrong sign, or has a zero column")]
    Matrix,
    #[error("the hint gives no torsion basis of the {0} curve")]
    Basis(&'static str),
    #[error(
        "the public key gives no challenge isogeny: its curve is not supersingular, or its hint is wrong"
    )]
    Challenge,
    #[error("the response is not an isogeny between products: its kernel {0}")]
    Response(&'static str),
    #[error("the signature is for another message or key")]
    Hash,
}

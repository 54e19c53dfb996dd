//! Why a field or an element was refused.

use crate::Backend;

/// Why a field or an element was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Expression(#[from] isogenie_plan::expression::Error),
    #[error("p must be an odd prime, but it is {0}")]
    NotAnOddPrime(&'static str),
    #[error("p has {0} bits; the limit is {limit}", limit = crate::MAX_BITS)]
    PrimeTooLarge(u64),
    #[error(
        "p = 1 mod 4, so i^2 = -1 does not define Fp2; give a non-square as nonresidue=, for example {0}"
    )]
    NeedsNonresidue(u32),
    #[error("the nonresidue is a square modulo p, so it does not define Fp2")]
    ResidueGiven,
    #[error("unknown backend {0:?}; this CPU runs {list}", list = Backend::available_names())]
    UnknownBackend(String),
    #[error("this CPU lacks the instructions of the backend \"{0}\"; it runs {list}", list = Backend::available_names())]
    UnsupportedBackend(Backend),
    #[error(
        "p has no special PMNS basis, so the backend \"pmns\" cannot take it: p must be gamma^n/e - 1 or \
         gamma^n/e + 1 for some n >= 2 and some e <= 2^20 that divides gamma"
    )]
    NoPmnsBasis,
    #[error("p has no special PMNS basis with {0} coefficients")]
    NoPmnsBasisOfSize(usize),
    #[error("unknown sum of products {0:?}; choose lazy, interleaved or separate")]
    UnknownSumOfProducts(String),
    #[error("the operands belong to different fields: {0} and {1}")]
    DifferentFields(String, String),
    #[error("a pair with a non-zero second coefficient is an element of Fp2, not of Fp")]
    NotInPrimeField,
    #[error("a field element takes {expected} bytes, not {found}")]
    Length { expected: usize, found: usize },
    #[error("the encoded field element is not below p")]
    NotCanonical,
    #[error("the degree of a field must be from 1 to {limit}", limit = crate::MAX_DEGREE)]
    Degree,
    #[error("an element would have {0} bits; the limit is {limit}", limit = crate::MAX_ELEMENT_BITS)]
    ElementTooLarge(u64),
    #[error("the modulus has the degree {found} modulo p, but the field is to have the degree {expected}")]
    ModulusDegree { expected: usize, found: usize },
    #[error("a nonresidue needs the extension degree 2")]
    NonresidueDegree,
    #[error("the modulus is reducible modulo p, so it defines no field")]
    ReducibleModulus,
    #[error("an element of this field has at most {0} coefficients")]
    TooManyCoefficients(usize),
    #[error("the name of a generator must be a letter and then letters, digits or underscores, not {0:?}")]
    Name(String),
    #[error("{0} has no embedding in {1}: the characteristics must agree, and one degree divide the other")]
    NoEmbedding(String, String),
    #[error("the image of the generator is no root of the modulus, so it defines no embedding")]
    NotARoot,
    #[error("division by the zero polynomial")]
    ZeroDivisor,
    #[error("the zero polynomial {0}")]
    ZeroPolynomial(&'static str),
    #[error("a power series without a constant term has no inverse")]
    NoInverseSeries,
    #[error("the degree of a polynomial over this field is at most {0}")]
    PolynomialTooLong(usize),
    #[error(transparent)]
    Interrupted(#[from] isogenie_context::Interrupted),
}

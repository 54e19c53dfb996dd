//! Checks the description of a field and chooses its kernels.

use std::sync::Arc;

use isogenie_plan::expression;
use isogenie_plan::jacobi::jacobi;
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use crate::field::Engine;
use crate::lanes::Lanes;
use crate::primality::is_prime;
use crate::scalar::{Scalar, has_adx};
use crate::{Backend, Error, Field, SumOfProducts};

/// The most bits of a prime.
pub const MAX_BITS: u64 = 16384;

/// An integer, or text that holds an expression such as `2^216*3^137-1` or a name such as `csidh-512`.
pub trait IntoInteger {
    /// The integer.
    fn into_integer(self) -> Result<BigInt, Error>;
}

macro_rules! into_integer {
    ($($type:ty),* => |$value:ident| $integer:expr) => {$(
        impl IntoInteger for $type {
            fn into_integer(self) -> Result<BigInt, Error> {
                let $value = self;
                Ok($integer)
            }
        }
    )*};
}
into_integer!(&str, &String => |text| expression::parse(text)?);
into_integer!(BigUint, i32, u32, u64, u128 => |value| value.into());
into_integer!(BigInt => |value| value);
into_integer!(&BigInt => |value| value.clone());
into_integer!(&BigUint => |value| value.clone().into());

/// The options of a [`Field`]; see [`Field::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct FieldBuilder {
    p: Result<BigInt, Error>,
    quadratic: bool,
    nonresidue: Option<BigInt>,
    backend: Option<Backend>,
    sums: Option<SumOfProducts>,
    pmns_coefficients: Option<usize>,
    counting: bool,
}

impl Field {
    /// Fp on the default backend.
    pub fn new(p: impl IntoInteger) -> Result<Field, Error> {
        Field::builder(p).build()
    }

    /// Fp, until an option says otherwise.
    pub fn builder(p: impl IntoInteger) -> FieldBuilder {
        FieldBuilder {
            p: p.into_integer(),
            quadratic: false,
            nonresidue: None,
            backend: None,
            sums: None,
            pmns_coefficients: None,
            counting: false,
        }
    }
}

impl FieldBuilder {
    /// Fp² with i² = −1, which needs p = 3 mod 4.
    pub fn quadratic(self) -> Self {
        FieldBuilder { quadratic: true, ..self }
    }

    /// Fp² with i² = `nonresidue`.
    pub fn nonresidue(self, nonresidue: impl Into<BigInt>) -> Self {
        FieldBuilder { nonresidue: Some(nonresidue.into()), ..self.quadratic() }
    }

    /// The default is [`Backend::from_environment`].
    pub fn backend(self, backend: impl Into<Option<Backend>>) -> Self {
        FieldBuilder { backend: backend.into(), ..self }
    }

    /// [`Backend::Pmns`] in the special basis with `n` coefficients, instead of the cheapest one.
    pub fn pmns_coefficients(self, n: usize) -> Self {
        FieldBuilder { pmns_coefficients: Some(n), ..self.backend(Backend::Pmns) }
    }

    /// Uses one method everywhere, instead of the faster one in each place.
    pub fn sum_of_products(self, method: impl Into<Option<SumOfProducts>>) -> Self {
        FieldBuilder { sums: method.into(), ..self }
    }

    /// A counting field, which uses no lanes; see [`Field::count`].
    pub fn counting(self) -> Self {
        FieldBuilder { counting: true, ..self }
    }

    /// The field, once p has passed the Baillie–PSW test.
    pub fn build(self) -> Result<Field, Error> {
        let backend = self.backend.map_or_else(Backend::from_environment, Ok)?;
        if !backend.is_supported() {
            return Err(Error::UnsupportedBackend(backend));
        }
        let p = odd_prime(self.p?)?;
        let nonresidue = self.quadratic.then(|| nonresidue(&p, self.nonresidue)).transpose()?;
        let scalar = match backend {
            Backend::Pmns => Scalar::pmns(&p, self.pmns_coefficients, has_adx())?,
            _ => Scalar::montgomery(&p, backend != Backend::Portable && has_adx()),
        };
        let (scalar, counter) = if self.counting {
            let (scalar, counter) = scalar.counting();
            (Arc::new(scalar), Some(counter))
        } else {
            (Arc::new(scalar), None)
        };
        let lanes = if self.counting { None } else { Lanes::new(backend, &p, &scalar).map(Arc::new) };
        Ok(Field::assemble(Engine { p, backend, sums: self.sums, scalar, lanes, counter }, nonresidue))
    }
}

fn odd_prime(p: BigInt) -> Result<BigUint, Error> {
    let (sign, p) = p.into_parts();
    let fault = match () {
        _ if p.bits() > MAX_BITS => return Err(Error::PrimeTooLarge(p.bits())),
        _ if sign == Sign::Minus => "negative",
        _ if p.bits() < 2 => "below 2",
        _ if p.is_even() => "even",
        _ if !is_prime(&p) => "composite",
        _ => return Ok(p),
    };
    Err(Error::NotAnOddPrime(fault))
}

fn nonresidue(p: &BigUint, given: Option<BigInt>) -> Result<BigUint, Error> {
    let value = given.clone().unwrap_or((-1).into()).mod_floor(&p.clone().into()).into_parts().1;
    match (jacobi(&value, p), given) {
        (-1, _) => Ok(value),
        (_, Some(_)) => Err(Error::ResidueGiven),
        (_, None) => {
            Err(Error::NeedsNonresidue((2..).find(|&n| jacobi(&BigUint::from(n), p) == -1).unwrap_or(0)))
        }
    }
}

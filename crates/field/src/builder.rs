//! Checks the description of a field and chooses its kernels.

use isogenie_circuit::costs::Features;
use isogenie_circuit::{Machine, Ring};
use isogenie_context::Context;
use isogenie_kernels::pmns::{self, Candidate};
use isogenie_kernels::scalar::Scalar;
use isogenie_kernels::{MAX_BITS, is_prime_in};
use isogenie_plan::expression;
use isogenie_plan::jacobi::jacobi;
use isogenie_plan::pmns::DEFAULT_MAX_E;
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use crate::backend::summation;
use crate::field::Options;
use crate::{Backend, Error, Field, SumOfProducts};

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
        self.build_in(&Context::new())
    }

    /// [`FieldBuilder::build`], which the context can stop.
    pub fn build_in(self, context: &Context) -> Result<Field, Error> {
        let backend = self.backend.map_or_else(Backend::from_environment, Ok)?;
        if !backend.is_supported() {
            return Err(Error::UnsupportedBackend(backend));
        }
        let p = odd_prime(self.p?, context)?;
        let nonresidue = self.quadratic.then(|| nonresidue(&p, self.nonresidue)).transpose()?;
        let mut scalar = match backend {
            Backend::Pmns => cheapest_pmns(&p, self.pmns_coefficients, context)?,
            _ => Scalar::montgomery(&p, backend.scalar()),
        };
        let mut options = Options { backend, sums: self.sums, counter: None };
        if self.counting {
            let (counting, counter) = scalar.counting();
            scalar = counting;
            options.counter = Some(counter);
        }
        let ring = Ring::prime(p, scalar, summation(self.sums), self.counting);
        let prime_field =
            Field::prime(Machine::new(ring, backend.lanes().filter(|_| !self.counting)), options);
        Ok(match nonresidue {
            Some(nonresidue) => prime_field.quadratic(nonresidue),
            None => prime_field,
        })
    }
}

/// The kernels of the special basis with the cheapest product in Fp², among those with so many `coefficients`.
fn cheapest_pmns(p: &BigUint, coefficients: Option<usize>, context: &Context) -> Result<Scalar, Error> {
    let cycles = |basis: &Candidate| {
        let [product, _, reduction, addition, _] = Features::pmns(basis.shape()).cycles();
        // Karatsuba's additions are mostly inside a complex kernel.
        let additions = if basis.shape().complex { 2.0 } else { 7.0 };
        3.0 * product + 2.0 * reduction + additions * addition
    };
    let wanted = |basis: &Candidate| coefficients.is_none_or(|n| n == basis.shape().coefficients);
    let bases =
        pmns::candidates(p, DEFAULT_MAX_E, Backend::Pmns.scalar(), context)?.into_iter().filter(wanted);
    let best = bases.min_by(|a, b| cycles(a).total_cmp(&cycles(b)));
    Ok(best.ok_or(coefficients.map_or(Error::NoPmnsBasis, Error::NoPmnsBasisOfSize))?.scalar())
}

fn odd_prime(p: BigInt, context: &Context) -> Result<BigUint, Error> {
    let (sign, p) = p.into_parts();
    let fault = match () {
        _ if p.bits() > MAX_BITS => return Err(Error::PrimeTooLarge(p.bits())),
        _ if sign == Sign::Minus => "negative",
        _ if p.bits() < 2 => "below 2",
        _ if p.is_even() => "even",
        _ if !is_prime_in(&p, context)? => "composite",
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

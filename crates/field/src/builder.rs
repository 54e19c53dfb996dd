//! Checks the description of a field and chooses its kernels.

use isogenie_circuit::costs::Features;
use isogenie_circuit::{Machine, Ring};
use isogenie_context::{Context, Interrupted};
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
use crate::order::as_power;
use crate::{Backend, Error, Field, Polynomial, SumOfProducts};

/// The highest degree of a field over Fp.
pub const MAX_DEGREE: usize = 512;
/// The most bits of an element: the degree times those of p.
pub const MAX_ELEMENT_BITS: u64 = 1 << 18;

/// An integer, or text that holds an expression such as `2^216*3^137-1` or a name such as `csidh-512`.
pub trait IntoInteger {
    /// The integer.
    fn into_integer(self) -> Result<BigInt, Error>;

    /// The text, if it is one. A builder evaluates that only when it has a context.
    #[doc(hidden)]
    fn as_text(&self) -> Option<&str> {
        None
    }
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
    ($($type:ty),* as text) => {$(
        impl IntoInteger for $type {
            fn into_integer(self) -> Result<BigInt, Error> {
                Ok(expression::parse(self)?)
            }

            fn as_text(&self) -> Option<&str> {
                Some(self)
            }
        }
    )*};
}
into_integer!(&str, &String as text);
into_integer!(BigUint, i32, u32, u64, u128 => |value| value.into());
into_integer!(BigInt => |value| value);
into_integer!(&BigInt => |value| value.clone());
into_integer!(&BigUint => |value| value.clone().into());

/// p as it was given.
#[derive(Clone, Debug)]
enum Given {
    Text(String),
    Integer(Result<BigInt, Error>),
}

/// What decides the modulus.
#[derive(Clone, Debug)]
enum Definition {
    Default,
    /// i², by default −1.
    Nonresidue(Option<BigInt>),
    Modulus(Vec<BigInt>),
}

/// The options of a [`Field`]; see [`Field::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct FieldBuilder {
    p: Given,
    prime_power: bool,
    degree: Option<usize>,
    definition: Definition,
    name: Option<String>,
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

    /// The builder of this field on its backend, to which other options can be given.
    #[doc(hidden)]
    pub fn to_builder(&self) -> FieldBuilder {
        let mut builder = Field::builder(self.characteristic()).backend(self.backend());
        builder.sums = self.sum_of_products();
        builder.pmns_coefficients = self.pmns_coefficients();
        builder.counting = self.count().is_some();
        if self.degree() == 1 {
            builder
        } else {
            builder.modulus(self.modulus_coefficients().to_vec()).name(self.name())
        }
    }

    /// Fp, until an option says otherwise.
    pub fn builder(p: impl IntoInteger) -> FieldBuilder {
        FieldBuilder {
            p: p.as_text()
                .map(|text| Given::Text(text.into()))
                .unwrap_or_else(|| Given::Integer(p.into_integer())),
            prime_power: false,
            degree: None,
            definition: Definition::Default,
            name: None,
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
        match self.definition {
            Definition::Nonresidue(_) => self,
            _ => FieldBuilder { definition: Definition::Nonresidue(None), ..self },
        }
    }

    /// Fp² with i² = `nonresidue`.
    pub fn nonresidue(self, nonresidue: impl Into<BigInt>) -> Self {
        FieldBuilder { definition: Definition::Nonresidue(Some(nonresidue.into())), ..self }
    }

    /// The field of p^`degree` elements. Unless one is given, its modulus is a fixed one with few and small
    /// coefficients, such as i² + 1 wherever that is irreducible.
    pub fn degree(self, degree: usize) -> Self {
        FieldBuilder { degree: Some(degree), ..self }
    }

    /// Takes what was given as p for the number of elements. It may then be a power of a prime, whose exponent is the
    /// [degree](FieldBuilder::degree).
    pub fn prime_power(self) -> Self {
        FieldBuilder { prime_power: true, ..self }
    }

    /// The extension by a root of the irreducible polynomial with these coefficients, from the constant up. It is made
    /// monic. One of degree 1 gives Fp.
    pub fn modulus(self, coefficients: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        FieldBuilder {
            definition: Definition::Modulus(coefficients.into_iter().map(Into::into).collect()),
            ..self
        }
    }

    /// How the generator is written; see [`Field::name`].
    pub fn name(self, name: impl Into<String>) -> Self {
        FieldBuilder { name: Some(name.into()), ..self }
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

    /// The field, once p has passed the Baillie–PSW test and the modulus has proved irreducible.
    pub fn build(self) -> Result<Field, Error> {
        self.build_in(&Context::new())
    }

    /// [`FieldBuilder::build`], which the context can stop.
    pub fn build_in(self, context: &Context) -> Result<Field, Error> {
        let backend = self.backend.map_or_else(Backend::from_environment, Ok)?;
        if !backend.is_supported() {
            return Err(Error::UnsupportedBackend(backend));
        }
        if let Some(name) = self.name.as_ref().filter(|name| !is_name(name)) {
            return Err(Error::Name(name.clone()));
        }
        let mut p = match self.p {
            Given::Text(text) => expression::parse_in(&text, context).map_err(|error| match error {
                expression::Error::Interrupted => Error::from(Interrupted),
                error => error.into(),
            })?,
            Given::Integer(p) => p?,
        };
        let mut degree = self.degree;
        if self.prime_power {
            let exponent;
            (p, exponent) = as_power(p, context)?;
            degree = Some(exponent);
        }
        if p.bits() <= MAX_BITS {
            check_size(p.magnitude(), degree.unwrap_or(1))?;
        }
        let p = odd_prime(p, context)?;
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
        let base = Field::prime(Machine::new(ring, backend.lanes().filter(|_| !self.counting)), options);
        let p = base.characteristic();
        let modulus = match (self.definition, degree) {
            (Definition::Default, None | Some(1)) => return Ok(base),
            (Definition::Default, Some(degree)) => base.default_modulus(degree, context)?,
            (Definition::Nonresidue(given), None | Some(2)) => {
                vec![p - nonresidue(p, given)?, 0u32.into(), 1u32.into()]
            }
            (Definition::Nonresidue(_), _) => return Err(Error::NonresidueDegree),
            (Definition::Modulus(given), degree) => irreducible(&base, given, degree, context)?,
        };
        Ok(base.extended(modulus, self.name))
    }
}

/// Whether it can be the name of a generator or a variable.
#[doc(hidden)]
pub fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')
}

/// Refuses a field past the limits.
pub(crate) fn check_size(p: &BigUint, degree: usize) -> Result<(), Error> {
    if !(1..=MAX_DEGREE).contains(&degree) {
        return Err(Error::Degree);
    }
    let bits = p.bits() * degree as u64;
    if bits > MAX_ELEMENT_BITS { Err(Error::ElementTooLarge(bits)) } else { Ok(()) }
}

/// The monic multiple of a given modulus, once it is checked.
fn irreducible(
    base: &Field,
    given: Vec<BigInt>,
    degree: Option<usize>,
    context: &Context,
) -> Result<Vec<BigUint>, Error> {
    let modulus = Polynomial::new(base, given.into_iter().map(|c| base.element(c)).collect()).monic();
    let found = modulus.degree().unwrap_or(0);
    if let Some(expected) = degree.filter(|&expected| expected != found) {
        return Err(Error::ModulusDegree { expected, found });
    }
    check_size(base.characteristic(), found)?;
    if !modulus.is_irreducible(context)? {
        return Err(Error::ReducibleModulus);
    }
    Ok(modulus.coefficients().iter().flat_map(|c| c.coefficients()).collect())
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
        _ if p == BigUint::from(2u32) => "even: fields of characteristic 2 are not supported",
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

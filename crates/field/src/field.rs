//! The field: a prime, a modulus, and the machine that computes with them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use isogenie_circuit::costs::table;
use isogenie_circuit::{Machine, Modulus, Ring};
use isogenie_kernels::scalar::{Counter, Representation, Scalar};
use isogenie_kernels::wipe::Words;
use num_bigint::BigUint;

use crate::{Backend, Count, Element, Error, SumOfProducts};

/// Fp or Fp². Cloning is cheap, and one field can serve many threads.
///
/// Two fields are equal if they have the same p and i², whatever their backends.
#[derive(Clone)]
pub struct Field(Arc<Inner>);

/// What the builder was asked for, which an extension shares with its prime field.
#[derive(Clone)]
pub(crate) struct Options {
    pub backend: Backend,
    pub sums: Option<SumOfProducts>,
    pub counter: Option<Arc<Counter>>,
}

struct Extension {
    base: Field,
    nonresidue: BigUint,
    small: Option<i64>,
    stored: Words,
}

struct Inner {
    machine: Machine,
    /// The machine's, one pointer nearer to the elements' operators.
    scalar: Arc<Scalar>,
    options: Options,
    extension: Option<Extension>,
    one: Words,
}

impl Field {
    pub(crate) fn prime(machine: Machine, options: Options) -> Field {
        let scalar = machine.ring().scalar().clone();
        let one = machine.ring().encode(&1u32.into());
        Field(Arc::new(Inner { machine, scalar, options, extension: None, one }))
    }

    /// The extension of this prime field by a root of `nonresidue`.
    pub(crate) fn quadratic(self, nonresidue: BigUint) -> Field {
        let modulus = Modulus::new(self.characteristic(), &[nonresidue.clone(), BigUint::ZERO]);
        let small = modulus.small_square();
        let stored = self.ring().encode(&nonresidue);
        Field(Arc::new(Inner {
            machine: self.machine().extension(modulus),
            scalar: self.0.scalar.clone(),
            options: self.0.options.clone(),
            one: self.0.one.clone(),
            extension: Some(Extension { base: self, nonresidue, small, stored }),
        }))
    }

    /// p.
    #[inline]
    pub fn characteristic(&self) -> &BigUint {
        self.ring().characteristic()
    }

    /// 1 for Fp and 2 for Fp².
    pub fn degree(&self) -> usize {
        1 + usize::from(self.0.extension.is_some())
    }

    /// i² modulo p, in Fp².
    pub fn nonresidue(&self) -> Option<&BigUint> {
        self.0.extension.as_ref().map(|extension| &extension.nonresidue)
    }

    /// Fp.
    pub fn prime_subfield(&self) -> &Field {
        self.0.extension.as_ref().map_or(self, |extension| &extension.base)
    }

    /// The backend.
    pub fn backend(&self) -> Backend {
        self.0.options.backend
    }

    /// The method that was asked for, if any.
    #[doc(hidden)]
    pub fn sum_of_products(&self) -> Option<SumOfProducts> {
        self.0.options.sums
    }

    /// On [`Backend::Pmns`], the number of coefficients of its basis.
    pub fn pmns_coefficients(&self) -> Option<usize> {
        match self.kernels().representation() {
            Representation::Pmns(shape) => Some(shape.coefficients),
            Representation::Montgomery { .. } => None,
        }
    }

    /// What compiles and runs formulas in this field. Its clones share the machine, and equal fields do not.
    #[inline]
    pub fn machine(&self) -> &Machine {
        &self.0.machine
    }

    /// The estimated cycles of a product of two elements, for [`isogenie_context::Context::advance`].
    #[doc(hidden)]
    pub fn product_cycles(&self) -> f64 {
        let costs = self.machine().scalar().costs();
        costs.dot(1) * costs.extension_factor() + table::ELEMENT
    }

    /// In a counting field, all operations so far, of elements and of programs.
    ///
    /// ```
    /// let field = isogenie_field::Field::builder(101).counting().build()?;
    /// let x = field.element(7);
    /// let _cube = x.square() * x;
    /// assert_eq!(field.count().map(|count| (count.multiplications, count.squarings)), Some((1, 1)));
    /// # Ok::<(), isogenie_field::Error>(())
    /// ```
    pub fn count(&self) -> Option<Count> {
        self.0.options.counter.as_deref().map(Counter::read)
    }

    /// `element` as an element of this field, if it belongs to an equal one.
    pub fn coerce(&self, element: &Element) -> Result<Element, Error> {
        if self.owns(element) {
            let mut element = element.clone();
            element.adopt(self);
            Ok(element)
        } else if element.field() == self {
            self.from_bytes(&element.to_bytes())
        } else {
            Err(Error::DifferentFields(self.to_string(), element.field().to_string()))
        }
    }

    /// Whether `element` belongs to an equal field that stores it in the same form.
    #[inline]
    #[doc(hidden)]
    pub fn owns(&self, element: &Element) -> bool {
        Arc::ptr_eq(&self.0, &element.field().0) || self.ring().stores_like(element.field().ring())
    }

    #[inline]
    #[track_caller]
    pub(crate) fn assert_owns(&self, element: &Element) {
        assert!(self.owns(element), "the operands belong to different fields; use Field::coerce");
    }

    #[inline]
    pub(crate) fn ring(&self) -> &Ring {
        self.machine().ring()
    }

    /// The kernels of a coefficient.
    #[inline]
    pub(crate) fn kernels(&self) -> &Scalar {
        &self.0.scalar
    }

    /// i², if it is a small integer.
    pub(crate) fn small_nonresidue(&self) -> Option<i64> {
        self.0.extension.as_ref()?.small
    }

    pub(crate) fn stored_nonresidue(&self) -> &[u64] {
        self.0.extension.as_ref().map_or(&[], |extension| &extension.stored)
    }

    pub(crate) fn stored_one(&self) -> &[u64] {
        &self.0.one
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Field) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.characteristic(), self.nonresidue()) == (other.characteristic(), other.nonresidue())
    }
}

impl Eq for Field {}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.characteristic(), self.nonresidue()).hash(state);
    }
}

/// `GF(83)` or `GF(83^2)`; a long prime is shortened to its ends.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let short = |x: &BigUint| match x.to_string() {
            digits if digits.len() <= 40 => digits,
            digits => format!("{}...{} [{} bits]", &digits[..8], &digits[digits.len() - 8..], x.bits()),
        };
        let p = short(self.characteristic());
        match (self.nonresidue(), self.small_nonresidue()) {
            (None, _) => write!(f, "GF({p})"),
            (_, Some(-1)) => write!(f, "GF({p}^2)"),
            (Some(nonresidue), _) => write!(f, "GF({p}^2, i^2 = {})", short(nonresidue)),
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self} on {}", self.backend())
    }
}

//! The field: a prime, a modulus, and the machine that computes with them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use isogenie_circuit::costs::table;
use isogenie_circuit::poly::costs::product_cycles;
use isogenie_circuit::{Engine, Machine, Modulus, Ring};
use isogenie_kernels::scalar::{Counter, Representation, Scalar};
use isogenie_kernels::wipe::Words;
use num_bigint::BigUint;
use once_cell::race::OnceBox;

use crate::extension::Products;
use crate::matrix::Matrix;
use crate::{Backend, Count, Element, Error, Polynomial, SumOfProducts};

/// Fp, or its extension by a root of an irreducible polynomial. Cloning is cheap, and one field can serve many threads.
///
/// Two fields are equal if they have the same p and modulus, whatever their backends and the names of their generators.
#[derive(Clone)]
pub struct Field(Arc<Inner>);

/// What the builder was asked for, which an extension shares with its prime field.
#[derive(Clone)]
pub(crate) struct Options {
    pub backend: Backend,
    pub sums: Option<SumOfProducts>,
    pub counter: Option<Arc<Counter>>,
}

/// The square of the generator, where that is in Fp.
struct Nonresidue {
    value: BigUint,
    small: Option<i64>,
    stored: Words,
}

struct Inner {
    machine: Machine,
    /// The machine's, one pointer nearer to the elements' operators.
    scalar: Arc<Scalar>,
    options: Options,
    /// The prime subfield of an extension.
    base: Option<Field>,
    /// Monic, from the constant up.
    modulus: Vec<BigUint>,
    stored_modulus: Words,
    nonresidue: Option<Nonresidue>,
    name: String,
    one: Words,
    product_cycles: f64,
    products: OnceBox<Products>,
    frobenius: OnceBox<Matrix>,
}

impl Field {
    pub(crate) fn prime(machine: Machine, options: Options) -> Field {
        let modulus = vec![machine.ring().characteristic() - 1u32, 1u32.into()];
        Field::assemble(machine, options, None, modulus, None)
    }

    /// The extension of this prime field by a root of a monic irreducible polynomial. Of degree 1 it is the field.
    pub(crate) fn extended(&self, modulus: Vec<BigUint>, name: Option<String>) -> Field {
        let p = self.characteristic();
        let rule: Vec<_> = modulus[..modulus.len() - 1].iter().map(|c| (p - c) % p).collect();
        if rule.len() == 1 {
            return self.clone();
        }
        let machine = self.machine().extension(Modulus::new(p, &rule));
        Field::assemble(machine, self.0.options.clone(), Some(self.clone()), modulus, name)
    }

    fn assemble(
        machine: Machine,
        options: Options,
        base: Option<Field>,
        modulus: Vec<BigUint>,
        name: Option<String>,
    ) -> Field {
        let ring = machine.ring();
        let degree = modulus.len() - 1;
        let nonresidue = (degree == 2 && modulus[1].bits() == 0).then(|| {
            let value = ring.characteristic() - &modulus[0];
            Nonresidue { small: ring.modulus().small_square(), stored: ring.encode(&value), value }
        });
        let mut stored_modulus = Words::default();
        modulus.iter().for_each(|c| stored_modulus.extend_from_slice(&ring.encode(c)));
        Field(Arc::new(Inner {
            scalar: ring.scalar().clone(),
            one: ring.encode(&1u32.into()),
            product_cycles: machine.scalar().costs().field_product() + table::ELEMENT,
            name: name
                .unwrap_or_else(|| if nonresidue.is_some() { "i".into() } else { format!("z{degree}") }),
            machine,
            options,
            base,
            modulus,
            stored_modulus,
            nonresidue,
            products: OnceBox::new(),
            frobenius: OnceBox::new(),
        }))
    }

    /// p.
    #[inline]
    pub fn characteristic(&self) -> &BigUint {
        self.ring().characteristic()
    }

    /// The degree k over Fp.
    #[inline]
    pub fn degree(&self) -> usize {
        self.0.modulus.len() - 1
    }

    /// p^k, the number of elements.
    pub fn order(&self) -> BigUint {
        self.characteristic().pow(self.degree() as u32)
    }

    /// The minimal polynomial of the [generator](Field::generator), over the prime subfield.
    pub fn modulus(&self) -> Polynomial {
        let base = self.prime_subfield();
        let parts = self.stored_modulus().chunks_exact(self.kernels().words());
        Polynomial::new(base, parts.map(|part| base.with_parts([part])).collect())
    }

    /// How its generator is written: by default `i` where the square of that is in Fp, and else `z3` for the degree 3.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// i² modulo p, in a field of degree 2 whose modulus has no linear term.
    #[inline]
    pub fn nonresidue(&self) -> Option<&BigUint> {
        self.0.nonresidue.as_ref().map(|nonresidue| &nonresidue.value)
    }

    /// Fp.
    pub fn prime_subfield(&self) -> &Field {
        self.0.base.as_ref().unwrap_or(self)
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
        self.0.product_cycles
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
            Err(self.mismatch(element.field()))
        }
    }

    pub(crate) fn mismatch(&self, other: &Field) -> Error {
        Error::DifferentFields(self.to_string(), other.to_string())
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

    /// The engine for long sums of independent products.
    pub(crate) fn engine_for_sums(&self) -> Engine<'_> {
        self.machine().cheapest(|engine| engine.costs().dot(8))
    }

    /// The engine for products of polynomials of this length, each of which converts so many coefficients.
    pub(crate) fn engine_for_products(&self, len: usize, conversions: usize) -> Engine<'_> {
        // Transforms are rated over Fp, where Kronecker's substitution takes the polynomials.
        let k = self.degree();
        let cycles = |engine: Engine| {
            product_cycles(engine, (len * k) as f64) + engine.conversion_cycles(conversions * k)
        };
        self.machine().engine(self.prime_subfield().machine().cheapest(cycles).unit())
    }

    /// The programs for a product of elements, which converts two of them and the result.
    pub(crate) fn products(&self) -> &Products {
        self.0.products.get_or_init(|| Box::new(Products::new(self, 3)))
    }

    pub(crate) fn frobenius_cell(&self) -> &OnceBox<Matrix> {
        &self.0.frobenius
    }

    pub(crate) fn modulus_coefficients(&self) -> &[BigUint] {
        &self.0.modulus
    }

    pub(crate) fn stored_modulus(&self) -> &[u64] {
        &self.0.stored_modulus
    }

    /// i², if it is a small integer.
    #[inline]
    pub(crate) fn small_nonresidue(&self) -> Option<i64> {
        self.0.nonresidue.as_ref()?.small
    }

    #[inline]
    pub(crate) fn stored_nonresidue(&self) -> Option<&[u64]> {
        self.0.nonresidue.as_ref().map(|nonresidue| &nonresidue.stored[..])
    }

    pub(crate) fn stored_one(&self) -> &[u64] {
        &self.0.one
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Field) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.characteristic() == other.characteristic() && self.0.modulus == other.0.modulus
    }
}

impl Eq for Field {}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.characteristic(), &self.0.modulus).hash(state);
    }
}

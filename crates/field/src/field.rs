//! The field: a prime, its kernels, and the programs compiled for it.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::circuit::Format;
use crate::lanes::Lanes;
use crate::scalar::{Counter, Scalar, limbs};
use crate::{Backend, Costs, Count, Element, Error, SumOfProducts};

/// Fp or Fp². Cloning is cheap, and one field can serve many threads.
///
/// Two fields are equal if they have the same p and i², whatever their backends.
#[derive(Clone)]
pub struct Field(Arc<Inner>);

/// What Fp² shares with Fp.
#[derive(Clone)]
pub(crate) struct Engine {
    pub p: BigUint,
    pub backend: Backend,
    pub sums: Option<SumOfProducts>,
    pub scalar: Arc<Scalar>,
    pub lanes: Option<Arc<Lanes>>,
    pub counter: Option<Arc<Counter>>,
}

struct Extension {
    base: Field,
    nonresidue: BigUint,
    small: Option<i64>,
    stored: Vec<u64>,
}

struct Inner {
    engine: Engine,
    extension: Option<Extension>,
    without_lanes: Option<Field>,
    format: Format,
    one: Vec<u64>,
    /// For each type of computation, a map from its keys to its results.
    memory: Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>,
}

/// The most results that a field remembers for one computation.
const REMEMBERED: usize = 4096;

impl Field {
    pub(crate) fn assemble(engine: Engine, nonresidue: Option<BigUint>) -> Field {
        static FIELDS: AtomicU64 = AtomicU64::new(0);
        let without_lanes = engine
            .lanes
            .as_ref()
            .map(|_| Field::assemble(Engine { lanes: None, ..engine.clone() }, nonresidue.clone()));
        let extension = nonresidue.map(|nonresidue| {
            let base = Field::assemble(engine.clone(), None);
            let small = |x: &BigUint| x.to_i64().filter(|&x| x <= 16);
            let small = small(&(&engine.p - &nonresidue)).map(|x| -x).or(small(&nonresidue));
            Extension { stored: base.encode(&nonresidue), base, nonresidue, small }
        });
        let stride = engine.lanes.as_ref().map_or(engine.scalar.words, |lanes| lanes.stride);
        let format = Format {
            field: FIELDS.fetch_add(1, Relaxed),
            stride: stride * (1 + usize::from(extension.is_some())),
        };
        let one = engine.scalar.encode(&limbs::from_integer(&1u32.into(), engine.p.iter_u64_digits().len()));
        Field(Arc::new(Inner { engine, extension, without_lanes, format, one, memory: Mutex::default() }))
    }

    /// p.
    pub fn characteristic(&self) -> &BigUint {
        &self.0.engine.p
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
        self.0.engine.backend
    }

    /// The method that was asked for, if any.
    #[doc(hidden)]
    pub fn sum_of_products(&self) -> Option<SumOfProducts> {
        self.0.engine.sums
    }

    /// What operations cost in this field's programs.
    #[doc(hidden)]
    pub fn costs(&self) -> Costs {
        self.lane_engine().map_or(self.scalar_engine().costs, |lanes| lanes.costs)
    }

    /// The same field, with programs that use no lanes: faster for formulas with few independent products.
    /// The two share elements, but not vectors.
    #[doc(hidden)]
    pub fn scalar(&self) -> &Field {
        self.0.without_lanes.as_ref().unwrap_or(self)
    }

    /// This field or [`Field::scalar`], whichever `cycles` rates lower.
    #[doc(hidden)]
    pub fn with_or_without_lanes(&self, cycles: impl Fn(&Field) -> f64) -> &Field {
        self.0.without_lanes.as_ref().filter(|scalar| cycles(scalar) <= cycles(self)).unwrap_or(self)
    }

    /// The estimated cycles of loading or reading one element.
    #[doc(hidden)]
    pub fn conversion_cycles(&self) -> f64 {
        let part = |lanes: &Arc<Lanes>| self.scalar_engine().costs.dot(1) + 6.0 * lanes.words as f64;
        self.lane_engine().map_or(0.0, part) * self.degree() as f64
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
        self.0.engine.counter.as_deref().map(Counter::read)
    }

    /// `compute(self, &key)`, computed on first use and kept with the field: for plans and programs.
    /// `compute` cannot capture anything, so that the key determines the result. A result that holds the
    /// field or one of its elements keeps both alive for ever.
    #[doc(hidden)]
    pub fn remember<K, V, F>(&self, key: K, compute: F) -> Arc<V>
    where
        K: Hash + Eq + Send + Sync + 'static,
        V: Send + Sync + 'static,
        F: FnOnce(&Field, &K) -> V + 'static,
    {
        const { assert!(size_of::<F>() == 0, "the closure captures something; put it in the key") };
        if let Some(known) = self.with_memory::<K, V, F, _>(|results| results.get(&key).cloned()) {
            return known;
        }
        let value = Arc::new(compute(self, &key));
        self.with_memory::<K, V, F, _>(|results| {
            if results.len() >= REMEMBERED {
                results.clear();
            }
            results.entry(key).or_insert(value).clone()
        })
    }

    fn with_memory<K: Send + 'static, V: Send + Sync + 'static, F: 'static, T>(
        &self,
        work: impl FnOnce(&mut FxHashMap<K, Arc<V>>) -> T,
    ) -> T {
        let mut memory = self.0.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let results = memory
            .entry(TypeId::of::<(K, V, F)>())
            .or_insert_with(|| Box::new(FxHashMap::<K, Arc<V>>::default()));
        work(results.downcast_mut().expect("the type is the key"))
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
        let (ours, theirs) = (self.scalar_engine(), element.field().scalar_engine());
        Arc::ptr_eq(&self.0, &element.field().0)
            || self == element.field()
                && (ours.montgomery && theirs.montgomery || ours.context == theirs.context)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn assert_owns(&self, element: &Element) {
        assert!(self.owns(element), "the operands belong to different fields; use Field::coerce");
    }

    pub(crate) fn scalar_engine(&self) -> &Arc<Scalar> {
        &self.0.engine.scalar
    }

    pub(crate) fn lane_engine(&self) -> Option<&Arc<Lanes>> {
        self.0.engine.lanes.as_ref()
    }

    pub(crate) fn format(&self) -> Format {
        self.0.format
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

    /// The 64-bit limbs of p.
    pub(crate) fn limbs(&self) -> usize {
        self.characteristic().iter_u64_digits().len()
    }

    pub(crate) fn residue(&self, value: &BigInt) -> BigUint {
        match value.to_biguint() {
            Some(small) if &small < self.characteristic() => small,
            _ => value.mod_floor(&self.characteristic().clone().into()).into_parts().1,
        }
    }

    /// The stored form of an integer below p.
    pub(crate) fn encode(&self, value: &BigUint) -> Vec<u64> {
        self.scalar_engine().encode(&limbs::from_integer(value, self.limbs()))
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

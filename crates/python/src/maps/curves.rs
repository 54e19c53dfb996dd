//! The other methods of curves that give maps: isomorphisms, endomorphisms, and all isogenies of a prime degree.

use isogenie::curve::rank;
use isogenie::{CoordinateChange, EllipticCurve, Error, Isomorphism, MontgomeryCurve, Morphism};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::construct::onto_montgomery;
use super::form::{self, Form};
use super::isogeny::{Images, PyIsogeny};
use super::map::Map;
use super::morphism::PyMorphism;
use crate::convert::{count, count_or, element, integer, items, truth};
use crate::curve::PyCurve;
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::weierstrass::{PyEllipticCurve, change};

/// The change of coordinates as a map, which between Montgomery curves stays one of theirs.
fn isomorphism(curve: &EllipticCurve, change: &CoordinateChange, forms: [Form; 2]) -> Result<Map, Error> {
    let [u, r, ..] = change.parameters();
    match curve.as_montgomery().filter(|_| forms == [Form::Montgomery; 2]) {
        Some(curve) => Ok(Morphism::from(Isomorphism::new(curve, u, r)?).into()),
        None => Ok(Map::new(curve.isomorphism(change)?, forms)),
    }
}

/// All isomorphisms in the order of Sage's `isomorphisms`, or else with the one of Sage's `isomorphism_to` first.
fn in_sage_order(domain: &Bound<PyAny>, other: &Bound<PyAny>, listed: bool) -> PyResult<Vec<Map>> {
    let (curve, first) = form::curve("the curve", domain)?;
    let (target, last) = form::curve("the other curve", other)?;
    interruptible(domain.py(), None, |context| {
        let mut changes = curve.changes_to_vartime(&target, context)?;
        if !listed && curve != target {
            changes.sort_by_cached_key(|change| [0, 1].map(|k| rank(&-&change.parameters()[k])));
        }
        changes.iter().map(|change| isomorphism(&curve, change, [first, last])).collect::<Result<_, Error>>()
    })
}

/// [`in_sage_order`], but between two `MontgomeryCurve`s in their own.
fn isomorphisms(domain: &Bound<PyAny>, other: &Bound<PyAny>, listed: bool) -> PyResult<Vec<Map>> {
    let [Ok(curve), Ok(target)] = [domain, other].map(|curve| curve.cast::<PyCurve>()) else {
        return in_sage_order(domain, other, listed);
    };
    let [curve, target]: [&MontgomeryCurve; 2] = [&curve.get().0, &target.get().0];
    let maps = interruptible(domain.py(), None, |context| curve.isomorphisms_vartime_in(target, context))?;
    Ok(maps.into_iter().map(|map| Morphism::from(map).into()).collect())
}

pub fn isomorphism_onto(domain: &Bound<PyAny>, other: &Bound<PyAny>) -> PyResult<Map> {
    isomorphisms(domain, other, false)?
        .into_iter()
        .next()
        .ok_or_else(|| exception("MismatchError", Error::NotIsomorphic))
}

fn objects(maps: Vec<Map>) -> Vec<PyMorphism> {
    maps.into_iter().map(PyMorphism).collect()
}

macro_rules! methods {
    ($($class:ty: $form:expr),*) => {$(
        #[pymethods]
        impl $class {
            /// Whether the curves are isomorphic over their field. Quadratic twists are not.
            fn is_isomorphic(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<bool> {
                Ok(!isomorphisms(this, other, true)?.is_empty())
            }

            /// All isomorphisms onto another curve over their field.
            fn isomorphisms(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<Vec<PyMorphism>> {
                isomorphisms(this, other, true).map(objects)
            }

            /// An isomorphism onto another curve over their field: the identity if they are equal, and else Sage's,
            /// except between two MontgomeryCurves. With all=True, the list in the order of Sage's `isomorphisms`.
            ///
            /// >>> K = GF(431, 2)
            /// >>> MontgomeryCurve(K, 6).isomorphism_to(MontgomeryCurve(K, -6)).codomain().A
            /// 425
            #[pyo3(signature = (other, *, all=None), text_signature = "($self, other, *, all=False)")]
            fn isomorphism_to(this: &Bound<Self>, other: &Bound<PyAny>, all: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
                match truth(all)? {
                    true => objects(in_sage_order(this, other, true)?).into_py_any(other.py()),
                    false => PyMorphism(isomorphism_onto(this, other)?).into_py_any(other.py()),
                }
            }

            /// The automorphisms over the field, first the identity and then negation.
            ///
            /// >>> len(MontgomeryCurve(GF(431, 2), 0).automorphisms())
            /// 4
            fn automorphisms(this: &Bound<Self>) -> PyResult<Vec<PyMorphism>> {
                isomorphisms(this, this, true).map(objects)
            }

            /// The isomorphism onto change_weierstrass_model(u, r, s, t).
            #[pyo3(signature = (u, r=None, s=None, t=None))]
            fn isomorphism<'py>(
                &self,
                u: &Bound<'py, PyAny>,
                r: Option<&Bound<'py, PyAny>>,
                s: Option<&Bound<'py, PyAny>>,
                t: Option<&Bound<'py, PyAny>>,
            ) -> PyResult<PyMorphism> {
                let zero = 0.into_bound_py_any(u.py())?;
                let parameters = PyTuple::new(u.py(), [Some(u), r, s, t].map(|value| value.unwrap_or(&zero)))?;
                let curve = self.general();
                let map = curve.isomorphism(&change(&curve, &parameters)?).or_raise()?;
                Ok(PyMorphism(Map::new(map, [$form, Form::Weierstrass])))
            }

            /// An isomorphic MontgomeryCurve, Sage's one, or NoMontgomeryFormError. With morphism=True it is the pair
            /// of that curve and the isomorphism onto it.
            ///
            /// >>> EllipticCurve(GF(83), [16, 0]).montgomery_model().A
            /// 0
            #[pyo3(signature = (*, morphism=None), text_signature = "($self, *, morphism=False)")]
            fn montgomery_model(&self, py: Python, morphism: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
                let curve = self.general();
                let (model, change) = interruptible(py, None, |context| curve.montgomery_model_vartime(context))?;
                if !truth(morphism)? {
                    return PyCurve(model).into_py_any(py);
                }
                (PyCurve(model), PyMorphism(isomorphism(&curve, &change, [$form, Form::Montgomery]).or_raise()?)).into_py_any(py)
            }

            /// The multiplication by an integer, as a map.
            fn scalar_multiplication(&self, m: &Bound<PyAny>) -> PyResult<PyMorphism> {
                Ok(PyMorphism(Map::new(self.general().scalar_multiplication(integer("the multiplier", m)?), [$form; 2])))
            }

            /// The map that moves nothing.
            fn identity_morphism(&self) -> PyMorphism {
                PyMorphism(Map::new(self.general().scalar_multiplication(1), [$form; 2]))
            }

            /// The map (x, y) -> (x^(p^n), y^(p^n)), onto the conjugate curve.
            ///
            /// >>> MontgomeryCurve(GF(431, 2), (1, 2)).frobenius_isogeny().codomain().A == (1, -2)
            /// True
            #[pyo3(signature = (n=None), text_signature = "($self, n=1)")]
            fn frobenius_isogeny(&self, n: Option<&Bound<PyAny>>) -> PyResult<PyMorphism> {
                let map = self.general().frobenius_isogeny(count_or("n", n, 1)?).or_raise()?;
                Ok(PyMorphism(Map::new(map, [$form; 2])))
            }

            /// The endomorphism that raises coordinates to the power of the field's size.
            fn frobenius_endomorphism(&self) -> PyResult<PyMorphism> {
                let map = self.general().frobenius_isogeny(self.0.field().degree() as u32).or_raise()?;
                Ok(PyMorphism(Map::new(map, [$form; 2])))
            }

            /// One isogeny for each rational subgroup of the prime order l. l may be a list of primes, and by default
            /// is that of all up to `max_l`.
            ///
            /// >>> len(MontgomeryCurve(GF(431, 2), 0).isogenies_prime_degree(5))
            /// 6
            #[pyo3(signature = (l=None, max_l=None, *, progress=None), text_signature = "($self, l=None, max_l=31, *, progress=None)")]
            fn isogenies_prime_degree(
                &self,
                py: Python,
                l: Option<&Bound<PyAny>>,
                max_l: Option<&Bound<PyAny>>,
                progress: Option<Py<PyAny>>,
            ) -> PyResult<Vec<PyIsogeny>> {
                let primes = prime_degrees(l, max_l)?;
                let curve = self.general();
                interruptible(py, progress.as_ref(), |context| {
                    let mut found = vec![];
                    // The largest comes first, so that one past the limit is refused at once.
                    for &prime in primes.iter().rev() {
                        for map in curve.isogenies_of_prime_degree_vartime(prime, context)?.into_iter().rev() {
                            let map = if $form == Form::Montgomery { onto_montgomery(map, context)? } else { Map::new(map, [$form; 2]) };
                            found.push(map);
                        }
                    }
                    Ok::<_, Error>(found)
                })
                .map(|found| found.into_iter().rev().map(|map| PyIsogeny(map, Images::none())).collect())
            }
        }
    )*};
}
methods!(PyCurve: Form::Montgomery, PyEllipticCurve: Form::Weierstrass);

/// The distinct degrees that are asked for, ascending.
fn prime_degrees(degrees: Option<&Bound<PyAny>>, largest: Option<&Bound<PyAny>>) -> PyResult<Vec<u64>> {
    let mut primes: Vec<u64> = match degrees {
        Some(list) if !list.is_instance_of::<PyString>() && list.try_iter().is_ok() => {
            items("l", degrees, |degree| count("each degree", degree))?
        }
        Some(degree) => vec![count("the degree", degree)?],
        // Any bound above 1000 holds a prime past the limit.
        None => (2..=count_or("max_l", largest, 31u64)?.min(1000))
            .filter(|&n| (2..n).all(|k| n % k != 0))
            .collect(),
    };
    primes.sort_unstable();
    primes.dedup();
    Ok(primes)
}

#[pymethods]
impl PyCurve {
    /// For pickles: the isomorphism (x, y) -> ((x - r)/u^2, y/u^3).
    fn _isomorphism(&self, u: &Bound<PyAny>, r: &Bound<PyAny>) -> PyResult<PyMorphism> {
        let [u, r] = [element(self.0.field(), u)?, element(self.0.field(), r)?];
        Ok(PyMorphism(Morphism::from(Isomorphism::new(&self.0, &u, &r).or_raise()?).into()))
    }
}

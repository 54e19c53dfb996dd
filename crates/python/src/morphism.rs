//! Maps on either kind of point: compositions, duals and isomorphisms.

use isogenie::curve::rank;
use isogenie::{Error, Factor, Isomorphism, Morphism};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{element, to_python, truth, wrong_type};
use crate::curve::{PyCurve, PyXPoint, hash};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::isogeny::PyIsogeny;
use crate::points::Points;

/// A composition of isogenies and isomorphisms, made by `psi * phi`, `-phi`, `dual()` or `isomorphism_to`.
/// Calling it maps a point. Equality is that of maps, also where all rational points have the same images.
///
/// >>> E = MontgomeryCurve(GF(431, 2), 0)
/// >>> phi = E.isogeny(E.torsion_basis(12)[0], 12)
/// >>> R = E.random_point(1)
/// >>> (phi.dual() * phi)(R) == 12 * R
/// True
#[pyclass(name = "Morphism", module = "isogenie", frozen)]
pub struct PyMorphism(Morphism);

fn morphism(value: &Bound<PyAny>) -> Option<Morphism> {
    let composite = value.cast::<PyMorphism>().map(|map| map.get().0.clone());
    composite.or_else(|_| value.cast::<PyIsogeny>().map(|map| map.get().0.clone().into())).ok()
}

/// What isogenies and morphisms have in common.
macro_rules! algebra {
    ($($class:ty),*) => {$(
        #[pymethods]
        #[allow(clippy::useless_conversion, reason = "only an isogeny needs it")]
        impl $class {
            /// The dual isogeny. The curves must be supersingular, unless the degree divides 4.
            fn dual(&self, py: Python) -> PyResult<PyMorphism> {
                let map = Morphism::from(self.0.clone());
                interruptible(py, None, |monitor| map.dual_vartime(Some(monitor))).map(PyMorphism)
            }

            /// The images of several points, which is faster than mapping each.
            fn map(&self, points: &Bound<PyAny>) -> PyResult<Vec<Py<PyAny>>> {
                self.images_of(points.py(), Points::list(Some(points))?)
            }

            fn __call__(&self, point: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                Ok(self.images_of(point.py(), Points::one(point)?)?.swap_remove(0))
            }

            fn __mul__(&self, first: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                let (py, Some(first)) = (first.py(), morphism(first)) else { return Ok(first.py().NotImplemented()) };
                PyMorphism(first.then(&Morphism::from(self.0.clone())).or_raise()?).into_py_any(py)
            }

            fn __neg__(&self) -> PyMorphism {
                PyMorphism(-Morphism::from(self.0.clone()))
            }

            fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                let (py, Some(other)) = (other.py(), morphism(other)) else { return Ok(other.py().NotImplemented()) };
                let map = Morphism::from(self.0.clone());
                interruptible(py, None, |monitor| map.agrees_with_vartime(&other, Some(monitor)))?.into_py_any(py)
            }

            fn __hash__(&self) -> u64 {
                hash((self.0.domain().coefficient(), self.0.codomain().coefficient(), self.0.degree()))
            }
        }

        impl $class {
            fn images_of(&self, py: Python, points: Points) -> PyResult<Vec<Py<PyAny>>> {
                points.map(
                    py,
                    |points, monitor| self.0.evaluate_all(points, monitor),
                    |points, monitor| self.0.evaluate_points(points, monitor),
                )
            }
        }
    )*};
}
algebra!(PyIsogeny, PyMorphism);

#[pymethods]
impl PyIsogeny {
    /// The generator of the kernel, up to sign.
    fn kernel_point(&self) -> PyXPoint {
        PyXPoint(self.0.kernel().clone())
    }

    /// For pickles: the isogeny, which must have no images yet, with these as its images.
    fn _with_images(&self, images: &Bound<PyAny>) -> PyResult<PyIsogeny> {
        Ok(PyIsogeny(self.0.clone(), Points::list(Some(images))?))
    }
}

#[pymethods]
impl PyMorphism {
    /// The curve it starts from.
    fn domain(&self) -> PyCurve {
        PyCurve(self.0.domain().clone())
    }

    /// The curve it ends on.
    fn codomain(&self) -> PyCurve {
        PyCurve(self.0.codomain().clone())
    }

    /// The degree.
    fn degree<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.degree())
    }

    /// The isogenies and isomorphisms that it consists of, in the order they are applied.
    fn factors(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let convert = |factor: &Factor| match factor {
            Factor::Isogeny(map) => PyIsogeny(map.clone(), Points::default()).into_py_any(py),
            Factor::Isomorphism(map) => PyMorphism(map.clone().into()).into_py_any(py),
            _ => unreachable!("the bindings are built with the core"),
        };
        self.0.factors().iter().map(convert).collect()
    }

    /// For pickles: (u, r) of a single isomorphism, or None.
    fn _parameters(&self) -> Option<(PyElement, PyElement)> {
        let [Factor::Isomorphism(map)] = self.0.factors() else { return None };
        Some(map.parameters().map(|parameter| PyElement(parameter.clone())).into())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

impl PyCurve {
    fn all_isomorphisms(&self, other: &Bound<PyAny>) -> PyResult<Vec<PyMorphism>> {
        let curve = &other
            .cast::<PyCurve>()
            .map_err(|_| wrong_type("the other curve", "a MontgomeryCurve", other))?
            .get()
            .0;
        let maps = interruptible(other.py(), None, |_| {
            Ok::<_, isogenie::Interrupted>(self.0.isomorphisms_vartime(curve))
        })?
        .or_raise()?;
        Ok(maps.into_iter().map(|map| PyMorphism(map.into())).collect())
    }
}

#[pymethods]
impl PyCurve {
    /// Whether the curves are isomorphic over their field. Quadratic twists are not.
    fn is_isomorphic(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        Ok(!self.all_isomorphisms(other)?.is_empty())
    }

    /// All isomorphisms onto another curve over their field.
    fn isomorphisms(&self, other: &Bound<PyAny>) -> PyResult<Vec<PyMorphism>> {
        self.all_isomorphisms(other)
    }

    /// An isomorphism onto another curve over their field; the identity if they are equal. With `all`, the list
    /// of them in the order of Sage's `isomorphisms`.
    ///
    /// >>> K = GF(431, 2)
    /// >>> MontgomeryCurve(K, 6).isomorphism_to(MontgomeryCurve(K, -6)).codomain().A
    /// 425
    #[pyo3(signature = (other, *, all=None))]
    fn isomorphism_to(&self, other: &Bound<PyAny>, all: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
        let mut maps = self.all_isomorphisms(other)?;
        if truth(all)? {
            maps.sort_by_cached_key(|map| {
                let (u, r) = map._parameters().expect("an isomorphism");
                let own = rank(&u.0);
                let pair = own.clone().min(rank(&-&u.0));
                let unit = pair == rank(&u.0.field().one());
                (!(unit && r.0.is_zero().declassify()), pair, rank(&r.0), own)
            });
            return maps.into_py_any(other.py());
        }
        let first = maps.into_iter().next();
        first.ok_or_else(|| exception("MismatchError", Error::NotIsomorphic))?.into_py_any(other.py())
    }

    /// The automorphisms over the field, first the identity and then negation.
    ///
    /// >>> len(MontgomeryCurve(GF(431, 2), 0).automorphisms())
    /// 4
    fn automorphisms(this: &Bound<Self>) -> PyResult<Vec<PyMorphism>> {
        this.get().all_isomorphisms(this)
    }

    /// For pickles: the isomorphism (x, y) -> ((x - r)/u^2, y/u^3).
    fn _isomorphism(&self, u: &Bound<PyAny>, r: &Bound<PyAny>) -> PyResult<PyMorphism> {
        let [u, r] = [element(self.0.field(), u)?, element(self.0.field(), r)?];
        Ok(PyMorphism(Isomorphism::new(&self.0, &u, &r).or_raise()?.into()))
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyMorphism>()
}

//! Orders, torsion bases, pairings, logarithms and the invariants of a curve.

use isogenie::{BigUint, MontgomeryCurve, XPoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{choice, count_or, element, integer, items, to_python};
use crate::curve::{PyCurve, PyXPoint};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::field;
use crate::interrupt::interruptible;
use crate::point::{PyPoint, point};

/// A negative N becomes 0, which the core refuses.
fn order(value: &Bound<PyAny>) -> PyResult<BigUint> {
    Ok(integer("N", value)?.to_biguint().unwrap_or_default())
}

/// The given multiple of the point's order, or else whichever of p + 1 and p − 1 is one.
fn multiple(py: Python, point: &XPoint, given: Option<&Bound<PyAny>>) -> PyResult<BigUint> {
    let p = point.curve().field().characteristic();
    let supersingular = || {
        let kills = |n: &BigUint| point.multiply(n).is_zero().declassify();
        interruptible(py, None, |_| {
            Ok::<_, isogenie::Interrupted>([p + 1u32, p - 1u32].into_iter().find(kills))
        })?
        .ok_or_else(|| {
            exception(
                "TorsionError",
                "neither p + 1 nor p - 1 kills the point, so give a multiple of its order",
            )
        })
    };
    given.map_or_else(supersingular, order)
}

fn point_order<'py>(
    py: Python<'py>,
    point: &XPoint,
    given: Option<&Bound<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let multiple = multiple(py, point, given)?;
    to_python(py, &interruptible(py, None, |monitor| point.order_vartime(&multiple, Some(monitor)))?)
}

#[pymethods]
impl PyCurve {
    /// The curve over `field` with this j-invariant whose A has the least coefficients.
    ///
    /// >>> MontgomeryCurve.from_j_invariant(GF(431, 2), 1728).A
    /// 0
    #[staticmethod]
    fn from_j_invariant(field: &Bound<PyAny>, j: &Bound<PyAny>) -> PyResult<PyCurve> {
        let (py, j) = (j.py(), element(field::field(field)?, j)?);
        interruptible(py, None, |_| {
            Ok::<_, isogenie::Interrupted>(MontgomeryCurve::from_j_invariant_vartime(&j))
        })?
        .or_raise()
        .map(PyCurve)
    }

    /// Whether it is supersingular. False is certain, and True is wrong with probability below 2^-64.
    ///
    /// >>> [A for A in range(3, 12) if MontgomeryCurve(GF(83), A).is_supersingular()]
    /// [6, 11]
    fn is_supersingular(&self, py: Python) -> PyResult<bool> {
        interruptible(py, None, |_| Ok::<_, isogenie::Interrupted>(self.0.is_supersingular_vartime()))
    }

    /// A basis (P, Q) of E[N], for a smooth N on a supersingular curve over Fp2; always the same one.
    ///
    /// For an even N, `above_origin` says whether N/2 times "P" or times "Q" is (0, 0).
    ///
    /// >>> P, Q = MontgomeryCurve(GF(431, 2), 6).torsion_basis(16)
    /// >>> P.order(), 8 * Q
    /// (16, (0 : 0 : 1))
    #[pyo3(signature = (N, *, above_origin=None), text_signature = "($self, N, *, above_origin='Q')")]
    #[allow(non_snake_case)]
    fn torsion_basis(
        &self,
        N: &Bound<PyAny>,
        above_origin: Option<&Bound<PyAny>>,
    ) -> PyResult<(PyPoint, PyPoint)> {
        let (n, exchange) = (order(N)?, choice("above_origin", above_origin, &[("P", true), ("Q", false)])?);
        let [p, q] = interruptible(N.py(), None, |monitor| self.0.torsion_basis_vartime(&n, Some(monitor)))?
            .map(PyPoint);
        Ok(if exchange == Some(true) { (q, p) } else { (p, q) })
    }
}

#[pymethods]
impl PyXPoint {
    /// The order, from a multiple of it; by default from p + 1 or p - 1, as on a supersingular curve.
    #[pyo3(signature = (multiple=None))]
    fn order<'py>(&self, py: Python<'py>, multiple: Option<&Bound<PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        point_order(py, &self.0, multiple)
    }
}

#[pymethods]
#[allow(non_snake_case)]
impl PyPoint {
    /// The order, from a multiple of it; by default from p + 1 or p - 1, as on a supersingular curve.
    ///
    /// >>> MontgomeryCurve(GF(83), 1)(0, 0).order(1000)
    /// 2
    #[pyo3(signature = (multiple=None))]
    fn order<'py>(&self, py: Python<'py>, multiple: Option<&Bound<PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        point_order(py, &self.0.x_point(), multiple)
    }

    /// The Weil pairing of two points that N kills, with Sage's value.
    ///
    /// >>> P, Q = MontgomeryCurve(GF(431, 2), 6).torsion_basis(27)
    /// >>> P.weil_pairing(5 * Q, 27) == Q.weil_pairing(P, 27) ** -5 != 1
    /// True
    fn weil_pairing(&self, Q: &Bound<PyAny>, N: &Bound<PyAny>) -> PyResult<PyElement> {
        let (other, n) = (point("Q", Q)?, order(N)?);
        interruptible(N.py(), None, |_| {
            Ok::<_, isogenie::Interrupted>(self.0.weil_pairing_vartime(&other, &n))
        })?
        .or_raise()
        .map(PyElement)
    }

    /// The reduced Tate pairing with any point Q, with Sage's value. N must kill this point and divide q - 1,
    /// for a field of q elements. Sage's embedding degree k may be given: 1 or the field's degree.
    #[pyo3(signature = (Q, N, k=None))]
    fn tate_pairing(
        &self,
        Q: &Bound<PyAny>,
        N: &Bound<PyAny>,
        k: Option<&Bound<PyAny>>,
    ) -> PyResult<PyElement> {
        let (other, n) = (point("Q", Q)?, order(N)?);
        if ![1, self.0.curve().field().degree()].contains(&count_or("k", k, 1)?) {
            return Err(exception("InputError", "k must be 1 or the degree of the field"));
        }
        interruptible(N.py(), None, |_| {
            Ok::<_, isogenie::Interrupted>(self.0.tate_pairing_vartime(&other, &n))
        })?
        .or_raise()
        .map(PyElement)
    }

    /// For a pair (P, Q), an (a, b) with self == a*P + b*Q; for one point P, the least k with
    /// self == k*P. N must be smooth. It must kill the base; by default it is found from p + 1 or p - 1.
    ///
    /// >>> P, Q = MontgomeryCurve(GF(431, 2), 6).torsion_basis(432)
    /// >>> (100 * P - Q).log((P, Q), 432), (7 * Q).log(Q)
    /// ((100, 431), 7)
    #[pyo3(signature = (base, N=None))]
    fn log(&self, base: &Bound<PyAny>, N: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
        let (py, single) = (base.py(), base.is_instance_of::<PyPoint>());
        let points = match single {
            true => vec![point("the base", base)?],
            false => items("the base", Some(base), |item| point("each point of the base", item))?,
        };
        if !single && points.len() != 2 {
            return Err(exception("InputError", "the base is one point or a pair of points"));
        }
        let exponent = || {
            let orders = points.iter().map(|point| point_order(py, &point.x_point(), None));
            order(
                &py.import("math")?
                    .call_method1("lcm", PyTuple::new(py, orders.collect::<PyResult<Vec<_>>>()?)?)?,
            )
        };
        let n = N.map_or_else(exponent, order)?;
        if let [p, q] = &points[..] {
            let [a, b] =
                interruptible(py, None, |monitor| self.0.coordinates_vartime([p, q], &n, Some(monitor)))?;
            return (to_python(py, &a)?, to_python(py, &b)?).into_py_any(py);
        }
        let log = interruptible(py, None, |monitor| self.0.log_vartime(&points[0], &n, Some(monitor)))?;
        Ok(to_python(py, &log)?.unbind())
    }
}

#[pymethods]
impl PyElement {
    /// The least k with base**k == self, where base**order == 1 and `order` is smooth. By default it is
    /// p - 1 for a base in Fp, p + 1 for one of norm 1, and else p^2 - 1.
    ///
    /// >>> GF(101)(14).log(2, 100)
    /// 10
    #[pyo3(signature = (base, order=None))]
    fn log<'py>(
        &self,
        base: &Bound<'py, PyAny>,
        order: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, field) = (base.py(), self.0.field());
        let (base, p) = (element(field, base)?, field.characteristic());
        let n = match order {
            Some(order) => self::order(order)?,
            None if base == base.conjugate() => p - 1u32,
            None if base.norm() == field.prime_subfield().one() => p + 1u32,
            None => p * p - 1u32,
        };
        to_python(
            py,
            &interruptible(py, None, |monitor| isogenie::log_vartime(&self.0, &base, &n, Some(monitor)))?,
        )
    }
}

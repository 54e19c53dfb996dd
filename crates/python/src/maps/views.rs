//! The arithmetic of two kinds of object that Python defines: twisted curves, and rational functions.

use isogenie::TwistedMontgomeryCurve;
use isogenie::field::Polynomial;
use pyo3::prelude::*;

use crate::convert::element;
use crate::curve::{PyCurve, PyXPoint};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::polynomial::{PyPolynomial, polynomial};
use crate::weierstrass::{PyEllipticCurve, PyEllipticPoint, PyEllipticXPoint};

/// Converts between the coordinates of a twisted curve and those of its Weierstrass model.
#[pyclass(name = "_Twist", frozen)]
struct Twist(TwistedMontgomeryCurve);

#[pymethods]
impl Twist {
    #[new]
    fn new(curve: &PyCurve) -> Self {
        Twist(TwistedMontgomeryCurve::new_vartime(&curve.0))
    }

    fn constant(&self) -> PyElement {
        PyElement(self.0.constant().clone())
    }

    fn model(&self) -> PyEllipticCurve {
        PyEllipticCurve(self.0.weierstrass().clone())
    }

    fn point(&self, x: &Bound<PyAny>, y: &Bound<PyAny>) -> PyResult<PyEllipticPoint> {
        let field = self.0.untwisted().field();
        self.0.point(&element(field, x)?, &element(field, y)?).or_raise().map(PyEllipticPoint)
    }

    fn xy(&self, point: &PyEllipticPoint) -> PyResult<Option<(PyElement, PyElement)>> {
        Ok(self.0.affine(&point.0).or_raise()?.map(|xy| xy.map(PyElement).into()))
    }

    fn x_point(&self, point: &PyXPoint) -> PyResult<PyEllipticXPoint> {
        self.0.x_point_on_model(&point.0).or_raise().map(PyEllipticXPoint)
    }

    fn polynomial(&self, h: &Bound<PyAny>) -> PyResult<PyPolynomial> {
        let h = polynomial(self.0.untwisted().field(), h)?;
        self.0.polynomial_on_model(&h).or_raise().map(PyPolynomial::from)
    }
}

/// (constant(x) + linear(x)*y)/denominator(x), in the largest field among those of the arguments.
#[pyfunction]
fn _function_value(
    constant: &Bound<PyPolynomial>,
    linear: &Bound<PyAny>,
    denominator: &Bound<PyAny>,
    x: &Bound<PyAny>,
    y: &Bound<PyAny>,
) -> PyResult<PyElement> {
    let given = [x, y].into_iter().filter_map(|value| Some(value.cast::<PyElement>().ok()?.get().0.field()));
    let field = given
        .fold(constant.get().0.field(), |own, other| if other.degree() > own.degree() { other } else { own });
    let at = Polynomial::constant(element(field, x)?);
    let value = |f: &Bound<PyAny>| {
        let f = polynomial(field, f)?;
        interruptible(x.py(), None, |context| f.compose(&at, context).map(|value| value.coefficient(0)))
    };
    let below = value(denominator)?;
    if below.is_zero().declassify() {
        return Err(exception(
            "DivisionByZeroError",
            "the function has a pole there: the point lies in the kernel",
        ));
    }
    Ok(PyElement((value(linear)? * element(field, y)? + value(constant)?) * below.invert_vartime()))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    // They stay out of the module's `__all__`.
    module.setattr("_Twist", module.py().get_type::<Twist>())?;
    module.setattr("_function_value", wrap_pyfunction!(_function_value, module)?)
}

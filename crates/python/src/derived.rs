//! Base changes, division polynomials and division points.

use isogenie::Field;
use isogenie::field::Embedding;
use num_bigint::Sign;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{count, count_or, element, integer, wrong_type};
use crate::curve::PyCurve;
use crate::element::PyElement;
use crate::embedding::PyEmbedding;
use crate::error::{OrRaise, exception};
use crate::field::PyField;
use crate::interrupt::interruptible;
use crate::point::PyPoint;
use crate::polynomial::PyPolynomial;
use crate::weierstrass::{PyEllipticCurve, PyEllipticPoint};

/// The given embedding of `domain`, or a fixed one in the given field.
fn embedding(domain: &Field, target: &Bound<PyAny>) -> PyResult<Embedding> {
    if let Ok(embedding) = target.cast::<PyEmbedding>() {
        return Ok(embedding.get().0.clone());
    }
    let field = &target
        .cast::<PyField>()
        .map_err(|_| wrong_type("the new ring", "a GF or an embedding", target))?
        .get()
        .0;
    interruptible(target.py(), None, |context| Embedding::find(domain, field, context))
}

macro_rules! derived_methods {
    ($($curve:ident $point:ident),*) => {$(
        #[pymethods]
        #[allow(non_snake_case)]
        impl $curve {
            /// The curve over a larger field, given an embedding or that field. Calling it takes points there.
            ///
            /// >>> E = EllipticCurve(GF(103), [18, 11])
            /// >>> E.change_ring(GF(103, 3))(E(49, 35)).order()
            /// 5
            fn change_ring(&self, R: &Bound<PyAny>) -> PyResult<Self> {
                self.0.base_change(&embedding(self.0.field(), R)?).or_raise().map($curve)
            }

            /// Sage's other name for change_ring.
            fn base_extend(&self, R: &Bound<PyAny>) -> PyResult<Self> {
                self.change_ring(R)
            }

            /// The polynomial whose roots are the abscissas of the points that m kills, or its value at x.
            /// two_torsion_multiplicity=0 leaves out the points of order 2.
            ///
            /// >>> EllipticCurve(GF(103), [18, 11]).division_polynomial(3)
            /// 3*x^4 + 5*x^2 + 29*x + 88
            #[pyo3(
                signature = (m, x=None, two_torsion_multiplicity=None),
                text_signature = "($self, m, x=None, two_torsion_multiplicity=2)"
            )]
            fn division_polynomial(
                &self,
                m: &Bound<PyAny>,
                x: Option<&Bound<PyAny>>,
                two_torsion_multiplicity: Option<&Bound<PyAny>>,
            ) -> PyResult<Py<PyAny>> {
                let py = m.py();
                let curve = self.general();
                let m: u64 = count("m", m)?;
                let with_two_torsion = match count_or("two_torsion_multiplicity", two_torsion_multiplicity, 2u8)? {
                    multiplicity @ (0 | 2) => multiplicity == 2,
                    _ => return Err(exception("InputError", "two_torsion_multiplicity must be 0 or 2")),
                };
                let Some(x) = x.map(|x| element(curve.field(), x)).transpose()? else {
                    let whole = interruptible(py, None, |context| curve.division_polynomial(m, with_two_torsion, context))?;
                    return PyPolynomial::from(whole).into_py_any(py);
                };
                let value = interruptible(py, None, |context| curve.division_value(m, with_two_torsion, &x, context))?;
                PyElement(value).into_py_any(py)
            }
        }

        #[pymethods]
        #[allow(non_snake_case)]
        impl $point {
            /// The same point on the curve's change_ring(R).
            fn change_ring(&self, R: &Bound<PyAny>) -> PyResult<Self> {
                let embedding = embedding(self.0.curve().field(), R)?;
                let curve = self.0.curve().base_change(&embedding).or_raise()?;
                let [x, y, z] = self.0.projective().each_ref().map(|value| embedding.domain().coerce(value).or_raise());
                curve.projective_point(&[x?, y?, z?].map(|value| embedding.image(&value))).or_raise().map($point)
            }

            /// All rational points Q with m*Q == self, in Sage's order.
            ///
            /// >>> MontgomeryCurve(GF(83), 0)(0).division_points(2)
            /// [(0 : 1 : 0), (0 : 0 : 1)]
            fn division_points(&self, m: &Bound<PyAny>) -> PyResult<Vec<Self>> {
                let py = m.py();
                let (sign, m) = integer("m", m)?.into_parts();
                if sign == Sign::NoSign {
                    return Err(exception("InputError", "m must not be 0"));
                }
                let point = if sign == Sign::Minus { -&self.0 } else { self.0.clone() };
                let points = interruptible(py, None, |context| point.division_points_vartime(&m, context))?;
                Ok(points.into_iter().map($point).collect())
            }
        }
    )*};
}
derived_methods!(PyCurve PyPoint, PyEllipticCurve PyEllipticPoint);

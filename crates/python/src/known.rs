//! What a curve remembers beside its coefficients, for pickles and for the bridge to Sage.

use pyo3::prelude::*;

use crate::convert::to_python;
use crate::curve::PyCurve;
use crate::embedding::PyEmbedding;
use crate::weierstrass::PyEllipticCurve;

macro_rules! methods {
    ($($class:ty),*) => {$(
        #[pymethods]
        impl $class {
            /// The number of points if it is known, and the embeddings of the fields that the curve came from.
            fn _known<'py>(&self, py: Python<'py>) -> PyResult<(Option<Bound<'py, PyAny>>, Vec<PyEmbedding>)> {
                let curve = self.general();
                let (order, tower) = curve.remembered();
                let order = order.map(|order| to_python(py, order)).transpose()?;
                Ok((order, tower.iter().cloned().map(PyEmbedding).collect()))
            }

            /// The equal EllipticCurve, which remembers the same.
            fn _weierstrass(&self) -> PyEllipticCurve {
                PyEllipticCurve(self.general())
            }
        }
    )*};
}
methods!(PyCurve, PyEllipticCurve);

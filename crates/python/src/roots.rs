//! Inverses, residue tests and square roots.

use isogenie::Element;
use pyo3::prelude::*;

use crate::convert::{self, choice, items};
use crate::element::{PyElement, nonzero};
use crate::error::exception;
use crate::field::PyField;
use crate::interrupt::stoppable;

fn by_chain(method: Option<&Bound<PyAny>>) -> PyResult<bool> {
    Ok(choice("method", method, &[("gcd", false), ("chain", true)])?.unwrap_or(false))
}

fn root(root: Option<Element>) -> PyResult<PyElement> {
    root.map(PyElement).ok_or_else(|| exception("NotSquareError", "the element is not a square in its field"))
}

#[pymethods]
impl PyElement {
    /// The inverse, in constant time, by method "gcd" or the slower "chain".
    #[pyo3(signature = (*, method=None), text_signature = "($self, *, method='gcd')")]
    fn inverse(&self, py: Python, method: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let invert = if by_chain(method)? { Element::invert_by_chain } else { Element::invert };
        let element = nonzero(&self.0)?;
        stoppable(py, || invert(element)).map(PyElement)
    }

    /// The inverse of public data.
    fn inverse_vartime(&self) -> PyResult<Self> {
        Ok(PyElement(nonzero(&self.0)?.invert_vartime()))
    }

    /// Whether it is a square or 0, in constant time, by method "gcd" or the slower "chain".
    #[pyo3(signature = (*, method=None), text_signature = "($self, *, method='gcd')")]
    fn is_square(&self, py: Python, method: Option<&Bound<PyAny>>) -> PyResult<bool> {
        let test = if by_chain(method)? { Element::is_square_by_chain } else { Element::is_square };
        stoppable(py, || test(&self.0).declassify())
    }

    /// is_square for public data.
    fn is_square_vartime(&self) -> bool {
        self.0.is_square_vartime()
    }

    /// The square root whose first nonzero coefficient is even, in constant time, or NotSquareError.
    ///
    /// >>> GF(83, 2)(-4).sqrt()
    /// 2*i
    fn sqrt(&self, py: Python) -> PyResult<Self> {
        let (candidate, exists) = stoppable(py, || self.0.sqrt())?;
        root(exists.declassify().then_some(candidate))
    }

    /// sqrt for public data.
    fn sqrt_vartime(&self, py: Python) -> PyResult<Self> {
        root(stoppable(py, || self.0.sqrt_vartime())?)
    }
}

#[pymethods]
impl PyField {
    /// The inverses of all elements, for one inversion and three products each.
    fn inverses(&self, elements: &Bound<PyAny>) -> PyResult<Vec<PyElement>> {
        let mut batch = items("the elements", Some(elements), |item| convert::element(&self.0, item))?;
        batch.iter().try_for_each(|element| nonzero(element).map(drop))?;
        stoppable(elements.py(), || self.0.invert_all(&mut batch))?;
        Ok(batch.into_iter().map(PyElement).collect())
    }
}

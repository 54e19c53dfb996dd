//! Inverses, residue tests and square roots.

use isogenie::Element;
use isogenie::field::rank;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{self, choice, items, truth};
use crate::element::{PyElement, nonzero};
use crate::error::exception;
use crate::field::PyField;
use crate::interrupt::interruptible;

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
        let by_chain = by_chain(method)?;
        let element = nonzero(&self.0)?;
        interruptible(py, None, |context| {
            if by_chain { element.invert_by_chain_in(context) } else { Ok(element.invert()) }
        })
        .map(PyElement)
    }

    /// The inverse of public data.
    fn inverse_vartime(&self) -> PyResult<Self> {
        Ok(PyElement(nonzero(&self.0)?.invert_vartime()))
    }

    /// Whether it is a square or 0, in constant time, by method "gcd" or the slower "chain".
    #[pyo3(signature = (*, method=None), text_signature = "($self, *, method='gcd')")]
    fn is_square(&self, py: Python, method: Option<&Bound<PyAny>>) -> PyResult<bool> {
        let by_chain = by_chain(method)?;
        let is_square = interruptible(py, None, |context| {
            if by_chain { self.0.is_square_by_chain_in(context) } else { Ok(self.0.is_square()) }
        });
        Ok(is_square?.declassify())
    }

    /// is_square for public data.
    fn is_square_vartime(&self) -> bool {
        self.0.is_square_vartime()
    }

    /// The square root whose first nonzero coefficient is even, in constant time, or NotSquareError.
    ///
    /// With all=True it is the list of all roots, perhaps empty, sorted as Sage sorts elements.
    ///
    /// >>> GF(83, 2)(-4).sqrt(), GF(83)(9).sqrt(all=True)
    /// (2*i, [3, 80])
    #[pyo3(signature = (*, all=None), text_signature = "($self, *, all=False)")]
    fn sqrt(&self, py: Python, all: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
        let (candidate, exists) = interruptible(py, None, |context| self.0.sqrt_in(context))?;
        let found = exists.declassify().then_some(candidate);
        if !truth(all)? {
            return root(found)?.into_py_any(py);
        }
        let mut roots: Vec<_> = found.into_iter().flat_map(|root| [-&root, root]).collect();
        roots.dedup();
        roots.sort_by_cached_key(rank);
        roots.into_iter().map(PyElement).collect::<Vec<_>>().into_py_any(py)
    }

    /// sqrt for public data.
    fn sqrt_vartime(&self, py: Python) -> PyResult<Self> {
        root(interruptible(py, None, |context| self.0.sqrt_vartime_in(context))?)
    }
}

#[pymethods]
impl PyField {
    /// The inverses of all elements, for one inversion and three products each.
    fn inverses(&self, elements: &Bound<PyAny>) -> PyResult<Vec<PyElement>> {
        let mut batch = items("the elements", Some(elements), |item| convert::element(&self.0, item))?;
        batch.iter().try_for_each(|element| nonzero(element).map(drop))?;
        interruptible(elements.py(), None, |context| self.0.invert_all_in(&mut batch, context))?;
        Ok(batch.into_iter().map(PyElement).collect())
    }
}

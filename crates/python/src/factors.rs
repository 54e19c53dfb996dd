//! Common divisors, roots and factors of polynomials.

use isogenie::field::{Embedding, Polynomial};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::flag;
use crate::element::PyElement;
use crate::embedding::embedding;
use crate::error::exception;
use crate::interrupt::interruptible;
use crate::polynomial::PyPolynomial;

#[pymethods]
impl PyPolynomial {
    /// The monic greatest common divisor, or 0 if both are 0.
    fn gcd(&self, other: &Bound<PyAny>) -> PyResult<Self> {
        self.with(other, Polynomial::gcd).map(|d| self.like(d))
    }

    /// (d, u, v) with d = u*self + v*other, for the greatest common divisor d.
    fn xgcd(&self, other: &Bound<PyAny>) -> PyResult<(Self, Self, Self)> {
        Ok(self.with(other, Polynomial::xgcd)?.map(|f| self.like(f)).into())
    }

    /// The inverse modulo a polynomial, or DivisionByZeroError if the two have a common factor.
    pub fn inverse_mod(&self, modulus: &Bound<PyAny>) -> PyResult<Self> {
        let refusal =
            || exception("DivisionByZeroError", "the polynomial has a common factor with the modulus");
        self.with(modulus, Polynomial::inverse_mod)?.map(|inverse| self.like(inverse)).ok_or_else(refusal)
    }

    /// The polynomial over a larger field, given that field or an embedding in it.
    fn change_ring(&self, ring: &Bound<PyAny>) -> PyResult<Self> {
        let embedding: Embedding = embedding(self.0.field(), ring)?;
        let images =
            self.0.coefficients().iter().map(|c| ring.py().check_signals().map(|()| embedding.image(c)));
        Ok(self.like(Polynomial::new(embedding.codomain(), images.collect::<PyResult<_>>()?)))
    }

    /// The pairs of a root and its multiplicity, in the order of `factor`; with multiplicities=False, the roots alone.
    ///
    /// `ring` is what `change_ring` takes. `progress` is called with the estimated fraction that is done.
    #[pyo3(signature = (ring=None, multiplicities=true, *, progress=None))]
    fn roots(
        &self,
        py: Python,
        ring: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = flag)] multiplicities: bool,
        progress: Option<&Bound<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let lifted = ring.map(|ring| self.change_ring(ring)).transpose()?;
        let f = &lifted.as_ref().unwrap_or(self).0;
        let mut roots = interruptible(py, progress.map(Bound::as_unbound), |context| f.roots(context))?;
        if multiplicities {
            return roots
                .into_iter()
                .map(|(root, n)| (PyElement(root), n))
                .collect::<Vec<_>>()
                .into_py_any(py);
        }
        // They are then the roots of the radical.
        roots.sort_by_cached_key(|(root, _)| isogenie::field::rank(&-root));
        roots.into_iter().map(|(root, _)| PyElement(root)).collect::<Vec<_>>().into_py_any(py)
    }

    /// The pairs of a monic irreducible factor and its multiplicity, in Sage's order. The leading coefficient is left
    /// out. `progress` is called with the estimated fraction that is done.
    ///
    /// >>> PolynomialRing(GF(7))("x^4 - 1").factor()
    /// [(x + 1, 1), (x + 6, 1), (x^2 + 1, 1)]
    #[pyo3(signature = (*, progress=None))]
    fn factor(&self, py: Python, progress: Option<&Bound<PyAny>>) -> PyResult<Vec<(Self, usize)>> {
        let factors = interruptible(py, progress.map(Bound::as_unbound), |context| self.0.factor(context))?;
        Ok(factors.into_iter().map(|(factor, n)| (self.like(factor), n)).collect())
    }

    /// The product of its distinct monic irreducible factors.
    fn radical(&self, py: Python) -> PyResult<Self> {
        interruptible(py, None, |context| self.0.radical(context)).map(|f| self.like(f))
    }

    /// Whether it is irreducible. Constants are not.
    fn is_irreducible(&self, py: Python) -> PyResult<bool> {
        interruptible(py, None, |context| self.0.is_irreducible(context))
    }
}

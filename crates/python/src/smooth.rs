//! The strategies and steps of isogenies of smooth degree, and the three-point ladder.

use isogenie::plan::strategy::Vertex;
use isogenie::smooth::Plan;
use isogenie::{BigInt, IsogenyOptions};
use pyo3::prelude::*;

use crate::convert::{count_or, integer, wrong_type};
use crate::curve::{PyCurve, PyXPoint, x_point};
use crate::error::{OrRaise, exception};
use crate::field::PyField;
use crate::interrupt::interruptible;
use crate::isogeny::PyIsogeny;

/// The cheapest plan over a field for an isogeny of this degree that maps `points` points. Printing it
/// shows each multiplication and each step.
///
/// >>> strategy = Strategy(GF("2^216*3^137 - 1", 2), "2^5 * 3^2 * 7")
/// >>> strategy.degrees, strategy.optimal
/// ([4, 4, 2, 3, 3, 7], True)
#[pyclass(module = "isogenie", frozen)]
pub struct Strategy(pub Plan);

#[pymethods]
impl Strategy {
    #[new]
    #[pyo3(signature = (field, degree, points=None))]
    fn new(field: &Bound<PyAny>, degree: &Bound<PyAny>, points: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let (py, degree) = (field.py(), integer("the degree", degree)?.to_biguint().unwrap_or_default());
        let field = &field.cast::<PyField>().map_err(|_| wrong_type("the field", "a GF", field))?.get().0;
        let points = count_or("points", points, 0)?;
        interruptible(py, None, |monitor| {
            Plan::with_options(field, degree, points, &IsogenyOptions::new().monitor(monitor))
        })
        .map(Strategy)
    }

    /// The degree of each step, in the order they are taken.
    #[getter]
    fn degrees(&self) -> Vec<u64> {
        self.0.degrees()
    }

    /// The number of steps that each multiplication removes: the notation of SIKE's specification.
    #[getter]
    fn splits(&self) -> Vec<usize> {
        self.0.strategy().splits()
    }

    /// The tree's edges, from parent to child. The vertex (i, j) is a point on curve i that generates the
    /// kernel of the steps from i up to, but not including, j.
    #[getter]
    fn edges(&self) -> Vec<((usize, usize), (usize, usize))> {
        let pair = |vertex: Vertex| (vertex.curve, vertex.end);
        self.0.strategy().edges().into_iter().map(|(parent, child)| (pair(parent), pair(child))).collect()
    }

    /// The most kernel points that are pushed through one step.
    #[getter]
    fn max_pending(&self) -> usize {
        self.0.strategy().max_pending()
    }

    /// Whether the search proved that no strategy for these steps is cheaper.
    #[getter]
    fn optimal(&self) -> bool {
        self.0.strategy().is_optimal()
    }

    /// The estimated CPU cycles.
    #[getter]
    fn cycles(&self) -> f64 {
        self.0.cycles()
    }

    /// The share of the lanes that do useful work, or None if the chain is faster without lanes.
    #[getter]
    fn occupancy(&self, py: Python) -> Option<f64> {
        py.detach(|| self.0.occupancy())
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.0)
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.0)
    }
}

#[pymethods]
impl PyIsogeny {
    /// The strategy that computed it, or None if it was a single step of odd degree.
    fn strategy(&self) -> Option<Strategy> {
        self.0.chain().cloned().map(Strategy)
    }

    /// The degree and the kernel's generator of each step. Each generator lies on the codomain of the step
    /// before.
    fn steps(&self) -> PyResult<Vec<(u64, PyXPoint)>> {
        Ok(self
            .0
            .steps()
            .or_raise()?
            .into_iter()
            .map(|(degree, kernel)| (degree, PyXPoint(kernel)))
            .collect())
    }
}

/// The longest scalar of a ladder: twice the bits of the largest group.
const MAX_BITS: usize = 1 << 16;

#[pymethods]
impl PyCurve {
    /// P + n*Q, from the abscissas of P, Q and P - Q. The ladder takes `bits` steps; by default as many as n has.
    ///
    /// >>> E = MontgomeryCurve(GF(1019), 6)
    /// >>> Q = E.x_point(5)
    /// >>> E.three_point_ladder(7 * Q, Q, 6 * Q, 100) == 107 * Q
    /// True
    #[pyo3(signature = (P, Q, difference, n, *, bits=None))]
    #[allow(non_snake_case)]
    fn three_point_ladder(
        &self,
        P: &Bound<PyAny>,
        Q: &Bound<PyAny>,
        difference: &Bound<PyAny>,
        n: &Bound<PyAny>,
        bits: Option<&Bound<PyAny>>,
    ) -> PyResult<PyXPoint> {
        let (py, mut n) = (n.py(), integer("n", n)?);
        let mut points = [x_point("P", P)?, x_point("Q", Q)?, x_point("the difference", difference)?];
        let bits = count_or("bits", bits, n.bits() as usize)?;
        if bits > MAX_BITS {
            return Err(exception("LimitError", format!("a ladder takes at most {MAX_BITS} bits")));
        } else if bits < n.bits() as usize {
            return Err(exception("InputError", format!("n has more than {bits} bits")));
        }
        if n < BigInt::ZERO {
            // P + n·Q = (P − Q) + (−n − 1)·(−Q).
            points.swap(0, 2);
            n = -n - 1;
        }
        let limbs = n.magnitude().to_u64_digits();
        py.detach(|| self.0.three_point_ladder_bits(points.each_ref(), &limbs, bits)).or_raise().map(PyXPoint)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Strategy>()
}

//! The three-point ladder.

use isogenie::BigInt;
use pyo3::prelude::*;

use crate::convert::{count_or, integer};
use crate::curve::{PyCurve, PyXPoint, x_point};
use crate::error::exception;
use crate::interrupt::interruptible;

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
        let py = n.py();
        let mut n = integer("n", n)?;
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
        interruptible(py, None, |context| {
            self.0.three_point_ladder_in(points.each_ref(), &limbs, bits, context)
        })
        .map(PyXPoint)
    }
}

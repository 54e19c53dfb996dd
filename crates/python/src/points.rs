//! Lists that mix full and x-only points.

use isogenie::{Point, XPoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::curve::{PyXPoint, x_point};
use crate::point::PyPoint;

/// A list of both kinds of point. A map keeps each one's kind and place.
#[derive(Default)]
pub struct Points {
    pub abscissas: Vec<XPoint>,
    pub full: Vec<Point>,
    /// The place of each full point in the list.
    pub places: Vec<usize>,
}

impl Points {
    fn push(&mut self, what: &str, value: &Bound<PyAny>) -> PyResult<()> {
        value.py().check_signals()?;
        match value.cast::<PyPoint>() {
            Ok(point) => {
                self.places.push(self.abscissas.len() + self.full.len());
                self.full.push(point.get().0.clone());
            }
            Err(_) => self.abscissas.push(x_point(what, value)?),
        }
        Ok(())
    }

    pub fn new(what: &str, values: &[Bound<PyAny>]) -> PyResult<Self> {
        let mut points = Points::default();
        values.iter().try_for_each(|value| points.push(what, value)).map(|()| points)
    }

    /// The list, after the points `first`.
    pub fn to_python(&self, py: Python, first: &[XPoint]) -> PyResult<Vec<Py<PyAny>>> {
        let mut abscissas = first.iter().chain(&self.abscissas);
        let mut full = self.places.iter().zip(&self.full).peekable();
        let object = |index: usize| {
            py.check_signals()?;
            match full.next_if(|(place, _)| **place == index) {
                Some((_, point)) => PyPoint(point.clone()).into_py_any(py),
                None => PyXPoint(abscissas.next().expect("it is counted").clone()).into_py_any(py),
            }
        };
        (0..first.len() + self.abscissas.len() + self.full.len()).map(object).collect()
    }
}

//! Lists that mix full and x-only points.

use isogenie::{Context, Error, Point, XPoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::curve::{PyXPoint, x_point};
use crate::interrupt::interruptible;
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
        let (mut abscissas, mut list) = (first.iter().chain(&self.abscissas), vec![]);
        let x_only = |point: &XPoint| PyXPoint(point.clone()).into_py_any(py);
        for (&place, point) in self.places.iter().zip(&self.full) {
            list.extend(abscissas.by_ref().take(place - list.len()).map(x_only));
            list.push(PyPoint(point.clone()).into_py_any(py));
        }
        list.into_iter().chain(abscissas.map(x_only)).collect()
    }

    /// The images under a map, given on each kind.
    pub fn map(
        self,
        py: Python,
        abscissas: impl FnOnce(&[XPoint], &Context) -> Result<Vec<XPoint>, Error> + Send,
        full: impl FnOnce(&[Point], &Context) -> Result<Vec<Point>, Error> + Send,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let images = |context: &Context| -> Result<_, Error> {
            let abscissas = abscissas(&self.abscissas, context)?;
            Ok(Points { abscissas, full: full(&self.full, context)?, places: self.places })
        };
        interruptible(py, None, images)?.to_python(py, &[])
    }
}

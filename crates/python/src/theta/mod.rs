//! Isogenies in dimension 2.

mod jacobian;
mod model;
mod product;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<product::PyProductIsogeny>()?;
    module.add_class::<jacobian::PyJacobian>()?;
    module.add_class::<jacobian::PyKummerPoint>()?;
    module.add_class::<jacobian::PyJacobianIsogeny>()
}

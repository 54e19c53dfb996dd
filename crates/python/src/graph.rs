//! Supersingular isogeny graphs.

use isogenie::{Field, IsogenyGraph};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::convert::{count, element, integer};
use crate::curve::hash;
use crate::element::PyElement;
use crate::error::exception;
use crate::field::PyField;
use crate::interrupt::interruptible;

/// The result of `supersingular_graph`: a directed multigraph on j-invariants.
///
/// Each vertex has one edge for each of its l + 1 subgroups of order l. The edges from a to b are as many as those
/// from b to a, unless one of the two is 0 or 1728. `len`, `in` and iteration are those of the vertices.
#[pyclass(name = "IsogenyGraph", module = "isogenie", frozen)]
struct PyGraph(IsogenyGraph);

/// The function of `isogenie._graph` with this name, on the graph.
fn presented<'py>(graph: &Bound<'py, PyGraph>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    graph.py().import("isogenie._graph")?.call_method1(name, (graph,))
}

#[pymethods]
impl PyGraph {
    /// The field of p^2 elements, in which the vertices lie.
    fn base_field(&self) -> PyField {
        PyField(self.0.field().clone())
    }

    /// The degree l of the isogenies.
    fn degree(&self) -> u64 {
        self.0.degree()
    }

    /// The supersingular j-invariants, sorted.
    fn vertices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for j in self.0.vertices() {
            py.check_signals()?;
            list.append(PyElement(j.clone()))?;
        }
        Ok(list)
    }

    /// The l + 1 ends of the edges from j, sorted and with repeats.
    fn neighbors(&self, j: &Bound<PyAny>) -> PyResult<Vec<PyElement>> {
        let j = element(self.0.field(), j)?;
        let refusal = || exception("NotSupersingularError", format!("{j} is no supersingular j-invariant"));
        let ends = self.0.neighbors(self.0.position(&j).ok_or_else(refusal)?);
        Ok(ends.iter().map(|&end| PyElement(self.0.vertices()[end as usize].clone())).collect())
    }

    /// The j-invariants of the domain and the codomain of each isogeny, sorted and with repeats.
    fn edges<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        presented(this, "edges")
    }

    /// The graph as a `networkx.MultiDiGraph`. It needs the extra "networkx".
    fn to_networkx<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        presented(this, "to_networkx")
    }

    /// A small graph as a matplotlib figure, which `savefig` writes. It needs the extra "plot".
    fn plot<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        presented(this, "plot")
    }

    /// The places of the ends of all edges in the list of vertices, as native 32-bit words.
    fn _ends<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let ends = (0..self.__len__()).flat_map(|vertex| self.0.neighbors(vertex));
        PyBytes::new(py, ends.map(|end| end.to_ne_bytes()).collect::<Vec<_>>().as_flattened())
    }

    fn __len__(&self) -> usize {
        self.0.vertices().len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.vertices(py)?.try_iter()?.into_any())
    }

    fn __contains__(&self, j: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.0.position(&element(self.0.field(), j)?).is_some())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.field() == other.0.field() && self.0.degree() == other.0.degree()
    }

    fn __hash__(&self) -> u64 {
        hash((self.0.field(), self.0.degree()))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// The graph of all supersingular j-invariants in characteristic p and their isogenies of a prime degree l.
///
/// p is an odd prime, or the field of p^2 elements to use. The number of vertices is checked by Eichler's formula.
/// `progress` is called with the fraction done.
///
/// >>> graph = supersingular_graph(37, 2)
/// >>> graph.vertices()
/// [8, 10*i + 3, 27*i + 3]
/// >>> graph.neighbors(8)
/// [8, 10*i + 3, 27*i + 3]
#[pyfunction]
#[pyo3(signature = (p, l, *, progress=None))]
fn supersingular_graph(p: &Bound<PyAny>, l: &Bound<PyAny>, progress: Option<Py<PyAny>>) -> PyResult<PyGraph> {
    let py = p.py();
    let degree = count("the degree l", l)?;
    let field = match p.cast::<PyField>().map(|field| &field.get().0) {
        Ok(field) if field.degree() > 1 => field.clone(),
        given => {
            let builder = match given {
                Ok(field) => field.to_builder(),
                Err(_) => Field::builder(integer("p", p)?),
            };
            interruptible(py, None, |context| builder.degree(2).build_in(context))?
        }
    };
    interruptible(py, progress.as_ref(), |context| IsogenyGraph::supersingular(&field, degree, context))
        .map(PyGraph)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyGraph>()?;
    module.add_function(wrap_pyfunction!(supersingular_graph, module)?)
}

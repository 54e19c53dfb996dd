//! Isogenies from products of curves.

use isogenie::theta::{Formulas, Gluing, ProductIsogeny, ProductOptions};
use isogenie::{Error, Point};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::jacobian::{PyJacobian, PyKummerPoint};
use super::model::{Model, exactly};
use crate::convert::{choice, count, flag, items, wrong_type};
use crate::curve::hash;
use crate::error::OrRaise;
use crate::interrupt::interruptible;
use crate::weierstrass::is_full_point;

/// The (2^n, 2^n)-isogeny from a product of two curves. Calling it maps a pair of points.
///
/// `kernel` holds two generators, each a point of the first curve and one of the second. They have order
/// 2^(n+2), and their quadruples span the kernel; with `extra_torsion=False` they have order 2^n. `points` are
/// mapped at once. `check` tests that the kernel is isotropic; without it, one that is not gives a meaningless
/// result. `codomain` is a pair of curves, either of which may be None: the factors then come in that order and in
/// those models. `formulas` ("mixed", "inversion-free" or "inverting") and `gluing` ("direct" or "ladder") overrule
/// the fastest choice. `progress` is called with the fraction done.
///
/// >>> E = MontgomeryCurve(GF(31, 2), 0)
/// >>> P, Q = E(0, 0), E((0, 1), 0)
/// >>> Phi = ProductIsogeny((E, E), ((P, P), (Q, Q)), 1, extra_torsion=False)
/// >>> [factor.j_invariant() == 1728 for factor in Phi.codomain()], Phi((Q, Q))
/// ([True, True], ((1 : 0), (1 : 0)))
#[pyclass(name = "ProductIsogeny", module = "isogenie", frozen)]
pub struct PyProductIsogeny {
    map: ProductIsogeny,
    domain: [Model; 2],
    codomain: Option<[Model; 2]>,
    origin: Origin,
}

/// What a pickle makes the isogeny from again.
enum Origin {
    Kernel(Box<Arguments>),
    Dual(Py<PyProductIsogeny>),
}

struct Arguments {
    kernel: [[Point; 2]; 2],
    n: usize,
    points: Vec<[Point; 2]>,
    extra_torsion: bool,
    wanted: Option<[Option<Model>; 2]>,
}

type Pair = (Py<PyAny>, Py<PyAny>);

fn pair(what: &str, domain: &[Model; 2], value: &Bound<PyAny>) -> PyResult<[Point; 2]> {
    if is_full_point(value) {
        return Err(wrong_type(what, "a pair", value));
    }
    let [first, second] = exactly(what, value, |component| Ok(component.clone().unbind()))?;
    let take = |side: usize, point: &Py<PyAny>| domain[side].take("each component", point.bind(value.py()));
    Ok([take(0, &first)?, take(1, &second)?])
}

fn pairs(domain: &[Model; 2], list: Option<&Bound<PyAny>>) -> PyResult<Vec<[Point; 2]>> {
    items("points", list, |point| pair("each of points", domain, point))
}

/// Pairs of points as the caller's.
fn objects<P>(
    py: Python,
    models: &[Model; 2],
    pairs: &[[P; 2]],
    convert: fn(&Model, Python, &P) -> PyResult<Py<PyAny>>,
) -> PyResult<Vec<Pair>> {
    let both = |[p, q]: &[P; 2]| Ok((convert(&models[0], py, p)?, convert(&models[1], py, q)?));
    pairs.iter().map(|pair| py.check_signals().and_then(|()| both(pair))).collect()
}

fn curves(py: Python, [first, second]: &[Model; 2]) -> PyResult<Pair> {
    Ok((first.curve(py)?, second.curve(py)?))
}

impl Arguments {
    fn new(
        domain: &[Model; 2],
        kernel: &Bound<PyAny>,
        n: &Bound<PyAny>,
        points: Option<&Bound<PyAny>>,
        extra_torsion: bool,
        codomain: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let factor =
            |curve: &Bound<PyAny>| (!curve.is_none()).then(|| Model::new("each factor", curve)).transpose();
        Ok(Arguments {
            kernel: exactly("the kernel", kernel, |generator| pair("each generator", domain, generator))?,
            n: count("n", n)?,
            points: pairs(domain, points)?,
            extra_torsion,
            wanted: codomain.map(|codomain| exactly("the codomain", codomain, factor)).transpose()?,
        })
    }

    fn build(
        self,
        py: Python,
        domain: [Model; 2],
        options: ProductOptions,
        progress: Option<&Py<PyAny>>,
    ) -> PyResult<PyProductIsogeny> {
        let wanted = |side: usize| self.wanted.as_ref().and_then(|wanted| wanted[side].as_ref());
        let (map, twisted) = interruptible(py, progress, |context| {
            let curves = domain.each_ref().map(|model| model.montgomery.clone());
            let options = options.extra_torsion(self.extra_torsion).context(*context);
            let map = ProductIsogeny::new(&curves, &self.kernel, self.n, &self.points, &options)?;
            let map = match self.wanted {
                Some(_) => map.with_twisted_codomain_vartime(
                    [0, 1].map(|side| wanted(side).map(|model| &model.montgomery)),
                    [0, 1].map(|side| wanted(side).is_some_and(|model| model.twisted)),
                    context,
                )?,
                None => map,
            };
            let twisted = if map.is_split() { map.twisted_factors_vartime(context)? } else { [false; 2] };
            Ok::<_, Error>((map, twisted))
        })?;
        let codomain = map.codomain().ok().map(|curves| {
            [0, 1].map(|side| {
                wanted(side).cloned().unwrap_or_else(|| Model::of_factor(&curves[side], twisted[side]))
            })
        });
        Ok(PyProductIsogeny { map, domain, codomain, origin: Origin::Kernel(Box::new(self)) })
    }
}

fn domain(value: &Bound<PyAny>) -> PyResult<[Model; 2]> {
    exactly("the domain", value, |curve| Model::new("each factor", curve)?.untwisted())
}

impl PyProductIsogeny {
    fn factors(&self) -> PyResult<&[Model; 2]> {
        self.codomain.as_ref().ok_or(Error::NotSplit).or_raise()
    }

    fn evaluate(&self, py: Python, pairs: &[[Point; 2]], lift: bool) -> PyResult<Vec<Pair>> {
        let twisted = self.factors()?.each_ref().map(|model| model.twisted);
        if lift && twisted.contains(&true) {
            let images = interruptible(py, None, |context| {
                self.map.evaluate_twisted_vartime(pairs, twisted, context)
            })?;
            return objects(py, self.factors()?, &images, Model::general_point);
        } else if lift {
            let images = interruptible(py, None, |context| self.map.evaluate_points(pairs, context))?;
            return objects(py, self.factors()?, &images, Model::point);
        }
        let images = interruptible(py, None, |context| self.map.evaluate_all_in(pairs, context))?;
        objects(py, self.factors()?, &images, Model::x_point)
    }
}

#[pymethods]
impl PyProductIsogeny {
    #[new]
    #[pyo3(signature = (domain, kernel, n, points=None, extra_torsion=true, check=true, *, codomain=None, formulas=None, gluing=None, progress=None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        domain: &Bound<PyAny>,
        kernel: &Bound<PyAny>,
        n: &Bound<PyAny>,
        points: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = flag)] extra_torsion: bool,
        #[pyo3(from_py_with = flag)] check: bool,
        codomain: Option<&Bound<PyAny>>,
        formulas: Option<&Bound<PyAny>>,
        gluing: Option<&Bound<PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let domain = self::domain(domain)?;
        let arguments = Arguments::new(&domain, kernel, n, points, extra_torsion, codomain)?;
        let known = [
            ("mixed", Formulas::Mixed),
            ("inversion-free", Formulas::InversionFree),
            ("inverting", Formulas::Inverting),
        ];
        let gluing = choice("gluing", gluing, &[("direct", Gluing::Direct), ("ladder", Gluing::Ladder)])?;
        let options = ProductOptions::new()
            .check(check)
            .formulas(choice("formulas", formulas, &known)?.unwrap_or_default())
            .gluing(gluing.unwrap_or_default());
        arguments.build(n.py(), domain, options, progress.as_ref())
    }

    /// For pickles: the isogeny that takes every step by the general walk if it leaves the fast path.
    #[staticmethod]
    fn _stepwise(
        domain: &Bound<PyAny>,
        kernel: &Bound<PyAny>,
        n: &Bound<PyAny>,
        points: &Bound<PyAny>,
        #[pyo3(from_py_with = flag)] extra_torsion: bool,
    ) -> PyResult<Self> {
        let domain = self::domain(domain)?;
        let arguments = Arguments::new(&domain, kernel, n, Some(points), extra_torsion, None)?;
        arguments.build(n.py(), domain, ProductOptions::new().stepwise(true), None)
    }

    /// For pickles: the isogeny that it is the dual of; or else the kernel, n, the points, extra_torsion, the
    /// codomain that was asked for, and whether `_stepwise` gives the same models.
    fn _arguments(&self, py: Python) -> PyResult<Py<PyAny>> {
        let Arguments { kernel, n, points, extra_torsion, wanted } = match &self.origin {
            Origin::Dual(map) => return map.into_py_any(py),
            Origin::Kernel(arguments) => &**arguments,
        };
        let points_of = |pairs: &[[Point; 2]]| objects(py, &self.domain, pairs, Model::point);
        let curve = |model: &Option<Model>| model.as_ref().map(|model| model.curve(py)).transpose();
        let wanted = wanted
            .as_ref()
            .map(|[first, second]| PyResult::Ok((curve(first)?, curve(second)?)))
            .transpose()?;
        (points_of(kernel)?, n, points_of(points)?, extra_torsion, wanted, self.map.is_stepwise())
            .into_py_any(py)
    }

    /// The curves it starts from.
    fn domain(&self, py: Python) -> PyResult<Pair> {
        curves(py, &self.domain)
    }

    /// The curves it ends on, in no particular order unless `codomain` was given. Raises NotSplitError for a Jacobian.
    fn codomain(&self, py: Python) -> PyResult<Pair> {
        curves(py, self.factors()?)
    }

    /// The Jacobian it ends on. Raises SplitError for a product of curves.
    fn jacobian(&self) -> PyResult<PyJacobian> {
        self.map.jacobian().or_raise().map(PyJacobian)
    }

    /// Whether the codomain is a product of curves.
    fn is_split(&self) -> bool {
        self.map.is_split()
    }

    /// Whether the fast, constant-time path applied.
    fn is_generic(&self) -> bool {
        self.map.is_generic()
    }

    /// The images of the points that it was made with, each up to the signs of its components.
    #[getter]
    fn images<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, objects(py, self.factors()?, self.map.images().or_raise()?, Model::x_point)?)
    }

    /// The images of several pairs, which is faster than mapping each. With `lift` they are full points, under one
    /// homomorphism for all calls.
    ///
    /// >>> E = MontgomeryCurve(GF(31, 2), 0)
    /// >>> P, Q, R = E(0, 0), E((0, 1), 0), E.lift_x(5)
    /// >>> Phi = ProductIsogeny((E, E), ((P, P), (Q, Q)), 1, extra_torsion=False)
    /// >>> (S, T), (U, V) = Phi.map([(R, P), (3 * R, P)], lift=True)
    /// >>> (U, V) == (3 * S, 3 * T)
    /// True
    #[pyo3(signature = (points, *, lift=false))]
    fn map(&self, points: &Bound<PyAny>, #[pyo3(from_py_with = flag)] lift: bool) -> PyResult<Vec<Pair>> {
        self.evaluate(points.py(), &pairs(&self.domain, Some(points))?, lift)
    }

    /// The images of several pairs on the Kummer surface of `jacobian()`.
    fn map_to_kummer(&self, points: &Bound<PyAny>) -> PyResult<Vec<PyKummerPoint>> {
        let pairs = pairs(&self.domain, Some(points))?;
        let images = interruptible(points.py(), None, |context| self.map.evaluate_kummer(&pairs, context))?;
        Ok(images.into_iter().map(PyKummerPoint).collect())
    }

    /// The isogeny back to the domain whose composition with this one is the multiplication by 2^n, for images with
    /// `lift=True`.
    fn dual(this: &Bound<Self>) -> PyResult<Self> {
        let own = this.get();
        let [first, second] = own.factors()?.clone().map(Model::untwisted);
        let domain = [first?, second?];
        let map = interruptible(this.py(), None, |context| own.map.dual_vartime(context))?;
        let origin = Origin::Dual(this.clone().unbind());
        Ok(PyProductIsogeny { map, domain, codomain: Some(own.domain.clone()), origin })
    }

    #[pyo3(signature = (point, *, lift=false))]
    fn __call__(&self, point: &Bound<PyAny>, #[pyo3(from_py_with = flag)] lift: bool) -> PyResult<Pair> {
        Ok(self.evaluate(point.py(), &[pair("the argument", &self.domain, point)?], lift)?.swap_remove(0))
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        let ends = |map: &Self| {
            map.domain.iter().chain(map.codomain.iter().flatten()).map(Model::general).collect::<Vec<_>>()
        };
        Ok(ends(self) == ends(other)
            && interruptible(py, None, |context| self.map.equals_vartime(&other.map, context))?)
    }

    fn __hash__(&self) -> u64 {
        hash((self.map.domain(), self.map.length(), self.map.codomain().ok(), self.map.jacobian().ok()))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.map)
    }
}

//! The slow path: a walk that assumes nothing about the surfaces it meets. It takes variable time.
//!
//! Each step looks only at its kernel of order 2, so no lift matters, and a kernel that is not isotropic shows
//! as a step whose kernel is not. Points are kept up to one common sign. On a Jacobian that is what theta
//! coordinates give; on a product it takes both abscissas and the product of the ordinates. Every map below is a
//! morphism of those varieties, so there are no exceptional points.

mod jacobian;
mod product;

use isogenie_field::{Element, Field};

use self::jacobian::{Basis, Jacobian};
use self::product::{Cubic, Glue, Product};
use super::ProductOptions;
use super::formula::{Quartet, Theta};
use super::splitting::Splitting;
use crate::workers::Workers;
use crate::{Error, Monitor, MontgomeryCurve, Point, XPoint};

/// A point up to sign.
#[derive(Clone)]
struct Kummer {
    /// (X, Z, X′, Z′) on a product, and theta coordinates elsewhere.
    coordinates: Theta<Element>,
    /// On a product, y·y′·(Z·Z′)² times a constant. A step that may reach a product sets it.
    w: Element,
}

impl Kummer {
    fn new(pair: &[Point; 2]) -> Self {
        let [[x, z], [u, v]] = pair.each_ref().map(|point| point.x_point().projective().clone());
        let w = &pair[0].projective()[1] * &pair[1].projective()[1] * &z * &v;
        Kummer { coordinates: Theta([x, z, u, v]), w }
    }

    /// (X, Z) on one factor of a product.
    fn side(&self, side: usize) -> [&Element; 2] {
        [&self.coordinates.0[2 * side], &self.coordinates.0[2 * side + 1]]
    }

    fn is_zero_on(&self, side: usize) -> bool {
        is_zero(self.side(side)[1])
    }
}

fn is_zero(element: &Element) -> bool {
    element.is_zero().declassify()
}

fn sqrt(square: &Element) -> Result<Element, Error> {
    square.sqrt_vartime().ok_or(Error::NotRational)
}

enum Surface {
    Product(Product),
    Jacobian(Jacobian),
}

/// One map of the walk.
#[derive(Clone)]
enum Link {
    /// A 2-isogeny on each factor: the root in its kernel, and the cubic with that root moved to 0.
    Diagonal([(Element, Cubic); 2]),
    /// From a product to dual coordinates.
    Glue(Box<Glue>),
    /// From a Jacobian to dual coordinates: the basis of the kernel, and the inverse of the dual null point.
    Isogeny(Basis, Theta<Element>),
    /// From dual coordinates to a Jacobian's own.
    Rebase(Basis),
    /// From dual coordinates to a product.
    Split(Box<Splitting>),
}

impl Link {
    fn map(&self, point: Kummer) -> Kummer {
        match self {
            Link::Diagonal(steps) => product::diagonal(steps, &point),
            Link::Glue(glue) => glue.map(&point),
            Link::Isogeny(basis, inverse) => {
                let theta = basis.apply(point.coordinates);
                let [a, b, c, d] = &theta.0;
                Kummer { w: a * b * c * d, coordinates: theta.squares().image(inverse.clone()) }
            }
            Link::Rebase(basis) => Kummer { coordinates: basis.apply(point.coordinates), ..point },
            Link::Split(splitting) => {
                let field = point.w.field().scalar();
                let (abscissas, scale) = splitting.abscissas(field, field.load(&point.coordinates.0).all());
                let [[x, z], [u, v]] = abscissas.map(|x| x.projective().clone());
                Kummer { coordinates: Theta([x, z, u, v]), w: scale.square() * &point.w }
            }
        }
    }
}

/// A step into dual coordinates.
struct Arrival {
    link: Link,
    null: Theta<Element>,
    /// If the codomain is a product: a point whose components do not have order 1 or 2, with w² in place of w.
    sample: Kummer,
}

impl Arrival {
    /// The codomain, and the links that lead to it.
    fn settle(self) -> Result<(Surface, Vec<Link>), Error> {
        let Some(splitting) = Splitting::of(&self.null)? else {
            let (jacobian, basis) = Jacobian::new(&self.null)?;
            return Ok((Surface::Jacobian(jacobian), vec![self.link, Link::Rebase(basis)]));
        };
        let mut product = Product::new(&splitting.curves);
        let split = Link::Split(Box::new(splitting));
        let unit =
            split.map(Kummer { coordinates: self.sample.coordinates, w: self.null.0[0].field().one() });
        product.calibrate(&unit, self.sample.w * unit.w.square());
        Ok((Surface::Product(product), vec![self.link, split]))
    }
}

impl Surface {
    fn double(&self, point: &Kummer) -> Kummer {
        match self {
            Surface::Product(product) => product.double(point),
            Surface::Jacobian(jacobian) => jacobian.double(point),
        }
    }

    fn step(&self, kernel: &[Kummer; 2]) -> Result<(Surface, Vec<Link>), Error> {
        match self {
            Surface::Product(product) => product.step(kernel),
            Surface::Jacobian(jacobian) => jacobian.step(kernel)?.settle(),
        }
    }
}

/// Counts the maps of single points, for the monitor.
struct Progress<'a> {
    workers: &'a Workers<'a>,
    cycles: f64,
}

impl Progress<'_> {
    fn run<T: Send>(
        field: &Field,
        monitor: Option<&dyn Monitor>,
        maps: usize,
        work: impl FnOnce(&Progress) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let cycles = 50.0 * (field.scalar().costs().dot(1) + 100.0);
        Workers::start(1, monitor, maps as f64 * cycles, |workers| work(&Progress { workers, cycles }))?
    }

    fn advance(&self, maps: usize) -> Result<(), Error> {
        self.workers.advance(maps as f64 * self.cycles, 0);
        if self.workers.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// 2^count times a pair.
    fn multiple(&self, surface: &Surface, pair: &[Kummer; 2], count: usize) -> Result<[Kummer; 2], Error> {
        (0..count).try_fold(pair.clone(), |pair, _| {
            self.advance(2).map(|()| pair.map(|point| surface.double(&point)))
        })
    }
}

/// Tests that the generators have order 2^exponent and are independent.
fn check_generators(
    progress: &Progress,
    domain: &Surface,
    pair: &[Kummer; 2],
    exponent: usize,
) -> Result<(), Error> {
    let halves = progress.multiple(domain, pair, exponent - 1)?;
    let is_zero = |point: &Kummer| point.is_zero_on(0) && point.is_zero_on(1);
    for (half, generator) in halves.iter().zip(["first", "second"]) {
        let fault = match (is_zero(half), is_zero(&domain.double(half))) {
            (false, true) => continue,
            (true, _) => "is smaller",
            (_, false) => "does not divide that",
        };
        let fault = format!("the {generator} must have order 2^{exponent}, but its order {fault}");
        return Err(Error::GeneratorOrder(fault));
    }
    let agree = |side| {
        let ([x, z], [u, v]) = (halves[0].side(side), halves[1].side(side));
        x * v == z * u
    };
    if agree(0) && agree(1) { Err(Error::DependentGenerators) } else { Ok(()) }
}

/// An isogeny to a product, as a list of maps.
#[derive(Clone)]
pub(super) struct Walk {
    links: Vec<Link>,
    codomain: [MontgomeryCurve; 2],
    /// The abscissa on each factor of the codomain is (x − e)/s, for these [e, s].
    models: [[Element; 2]; 2],
}

impl Walk {
    /// The isogeny, or `None` if it ends on a Jacobian.
    pub fn new(
        domain: &[MontgomeryCurve; 2],
        generators: &[[Point; 2]; 2],
        n: usize,
        options: &ProductOptions,
    ) -> Result<Option<Walk>, Error> {
        let (field, extra) = (domain[0].field(), if options.extra_torsion { 2 } else { 0 });
        // The roots of a step cost about as much as this many maps.
        let roots = field.characteristic().bits() as usize / 8;
        let maps = n * (roots + 3 * n.ilog2() as usize + 4);
        Progress::run(field, options.monitor, maps, |progress| {
            let (mut surface, mut links) = (Surface::Product(Product::new(domain)), Vec::new());
            let generators = generators.each_ref().map(Kummer::new);
            check_generators(progress, &surface, &generators, n + extra)?;
            // Each pair spans the kernel of the steps up to the one it is stored with.
            let mut stack = vec![(progress.multiple(&surface, &generators, extra)?, n)];
            for step in 1..=n {
                while let Some((pair, end)) = stack.last().filter(|(_, end)| *end > step) {
                    let count = (end - step).div_ceil(2);
                    stack.push((progress.multiple(&surface, pair, count)?, end - count));
                }
                let (kernel, _) = stack.pop().expect("the generators cover every step");
                let (codomain, maps) = surface.step(&kernel)?;
                for point in stack.iter_mut().flat_map(|(pair, _)| pair) {
                    *point = maps.iter().fold(point.clone(), |point, link| link.map(point));
                }
                progress.advance(roots + 2 * stack.len())?;
                links.extend(maps);
                surface = codomain;
            }
            let Surface::Product(product) = surface else { return Ok(None) };
            let [first, second] = product.cubics().each_ref().map(Cubic::montgomery);
            let ((first, first_model), (second, second_model)) = (first?, second?);
            Ok(Some(Walk { links, codomain: [first, second], models: [first_model, second_model] }))
        })
    }

    pub fn codomain(&self) -> &[MontgomeryCurve; 2] {
        &self.codomain
    }

    pub fn evaluate_all(
        &self,
        pairs: &[[Point; 2]],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<[XPoint; 2]>, Error> {
        let field = self.codomain[0].field();
        Progress::run(field, monitor, pairs.len() * self.links.len(), |progress| {
            let evaluate = |pair| {
                let map = |point, link: &Link| progress.advance(1).map(|()| link.map(point));
                let image = self.links.iter().try_fold(Kummer::new(pair), map)?;
                Ok([0, 1].map(|side| {
                    let ([x, z], [e, s]) = (image.side(side), &self.models[side]);
                    self.codomain[side].point_unchecked([x - e * z, s * z])
                }))
            };
            pairs.iter().map(evaluate).collect()
        })
    }
}

//! Isogenies between products of elliptic curves.

use std::fmt;

use isogenie_context::{Context, Monitor};
use isogenie_field::Field;

use super::fast::GenericChain;
use super::general::SpecialChain;
use super::options::ProductOptions;
use super::plan::Plan;
use super::splitting::Splitting;
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// A (2^n, 2^n)-isogeny from a product of two curves.
///
/// The codomain's factors come in no particular order, and each is determined up to a quadratic twist, on
/// which images may then lie. Supersingular curves over Fp² with p ≡ 3 (mod 4) are never twisted.
///
/// ```
/// use isogenie::theta::{ProductIsogeny, ProductOptions};
/// use isogenie::{Field, MontgomeryCurve};
///
/// let field = Field::builder(31).quadratic().build()?;
/// let curve = MontgomeryCurve::new(&field.zero())?;
/// let two_torsion = |x| curve.point(&field.pair(0, x)?, &field.zero());
/// let (p, q) = (two_torsion(0)?, two_torsion(1)?);
///
/// // The diagonal of E[2] × E[2] is the kernel of (R, S) ↦ (R + S, R − S).
/// let (domain, kernel) = ([curve.clone(), curve.clone()], [[p.clone(), p], [q.clone(), q]]);
/// let phi = ProductIsogeny::new(&domain, &kernel, 1, &[], &ProductOptions::new().extra_torsion(false))?;
/// assert!(phi.codomain()?.iter().all(|factor| factor.j_invariant() == curve.j_invariant()));
/// assert!(phi.evaluate(&kernel[0])?.iter().all(|image| image.is_zero().declassify()));
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct ProductIsogeny {
    domain: [MontgomeryCurve; 2],
    n: usize,
    generic: bool,
    /// `None` if the codomain is a Jacobian.
    map: Option<Map>,
    images: Vec<[XPoint; 2]>,
}

#[derive(Clone)]
enum Map {
    Generic(Box<(GenericChain, Splitting)>),
    Special(SpecialChain),
}

fn own_pair([first, second]: &[MontgomeryCurve; 2], pair: &[Point; 2]) -> Result<[Point; 2], Error> {
    Ok([first.own_point(&pair[0])?, second.own_point(&pair[1])?])
}

/// About the memory of so many elements.
fn bytes(field: &Field, elements: usize) -> u64 {
    elements as u64 * (field.machine().widest().element_bytes() + size_of::<crate::Element>()) as u64
}

impl ProductIsogeny {
    /// The isogeny below the two `generators`, each a point of the first curve and one of the second, with the
    /// images of `points`. A codomain that is not a product is no error until it is asked for.
    pub fn new(
        domain: &[MontgomeryCurve; 2],
        generators: &[[Point; 2]; 2],
        n: usize,
        points: &[[Point; 2]],
        options: &ProductOptions,
    ) -> Result<Self, Error> {
        let field = domain[0].field();
        let [a, d] = domain[1].edwards();
        let domain =
            [domain[0].clone(), MontgomeryCurve::from_edwards([field.coerce(a)?, field.coerce(d)?])?];
        let plan = Plan::new(field, n, points.len(), options)?;
        let generators = [own_pair(&domain, &generators[0])?, own_pair(&domain, &generators[1])?];
        let points = points.iter().map(|pair| own_pair(&domain, pair)).collect::<Result<Vec<_>, _>>()?;

        // A step keeps four elements.
        let context = &options.context.reserve(bytes(field, 4 * n))?;
        let chain = match plan.strategy().length() {
            0 => None,
            _ => context.task(plan.cycles(), |context| {
                GenericChain::new(&domain, &generators, plan.strategy(), options, context)
            })?,
        };
        let generic = chain.is_some();
        let map = match chain {
            Some(chain) => {
                chain.splitting(field, context)?.map(|splitting| Map::Generic(Box::new((chain, splitting))))
            }
            None => {
                SpecialChain::new(&domain, &generators, n, options.extra_torsion, context)?.map(Map::Special)
            }
        };
        let mut isogeny = ProductIsogeny { domain, n, generic, map, images: Vec::new() };
        if isogeny.is_split() && !points.is_empty() {
            isogeny.images = isogeny.evaluate_all_in(&points, context)?;
        }
        Ok(isogeny)
    }

    /// The curves it starts from.
    pub fn domain(&self) -> &[MontgomeryCurve; 2] {
        &self.domain
    }

    /// n, the number of (2,2)-isogenies.
    pub fn length(&self) -> usize {
        self.n
    }

    /// Whether the codomain is a product of curves.
    pub fn is_split(&self) -> bool {
        self.map.is_some()
    }

    /// Whether the fast, constant-time path applied.
    pub fn is_generic(&self) -> bool {
        self.generic
    }

    fn map(&self) -> Result<&Map, Error> {
        self.map.as_ref().ok_or(Error::NotSplit)
    }

    /// The curves it ends on, or [`Error::NotSplit`].
    pub fn codomain(&self) -> Result<&[MontgomeryCurve; 2], Error> {
        Ok(match self.map()? {
            Map::Generic(parts) => &parts.1.curves,
            Map::Special(chain) => chain.codomain(),
        })
    }

    /// The images of the points that it was made with, each up to the signs of its components.
    pub fn images(&self) -> Result<&[[XPoint; 2]], Error> {
        self.map().map(|_| &self.images[..])
    }

    /// The image of any point.
    pub fn evaluate(&self, point: &[Point; 2]) -> Result<[XPoint; 2], Error> {
        Ok(self.evaluate_all(std::slice::from_ref(point), None)?.swap_remove(0))
    }

    /// The images of several points, which is faster than mapping each.
    pub fn evaluate_all(
        &self,
        points: &[[Point; 2]],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<[XPoint; 2]>, Error> {
        self.evaluate_all_in(points, &monitor.into())
    }

    /// [`ProductIsogeny::evaluate_all`] with a context's monitor and memory budget.
    pub fn evaluate_all_in(
        &self,
        points: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<[XPoint; 2]>, Error> {
        // The copy of a pair has six elements, and its image has four.
        let context = &context.reserve(bytes(self.domain[0].field(), 10 * points.len()))?;
        let points = points.iter().map(|pair| own_pair(&self.domain, pair)).collect::<Result<Vec<_>, _>>()?;
        Ok(match self.map()? {
            Map::Generic(parts) => parts.0.evaluate(&parts.1, &points, context)?,
            Map::Special(chain) => chain.evaluate(&points, context)?,
        })
    }
}

impl fmt::Debug for ProductIsogeny {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let n = self.n;
        let target = if self.is_split() { "a product" } else { "a Jacobian" };
        write!(f, "(2^{n}, 2^{n})-isogeny from a product to {target} over {}", self.domain[0].field())
    }
}

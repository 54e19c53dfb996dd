//! Isogenies as maps: on full points, composed with each other and with isomorphisms, and dualised.

mod dual;
mod isomorphism;
mod lift;
mod structure;

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

pub use isomorphism::Isomorphism;
pub(crate) use lift::Anchor;

use crate::rope::{Rope, balanced_product};
use crate::{Error, Isogeny, Monitor, MontgomeryCurve, Point, XPoint};

/// One map of a [`Morphism`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Factor {
    /// An isogeny with a cyclic kernel.
    Isogeny(Isogeny),
    /// An isomorphism.
    Isomorphism(Isomorphism),
}

impl Factor {
    fn curves(&self) -> [&MontgomeryCurve; 2] {
        match self {
            Factor::Isogeny(map) => [map.domain(), map.codomain()],
            Factor::Isomorphism(map) => [map.domain(), map.codomain()],
        }
    }
}

/// A composition of isogenies and isomorphisms. Its kernel need not be cyclic.
///
/// ```
/// use isogenie::{Field, IsogenyOptions, MontgomeryCurve, Morphism};
///
/// let curve = MontgomeryCurve::new(&Field::builder(431).quadratic().build()?.zero())?;
/// let [kernel, _] = curve.torsion_basis_vartime(&12u32.into(), None)?;
/// let phi = Morphism::from(curve.isogeny(&kernel.x_point(), 12u32, &[], &IsogenyOptions::new())?);
/// let twelve = phi.then(&phi.dual_vartime(None)?)?;
/// let point = curve.random_point(b"seed");
/// assert_eq!(twelve.evaluate_points(&[point.clone()], None)?, [point.multiply(&12u32.into())]);
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct Morphism {
    list: Rope<Factor>,
    /// The list in one piece, once [`Morphism::factors`] has been called.
    factors: OnceLock<Arc<[Factor]>>,
}

impl From<Isogeny> for Morphism {
    fn from(mut map: Isogeny) -> Self {
        map.images.clear();
        Morphism::new(Rope::new(Factor::Isogeny(map)))
    }
}

impl From<Isomorphism> for Morphism {
    fn from(map: Isomorphism) -> Self {
        Morphism::new(Rope::new(Factor::Isomorphism(map)))
    }
}

impl Morphism {
    fn new(list: Rope<Factor>) -> Self {
        Morphism { list, factors: OnceLock::new() }
    }

    /// The maps, at least one, in the order they are applied.
    pub fn factors(&self) -> &[Factor] {
        self.factors.get_or_init(|| self.list.iter().cloned().collect())
    }

    /// The curve it starts from.
    pub fn domain(&self) -> &MontgomeryCurve {
        self.list.first().curves()[0]
    }

    /// The curve it ends on.
    pub fn codomain(&self) -> &MontgomeryCurve {
        self.list.last().curves()[1]
    }

    /// The degree.
    pub fn degree(&self) -> BigUint {
        let degrees = self.list.iter().filter_map(|factor| match factor {
            Factor::Isogeny(map) => Some(map.degree()),
            Factor::Isomorphism(_) => None,
        });
        balanced_product(&degrees.collect::<Vec<_>>())
    }

    /// This map, and then `next`. The time does not depend on their lengths, which may add up to 2^24 factors.
    pub fn then(&self, next: &Morphism) -> Result<Morphism, Error> {
        if self.codomain() != next.domain() {
            return Err(Error::NotComposable);
        }
        self.list.join(&next.list).map(Morphism::new)
    }

    /// The images of points of the domain or of its twist.
    pub fn evaluate_all(
        &self,
        points: &[XPoint],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<XPoint>, Error> {
        self.list.iter().try_fold(points.to_vec(), |points, factor| match factor {
            Factor::Isogeny(map) => map.evaluate_all(&points, monitor),
            Factor::Isomorphism(map) => points.iter().map(|point| map.map_x(point)).collect(),
        })
    }

    /// The images of full points.
    pub fn evaluate_points(
        &self,
        points: &[Point],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<Point>, Error> {
        self.list.iter().try_fold(points.to_vec(), |points, factor| match factor {
            Factor::Isogeny(map) => map.evaluate_points(&points, monitor),
            Factor::Isomorphism(map) => points.iter().map(|point| map.map(point)).collect(),
        })
    }
}

/// The map followed by negation.
impl std::ops::Neg for Morphism {
    type Output = Morphism;
    fn neg(self) -> Morphism {
        let field = self.codomain().field();
        let negation = Isomorphism::new(self.codomain(), &-field.one(), &field.zero());
        Morphism::new(self.list.push(Factor::Isomorphism(negation.expect("every curve has it"))))
    }
}

impl fmt::Debug for Morphism {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.list.only() {
            Some(Factor::Isomorphism(map)) => {
                write!(f, "isomorphism (u, r) = {:?}", <(_, _)>::from(map.parameters()))
            }
            _ => write!(f, "morphism of degree {}", self.degree()),
        }?;
        write!(f, " from {:?} to {:?}", self.domain(), self.codomain())
    }
}

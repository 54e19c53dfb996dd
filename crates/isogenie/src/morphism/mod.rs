//! Isogenies as maps: on full points, composed with each other and with isomorphisms, and dualised.

mod dual;
mod isomorphism;
mod lift;

use std::fmt;

use num_bigint::BigUint;

pub use isomorphism::Isomorphism;
pub(crate) use lift::Anchor;

use crate::curve::Sampler;
use crate::{Error, Isogeny, Monitor, MontgomeryCurve, Point, XPoint};

/// The sample points that tell two maps apart. Those on which different maps agree are a proper subgroup.
const SAMPLES: usize = 64;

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
pub struct Morphism(Vec<Factor>);

impl From<Isogeny> for Morphism {
    fn from(mut map: Isogeny) -> Self {
        map.images.clear();
        Morphism(vec![Factor::Isogeny(map)])
    }
}

impl From<Isomorphism> for Morphism {
    fn from(map: Isomorphism) -> Self {
        Morphism(vec![Factor::Isomorphism(map)])
    }
}

impl Morphism {
    /// The maps, at least one, in the order they are applied.
    pub fn factors(&self) -> &[Factor] {
        &self.0
    }

    /// The curve it starts from.
    pub fn domain(&self) -> &MontgomeryCurve {
        self.0[0].curves()[0]
    }

    /// The curve it ends on.
    pub fn codomain(&self) -> &MontgomeryCurve {
        self.0[self.0.len() - 1].curves()[1]
    }

    /// The degree.
    pub fn degree(&self) -> BigUint {
        self.0
            .iter()
            .filter_map(|map| if let Factor::Isogeny(map) = map { Some(map.degree()) } else { None })
            .product()
    }

    /// This map, and then `next`.
    pub fn then(&self, next: &Morphism) -> Result<Morphism, Error> {
        if self.codomain() != next.domain() {
            return Err(Error::NotComposable);
        }
        Ok(Morphism([&self.0[..], &next.0].concat()))
    }

    /// The images of points of the domain or of its twist.
    pub fn evaluate_all(
        &self,
        points: &[XPoint],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<XPoint>, Error> {
        self.0.iter().try_fold(points.to_vec(), |points, factor| match factor {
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
        self.0.iter().try_fold(points.to_vec(), |points, factor| match factor {
            Factor::Isogeny(map) => map.evaluate_points(&points, monitor),
            Factor::Isomorphism(map) => points.iter().map(|point| map.map(point)).collect(),
        })
    }

    /// Whether two maps have the same curves and degree, and agree on 64 fixed points and 64 abscissas. Maps
    /// that agree on all rational points can differ only if their degree is above an eighth of the field's size.
    /// Two single isogenies are compared by their kernels, which is exact.
    pub fn agrees_with_vartime(
        &self,
        other: &Morphism,
        monitor: Option<&dyn Monitor>,
    ) -> Result<bool, Error> {
        if (self.domain(), self.codomain(), self.degree())
            != (other.domain(), other.codomain(), other.degree())
        {
            return Ok(false);
        }
        if let ([Factor::Isogeny(ours)], [Factor::Isogeny(theirs)]) = (self.factors(), other.factors()) {
            let image = ours.evaluate_all(std::slice::from_ref(theirs.kernel()), monitor)?;
            return Ok(image[0].is_zero().declassify());
        }
        let mut sampler = Sampler::new(b"comparison");
        let abscissas: Vec<_> = (0..SAMPLES).map(|_| sampler.x_point(self.domain())).collect();
        if self.evaluate_all(&abscissas, monitor)? != other.evaluate_all(&abscissas, monitor)? {
            return Ok(false);
        }
        // The maps are now equal up to sign, which one image of an order above 2 shows.
        for _ in 0..SAMPLES {
            let point = [sampler.point(self.domain())];
            match [self, other].map(|map| map.evaluate_points(&point, monitor)) {
                [Ok(ours), Ok(_)] if ours[0] == -&ours[0] => {}
                [Err(Error::TwistedCodomain), _] | [_, Err(Error::TwistedCodomain)] => break,
                [ours, theirs] => return Ok(ours? == theirs?),
            }
        }
        Ok(true)
    }
}

/// The map followed by negation.
impl std::ops::Neg for Morphism {
    type Output = Morphism;
    fn neg(mut self) -> Morphism {
        let field = self.codomain().field();
        let negation = Isomorphism::new(self.codomain(), &-field.one(), &field.zero());
        self.0.push(Factor::Isomorphism(negation.expect("every curve has it")));
        self
    }
}

impl fmt::Debug for Morphism {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0[..] {
            [Factor::Isomorphism(map)] => {
                write!(f, "isomorphism (u, r) = {:?}", <(_, _)>::from(map.parameters()))
            }
            _ => write!(f, "morphism of degree {}", self.degree()),
        }?;
        write!(f, " from {:?} to {:?}", self.domain(), self.codomain())
    }
}

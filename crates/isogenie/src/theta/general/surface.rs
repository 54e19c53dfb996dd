//! A surface of either kind, and the maps between surfaces.

use isogenie_context::{Context, Interrupted};
use isogenie_field::Element;

use super::arrival::Arrival;
use super::jacobian::{Basis, Quotient, Rebased};
use super::product::{Diagonal, Product, ProductStep, glued, glued_image};
use crate::Error;
use crate::theta::gluing::Glue;
use crate::theta::jet::{Jet, constant};
use crate::theta::kummer::Kummer;
use crate::theta::programs::{FUSED, chain_engine};
use crate::theta::segment::Segment;
use crate::theta::splitting::Splitting;

#[derive(Clone)]
pub(in crate::theta) enum Surface {
    Product(Product),
    Jacobian(Box<Rebased>),
}

/// One map of a chain.
#[derive(Clone)]
pub(in crate::theta) enum Link {
    /// From a product to a product.
    Diagonal(Box<Diagonal<Element>>),
    /// From a product to dual coordinates.
    Glue(Box<Glue<Element>>),
    /// The same in several steps, by the fast path.
    Fast(Box<Segment>),
    /// From a Jacobian to dual coordinates.
    Isogeny(Box<Quotient>),
    /// From dual coordinates to those that the walk uses on a Jacobian.
    Rebase(Basis),
    /// From dual coordinates to a product.
    Split(Box<Splitting>),
}

fn split(splitting: &Splitting, point: &Kummer<Element>) -> Kummer<Element> {
    let (sides, scale) = splitting.abscissas(&point.coordinates);
    // Like X·Z·X′·Z′, w has degree 2 in the theta coordinates.
    Kummer::from_sides(sides, scale.square() * &point.w)
}

impl Link {
    /// Replaces a few points by their images, in constant time.
    pub fn map(&self, points: &mut [Kummer<Element>], context: &Context) -> Result<(), Interrupted> {
        for point in &mut *points {
            *point = match self {
                Link::Diagonal(diagonal) => diagonal.map(point),
                Link::Glue(glue) => glued(glue, point),
                Link::Fast(segment) => return segment.map(points, context),
                Link::Isogeny(quotient) => quotient.map(point),
                Link::Rebase(basis) => Kummer::from_theta(basis.apply(point.coordinates.clone())),
                Link::Split(splitting) => split(splitting, point),
            };
        }
        Ok(())
    }

    /// The image of a point with a tangent vector.
    pub fn tangent_vartime(&self, point: Kummer<Jet>, context: &Context) -> Result<Kummer<Jet>, Interrupted> {
        context.poll()?;
        Ok(match self {
            Link::Diagonal(diagonal) => constant(&**diagonal).image(point),
            Link::Glue(glue) => glued_image(&constant(&**glue), &point),
            Link::Fast(segment) => segment.tangent(point, context)?,
            Link::Isogeny(quotient) => quotient.tangent(&point),
            Link::Rebase(basis) => {
                Kummer { coordinates: point.coordinates.linear(|theta| basis.apply(theta)), ..point }
            }
            Link::Split(splitting) => {
                let (sides, scale) = splitting.tangent_vartime(&point.coordinates);
                Kummer::from_sides(sides, scale.clone() * scale * point.w)
            }
        })
    }
}

/// The quotient of a surface by two points of order 2.
pub(super) struct SurfaceStep {
    pub links: Vec<Link>,
    pub codomain: Surface,
    /// Whether it is a gluing in the theta structure of the points above the kernel.
    pub aligned: bool,
}

impl Surface {
    /// 2^count times a pair.
    pub fn multiple(
        &self,
        pair: &[Kummer<Element>; 2],
        count: usize,
        context: &Context,
    ) -> Result<[Kummer<Element>; 2], Interrupted> {
        if count == 0 {
            return Ok(pair.clone());
        }
        // A few doublings do not repay the conversions to lanes.
        let field = pair[0].w.field();
        let engine = if count <= FUSED { field.machine().scalar() } else { chain_engine(field) };
        match self {
            Surface::Product(product) => product.multiple(engine, pair, count, context),
            Surface::Jacobian(jacobian) => {
                let points = pair.clone().map(|point| point.coordinates);
                Ok(jacobian.multiples(engine, &points, count, context)?.map(Kummer::from_theta))
            }
        }
    }

    pub(super) fn is_zero(&self, point: &Kummer<Element>) -> bool {
        match self {
            Surface::Product(_) => point.is_zero_on(0) && point.is_zero_on(1),
            Surface::Jacobian(jacobian) => jacobian.null.is_proportional_vartime(&point.coordinates),
        }
    }

    /// Whether two points of order 2 are equal.
    pub(super) fn agree(&self, [p, q]: &[Kummer<Element>; 2]) -> bool {
        let agree_on = |side| {
            let [x, z] = p.side(side);
            let [u, v] = q.side(side);
            x * v == z * u
        };
        match self {
            Surface::Product(_) => agree_on(0) && agree_on(1),
            Surface::Jacobian(_) => p.coordinates.is_proportional_vartime(&q.coordinates),
        }
    }

    /// The step with this kernel, which may have points of order 8 `above` it.
    pub(super) fn step(
        &self,
        kernel: &[Kummer<Element>; 2],
        above: Option<&[Kummer<Element>; 2]>,
        context: &Context,
    ) -> Result<SurfaceStep, Error> {
        let (link, arrival, aligned) = match self {
            Surface::Product(product) => match product.step(kernel, above, context)? {
                ProductStep::Diagonal(diagonal, codomain) => {
                    let links = vec![Link::Diagonal(diagonal)];
                    return Ok(SurfaceStep { links, codomain: Surface::Product(codomain), aligned: false });
                }
                ProductStep::Gluing { glue, arrival, aligned } => (Link::Glue(glue), arrival, aligned),
            },
            Surface::Jacobian(jacobian) => {
                let (quotient, arrival) = jacobian.step(kernel, context)?;
                (Link::Isogeny(Box::new(quotient)), arrival, false)
            }
        };
        let (codomain, last) = Surface::settle(arrival, context)?;
        Ok(SurfaceStep { links: vec![link, last], codomain, aligned })
    }

    /// The surface of an arrival, and the link from its dual coordinates.
    fn settle(Arrival { null, sample }: Arrival, context: &Context) -> Result<(Surface, Link), Error> {
        let Some(splitting) = Splitting::new(&null, context)? else {
            let jacobian = Rebased::new(&null, context)?;
            let link = Link::Rebase(jacobian.basis.clone());
            return Ok((Surface::Jacobian(Box::new(jacobian)), link));
        };
        let mut product = Product::new(&splitting.curves);
        // With w = 1, the splitting shows the factor that it applies to w.
        let unit = split(&splitting, &Kummer { coordinates: sample.coordinates, w: sample.w.field().one() });
        product.calibrate(&unit, sample.w * unit.w.square());
        Ok((Surface::Product(product), Link::Split(Box::new(splitting))))
    }
}

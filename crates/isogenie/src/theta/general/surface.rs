//! A surface of either kind, and the maps between surfaces.

use isogenie_context::Context;

use super::jacobian::{Basis, Jacobian, Quotient};
use super::kummer::{Arrival, Kummer};
use super::product::{Diagonal, Product, ProductStep, Thomae};
use crate::Error;
use crate::theta::coordinates::Theta;
use crate::theta::splitting::Splitting;

pub(super) enum Surface {
    Product(Product),
    Jacobian(Jacobian),
}

/// One map of the walk.
#[derive(Clone)]
pub(super) enum Link {
    /// From a product to a product.
    Diagonal(Diagonal),
    /// From a product to dual coordinates.
    Glue(Box<Thomae>),
    /// From a Jacobian to dual coordinates.
    Isogeny(Quotient),
    /// From dual coordinates to a Jacobian's own.
    Rebase(Basis),
    /// From dual coordinates to a product.
    Split(Box<Splitting>),
}

impl Link {
    pub fn map(&self, point: Kummer) -> Kummer {
        match self {
            Link::Diagonal(diagonal) => diagonal.map(&point),
            Link::Glue(glue) => glue.map(&point),
            Link::Isogeny(quotient) => quotient.map(point),
            Link::Rebase(basis) => Kummer { coordinates: basis.apply(point.coordinates), ..point },
            Link::Split(splitting) => {
                let engine = point.w.field().machine().scalar();
                let (abscissas, scale) = splitting.abscissas(engine, engine.load(&point.coordinates).view());
                let [[x, z], [u, v]] = abscissas.map(|x| x.projective().clone());
                // Like X·Z·X′·Z′, w has degree 2 in the theta coordinates.
                Kummer { coordinates: Theta([x, z, u, v]), w: scale.square() * &point.w }
            }
        }
    }
}

impl Surface {
    pub fn double(&self, point: &Kummer) -> Kummer {
        match self {
            Surface::Product(product) => product.double(point),
            Surface::Jacobian(jacobian) => jacobian.double(point),
        }
    }

    /// The quotient by two points of order 2, and the links that lead to it.
    pub fn step(&self, kernel: &[Kummer; 2], context: &Context) -> Result<(Surface, Vec<Link>), Error> {
        let (link, arrival) = match self {
            Surface::Product(product) => match product.step(kernel, context)? {
                ProductStep::Diagonal(diagonal, codomain) => {
                    return Ok((Surface::Product(codomain), vec![Link::Diagonal(diagonal)]));
                }
                ProductStep::Gluing(glue, arrival) => (Link::Glue(glue), arrival),
            },
            Surface::Jacobian(jacobian) => {
                let (quotient, arrival) = jacobian.step(kernel, context)?;
                (Link::Isogeny(quotient), arrival)
            }
        };
        let (codomain, last) = Surface::settle(arrival, context)?;
        Ok((codomain, vec![link, last]))
    }

    /// The surface of an arrival, and the link from its dual coordinates.
    fn settle(Arrival { null, sample }: Arrival, context: &Context) -> Result<(Surface, Link), Error> {
        let Some(splitting) = Splitting::of(&null, context)? else {
            let (jacobian, basis) = Jacobian::new(&null, context)?;
            return Ok((Surface::Jacobian(jacobian), Link::Rebase(basis)));
        };
        let mut product = Product::new(&splitting.curves);
        let split = Link::Split(Box::new(splitting));
        // With w = 1, the link shows the factor that it applies to w.
        let unit = split.map(Kummer { coordinates: sample.coordinates, w: sample.w.field().one() });
        product.calibrate(&unit, sample.w * unit.w.square());
        Ok((Surface::Product(product), split))
    }
}

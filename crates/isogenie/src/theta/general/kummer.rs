//! Points of any surface, up to one common sign.

use isogenie_context::Context;
use isogenie_field::Element;

use crate::theta::coordinates::Theta;
use crate::{Error, Point};

/// A point up to sign.
#[derive(Clone)]
pub(super) struct Kummer {
    /// (X, Z, X′, Z′) on a product, and theta coordinates elsewhere.
    pub coordinates: Theta<Element>,
    /// On a product, y·y′·(Z·Z′)² times a constant. A step that may reach a product sets it.
    pub w: Element,
}

impl Kummer {
    pub fn new(pair: &[Point; 2]) -> Self {
        let [[x, z], [u, v]] = pair.each_ref().map(|point| point.x_point().projective().clone());
        let w = &pair[0].projective()[1] * &pair[1].projective()[1] * &z * &v;
        Kummer { coordinates: Theta([x, z, u, v]), w }
    }

    /// (X, Z) on one factor of a product.
    pub fn side(&self, side: usize) -> [&Element; 2] {
        [&self.coordinates.0[2 * side], &self.coordinates.0[2 * side + 1]]
    }

    pub fn is_zero_on(&self, side: usize) -> bool {
        is_zero(self.side(side)[1])
    }
}

pub(super) fn is_zero(element: &Element) -> bool {
    element.is_zero().declassify()
}

pub(super) fn sqrt(square: &Element, context: &Context) -> Result<Element, Error> {
    square.sqrt_vartime_in(context)?.ok_or(Error::NotRational)
}

/// The codomain of a step into dual coordinates.
pub(super) struct Arrival {
    pub null: Theta<Element>,
    /// If it is a product: a point whose components do not have order 1 or 2, with w² in place of w.
    pub sample: Kummer,
}

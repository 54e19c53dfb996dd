//! Points of any surface, up to one common sign.

use isogenie_field::Element;
use isogenie_field::circuit::{Value, record};

use super::coordinates::Theta;
use crate::Point;

/// A point up to sign. On a product, the two abscissas would forget the sign between the components.
#[derive(Clone, Copy)]
pub(super) struct Kummer<T = Value> {
    /// (X, Z, X′, Z′) on a product, and theta coordinates elsewhere.
    pub coordinates: Theta<T>,
    /// On a product, y·y′·(Z·Z′)² times a constant. A step that may reach a product sets it.
    pub w: T,
}
record!(Kummer { coordinates, w });

impl<T: Clone> Kummer<T> {
    pub fn from_sides([[x, z], [u, v]]: [[T; 2]; 2], w: T) -> Self {
        Kummer { coordinates: Theta([x, z, u, v]), w }
    }

    /// (X, Z) on one factor of a product.
    pub fn side(&self, side: usize) -> [T; 2] {
        [0, 1].map(|k| self.coordinates.0[2 * side + k].clone())
    }
}

impl Kummer<Element> {
    pub fn from_pair(pair: &[Point; 2]) -> Self {
        let [first, second] = pair.each_ref().map(Point::record);
        let w = first.y * first.z * second.y * second.z;
        Kummer::from_sides(pair.each_ref().map(|point| point.x_point().projective().clone()), w)
    }

    pub fn from_theta(coordinates: Theta<Element>) -> Self {
        Kummer { w: coordinates.0[0].field().zero(), coordinates }
    }

    pub fn is_zero_on(&self, side: usize) -> bool {
        self.coordinates.0[2 * side + 1].is_zero().declassify()
    }
}

//! The groups in which orders and logarithms are taken: units of a field, and points of either kind of curve.
//!
//! The traits are public only so that public traits can build on them. No path outside the crate names them.

use std::hash::BuildHasher;

use isogenie_field::{Element, Field};
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::progression::abscissas;
use crate::{Context, EllipticPoint, EllipticXPoint, Error, Point, XPoint};

/// A group, or a group up to sign, written multiplicatively.
pub trait Powers: Clone + PartialEq {
    fn base_field(&self) -> &Field;
    fn power(&self, n: &BigUint, context: &Context) -> Result<Self, Error>;
    fn is_neutral(&self) -> bool;
    /// Numbers that cost nothing to find and may be multiples of the order, the likeliest first.
    fn likely_multiples(&self) -> Vec<BigUint>;
    /// A multiple of the order, when none of the likely ones is.
    fn multiple(&self, context: &Context) -> Result<BigUint, Error>;
}

/// Takes a term's index and fingerprint, and says whether to go on.
pub type Visitor<'a> = &'a mut dyn FnMut(u64, u64) -> Result<bool, Error>;

/// A group whose terms can be looked up in a table.
pub trait Group: Powers {
    /// Whether a term and its inverse have one fingerprint.
    const SYMMETRIC: bool;
    /// About the products in the field that a term of a progression takes.
    const STEP_PRODUCTS: f64;

    fn combine(&mut self, other: &Self);
    fn inverse(&self) -> Self;
    /// `other` in a form that combines with this one, if it belongs to the same group.
    fn partner(&self, other: &Self) -> Result<Self, Error>;
    /// Visits the fingerprint of self·step^k for each k below `count`. Equal terms have equal fingerprints.
    fn progression(&self, step: &Self, count: u64, context: &Context, visit: Visitor) -> Result<(), Error>;
}

/// A full point of either kind of curve.
pub trait CurvePoint: Group {
    fn general(&self) -> EllipticPoint;
    fn montgomery(&self) -> Option<Point>;
}

pub(super) fn fingerprint(element: &Element) -> u64 {
    // The last steps of SplitMix64, since a table takes both the low and the high bits.
    let hash = FxBuildHasher.hash_one(element);
    let hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash ^ hash >> 31
}

impl Powers for Element {
    fn base_field(&self) -> &Field {
        self.field()
    }

    fn power(&self, n: &BigUint, context: &Context) -> Result<Self, Error> {
        Ok(self.pow_in(n, context)?)
    }

    fn is_neutral(&self) -> bool {
        *self == self.field().one()
    }

    fn likely_multiples(&self) -> Vec<BigUint> {
        let p = self.field().characteristic();
        if self.components()[1..].iter().all(|part| part.is_zero().declassify()) {
            vec![p - 1u32]
        } else if self.field().degree() == 2 && self.norm().is_neutral() {
            vec![p + 1u32]
        } else {
            vec![self.field().order() - 1u32]
        }
    }

    /// Only zero gets here.
    fn multiple(&self, _: &Context) -> Result<BigUint, Error> {
        Err(Error::Torsion("zero has no multiplicative order, and is no base of a logarithm"))
    }
}

impl Group for Element {
    const SYMMETRIC: bool = false;
    const STEP_PRODUCTS: f64 = 2.0;

    fn combine(&mut self, other: &Self) {
        *self *= other;
    }

    fn inverse(&self) -> Self {
        self.invert_vartime()
    }

    fn partner(&self, other: &Self) -> Result<Self, Error> {
        Ok(self.field().coerce(other)?)
    }

    fn progression(&self, step: &Self, count: u64, context: &Context, visit: Visitor) -> Result<(), Error> {
        let cost = Self::STEP_PRODUCTS * self.field().product_cycles();
        let mut term = self.clone();
        for k in 0..count {
            context.advance(cost)?;
            if !visit(k, fingerprint(&term))? {
                break;
            }
            term *= step;
        }
        Ok(())
    }
}

macro_rules! powers_of_points {
    ($($type:ty: $point:ident => $abscissa:expr, $is_full:expr;)*) => {$(
        impl Powers for $type {
            fn base_field(&self) -> &Field {
                self.curve().field()
            }

            fn power(&self, n: &BigUint, context: &Context) -> Result<Self, Error> {
                Ok(if n.bits() == 1 { self.clone() } else { self.multiply_in(n, context)? })
            }

            fn is_neutral(&self) -> bool {
                self.is_zero().declassify()
            }

            fn likely_multiples(&self) -> Vec<BigUint> {
                super::order::likely_exponents(self.base_field(), self.curve().known(), !$is_full)
            }

            fn multiple(&self, context: &Context) -> Result<BigUint, Error> {
                let $point = self;
                super::order::multiple(&$abscissa, context)
            }
        }
    )*};
}
powers_of_points! {
    Point: point => point.x_point().weierstrass(), true;
    XPoint: point => point.weierstrass(), false;
    EllipticPoint: point => point.x_point(), true;
    EllipticXPoint: point => point.clone(), false;
}

macro_rules! groups_of_points {
    ($($type:ty),*) => {$(
        impl Group for $type {
            const SYMMETRIC: bool = true;
            const STEP_PRODUCTS: f64 = 10.0;

            fn combine(&mut self, other: &Self) {
                *self = &*self + other;
            }

            fn inverse(&self) -> Self {
                -self
            }

            fn partner(&self, other: &Self) -> Result<Self, Error> {
                self.curve().own_point(other)
            }

            fn progression(&self, step: &Self, count: u64, context: &Context, visit: Visitor) -> Result<(), Error> {
                abscissas(&self.general(), &step.general(), count, context, visit)
            }
        }
    )*};
}
groups_of_points!(Point, EllipticPoint);

impl CurvePoint for Point {
    fn general(&self) -> EllipticPoint {
        self.weierstrass()
    }

    fn montgomery(&self) -> Option<Point> {
        Some(self.clone())
    }
}

impl CurvePoint for EllipticPoint {
    fn general(&self) -> EllipticPoint {
        self.clone()
    }

    fn montgomery(&self) -> Option<Point> {
        self.as_montgomery()
    }
}

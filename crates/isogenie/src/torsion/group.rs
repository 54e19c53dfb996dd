//! Orders in any finite abelian group: of points, or of roots of unity.

use isogenie_field::{Element, is_prime};
use num_bigint::BigUint;

use super::check_order;
use crate::factors::{Factors, product};
use crate::{Error, Monitor, Point, XPoint, factors};

/// A group, or a group up to sign, written multiplicatively.
pub(crate) trait Powers: Clone {
    fn power(&self, n: &BigUint) -> Self;
    fn is_neutral(&self) -> bool;
}

impl Powers for Element {
    fn power(&self, n: &BigUint) -> Self {
        self.pow(n)
    }

    fn is_neutral(&self) -> bool {
        *self == self.field().one()
    }
}

macro_rules! points {
    ($($type:ty),*) => {$(
        impl Powers for $type {
            fn power(&self, n: &BigUint) -> Self {
                self.multiply(n)
            }

            fn is_neutral(&self) -> bool {
                self.is_zero().declassify()
            }
        }
    )*};
}
points!(Point, XPoint);

/// g^(N/ℓ^e) for each factor ℓ^e of N, by halving the list.
pub(super) fn components<G: Powers>(g: &G, factors: &[(u64, u32)]) -> Vec<G> {
    if factors.len() <= 1 {
        return vec![g.clone(); factors.len()];
    }
    let (low, high) = factors.split_at(factors.len() / 2);
    [components(&g.power(&product(high)), low), components(&g.power(&product(low)), high)].concat()
}

/// The factors of g's order, or `None` if it does not divide the product of `factors`.
pub(super) fn order<G: Powers>(g: &G, factors: &[(u64, u32)]) -> Option<Factors> {
    let mut order = vec![];
    for (mut part, &(prime, most)) in components(g, factors).into_iter().zip(factors) {
        let mut exponent = 0;
        while !part.is_neutral() {
            if exponent == most {
                return None;
            }
            (part, exponent) = (part.power(&prime.into()), exponent + 1);
        }
        order.extend((exponent > 0).then_some((prime, exponent)));
    }
    (!factors.is_empty() || g.is_neutral()).then_some(order)
}

/// For g of order dividing N: the factors of N that divide its order, and the others.
pub(crate) fn full_order<G: Powers>(g: &G, factors: &[(u64, u32)]) -> [Factors; 2] {
    let mut sorted = [vec![], vec![]];
    for (part, &(prime, exponent)) in components(g, factors).iter().zip(factors) {
        sorted[usize::from(part.power(&product(&[(prime, exponent - 1)])).is_neutral())]
            .push((prime, exponent));
    }
    sorted
}

impl XPoint {
    /// The order, from a multiple of it. The order may have one prime factor above 2^32, if the multiple has
    /// no other.
    pub fn order_vartime(&self, multiple: &BigUint, monitor: Option<&dyn Monitor>) -> Result<BigUint, Error> {
        let not_killed = Error::Torsion("the point's order does not divide the given multiple");
        check_order(multiple)?;
        if !self.power(multiple).is_neutral() {
            return Err(not_killed);
        }
        let (factors, mut rough) = factors::smooth_part(multiple, monitor)?;
        if rough.bits() == 1 || self.power(&product(&factors)).is_neutral() {
            rough = 1u32.into();
        } else if rough.bits() > isogenie_field::MAX_BITS || !is_prime(&rough) {
            return Err(Error::OrderNotSmooth);
        }
        Ok(product(&order(&self.power(&rough), &factors).ok_or(not_killed)?) * rough)
    }
}

//! Arithmetic on the abscissas of y² = x³ + a₂·x² + a₄·x + a₆, over any commutative ring.

use isogenie_field::Element;
use num_bigint::BigUint;

/// What the formulas need of field elements, polynomials or power series.
pub(crate) trait Ring: Clone {
    fn plus(self, other: &Self) -> Self;
    fn minus(self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;

    fn squared(&self) -> Self {
        self.times(self)
    }

    /// n times this, for n ≥ 1, by additions.
    fn scaled(&self, n: u64) -> Self {
        (0..n.ilog2()).rev().fold(self.clone(), |sum, bit| {
            let double = sum.clone().plus(&sum);
            if n >> bit & 1 == 1 { double.plus(self) } else { double }
        })
    }
}

impl Ring for Element {
    fn plus(self, other: &Self) -> Self {
        self + other
    }

    fn minus(self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn squared(&self) -> Self {
        self.square()
    }
}

/// The curve y² = x³ + a₂·x² + a₄·x + a₆, which every curve in odd characteristic is after completing the
/// square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cubic<T = Element> {
    pub a2: T,
    pub a4: T,
    pub a6: T,
}

/// The abscissa (X : Z).
#[derive(Clone)]
pub(crate) struct Ratio<T = Element> {
    pub x: T,
    pub z: T,
}

impl<T: Ring> Cubic<T> {
    /// 2P, for every P. For P = (x : 1) the numerator is monic and the denominator is 4·f(x).
    pub fn double(&self, p: &Ratio<T>) -> Ratio<T> {
        let xx = p.x.squared();
        let zz = p.z.squared();
        let xz = p.x.times(&p.z);
        let linear = self.a4.times(&zz);
        let constant = self.a6.times(&zz);
        let correction = constant.times(&self.a2.times(&zz).plus(&xz).plus(&xz));
        let cubic = zz.times(&self.a2.times(&xx).plus(&constant)).plus(&xz.times(&xx.clone().plus(&linear)));
        Ratio { x: xx.minus(&linear).squared().minus(&correction.scaled(4)), z: cubic.scaled(4) }
    }

    /// P + Q from a finite P − Q, by the formula for x(P + Q) + x(P − Q). Unlike that for their product, it
    /// has no exceptions, and no spurious factor if the difference is (x : 1).
    pub fn add(&self, p: &Ratio<T>, q: &Ratio<T>, difference: &Ratio<T>) -> Ratio<T> {
        let xx = p.x.times(&q.x);
        let zz = p.z.times(&q.z);
        let xz = p.x.times(&q.z);
        let zx = p.z.times(&q.x);
        let gap = xz.clone().minus(&zx).squared();
        let even = zz.times(&self.a2.times(&xx).plus(&self.a6.times(&zz)));
        let half = self.a4.times(&zz).plus(&xx).times(&xz.plus(&zx)).plus(&even).plus(&even);
        Ratio {
            x: half.scaled(2).times(&difference.z).minus(&gap.times(&difference.x)),
            z: gap.times(&difference.z),
        }
    }

    /// The division polynomial of 2n + 1 at x, from n·P and (n + 1)·P for P = (x : 1).
    pub fn odd_division(low: &Ratio<T>, high: &Ratio<T>) -> T {
        low.x.times(&high.z).minus(&high.x.times(&low.z))
    }

    /// n·P for a finite P and n ≥ 1. For P = (x : 1) the denominator is the square of the division
    /// polynomial.
    pub fn ladder(&self, point: &Ratio<T>, n: &BigUint) -> Ratio<T> {
        let zeros = n.trailing_zeros().unwrap_or(0);
        let mut low = point.clone();
        if n.bits() > zeros + 1 {
            let mut high = self.double(point);
            for bit in (zeros + 1..n.bits() - 1).rev() {
                let sum = self.add(&low, &high, point);
                if n.bit(bit) {
                    high = self.double(&high);
                    low = sum;
                } else {
                    low = self.double(&low);
                    high = sum;
                }
            }
            low = self.add(&low, &high, point);
        }
        for _ in 0..zeros {
            low = self.double(&low);
        }
        low
    }
}

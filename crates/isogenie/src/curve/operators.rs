//! The operators of points. Those on two points panic if their curves differ.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_bigint::{BigInt, BigUint, Sign};

use super::point::Point;
use super::x_point::XPoint;

impl Neg for &Point {
    type Output = Point;
    fn neg(self) -> Point {
        self.negated()
    }
}

impl Neg for Point {
    type Output = Point;
    fn neg(self) -> Point {
        self.negated()
    }
}

impl Add for &Point {
    type Output = Point;
    fn add(self, other: &Point) -> Point {
        self.try_add(other).expect("the points lie on one curve")
    }
}

impl Sub for &Point {
    type Output = Point;
    fn sub(self, other: &Point) -> Point {
        self + &-other
    }
}

macro_rules! by_value {
    ($($trait:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl $trait<&Point> for Point {
            type Output = Point;
            fn $method(self, other: &Point) -> Point {
                (&self).$method(other)
            }
        }

        impl $trait<Point> for &Point {
            type Output = Point;
            fn $method(self, other: Point) -> Point {
                self.$method(&other)
            }
        }

        impl $trait for Point {
            type Output = Point;
            fn $method(self, other: Point) -> Point {
                (&self).$method(&other)
            }
        }

        impl $assigning<&Point> for Point {
            fn $assign(&mut self, other: &Point) {
                *self = (&*self).$method(other);
            }
        }

        impl $assigning for Point {
            fn $assign(&mut self, other: Point) {
                self.$assign(&other);
            }
        }
    )*};
}
by_value!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);

/// The time depends on the sign and the bit length of the integer.
impl Mul<&BigInt> for &Point {
    type Output = Point;
    fn mul(self, n: &BigInt) -> Point {
        let multiple = self.multiply(n.magnitude());
        if n.sign() == Sign::Minus { -multiple } else { multiple }
    }
}

/// The time depends on the bit length of the integer.
impl Mul<&BigInt> for &XPoint {
    type Output = XPoint;
    fn mul(self, n: &BigInt) -> XPoint {
        self.multiply(n.magnitude())
    }
}

/// `point * n`, `n * point` and `point *= n`, for a point or a reference to one.
macro_rules! multiples {
    ($point:ty: $($integer:ty => |$n:ident| $signed:expr),*) => {$(
        impl Mul<$integer> for &$point {
            type Output = $point;
            fn mul(self, $n: $integer) -> $point {
                self * &$signed
            }
        }
        multiples!(@ $point, $integer);
    )* multiples!(@ $point, &BigInt); };
    (@ $point:ty, $integer:ty) => {
        impl Mul<$integer> for $point {
            type Output = $point;
            fn mul(self, n: $integer) -> $point {
                &self * n
            }
        }

        impl Mul<&$point> for $integer {
            type Output = $point;
            fn mul(self, point: &$point) -> $point {
                point * self
            }
        }

        impl Mul<$point> for $integer {
            type Output = $point;
            fn mul(self, point: $point) -> $point {
                &point * self
            }
        }

        impl MulAssign<$integer> for $point {
            fn mul_assign(&mut self, n: $integer) {
                *self = &*self * n;
            }
        }
    };
}
// With only one machine type, a literal needs no suffix.
multiples!(Point: i64 => |n| BigInt::from(n), &BigUint => |n| BigInt::from(n.clone()));
multiples!(XPoint: i64 => |n| BigInt::from(n), &BigUint => |n| BigInt::from(n.clone()));

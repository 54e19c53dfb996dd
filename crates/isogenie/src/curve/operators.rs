//! The operators of the points of either kind of curve. Those on two points panic if their curves differ.

use super::point::Point;
use super::x_point::XPoint;

/// Sums and differences for a type with `try_add` and `negated`, and multiples for it and its x-only type.
macro_rules! point_operators {
    ($point:ident, $x_point:ident) => {
        const _: () = {
            use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

            use num_bigint::{BigInt, BigUint, Sign};

            impl Neg for &$point {
                type Output = $point;
                fn neg(self) -> $point {
                    self.negated()
                }
            }

            impl Neg for $point {
                type Output = $point;
                fn neg(self) -> $point {
                    self.negated()
                }
            }

            impl Add for &$point {
                type Output = $point;
                fn add(self, other: &$point) -> $point {
                    self.try_add(other).expect("the points lie on one curve")
                }
            }

            impl Sub for &$point {
                type Output = $point;
                fn sub(self, other: &$point) -> $point {
                    self + &-other
                }
            }

            /// The time depends on the sign and the bit length of the integer.
            impl Mul<&BigInt> for &$point {
                type Output = $point;
                fn mul(self, n: &BigInt) -> $point {
                    let multiple = self.multiply(n.magnitude());
                    if n.sign() == Sign::Minus { -multiple } else { multiple }
                }
            }

            /// The time depends on the bit length of the integer.
            impl Mul<&BigInt> for &$x_point {
                type Output = $x_point;
                fn mul(self, n: &BigInt) -> $x_point {
                    self.multiply(n.magnitude())
                }
            }

            point_operators!(@by_value $point: Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
            // With only one machine type, a literal needs no suffix.
            point_operators!(@multiples $point: i64 => |n| BigInt::from(n), &BigUint => |n| BigInt::from(n.clone()));
            point_operators!(@multiples $x_point: i64 => |n| BigInt::from(n), &BigUint => |n| BigInt::from(n.clone()));
        };
    };
    (@by_value $point:ty: $($trait:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl $trait<&$point> for $point {
            type Output = $point;
            fn $method(self, other: &$point) -> $point {
                (&self).$method(other)
            }
        }

        impl $trait<$point> for &$point {
            type Output = $point;
            fn $method(self, other: $point) -> $point {
                self.$method(&other)
            }
        }

        impl $trait for $point {
            type Output = $point;
            fn $method(self, other: $point) -> $point {
                (&self).$method(&other)
            }
        }

        impl $assigning<&$point> for $point {
            fn $assign(&mut self, other: &$point) {
                *self = (&*self).$method(other);
            }
        }

        impl $assigning for $point {
            fn $assign(&mut self, other: $point) {
                self.$assign(&other);
            }
        }
    )*};
    // `point * n`, `n * point` and `point *= n`, for a point or a reference to one.
    (@multiples $point:ty: $($integer:ty => |$n:ident| $signed:expr),*) => {$(
        impl Mul<$integer> for &$point {
            type Output = $point;
            fn mul(self, $n: $integer) -> $point {
                self * &$signed
            }
        }
        point_operators!(@scalar $point, $integer);
    )* point_operators!(@scalar $point, &BigInt); };
    (@scalar $point:ty, $integer:ty) => {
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
pub(crate) use point_operators;

point_operators!(Point, XPoint);

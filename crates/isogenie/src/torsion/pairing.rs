//! The Weil pairing and the reduced Tate pairing, with the values of PARI and Sage.

use isogenie_field::Element;
use num_bigint::BigUint;
use num_integer::Integer;

use super::check_order;
use super::cubical::{Monodromy, monodromy};
use super::miller::miller;
use crate::{Error, Point};

const NOT_TORSION: Error = Error::Torsion("a point is not in the N-torsion: N times it is not infinity");

/// From the cubical ladder's root of unity to the pairing, which for an odd n is its square root.
fn from_level_two(root: Element, n: &BigUint) -> Element {
    if n.is_odd() { root.pow(&((n + 1u32) >> 1u32)) } else { root }
}

fn quotient([a, b]: &[Element; 2], [c, d]: &[Element; 2]) -> Element {
    a * d * (b * c).invert_vartime()
}

/// e(Pᵢ, Pⱼ) for i < j in lexicographic order. The points lie on one curve, and share their ladders.
pub(super) fn weil_pairings(points: &[Point], n: &BigUint) -> Result<Vec<Element>, Error> {
    let pairs = (0..points.len()).flat_map(|i| (i + 1..points.len()).map(move |j| (i, j)));
    match (monodromy(points, points.len(), n, &crate::Context::new())?, points) {
        (Monodromy::Values(values), _) => {
            Ok(pairs.map(|(i, j)| from_level_two(quotient(&values[i][j - 1], &values[j][i]), n)).collect())
        }
        (Monodromy::NotTorsion, _) => Err(NOT_TORSION),
        (Monodromy::Degenerate, [p, q]) => {
            let value = quotient(&miller(p, q, n).ok_or(NOT_TORSION)?, &miller(q, p, n).ok_or(NOT_TORSION)?);
            let trivial = p == q || (p.is_zero() | q.is_zero()).declassify();
            Ok(vec![if n.is_odd() && !trivial { -value } else { value }])
        }
        (Monodromy::Degenerate, _) => {
            pairs.map(|(i, j)| points[i].weil_pairing_vartime(&points[j], n)).collect()
        }
    }
}

impl Point {
    /// The Weil pairing of two points that n kills.
    ///
    /// ```
    /// use isogenie::{BigUint, Field, MontgomeryCurve};
    ///
    /// let field = Field::builder(431).quadratic().build()?;
    /// let n = BigUint::from(27u32);
    /// let [p, q] = MontgomeryCurve::new(&field.element(6))?.torsion_basis_vartime(&n, None)?;
    /// let root = p.weil_pairing_vartime(&q, &n)?;
    /// assert_eq!((&p + &p).weil_pairing_vartime(&q, &n)?, root.square());
    /// assert_eq!((&p + &p - &q).coordinates_vartime([&p, &q], &n, None)?, [2u32.into(), 26u32.into()]);
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn weil_pairing_vartime(&self, other: &Point, n: &BigUint) -> Result<Element, Error> {
        check_order(n)?;
        Ok(weil_pairings(&[self.clone(), self.curve().own_point(other)?], n)?.swap_remove(0))
    }

    /// The reduced Tate pairing f(Q)^((q − 1)/n) with any point Q, where n kills `self` and divides q − 1, for
    /// the number q of elements of the field.
    pub fn tate_pairing_vartime(&self, other: &Point, n: &BigUint) -> Result<Element, Error> {
        check_order(n)?;
        let (field, points) = (self.curve().field(), [self.clone(), self.curve().own_point(other)?]);
        let p = field.characteristic();
        let (exponent, remainder) = (p.pow(field.degree() as u32) - 1u32).div_rem(n);
        if remainder.bits() > 0 {
            return Err(Error::Torsion(
                "the field has no N-th roots of unity: N does not divide its order minus 1",
            ));
        }
        let reduce = |[above, below]: &[Element; 2]| {
            let value = above * below.invert_vartime();
            // The power by p − 1 is a conjugation and a division.
            match exponent.div_rem(&(p - 1u32)) {
                (rest, remainder) if field.degree() == 2 && remainder.bits() == 0 => {
                    (value.conjugate() * value.invert_vartime()).pow(&rest)
                }
                _ => value.pow(&exponent),
            }
        };
        match monodromy(&points, 1, n, &crate::Context::new())? {
            Monodromy::Values(values) => Ok(from_level_two(reduce(&values[0][0]), n)),
            Monodromy::NotTorsion => Err(NOT_TORSION),
            Monodromy::Degenerate => Ok(reduce(&miller(self, &points[1], n).ok_or(NOT_TORSION)?)),
        }
    }
}

//! The points of which a given point is a multiple.

use isogenie_field::Polynomial;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::group::Powers;
use super::structure::{MAX_LISTED, Subgroup, sums};
use super::{Pairing, check_order};
use crate::curve::rank;
use crate::factors::{Effort, Factorization, product};
use crate::weierstrass::Division;
use crate::{Context, EllipticPoint, Error, Point};

/// Without the curve's order, the primes of n must be below this. Their polynomials have the degree ℓ².
const MAX_PRIME: u64 = 128;
/// Up to this n, roots are quicker than a count.
const FEW: u64 = 4;

impl EllipticPoint {
    /// All rational Q with n·Q = `self`, at most 2^20 of them, sorted as by
    /// [`EllipticCurve::points_vartime`](crate::EllipticCurve::points_vartime). A prime of n above 128 needs
    /// the curve's [order](crate::EllipticCurve::order_vartime).
    pub fn division_points_vartime(
        &self,
        n: &BigUint,
        context: &Context,
    ) -> Result<Vec<EllipticPoint>, Error> {
        check_order(self.curve().field(), n)?;
        context.open_task(|context| {
            let points = match (*n > FEW.into()).then(|| self.curve().order_vartime(context)) {
                None => self.divide_by_roots(n, context)?,
                Some(Err(unknown @ Error::OrderUnknown(_))) => {
                    let found = Factorization::new(n);
                    if !found.is_complete() || found.primes.iter().any(|(prime, _)| *prime > MAX_PRIME.into())
                    {
                        return Err(unknown);
                    }
                    self.divide_by_roots(n, context)?
                }
                Some(order) => self.divide_in_group(n, &order?, context)?,
            };
            let mut keyed = vec![];
            for point in points {
                context.advance(100.0 * self.curve().field().product_cycles())?;
                keyed.push((point.affine().map(|xy| xy.each_ref().map(rank)), point));
            }
            keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            Ok(keyed.into_iter().map(|(_, point)| point).collect())
        })
    }

    /// Divides by one small prime at a time.
    fn divide_by_roots(&self, n: &BigUint, context: &Context) -> Result<Vec<EllipticPoint>, Error> {
        let curve = self.curve();
        let field = curve.field();
        let variable = Polynomial::x(field);
        let mut division = Division::new(curve, &variable);
        let mut points = vec![self.clone()];
        for (prime, exponent) in Factorization::new(n).primes {
            let [above, below] = division.multiplication(prime.to_u64().expect("it is small"), context)?;
            for _ in 0..exponent {
                let mut next = vec![];
                for point in &points {
                    let equation = match point.affine() {
                        Some([x, _]) => {
                            (&variable - Polynomial::constant(x)).mul_in(&below, context)? - &above
                        }
                        None => below.clone(),
                    };
                    next.extend(point.is_neutral().then(|| curve.zero()));
                    for (x, _) in equation.roots(context)? {
                        for lift in curve.lift_x_vartime(&x, context)? {
                            if lift.power(&prime, context)? == *point {
                                next.push(lift);
                            }
                        }
                    }
                    if next.len() as u64 > MAX_LISTED {
                        return Err(Error::TooManyPoints);
                    }
                }
                points = next;
            }
        }
        Ok(points)
    }

    /// Divides the coordinates in generators of the group's part at the primes of n. On the rest n is
    /// invertible.
    fn divide_in_group(
        &self,
        n: &BigUint,
        order: &BigUint,
        context: &Context,
    ) -> Result<Vec<EllipticPoint>, Error> {
        let curve = self.curve();
        let mut shared = Factorization::new(&n.gcd(order));
        shared.refine(Effort::Rho, None, context)?;
        if !shared.is_complete() {
            return Err(Error::TooManyPoints);
        }
        let group = Subgroup::at(&shared.primes, order);
        let size = product(&group.primes);
        let inverse = |value: &BigUint, modulus: &BigUint| value.modinv(modulus).unwrap_or_default();
        let part = self.power(&(&group.cofactor * inverse(&group.cofactor, &size)), context)?;
        let mut points = vec![(self - &part).power(&inverse(n, &group.cofactor), context)?];
        let generators = sums(curve, &group.generators(curve, context)?, &group.primes);
        let counts = generators.each_ref().map(|(_, order)| n.gcd(order));

        let coordinates = part.coordinates_vartime_in(
            [&generators[0].0, &generators[1].0],
            Some(&generators[0].1),
            context,
        )?;
        if coordinates.iter().zip(&counts).any(|(coordinate, count)| !coordinate.is_multiple_of(count)) {
            return Ok(vec![]);
        } else if counts.iter().product::<BigUint>() > MAX_LISTED.into() {
            return Err(Error::TooManyPoints);
        }
        for (((generator, order), count), coordinate) in generators.iter().zip(counts).zip(coordinates) {
            let quotient = coordinate / &count;
            let period = order / &count;
            let mut term =
                generator.power(&(quotient * inverse(&(n / &count), &period) % &period), context)?;
            let step = generator.power(&period, context)?;
            let mut next = vec![];
            for _ in 0..count.to_u64().expect("it is within the limit") {
                for point in &points {
                    context.advance(40.0 * curve.field().product_cycles())?;
                    next.push(point + &term);
                }
                term += &step;
            }
            points = next;
        }
        Ok(points)
    }
}

impl Point {
    /// All rational Q with n·Q = `self`, as in [`EllipticPoint::division_points_vartime`].
    pub fn division_points_vartime(&self, n: &BigUint, context: &Context) -> Result<Vec<Point>, Error> {
        let points = self.weierstrass().division_points_vartime(n, context)?;
        Ok(points.iter().map(|point| self.curve().full_point_unchecked(point.projective().clone())).collect())
    }
}

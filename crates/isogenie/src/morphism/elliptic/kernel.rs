//! Isogenies from their kernels: points, over the field or over an extension, and polynomials.

use isogenie_field::{Element, Embedding, Polynomial};
use num_bigint::BigUint;
use num_integer::Integer;

use super::EllipticMorphism;
use super::link::Kind;
use crate::curve::rank;
use crate::factors::Factors;
use crate::quotient::{
    Abscissa, Cubic, Kernel, MAX_POLYNOMIAL_DEGREE, Quotient, Ratio, TOO_LONG, neighbours,
};
use crate::{Context, EllipticCurve, EllipticXPoint, Error, Order, degree, factors};

impl EllipticCurve {
    /// Vélu's isogeny with the kernel that the points generate. It keeps a₁, a₂ and a₃, and is normalised.
    ///
    /// The points may lie on the twist, or on a [base change](EllipticCurve::base_change) of the curve if they generate
    /// a subgroup that is rational. A `degree` is checked, and spares the search for the points' orders. No prime
    /// factor of it may exceed 2^32.
    pub fn isogeny_vartime(
        &self,
        kernel: &[EllipticXPoint],
        degree: Option<&BigUint>,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        context.open_task(|context| {
            let widest = kernel.iter().map(EllipticXPoint::curve).max_by_key(|curve| curve.field().degree());
            let embedding = widest.map_or(Ok(None), |curve| self.embedding_into(curve, context))?;
            let curve =
                embedding.as_ref().map_or(Ok(self.clone()), |embedding| self.base_change(embedding))?;
            let abscissa = |point: &EllipticXPoint| match &embedding {
                _ if *point.curve() == curve => {
                    Ok(point.x().map(|x| curve.field().coerce(&x)).transpose()?)
                }
                Some(embedding) if point.curve() == self => Ok(point.x().map(|x| embedding.image(&x))),
                _ => Err(Error::DifferentCurves),
            };
            let abscissas = kernel.iter().map(abscissa).collect::<Result<Vec<Abscissa>, Error>>()?;
            let abscissas: Vec<_> = abscissas.into_iter().flatten().collect();
            let multiple = match degree {
                Some(degree) => {
                    // The points of the curve and of its twist together lie over the quadratic extension.
                    degree::check_size(
                        curve.field(),
                        &if abscissas.len() > 1 { degree.sqrt() } else { degree.clone() },
                    )?;
                    degree.clone()
                }
                None => kernel.iter().try_fold(BigUint::from(1u32), |multiple, point| {
                    Ok::<_, Error>(multiple.lcm(&point.order_vartime_in(None, context)?))
                })?,
            };
            let multiple = factors::factor(&multiple, Some(context))?;
            let descend = |embedding: &Embedding| {
                abscissas.iter().map(|x| embedding.preimage(x)).collect::<Option<Vec<_>>>()
            };
            let map = match embedding.as_ref().map(|embedding| (embedding, descend(embedding))) {
                None => self.generated(abscissas, &multiple, context)?,
                Some((_, Some(rational))) => self.generated(rational, &multiple, context)?,
                Some((embedding, None)) => self.descend_isogeny(
                    &curve.generated(abscissas.clone(), &multiple, context)?,
                    embedding,
                    context,
                )?,
            };
            match (degree, map.degree_vartime(context)?) {
                (Some(degree), found) if found != *degree => {
                    Err(Error::KernelOrder(format!("the kernel has {found} points")))
                }
                _ => Ok(map),
            }
        })
    }

    /// The isogeny for points that the product of `multiple` must kill. It is the order of a single one.
    fn generated(
        &self,
        mut points: Vec<Element>,
        multiple: &Factors,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        let not_killed =
            || Error::KernelOrder("the degree times a kernel point is not the point at infinity".into());
        let single = points.len() == 1;
        let mut map: Option<EllipticMorphism> = None;
        points.reverse();
        while let Some(generator) = points.pop() {
            let curve = map.as_ref().map_or(self, EllipticMorphism::codomain);
            let cubic = Cubic::from(curve);
            let order = match single && !multiple.is_empty() {
                true => multiple.clone(),
                false => {
                    cubic.order(&Ratio::finite(&generator), multiple, context)?.ok_or_else(not_killed)?
                }
            };
            let quotient = Quotient::new(&cubic, Kernel::Cyclic { generator, order }, context)?;
            points = points
                .iter()
                .filter_map(|x| quotient.image(x, context).transpose())
                .collect::<Result<_, _>>()?;
            let next = EllipticMorphism::velu(curve, quotient)?;
            map = Some(map.map_or(Ok(next.clone()), |map| map.then(&next))?);
        }
        Ok(map.unwrap_or_else(|| self.scalar_multiplication(1)))
    }

    /// The isogeny over this curve's field that `map`, a composition of Vélu's isogenies over an extension, comes from.
    fn descend_isogeny(
        &self,
        map: &EllipticMorphism,
        embedding: &Embedding,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        let descend = |h: &Polynomial| embedding.polynomial_preimage(h);
        let links = map.factors();
        let mut kernels = vec![];
        for (index, link) in links.iter().enumerate() {
            let Kind::Velu(quotient) = &link.list.first().kind else { unreachable!("a point is finite") };
            match quotient.polynomials(context)?.iter().map(descend).collect::<Option<Vec<_>>>() {
                Some(steps) => kernels.extend(steps),
                // Every subgroup of a rational cyclic group is rational, but in any other group one may not be.
                None if index + 1 == links.len() => return Err(Error::KernelNotRational),
                None => {
                    let rest = EllipticMorphism::chain(links[index..].iter().cloned().map(Ok))?;
                    kernels.push(
                        descend(&rest.kernel_polynomial_vartime(context)?).ok_or(Error::KernelNotRational)?,
                    );
                    break;
                }
            }
        }
        let mut curve = self.clone();
        EllipticMorphism::chain(kernels.into_iter().map(|h| {
            let step = curve.quotient_by(h, context)?;
            curve = step.codomain().clone();
            Ok(step)
        }))
    }

    /// The isogeny for a polynomial that is known to be a kernel polynomial.
    pub(super) fn quotient_by(&self, h: Polynomial, context: &Context) -> Result<EllipticMorphism, Error> {
        EllipticMorphism::velu(self, Quotient::new(&self.into(), Kernel::Polynomial(h), context)?)
    }

    /// Vélu's isogeny whose kernel's abscissas are the roots of a polynomial, each of them simple.
    ///
    /// Any other polynomial is refused. Over a field of more than 148 bits the test takes a fresh random point, and
    /// lets a wrong polynomial pass with probability below 2^−128.
    pub fn isogeny_from_polynomial_vartime(
        &self,
        kernel: &Polynomial,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        let field = self.field();
        let coefficients =
            kernel.coefficients().iter().map(|a| field.coerce(a)).collect::<Result<Vec<_>, _>>()?;
        match coefficients.len() {
            0 => return Err(Error::NotAKernel),
            1 => return Ok(self.scalar_multiplication(1)),
            len if len as u64 > MAX_POLYNOMIAL_DEGREE / 2 + 2 => return Err(TOO_LONG),
            _ => {}
        }
        let h = Polynomial::new(field, coefficients).monic();
        let quotient = context.open_task(|context| Quotient::checked(&self.into(), h, context))?;
        EllipticMorphism::velu(self, quotient.ok_or(Error::NotAKernel)?)
    }

    /// Vélu's isogeny for each rational subgroup of a prime order up to 251, sorted by their kernel polynomials.
    pub fn isogenies_of_prime_degree_vartime(
        &self,
        prime: u64,
        context: &Context,
    ) -> Result<Vec<EllipticMorphism>, Error> {
        if prime <= neighbours::MAX_PRIME && (prime < 2 || (2..prime).any(|k| prime % k == 0)) {
            return Err(Error::DegreeNotPrime(prime));
        }
        context.open_task(|context| {
            let mut kernels = neighbours::subgroups(&self.into(), prime, context)?;
            kernels.sort_by_cached_key(|h| h.coefficients().iter().rev().map(rank).collect::<Vec<_>>());
            kernels.into_iter().map(|h| self.quotient_by(h, context)).collect()
        })
    }
}

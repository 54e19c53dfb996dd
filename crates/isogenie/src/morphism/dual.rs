//! Dual isogenies.
//!
//! The kernel of the dual of φ is φ(E\[N\]). Its isogeny ends on a curve isomorphic to E, and of the 2, 4, 6
//! or 12 isomorphisms one makes the composition with φ the multiplication by N.

use isogenie_field::Element;
use num_bigint::BigUint;
use num_integer::Integer;

use super::{Factor, Isomorphism, Morphism, SAMPLES};
use crate::curve::Sampler;
use crate::factors::{Factors, product};
use crate::torsion::{full_order, proceed, supersingular_exponent};
use crate::{Error, Isogeny, IsogenyOptions, Monitor, MontgomeryCurve, XPoint, factors};

const ORDINARY: Error = Error::NotSupersingular("the dual of an isogeny whose degree does not divide 4");

/// On a supersingular curve each try succeeds with probability about 1/4 or more.
const TRIES: usize = 512;

impl Morphism {
    /// The dual: the map whose composition with this one is the multiplication by the degree.
    ///
    /// The curves must be supersingular, unless the degree of each factor divides 4.
    pub fn dual_vartime(&self, monitor: Option<&dyn Monitor>) -> Result<Morphism, Error> {
        let mut factors = vec![];
        for factor in self.0.iter().rev() {
            match factor {
                Factor::Isogeny(map) => factors.extend(Search::new(map, monitor).dual()?.0),
                Factor::Isomorphism(map) => factors.push(Factor::Isomorphism(map.inverse())),
            }
        }
        Ok(Morphism(factors))
    }
}

fn is_on_twist(point: &XPoint) -> bool {
    point.x().is_some_and(|x| !point.curve().cubic(&x).is_square_vartime())
}

struct Search<'a> {
    map: &'a Isogeny,
    monitor: Option<&'a dyn Monitor>,
    sampler: Sampler,
}

impl<'a> Search<'a> {
    fn new(map: &'a Isogeny, monitor: Option<&'a dyn Monitor>) -> Self {
        Search { map, monitor, sampler: Sampler::new(b"dual") }
    }

    fn isogeny(&self, kernel: &XPoint, degree: BigUint) -> Result<Morphism, Error> {
        let options = IsogenyOptions { monitor: self.monitor, ..IsogenyOptions::new() };
        let map = kernel.curve().isogeny(kernel, degree, &[], &options)?;
        map.check_untwisted()?;
        Ok(map.into())
    }

    fn dual(mut self) -> Result<Morphism, Error> {
        let (map, field) = (self.map, self.map.domain().field());
        map.check_untwisted()?;
        let factors = factors::factor(map.degree(), self.monitor)?;
        let (even, odd) = factors.split_at(usize::from(map.degree().is_even()));
        if even.is_empty() || field.degree() == 2 {
            // All of E[N] has rational abscissas, or at least a complement of the kernel has.
            match self.complete(None, factors.clone()) {
                Err(Error::NotSupersingular(_)) => {}
                dual => return dual,
            }
        }
        for kernel in self.even_kernels(even)? {
            match self
                .isogeny(&kernel, product(even))
                .and_then(|head| self.complete(Some(head), odd.to_vec()))
            {
                Err(error @ (Error::Interrupted | Error::MemoryLimit { .. })) => return Err(error),
                Err(_) => {}
                dual => return dual,
            }
        }
        Err(ORDINARY)
    }

    /// Generators of the cyclic subgroups of order 2^e on the codomain and its twist, among which is the even
    /// part of the dual's kernel. Over Fp that part need not be the image of a rational abscissa.
    fn even_kernels(&mut self, even: &[(u64, u32)]) -> Result<Vec<XPoint>, Error> {
        let (curve, &[(_, exponent)]) = (self.map.codomain(), even) else { return Ok(vec![]) };
        let (field, roots) = (curve.field(), curve.two_torsion());
        if exponent == 1 {
            return roots.iter().map(|root| curve.x_point(root)).collect();
        }
        let mut generators = vec![];
        if exponent == 2 {
            // The halves of (t, 0) have x = t ± √f′(t), and f′(t) is t² − 1 unless t = 0.
            for t in &roots {
                let gap = if t.is_zero().declassify() { field.one() } else { t.square() - field.one() };
                for half in gap.sqrt_vartime().into_iter().flat_map(|gap| [t + &gap, t - gap]) {
                    generators.push(curve.x_point(&half)?);
                }
            }
        } else if field.degree() == 1 && curve.is_supersingular_vartime() {
            // The kernel and the dual's lie on opposite twists. The group there is cyclic or Z/2 × cyclic, so
            // its subgroups of this order differ by a point of order 2.
            let (twist, size) = (!is_on_twist(self.map.kernel()), field.characteristic() + 1u32);
            let two_part = BigUint::from(1u32) << size.trailing_zeros().unwrap_or(0);
            for _ in 0..TRIES {
                let Some(point) = self.point(curve, twist)? else { continue };
                let point = point.multiply(&(&size / &two_part));
                let cofactor = point.order_vartime(&two_part, self.monitor)? >> exponent;
                if let Some(x) = point.multiply(&cofactor).x() {
                    let translate = |t: &Element| match t.is_zero().declassify() {
                        true => [field.one(), x.clone()],
                        false => [t * &x - field.one(), &x - t],
                    };
                    generators.push(curve.x_point(&x)?);
                    generators.extend(roots.iter().map(|t| curve.point_unchecked(translate(t))));
                    break;
                }
            }
        }
        Ok(generators)
    }

    /// The next sample, if it lies on the wanted twist.
    fn point(&mut self, curve: &MontgomeryCurve, twist: bool) -> Result<Option<XPoint>, Error> {
        proceed(self.monitor)?;
        Ok(Some(self.sampler.x_point(curve)).filter(|point| is_on_twist(point) == twist))
    }

    /// The dual, from its first part and the factors of its degree that are still missing. Each round maps
    /// a point of E\[N\], and takes the primes for which the image generates the kernel.
    fn complete(&mut self, mut dual: Option<Morphism>, mut missing: Factors) -> Result<Morphism, Error> {
        let (map, curve) = (self.map, self.map.domain());
        let (field, p, guessed) = (curve.field(), curve.field().characteristic(), dual.is_some());
        let twist = is_on_twist(map.kernel()) == (field.degree() == 2);
        let exponent = match (field.degree(), twist) {
            (1, _) => p + 1u32,
            (_, false) => supersingular_exponent(field),
            (_, true) => p + p - supersingular_exponent(field),
        };
        for _ in 0..TRIES {
            if missing.is_empty() {
                let dual =
                    dual.unwrap_or(Isomorphism::new(map.codomain(), &field.one(), &field.zero())?.into());
                return self.normalise(dual, guessed);
            }
            let (Some(point), order) = (self.point(curve, twist)?, product(&missing)) else { continue };
            let point = point.multiply(&(&exponent / &order));
            if !exponent.is_multiple_of(&order) || !point.multiply(&order).is_zero().declassify() {
                break;
            }
            let mut image = map.evaluate_all(&[point], self.monitor)?;
            if let Some(dual) = &dual {
                image = dual.evaluate_all(&image, self.monitor)?;
            }
            let [found, rest] = full_order(&image[0], &missing);
            if !found.is_empty() {
                let next = self.isogeny(&image[0].multiply(&product(&rest)), product(&found))?;
                dual = Some(dual.map_or(Ok(next.clone()), |dual| dual.then(&next))?);
            }
            missing = rest;
        }
        Err(ORDINARY)
    }

    /// `candidate` followed by the isomorphism that makes it the dual, if there is one. A `guessed` kernel may
    /// be wrong, so it has to pass every sample.
    ///
    /// One point of a large order decides. If N kills nearly all points, as N = p + 1 does, then abscissas
    /// on the twist decide up to sign, and the adjointness under the Weil pairing gives the sign.
    fn normalise(&mut self, candidate: Morphism, guessed: bool) -> Result<Morphism, Error> {
        let (map, curve, monitor) = (self.map, self.map.domain(), self.monitor);
        let (mut endings, degree) = (candidate.codomain().isomorphisms_vartime(curve)?, map.degree());
        let exponent = supersingular_exponent(curve.field());
        for _ in 0..SAMPLES {
            let (abscissa, point) = (self.sampler.x_point(curve), self.sampler.point(curve));
            let (x_multiple, multiple) = (abscissa.multiply(degree), point.multiply(degree));
            let x_image = candidate.evaluate_all(&map.evaluate_all(&[abscissa], monitor)?, monitor)?;
            let forward = map.evaluate_points(std::slice::from_ref(&point), monitor)?;
            let image = candidate.evaluate_points(&forward, monitor)?;
            endings.retain(|ending| {
                ending.map_x(&x_image[0]).as_ref() == Ok(&x_multiple)
                    && ending.map(&image[0]).as_ref() == Ok(&multiple)
            });
            if endings.len() > 1 && curve.field().degree() == 2 {
                let other = self.sampler.point(map.codomain());
                let back = candidate.evaluate_points(std::slice::from_ref(&other), monitor)?;
                if let Ok(value) = forward[0].weil_pairing_vartime(&other, &exponent) {
                    let pairing =
                        |ending: &Isomorphism| point.weil_pairing_vartime(&ending.map(&back[0])?, &exponent);
                    endings.retain(|ending| !pairing(ending).is_ok_and(|found| found != value));
                }
            }
            if endings.is_empty() || endings.len() == 1 && !guessed {
                break;
            }
        }
        candidate.then(&endings.into_iter().next().ok_or(ORDINARY)?.into())
    }
}

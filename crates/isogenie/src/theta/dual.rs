//! Duals and equality of isogenies between products.
//!
//! A kernel determines an isogeny up to an isomorphism of its codomain. That is found from the images of a few
//! points, first on the x-lines and then for the signs.

use isogenie_context::Context;
use isogenie_field::Element;
use num_bigint::BigUint;

use super::coordinates::ThetaPoint;
use super::isogeny::ProductIsogeny;
use super::kummer::Kummer;
use super::lift::{Anchor, candidates};
use super::options::ProductOptions;
use super::route::{End, Factor};
use crate::curve::Sampler;
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// The points on which two isogenies with one kernel and one codomain are compared.
const COMPARISONS: usize = 64;

/// A point of the domain, and the image that it must have on one factor.
pub(super) type Sample = ([Point; 2], Point);

/// Whether points of order 2^exponent are a basis of that torsion.
fn is_basis<const N: usize>(
    points: [&[Point; N]; 2],
    exponent: usize,
    context: &Context,
) -> Result<bool, Error> {
    let half = BigUint::from(1u32) << (exponent - 1);
    let halves = |point: &[Point; N]| {
        point.iter().map(|part| part.x_point().multiply_in(&half, context)).collect::<Result<Vec<_>, _>>()
    };
    let halves = [halves(points[0])?, halves(points[1])?];
    let is_zero = |point: &Vec<XPoint>| point.iter().all(|part| part.is_zero().declassify());
    Ok(!halves.iter().any(is_zero) && halves[0] != halves[1])
}

impl ProductIsogeny {
    /// The dual: the isogeny back to the domain whose composition with [`ProductIsogeny::evaluate_points`] is the
    /// multiplication by 2^n.
    ///
    /// The 2^n-torsion of the domain must be rational, which it is if the first step is a gluing. Some rational
    /// point of each curve must have an order that does not divide 2^(n+1).
    pub fn dual_vartime(&self, context: &Context) -> Result<ProductIsogeny, Error> {
        let back = self.quotient_by_image(context)?;
        let degree = BigUint::from(1u32) << self.length();
        let fit = |side: usize| {
            let sample = |pair: [Point; 2]| {
                let multiple = pair[side].multiply_in(&degree, context)?;
                Ok((self.lift(&[pair], context)?.swap_remove(0), multiple))
            };
            let fault =
                Error::MapLimit("the curves have too few rational points to tell the dual from its negative");
            back.fit(&self.domain()[side], candidates(self.domain()).map(sample), context)?.ok_or(fault)
        };
        let [(first, first_sample), (second, second_sample)] = [fit(0)?, fit(1)?];
        let mut dual = back.onto([first, second], context)?;
        let images = dual.lift::<2>(&[first_sample.0, second_sample.0], context)?;
        dual.negated = [images[0][0] != first_sample.1, images[1][1] != second_sample.1];
        Ok(dual)
    }

    /// An isogeny with the dual's kernel, which is the image of the 2^n-torsion.
    pub(super) fn quotient_by_image(&self, context: &Context) -> Result<ProductIsogeny, Error> {
        let codomain = self.codomain()?;
        let n = self.length();
        let zeros = self.domain().each_ref().map(MontgomeryCurve::zero);
        let on =
            |side: usize, point: &Point| [0, 1].map(|k| if k == side { point } else { &zeros[k] }.clone());
        let options = ProductOptions::new().context(*context);
        let [p, q] = self.generators.each_ref().map(|[first, _]| [first.clone()]);
        if is_basis([&p, &q], n + 2 * usize::from(self.extra_torsion), context)? {
            // The kernel is a graph, so the first curve's torsion maps onto the whole image.
            let images = self.lift(&[on(0, &p[0]), on(0, &q[0])], context)?;
            let generators = [images[0].clone(), images[1].clone()];
            return ProductIsogeny::new(
                codomain,
                &generators,
                n,
                &[],
                &options.extra_torsion(self.extra_torsion),
            );
        }
        let mut basis = Vec::new();
        for (side, curve) in self.domain().iter().enumerate() {
            basis.extend(
                curve
                    .torsion_basis_vartime(&(BigUint::from(1u32) << n), Some(context))?
                    .map(|point| on(side, &point)),
            );
        }
        let images = self.lift(&basis, context)?;
        for (p, q) in (0..4).flat_map(|i| (0..i).map(move |j| (j, i))).map(|(i, j)| (&images[i], &images[j]))
        {
            if is_basis([p, q], n, context)? {
                return ProductIsogeny::new(
                    codomain,
                    &[p.clone(), q.clone()],
                    n,
                    &[],
                    &options.extra_torsion(false),
                );
            }
        }
        // Four generators of a group (Z/2^n)² hold a basis, so the kernel was never tested.
        Err(Error::NotIsotropic)
    }

    /// The one factor and model on `curve` that gives the samples their abscissas, and a sample that tells its sign.
    pub(super) fn fit(
        &self,
        curve: &MontgomeryCurve,
        samples: impl Iterator<Item = Result<Sample, Error>>,
        context: &Context,
    ) -> Result<Option<(Factor, Sample)>, Error> {
        let [first, second] = self.route.factors()?;
        let mut models = [first.maps_onto(curve, context)?, second.maps_onto(curve, context)?].concat();
        let mut signed = None;
        for sample in samples {
            let (pair, expected) = sample?;
            let point = std::iter::once(Kummer::from_pair(&pair));
            let image = self.route.evaluate(self.field(), point, |image| image, context)?.swap_remove(0);
            models.retain(|model| model.abscissa(&image) == expected.x_point());
            if expected != -&expected {
                signed = Some((pair, expected));
            }
            if models.is_empty() || models.len() == 1 && signed.is_some() {
                return Ok(models.pop().zip(signed));
            }
        }
        Ok(None)
    }

    /// Whether two isogenies are the same map: whether they have the same domain, kernel and codomain, and agree on
    /// points of the domain and of its twist. Two that differ by an automorphism of the codomain, such as a sign on
    /// one factor, are not equal.
    pub fn equals_vartime(&self, other: &ProductIsogeny, context: &Context) -> Result<bool, Error> {
        let same_codomain =
            self.codomain().ok() == other.codomain().ok() && self.jacobian().ok() == other.jacobian().ok();
        if self.domain() != other.domain() || self.length() != other.length() || !same_codomain {
            return Ok(false);
        }
        let kernel = other.kernel();
        let kills_kernel = match self.is_split() {
            true => self
                .evaluate_all_in(&kernel, context)?
                .iter()
                .flatten()
                .all(|image| image.is_zero().declassify()),
            false => self.evaluate_kummer(&kernel, context)?.iter().all(|image| image.is_zero()),
        };
        if !kills_kernel {
            return Ok(false);
        }
        // The rational points may all lie in the kernel, or where an automorphism acts trivially.
        let points = self.kummer_points(context)?;
        let [ours, theirs] = [self.fingerprint(&points, context)?, other.fingerprint(&points, context)?];
        Ok(ours == theirs)
    }

    /// Reproducible points of the Kummer surface of the domain, which has those of the twist too.
    fn kummer_points(&self, context: &Context) -> Result<Vec<Kummer<Element>>, Error> {
        let field = self.field();
        let mut sampler = Sampler::new(b"product comparison");
        let mut points = Vec::new();
        while points.len() < COMPARISONS {
            context.poll()?;
            let [x, u] = [sampler.element(field), sampler.element(field)];
            let square = self.domain()[0].cubic(&x) * self.domain()[1].cubic(&u);
            let point = |w| Kummer::from_sides([[x, field.one()], [u, field.one()]], w);
            points.extend(square.sqrt_vartime_in(context)?.map(point));
        }
        Ok(points)
    }

    /// The affine coordinates of the images of some points, and the ordinates that fix the signs.
    fn fingerprint(
        &self,
        points: &[Kummer<Element>],
        context: &Context,
    ) -> Result<Vec<Option<Element>>, Error> {
        let field = self.field();
        let own = |x: &Element| field.coerce(x).expect("the domains are equal");
        let points = points.iter().map(|point| {
            Kummer::from_sides([0, 1].map(|side| point.side(side).each_ref().map(own)), own(&point.w))
        });
        if let End::Jacobian(_) = self.route.end {
            let read = |image: Kummer<Element>| image.coordinates.hadamard().normalised_vartime().0;
            return Ok(self
                .route
                .evaluate(field, points, read, context)?
                .into_iter()
                .flatten()
                .map(Some)
                .collect());
        }
        let mut values: Vec<_> =
            self.route.abscissas(points, context)?.iter().flatten().map(XPoint::x).collect();
        for (anchor, negated) in self.anchors(context)?.iter().zip(self.negated) {
            if let Anchor::Signed(signed) = anchor {
                values.push(signed.1.affine().map(|[_, y]| if negated { -y } else { y }));
            }
        }
        Ok(values)
    }
}

/// [`ProductIsogeny::equals_vartime`].
impl PartialEq for ProductIsogeny {
    fn eq(&self, other: &Self) -> bool {
        self.equals_vartime(other, &Context::new()).expect("a few images fit the default budget")
    }
}

impl Eq for ProductIsogeny {}

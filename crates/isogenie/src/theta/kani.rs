//! An isogeny of curves from its images on torsion, by Kani's lemma.
//!
//! Let φ: E → E′ have the odd degree d, and let ψ: E → A have degree 2^n − d. The points (φ(P), ψ(P)) for P in E[2^n]
//! are the kernel of an isogeny E′ × A → E × F whose first component is (R, S) ↦ φ̂(R) + ψ̂(S). Its dual has φ as the
//! part from E to E′.

use std::fmt;
use std::sync::Arc;

use isogenie_context::Context;
use num_bigint::BigUint;

use super::dual::is_basis;
use super::isogeny::ProductIsogeny;
use super::kummer::Kummer;
use super::lift::witnesses;
use super::options::ProductOptions;
use super::plan::check_length;
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// An isogeny of any odd degree, known by the images of a basis of the 2^n-torsion. Cloning is cheap.
///
/// ```
/// use isogenie::theta::KaniIsogeny;
/// use isogenie::{Context, Field, IsogenyOptions, MontgomeryCurve};
///
/// // 2^3 = 3 + 5.
/// let curve = MontgomeryCurve::new(&Field::builder(479).quadratic().build()?.element(6))?;
/// let isogeny = |degree: u32| {
///     let [kernel, _] = curve.torsion_basis_vartime(&degree.into(), None)?;
///     curve.isogeny(&kernel.x_point(), degree, &[], &IsogenyOptions::new())
/// };
/// let [phi, psi] = [isogeny(3)?, isogeny(5)?];
/// let basis = curve.torsion_basis_vartime(&8u32.into(), None)?;
/// let images: [_; 2] = phi.evaluate_points(&basis, None)?.try_into().unwrap();
/// let auxiliary: [_; 2] = psi.evaluate_points(&basis, None)?.try_into().unwrap();
///
/// let context = &Context::new();
/// let again = KaniIsogeny::new_vartime(&3u32.into(), &basis, &images, &auxiliary, 3, context)?;
/// let point = [curve.random_point(b"seed")];
/// assert_eq!(again.evaluate_points(&point, context)?, phi.evaluate_points(&point, None)?);
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct KaniIsogeny {
    diamond: Arc<Diamond>,
    is_dual: bool,
}

struct Diamond {
    degree: BigUint,
    /// The basis, its images, and its images under the auxiliary isogeny.
    data: [[Point; 2]; 3],
    /// The isogenies whose parts between the first factors are φ, and its dual.
    maps: [ProductIsogeny; 2],
}

/// The e for which a point has order 2^e.
fn exponent(point: &Point, context: &Context) -> Result<usize, Error> {
    let field = point.curve().field();
    let mut multiple = point.x_point();
    for exponent in (0..).take_while(|&exponent| exponent == 0 || check_length(field, exponent).is_ok()) {
        if multiple.is_zero().declassify() {
            return Ok(exponent);
        }
        multiple = multiple.multiply_in(&2u32.into(), context)?;
    }
    Err(Error::NoIsogeny("the order of the basis is not a power of 2"))
}

/// The two points on the curve of the first.
fn on_one_curve([p, q]: &[Point; 2], like: &MontgomeryCurve) -> Result<[Point; 2], Error> {
    let [a, d] = p.curve().edwards().each_ref().map(|x| like.field().coerce(x));
    let curve = MontgomeryCurve::from_edwards([a?, d?])?;
    Ok([curve.own_point(p)?, curve.own_point(q)?])
}

/// The isogeny, followed by the isomorphism that makes its part between the first factors send one basis to another.
fn restricted(
    map: &ProductIsogeny,
    basis: &[Point; 2],
    images: &[Point; 2],
    context: &Context,
) -> Result<ProductIsogeny, Error> {
    let fault = Error::NoIsogeny("the quotient of the product has no factor with these images");
    let pair = |point: &Point| [point.clone(), map.domain()[1].zero()];
    let with_sum = |[p, q]: &[Point; 2]| [p.clone(), q.clone(), p + q];
    let samples =
        with_sum(basis).into_iter().zip(with_sum(images)).map(|(point, image)| Ok((pair(&point), image)));
    let (first, _) = map.fit(images[0].curve(), samples, context)?.ok_or(fault.clone())?;

    // The other factor must hold full points too, for the kernel of the dual.
    let factors = map.route.factors()?;
    let other = usize::from(factors[0].source == first.source);
    let witness = &witnesses(map.domain(), &map.route, context)?[other];
    let second = factors[other].models(context)?.into_iter().find(|model| model.holds(witness.as_ref()));
    let mut fitted = map.onto([first, second.ok_or(Error::NotRational)?], context)?;

    let found = fitted.lift::<1>(&basis.each_ref().map(pair), context)?.concat();
    fitted.negated[0] = found != images;
    if fitted.negated[0] && found != images.each_ref().map(|image| -image) { Err(fault) } else { Ok(fitted) }
}

impl KaniIsogeny {
    /// The isogeny of this odd `degree` that sends `basis` to `images`. The basis has order 2^e for some e ≥ n, and
    /// at least 4; e ≥ n + 2 is fastest. The points `auxiliary` are its images under any isogeny of degree
    /// 2^n − `degree` from the same curve. Data that describe no isogeny are [`Error::NoIsogeny`].
    pub fn new_vartime(
        degree: &BigUint,
        basis: &[Point; 2],
        images: &[Point; 2],
        auxiliary: &[Point; 2],
        n: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let domain = basis[0].curve();
        check_length(domain.field(), n)?;
        if !degree.bit(0) || degree.bits() > n as u64 {
            return Err(Error::NoIsogeny("the degree must be odd and below 2^n"));
        }
        let data =
            [on_one_curve(basis, domain)?, on_one_curve(images, domain)?, on_one_curve(auxiliary, domain)?];
        let maps = context.open_task(|context| Self::embed(degree, &data, n, context))?;
        Ok(KaniIsogeny { diamond: Arc::new(Diamond { degree: degree.clone(), data, maps }), is_dual: false })
    }

    fn embed(
        degree: &BigUint,
        data: &[[Point; 2]; 3],
        n: usize,
        context: &Context,
    ) -> Result<[ProductIsogeny; 2], Error> {
        let [basis, images, auxiliary] = data;
        let e = exponent(&basis[0], context)?;
        if e < n.max(2) {
            return Err(Error::NoIsogeny("the order of the basis must be at least 2^n, and at least 4"));
        }
        let order = BigUint::from(1u32) << e;
        let times = |[p, q]: &[Point; 2], k: &BigUint| {
            Ok::<_, Error>([p.multiply_in(k, context)?, q.multiply_in(k, context)?])
        };
        for [p, q] in data {
            let killed =
                times(&[p.clone(), q.clone()], &order)?.iter().all(|point| point.is_zero().declassify());
            if !killed || !is_basis([&[p.clone()], &[q.clone()]], e, context)? {
                return Err(Error::NoIsogeny("each pair of points must be a basis of the same torsion"));
            }
        }
        // Without this test, the images under an isogeny of degree 2^n − d would pass as well.
        let pairing = |[p, q]: &[Point; 2]| p.weil_pairing_vartime(q, &order);
        if pairing(basis)?.pow_in(degree, context)? != pairing(images)? {
            return Err(Error::NoIsogeny("the Weil pairing of the images does not fit the degree"));
        }

        let extra_torsion = e >= n + 2;
        let cofactor = BigUint::from(1u32) << (e - n - 2 * usize::from(extra_torsion));
        let [[p, q], [r, s]] = [times(images, &cofactor)?, times(auxiliary, &cofactor)?];
        let product = [p.curve().clone(), r.curve().clone()];
        let options = ProductOptions::new().extra_torsion(extra_torsion).context(*context);
        let backward = match ProductIsogeny::new(&product, &[[p, r], [q, s]], n, &[], &options) {
            Err(Error::NotIsotropic) => Err(Error::NoIsogeny("the two degrees do not add up to 2^n")),
            Ok(map) if !map.is_split() => Err(Error::NoIsogeny("the quotient of the product is a Jacobian")),
            result => result,
        }?;
        let backward = restricted(&backward, images, &times(basis, degree)?, context)?;
        let forward = backward.quotient_by_image(context)?;
        Ok([restricted(&forward, basis, images, context)?, backward])
    }

    fn map(&self) -> &ProductIsogeny {
        &self.diamond.maps[usize::from(self.is_dual)]
    }

    /// The curve it starts from.
    pub fn domain(&self) -> &MontgomeryCurve {
        self.diamond.data[usize::from(self.is_dual)][0].curve()
    }

    /// The curve it ends on.
    pub fn codomain(&self) -> &MontgomeryCurve {
        self.diamond.data[usize::from(!self.is_dual)][0].curve()
    }

    /// The degree.
    pub fn degree(&self) -> &BigUint {
        &self.diamond.degree
    }

    /// The dual, which costs nothing.
    #[must_use]
    pub fn dual(&self) -> KaniIsogeny {
        KaniIsogeny { diamond: self.diamond.clone(), is_dual: !self.is_dual }
    }

    /// The basis, the images, the auxiliary images and n, and whether it is the dual of the isogeny that they describe.
    #[doc(hidden)]
    pub fn arguments(&self) -> (&[[Point; 2]; 3], usize, bool) {
        (&self.diamond.data, self.map().length(), self.is_dual)
    }

    /// The images of points of the domain or of its twist.
    pub fn evaluate_all(&self, points: &[XPoint], context: &Context) -> Result<Vec<XPoint>, Error> {
        let field = self.domain().field();
        let points = points.iter().map(|point| self.domain().own(point)).collect::<Result<Vec<_>, _>>()?;
        // With infinity on the second curve, the product of the ordinates plays no part.
        let pairs = points.iter().map(|point| {
            Kummer::from_sides([point.projective().clone(), [field.one(), field.zero()]], field.zero())
        });
        Ok(self.map().route.abscissas(pairs, context)?.into_iter().map(|[image, _]| image).collect())
    }

    /// The images of full points. Each costs two abscissas.
    pub fn evaluate_points(&self, points: &[Point], context: &Context) -> Result<Vec<Point>, Error> {
        let zero = self.map().domain()[1].zero();
        let pair = |point| Ok([self.domain().own_point(point)?, zero.clone()]);
        Ok(self
            .map()
            .lift::<1>(&points.iter().map(pair).collect::<Result<Vec<_>, Error>>()?, context)?
            .concat())
    }
}

impl fmt::Debug for KaniIsogeny {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "isogeny of degree {} from {:?} to {:?}, by its torsion images",
            self.degree(),
            self.domain(),
            self.codomain()
        )
    }
}

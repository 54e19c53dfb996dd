//! An isogeny of curves from its images on torsion, by Kani's lemma.
//!
//! Let φ: E → E′ have the odd degree d, and let ψ: E → A have degree 2^n − d. The points (φ(P), ψ(P)) for P in E[2^n]
//! are the kernel of an isogeny E′ × A → E × F whose first component is (R, S) ↦ φ̂(R) + ψ̂(S). Its dual has φ as the
//! part from E to E′.

use std::sync::Arc;

use isogenie_context::Context;
use isogenie_field::{Element, Embedding};
use num_bigint::BigUint;

use super::isogeny::ProductIsogeny;
use super::kummer::Kummer;
use super::lift::witnesses;
use super::options::ProductOptions;
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// An isogeny of odd degree above 1 between Montgomery curves, or its dual. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct KaniIsogeny {
    diamond: Arc<Diamond>,
    pub is_dual: bool,
}

struct Diamond {
    degree: BigUint,
    /// The basis, its images, and its images under the auxiliary isogeny.
    data: [[Point; 2]; 3],
    /// They have order 2^exponent.
    exponent: usize,
    /// The isogenies whose parts between the first factors are φ, and its dual.
    maps: [ProductIsogeny; 2],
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
    /// The isogeny from a basis of order 2^e, its images, and its images under an isogeny of degree 2^n − `degree`,
    /// where n ≤ e. The caller has tested the order of the basis, and that the Weil pairings fit the degrees.
    pub fn new_vartime(
        degree: &BigUint,
        data: [[Point; 2]; 3],
        e: usize,
        n: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let [basis, images, auxiliary] = &data;
        let times = |[p, q]: &[Point; 2], k: &BigUint| {
            Ok::<_, Error>([p.multiply_in(k, context)?, q.multiply_in(k, context)?])
        };
        let extra_torsion = e >= n + 2;
        let cofactor = BigUint::from(1u32) << (e - n - 2 * usize::from(extra_torsion));
        let [[p, q], [r, s]] = [times(images, &cofactor)?, times(auxiliary, &cofactor)?];
        let product = [p.curve().clone(), r.curve().clone()];
        let options = ProductOptions::new().extra_torsion(extra_torsion).context(*context);
        let backward = ProductIsogeny::new(&product, &[[p, r], [q, s]], n, &[], &options)?;
        if !backward.is_split() {
            return Err(Error::NoIsogeny(
                "their graph is the kernel of an isogeny to a Jacobian, not to a product",
            ));
        }
        let backward = restricted(&backward, images, &times(basis, degree)?, context)?;
        // The part that sends the basis to its images has a degree of at most 2^n, which the pairing then fixes.
        let forward = restricted(&backward.quotient_by_image(context)?, basis, images, context)?;
        let diamond = Diamond { degree: degree.clone(), data, exponent: e, maps: [forward, backward] };
        Ok(KaniIsogeny { diamond: Arc::new(diamond), is_dual: false })
    }

    /// The same map over an extension, whose chains are computed again.
    pub fn base_change_vartime(&self, embedding: &Embedding, context: &Context) -> Result<Self, Error> {
        let moved = |pair: &[Point; 2]| {
            let curve = pair[0].curve().base_change(embedding)?;
            let coordinates = |point: &Point| point.projective().each_ref().map(|a| embedding.image(a));
            Ok::<_, Error>(pair.each_ref().map(|point| curve.full_point_unchecked(coordinates(point))))
        };
        let [basis, images, auxiliary] = self.data().each_ref().map(moved);
        let data = [basis?, images?, auxiliary?];
        let map =
            Self::new_vartime(self.degree(), data, self.diamond.exponent, self.map().length(), context)?;
        Ok(KaniIsogeny { is_dual: self.is_dual, ..map })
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
    pub fn dual(&self) -> KaniIsogeny {
        KaniIsogeny { diamond: self.diamond.clone(), is_dual: !self.is_dual }
    }

    /// The basis, its images and its auxiliary images. For a dual they are those of the isogeny itself.
    pub fn data(&self) -> &[[Point; 2]; 3] {
        &self.diamond.data
    }

    /// The factor by which it multiplies the invariant differential: (dX/dx)·y/Y at any point whose image is (X, Y).
    pub fn differential_vartime(&self, context: &Context) -> Result<Element, Error> {
        let point = &self.data()[usize::from(self.is_dual)][0];
        let image = self.evaluate_points(std::slice::from_ref(point), context)?.swap_remove(0);
        let [[x, y], [_, ordinate]] =
            [point, &image].map(|point| point.affine().expect("its order is at least 4"));
        Ok(self.map().route.slope_vartime(&x, context)? * y * ordinate.invert_vartime())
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

//! Isogenies from products of elliptic curves.

use std::fmt;
use std::sync::Arc;

use isogenie_context::{Context, Monitor};
use isogenie_field::Field;
use num_bigint::BigUint;
use once_cell::race::OnceBox;

use super::jacobian::{Jacobian, KummerPoint};
use super::kummer::Kummer;
use super::lift::{self, Anchor};
use super::models::arrange;
use super::options::ProductOptions;
use super::plan::Plan;
use super::route::{Factor, Route, reserve};
use crate::{EllipticPoint, Error, MontgomeryCurve, Point, TwistedMontgomeryCurve, XPoint};

/// A (2^n, 2^n)-isogeny from a product of two curves.
///
/// The codomain's factors come in no particular order. A factor may be the quadratic twist of its Montgomery curve,
/// which [`ProductIsogeny::twisted_factors_vartime`] tells; for supersingular curves over Fp² with
/// p ≡ 3 (mod 4) it never is.
/// [`ProductIsogeny::with_codomain_vartime`] chooses the order and the models.
///
/// ```
/// use isogenie::theta::{ProductIsogeny, ProductOptions};
/// use isogenie::{Field, MontgomeryCurve};
///
/// let field = Field::builder(31).quadratic().build()?;
/// let curve = MontgomeryCurve::new(&field.zero())?;
/// let two_torsion = |x| curve.point(&field.pair(0, x)?, &field.zero());
/// let p = two_torsion(0)?;
/// let q = two_torsion(1)?;
///
/// // The diagonal of E[2] × E[2] is the kernel of (R, S) ↦ (R + S, R − S).
/// let domain = [curve.clone(), curve.clone()];
/// let kernel = [[p.clone(), p], [q.clone(), q]];
/// let phi = ProductIsogeny::new(&domain, &kernel, 1, &[], &ProductOptions::new().extra_torsion(false))?;
/// assert!(phi.codomain()?.iter().all(|factor| factor.j_invariant() == curve.j_invariant()));
/// assert!(phi.evaluate(&kernel[0])?.iter().all(|image| image.is_zero().declassify()));
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct ProductIsogeny {
    domain: [MontgomeryCurve; 2],
    pub(super) generators: [[Point; 2]; 2],
    pub(super) extra_torsion: bool,
    n: usize,
    pub(super) route: Route,
    codomain: Option<[MontgomeryCurve; 2]>,
    images: Vec<[XPoint; 2]>,
    /// Found when full points are first mapped.
    anchors: Arc<OnceBox<[Anchor; 2]>>,
    /// Whether the sign on each factor is opposite to its anchor's.
    pub(super) negated: [bool; 2],
}

fn own_pair([first, second]: &[MontgomeryCurve; 2], pair: &[Point; 2]) -> Result<[Point; 2], Error> {
    Ok([first.own_point(&pair[0])?, second.own_point(&pair[1])?])
}

impl ProductIsogeny {
    /// The isogeny below the two `generators`, each a point of the first curve and one of the second, with the
    /// images of `points`. A codomain that is not a product is no error until it is asked for.
    pub fn new(
        domain: &[MontgomeryCurve; 2],
        generators: &[[Point; 2]; 2],
        n: usize,
        points: &[[Point; 2]],
        options: &ProductOptions,
    ) -> Result<Self, Error> {
        let field = domain[0].field();
        let [a, d] = domain[1].edwards();
        let domain =
            [domain[0].clone(), MontgomeryCurve::from_edwards([field.coerce(a)?, field.coerce(d)?])?];
        let plan = Plan::new(field, n, points.len(), options)?;
        let generators = [own_pair(&domain, &generators[0])?, own_pair(&domain, &generators[1])?];
        // A step keeps four elements.
        let context = &reserve(&options.context, field, 4 * n)?;
        let points = own_pairs(&domain, points, context)?;
        let route = Route::from_product(&domain, &generators, n, &plan, options, context)?;
        let codomain = route.curves();
        let images = match codomain.is_some() && !points.is_empty() {
            true => route.abscissas(points.iter().map(Kummer::from_pair), context)?,
            false => Vec::new(),
        };
        let extra_torsion = options.extra_torsion;
        let anchors = Arc::default();
        Ok(ProductIsogeny {
            domain,
            generators,
            extra_torsion,
            n,
            route,
            codomain,
            images,
            anchors,
            negated: [false; 2],
        })
    }

    /// The curves it starts from.
    pub fn domain(&self) -> &[MontgomeryCurve; 2] {
        &self.domain
    }

    pub(super) fn field(&self) -> &Field {
        self.domain[0].field()
    }

    /// n, the number of (2,2)-isogenies.
    pub fn length(&self) -> usize {
        self.n
    }

    /// Two generators of the kernel, which have order 2^n.
    pub fn kernel(&self) -> [[Point; 2]; 2] {
        let cofactor = BigUint::from(if self.extra_torsion { 4u32 } else { 1 });
        self.generators.each_ref().map(|pair| pair.each_ref().map(|point| point.multiply(&cofactor)))
    }

    /// Whether the codomain is a product of curves.
    pub fn is_split(&self) -> bool {
        self.codomain.is_some()
    }

    /// Whether the fast, constant-time path applied.
    pub fn is_generic(&self) -> bool {
        self.route.generic
    }

    /// Whether [`ProductOptions::stepwise`] would give the same models.
    #[doc(hidden)]
    pub fn is_stepwise(&self) -> bool {
        !self.route.resumed
    }

    /// The curves it ends on, or [`Error::NotSplit`].
    pub fn codomain(&self) -> Result<&[MontgomeryCurve; 2], Error> {
        self.codomain.as_ref().ok_or(Error::NotSplit)
    }

    /// The same isogeny, followed by an isomorphism that makes each factor the `wanted` curve, where one is given.
    /// It is [`Error::NoSuchFactor`] if there is none over the field. Of several, the choice is reproducible.
    pub fn with_codomain_vartime(
        &self,
        wanted: [Option<&MontgomeryCurve>; 2],
        context: &Context,
    ) -> Result<Self, Error> {
        self.with_twisted_codomain_vartime(wanted, [false; 2], context)
    }

    /// [`ProductIsogeny::with_codomain_vartime`], where a `twisted` factor is to be the twist of its wanted curve.
    #[doc(hidden)]
    pub fn with_twisted_codomain_vartime(
        &self,
        wanted: [Option<&MontgomeryCurve>; 2],
        twisted: [bool; 2],
        context: &Context,
    ) -> Result<Self, Error> {
        for curve in wanted.into_iter().flatten() {
            self.field().coerce(&curve.edwards()[0])?;
        }
        let witnesses = lift::witnesses(&self.domain, &self.route, context)?;
        self.onto(arrange(self.route.factors()?, &witnesses, wanted, twisted, context)?, context)
    }

    /// The isogeny onto other models of its factors, with the signs of their anchors.
    pub(super) fn onto(&self, factors: [Factor; 2], context: &Context) -> Result<Self, Error> {
        let old = self.route.factors()?;
        let moved = |images: &[XPoint; 2], context: &Context| {
            context.advance(8.0 * self.field().product_cycles())?;
            // Back to the product that the last link ends on.
            let sides = [0, 1].map(|source| {
                let side = usize::from(old[0].source != source);
                let [x, z] = images[side].projective().clone();
                match &old[side].line {
                    Some([r, v]) => [v * x + r * &z, z],
                    None => [x, z],
                }
            });
            let image = Kummer::from_sides(sides, self.field().zero());
            Ok(factors.each_ref().map(|factor| factor.abscissa(&image)))
        };
        let images = context.open_task(|context| {
            self.images.iter().map(|images| moved(images, context)).collect::<Result<_, Error>>()
        })?;
        let route = self.route.onto(factors);
        Ok(ProductIsogeny {
            codomain: route.curves(),
            route,
            images,
            anchors: Arc::default(),
            negated: [false; 2],
            domain: self.domain.clone(),
            generators: self.generators.clone(),
            ..*self
        })
    }

    /// The images of the points that it was made with, each up to the signs of its components.
    pub fn images(&self) -> Result<&[[XPoint; 2]], Error> {
        self.codomain().map(|_| &self.images[..])
    }

    /// The image of any point.
    pub fn evaluate(&self, point: &[Point; 2]) -> Result<[XPoint; 2], Error> {
        Ok(self.evaluate_all(std::slice::from_ref(point), None)?.swap_remove(0))
    }

    /// The images of several points, which is faster than mapping each.
    pub fn evaluate_all(
        &self,
        points: &[[Point; 2]],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<[XPoint; 2]>, Error> {
        self.evaluate_all_in(points, &monitor.into())
    }

    /// [`ProductIsogeny::evaluate_all`] with a context's monitor and memory budget.
    pub fn evaluate_all_in(
        &self,
        points: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<[XPoint; 2]>, Error> {
        self.route.abscissas(own_pairs(&self.domain, points, context)?.iter().map(Kummer::from_pair), context)
    }

    /// The images as full points, under one homomorphism for all calls. Each costs two of
    /// [`ProductIsogeny::evaluate_all`]. If they lie on the twist of a factor, it is [`Error::TwistedCodomain`].
    pub fn evaluate_points(
        &self,
        points: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<[Point; 2]>, Error> {
        self.lift(&own_pairs(&self.domain, points, context)?, context)
    }

    /// [`ProductIsogeny::evaluate_points`] in Weierstrass form. The images on a `twisted` factor lie on its
    /// [`TwistedMontgomeryCurve::weierstrass`].
    #[doc(hidden)]
    pub fn evaluate_twisted_vartime(
        &self,
        points: &[[Point; 2]],
        twisted: [bool; 2],
        context: &Context,
    ) -> Result<Vec<[EllipticPoint; 2]>, Error> {
        let codomain = self.codomain()?;
        let twists =
            [0, 1].map(|side| twisted[side].then(|| TwistedMontgomeryCurve::new_vartime(&codomain[side])));
        let convert = |side: usize, image: &Point| {
            let Some(twist) = &twists[side] else { return Ok(image.weierstrass()) };
            image.affine().map_or(Ok(twist.weierstrass().zero()), |[x, y]| twist.point(&x, &y))
        };
        let both = |[first, second]: &[Point; 2]| {
            context.advance(100.0 * self.field().product_cycles())?;
            Ok([convert(0, first)?, convert(1, second)?])
        };
        self.signed(&own_pairs(&self.domain, points, context)?, twisted, context)?.iter().map(both).collect()
    }

    pub(super) fn anchors(&self, context: &Context) -> Result<&[Anchor; 2], Error> {
        self.anchors.get_or_try_init(|| lift::anchors(&self.domain, &self.route, context).map(Box::new))
    }

    /// The full images on the first N factors.
    pub(super) fn lift<const N: usize>(
        &self,
        points: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<[Point; N]>, Error> {
        self.signed(points, [false; 2], context)
    }

    /// [`lift::lift`], with this isogeny's signs.
    fn signed<const N: usize>(
        &self,
        points: &[[Point; 2]],
        twisted: [bool; 2],
        context: &Context,
    ) -> Result<Vec<[Point; N]>, Error> {
        let mut images = lift::lift(&self.route, self.anchors(context)?, twisted, points, context)?;
        for (image, _) in
            images.iter_mut().flat_map(|image| image.iter_mut().zip(self.negated)).filter(|pair| pair.1)
        {
            *image = -&*image;
        }
        Ok(images)
    }

    /// The Jacobian it ends on, or [`Error::Split`]. Its theta structure depends on the generators, not only on the
    /// kernel.
    pub fn jacobian(&self) -> Result<Jacobian, Error> {
        self.route.null().map(Jacobian::from_null)
    }

    /// The images of points on the Kummer surface of [`ProductIsogeny::jacobian`].
    pub fn evaluate_kummer(
        &self,
        points: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<KummerPoint>, Error> {
        let points = own_pairs(&self.domain, points, context)?;
        self.jacobian()?.images(&self.route, points.iter().map(Kummer::from_pair), context)
    }
}

fn own_pairs(
    domain: &[MontgomeryCurve; 2],
    pairs: &[[Point; 2]],
    context: &Context,
) -> Result<Vec<[Point; 2]>, Error> {
    let field = domain[0].field();
    let cycles = 10.0 * field.product_cycles();
    reserve(context, field, 10 * pairs.len())?.open_task(|context| {
        pairs
            .iter()
            .map(|pair| context.advance(cycles).map_err(Error::from).and_then(|()| own_pair(domain, pair)))
            .collect()
    })
}

impl fmt::Debug for ProductIsogeny {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let n = self.n;
        let target = if self.is_split() { "a product" } else { "a Jacobian" };
        write!(f, "(2^{n}, 2^{n})-isogeny from a product to {target} over {}", self.domain[0].field())
    }
}

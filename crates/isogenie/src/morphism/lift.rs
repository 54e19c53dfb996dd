//! Images of full points, from the map on abscissas.
//!
//! The abscissas determine an isogeny up to one sign. One anchor R, whose image is not of order 2, fixes it;
//! then Okeya and Sakurai's formula gives φ(P) from φ(R) and the abscissas of φ(P) and φ(P + R). A full point
//! so costs two abscissas, for any degree and any algorithm.

use num_bigint::BigUint;

use crate::curve::Sampler;
use crate::{Error, Isogeny, IsogenyOptions, Monitor, MontgomeryCurve, Point, XPoint};

/// The points whose images have order 1 or 2 are a subgroup. If it is proper, about half of the candidates
/// lie outside it.
const CANDIDATES: usize = 128;

fn candidates(curve: &MontgomeryCurve) -> impl Iterator<Item = Point> {
    let mut sampler = Sampler::new(b"anchor");
    (0..CANDIDATES).map(move |_| sampler.point(curve))
}

/// The first of the candidates whose image has an ordinate other than 0, and that image.
#[derive(Clone)]
pub(crate) struct Anchor {
    /// Like the image, it has Z = 1.
    pub(super) point: Point,
    pub(super) image: Point,
}

impl Anchor {
    /// The image's ordinate is the point's times minus the root that `sqrt` chooses, so that degree 1 gives
    /// the identity.
    fn new(point: Point, image: &XPoint) -> Result<Option<Box<Anchor>>, Error> {
        let (curve, Some(x), [_, y, _]) = (image.curve(), image.x(), point.projective()) else {
            return Ok(None);
        };
        let ratio = curve.cubic(&x) * y.square().invert();
        // Public: it has negligible probability unless the isogeny kills nearly all rational points.
        if ratio.is_zero().declassify() {
            return Ok(None);
        }
        let image = curve.point(&x, &-(ratio.sqrt().0 * y)).map_err(|_| {
            Error::KernelOrder("the image of a point of the domain is not on the codomain".into())
        })?;
        Ok(Some(Box::new(Anchor { point, image })))
    }

    /// P and P + R for each P.
    fn abscissas(anchor: &Point, points: &[Point]) -> Result<Vec<XPoint>, Error> {
        let pair = |point: &Point| Ok([point.x_point(), anchor.try_add(point)?.x_point()]);
        Ok(points.iter().map(pair).collect::<Result<Vec<_>, Error>>()?.concat())
    }

    /// The images of the points, from those of [`Anchor::abscissas`].
    fn recover(&self, images: &[XPoint]) -> Vec<Point> {
        let curve = self.image.curve();
        let recover = |pair: &[XPoint]| {
            let mut image = self.image.recover([pair[0].record(), pair[1].record()]);
            image.assign_if(&-&self.image, pair[1].is_zero());
            image.assign_if(&curve.zero(), pair[0].is_zero());
            image
        };
        images.chunks(2).map(recover).collect()
    }
}

impl MontgomeryCurve {
    /// [`MontgomeryCurve::isogeny`], and the images of `full_points` from the same pass.
    pub fn isogeny_with_points(
        &self,
        kernel: &XPoint,
        degree: impl Into<BigUint>,
        points: &[XPoint],
        full_points: &[Point],
        options: &IsogenyOptions,
    ) -> Result<(Isogeny, Vec<Point>), Error> {
        let Some(first) = (!full_points.is_empty()).then(|| candidates(self).next()).flatten() else {
            return Ok((self.isogeny(kernel, degree, points, options)?, vec![]));
        };
        let all = [points, &[first.x_point()], &Anchor::abscissas(&first, full_points)?].concat();
        let mut isogeny = self.isogeny(kernel, degree, &all, options)?;
        let extra = isogeny.images.split_off(points.len());
        isogeny.check_untwisted()?;
        let images = match Anchor::new(first, &extra[0])? {
            Some(anchor) => {
                let images = anchor.recover(&extra[1..]);
                isogeny.anchor = Some(anchor).into();
                images
            }
            None => isogeny.evaluate_points(full_points, Some(&options.context))?,
        };
        Ok((isogeny, images))
    }
}

impl Isogeny {
    pub(super) fn check_untwisted(&self) -> Result<(), Error> {
        if self.is_twisted() { Err(Error::TwistedCodomain) } else { Ok(()) }
    }

    pub(super) fn anchor(&self, monitor: Option<&dyn Monitor>) -> Result<Option<&Anchor>, Error> {
        if let Some(known) = self.anchor.get() {
            return Ok(known.as_deref());
        }
        self.check_untwisted()?;
        let try_point = |point: Point| {
            let image = self.evaluate_all(&[point.x_point()], monitor)?;
            Anchor::new(point, &image[0])
        };
        let found = candidates(self.domain()).find_map(|point| try_point(point).transpose()).transpose()?;
        Ok(self.anchor.get_or_init(|| found).as_deref())
    }

    /// The images of full points, under a homomorphism that depends only on the domain and the kernel as a
    /// group. Each costs two abscissas.
    ///
    /// ```
    /// use isogenie::{Field, IsogenyOptions, MontgomeryCurve};
    ///
    /// let curve = MontgomeryCurve::new(&Field::builder(431).quadratic().build()?.element(6))?;
    /// let [kernel, _] = curve.torsion_basis_vartime(&24u32.into(), None)?;
    /// let phi = curve.isogeny(&kernel.x_point(), 24u32, &[], &IsogenyOptions::new())?;
    /// let (p, q) = (curve.random_point(b"p"), curve.random_point(b"q"));
    /// let images = phi.evaluate_points(&[&p + &q, p, q], None)?;
    /// assert_eq!(images[0], &images[1] + &images[2]);
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn evaluate_points(
        &self,
        points: &[Point],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<Point>, Error> {
        if points.is_empty() {
            return Ok(vec![]);
        }
        let Some(anchor) = self.anchor(monitor)? else {
            let images =
                self.evaluate_all(&points.iter().map(Point::x_point).collect::<Vec<_>>(), monitor)?;
            return images.iter().map(|image| image.lift().ok_or(Error::NotOnCurve)).collect();
        };
        Ok(anchor.recover(&self.evaluate_all(&Anchor::abscissas(&anchor.point, points)?, monitor)?))
    }
}

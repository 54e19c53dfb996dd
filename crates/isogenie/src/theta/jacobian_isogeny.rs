//! Isogenies from Jacobians.

use std::fmt;

use isogenie_context::Context;
use isogenie_field::Element;

use super::jacobian::{Jacobian, KummerPoint};
use super::kummer::Kummer;
use super::plan::check_length;
use super::route::{Route, reserve};
use crate::{Error, MontgomeryCurve, XPoint};

/// A (2^n, 2^n)-isogeny from a Jacobian, to a Jacobian or a product of curves. Each step takes three square roots,
/// in variable time.
#[derive(Clone)]
pub struct JacobianIsogeny {
    domain: Jacobian,
    kernel: [KummerPoint; 2],
    n: usize,
    route: Route,
    codomain: Option<[MontgomeryCurve; 2]>,
}

impl Jacobian {
    /// The isogeny whose kernel two points of order 2^n generate. It must be isotropic, and the field must have a
    /// square root of −1.
    pub fn isogeny_vartime(
        &self,
        kernel: &[KummerPoint; 2],
        n: usize,
        context: &Context,
    ) -> Result<JacobianIsogeny, Error> {
        check_length(self.field(), n)?;
        // A step keeps up to twelve elements.
        let context = &reserve(context, self.field(), 12 * n)?;
        let route =
            Route::from_jacobian(self.null(), [self.own(&kernel[0])?, self.own(&kernel[1])?], n, context)?;
        let codomain = route.curves();
        Ok(JacobianIsogeny { domain: self.clone(), kernel: kernel.clone(), n, route, codomain })
    }
}

impl JacobianIsogeny {
    /// The Jacobian it starts from.
    pub fn domain(&self) -> &Jacobian {
        &self.domain
    }

    /// The generators of its kernel.
    pub fn kernel(&self) -> &[KummerPoint; 2] {
        &self.kernel
    }

    /// n, the number of (2,2)-isogenies.
    pub fn length(&self) -> usize {
        self.n
    }

    /// Whether the codomain is a product of curves.
    pub fn is_split(&self) -> bool {
        self.codomain.is_some()
    }

    /// The curves it ends on, each up to a quadratic twist, or [`Error::NotSplit`].
    pub fn codomain(&self) -> Result<&[MontgomeryCurve; 2], Error> {
        self.codomain.as_ref().ok_or(Error::NotSplit)
    }

    /// The Jacobian it ends on, or [`Error::Split`].
    pub fn jacobian(&self) -> Result<Jacobian, Error> {
        self.route.null().map(Jacobian::from_null)
    }

    /// Whether two isogenies have the same domain, kernel and codomain.
    pub fn equals_vartime(&self, other: &JacobianIsogeny, context: &Context) -> Result<bool, Error> {
        let same_codomain = self.codomain == other.codomain && self.jacobian().ok() == other.jacobian().ok();
        if self.domain != other.domain || self.n != other.n || !same_codomain {
            return Ok(false);
        }
        Ok(match self.is_split() {
            true => self
                .evaluate_all(&other.kernel, context)?
                .iter()
                .flatten()
                .all(|image| image.is_zero().declassify()),
            false => self.evaluate_kummer(&other.kernel, context)?.iter().all(KummerPoint::is_zero),
        })
    }

    fn own(&self, points: &[KummerPoint], context: &Context) -> Result<Vec<Kummer<Element>>, Error> {
        let field = self.domain.field();
        reserve(context, field, 10 * points.len())?.open_task(|context| {
            let own = |point| {
                context.advance(4.0 * field.product_cycles())?;
                self.domain.own(point).map(Kummer::from_theta)
            };
            points.iter().map(own).collect()
        })
    }

    /// The images of points on [`JacobianIsogeny::codomain`], each up to the signs of its components.
    pub fn evaluate_all(&self, points: &[KummerPoint], context: &Context) -> Result<Vec<[XPoint; 2]>, Error> {
        self.route.abscissas(self.own(points, context)?.into_iter(), context)
    }

    /// The images of points on [`JacobianIsogeny::jacobian`].
    pub fn evaluate_kummer(
        &self,
        points: &[KummerPoint],
        context: &Context,
    ) -> Result<Vec<KummerPoint>, Error> {
        self.jacobian()?.images(&self.route, self.own(points, context)?.into_iter(), context)
    }
}

impl fmt::Debug for JacobianIsogeny {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let n = self.n;
        let target = if self.is_split() { "a product" } else { "a Jacobian" };
        write!(f, "(2^{n}, 2^{n})-isogeny from a Jacobian to {target} over {}", self.domain.field())
    }
}

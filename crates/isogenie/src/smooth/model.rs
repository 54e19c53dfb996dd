//! The choice of a Montgomery model, where an isogeny of even degree leaves one open.
//!
//! If r is a root of the cubic f of y² = f(w), and f′(r) = s², then x = (w − r)/s gives the Montgomery curve
//! s·y² = x³ + A·x² + x. There are no other models. A Montgomery curve with 1 in place of s is the same
//! curve if s is a square, and its quadratic twist if not.

use isogenie_context::{Context, Interrupted};
use isogenie_field::Element;

use crate::Error;
use crate::curve::formula::{Curve, Xz};

/// The map w ↦ (w − r)/s onto a Montgomery curve.
pub(super) struct Model {
    pub root: Element,
    pub scale: Element,
}

impl Model {
    /// The model at a root of w³ + a₂·w² + a₄·w, if it has one.
    fn at(
        root: Element,
        a2: &Element,
        a4: &Element,
        context: &Context,
    ) -> Result<Option<Model>, Interrupted> {
        let slope = &root * (root.field().element(3) * &root + a2 + a2) + a4;
        Ok(slope.sqrt_vartime_in(context)?.map(|scale| Model { root, scale }))
    }

    /// A model of the curve B·y² = x³ + A·x² + x with 1 in place of B, if it has one.
    pub fn untwisting(
        Curve { a, d }: &Curve<Element>,
        twist: &Element,
        context: &Context,
    ) -> Result<Option<Model>, Interrupted> {
        let field = a.field();
        let square = twist.is_square();
        if field.degree() % 2 == 1 && field.characteristic().bit(1) {
            // −1 is no square, so x ↦ −x is the twist.
            let mut scale = -field.one();
            scale.assign_if(&field.one(), square);
            return Ok(Some(Model { root: field.zero(), scale }));
        }
        // Public by the contract of `isogeny`. It is always set for a supersingular curve over Fp².
        if square.declassify() {
            return Ok(Some(Model { root: field.zero(), scale: field.one() }));
        }
        let half = (a + d) * (a - d).invert();
        let Some(gap) = (half.square() - field.one()).sqrt_vartime_in(context)? else { return Ok(None) };
        for root in [&gap - &half, -(&gap + &half)] {
            let model = Model::at(root, &(&half + &half), &field.one(), context)?;
            if let Some(model) = model.filter(|model| !model.scale.is_square_vartime()) {
                return Ok(Some(model));
            }
        }
        Ok(None)
    }

    /// The new curve, from a₂ as a fraction: A = (3r + a₂)/s.
    pub fn curve(&self, [a2, denominator]: [Element; 2]) -> Curve<Element> {
        let above = a2 + (&self.root + &self.root + &self.root) * &denominator;
        let two = (&self.scale + &self.scale) * denominator;
        Curve { a: &above + &two, d: above - two }
    }

    pub fn image(&self, Xz { x: w, z }: &Xz<Element>) -> Xz<Element> {
        Xz { x: w - &self.root * z, z: &self.scale * z }
    }
}

/// The 2-isogeny with the kernel (0, 0): w = (x² + A·x + 1)/x onto y² = w·(w − A − 2)·(w − A + 2), and then a
/// model of that.
pub(super) struct FromOrigin {
    coefficient: Element,
    pub model: Model,
}

impl FromOrigin {
    /// The isogeny and its codomain. The three roots need a square root of A² − 4, of A + 2 and of
    /// 2 − A. Their product is minus a square, so only where −1 is no square can all three fail.
    pub fn new(Curve { a, d }: &Curve<Element>, context: &Context) -> Result<(Self, Curve<Element>), Error> {
        let field = a.field();
        let two = a.field().element(2);
        let coefficient = (a + d) * &two * (a - d).invert();
        let plus = &coefficient + &two;
        let minus = &coefficient - &two;
        let a2 = -(&plus + &minus);
        let a4 = &plus * &minus;
        let model = [field.zero(), plus, minus]
            .into_iter()
            .find_map(|root| Model::at(root, &a2, &a4, context).transpose());
        let model = model.ok_or(Error::NoMontgomeryForm)??;
        let codomain = model.curve([a2, field.one()]);
        Ok((FromOrigin { coefficient, model }, codomain))
    }

    pub fn image(&self, Xz { x, z }: &Xz<Element>) -> Xz<Element> {
        let product = x * z;
        self.model.image(&Xz { x: x.square() + z.square() + &self.coefficient * &product, z: product })
    }
}

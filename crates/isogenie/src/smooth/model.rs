//! The choice of a Montgomery model, where an isogeny of even degree leaves one open.
//!
//! If r is a root of the cubic f of y² = f(w), and f′(r) = s², then x = (w − r)/s gives the Montgomery curve
//! s·y² = x³ + A·x² + x. There are no other models. A Montgomery curve with 1 in place of s is the same
//! curve if s is a square, and its quadratic twist if not.

use isogenie_field::Element;

use crate::Error;

/// The map w ↦ (w − r)/s onto a Montgomery curve.
pub(super) struct Model {
    pub root: Element,
    pub scale: Element,
}

impl Model {
    /// The model at a root of w³ + a₂·w² + a₄·w, if it has one.
    fn at(root: Element, a2: &Element, a4: &Element) -> Option<Model> {
        let slope = &root * (root.field().element(3) * &root + a2 + a2) + a4;
        slope.sqrt_vartime().map(|scale| Model { root, scale })
    }

    /// A model of the curve B·y² = x³ + A·x² + x with 1 in place of B, if it has one.
    pub fn untwisting([a, d]: &[Element; 2], twist: &Element) -> Option<Model> {
        let (field, square) = (a.field(), twist.is_square());
        if field.degree() == 1 && field.characteristic().bit(1) {
            // −1 is no square, so x ↦ −x is the twist.
            let mut scale = -field.one();
            scale.assign_if(&field.one(), square);
            return Some(Model { root: field.zero(), scale });
        }
        // Public by the contract of `isogeny`. It is always set for a supersingular curve over Fp².
        if square.declassify() {
            return Some(Model { root: field.zero(), scale: field.one() });
        }
        let half = (a + d) * (a - d).invert();
        let gap = (half.square() - field.one()).sqrt_vartime()?;
        [&gap - &half, -(&gap + &half)]
            .into_iter()
            .filter_map(|root| Model::at(root, &(&half + &half), &field.one()))
            .find(|model| !model.scale.is_square_vartime())
    }

    /// (a : d) of the new curve, from a₂ as a fraction: A = (3r + a₂)/s.
    pub fn curve(&self, [a2, denominator]: [Element; 2]) -> [Element; 2] {
        let above = a2 + (&self.root + &self.root + &self.root) * &denominator;
        let two = (&self.scale + &self.scale) * denominator;
        [&above + &two, above - two]
    }

    pub fn image(&self, [w, z]: &[Element; 2]) -> [Element; 2] {
        [w - &self.root * z, &self.scale * z]
    }
}

/// The 2-isogeny with the kernel (0, 0): w = (x² + A·x + 1)/x onto y² = w·(w − A − 2)·(w − A + 2), and then a
/// model of that.
pub(super) struct FromOrigin {
    coefficient: Element,
    pub model: Model,
}

impl FromOrigin {
    /// The isogeny and (a : d) of its codomain. The three roots need a square root of A² − 4, of A + 2 and of
    /// 2 − A. Their product is minus a square, so only over Fp with p ≡ 3 mod 4 can all three fail.
    pub fn new([a, d]: &[Element; 2]) -> Result<(Self, [Element; 2]), Error> {
        let (field, two) = (a.field(), a.field().element(2));
        let coefficient = (a + d) * &two * (a - d).invert();
        let (plus, minus) = (&coefficient + &two, &coefficient - &two);
        let (a2, a4) = (-(&plus + &minus), &plus * &minus);
        let model = [field.zero(), plus, minus].into_iter().find_map(|root| Model::at(root, &a2, &a4));
        let model = model.ok_or(Error::NoMontgomeryForm)?;
        let codomain = model.curve([a2, field.one()]);
        Ok((FromOrigin { coefficient, model }, codomain))
    }

    pub fn image(&self, [x, z]: &[Element; 2]) -> [Element; 2] {
        let product = x * z;
        self.model.image(&[x.square() + z.square() + &self.coefficient * &product, product])
    }
}

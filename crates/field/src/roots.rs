//! Residue tests and square roots.

use crate::power::Exponent;
use crate::scalar::limbs;
use crate::sylow::Sylow;
use crate::{Element, Field, Mask, divsteps};

/// The constants of square roots in Fp², in stored form: 1/2, then c and c/i² for c = √(i²/g).
struct Constants([Vec<u64>; 3]);

impl Constants {
    fn new(field: &Field) -> Self {
        let base = field.prime_subfield();
        let nonresidue = base.element(field.nonresidue().cloned().unwrap_or_default());
        // t²·i² = g, so 1/t is c.
        let c = nonresidue.inverse_root(true).0.invert_vartime();
        let constants = [base.element(2).invert_vartime(), c.clone(), c * nonresidue.invert_vartime()];
        Self(constants.map(|constant| constant.words().to_vec()))
    }
}

impl Element {
    /// Whether it is a square; 0 is one. It takes about as long as an inversion.
    pub fn is_square(&self) -> Mask {
        self.norm_is_square(false)
    }

    /// [`Element::is_square`] by Euler's criterion, on an addition chain. It is slower.
    pub fn is_square_by_chain(&self) -> Mask {
        let symbol = self.norm().pow_fixed(Exponent::Legendre);
        !(symbol.field().one() + symbol).is_zero()
    }

    /// [`Element::is_square`] for public data.
    pub fn is_square_vartime(&self) -> bool {
        self.norm_is_square(true).declassify()
    }

    fn norm_is_square(&self, vartime: bool) -> Mask {
        let (p, value) = (self.field().characteristic(), self.norm().decoded());
        divsteps::is_square(&value, &limbs::from_integer(p, value.len()), p.bits(), vartime)
    }

    /// A square root, and whether there is one. Of the two, it is the one whose first nonzero coefficient
    /// is even. It takes one addition chain in Fp and two in Fp², and more if 4 divides p − 1.
    ///
    /// ```
    /// let field = isogenie_field::Field::new("3*2^189+1")?;
    /// let (root, exists) = field.element(36).sqrt();
    /// assert!(exists.declassify());
    /// assert_eq!(root, field.element(6));
    /// # Ok::<(), isogenie_field::Error>(())
    /// ```
    pub fn sqrt(&self) -> (Element, Mask) {
        self.root(false)
    }

    /// [`Element::sqrt`] for public data.
    pub fn sqrt_vartime(&self) -> Option<Element> {
        let (root, exists) = self.root(true);
        exists.declassify().then_some(root)
    }

    fn root(&self, vartime: bool) -> (Element, Mask) {
        let norm = self.norm();
        let (inverse, exists) = norm.inverse_root(vartime);
        let mut root = inverse * norm;
        if self.field().degree() == 2 {
            if vartime && !exists.declassify() {
                return (self.clone(), exists);
            }
            root = self.root_from_norm(root, vartime);
        }
        let (value, mut odd) = (root.decoded(), Mask::from(false));
        for part in value.chunks(self.field().limbs()).rev() {
            odd =
                Mask::from_bit(part[0]) | (odd & Mask::is_zero(part.iter().fold(0, |any, limb| any | limb)));
        }
        root.assign_if(&-&root, odd);
        (root, exists)
    }

    /// For x in Fp: t with t²·x = 1 if x is a nonzero square, and with t²·x = g, the generator of
    /// [`Sylow`], if it is no square; and whether x is a square.
    fn inverse_root(&self, vartime: bool) -> (Element, Mask) {
        // With p − 1 = 2^e·q and t = x^((q−1)/2), t²·x = x^q is a power of g.
        let mut t = self.pow_fixed(Exponent::Root);
        let sylow = self.field().remember((), |field, ()| Sylow::new(field));
        let is_square = sylow.halve(t.square() * self, &mut t, vartime);
        (t, is_square)
    }

    /// A root x + y·i of a + b·i, from a root s of its norm. With d = (a + s)/2, either x² = d or
    /// y²·i² = d, as d is a square or not, and 2xy = b gives the other coefficient.
    fn root_from_norm(&self, s: Element, vartime: bool) -> Element {
        let constants = self.field().remember((), |field, ()| Constants::new(field));
        let [half, c, c_over_nonresidue] = constants.0.each_ref().map(|words| {
            let mut constant = s.clone();
            constant.words_mut().copy_from_slice(words);
            constant
        });
        let [a, b]: [Element; 2] = self.components().try_into().expect("an element of Fp²");
        let mut d = (s + &a) * &half;
        // Then b = 0 and s = −a; the other root of the norm gives d = a.
        d.assign_if(&a, d.is_zero());
        let (t, is_square) = d.inverse_root(vartime);
        let (root, cofactor) = (d * &t, t * b * half);
        let (mut x, mut y) = (c * &cofactor, c_over_nonresidue * &root);
        x.assign_if(&root, is_square);
        y.assign_if(&cofactor, is_square);
        self.field().from_components(&[x, y])
    }
}

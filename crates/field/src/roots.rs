//! Residue tests and square roots.

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;
use isogenie_kernels::{divsteps, limbs};

use crate::power::{Exponent, two_adicity};
use crate::sylow::Sylow;
use crate::{Element, Field, Mask};

/// The constants of square roots in Fp², in stored form: 1/2, then c and c/i² for c = √(i²/g), and then h.
///
/// The modulus is (t + h)² − i², so that i = t + h.
fn constants((field, context): (&Field, &Context), _: &()) -> Result<[Words; 4], Interrupted> {
    let modulus = field.modulus();
    let half = field.prime_subfield().element(2).invert_vartime();
    let shift = modulus.coefficient(1) * &half;
    let nonresidue = shift.square() - modulus.coefficient(0);
    // t²·i² = g, so 1/t is c.
    let c = nonresidue.inverse_root(true, context)?.0.invert_vartime();
    let constants = [half, c.clone(), c * nonresidue.invert_vartime(), shift];
    Ok(constants.map(|constant| constant.words().into()))
}

impl Element {
    /// Whether it is a square; 0 is one. It takes about as long as an inversion.
    pub fn is_square(&self) -> Mask {
        self.norm_is_square(false)
    }

    /// [`Element::is_square`] by Euler's criterion, on an addition chain. It is slower.
    pub fn is_square_by_chain(&self) -> Mask {
        Context::uninterrupted(|context| self.is_square_by_chain_in(context))
    }

    /// [`Element::is_square_by_chain`], which the context can stop.
    #[doc(hidden)]
    pub fn is_square_by_chain_in(&self, context: &Context) -> Result<Mask, Interrupted> {
        let symbol = self.norm().pow_fixed(Exponent::Legendre, context)?;
        Ok(!(symbol.field().one() + symbol).is_zero())
    }

    /// [`Element::is_square`] for public data.
    pub fn is_square_vartime(&self) -> bool {
        self.norm_is_square(true).declassify()
    }

    fn norm_is_square(&self, vartime: bool) -> Mask {
        let p = self.field().characteristic();
        let value = self.norm().decoded();
        divsteps::is_square(&value, &limbs::from_integer(p, value.len()), p.bits(), vartime)
    }

    /// A square root, and whether there is one. Of the two, it is the one whose first nonzero coefficient
    /// is even. It takes one addition chain in Fp, two in Fp² and one power in a larger field, and more if 4
    /// divides the number of units.
    ///
    /// ```
    /// let field = isogenie_field::Field::new("3*2^189+1")?;
    /// let (root, exists) = field.element(36).sqrt();
    /// assert!(exists.declassify());
    /// assert_eq!(root, field.element(6));
    /// # Ok::<(), isogenie_field::Error>(())
    /// ```
    pub fn sqrt(&self) -> (Element, Mask) {
        Context::uninterrupted(|context| self.sqrt_in(context))
    }

    /// [`Element::sqrt`], which the context can stop.
    pub fn sqrt_in(&self, context: &Context) -> Result<(Element, Mask), Interrupted> {
        context.open_task(|context| self.root(false, context))
    }

    /// [`Element::sqrt`] for public data.
    pub fn sqrt_vartime(&self) -> Option<Element> {
        Context::uninterrupted(|context| self.sqrt_vartime_in(context))
    }

    /// [`Element::sqrt_vartime`], which the context can stop.
    pub fn sqrt_vartime_in(&self, context: &Context) -> Result<Option<Element>, Interrupted> {
        let (root, exists) = context.open_task(|context| self.root(true, context))?;
        Ok(exists.declassify().then_some(root))
    }

    fn root(&self, vartime: bool, context: &Context) -> Result<(Element, Mask), Interrupted> {
        let radicand = if self.field().degree() == 2 { self.norm() } else { self.clone() };
        let (inverse, exists) = radicand.inverse_root(vartime, context)?;
        let mut root = inverse * radicand;
        if self.field().degree() == 2 {
            if vartime && !exists.declassify() {
                return Ok((self.clone(), exists));
            }
            root = self.root_from_norm(root, vartime, context)?;
        }
        // From the top down, so that the lowest coefficient that is not zero has the last word.
        let value = root.decoded();
        let mut odd = Mask::from(false);
        for part in value.chunks(self.field().ring().limbs()).rev() {
            odd =
                Mask::from_bit(part[0]) | (odd & Mask::is_zero(part.iter().fold(0, |any, limb| any | limb)));
        }
        root.assign_if(&-&root, odd);
        Ok((root, exists))
    }

    /// For this element x: t with t²·x = 1 if x is a nonzero square, and with t²·x = g, the generator of
    /// [`Sylow`], if it is no square; and whether x is a square.
    fn inverse_root(&self, vartime: bool, context: &Context) -> Result<(Element, Mask), Interrupted> {
        // With 2^e·q units, for an odd q, and t = x^((q−1)/2), t²·x = x^q is a power of g.
        let mut t = if self.field().degree() == 1 {
            self.pow_fixed(Exponent::Root, context)?
        } else {
            let order = self.field().order();
            self.pow_in(&(&order >> (two_adicity(&order) + 1)), context)?
        };
        let engine = self.field().machine().scalar();
        let sylow = engine
            .try_remember((self.field(), context), (), |(field, context), ()| Sylow::new(field, context))?;
        let is_square = sylow.halve(t.square() * self, &mut t, vartime, context)?;
        Ok((t, is_square))
    }

    /// A root x + y·i of a + b·i, from a root s of its norm. With d = (a + s)/2, either x² = d or
    /// y²·i² = d, as d is a square or not, and 2xy = b gives the other coefficient.
    fn root_from_norm(&self, s: Element, vartime: bool, context: &Context) -> Result<Element, Interrupted> {
        let constants =
            self.field().machine().scalar().try_remember((self.field(), context), (), constants)?;
        let [half, c, c_over_nonresidue, shift] = constants.each_ref().map(|words| {
            let mut constant = s.clone();
            constant.words_mut().copy_from_slice(words);
            constant
        });
        let [mut a, b] = [0, 1].map(|index| self.component(index));
        let is_shifted = self.field().nonresidue().is_none();
        if is_shifted {
            a -= &(&b * &shift);
        }
        let mut d = (s + &a) * &half;
        // Then b = 0 and s = −a; the other root of the norm gives d = a.
        d.assign_if(&a, d.is_zero());
        let (t, is_square) = d.inverse_root(vartime, context)?;
        let root = d * &t;
        let cofactor = t * b * half;
        let mut x = c * &cofactor;
        let mut y = c_over_nonresidue * &root;
        x.assign_if(&root, is_square);
        y.assign_if(&cofactor, is_square);
        if is_shifted {
            x += &(shift * &y);
        }
        Ok(self.field().from_components(&[x, y]))
    }
}

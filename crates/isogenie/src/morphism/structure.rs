//! A map as its kernel and its action on the invariant differential, which decide equality on every field.

use std::borrow::Cow;

use isogenie_field::{Element, Field};

use super::{Factor, Morphism};
use crate::quotient::{Affine, Germ, Quotient, same_kernel};
use crate::weierstrass::non_square;
use crate::{Context, Error, Isogeny, IsogenyOptions, Monitor, MontgomeryCurve};

/// The square root that fixes a sign which nothing else does. That of 1 is 1.
pub(crate) fn chosen_root(square: &Element) -> Result<Element, Error> {
    let root =
        square.sqrt_vartime().ok_or_else(|| Error::KernelOrder("the codomain is not the quotient".into()))?;
    Ok(if *square == square.field().one() { square.clone() } else { -root })
}

impl Isogeny {
    /// The same isogeny on an equal field, whose backend may store elements in another form.
    pub(crate) fn on(&self, field: &Field, context: &Context) -> Result<Cow<'_, Isogeny>, Error> {
        let [a, d] = self.domain().edwards();
        if field.owns(a) {
            return Ok(Cow::Borrowed(self));
        }
        let curve = MontgomeryCurve::from_edwards([field.coerce(a)?, d.clone()])?;
        let monitor = |_| context.poll().is_ok();
        let options = IsogenyOptions::new().monitor(&monitor);
        curve.isogeny(self.kernel(), self.degree().clone(), &[], &options).map(Cow::Owned)
    }

    /// Vélu's isogeny with the same kernel, unless the degree is 1, and the isomorphism that follows it. If the
    /// isogeny is twisted, that ends on y² = x³ + AB·x² + B²·x, whose abscissas are B times the codomain's, for the
    /// field's fixed non-square B.
    pub(crate) fn velu(&self, context: &Context) -> Result<(Option<Quotient>, Germ), Error> {
        let (quotient, Affine { scale, root }) = Quotient::of(self, context)?;
        let u = if self.is_twisted() {
            chosen_root(&(non_square(scale.field()).invert_vartime() * scale))?
        } else if let Some((quotient, anchor)) =
            quotient.as_ref().zip(self.anchor(Some(&|_| context.poll().is_ok()))?)
        {
            // The anchor's image has the ordinate y·slope/u³.
            let [x, y, _] = anchor.point.projective();
            let slope = quotient.slope(x, context)?.ok_or(Error::NotOnCurve)?;
            slope * y * (scale * &anchor.image.projective()[1]).invert_vartime()
        } else {
            // Every rational point goes to one that is its own negative, or the degree is 1.
            chosen_root(&scale)?
        };
        Ok((quotient, Germ { u, r: root }))
    }
}

/// A composition as Vélu's isogenies and what follows them.
struct Structure {
    /// Each with the change from the model that Vélu's isogenies have reached to its own domain.
    quotients: Vec<(Quotient, Affine)>,
    ending: Affine,
    /// The action on the invariant differential, over √B if an odd number of factors are twisted.
    differential: Element,
}

impl Structure {
    fn new(map: &Morphism, field: &Field, context: &Context) -> Result<Structure, Error> {
        let mut this =
            Structure { quotients: vec![], ending: Affine::identity(field), differential: field.one() };
        let mut twisted = false;
        for factor in map.list.iter() {
            context.poll()?;
            let (quotient, germ) = match factor {
                Factor::Isogeny(map) => map.on(field, context)?.velu(context)?,
                Factor::Isomorphism(map) => (None, map.germ()),
            };
            let germ = Germ { u: field.coerce(&germ.u)?, r: field.coerce(&germ.r)? };
            let mut change = germ.affine();
            this.differential *= &germ.u;
            if matches!(factor, Factor::Isogeny(map) if map.is_twisted()) {
                let constant = non_square(field);
                change.scale *= &constant;
                twisted = !twisted;
                if !twisted {
                    this.differential *= &constant;
                }
            }
            this.quotients.extend(quotient.map(|quotient| (quotient, this.ending.clone())));
            this.ending = this.ending.then(&change);
        }
        Ok(this)
    }

    fn chain(&self, context: &Context) -> Result<Vec<Quotient>, Error> {
        self.quotients.iter().map(|(quotient, change)| quotient.moved(&change.inverse(), context)).collect()
    }
}

impl Morphism {
    /// Whether two maps are equal. That is decided exactly, on every field, by their kernels and their action on the
    /// invariant differential, and not by the images of points.
    pub fn agrees_with_vartime(
        &self,
        other: &Morphism,
        monitor: Option<&dyn Monitor>,
    ) -> Result<bool, Error> {
        let degree = self.degree();
        if self.domain() != other.domain() || self.codomain() != other.codomain() || degree != other.degree()
        {
            return Ok(false);
        }
        if let (Some(Factor::Isogeny(ours)), Some(Factor::Isogeny(theirs))) =
            (self.list.only(), other.list.only())
        {
            // The kernel determines a single isogeny, with its sign.
            let image = ours.evaluate_all(std::slice::from_ref(theirs.kernel()), monitor)?;
            return Ok(image[0].is_zero().declassify());
        }
        Context::from(monitor).open_task(|context| {
            let field = self.domain().field();
            let ours = Structure::new(self, field, context)?;
            let theirs = Structure::new(other, field, context)?;
            if ours.differential != theirs.differential || ours.ending != theirs.ending {
                return Ok(false);
            }
            // The difference is now inseparable, so p divides its degree, which is at most four times theirs.
            if degree << 2u32 < *field.characteristic() {
                return Ok(true);
            }
            same_kernel(ours.chain(context)?, theirs.chain(context)?, context)
        })
    }
}

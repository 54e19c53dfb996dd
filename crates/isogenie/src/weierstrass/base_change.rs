//! A curve over an extension of its field.

use isogenie_field::{Embedding, Field};

use super::trace::lifted_order;
use super::{EllipticCurve, EllipticPoint};
use crate::{BigUint, Context, Error, MontgomeryCurve};

impl EllipticCurve {
    /// The curve over the embedding's codomain. It remembers the embedding, and those that this curve
    /// remembers.
    pub fn base_change(&self, embedding: &Embedding) -> Result<EllipticCurve, Error> {
        let image = |a| embedding.domain().coerce(a).map(|a| embedding.image(&a));
        let [a1, a2, a3, a4, a6] = self.a_invariants().each_ref().map(image);
        let curve = EllipticCurve::new(&[a1?, a2?, a3?, a4?, a6?])?;
        let mut tower =
            self.known().tower().iter().map(|lower| lower.then(embedding)).collect::<Result<Vec<_>, _>>()?;
        tower.push(embedding.clone());
        curve.known().set_tower(tower);
        if let Some(order) = self.known().order() {
            curve.known().set_order(lifted_order(self.field(), order, embedding.degree() as u64));
        }
        Ok(curve)
    }

    /// The number of points if it is known, and the embeddings of the fields that it came from, the smallest
    /// first.
    #[doc(hidden)]
    pub fn remembered(&self) -> (Option<&BigUint>, &[Embedding]) {
        (self.known().order(), self.known().tower())
    }

    /// How `field` lies in this curve's, if that is known: it is the curve's field, Fp, or one that the curve
    /// came from by [`EllipticCurve::base_change`].
    pub fn embedding_from(&self, field: &Field) -> Option<Embedding> {
        if field == self.field() {
            return Some(Embedding::identity(self.field()));
        }
        let remembered =
            self.known().tower().iter().rev().find(|embedding| embedding.domain() == field).cloned();
        let natural = || Embedding::find(field, self.field(), &Context::new()).ok();
        remembered.or_else(|| (field.degree() == 1).then(natural).flatten())
    }

    /// The same point on this curve, from the curve over a smaller or a larger field. The larger of the two
    /// curves must know the [embedding](EllipticCurve::embedding_from), and the coordinates must lie in this
    /// curve's field.
    pub fn point_from(&self, point: &EllipticPoint) -> Result<EllipticPoint, Error> {
        let field = point.curve().field();
        let Some(xy) = point.affine() else { return Ok(self.zero()) };
        let [x, y] = if let Some(embedding) = self.embedding_from(field) {
            xy.map(|value| Ok::<_, Error>(embedding.image(&embedding.domain().coerce(&value)?)))
        } else if let Some(embedding) = point.curve().embedding_from(self.field()) {
            xy.map(|value| embedding.preimage(&value).ok_or(Error::NotOnCurve))
        } else {
            xy.map(|value| Ok(self.field().coerce(&value)?))
        };
        self.point(&x?, &y?)
    }
}

impl MontgomeryCurve {
    /// The curve over the embedding's codomain, as in [`EllipticCurve::base_change`].
    pub fn base_change(&self, embedding: &Embedding) -> Result<MontgomeryCurve, Error> {
        Ok(self
            .weierstrass()
            .base_change(embedding)?
            .as_montgomery()
            .expect("an embedding fixes 0 and 1")
            .clone())
    }
}

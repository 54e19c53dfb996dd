//! What a curve has to do with its base changes and with isogenous curves.

use isogenie_field::Embedding;

use crate::{Context, EllipticCurve, Error};

impl EllipticCurve {
    /// Isogenous curves have the same number of points.
    pub(super) fn inherit_order(&self, isogenous: &EllipticCurve) {
        if let Some(order) = isogenous.known().order() {
            self.known().set_order(order.clone());
        }
    }

    /// How this curve's field lies in that of `other`, unless the two are equal. If `other` does not remember
    /// that, it is the embedding that takes this curve to it, of which there must be just one.
    pub(super) fn embedding_into(
        &self,
        other: &EllipticCurve,
        context: &Context,
    ) -> Result<Option<Embedding>, Error> {
        let [field, large] = [self.field(), other.field()];
        if field == large {
            return Ok(None);
        } else if let Some(embedding) = other.embedding_from(field) {
            return Ok(Some(embedding));
        } else if field.characteristic() != large.characteristic() || large.degree() % field.degree() != 0 {
            return Err(isogenie_field::Error::DifferentFields(field.to_string(), large.to_string()).into());
        }
        let mut root = Embedding::find(field, large, context)?.image(&field.generator());
        let mut fitting = vec![];
        for _ in 0..field.degree() {
            let embedding = Embedding::new(field, root.clone(), context)?;
            fitting.extend((self.base_change(&embedding)? == *other).then_some(embedding));
            root = root.frobenius_in(1, context)?;
        }
        match fitting.len() {
            0 => Err(Error::DifferentCurves),
            1 => Ok(fitting.pop()),
            _ => Err(Error::AmbiguousEmbedding),
        }
    }
}

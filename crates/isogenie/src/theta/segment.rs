//! What the fast path keeps for its images: a gluing, and the steps after it.

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::Stored;
use isogenie_field::{Element, Field};

use super::coordinates::Theta;
use super::crossing::Crossing;
use super::gluing::{self, Glue};
use super::kummer::Kummer;
use super::programs::{chain_engine, push_dual};
use super::splitting::is_jacobian;

/// A map from a product to dual coordinates.
#[derive(Clone)]
pub(super) struct Segment {
    pub glue: Stored<Glue>,
    /// C·C′, if the gluing was made from Edwards points. Their x/u is C·y/2, and stands for y.
    pub scale: Option<Element>,
    pub crossing: Crossing,
}

impl Segment {
    /// The number of steps.
    pub fn steps(&self) -> usize {
        1 + self.crossing.len()
    }

    /// The estimated cycles of mapping so many points together.
    pub fn cycles(&self, field: &Field, points: usize) -> f64 {
        self.steps() as f64 * push_dual(chain_engine(field), points, false).cycles()
    }

    /// Replaces a few points by their images.
    pub fn map(&self, points: &mut [Kummer<Element>], context: &Context) -> Result<(), Interrupted> {
        let field = points[0].w.field().clone();
        let engine = chain_engine(&field);
        let evaluation = gluing::evaluation(engine, false);
        let mut images = engine.list(points.len());
        for point in &mut *points {
            if let Some(scale) = &self.scale {
                // Doubling X and Z multiplies the quadratics by 4, which divides w by it.
                point.coordinates.0[..2]
                    .iter_mut()
                    .for_each(|coordinate| *coordinate = &*coordinate + &*coordinate);
                point.w *= scale;
            }
            images.push(evaluation.run_in((&*point, &self.glue), context)?.get());
        }
        self.crossing.push(engine, &mut images, context)?;
        for (point, image) in points.iter_mut().zip(images.view().iter()) {
            point.coordinates = field.read(image);
        }
        Ok(())
    }

    /// The steps up to the last Jacobian, and its dual null point; or `None` if every step ends on a product.
    pub fn until_last_jacobian(mut self, field: &Field) -> Option<(Segment, Theta<Element>)> {
        loop {
            let null = match self.crossing.last_inverse() {
                Some(inverse) => field.read(inverse).inverse(),
                None => field.read(&gluing::null(chain_engine(field), self.glue.view())),
            };
            if is_jacobian(&null) {
                return Some((self, null));
            }
            self.crossing.truncate(self.crossing.len().checked_sub(1)?);
        }
    }
}

//! What has been learnt or declared about a curve. All its clones, and so all its points, share it.

use isogenie_field::Embedding;
use num_bigint::BigUint;
use once_cell::race::OnceBox;

/// Each fact is set once. If two threads set one, the first stands.
#[derive(Default)]
pub(crate) struct Known {
    order: OnceBox<BigUint>,
    tower: OnceBox<Vec<Embedding>>,
}

impl Known {
    /// The number of points.
    pub fn order(&self) -> Option<&BigUint> {
        self.order.get()
    }

    pub fn set_order(&self, order: BigUint) {
        self.order.get_or_init(|| Box::new(order));
    }

    /// The embeddings of the fields that the curve came from, the smallest field first.
    pub fn tower(&self) -> &[Embedding] {
        self.tower.get().map_or(&[], Vec::as_slice)
    }

    pub fn set_tower(&self, tower: Vec<Embedding>) {
        self.tower.get_or_init(|| Box::new(tower));
    }
}

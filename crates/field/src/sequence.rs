//! A fixed sequence of elements that look random, for searches whose result does not depend on their luck.

use num_bigint::BigUint;

use crate::{Element, Field};

/// SplitMix64.
pub(crate) struct Sequence(u64);

impl Sequence {
    pub fn new() -> Self {
        Sequence(0)
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// The next element. Each coefficient is a word, reduced modulo p.
    pub fn element(&mut self, field: &Field) -> Element {
        let mut element = field.zero();
        for part in element.parts_mut() {
            part.copy_from_slice(
                &field.ring().encode(&(BigUint::from(self.word()) % field.characteristic())),
            );
        }
        element
    }
}

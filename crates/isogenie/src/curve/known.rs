//! What has been learnt or declared about a curve. All its clones, and so all its points, share it.

use std::sync::OnceLock;

use num_bigint::BigUint;

#[derive(Default)]
pub(crate) struct Known {
    /// The number of points.
    pub order: OnceLock<BigUint>,
}

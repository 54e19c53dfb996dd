//! What each of the compilers makes of a graph.

use isogenie_kernels::lanes::LaneCode;
use isogenie_kernels::scalar::ScalarCode;

use super::frame::Frame;
use super::whole::WholeCode;

pub enum Code {
    Scalar(ScalarCode),
    Lanes(LaneCode),
    Whole(WholeCode),
}

pub struct Translation {
    pub code: Code,
    pub frame: Frame,
    /// The estimated cycles, without those of the call.
    pub cycles: f64,
    /// The share of the multiplier's lanes that do useful work.
    pub occupancy: f64,
    /// The products of the graph that the code does without, by sharing a term between sums.
    pub shared_products: u64,
}

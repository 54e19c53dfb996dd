//! Lane code: a list of steps, and their arguments in one array that is read in order, so that a long program
//! streams through the cache.
//!
//! A *stored* value has its words side by side. A *row* holds a value in each lane, one register a digit.

use std::sync::Arc;

use super::Lanes;
use crate::Mask;
use crate::circuit::graph::Id;

/// The stored value of each lane. Unused lanes repeat the first.
pub(super) type Tuple = [u32; 8];

/// Each step is documented by its arguments. No step writes where it reads.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// `count` times [out, a, b, offset, flip]: out = a + (b ^ flip) + offset, on stored values.
    Linears { count: u32, wide: bool },
    /// [out, a, b, flag], on stored values.
    Select,
    /// [out, a], on stored values.
    Tighten,
    /// [row, tuple].
    Gather { carry: bool, wide: bool },
    /// [row, tuple].
    Scatter,
    /// [columns]; a wide row to start from, if `seeded`; a pair of rows for each term; then a tuple if the result
    /// is `stored`, else a row, unless it stays in the columns.
    Multiply { seeded: bool, terms: u8, result: Sum, stored: bool },
    /// [row, flag, flags of a lane]: each lane's mask.
    Flag,
    /// [out, a, b, masks], on rows.
    RowSelect,
    /// [out, a, b, offset]: a ± b plus the offset, whose digits stay signed unless the carries are made.
    RowLinear { subtract: bool, carry: bool, wide: bool },
    /// [out, a, offset]: the transform of every four lanes plus the offset, likewise.
    Hadamard { carry: bool },
    /// [out, a, b, offset], on rows: the words at the offset are the choice of [`super::simd::Simd::shuffle`].
    Shuffle,
    /// [out, a], on rows.
    RowTighten,
}

/// How far a sum of products is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sum {
    /// One product with no carries made, which can only seed other sums.
    Columns,
    Wide,
    Reduced,
}

impl Sum {
    pub fn of(wide: bool) -> Sum {
        if wide { Sum::Wide } else { Sum::Reduced }
    }
}

/// Code whose values have no places yet.
#[derive(Default)]
pub(super) struct Draft {
    pub steps: Vec<(Step, bool)>,
    /// Whether the next steps run on four lanes of eight.
    pub half: bool,
    arguments: Vec<u32>,
    /// Which arguments are values.
    values: Vec<usize>,
}

impl Draft {
    /// Appends arguments to the last step: values first, then plain numbers.
    pub fn extend(&mut self, values: &[Id], numbers: &[u32]) {
        self.values.extend((self.arguments.len()..).take(values.len()));
        self.arguments.extend(values.iter().chain(numbers));
    }

    pub fn push(&mut self, step: Step, values: &[Id], numbers: &[u32]) {
        self.steps.push((step, self.half));
        self.extend(values, numbers);
    }

    pub fn place(mut self, lanes: &Arc<Lanes>, places: &[u32], offsets: Vec<u64>, words: usize) -> LaneCode {
        for index in self.values {
            self.arguments[index] = places[self.arguments[index] as usize];
        }
        let (steps, arguments) = (self.steps.into(), self.arguments.into());
        LaneCode { lanes: lanes.clone(), steps, arguments, offsets, frame_words: words }
    }
}

pub(crate) struct LaneCode {
    pub(super) lanes: Arc<Lanes>,
    /// Each with whether it runs on four lanes of eight.
    pub(super) steps: Box<[(Step, bool)]>,
    pub(super) arguments: Box<[u32]>,
    pub(super) offsets: Vec<u64>,
    frame_words: usize,
}

impl LaneCode {
    pub fn run(&self, frame: &mut [u64], flags: &[Mask]) {
        assert!(frame.len() >= self.frame_words && frame.as_ptr().addr().is_multiple_of(64));
        // SAFETY: the lanes were made for this CPU, and the frame is the aligned one that the steps refer to.
        unsafe { (self.lanes.run)(self, frame.as_mut_ptr(), flags) }
    }
}

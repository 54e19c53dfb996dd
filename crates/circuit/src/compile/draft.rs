//! Lane code whose values have no places yet.

use std::sync::Arc;

use isogenie_kernels::lanes::{LaneCode, LaneInstruction, Lanes};

use crate::trace::graph::Id;

#[derive(Default)]
pub struct Draft {
    pub instructions: Vec<(LaneInstruction, bool)>,
    /// Whether the next instructions run on four lanes of eight.
    pub half: bool,
    arguments: Vec<u32>,
    /// Which arguments are values.
    values: Vec<usize>,
}

impl Draft {
    /// Appends arguments to the last instruction: values first, then plain numbers.
    pub fn extend(&mut self, values: &[Id], numbers: &[u32]) {
        self.values.extend((self.arguments.len()..).take(values.len()));
        self.arguments.extend(values.iter().chain(numbers));
    }

    pub fn push(&mut self, instruction: LaneInstruction, values: &[Id], numbers: &[u32]) {
        self.instructions.push((instruction, self.half));
        self.extend(values, numbers);
    }

    /// The code for a frame of so many `words`, given the place of each value.
    pub fn place(mut self, lanes: &Arc<Lanes>, places: &[u32], offsets: Vec<u64>, words: usize) -> LaneCode {
        for index in self.values {
            self.arguments[index] = places[self.arguments[index] as usize];
        }
        LaneCode::new(lanes, self.instructions, self.arguments, offsets, words)
    }
}

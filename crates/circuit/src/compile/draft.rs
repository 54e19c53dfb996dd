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
    /// Where the arguments are that are plain numbers, in ascending order. The others are values.
    numbers: Vec<u32>,
}

impl Draft {
    /// Appends arguments to the last instruction: values first, then plain numbers.
    #[inline]
    pub fn extend(&mut self, values: &[Id], numbers: &[u32]) {
        self.arguments.extend_from_slice(values);
        for &number in numbers {
            self.numbers.push(self.arguments.len() as u32);
            self.arguments.push(number);
        }
    }

    #[inline]
    pub fn push(&mut self, instruction: LaneInstruction, values: &[Id], numbers: &[u32]) {
        self.instructions.push((instruction, self.half));
        self.extend(values, numbers);
    }

    /// The code for a frame of so many `words`, given the place of each value.
    pub fn place(mut self, lanes: &Arc<Lanes>, places: &[u32], offsets: Vec<u64>, words: usize) -> LaneCode {
        let mut start = 0;
        for end in self.numbers.iter().map(|&index| index as usize).chain([self.arguments.len()]) {
            self.arguments[start..end].iter_mut().for_each(|value| *value = places[*value as usize]);
            start = end + 1;
        }
        LaneCode::new(lanes, self.instructions, self.arguments, offsets, words)
    }
}

//! Places the values of a program in one array of words: inputs, constants, outputs, then temporaries,
//! whose places are reused once their last reader has run.

use std::ops::Range;

use crate::trace::graph::Id;

/// Where a value comes from.
pub enum Source {
    Input(usize),
    /// Its words; a shorter list is padded with zeros.
    Constant(Vec<u64>),
    Computed,
}

/// What one step reads and writes.
pub struct Access {
    pub reads: Vec<Id>,
    pub writes: Vec<Id>,
}

pub struct Frame {
    pub input_words: usize,
    /// What follows the inputs when the program starts.
    pub constants: Vec<u64>,
    pub outputs: Range<usize>,
    /// Outputs that are not computed in their place: `(from, to)`.
    pub copies: Vec<(usize, usize)>,
    pub stride: usize,
    pub words: usize,
}

const UNPLACED: u32 = u32::MAX;

impl Frame {
    /// The frame, and the place of each value of `values`, given as `(id, words, source)`. No step writes
    /// where it reads, and a temporary of a multiple of eight words starts on a cache line.
    pub fn new(
        stride: usize,
        inputs: usize,
        values: Vec<(Id, usize, Source)>,
        steps: &[Access],
        outputs: &[Id],
    ) -> (Frame, Vec<u32>) {
        let count = values.iter().map(|value| value.0 as usize + 1).max().unwrap_or(0);
        let mut places = vec![UNPLACED; count];
        let mut widths = vec![0; count];
        let input_words = inputs * stride;
        let mut constants = Vec::new();
        for (id, words, source) in values {
            widths[id as usize] = words;
            match source {
                Source::Input(index) => places[id as usize] = (index * stride) as u32,
                Source::Constant(mut value) => {
                    places[id as usize] = (input_words + constants.len()) as u32;
                    value.resize(words, 0);
                    constants.extend(value);
                }
                Source::Computed => {}
            }
        }
        let start = input_words + constants.len();
        let mut copies = Vec::new();
        for (index, &id) in outputs.iter().enumerate() {
            match places[id as usize] {
                UNPLACED => places[id as usize] = (start + index * stride) as u32,
                from => copies.push((from as usize, start + index * stride)),
            }
        }
        let outputs = start..start + outputs.len() * stride;

        let mut last_use = vec![usize::MAX; count];
        for (index, step) in steps.iter().enumerate() {
            let temporaries =
                step.reads.iter().chain(&step.writes).filter(|&&id| places[id as usize] == UNPLACED);
            temporaries.for_each(|&id| last_use[id as usize] = index);
        }
        let mut words = outputs.end;
        let mut free = Vec::<(usize, u32)>::new();
        for (index, step) in steps.iter().enumerate() {
            for id in step.writes.iter().map(|&id| id as usize) {
                if places[id] != UNPLACED {
                    continue;
                }
                let width = widths[id];
                places[id] = if let Some(found) = free.iter().rposition(|hole| hole.0 == width) {
                    free.remove(found).1
                } else {
                    words = words.next_multiple_of(if width % 8 == 0 { 8 } else { 1 }) + width;
                    u32::try_from(words).expect("a frame is smaller than 32 GiB") - width as u32
                };
            }
            for id in step.reads.iter().chain(&step.writes).map(|&id| id as usize) {
                if last_use[id] == index {
                    last_use[id] = usize::MAX;
                    free.push((widths[id], places[id]));
                }
            }
        }
        (Frame { input_words, constants, outputs, copies, stride, words }, places)
    }
}

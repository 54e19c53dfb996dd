//! Places the values of a program in one array of words: inputs, constants, outputs, then temporaries,
//! whose places are reused once their last reader has run.

use std::ops::Range;

use crate::trace::graph::Id;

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

/// Makes a frame. It is given the inputs and the constants, then the outputs, then the temporaries.
pub struct Placer {
    frame: Frame,
    /// The first word of each value.
    pub places: Vec<u32>,
    /// For each width, the places that are free again. The last to be freed is the likeliest to be in the cache.
    holes: Vec<(usize, Vec<u32>)>,
}

impl Placer {
    /// For so many inputs of `stride` words, among so many values.
    pub fn new(stride: usize, inputs: usize, values: usize) -> Self {
        let input_words = inputs * stride;
        let frame = Frame { input_words, constants: vec![], outputs: 0..0, copies: vec![], stride, words: 0 };
        Placer { frame, places: vec![UNPLACED; values], holes: vec![] }
    }

    pub fn input(&mut self, id: Id, index: usize) {
        self.places[id as usize] = (index * self.frame.stride) as u32;
    }

    /// Its words are padded with zeros to the width.
    pub fn constant(&mut self, id: Id, words: &[u64], width: usize) {
        let constants = &mut self.frame.constants;
        let start = constants.len();
        self.places[id as usize] = (self.frame.input_words + start) as u32;
        constants.extend_from_slice(words);
        constants.resize(start + width, 0);
    }

    pub fn outputs(&mut self, outputs: &[Id]) {
        let frame = &mut self.frame;
        let start = frame.input_words + frame.constants.len();
        for (&id, place) in outputs.iter().zip((start..).step_by(frame.stride)) {
            match self.places[id as usize] {
                UNPLACED => self.places[id as usize] = place as u32,
                from => frame.copies.push((from as usize, place)),
            }
        }
        frame.outputs = start..start + outputs.len() * frame.stride;
        frame.words = frame.outputs.end;
    }

    #[inline]
    fn holes(&mut self, width: usize) -> &mut Vec<u32> {
        let index = self.holes.iter().position(|holes| holes.0 == width).unwrap_or_else(|| {
            self.holes.push((width, vec![]));
            self.holes.len() - 1
        });
        &mut self.holes[index].1
    }

    /// The place of a value that is about to be written. One of a multiple of eight words starts on a cache line.
    #[inline]
    pub fn write(&mut self, id: Id, width: usize) -> u32 {
        if self.places[id as usize] == UNPLACED {
            self.places[id as usize] = self.holes(width).pop().unwrap_or_else(|| {
                let start = self.frame.words.next_multiple_of(if width.is_multiple_of(8) { 8 } else { 1 });
                self.frame.words = start + width;
                u32::try_from(start + width).expect("a frame is smaller than 32 GiB") - width as u32
            });
        }
        self.places[id as usize]
    }

    /// Frees the place of a value after its last use, if it is a temporary.
    #[inline]
    pub fn release(&mut self, id: Id, width: usize) {
        let place = self.places[id as usize];
        if place as usize >= self.frame.outputs.end {
            self.holes(width).push(place);
        }
    }

    pub fn finish(self) -> (Frame, Vec<u32>) {
        (self.frame, self.places)
    }
}

/// Where a value that is not computed comes from.
pub enum Source {
    Input(usize),
    Constant(Vec<u64>),
}

/// The values of lane code, and what each of its steps reads and writes.
#[derive(Default)]
pub struct Lifetimes {
    widths: Vec<u32>,
    sources: Vec<(Id, Source)>,
    /// For each step, what it reads and then what it writes.
    accesses: Vec<Id>,
    /// Where each step's reads end among those, and where its writes do.
    ends: Vec<[u32; 2]>,
}

impl Lifetimes {
    /// A new value of so many words. Values are numbered from 0.
    #[inline]
    pub fn value(&mut self, width: usize, source: Option<Source>) -> Id {
        let id = self.widths.len() as Id;
        self.widths.push(width as u32);
        self.sources.extend(source.map(|source| (id, source)));
        id
    }

    #[inline]
    pub fn step(&mut self, reads: &[Id], writes: &[Id]) {
        self.accesses.extend_from_slice(reads);
        let middle = self.accesses.len() as u32;
        self.accesses.extend_from_slice(writes);
        self.ends.push([middle, self.accesses.len() as u32]);
    }

    /// The frame, and the place of each value. No step writes where it reads.
    pub fn place(self, stride: usize, inputs: usize, outputs: &[Id]) -> (Frame, Vec<u32>) {
        let width = |id: Id| self.widths[id as usize] as usize;
        let mut placer = Placer::new(stride, inputs, self.widths.len());
        for (id, source) in &self.sources {
            match source {
                Source::Input(index) => placer.input(*id, *index),
                Source::Constant(words) => placer.constant(*id, words, width(*id)),
            }
        }
        placer.outputs(outputs);
        let mut uses_left = vec![0u32; self.widths.len()];
        self.accesses.iter().for_each(|&id| uses_left[id as usize] += 1);
        let mut start = 0;
        for [middle, end] in self.ends.iter().map(|ends| ends.map(|end| end as usize)) {
            self.accesses[middle..end].iter().for_each(|&id| _ = placer.write(id, width(id)));
            for &id in &self.accesses[start..end] {
                uses_left[id as usize] -= 1;
                if uses_left[id as usize] == 0 {
                    placer.release(id, width(id));
                }
            }
            start = end;
        }
        placer.finish()
    }
}

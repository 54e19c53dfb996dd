//! Compiled formulas, and the calls that run them.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use zeroize::Zeroize;

use super::frame::Frame;
use super::vector::Format;
use super::{Slice, Tracer, Vector};
use crate::lanes::{LaneCode, Layout};
use crate::scalar::ScalarCode;
use crate::{Count, Element, Field, Mask};

thread_local! {
    /// The frame of whichever program runs on this thread.
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Erases the intermediate values that programs have left on this thread.
pub fn wipe_scratch() {
    SCRATCH.with_borrow_mut(|scratch| scratch.as_mut_slice().zeroize());
}

enum Code {
    Scalar(ScalarCode),
    Lanes(LaneCode),
}

/// A formula compiled for one field. It has no branches, so it runs in constant time.
///
/// Its inputs are given as slices, which are read one after another. Running it panics unless they and
/// the flags are as many as the formula asked for.
pub struct Program {
    code: Code,
    frame: Frame,
    format: Format,
    flags: usize,
    count: Count,
    cycles: f64,
    occupancy: f64,
}

impl Program {
    /// The operations in Fp of one run.
    pub fn count(&self) -> Count {
        self.count
    }

    /// An estimate of the CPU cycles of one run, for choosing between formulas, backends and strategies.
    pub fn cycles(&self) -> f64 {
        self.cycles
    }

    /// The share of the multiplier's lanes that do useful work; 1 on a scalar backend.
    pub fn occupancy(&self) -> f64 {
        self.occupancy
    }

    /// This program, or an equivalent one if that has fewer cycles.
    pub fn or_cheaper(self, other: Option<Program>) -> Program {
        other.filter(|other| other.cycles < self.cycles).unwrap_or(self)
    }

    /// The outputs.
    pub fn run(&self, inputs: &[Slice]) -> Vector {
        let mut outputs = Vector { words: Vec::new(), format: self.format };
        self.append(&mut outputs, inputs, &[]);
        outputs
    }

    /// Appends the outputs to `outputs`.
    pub fn append(&self, outputs: &mut Vector, inputs: &[Slice], flags: &[Mask]) {
        outputs.all().checked(self.format);
        SCRATCH.with_borrow_mut(|scratch| {
            outputs.words.extend_from_slice(self.execute(scratch, &[], inputs, flags))
        });
    }

    /// Replaces the elements of `state` from `start` on by the outputs. They are also the first inputs,
    /// before `inputs`: the step of a ladder or of a chain, with no allocation.
    pub fn update(&self, state: &mut Vector, start: usize, inputs: &[Slice], flags: &[Mask]) {
        SCRATCH.with_borrow_mut(|scratch| {
            let outputs = self.execute(scratch, state.slice(start..).checked(self.format), inputs, flags);
            state.words.truncate(start * self.format.stride);
            state.words.extend_from_slice(outputs);
        });
    }

    fn execute<'s>(
        &self,
        scratch: &'s mut Vec<u64>,
        first: &[u64],
        inputs: &[Slice],
        flags: &[Mask],
    ) -> &'s [u64] {
        let layout = &self.frame;
        if scratch.len() < layout.words + LINE {
            scratch.zeroize();
            scratch.resize(layout.words + LINE, 0);
        }
        let (frame, mut filled) = (&mut aligned(scratch)[..layout.words], 0);
        let mut fill = |words: &[u64]| {
            if !words.is_empty() {
                frame[filled..][..words.len()].copy_from_slice(words);
            }
            filled += words.len();
        };
        fill(first);
        inputs.iter().for_each(|slice| fill(slice.checked(self.format)));
        fill(&layout.constants);
        assert!(filled == layout.input_words + layout.constants.len(), "wrong number of inputs");
        assert!(flags.len() == self.flags, "wrong number of flags");
        match &self.code {
            Code::Scalar(code) => code.run(frame, flags),
            Code::Lanes(code) => code.run(frame, flags),
        }
        layout.copies.iter().for_each(|&(from, to)| frame.copy_within(from..from + layout.stride, to));
        &frame[layout.outputs.clone()]
    }
}

/// The words of a cache line.
const LINE: usize = 8;

fn aligned(scratch: &mut [u64]) -> &mut [u64] {
    let skip = scratch.as_ptr().addr().wrapping_neg() / 8 % LINE;
    &mut scratch[skip..]
}

#[doc(hidden)]
impl Field {
    /// Traces and compiles a formula. [`Field::program`] also remembers it.
    pub fn compile(&self, formula: impl FnOnce(&Tracer)) -> Program {
        self.compile_in(None, formula)
    }

    /// A program that runs independent copies of a formula, one in each of `lanes` lanes: [`crate::Costs::lanes`],
    /// or four if that is more. It takes the inputs and the flags of one copy after another, and gives their outputs
    /// likewise. Unlike a formula that is written out several times, it transposes only its inputs and outputs.
    pub fn compile_copies(&self, lanes: usize, formula: impl FnOnce(&Tracer)) -> Program {
        assert!(lanes == 1 || self.lane_engine().is_some(), "the field has no lanes");
        self.compile_in(Some((lanes, Layout::Copies)), formula)
    }

    /// Four copies of a formula, one to a lane or written out four times, whichever is cheaper.
    pub fn compile_four(&self, formula: impl Fn(&Tracer)) -> Program {
        let written_out = self.compile(|t| (0..4).for_each(|_| formula(t)));
        written_out.or_cheaper(self.lane_engine().map(|_| self.compile_copies(4, formula)))
    }

    /// As [`Field::compile_copies`], for lanes that form quartets, which [`super::Wire::hadamard`] mixes. Each input
    /// and output is `lanes` consecutive elements, one for each lane; but each of the last `shared` inputs is four
    /// elements, the same for every quartet. A field without lanes has no such program.
    pub fn compile_quartets(
        &self,
        lanes: usize,
        shared: usize,
        formula: impl FnOnce(&Tracer),
    ) -> Option<Program> {
        let layout = Layout::Quartets { degree: self.degree(), shared };
        self.lane_engine().map(|_| self.compile_in(Some((lanes, layout)), formula))
    }

    fn compile_in(&self, layout: Option<(usize, Layout)>, formula: impl FnOnce(&Tracer)) -> Program {
        let copies = layout.map_or(1, |layout| layout.0);
        let tracer = Tracer::new(self, copies > 1);
        formula(&tracer);
        let mut graph = tracer.graph.into_inner();
        graph.fuse_reductions();
        let mut count = graph.count();
        let (code, frame, cycles, occupancy) = match (self.lane_engine(), layout) {
            (Some(lanes), Some((_, layout))) => {
                let (code, frame, cycles, saved) = LaneCode::copies(lanes, &graph, copies, layout);
                count.multiplications -= saved;
                (Code::Lanes(code), frame, cycles, 1.0)
            }
            (Some(lanes), None) => {
                let (code, frame, cycles, occupancy) = LaneCode::packed(lanes, &graph);
                (Code::Lanes(code), frame, cycles, occupancy)
            }
            (None, _) => {
                let (code, frame, cycles) = ScalarCode::new(self, &graph);
                (Code::Scalar(code), frame, cycles, 1.0)
            }
        };
        for total in [&mut count.multiplications, &mut count.squarings, &mut count.reductions] {
            *total *= copies as u64;
        }
        let copying = 40.0 + 0.4 * frame.outputs.end as f64;
        Program {
            code,
            frame,
            format: self.format(),
            flags: copies * graph.flags,
            count,
            cycles: cycles + copying,
            occupancy,
        }
    }

    /// The program of a formula with the parameters `key`, compiled on first use. The formula cannot
    /// capture anything, so that the key determines it.
    ///
    /// ```
    /// use isogenie_field::Field;
    ///
    /// let field = Field::new("2^127 - 1")?;
    /// let sum_of_squares = field.program(3, |t, &count| {
    ///     let xs = t.input_list(count);
    ///     t.output([t.dot(xs.iter().map(|&x| (x, x)))]);
    /// });
    /// let xs = field.load(&[field.element(1), field.element(2), field.element(3)]);
    /// assert_eq!(field.read(sum_of_squares.run(&[xs.all()]).all()), [field.element(14)]);
    /// # Ok::<(), isogenie_field::Error>(())
    /// ```
    pub fn program<K, F>(&self, key: K, formula: F) -> Arc<Program>
    where
        K: Hash + Eq + Send + Sync + 'static,
        F: Fn(&Tracer, &K) + 'static,
    {
        self.remember(key, move |field, key| field.compile(|tracer| formula(tracer, key)))
    }

    /// Runs a formula once on elements, in lanes only if that repays the conversions.
    pub fn evaluate<'a, K, F>(
        &self,
        key: K,
        formula: F,
        inputs: impl IntoIterator<Item = &'a Element>,
    ) -> Vec<Element>
    where
        K: Hash + Eq + Send + Sync + 'static,
        F: Fn(&Tracer, &K) + 'static,
    {
        let program = self.remember(key, move |field, key| {
            let scalar = field.scalar().compile(|tracer| formula(tracer, key));
            let lanes = field.lane_engine().map(|_| field.compile(|tracer| formula(tracer, key)));
            let converted = |program: &Program| {
                (program.frame.input_words + program.frame.outputs.len()) / program.format.stride
            };
            let total =
                |program: &Program| program.cycles + converted(program) as f64 * field.conversion_cycles();
            lanes.filter(|lanes| total(lanes) < scalar.cycles).unwrap_or(scalar)
        });
        let field = if program.format == self.format() { self } else { self.scalar() };
        self.read(program.run(&[field.load(inputs).all()]).all())
    }
}

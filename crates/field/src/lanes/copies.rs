//! One copy of a formula in each lane. Values stay transposed from the inputs to the outputs, one register a
//! digit, so a product needs no transposition and a sum serves all the copies at once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::bounds::{Bounded, Value};
use super::schedule::Class;
use super::steps::{Draft, LaneCode, Step, Tuple};
use crate::circuit::frame::{Access, Frame, Source};
use crate::circuit::graph::{Graph, Id, ZERO, is_square};

/// Where the values of each lane lie among a program's inputs and outputs.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// All of one lane, then all of the next.
    Copies,
    /// One element for each lane, then the next; but each of the last `shared` inputs is four elements that
    /// every quartet of lanes reads. An element has `degree` values.
    Quartets { degree: usize, shared: usize },
}

impl Layout {
    /// The number of stored values for `count` values of the formula, and the place of a lane's value `index`.
    fn places(self, lanes: usize, count: usize) -> (usize, impl Fn(usize, usize) -> usize) {
        let own = match self {
            Layout::Copies => count,
            Layout::Quartets { degree, shared } => count - degree * shared,
        };
        let place = move |lane: usize, index: usize| match self {
            Layout::Copies => lane * count + index,
            Layout::Quartets { degree, .. } => {
                let (start, part) = (index - index % degree, index % degree);
                if index < own {
                    start * lanes + lane * degree + part
                } else {
                    own * lanes + 4 * (start - own) + lane % 4 * degree + part
                }
            }
        };
        (own * lanes + 4 * (count - own), place)
    }

    fn of_outputs(self) -> Self {
        if let Layout::Quartets { degree, .. } = self { Layout::Quartets { degree, shared: 0 } } else { self }
    }
}

struct Builder<'a> {
    lanes: &'a Lanes,
    values: Vec<(Id, usize, Source)>,
    draft: Draft,
    accesses: Vec<Access>,
    cycles: f64,
}

impl Builder<'_> {
    /// The words of `registers` registers, in whole cache lines.
    fn words(&self, registers: usize) -> usize {
        (registers * self.lanes.costs.lanes).next_multiple_of(8)
    }

    fn value(&mut self, words: usize, source: Source) -> Id {
        self.values.push((self.values.len() as Id, words, source));
        self.values.len() as Id - 1
    }

    /// A stored value for each lane.
    fn stored(&mut self, source: impl Fn(usize) -> Source) -> Vec<Id> {
        (0..self.lanes.costs.lanes).map(|lane| self.value(self.lanes.stride, source(lane))).collect()
    }

    /// Adds a step with one result, which is its first argument.
    fn push(&mut self, step: Step, out: Id, reads: &[Id], numbers: &[u32]) {
        self.draft.push(step, &[&[out], reads].concat(), numbers);
        self.account(step, reads, &[out]);
    }

    fn account(&mut self, step: Step, reads: &[Id], writes: &[Id]) {
        let Lanes { costs, digits, words, .. } = *self.lanes;
        let pass = |digits: usize, cycles: f64| 6.0 + cycles * digits as f64;
        self.cycles += match step {
            Step::Gather { .. } | Step::Scatter => costs.transfer * costs.lanes as f64,
            Step::Tighten => 15.0 + 4.0 * words as f64,
            Step::Flag => pass(costs.lanes, 2.0),
            Step::RowSelect => pass(digits, 1.5),
            Step::RowLinear { carry, wide, .. } => {
                pass(digits << usize::from(wide), if carry { 2.5 } else { 1.5 })
            }
            Step::Hadamard { carry } => pass(digits, if carry { 3.5 } else { 2.5 }),
            Step::Multiply { wide, .. } => {
                let terms = reads.as_chunks().0;
                let class = Class { terms: terms.len(), square: is_square(terms), wide };
                let without_transfers =
                    crate::Costs { transfer: pass(digits, 2.0) / costs.lanes as f64, ..costs };
                class.arithmetic(&without_transfers) * costs.lanes as f64
            }
            Step::Linears { .. } | Step::Select => unreachable!("copies compute on rows"),
        };
        self.accesses.push(Access { reads: reads.to_vec(), writes: writes.to_vec() });
    }

    fn gather(&mut self, row: Id, stored: &[Id]) {
        self.push(Step::Gather { half: false, carry: false, wide: false }, row, &tuple(stored), &[]);
    }

    fn scatter(&mut self, row: Id) -> Vec<Id> {
        let stored = self.stored(|_| Source::Computed);
        self.draft.push(Step::Scatter, &[&[row], &tuple(&stored)[..]].concat(), &[]);
        self.account(Step::Scatter, &[row], &stored);
        stored
    }
}

fn tuple(stored: &[Id]) -> Tuple {
    std::array::from_fn(|lane| stored[lane % stored.len()])
}

impl Lanes {
    fn split_words(&self, words: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
        let (split, bits) = (self.split as u32, self.word_bits / self.split as u32);
        words.flat_map(move |word| (0..split).map(move |k| word >> (k * bits) & ((1 << bits) - 1)))
    }
}

impl LaneCode {
    /// The code, its frame and its cycles.
    pub fn copies(lanes: &Arc<Lanes>, formula: &Graph, layout: Layout) -> (Self, Frame, f64) {
        let (graph, count) = (Bounded::new(lanes, formula), lanes.costs.lanes);
        let mut builder =
            Builder { lanes, values: vec![], draft: Draft::default(), accesses: vec![], cycles: 0.0 };
        for (id, (value, bound)) in (0..).zip(graph.values.iter().zip(&graph.bounds)) {
            let source = match value {
                Value::Constant(words) => {
                    let digits = lanes.split_words(words.iter().copied());
                    Source::Constant(digits.flat_map(|digit| std::iter::repeat_n(digit, count)).collect())
                }
                _ => Source::Computed,
            };
            let words = if bound.wide || id == ZERO { 2 * lanes.words } else { lanes.words };
            // Constants are copied into the frame for each run, so an unread zero takes no room.
            let read = id != ZERO
                || graph.outputs.contains(&ZERO)
                || graph.values.iter().any(|value| value.operands().contains(&ZERO));
            builder.value(if read { builder.words(words * lanes.split) } else { 0 }, source);
        }
        // Only sums, transforms and selections take signed digits.
        let mut carried = vec![false; graph.values.len()];
        for (id, value) in graph.values.iter().enumerate().rev() {
            let needs = !matches!(value, Value::Linear { .. } | Value::Hadamard(..) | Value::Select(..))
                || carried[id] && matches!(value, Value::Select(..));
            value.operands().iter().for_each(|&operand| carried[operand as usize] |= needs);
        }
        graph.outputs.iter().for_each(|&id| debug_assert_eq!(graph.bounds[id as usize].load, 1));

        let (mut flags, (inputs, input_place)) = (FxHashMap::default(), layout.places(count, formula.inputs));
        for (id, value) in (0..).zip(&graph.values) {
            let (wide, operands) = (graph.bounds[id as usize].wide, value.operands());
            match *value {
                Value::Constant(_) => {}
                Value::Input(index) => {
                    let stored = builder.stored(|lane| Source::Input(input_place(lane, index)));
                    builder.gather(id, &stored);
                }
                Value::Linear { subtract, offset, .. } => {
                    let step = Step::RowLinear { subtract, carry: carried[id as usize], wide };
                    builder.push(step, id, operands, &[offset * lanes.split as u32]);
                }
                Value::Hadamard(_, offset) => {
                    let step = Step::Hadamard { carry: carried[id as usize] };
                    builder.push(step, id, operands, &[offset * lanes.split as u32]);
                }
                Value::Select(flag, [a, b]) => {
                    let masks = *flags.entry(flag).or_insert_with(|| {
                        let masks = builder.value(builder.words(1), Source::Computed);
                        builder.push(Step::Flag, masks, &[], &[flag as u32, formula.flags as u32]);
                        masks
                    });
                    builder.push(Step::RowSelect, id, &[a, b, masks], &[]);
                }
                Value::Tighten(operand) => {
                    let (loose, tight) = (builder.scatter(operand), builder.stored(|_| Source::Computed));
                    loose
                        .iter()
                        .zip(&tight)
                        .for_each(|(&from, &to)| builder.push(Step::Tighten, to, &[from], &[]));
                    builder.gather(id, &tight);
                }
                Value::Products(_) | Value::Reduce(_) => {
                    let registers = lanes.wide_stride * lanes.split + lanes.scratch;
                    let columns = builder.value(builder.words(registers), Source::Computed);
                    let step = Step::Multiply {
                        half: false,
                        terms: (operands.len() / 2) as u8,
                        wide,
                        stored: false,
                    };
                    builder.draft.push(step, &[&[columns], operands, &[id]].concat(), &[]);
                    builder.account(step, operands, &[id, columns]);
                }
            }
        }
        let (len, output_place) = layout.of_outputs().places(count, graph.outputs.len());
        let mut outputs = vec![ZERO; len];
        for (index, &id) in graph.outputs.iter().enumerate() {
            (0..)
                .zip(builder.scatter(id))
                .for_each(|(lane, stored)| outputs[output_place(lane, index)] = stored);
        }

        let Builder { values, draft, accesses, cycles, .. } = builder;
        let (frame, places) = Frame::new(lanes.stride, inputs, values, &accesses, &outputs);
        // Those of subtractions come with the 1 of a two's complement, which is not needed here.
        let offsets = lanes.split_words(graph.offsets.iter().map(|word| word.saturating_sub(1))).collect();
        (draft.place(lanes, &places, offsets, frame.words), frame, cycles)
    }
}

//! One copy of a formula in each lane. Values stay transposed from the inputs to the outputs, one register a
//! digit, so a product needs no transposition and a sum serves all the copies at once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::bounds::{Bounded, Value};
use super::steps::{Draft, LaneCode, Step, Sum, Tuple};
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
    /// The lanes in use: all, or four.
    count: usize,
    values: Vec<(Id, usize, Source)>,
    draft: Draft,
    accesses: Vec<Access>,
    cycles: f64,
}

impl Builder<'_> {
    /// The words of `registers` registers, in whole cache lines.
    fn words(&self, registers: usize) -> usize {
        (registers * self.count).next_multiple_of(8)
    }

    fn value(&mut self, words: usize, source: Source) -> Id {
        self.values.push((self.values.len() as Id, words, source));
        self.values.len() as Id - 1
    }

    /// A stored value for each lane.
    fn stored(&mut self, source: impl Fn(usize) -> Source) -> Vec<Id> {
        (0..self.count).map(|lane| self.value(self.lanes.stride, source(lane))).collect()
    }

    /// Adds a step with one result, which is its first argument.
    fn push(&mut self, step: Step, out: Id, reads: &[Id], numbers: &[u32]) {
        self.draft.push(step, &[&[out], reads].concat(), numbers);
        self.account(step, reads, &[out]);
    }

    fn account(&mut self, step: Step, reads: &[Id], writes: &[Id]) {
        let Lanes { costs, digits, .. } = *self.lanes;
        let pass = |digits: usize, cycles: f64| 6.0 + cycles * digits as f64;
        let (all, share) = (costs.lanes as f64, if self.draft.half { costs.half } else { 1.0 });
        let cycles = match step {
            Step::Gather { .. } | Step::Scatter => costs.transfer * all,
            Step::RowTighten => 12.0 + pass(digits, 3.0),
            Step::Flag => pass(costs.lanes, 2.0),
            Step::RowSelect | Step::Shuffle => pass(digits, 1.5),
            Step::RowLinear { carry, wide, .. } => {
                pass(digits << usize::from(wide), if carry { 2.0 } else { 1.0 })
            }
            Step::Hadamard { carry } => pass(digits, if carry { 3.5 } else { 2.5 }),
            Step::Multiply { seeded, terms, result, .. } => {
                let square = !seeded && is_square(reads.as_chunks().0);
                let products = if square { costs.square } else { f64::from(terms) * costs.product };
                all * products
                    + match result {
                        Sum::Columns => pass(digits, 1.0),
                        Sum::Wide => pass(digits, 4.0),
                        Sum::Reduced => pass(digits, 1.0) + all * costs.reduction,
                    }
            }
            Step::Linears { .. } | Step::Select | Step::Tighten => unreachable!("copies compute on rows"),
        };
        self.cycles += share * cycles;
        self.accesses.push(Access { reads: reads.to_vec(), writes: writes.to_vec() });
    }

    /// Sums the products of pairs of `factors` into `out`. With no `out`, returns the columns of the sum.
    fn multiply(&mut self, out: Option<(Id, bool)>, seed: Option<Id>, factors: &[Id]) -> Id {
        let registers = self.lanes.wide_stride * self.lanes.split + self.lanes.scratch;
        let columns = self.value(self.words(registers), Source::Computed);
        let (result, out) = (out.map_or(Sum::Columns, |out| Sum::of(out.1)), out.map(|out| out.0));
        let step = Step::Multiply {
            seeded: seed.is_some(),
            terms: (factors.len() / 2) as u8,
            result,
            stored: false,
        };
        let reads = [seed.as_slice(), factors].concat();
        self.draft.push(step, &[&[columns], &reads[..], out.as_slice()].concat(), &[]);
        self.account(step, &reads, &[out.as_slice(), &[columns]].concat());
        columns
    }

    fn gather(&mut self, row: Id, stored: &[Id]) {
        self.push(Step::Gather { carry: false, wide: false }, row, &tuple(stored), &[]);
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
    /// The code for `count` lanes, which are all or four; its frame; its cycles; and the products that a copy saves
    /// where sums of two begin with the same term.
    pub fn copies(
        lanes: &Arc<Lanes>,
        formula: &Graph,
        count: usize,
        layout: Layout,
    ) -> (Self, Frame, f64, u64) {
        assert!(count == 4 || count == lanes.costs.lanes, "no register has {count} lanes");
        let (graph, mut draft) = (Bounded::new(lanes, formula), Draft::default());
        draft.half = count < lanes.costs.lanes;
        let mut builder = Builder { lanes, count, values: vec![], draft, accesses: vec![], cycles: 0.0 };
        // Those of subtractions come with the 1 of a two's complement, which is not needed here.
        let mut offsets: Vec<_> =
            lanes.split_words(graph.offsets.iter().map(|word| word.saturating_sub(1))).collect();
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
            let needs = match value {
                Value::Linear { .. } | Value::Hadamard(..) => false,
                Value::Select(..) | Value::Shuffle(..) => carried[id],
                _ => true,
            };
            value.operands().iter().for_each(|&operand| carried[operand as usize] |= needs);
        }
        graph.outputs.iter().for_each(|&id| assert_eq!(graph.bounds[id as usize].load, 1));

        // For the first term of each sum of two: how many sums begin with it, and its columns once they are known.
        let mut openings = FxHashMap::<_, (u64, Option<Id>)>::default();
        for value in &graph.values {
            if let &[a, b, _, _] = value.operands() {
                openings.entry([a, b]).or_default().0 += 1;
            }
        }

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
                Value::Shuffle(_, from) => {
                    builder.push(Step::Shuffle, id, operands, &[offsets.len() as u32]);
                    offsets.extend((0..count).map(|lane| {
                        let from = usize::from(from[lane % 4]);
                        let half = 2 * (from / 4 * count + lane / 4 * 4 + from % 4) as u64;
                        half | (half + 1) << 32
                    }));
                }
                Value::Tighten(_) => builder.push(Step::RowTighten, id, operands, &[]),
                Value::Reduce(unreduced) => _ = builder.multiply(Some((id, wide)), Some(unreduced), &[]),
                Value::Products(ref terms) => {
                    let shared =
                        openings.get_mut(&terms[0]).filter(|opening| terms.len() == 2 && opening.0 > 1);
                    let seed = shared.map(|opening| {
                        *opening.1.get_or_insert_with(|| builder.multiply(None, None, &terms[0]))
                    });
                    builder.multiply(Some((id, wide)), seed, &operands[2 * usize::from(seed.is_some())..]);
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
        let saved = openings.values().map(|opening| opening.0 - 1).sum();
        (draft.place(lanes, &places, offsets, frame.words), frame, cycles, saved)
    }
}

//! Lane code for any formula: values are stored, and each batch of the schedule transposes its factors and its
//! results.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::bounds::{Bounded, Value};
use super::schedule::{Class, Item, paid_lanes, schedule};
use super::steps::{Draft, LaneCode, Step, Sum, Tuple};
use crate::circuit::frame::{Access, Frame, Source};
use crate::circuit::graph::{Graph, Id, ZERO};

/// How many batches a transposed factor is kept for, so that the frame stays in the cache.
const REUSE: usize = 48;

struct Builder<'a> {
    lanes: &'a Lanes,
    graph: &'a Bounded<'a>,
    values: Vec<(Id, usize, Source)>,
    accesses: Vec<Access>,
    draft: Draft,
    /// Each transposed tuple, and the last batch that used it.
    gathered: FxHashMap<(Tuple, bool), (Id, usize)>,
    batches: usize,
    /// What the last batch, and the steps since, have written.
    fresh: Vec<Id>,
    cycles: f64,
}

impl Builder<'_> {
    /// A new value that holds `words` words of every lane.
    fn transposed(&mut self, words: usize) -> Id {
        let id = self.values.len() as Id;
        self.values.push((
            id,
            (words * self.lanes.split * self.lanes.costs.lanes).next_multiple_of(8),
            Source::Computed,
        ));
        id
    }

    fn single(&mut self, out: Id) {
        let (value, addition) = (&self.graph.values[out as usize], self.lanes.costs.addition);
        self.accesses.push(Access { reads: value.operands().to_vec(), writes: vec![out] });
        self.fresh.push(out);
        match *value {
            Value::Linear { operands: [a, b], subtract, offset } => {
                let (words, wide) = (self.values[out as usize].1, self.graph.bounds[out as usize].wide);
                match self.draft.steps.last_mut() {
                    Some((Step::Linears { count, wide: last }, _)) if *last == wide => *count += 1,
                    _ => self.draft.push(Step::Linears { count: 1, wide }, &[], &[]),
                }
                self.draft.extend(&[out, a, b], &[offset, u32::from(subtract).wrapping_neg()]);
                self.cycles += addition * words as f64 / self.lanes.stride as f64;
            }
            Value::Select(flag, [a, b]) => {
                self.draft.push(Step::Select, &[out, a, b], &[flag as u32]);
                self.cycles += addition;
            }
            Value::Tighten(operand) => {
                self.draft.push(Step::Tighten, &[out, operand], &[]);
                self.cycles += 15.0 + 4.0 * self.lanes.words as f64;
            }
            _ => unreachable!("products are scheduled in batches"),
        }
    }

    fn batch(&mut self, class: Class, ids: &[Id]) {
        let (graph, costs) = (self.graph, &self.lanes.costs);
        let half = costs.half < 1.0 && ids.len() <= 4;
        let out: Tuple = std::array::from_fn(|lane| *ids.get(lane).unwrap_or(&ids[0]));
        let operand = |index: usize| {
            out.map(|id| graph.values[id as usize].operands().get(index).copied().unwrap_or(ZERO))
        };
        let columns = self.transposed(self.lanes.wide_stride + self.lanes.scratch.div_ceil(self.lanes.split));
        let mut access = Access { reads: vec![], writes: [ids, &[columns]].concat() };
        let (mut gathers, mut factors) = (0, Vec::new());
        self.batches += 1;
        self.draft.half = half;
        for tuple in (0..2 * class.terms).map(operand) {
            let recent = self.gathered.get(&(tuple, half)).filter(|(_, used)| used + REUSE >= self.batches);
            let factor = recent.map(|known| known.0).unwrap_or_else(|| {
                let factor = self.transposed(self.lanes.stride);
                let carry = tuple.iter().any(|&id| graph.bounds[id as usize].load > 1);
                self.draft.push(Step::Gather { carry, wide: false }, &[factor], &[]);
                self.draft.extend(&tuple, &[]);
                gathers += 1;
                access.reads.extend(tuple);
                access.writes.push(factor);
                factor
            });
            self.gathered.insert((tuple, half), (factor, self.batches));
            factors.push(factor);
        }
        access.reads.extend(&factors);
        if class.terms == 0 {
            self.draft.push(Step::Gather { carry: true, wide: true }, &[columns], &[]);
            self.draft.extend(&operand(0), &[]);
            access.reads.extend(operand(0));
            factors.push(columns);
        }
        // A batch that waits for the last one cannot hide the carry chains between them.
        if access.reads.iter().any(|id| self.fresh.contains(id)) {
            self.cycles += 20.0 + 3.0 * self.lanes.digits as f64;
        }
        self.fresh = ids.to_vec();
        self.accesses.push(access);
        self.cycles +=
            (class.arithmetic(costs) + f64::from(gathers) * costs.transfer) * paid_lanes(ids.len(), costs);
        let (terms, result) = (class.terms as u8, Sum::of(class.wide));
        let step = Step::Multiply { seeded: terms == 0, terms, result, stored: true };
        self.draft.push(step, &[&[columns], &factors[..], &out].concat(), &[]);
        self.draft.half = false;
    }
}

impl LaneCode {
    /// The code, its frame, its cycles and its occupancy.
    pub fn packed(lanes: &Arc<Lanes>, formula: &Graph) -> (Self, Frame, f64, f64) {
        let graph = Bounded::new(lanes, formula);
        let (items, occupancy) = schedule(&graph, &lanes.costs);
        let values = (0..).zip(graph.values.iter().zip(&graph.bounds)).map(|(id, (value, bound))| {
            let source = match value {
                Value::Input(index) => Source::Input(*index),
                Value::Constant(words) => Source::Constant(words.clone()),
                _ => Source::Computed,
            };
            (id, if bound.wide || id == ZERO { lanes.wide_stride } else { lanes.stride }, source)
        });
        let mut builder = Builder {
            lanes,
            graph: &graph,
            values: values.collect(),
            accesses: vec![],
            draft: Draft::default(),
            gathered: FxHashMap::default(),
            batches: 0,
            fresh: vec![],
            cycles: 0.0,
        };
        for item in items {
            match item {
                Item::Single(id) => builder.single(id),
                Item::Batch(class, ids) => builder.batch(class, &ids),
            }
        }
        let Builder { values, accesses, draft, cycles, .. } = builder;
        let (frame, places) = Frame::new(lanes.stride, formula.inputs, values, &accesses, &graph.outputs);
        (draft.place(lanes, &places, graph.offsets, frame.words), frame, cycles, occupancy)
    }
}

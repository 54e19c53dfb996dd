//! Lane code for any formula: values are stored, and each batch of the schedule transposes its factors and its
//! results.

use std::sync::Arc;

use isogenie_kernels::lanes::{Geometry, LaneInstruction, Lanes, Sum, Tuple};
use rustc_hash::FxHashMap;

use super::bounds::{Bounded, Value};
use super::draft::Draft;
use super::frame::{Access, Frame, Source};
use super::schedule::{Class, Item, schedule};
use super::translation::{Code, Translation};
use crate::costs::{Costs, table};
use crate::form::Form;
use crate::trace::graph::{Graph, Id, ZERO};

/// How many batches a transposed factor is kept for, so that the frame stays in the cache.
const REUSE: usize = 48;

struct Builder<'a> {
    lanes: &'a Geometry,
    costs: &'a Costs,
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
    /// A new value of so many registers.
    fn transposed(&mut self, registers: usize) -> Id {
        let id = self.values.len() as Id;
        self.values.push((id, (registers * self.lanes.count).next_multiple_of(8), Source::Computed));
        id
    }

    fn single(&mut self, out: Id) {
        let value = &self.graph.values[out as usize];
        let addition = self.costs.addition;
        self.accesses.push(Access { reads: value.operands().to_vec(), writes: vec![out] });
        self.fresh.push(out);
        match *value {
            Value::Linear { operands: [a, b], subtract, offset } => {
                let words = self.values[out as usize].1;
                let wide = self.graph.bounds[out as usize].wide;
                match self.draft.instructions.last_mut() {
                    Some((LaneInstruction::Linears { count, wide: last }, _)) if *last == wide => *count += 1,
                    _ => self.draft.push(LaneInstruction::Linears { count: 1, wide }, &[], &[]),
                }
                self.draft.extend(&[out, a, b], &[offset, u32::from(subtract).wrapping_neg()]);
                self.cycles += addition * words as f64 / self.lanes.stride as f64;
            }
            Value::Select(flag, [a, b]) => {
                self.draft.push(LaneInstruction::Select, &[out, a, b], &[flag as u32]);
                self.cycles += addition;
            }
            Value::Tighten(operand) => {
                self.draft.push(LaneInstruction::Tighten, &[out, operand], &[]);
                self.cycles += table::TIGHTEN.at(self.lanes.words);
            }
            _ => unreachable!("products are scheduled in batches"),
        }
    }

    fn batch(&mut self, class: Class, ids: &[Id]) {
        let graph = self.graph;
        let costs = self.costs;
        let half = costs.half < 1.0 && ids.len() <= 4;
        let out: Tuple = std::array::from_fn(|lane| *ids.get(lane).unwrap_or(&ids[0]));
        let operand = |index: usize| {
            out.map(|id| graph.values[id as usize].operands().get(index).copied().unwrap_or(ZERO))
        };
        let columns = self.transposed(self.lanes.column_registers.next_multiple_of(self.lanes.split));
        let mut access = Access { reads: vec![], writes: [ids, &[columns]].concat() };
        let mut gathers = 0;
        let mut factors = Vec::new();
        self.batches += 1;
        self.draft.half = half;
        for tuple in (0..2 * class.terms).map(operand) {
            let recent = self.gathered.get(&(tuple, half)).filter(|(_, used)| used + REUSE >= self.batches);
            let factor = recent.map(|known| known.0).unwrap_or_else(|| {
                let factor = self.transposed(self.lanes.stride * self.lanes.split);
                let carry = tuple.iter().any(|&id| graph.bounds[id as usize].load > 1);
                self.draft.push(LaneInstruction::Gather { carry, wide: false }, &[factor], &[]);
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
            self.draft.push(LaneInstruction::Gather { carry: true, wide: true }, &[columns], &[]);
            self.draft.extend(&operand(0), &[]);
            access.reads.extend(operand(0));
            factors.push(columns);
        }
        // A batch that waits for the last one cannot hide the carry chains between them.
        if access.reads.iter().any(|id| self.fresh.contains(id)) {
            self.cycles += table::STALL.at(self.lanes.digits);
        }
        self.fresh = ids.to_vec();
        self.accesses.push(access);
        self.cycles +=
            (class.arithmetic(costs) + f64::from(gathers) * costs.transfer) * costs.paid_lanes(ids.len());
        let terms = class.terms as u8;
        let result = Sum::of(class.wide);
        let step = LaneInstruction::Multiply { seeded: terms == 0, terms, result, stored: true };
        self.draft.push(step, &[&[columns], &factors[..], &out].concat(), &[]);
        self.draft.half = false;
    }
}

pub fn translate(form: &Form, kernels: &Arc<Lanes>, formula: &Graph) -> Translation {
    let lanes = kernels.geometry();
    let graph = Bounded::new(&form.ring.p, lanes, formula);
    let (items, occupancy) = schedule(&graph, &form.costs);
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
        costs: &form.costs,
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
    let code = Code::Lanes(draft.place(kernels, &places, graph.offsets, frame.words));
    Translation { code, frame, cycles, occupancy, shared_products: 0 }
}

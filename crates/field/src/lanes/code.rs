//! Turns a schedule into the steps that `run.rs` executes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::bounds::{Bounded, Value};
use super::schedule::{Class, Item, paid_lanes, schedule};
use crate::Mask;
use crate::circuit::frame::{Access, Frame, Source};
use crate::circuit::graph::{Graph, Id, ZERO};

/// The value in each lane. Unused lanes repeat the first.
pub(super) type Tuple = [u32; 8];

/// `out = a + (b ^ flip) + offset`, word by word.
pub(super) struct Linear {
    pub out: u32,
    pub operands: [u32; 2],
    pub offset: u32,
    pub flip: i32,
    pub words: u32,
}

/// One multiplication in lanes.
pub(super) struct Batch {
    /// Whether it runs on four lanes of a backend that has eight.
    pub half: bool,
    /// Factors to transpose first: where to, from where, and whether their carries are still to be made.
    pub gathers: Vec<(u32, Tuple, bool)>,
    /// Pairs of transposed factors; none for a reduction, which starts from `unreduced`.
    pub terms: Vec<[u32; 2]>,
    pub unreduced: Option<Tuple>,
    pub wide: bool,
    pub columns: u32,
    pub out: Tuple,
}

/// Operands are values while compiling, and places in the frame afterwards.
pub(super) enum Step {
    Linear(Vec<Linear>),
    Select { flag: u32, out: u32, operands: [u32; 2] },
    Tighten { out: u32, operand: u32 },
    Batch(Box<Batch>),
}

impl Step {
    fn places(&mut self) -> Vec<&mut u32> {
        match self {
            Step::Linear(list) => {
                list.iter_mut().flat_map(|step| step.operands.iter_mut().chain([&mut step.out])).collect()
            }
            Step::Select { out, operands, .. } => operands.iter_mut().chain([out]).collect(),
            Step::Tighten { out, operand } => vec![out, operand],
            Step::Batch(batch) => {
                let Batch { gathers, terms, unreduced, columns, out, .. } = &mut **batch;
                let gathered = gathers.iter_mut().flat_map(|(to, from, _)| from.iter_mut().chain([to]));
                gathered
                    .chain(terms.as_flattened_mut())
                    .chain(unreduced.iter_mut().flatten())
                    .chain(out)
                    .chain([columns])
                    .collect()
            }
        }
    }
}

pub(crate) struct LaneCode {
    pub(super) lanes: Arc<Lanes>,
    pub(super) steps: Vec<Step>,
    pub(super) offsets: Vec<u64>,
    frame_words: usize,
    pub occupancy: f64,
}

/// How many batches a transposed factor is kept for, so that the frame stays in the cache.
const REUSE: usize = 48;

struct Builder<'a> {
    lanes: &'a Lanes,
    graph: &'a Bounded<'a>,
    values: Vec<(Id, usize, Source)>,
    accesses: Vec<Access>,
    steps: Vec<Step>,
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
            Value::Linear { operands, subtract, offset } => {
                let words = self.values[out as usize].1;
                let linear =
                    Linear { out, operands, offset, flip: -i32::from(subtract), words: words as u32 };
                match self.steps.last_mut() {
                    Some(Step::Linear(list)) => list.push(linear),
                    _ => self.steps.push(Step::Linear(vec![linear])),
                }
                self.cycles += addition * words as f64 / self.lanes.stride as f64;
            }
            Value::Select(flag, operands) => {
                self.steps.push(Step::Select { flag: flag as u32, out, operands });
                self.cycles += addition;
            }
            Value::Tighten(operand) => {
                self.steps.push(Step::Tighten { out, operand });
                self.cycles += 15.0 + 4.0 * self.lanes.words as f64;
            }
            _ => unreachable!("products are scheduled in batches"),
        }
    }

    fn batch(&mut self, class: Class, ids: &[Id]) {
        let (graph, costs) = (self.graph, &self.lanes.costs);
        let half = costs.lanes > 4 && ids.len() <= 4;
        let out: Tuple = std::array::from_fn(|lane| *ids.get(lane).unwrap_or(&ids[0]));
        let operand = |index: usize| {
            out.map(|id| graph.values[id as usize].operands().get(index).copied().unwrap_or(ZERO))
        };
        let columns = self.transposed(self.lanes.wide_stride + self.lanes.scratch.div_ceil(self.lanes.split));
        let mut access = Access { reads: vec![], writes: [ids, &[columns]].concat() };
        let (mut gathers, mut factors) = (Vec::new(), Vec::new());
        self.batches += 1;
        for tuple in (0..2 * class.terms).map(operand) {
            let recent = self.gathered.get(&(tuple, half)).filter(|(_, used)| used + REUSE >= self.batches);
            let factor = recent.map(|known| known.0).unwrap_or_else(|| {
                let factor = self.transposed(self.lanes.stride);
                gathers.push((factor, tuple, tuple.iter().any(|&id| graph.bounds[id as usize].load > 1)));
                access.reads.extend(tuple);
                access.writes.push(factor);
                factor
            });
            self.gathered.insert((tuple, half), (factor, self.batches));
            factors.push(factor);
        }
        let unreduced = (class.terms == 0).then(|| operand(0));
        access.reads.extend(factors.iter().chain(unreduced.iter().flatten()));
        // A batch that waits for the last one cannot hide the carry chains between them.
        if access.reads.iter().any(|id| self.fresh.contains(id)) {
            self.cycles += 20.0 + 3.0 * self.lanes.digits as f64;
        }
        self.fresh = ids.to_vec();
        self.accesses.push(access);
        self.cycles +=
            (class.arithmetic(costs) + gathers.len() as f64 * costs.transfer) * paid_lanes(ids.len(), costs);
        let terms = factors.as_chunks().0.to_vec();
        self.steps.push(Step::Batch(Box::new(Batch {
            half,
            gathers,
            terms,
            unreduced,
            wide: class.wide,
            columns,
            out,
        })));
    }
}

impl LaneCode {
    /// The code, its frame and its cycles.
    pub fn new(lanes: &Arc<Lanes>, formula: &Graph) -> (Self, Frame, f64) {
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
            steps: vec![],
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
        let Builder { values, accesses, mut steps, cycles, .. } = builder;
        let (frame, places) = Frame::new(lanes.stride, formula.inputs, values, &accesses, &graph.outputs);
        steps.iter_mut().flat_map(Step::places).for_each(|id| *id = places[*id as usize]);
        let code = LaneCode {
            lanes: lanes.clone(),
            steps,
            offsets: graph.offsets,
            frame_words: frame.words,
            occupancy,
        };
        (code, frame, cycles)
    }

    pub fn run(&self, frame: &mut [u64], flags: &[Mask]) {
        assert!(frame.len() >= self.frame_words && frame.as_ptr().addr().is_multiple_of(64));
        // SAFETY: the lanes were made for this CPU, and the frame is the aligned one that the steps refer to.
        unsafe { (self.lanes.run)(self, frame.as_mut_ptr(), flags) }
    }
}

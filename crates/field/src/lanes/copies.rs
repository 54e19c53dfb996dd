//! One copy of a formula in each lane. Values stay transposed from the inputs to the outputs, one register a
//! digit, so a product needs no transposition and a sum serves all the copies at once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lanes;
use super::bounds::{Bounded, Value};
use super::code::Tuple;
use super::kernels::{Columns, clear};
use super::run::{gather, scatter, tighten};
use super::schedule::Class;
use super::simd::Simd;
use crate::Mask;
use crate::circuit::frame::{Access, Frame, Source};
use crate::circuit::graph::{Graph, Id, ZERO, is_square};

pub(super) type Runner = unsafe fn(&CopiesCode, *mut u64, &[Mask]);

enum Operation {
    /// From the stored value of each lane.
    Gather,
    Scatter,
    /// Of one stored value.
    Tighten,
    /// Each lane's mask.
    Flag(usize),
    /// From two values and a flag.
    Select,
    /// a ± b plus the `digits` digits at `offset`, which stay signed unless the carries are made.
    Linear {
        subtract: bool,
        offset: usize,
        digits: usize,
        carry: bool,
    },
    /// The transform of every four lanes plus the digits at `offset`, likewise.
    Hadamard {
        offset: usize,
        carry: bool,
    },
    /// From pairs of factors, or from one wide value. The second place written holds the columns.
    Multiply {
        wide: bool,
    },
}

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

pub(crate) struct CopiesCode {
    lanes: Arc<Lanes>,
    /// What a step reads and writes are values while compiling, and places in the frame afterwards.
    steps: Vec<(Operation, Access)>,
    offsets: Vec<u64>,
    flags: usize,
    frame_words: usize,
}

struct Builder<'a> {
    lanes: &'a Lanes,
    values: Vec<(Id, usize, Source)>,
    operations: Vec<Operation>,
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

    fn push(&mut self, operation: Operation, reads: &[Id], writes: &[Id]) {
        let Lanes { costs, digits, words, .. } = *self.lanes;
        let pass = |digits: usize, cycles: f64| 6.0 + cycles * digits as f64;
        self.cycles += match operation {
            Operation::Gather | Operation::Scatter => costs.transfer * costs.lanes as f64,
            Operation::Tighten => 15.0 + 4.0 * words as f64,
            Operation::Flag(_) => pass(costs.lanes, 2.0),
            Operation::Select => pass(digits, 1.5),
            Operation::Linear { digits, carry, .. } => pass(digits, if carry { 2.5 } else { 1.5 }),
            Operation::Hadamard { carry, .. } => pass(digits, if carry { 3.5 } else { 2.5 }),
            Operation::Multiply { wide } => {
                let terms = reads.as_chunks().0;
                let class = Class { terms: terms.len(), square: is_square(terms), wide };
                let without_transfers =
                    crate::Costs { transfer: pass(digits, 2.0) / costs.lanes as f64, ..costs };
                class.arithmetic(&without_transfers) * costs.lanes as f64
            }
        };
        self.operations.push(operation);
        self.accesses.push(Access { reads: reads.to_vec(), writes: writes.to_vec() });
    }

    fn scatter(&mut self, value: Id) -> Vec<Id> {
        let stored = self.stored(|_| Source::Computed);
        self.push(Operation::Scatter, &[value], &stored);
        stored
    }
}

impl Lanes {
    fn split_words(&self, words: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
        let (split, bits) = (self.split as u32, self.word_bits / self.split as u32);
        words.flat_map(move |word| (0..split).map(move |k| word >> (k * bits) & ((1 << bits) - 1)))
    }
}

impl CopiesCode {
    /// The code, its frame and its cycles.
    pub fn new(lanes: &Arc<Lanes>, formula: &Graph, layout: Layout) -> (Self, Frame, f64) {
        let (graph, count) = (Bounded::new(lanes, formula), lanes.costs.lanes);
        let mut builder =
            Builder { lanes, values: vec![], operations: vec![], accesses: vec![], cycles: 0.0 };
        for (id, (value, bound)) in (0..).zip(graph.values.iter().zip(&graph.bounds)) {
            let source = match value {
                Value::Constant(words) => {
                    let digits = lanes.split_words(words.iter().copied());
                    Source::Constant(digits.flat_map(|digit| std::iter::repeat_n(digit, count)).collect())
                }
                _ => Source::Computed,
            };
            let words = if bound.wide || id == ZERO { 2 * lanes.words } else { lanes.words };
            builder.value(builder.words(words * lanes.split), source);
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
                    builder.push(Operation::Gather, &stored, &[id]);
                }
                Value::Linear { subtract, offset, .. } => {
                    let (offset, digits) = (offset as usize * lanes.split, lanes.digits << usize::from(wide));
                    builder.push(
                        Operation::Linear { subtract, offset, digits, carry: carried[id as usize] },
                        operands,
                        &[id],
                    );
                }
                Value::Hadamard(_, offset) => {
                    let (offset, carry) = (offset as usize * lanes.split, carried[id as usize]);
                    builder.push(Operation::Hadamard { offset, carry }, operands, &[id]);
                }
                Value::Select(flag, [a, b]) => {
                    let masks = *flags.entry(flag).or_insert_with(|| {
                        let masks = builder.value(builder.words(1), Source::Computed);
                        builder.push(Operation::Flag(flag), &[], &[masks]);
                        masks
                    });
                    builder.push(Operation::Select, &[a, b, masks], &[id]);
                }
                Value::Tighten(operand) => {
                    let (loose, tight) = (builder.scatter(operand), builder.stored(|_| Source::Computed));
                    loose
                        .iter()
                        .zip(&tight)
                        .for_each(|(&from, &to)| builder.push(Operation::Tighten, &[from], &[to]));
                    builder.push(Operation::Gather, &tight, &[id]);
                }
                Value::Products(_) | Value::Reduce(_) => {
                    let registers = lanes.wide_stride * lanes.split + lanes.scratch;
                    let columns = builder.value(builder.words(registers), Source::Computed);
                    builder.push(Operation::Multiply { wide }, operands, &[id, columns]);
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

        let Builder { values, operations, mut accesses, cycles, .. } = builder;
        let (frame, places) = Frame::new(lanes.stride, inputs, values, &accesses, &outputs);
        let ids = accesses.iter_mut().flat_map(|access| access.reads.iter_mut().chain(&mut access.writes));
        ids.for_each(|id| *id = places[*id as usize]);
        // Those of subtractions come with the 1 of a two's complement, which is not needed here.
        let offsets = lanes.split_words(graph.offsets.iter().map(|word| word.saturating_sub(1))).collect();
        let steps = operations.into_iter().zip(accesses).collect();
        let code = CopiesCode {
            lanes: lanes.clone(),
            steps,
            offsets,
            flags: formula.flags,
            frame_words: frame.words,
        };
        (code, frame, cycles)
    }

    pub fn run(&self, frame: &mut [u64], flags: &[Mask]) {
        assert!(frame.len() >= self.frame_words && frame.as_ptr().addr().is_multiple_of(64));
        // SAFETY: the lanes were made for this CPU, and the frame is the aligned one that the steps refer to.
        unsafe { (self.lanes.run_copies)(self, frame.as_mut_ptr(), flags) }
    }
}

/// Stores the number of `digits` digits whose columns are `column(k)`. If they are `SIGNED`, a bias of 2^62 in
/// each keeps the shifts unsigned.
#[inline(always)]
unsafe fn store_carried<S: Simd, const SIGNED: bool>(
    out: *mut S,
    digits: usize,
    column: impl Fn(usize) -> S,
) {
    // SAFETY: the caller has the CPU features of `S`, and `out` holds `digits` registers.
    unsafe {
        let (mask, bias) = (S::splat((1 << S::DIGIT) - 1), S::splat((1 << 62) - (1 << (62 - S::DIGIT))));
        let mut carry = S::splat(u64::from(SIGNED) << (62 - S::DIGIT));
        for k in 0..digits {
            let sum = if SIGNED { column(k).add(bias) } else { column(k) }.add(carry);
            (*out.add(k), carry) = (sum.and(mask), sum.shift_right(S::DIGIT));
        }
    }
}

#[inline(always)]
unsafe fn step<S: Simd>(
    code: &CopiesCode,
    frame: *mut u64,
    flags: &[Mask],
    operation: &Operation,
    access: &Access,
) {
    let (lanes, Access { reads, writes }) = (&*code.lanes, access);
    let at = |place: u32| frame.wrapping_add(place as usize).cast::<S>();
    let tuple = |places: &[u32]| -> Tuple { std::array::from_fn(|lane| places[lane % S::LANES]) };
    let out = at(writes[0]);
    macro_rules! store {
        ($carry:expr, $digits:expr, |$k:ident| $column:expr) => {
            if $carry {
                store_carried::<S, true>(
                    out,
                    $digits,
                    #[inline(always)]
                    |$k| $column,
                );
            } else {
                for $k in 0..$digits {
                    *out.add($k) = $column;
                }
            }
        };
    }
    // SAFETY: the caller has the CPU features of `S`. `Frame::new` gave each value a place of its width, aligned
    // if it is transposed, and no step writes where it reads.
    unsafe {
        match *operation {
            Operation::Gather => gather::<S, false>(out, frame, &tuple(reads), lanes.words),
            Operation::Scatter => scatter(frame, &tuple(writes), at(reads[0]), lanes.digits),
            Operation::Tighten => tighten(
                lanes,
                std::slice::from_raw_parts_mut(out.cast(), lanes.stride),
                std::slice::from_raw_parts(at(reads[0]).cast(), lanes.stride),
            ),
            Operation::Flag(flag) => (0..S::LANES)
                .for_each(|lane| *out.cast::<u64>().add(lane) = flags[lane * code.flags + flag].word()),
            Operation::Select => {
                let (a, b, masks) = (at(reads[0]), at(reads[1]), *at(reads[2]));
                for k in 0..lanes.digits {
                    *out.add(k) = (*a.add(k)).add((*b.add(k)).sub(*a.add(k)).and(masks));
                }
            }
            Operation::Linear { subtract, offset, digits, carry } => {
                let (a, b, offset) = (at(reads[0]), at(reads[1]), code.offsets[offset..][..digits].as_ptr());
                if subtract {
                    store!(carry, digits, |k| (*a.add(k)).sub(*b.add(k)).add(S::splat(*offset.add(k))));
                } else {
                    store!(carry, digits, |k| (*a.add(k)).add(*b.add(k)));
                }
            }
            Operation::Hadamard { offset, carry } => {
                let (a, offset) = (at(reads[0]), code.offsets[offset..][..lanes.digits].as_ptr());
                store!(carry, lanes.digits, |k| (*a.add(k)).hadamard().add(S::splat(*offset.add(k))));
            }
            Operation::Multiply { wide } => {
                let mut columns = Columns::new(at(writes[1]), lanes);
                if let [unreduced] = reads[..] {
                    columns.sum.copy_from_nonoverlapping(at(unreduced), 2 * lanes.digits);
                } else {
                    clear(columns.sum, 2 * lanes.digits);
                }
                match reads.as_chunks().0 {
                    &[[a, b]] if a == b => columns.square(at(a)),
                    terms => {
                        for &[a, b] in terms {
                            columns.multiply(at(a), at(b));
                        }
                    }
                }
                let (result, digits) =
                    if wide { (columns.sum, 2 * lanes.digits) } else { (columns.reduce(), lanes.digits) };
                store_carried::<S, false>(
                    out,
                    digits,
                    #[inline(always)]
                    |k| *result.add(k),
                );
            }
        }
    }
}

pub(super) unsafe fn run<S: Simd>(code: &CopiesCode, frame: *mut u64, flags: &[Mask]) {
    // SAFETY: the caller's CPU runs `S`, and the frame is the code's own.
    unsafe {
        S::enter(
            #[inline(always)]
            || {
                for (operation, access) in &code.steps {
                    step::<S>(code, frame, flags, operation, access);
                }
            },
        )
    }
}

//! Code whose values are whole elements of a large extension: one call of a routine for each node.
//!
//! Lowered to Fp, a formula grows with the square of the degree. This code does not grow with it at all, and the
//! routines, which fill the lanes by themselves, serve every formula.

use std::sync::Arc;

use isogenie_kernels::wipe::Words;
use isogenie_kernels::{Count, Mask};
use smallvec::SmallVec;

use super::frame::{Lifetimes, Source};
use super::translation::{Code, Translation};
use crate::form::Form;
use crate::trace::graph::{Circuit, Id, Node, is_square};

/// What a routine does to whole elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Sub,
    Square,
    /// The sum of so many products of consecutive operands.
    Products(usize),
}

/// One [`Operation`], in constant time.
pub trait Routine: Send + Sync {
    fn run(&self, out: &mut [u64], operands: &[u64]);
    fn cycles(&self) -> f64;
    fn count(&self) -> Count;
    fn occupancy(&self) -> f64;
}

enum Action {
    Call(Arc<dyn Routine>),
    /// The second operand if this flag is set, else the first.
    Select(usize),
}

/// Until the frame is made, it names values in place of places.
struct Instruction {
    action: Action,
    out: Id,
    operands: SmallVec<[Id; 2]>,
}

pub struct WholeCode {
    stride: usize,
    instructions: Vec<Instruction>,
}

impl WholeCode {
    pub fn run(&self, words: &mut [u64], flags: &[u64]) {
        let place = |start: Id| start as usize..start as usize + self.stride;
        let mut gathered = Words::with_capacity(2 * self.stride);
        for Instruction { action, out, operands } in &self.instructions {
            gathered.resize(0);
            operands.iter().for_each(|&operand| gathered.extend_from_slice(&words[place(operand)]));
            let out = &mut words[place(*out)];
            match action {
                Action::Call(routine) => routine.run(out, &gathered),
                Action::Select(flag) => {
                    let (first, second) = gathered.split_at(self.stride);
                    out.copy_from_slice(first);
                    Mask::from_bit(flags[*flag]).assign(out, second);
                }
            }
        }
    }

    /// Those of the routines, which the cache holds too, are left out.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.instructions)
    }

    fn routines(&self) -> impl Iterator<Item = &dyn Routine> {
        self.instructions.iter().filter_map(|instruction| match &instruction.action {
            Action::Call(routine) => Some(&**routine),
            Action::Select(_) => None,
        })
    }

    pub fn count(&self) -> Count {
        self.routines().map(Routine::count).fold(Count::default(), |mut total, count| {
            total.multiplications += count.multiplications;
            total.squarings += count.squarings;
            total.reductions += count.reductions;
            total
        })
    }
}

/// The graph has one node for each element, and no sum that is longer than a routine takes.
pub fn translate(
    form: &Form,
    circuit: &Circuit,
    routine: &dyn Fn(Operation) -> Arc<dyn Routine>,
) -> Translation {
    let graph = &circuit.graph;
    let stride = form.format.stride;
    let mut lifetimes = Lifetimes::default();
    let mut instructions = Vec::new();
    for (id, (&node, &readers)) in (0..).zip(graph.nodes.iter().zip(&circuit.readers)) {
        let operands = graph.operands(id);
        let mut emit = |action, operands: &[Id]| {
            lifetimes.step(operands, &[id]);
            instructions.push(Instruction { action, out: id, operands: operands.into() });
            None
        };
        let call = |operation| Action::Call(routine(operation));
        let source = match node {
            _ if readers == 0 => None,
            Node::Zero => Some(Source::Constant(vec![])),
            Node::Input(index) => Some(Source::Input(index as usize)),
            Node::Constant(index) => {
                let mut constant = vec![0; stride];
                form.load_coefficients(&mut constant, &form.ring.encode(graph.value_of_constant(index)));
                Some(Source::Constant(constant))
            }
            Node::Add(_) => emit(call(Operation::Add), operands),
            Node::Sub(_) => emit(call(Operation::Sub), operands),
            Node::Select(flag, _) => emit(Action::Select(flag as usize), operands),
            Node::Products { terms, .. } if is_square(graph.terms(terms)) => {
                emit(call(Operation::Square), &operands[..1])
            }
            Node::Products { .. } => emit(call(Operation::Products(operands.len() / 2)), operands),
            _ => unreachable!("whole elements are reduced, and mix no lanes"),
        };
        lifetimes.value(stride, source);
    }
    let (frame, places) = lifetimes.place(stride, graph.inputs, &graph.outputs);
    for Instruction { out, operands, .. } in &mut instructions {
        operands.iter_mut().chain([out]).for_each(|id| *id = places[*id as usize]);
    }
    let code = WholeCode { stride, instructions };
    let cycles: f64 = code.routines().map(Routine::cycles).sum();
    let busy: f64 = code.routines().map(|routine| routine.cycles() * routine.occupancy()).sum();
    let occupancy = if cycles > 0.0 { busy / cycles } else { 1.0 };
    Translation { code: Code::Whole(code), frame, cycles, occupancy, shared_products: 0 }
}

//! Scalar code: one kernel call for each node.

use isogenie_kernels::scalar::{Operation, ScalarCode, ScalarInstruction};

use super::frame::{Access, Frame, Source};
use super::translation::{Code, Translation};
use crate::costs::table;
use crate::form::Form;
use crate::trace::graph::{Graph, Id, Node, is_square};

/// Until the frame is made, the instructions name values in place of places.
struct Builder<'a> {
    form: &'a Form,
    instructions: Vec<ScalarInstruction>,
    values: Vec<(Id, usize, Source)>,
    /// An id that neither a node nor a temporary has.
    unused: Id,
    cycles: f64,
}

impl Builder<'_> {
    fn value(&mut self, id: Id, wide: bool, source: Source) {
        let scalar = &self.form.ring.scalar;
        self.values.push((id, if wide { scalar.wide_words() } else { scalar.words() }, source));
    }

    fn call(&mut self, operation: Operation, out: Id, operands: [Id; 2]) {
        let costs = &self.form.costs;
        self.cycles += match operation {
            Operation::Mul => costs.product + costs.reduction,
            Operation::Square => costs.square + costs.reduction,
            Operation::Add | Operation::Sub => costs.addition,
            Operation::WideMul => costs.product,
            Operation::WideSquare => costs.square,
            Operation::WideAdd | Operation::WideSub => table::WIDE_ADDITION * costs.addition,
            Operation::Reduce => costs.reduction,
        };
        self.instructions.push(ScalarInstruction::Call { operation, out, operands });
    }

    fn products(&mut self, out: Id, terms: &[[Id; 2]], wide: bool) {
        if let [operands] = *terms {
            let operations =
                [[Operation::Mul, Operation::Square], [Operation::WideMul, Operation::WideSquare]];
            self.call(operations[usize::from(wide)][usize::from(is_square(terms))], out, operands);
        } else if !wide || self.form.ring.scalar.has_wide_dot() {
            let costs = &self.form.costs;
            self.cycles += terms.len() as f64 * costs.product + if wide { 0.0 } else { costs.reduction };
            self.instructions.push(ScalarInstruction::Dot { wide, out, terms: terms.into() });
        } else {
            let part = self.unused;
            self.unused += 1;
            self.value(part, true, Source::Computed);
            self.call(Operation::WideMul, out, terms[0]);
            for &operands in &terms[1..] {
                self.call(Operation::WideMul, part, operands);
                self.call(Operation::WideAdd, out, [out, part]);
            }
        }
    }

    fn node(&mut self, out: Id, node: &Node, wide: bool) {
        let costs = &self.form.costs;
        match *node {
            // Zero serves as a wide value too.
            Node::Zero => return self.value(out, true, Source::Constant(vec![])),
            Node::Input(index) => return self.value(out, false, Source::Input(index)),
            Node::Constant(ref value) => {
                return self.value(out, false, Source::Constant(self.form.ring.encode(value).to_vec()));
            }
            // The node before has made it.
            Node::Imaginary(_) => return,
            Node::Complex(factors) => {
                let products = if factors[0] == factors[1] { 2.0 } else { 3.0 };
                self.cycles += products * costs.product + 2.0 * (costs.reduction + costs.addition);
                self.value(out + 1, false, Source::Computed);
                self.instructions.push(ScalarInstruction::Complex { out: [out, out + 1], factors });
            }
            Node::Add(operands) => {
                self.call(if wide { Operation::WideAdd } else { Operation::Add }, out, operands)
            }
            Node::Sub(operands) => {
                self.call(if wide { Operation::WideSub } else { Operation::Sub }, out, operands)
            }
            Node::Select(flag, operands) => {
                self.cycles += costs.addition;
                self.instructions.push(ScalarInstruction::Select { flag: flag as u32, out, operands });
            }
            Node::Reduce(operand) => self.call(Operation::Reduce, out, [operand; 2]),
            Node::Products { ref terms, .. } => self.products(out, terms, wide),
            Node::Hadamard(_) | Node::Shuffle(..) => unreachable!("only programs on quartets mix lanes"),
        }
        self.value(out, wide, Source::Computed);
    }
}

pub fn translate(form: &Form, graph: &Graph) -> Translation {
    let mut builder =
        Builder { form, instructions: vec![], values: vec![], unused: graph.nodes.len() as Id, cycles: 0.0 };
    for (id, node) in graph.live() {
        builder.node(id, node, graph.wide[id as usize]);
    }
    let Builder { mut instructions, values, cycles, .. } = builder;
    let access = |instruction: &mut ScalarInstruction| {
        let (results, operands) = instruction.places();
        Access { reads: operands.to_vec(), writes: results.to_vec() }
    };
    let accesses: Vec<_> = instructions.iter_mut().map(access).collect();
    let scalar = &form.ring.scalar;
    let (frame, places) = Frame::new(scalar.words(), graph.inputs, values, &accesses, &graph.outputs);
    for (results, operands) in instructions.iter_mut().map(ScalarInstruction::places) {
        operands.iter_mut().chain(results).for_each(|id| *id = places[*id as usize]);
    }
    let code = Code::Scalar(ScalarCode::new(scalar, instructions, frame.words));
    Translation { code, frame, cycles, occupancy: 1.0, shared_products: 0 }
}

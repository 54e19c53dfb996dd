//! Compiles a graph to a list of kernel calls, and runs it.

use std::mem::MaybeUninit;
use std::slice::from_mut;
use std::sync::Arc;

use super::{Complex, Dot, Kernel, MAX_TERMS, Scalar, Term};
use crate::circuit::frame::{Access, Frame, Source};
use crate::circuit::graph::{Graph, Id, Node, is_square};
use crate::{Field, Mask};

/// Operands are values while compiling, and places in the frame afterwards.
enum Step {
    Call { kernel: Kernel, out: u32, operands: [u32; 2] },
    Dot { kernel: Dot, out: u32, terms: Box<[[u32; 2]]> },
    Complex { kernel: Complex, out: [u32; 2], factors: [[u32; 2]; 2] },
    Select { flag: u32, out: u32, operands: [u32; 2] },
}

impl Step {
    fn places(&mut self) -> (&mut [u32], &mut [u32]) {
        match self {
            Step::Call { out, operands, .. } | Step::Select { out, operands, .. } => {
                (from_mut(out), operands)
            }
            Step::Dot { out, terms, .. } => (from_mut(out), terms.as_flattened_mut()),
            Step::Complex { out, factors, .. } => (out, factors.as_flattened_mut()),
        }
    }
}

pub(crate) struct ScalarCode {
    scalar: Arc<Scalar>,
    /// Each step, and the number of its kernel in this program.
    steps: Vec<(u8, Step)>,
    frame_words: usize,
}

/// Makes `$call` from one of eight places in the code, chosen by the low bits of `$site`. CPUs predict these
/// tests far better than one indirect call whose target keeps changing. The barrier keeps the places apart.
macro_rules! from_own_site {
    ($site:ident, [] $place:expr, $call:expr) => {{
        $call;
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        std::arch::asm!("/* {} */", const $place, options(nomem, nostack, preserves_flags));
    }};
    ($site:ident, [$bit:literal $($rest:literal)*] $place:expr, $call:expr) => {
        if $site & $bit == 0 {
            from_own_site!($site, [$($rest)*] $place, $call)
        } else {
            from_own_site!($site, [$($rest)*] $place + $bit, $call)
        }
    };
}

impl ScalarCode {
    /// The code, its frame and its cycles.
    pub fn new(field: &Field, graph: &Graph) -> (Self, Frame, f64) {
        let scalar = field.scalar_engine().clone();
        let (k, costs) = (&scalar.kernels, &scalar.costs);
        let (mut steps, mut values, mut cycles) = (Vec::new(), Vec::new(), 0.0);
        let mut temporaries = graph.nodes.len() as Id..;
        for (out, node) in graph.live() {
            let wide = graph.wide[out as usize];
            let words = if wide || *node == Node::Zero { scalar.wide_words } else { scalar.words };
            let source = match node {
                Node::Zero => Source::Constant(vec![]),
                Node::Input(index) => Source::Input(*index),
                Node::Imaginary(_) => continue,
                Node::Constant(value) => Source::Constant(field.encode(value)),
                _ => Source::Computed,
            };
            values.push((out, words, source));
            let addition = costs.addition * if wide { 1.6 } else { 1.0 };
            let (step, cost) = match *node {
                Node::Zero | Node::Input(_) | Node::Constant(_) | Node::Imaginary(_) => continue,
                Node::Complex(factors) => {
                    let kernels = scalar.complex.expect("only a backend that has them traces this node");
                    let (kernel, products) =
                        if factors[0] == factors[1] { (kernels.square, 2.0) } else { (kernels.mul, 3.0) };
                    values.push((out + 1, words, Source::Computed));
                    let cost = products * costs.product + 2.0 * (costs.reduction + addition);
                    (Step::Complex { kernel, out: [out, out + 1], factors }, cost)
                }
                Node::Add(operands) => {
                    (Step::Call { kernel: if wide { k.wide_add } else { k.add }, out, operands }, addition)
                }
                Node::Sub(operands) => {
                    (Step::Call { kernel: if wide { k.wide_sub } else { k.sub }, out, operands }, addition)
                }
                Node::Select(flag, operands) => (Step::Select { flag: flag as u32, out, operands }, addition),
                Node::Hadamard(_) | Node::Shuffle(..) => unreachable!("only programs on quartets mix lanes"),
                Node::Reduce(a) => (Step::Call { kernel: k.reduce, out, operands: [a, a] }, costs.reduction),
                Node::Products { ref terms, .. } => {
                    let products =
                        if is_square(terms) { costs.square } else { terms.len() as f64 * costs.product };
                    let step = match terms[..] {
                        [operands] => {
                            let kernels = [[k.mul, k.square], [k.wide_mul, k.wide_square]];
                            Step::Call {
                                kernel: kernels[usize::from(wide)][usize::from(is_square(terms))],
                                out,
                                operands,
                            }
                        }
                        _ if !wide => Step::Dot {
                            kernel: if terms.len() == 2 { k.dot2 } else { k.dot },
                            out,
                            terms: terms[..].into(),
                        },
                        _ if let Some(kernel) = k.wide_dot => {
                            Step::Dot { kernel, out, terms: terms[..].into() }
                        }
                        _ => {
                            let part = temporaries.next().expect("ids do not run out");
                            values.push((part, words, Source::Computed));
                            steps.push(Step::Call { kernel: k.wide_mul, out, operands: terms[0] });
                            for &operands in &terms[1..] {
                                steps.push(Step::Call { kernel: k.wide_mul, out: part, operands });
                                steps.push(Step::Call { kernel: k.wide_add, out, operands: [out, part] });
                            }
                            cycles += products + (terms.len() - 1) as f64 * addition;
                            continue;
                        }
                    };
                    (step, products + if wide { 0.0 } else { costs.reduction })
                }
            };
            steps.push(step);
            cycles += cost;
        }
        let access = |(out, operands): (&mut [u32], &mut [u32])| Access {
            reads: operands.to_vec(),
            writes: out.to_vec(),
        };
        let accesses: Vec<_> = steps.iter_mut().map(Step::places).map(access).collect();
        let (frame, places) = Frame::new(scalar.words, graph.inputs, values, &accesses, &graph.outputs);
        for (out, operands) in steps.iter_mut().map(Step::places) {
            operands.iter_mut().chain(out).for_each(|id| *id = places[*id as usize]);
        }
        let mut kernels = Vec::new();
        let site = |step: Step| {
            let address = match step {
                Step::Call { kernel, .. } => kernel as usize,
                _ => return (0, step),
            };
            kernels.extend((!kernels.contains(&address)).then_some(address));
            (kernels.iter().position(|&known| known == address).unwrap_or(0) as u8, step)
        };
        let steps = steps.into_iter().map(site).collect();
        (ScalarCode { scalar, steps, frame_words: frame.words }, frame, cycles)
    }

    pub fn run(&self, frame: &mut [u64], flags: &[Mask]) {
        assert!(frame.len() >= self.frame_words);
        let (frame, context) = (frame.as_mut_ptr(), self.scalar.context.as_ptr());
        let at = |place: u32| frame.wrapping_add(place as usize);
        let mut pointers = [const { MaybeUninit::<Term>::uninit() }; MAX_TERMS];
        for &(site, ref step) in &self.steps {
            // SAFETY: `Frame::new` gave each value a place of its width inside the frame, and each kernel
            // was chosen for the widths of its operands. A dot reads only the pointers just written.
            unsafe {
                if let Step::Call { kernel, out, operands: [a, b] } = *step {
                    from_own_site!(site, [1 2 4] 0, kernel(at(out), at(a), at(b), context));
                    continue;
                }
                match *step {
                    Step::Call { .. } => {}
                    Step::Dot { kernel, out, ref terms } => {
                        for (pointer, &[a, b]) in pointers[..terms.len()].iter_mut().zip(terms) {
                            pointer.write([at(a), at(b)]);
                        }
                        kernel(at(out), pointers.as_ptr().cast(), terms.len(), context);
                    }
                    Step::Complex { kernel, out: [re, im], factors } => {
                        let factors = factors.map(|parts| parts.map(|part| at(part).cast_const()));
                        kernel(at(re), at(im), factors.as_ptr(), context);
                    }
                    Step::Select { flag, out, operands: [a, b] } => {
                        let (mask, out, a, b) = (flags[flag as usize].word(), at(out), at(a), at(b));
                        (0..self.scalar.words)
                            .for_each(|i| *out.add(i) = *a.add(i) ^ (*a.add(i) ^ *b.add(i)) & mask);
                    }
                }
            }
        }
    }
}

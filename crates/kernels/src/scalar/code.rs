//! Scalar code: a list of kernel calls on one frame of words, and its interpreter.

use std::mem::MaybeUninit;
use std::slice::from_mut;
use std::sync::Arc;

use super::{Complex, Dot, Kernel, MAX_TERMS, Scalar, Term};

/// A kernel with one result and two operands. One of a single operand ignores the second.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "they are named after the kernels")]
pub enum Operation {
    Mul,
    Square,
    Add,
    Sub,
    WideMul,
    WideSquare,
    WideAdd,
    WideSub,
    Reduce,
}

/// One call. Its results and operands are given by their first words in the frame.
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum ScalarInstruction {
    /// `out = operation(operands)`.
    Call { operation: Operation, out: u32, operands: [u32; 2] },
    /// The sum of 2 to [`MAX_TERMS`] products. A `wide` one needs [`Scalar::has_wide_dot`].
    Dot { wide: bool, out: u32, terms: Box<[[u32; 2]]> },
    /// The product for i² = −1, on (re, im) of each factor. It needs [`Scalar::has_complex`].
    Complex { out: [u32; 2], factors: [[u32; 2]; 2] },
    /// The second operand if the flag is all ones, and the first if it is zero.
    Select { flag: u32, out: u32, operands: [u32; 2] },
}

impl ScalarInstruction {
    /// The results and the operands.
    #[inline]
    pub fn places(&mut self) -> (&mut [u32], &mut [u32]) {
        match self {
            Self::Call { out, operands, .. } | Self::Select { out, operands, .. } => {
                (from_mut(out), operands)
            }
            Self::Dot { out, terms, .. } => (from_mut(out), terms.as_flattened_mut()),
            Self::Complex { out, factors } => (out, factors.as_flattened_mut()),
        }
    }

    /// Whether the results are wide, and whether the operands are.
    fn widths(&self) -> [bool; 2] {
        use Operation::*;
        match *self {
            Self::Call { operation: WideMul | WideSquare, .. } | Self::Dot { wide: true, .. } => {
                [true, false]
            }
            Self::Call { operation: WideAdd | WideSub, .. } => [true, true],
            Self::Call { operation: Reduce, .. } => [false, true],
            _ => [false, false],
        }
    }

    /// Panics unless every place lies in the frame, the results are apart from each other, and each operand is a
    /// result of its own width or apart from it. No kernel's addresses depend on the words that it reads.
    fn check(&mut self, scalar: &Scalar, frame_words: usize) {
        // Places are added in 64 bits, where they cannot wrap on any target.
        let [written, read] =
            self.widths().map(|wide| if wide { scalar.wide_words } else { scalar.words } as u64);
        let frame_words = frame_words as u64;
        let (results, operands) = self.places();
        if let [re, im] = *results {
            assert!(u64::from(re.abs_diff(im)) >= written, "overlapping results");
        }
        for out in results.iter().copied().map(u64::from) {
            for operand in operands.iter().copied().map(u64::from) {
                let inside = out + written <= frame_words && operand + read <= frame_words;
                let apart = out + written <= operand || operand + read <= out;
                assert!(inside && (apart || out == operand && written == read), "a misplaced value");
            }
        }
    }
}

/// An instruction with its kernel looked up.
enum KernelCall {
    /// `site` is the number of the kernel among those of this code.
    Plain {
        site: u8,
        kernel: Kernel,
        out: u32,
        operands: [u32; 2],
    },
    Dot {
        kernel: Dot,
        out: u32,
        terms: Box<[[u32; 2]]>,
    },
    Complex {
        kernel: Complex,
        out: [u32; 2],
        factors: [[u32; 2]; 2],
    },
    Select {
        flag: u32,
        out: u32,
        operands: [u32; 2],
    },
}

/// Instructions that have been checked against the size of their frame.
pub struct ScalarCode {
    scalar: Arc<Scalar>,
    calls: Vec<KernelCall>,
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
    /// The code for a frame of so many words.
    ///
    /// # Panics
    /// If an instruction reaches outside the frame, writes over part of another of its values, has too few or too
    /// many terms, or needs a kernel that `scalar` lacks.
    pub fn new(scalar: &Arc<Scalar>, instructions: Vec<ScalarInstruction>, frame_words: usize) -> Self {
        let k = &scalar.kernels;
        // In the order of `Operation`.
        let plain =
            [k.mul, k.square, k.add, k.sub, k.wide_mul, k.wide_square, k.wide_add, k.wide_sub, k.reduce];
        let mut sites = [None; 9];
        let mut next_site = 0..;
        let look_up = |mut instruction: ScalarInstruction| {
            instruction.check(scalar, frame_words);
            match instruction {
                ScalarInstruction::Call { operation, out, operands } => {
                    let site =
                        *sites[operation as usize].get_or_insert_with(|| next_site.next().unwrap_or(0));
                    KernelCall::Plain { site, kernel: plain[operation as usize], out, operands }
                }
                ScalarInstruction::Dot { wide, out, terms } => {
                    assert!((2..=MAX_TERMS).contains(&terms.len()), "a sum of too few or too many products");
                    let kernel = match (wide, terms.len()) {
                        (true, _) => k.wide_dot.expect("the kernels have a wide sum"),
                        (false, 2) => k.dot2,
                        (false, _) => k.dot,
                    };
                    KernelCall::Dot { kernel, out, terms }
                }
                ScalarInstruction::Complex { out, factors } => {
                    let kernels = scalar.complex.expect("the kernels have a complex product");
                    let kernel = if factors[0] == factors[1] { kernels.square } else { kernels.mul };
                    KernelCall::Complex { kernel, out, factors }
                }
                ScalarInstruction::Select { flag, out, operands } => {
                    KernelCall::Select { flag, out, operands }
                }
            }
        };
        ScalarCode {
            scalar: scalar.clone(),
            calls: instructions.into_iter().map(look_up).collect(),
            frame_words,
        }
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        let terms = |call: &KernelCall| {
            if let KernelCall::Dot { terms, .. } = call { size_of_val(&**terms) } else { 0 }
        };
        self.calls.capacity() * size_of::<KernelCall>() + self.calls.iter().map(terms).sum::<usize>()
    }

    /// Runs it. Each flag is all ones or zero.
    pub fn run(&self, frame: &mut [u64], flags: &[u64]) {
        assert!(frame.len() >= self.frame_words);
        let frame = frame.as_mut_ptr();
        let context = self.scalar.context.as_ptr();
        let at = |place: u32| frame.wrapping_add(place as usize);
        let mut pointers = [const { MaybeUninit::<Term>::uninit() }; MAX_TERMS];
        for call in &self.calls {
            // SAFETY: `new` checked that each place holds a value of its kernel's width inside the frame, and took the
            // kernels from the scalar whose context this is. A dot reads only the pointers just written.
            unsafe {
                // Tested first, so that the commonest case takes no indirect jump.
                if let KernelCall::Plain { site, kernel, out, operands: [a, b] } = *call {
                    from_own_site!(site, [1 2 4] 0, kernel(at(out), at(a), at(b), context));
                    continue;
                }
                match *call {
                    KernelCall::Plain { .. } => {}
                    KernelCall::Dot { kernel, out, ref terms } => {
                        for (pointer, &[a, b]) in pointers[..terms.len()].iter_mut().zip(terms) {
                            pointer.write([at(a), at(b)]);
                        }
                        kernel(at(out), pointers.as_ptr().cast(), terms.len(), context);
                    }
                    KernelCall::Complex { kernel, out: [re, im], factors } => {
                        let factors = factors.map(|parts| parts.map(|part| at(part).cast_const()));
                        kernel(at(re), at(im), factors.as_ptr(), context);
                    }
                    KernelCall::Select { flag, out, operands } => {
                        let mask = flags[flag as usize];
                        let [a, b] = operands.map(at);
                        for i in 0..self.scalar.words {
                            *at(out).add(i) = *a.add(i) ^ (*a.add(i) ^ *b.add(i)) & mask;
                        }
                    }
                }
            }
        }
    }
}

#[test]
#[should_panic(expected = "a misplaced value")]
fn a_wide_result_must_fit_in_the_frame() {
    let scalar = Arc::new(Scalar::montgomery(&101u32.into(), super::ScalarBackend::portable()));
    let product = ScalarInstruction::Call { operation: Operation::WideMul, out: 2, operands: [0, 1] };
    ScalarCode::new(&scalar, vec![product], 3);
}

#[test]
#[should_panic(expected = "overlapping results")]
fn the_parts_of_a_complex_product_must_be_apart() {
    let scalar = Arc::new(Scalar::montgomery(&101u32.into(), super::ScalarBackend::portable()));
    let product = ScalarInstruction::Complex { out: [4, 4], factors: [[0, 1], [2, 3]] };
    ScalarCode::new(&scalar, vec![product], 5);
}

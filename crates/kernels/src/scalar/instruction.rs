//! The instructions of scalar code, and their check against a frame.

use std::slice::from_mut;

use super::Scalar;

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
    /// The sum of 2 to [`MAX_TERMS`](super::MAX_TERMS) products. A `wide` one needs [`Scalar::has_wide_dot`].
    Dot { wide: bool, out: u32, terms: Box<[[u32; 2]]> },
    /// The product for i² = −1, on (re, im) of each factor. It needs [`Scalar::has_complex`], and results
    /// apart from its operands.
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
    pub(super) fn check(&mut self, scalar: &Scalar, frame_words: usize) {
        // Places are added in 64 bits, where they cannot wrap on any target.
        let [written, read] =
            self.widths().map(|wide| if wide { scalar.wide_words } else { scalar.words } as u64);
        let frame_words = frame_words as u64;
        let in_place = written == read && !matches!(self, Self::Complex { .. });
        let (results, operands) = self.places();
        if let [re, im] = *results {
            assert!(u64::from(re.abs_diff(im)) >= written, "overlapping results");
        }
        for out in results.iter().copied().map(u64::from) {
            for operand in operands.iter().copied().map(u64::from) {
                let inside = out + written <= frame_words && operand + read <= frame_words;
                let apart = out + written <= operand || operand + read <= out;
                assert!(inside && (apart || out == operand && in_place), "a misplaced value");
            }
        }
    }
}

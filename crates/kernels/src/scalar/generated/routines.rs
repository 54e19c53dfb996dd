//! The routines of one prime, which generated programs call. They are straight-line code with the prime beside them.
//!
//! A routine saves no register, and corrects nothing that it is not asked to: [`super::plan`] proves that its values
//! fit. Its arguments are four addresses, in [`ARGUMENTS`]. Its locals are in the 128 bytes below the stack pointer.

use super::encoder::Mnemonic::{self, *};
use super::encoder::{Encoder, Operand, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, Register};

/// The most limbs: with `rdx` and the two halves of a word product, they take every register.
pub const MAX_LIMBS: usize = 12;

const OUT: Register = RDI;
const A: Register = RSI;
const B: Register = RCX;
const C: Register = RBP;
pub(super) const ARGUMENTS: [Register; 4] = [OUT, A, B, C];

/// Routines leave this register alone up to [`FRAME_LIMBS`] limbs.
pub(super) const FRAME: Register = Register(15);
pub(super) const FRAME_LIMBS: usize = 7;

const ADD: [Mnemonic; 2] = [Add, Adc];
const SUB: [Mnemonic; 2] = [Sub, Sbb];

// The words before the code.
const ZERO: Operand = Operand::Constant(0);
const ONES: Operand = Operand::Constant(1);
const INVERSE: Operand = Operand::Constant(2);
/// p, then p + 1.
const PRIME: Operand = Operand::Constant(3);

/// What a routine writes to `out`, from the values at a, b and c. A result may replace an operand of its own width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Routine {
    /// (a·b + q·p)/R for some q < R. It needs a + p ≤ R.
    Mul,
    /// The same for a·b + c, where c is wide.
    MulAdd,
    /// The same for c alone.
    Reduce,
    /// a·b.
    WideMul,
    /// a·b + c.
    WideMulAdd,
    /// a + b.
    Add,
    /// a − b + c.
    Sub,
    /// a + b, all wide.
    WideAdd,
    /// a − b + c·R, where only c is narrow.
    WideSub,
    /// a + b mod p, for operands below p.
    AddModulo,
    /// a − b mod p, likewise.
    SubModulo,
    /// `out` − c, unless that is negative.
    Tighten,
    /// b if the word c is all ones, and a if it is zero.
    Select,
    /// a². This is the interpreter's kernel, and is not generated.
    WideSquare,
}

struct Writer {
    code: Encoder,
    n: usize,
    zeros: usize,
}

/// An accumulator of n words, lowest first, and one more register. Shifting it renames registers, and moves none.
struct Window {
    limbs: Vec<Register>,
    spare: Register,
}

/// The first n of r8 to r14 and then `last`.
fn registers(n: usize, last: [Register; 5]) -> Vec<Register> {
    (8..15).map(Register).chain(last).take(n).collect()
}

impl Writer {
    /// `(limbs, spare) = rdx · a`, with the lowest word in `spare`.
    fn first_row(&mut self, window: &Window, a: Operand) {
        let limbs = &window.limbs;
        self.code.mulx(limbs[0], window.spare, a);
        for j in 1..self.n {
            self.code.mulx(limbs[j], RAX, a.skip(j));
            self.code.emit(ADD[usize::from(j > 1)], limbs[j - 1], RAX);
        }
        if self.n > 1 {
            self.code.add_carry(limbs[self.n - 1]);
        }
    }

    /// `(limbs, spare) = limbs + rdx · a`, which always fits. Each high half is written over the register that was
    /// just added into the one below. Low halves carry through CF, and the old limbs through OF.
    fn row(&mut self, window: &mut Window, a: Operand) {
        std::mem::swap(&mut window.limbs[0], &mut window.spare);
        self.code.clear_flags();
        let mut below = window.spare;
        for (j, &limb) in window.limbs.iter().enumerate() {
            self.code.mulx(limb, RAX, a.skip(j));
            self.code.emit(Adcx, below, RAX);
            self.code.emit(Adox, limb, window.limbs.get(j + 1).map_or(ZERO, |&above| above.into()));
            below = limb;
        }
        self.code.add_carry(below);
    }

    /// `limbs = ((limbs, spare) + q·p) / 2^64`, where that fits. If p ≡ −1 mod 2^64 then q is the low word, and only
    /// the non-zero limbs of p + 1 are multiplied: dropping the low word subtracts the q that is too much.
    fn reduction_row(&mut self, Window { limbs, spare }: &Window) {
        let n = self.n;
        let factor = if self.zeros == 0 { PRIME } else { PRIME.skip(n) };
        let code = &mut self.code;
        code.emit(Mov, RDX, *spare);
        if self.zeros > 0 && self.zeros + 1 == n {
            code.mulx(*spare, RAX, factor.skip(n - 1));
            code.emit(Add, limbs[n - 2], RAX);
            return code.emit(Adc, limbs[n - 1], *spare);
        }
        if self.zeros == 0 {
            code.emit(Imul, RDX, INVERSE);
        }
        code.clear_flags();
        if self.zeros == 0 {
            // The low word of the sum is zero, so it carries unless both its terms are.
            code.emit(Adcx, *spare, ONES);
        }
        for j in self.zeros..n {
            code.mulx(*spare, RAX, factor.skip(j));
            if j > 0 {
                code.emit(Adcx, limbs[j - 1], RAX);
            }
            code.emit(Adox, limbs[j], *spare);
        }
        code.add_carry(limbs[n - 1]);
    }

    /// a·b if there are `factors`, plus c if there is an `addend`, with Montgomery's reduction interleaved or with none.
    ///
    /// The window starts as the low half of c, whose high half is added last. A round adds at most
    /// (a + p)·(2^64 − 1) and divides by 2^64, so with a + p ≤ R the window stays below R.
    fn product(&mut self, factors: bool, addend: bool, reduced: bool) {
        let n = self.n;
        let mut window = Window { limbs: registers(n, [FRAME, OUT, C, B, A]), spare: RBX };
        // An address whose register the window takes waits on the stack, and so does all of a.
        let taken = window.limbs.clone();
        let slots =
            [(OUT, -1), (B, -2), (C, -3)].map(|(argument, word)| (argument, Operand::Memory(RSP, word)));
        let slot = |argument| slots.iter().find(|slot| slot.0 == argument && taken.contains(&argument));
        let address = |code: &mut Encoder, argument, free| {
            slot(argument).map_or(argument, |&(_, place)| {
                code.emit(Mov, free, place);
                free
            })
        };
        for &(argument, place) in [OUT, B, C].into_iter().filter_map(slot) {
            self.code.emit(Store, argument, place);
        }
        let mut a = A.word(0);
        if factors && taken.contains(&A) {
            a = Operand::Memory(RSP, -3 - n as i32);
            for j in 0..n {
                self.code.emit(Mov, RAX, A.word(j));
                self.code.emit(Store, RAX, a.skip(j));
            }
        }

        if addend {
            let c = address(&mut self.code, C, RAX);
            self.code.chain([Mov; 2], &window.limbs, c.word(0));
        }
        for i in 0..n {
            if factors {
                let b = address(&mut self.code, B, RDX);
                self.code.emit(Mov, RDX, b.word(i));
                if i == 0 && !addend { self.first_row(&window, a) } else { self.row(&mut window, a) }
            } else {
                self.code.emit(Xor, window.spare, window.spare);
                std::mem::swap(&mut window.limbs[0], &mut window.spare);
                window.limbs.rotate_left(1);
            }
            if reduced {
                self.reduction_row(&window);
            } else {
                let out = address(&mut self.code, OUT, RAX);
                self.code.emit(Store, window.spare, out.word(i));
            }
        }
        if addend {
            let c = address(&mut self.code, C, RAX);
            self.code.chain(ADD, &window.limbs, c.word(n));
        }
        let out = address(&mut self.code, OUT, RAX);
        self.code.chain([Store; 2], &window.limbs, out.word(if reduced { 0 } else { n }));
    }

    /// Combines the lowest words of a and b, one at a time.
    fn stream(&mut self, [first, rest]: [Mnemonic; 2], words: usize) {
        for j in 0..words {
            self.code.emit(Mov, RAX, A.word(j));
            self.code.emit(if j == 0 { first } else { rest }, RAX, B.word(j));
            self.code.emit(Store, RAX, OUT.word(j));
        }
    }

    /// The registers of a sum. The last is the address of a, which is not needed once a is loaded.
    fn value(&self) -> Vec<Register> {
        registers(self.n, [RAX, RBX, RDX, FRAME, A])
    }

    /// a − b + c·2^(64·low). The difference may wrap, and the sum then wraps back.
    fn difference(&mut self, low: usize) {
        let value = self.value();
        self.stream(SUB, low);
        self.code.chain([Mov; 2], &value, A.word(low));
        self.code.chain([SUB[low.min(1)], Sbb], &value, B.word(low));
        self.code.chain(ADD, &value, C.word(0));
        self.code.chain([Store; 2], &value, OUT.word(low));
    }

    /// Corrects the value, which `out` holds too, and takes it back from there under a condition on the carry.
    /// A conditional move reads its operand in either case.
    fn correct(&mut self, correction: [Mnemonic; 2], multiple: Operand, undo: Mnemonic) {
        let value = self.value();
        self.code.chain(correction, &value, multiple);
        self.code.chain([undo; 2], &value, OUT.word(0));
        self.code.chain([Store; 2], &value, OUT.word(0));
    }

    /// As 2p ≤ R, a sum does not carry, and adding p to a difference carries exactly if that was negative.
    fn modular(&mut self, operation: [Mnemonic; 2], correction: [Mnemonic; 2], undo: Mnemonic) {
        let value = self.value();
        self.code.chain([Mov; 2], &value, A.word(0));
        self.code.chain(operation, &value, B.word(0));
        self.code.chain([Store; 2], &value, OUT.word(0));
        self.correct(correction, PRIME, undo);
    }

    fn routine(&mut self, routine: Routine) {
        match routine {
            Routine::Mul => self.product(true, false, true),
            Routine::MulAdd => self.product(true, true, true),
            Routine::Reduce => self.product(false, true, true),
            Routine::WideMul => self.product(true, false, false),
            Routine::WideMulAdd => self.product(true, true, false),
            Routine::Add => self.stream(ADD, self.n),
            Routine::Sub => self.difference(0),
            Routine::WideAdd => self.stream(ADD, 2 * self.n),
            Routine::WideSub => self.difference(self.n),
            Routine::AddModulo => self.modular(ADD, SUB, Cmovc),
            Routine::SubModulo => self.modular(SUB, ADD, Cmovnc),
            Routine::Tighten => {
                let value = self.value();
                self.code.chain([Mov; 2], &value, OUT.word(0));
                self.correct(SUB, C.word(0), Cmovc);
            }
            Routine::Select => {
                self.code.emit(Mov, RAX, C.word(0));
                self.code.emit(Add, RAX, RAX);
                self.stream([Cmovc; 2], self.n);
            }
            Routine::WideSquare => unreachable!("it is not generated"),
        }
    }
}

/// The code for a prime of at most [`MAX_LIMBS`] limbs with 2p ≤ R, and where each routine starts, in their order.
/// `limbs` is p and then p + 1, which has so many zero low limbs.
pub(super) fn write(inverse: u64, limbs: &[u64], zeros: usize) -> (Vec<u8>, Vec<usize>) {
    use Routine::*;
    let mut writer = Writer { code: Encoder::default(), n: limbs.len() / 2, zeros };
    writer.code.bytes.extend([0, u64::MAX, inverse].iter().chain(limbs).flat_map(|word| word.to_le_bytes()));
    let products = [Mul, MulAdd, Reduce, WideMul, WideMulAdd];
    let others = [Add, Sub, WideAdd, WideSub, AddModulo, SubModulo, Tighten, Select];
    let mut starts = Vec::new();
    for routine in products.into_iter().chain(others) {
        assert_eq!(routine as usize, starts.len());
        writer.code.align();
        starts.push(writer.code.bytes.len());
        writer.code.landing();
        writer.routine(routine);
        writer.code.ret();
    }
    (writer.code.bytes, starts)
}

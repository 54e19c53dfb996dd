//! Random programs give the interpreter's words under every policy, for every size, shape and number of spare bits.

use std::sync::Arc;

use num_bigint::BigUint;

use super::plan::{Eager, Setting, plan};
use super::{Generated, MAX_LIMBS, TIGHT_LIMBS};
use crate::limbs;
use crate::scalar::{Operation, Scalar, ScalarBackend, ScalarCode, ScalarInstruction};

/// A frame has so many narrow values, of which the first half are outputs, and then a few wide ones.
const NARROW: usize = 12;
const WIDE: usize = 3;

struct Random(u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, count: usize) -> usize {
        (self.word() >> 32) as usize % count
    }

    fn integer(&mut self, n: usize) -> BigUint {
        limbs::to_integer(&(0..n).map(|_| self.word()).collect::<Vec<_>>())
    }

    fn instruction(&mut self, scalar: &Scalar, sums: usize) -> ScalarInstruction {
        use Operation::*;
        let n = scalar.words();
        let kind = self.below(12 + sums);
        let [out, a, b] = [0; 3].map(|_| (self.below(NARROW) * n) as u32);
        let [wide, x, y] = [0; 3].map(|_| ((NARROW + 2 * self.below(WIDE)) * n) as u32);
        let call = |operation, out, operands| ScalarInstruction::Call { operation, out, operands };
        match kind {
            0 => call(Mul, out, [a, b]),
            1 => call(Square, out, [a, a]),
            2 => call(WideMul, wide, [a, b]),
            3 => call(WideSquare, wide, [a, a]),
            4 => call(WideAdd, wide, [x, y]),
            5 => call(WideSub, wide, [x, y]),
            6 => call(Reduce, out, [x, x]),
            7 => ScalarInstruction::Select { flag: self.below(2) as u32, out, operands: [a, b] },
            8 => {
                let terms =
                    (0..2 + self.below(8)).map(|_| [0; 2].map(|_| (self.below(NARROW) * n) as u32)).collect();
                let unreduced = scalar.has_wide_dot() && self.below(2) == 0;
                ScalarInstruction::Dot { wide: unreduced, out: if unreduced { wide } else { out }, terms }
            }
            9..12 if scalar.has_complex() => {
                // Pairs of neighbours, so that a factor often comes again.
                let pairs = NARROW / 2;
                let out = self.below(pairs);
                let pair = |index: usize| [0, 1].map(|part| ((2 * (index % pairs) + part) * n) as u32);
                let factors = [0; 2].map(|_| pair(out + 1 + self.below(3)));
                ScalarInstruction::Complex { out: pair(out), factors }
            }
            _ => call([Add, Sub][kind % 2], out, [a, b]),
        }
    }

    /// Values at the ends of the range are the likeliest to overflow.
    fn frame(&mut self, p: &BigUint, n: usize) -> Vec<u64> {
        let value = |_| match self.below(4) {
            0 => vec![0; n],
            1 => limbs::from_integer(&(self.integer(n) % p), n),
            _ => limbs::from_integer(&(p - 1u32), n),
        };
        (0..NARROW + 2 * WIDE).flat_map(value).collect()
    }
}

/// The ADX arithmetic, where this system generates code for it.
fn generating(p: &BigUint) -> Option<Arc<Scalar>> {
    let scalar = Scalar::montgomery(p, ScalarBackend::adx().filter(|_| cfg!(target_os = "linux"))?);
    let tight = TIGHT_LIMBS.contains(&scalar.words()) && p.bits() + 2 > 64 * scalar.words() as u64;
    assert_eq!(scalar.generates_code(), !tight);
    (!tight).then(|| Arc::new(scalar))
}

#[test]
fn every_plan_gives_the_words_of_the_interpreter() {
    let mut random = Random(0x9e37_79b9_7f4a_7c15);
    let shapes = (1..=MAX_LIMBS).flat_map(|n| (0..n).map(move |zeros| (n, zeros)));
    for ((n, zeros), spare) in shapes.flat_map(|shape| [0, 1, 2, 3, 7, 20].map(|spare| (shape, spare))) {
        // With `spare` = 0 it is as close to R/2 as its shape allows.
        let above = if spare == 0 {
            (BigUint::from(1u32) << (64 * (n - zeros) - 1)) - 2u32
        } else {
            random.integer(n - zeros) >> (spare + 1) << 1
        };
        let p = (above << (64 * zeros)) - 1u32;
        let Some(scalar) = generating(&p) else { continue };
        let limit = scalar.generator.as_ref().unwrap().limit;
        let setting =
            Setting { limbs: n, limit, frame_words: (NARROW + 2 * WIDE) * n, outputs: 0..NARROW / 2 * n };
        for sums in [4, 100] {
            let seed = random.word();
            let program = || {
                (0..150)
                    .scan(Random(seed), |random, _| Some(random.instruction(&scalar, sums)))
                    .collect::<Vec<_>>()
            };
            let interpreted = ScalarCode::new(&scalar, program(), setting.frame_words);
            let start = random.frame(&p, n);
            let mut expected = start.clone();
            interpreted.run(&mut expected, &[0, u64::MAX]);
            for eager in [Eager::All, Eager::Products, Eager::Nothing] {
                let code =
                    Generated::with_plan(&scalar, &setting, 1 << 16, || plan(&setting, &program(), eager))
                        .unwrap();
                let mut frame = start.clone();
                // SAFETY: `ScalarCode::new` has checked the same instructions against a frame of this size.
                unsafe { code.run(frame.as_mut_ptr(), &[0, u64::MAX]) };
                let outputs = setting.outputs.clone();
                assert_eq!(frame[outputs.clone()], expected[outputs], "p = {p:#x}, {eager:?}");
            }
        }
    }
}

#[test]
fn code_is_promoted_after_its_runs_whatever_threads_make_them() {
    let Some(scalar) = generating(&101u32.into()) else { return };
    let sum = ScalarInstruction::Call { operation: Operation::Add, out: 2, operands: [0, 1] };
    let mut code = ScalarCode::new(&scalar, vec![sum], 3);
    let interpreted = code.bytes();
    code.promote_after(400, 2..3);
    let reserved = code.bytes();
    let run = || {
        for x in 0..100 {
            let mut frame = [x, 70, 0];
            code.run(&mut frame, &[]);
            assert_eq!(frame[2], (x + 70) % 101);
        }
    };
    for promoted in [false, true] {
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(run)));
        assert_eq!(code.is_promoted(), promoted);
    }
    assert!(code.bytes() == reserved && reserved >= interpreted + 4096);
}

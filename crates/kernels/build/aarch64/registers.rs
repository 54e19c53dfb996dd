//! Straight-line kernels for primes of up to eight limbs. Nothing goes through memory between operands and result.
//!
//! `src/scalar/montgomery.rs` states the ranges of values, and `src/scalar/context.rs` lays out the context.

use super::function::{Function, Register, SCRATCH, ZERO};
use super::rows::{reduction_row, row, slide};
use crate::assembly::emit;
use crate::registers::{DOT, KERNEL, PRIME, RATIO};

const OUT: Register = Register(0);
/// The operands; or the list of terms, and its length.
const A: Register = Register(1);
const B: Register = Register(2);
const CONTEXT: Register = Register(3);

const ADD: [&str; 2] = ["adds", "adcs"];
const SUBTRACT: [&str; 2] = ["subs", "sbcs"];

/// Where the n − `zeros` limbs that a reduction multiplies by are in the context: p, or the top of p + 1.
fn multiplier(n: usize, zeros: usize) -> usize {
    if zeros == 0 { PRIME } else { PRIME + n + zeros }
}

/// `value = other`, unless the last subtraction borrowed.
fn select(code: &mut Function, value: &[Register], other: &[Register]) {
    value.iter().zip(other).for_each(|(word, other)| emit!(code, "csel {word}, {word}, {other}, cc"));
}

/// Stores `value` (with the bit `carry` above it), which is below 2p, modulo p. `spare` is as many registers.
fn store_reduced(
    code: &mut Function,
    value: &[Register],
    carry: Option<Register>,
    spare: &[Register],
    at: usize,
) {
    code.load(spare, CONTEXT, PRIME);
    code.chain(SUBTRACT, spare, value, spare);
    if let Some(carry) = carry {
        code.operate("sbcs", ZERO, carry, ZERO);
    }
    select(code, value, spare);
    code.store(value, OUT, at);
}

/// Addition or subtraction modulo p·2^(64·low), where `low` is 0 or n.
fn linear(n: usize, low: usize, subtract: bool) -> Function {
    let mut code = Function::new(4);
    let value = code.take(n);
    let [first, rest] = if subtract { SUBTRACT } else { ADD };
    // Two words of `B` at a time, so that no register has to be saved.
    for start in if low == 0 { vec![0] } else { vec![0, low] } {
        code.load(&value, A, start);
        for (pair, index) in value.chunks(2).zip((start..).step_by(2)) {
            code.load(&SCRATCH[..pair.len()], B, index);
            code.chain([if index == 0 { first } else { rest }, rest], pair, pair, &SCRATCH);
        }
        if start < low {
            code.store(&value, OUT, 0);
        }
    }
    [A, B, SCRATCH[0], SCRATCH[1]].into_iter().for_each(|register| code.release(register));
    let prime = code.take(n);
    code.load(&prime, CONTEXT, PRIME);
    if subtract {
        select(&mut code, &prime, &[ZERO; 8]);
        code.chain(ADD, &value, &value, &prime);
    } else {
        // The context is read, and its register takes the carry.
        code.operate("adc", CONTEXT, ZERO, ZERO);
        code.chain(SUBTRACT, &prime, &value, &prime);
        code.operate("sbcs", ZERO, CONTEXT, ZERO);
        select(&mut code, &value, &prime);
    }
    code.store(&value, OUT, low);
    code
}

/// The window is below 2^(64n) before a row, so it fits n + 1 words after it.
fn wide_product(n: usize) -> Function {
    let mut code = Function::new(3);
    let limbs = code.take(n);
    let mut window = code.take(n + 1);
    code.load(&limbs, A, 0);
    for i in 0..n {
        code.load(&[A], B, i);
        row(&mut code, &window, &limbs, A);
        code.store(&window[..1], OUT, i);
        slide(&mut code, &mut window);
    }
    code.store(&window[..n], OUT, n);
    code
}

/// The square, reduced if `zeros` is given: the products above the diagonal, then their double plus the diagonal.
fn square(n: usize, zeros: Option<usize>) -> Function {
    let mut code = Function::new(4);
    code.release(B);
    let limbs = code.take(n);
    code.load(&limbs, A, 0);
    code.release(A);
    let columns = code.take(2 * n);
    for i in 0..n - 1 {
        row(&mut code, &columns[2 * i + 1..=i + n], &limbs[i + 1..], limbs[i]);
    }
    code.chain(ADD, &columns[1..], &columns[1..], &columns[1..]);
    for (i, &limb) in limbs.iter().enumerate() {
        code.operate("mul", SCRATCH[0], limb, limb);
        code.operate("umulh", SCRATCH[1], limb, limb);
        let pair = &columns[2 * i..2 * i + 2];
        code.chain([if i == 0 { "adds" } else { "adcs" }, "adcs"], pair, pair, &SCRATCH);
    }
    match zeros {
        Some(zeros) => reduce(&mut code, &columns, &limbs, zeros),
        None => code.store(&columns, OUT, 0),
    }
    code
}

/// Stores `columns`/R mod p, for a value below p·R. The low half alone reduces to at most p, and the high half is below
/// p. So their sum is below 2p. A high half that is not among the columns is read from `A`.
fn reduce(code: &mut Function, columns: &[Register], spare: &[Register], zeros: usize) {
    let n = spare.len();
    let mut window = [&columns[..n], &code.take(1)].concat();
    code.load(&spare[zeros..], CONTEXT, multiplier(n, zeros));
    for _ in 0..n {
        reduction_row(code, &window, &spare[zeros..], zeros, CONTEXT);
        slide(code, &mut window);
    }
    let mut high = &columns[n..];
    if high.is_empty() {
        code.load(spare, A, n);
        high = spare;
    }
    code.chain(ADD, &window, &window, high);
    store_reduced(code, &window[..n], Some(window[n]), spare, 0);
}

fn reduction(n: usize, zeros: usize) -> Function {
    let mut code = Function::new(4);
    code.release(B);
    let low = code.take(n);
    let spare = code.take(n);
    code.load(&low, A, 0);
    reduce(&mut code, &low, &spare, zeros);
    code
}

/// Interleaved Montgomery multiplication of one pair of operands, or of a list of two pairs.
///
/// A round adds at most (terms + 1)·p·(2^64 − 1) and divides by 2^64, so the accumulator is below (terms + 1)·p between
/// rounds. That must be at most R, unless the window is `full` and so has one more word. It ends below 2p.
fn interleaved(n: usize, zeros: usize, terms: usize, full: bool) -> Function {
    let mut code = Function::new(4);
    let mut pointers = vec![A, B];
    if terms == 2 {
        pointers.splice(..0, code.take(2));
        code.load(&pointers, A, 0);
    }
    let mut window = code.take(n + 1 + usize::from(full));
    let factor = code.take(1);
    // The first factors and then the multiplier, each with its place and its limbs.
    let mut operands: Vec<_> = pointers.iter().step_by(2).map(|&pointer| (pointer, 0, n)).collect();
    operands.push((CONTEXT, multiplier(n, zeros), n - zeros));
    // They stay in registers if all fit, and otherwise each row reads its own into the same ones.
    let held = (terms + 1) * n - zeros <= code.room();
    let mut banks = vec![code.take(n)];
    for &(_, _, len) in &operands[1..] {
        banks.push(if held { code.take(len) } else { banks[0][..len].to_vec() });
    }
    for i in 0..n {
        for (k, (&(base, start, _), limbs)) in operands.iter().zip(&banks).enumerate() {
            if i == 0 || !held {
                code.load(limbs, base, start);
            }
            if k < terms {
                code.load(&factor, pointers[2 * k + 1], i);
                row(&mut code, &window, limbs, factor[0]);
            } else {
                reduction_row(&mut code, &window, limbs, zeros, CONTEXT);
            }
        }
        slide(&mut code, &mut window);
    }
    store_reduced(&mut code, &window[..n], full.then_some(window[n]), &banks[0], 0);
    code
}

/// The sum of any list of products, for any prime: by interleaved Montgomery multiplication, or with no `zeros`,
/// unreduced. It ends below (1 + terms·p/R)·p, and 2^k·p, …, 2p, p are taken from it where they fit. Unreduced, that is
/// done to the high half, which is to reduce modulo p·R.
///
/// As in [`interleaved`], the accumulator is below (terms + 1)·p·2^64 within a round, and terms ≤ 64.
fn long_dot(n: usize, zeros: Option<usize>) -> Function {
    let mut code = Function::new(4);
    let mut window = code.take(n + 2);
    let spare = code.take(n + 1);
    let cursor = code.take(1)[0];
    let factor = spare[n];
    let [first, second] = SCRATCH;
    emit!(code, "add {B}, {A}, {B}, lsl #4");
    for i in 0..n {
        code.fill_blanks(&window);
        emit!(code, "mov {cursor}, {A}; 2:; ldp {first}, {second}, [{cursor}], #16");
        code.load(&[factor], second, i);
        code.load(&spare[..n], first, 0);
        row(&mut code, &window, &spare[..n], factor);
        emit!(code, "cmp {cursor}, {B}; b.ne 2b");
        if let Some(zeros) = zeros {
            code.load(&spare[zeros..n], CONTEXT, multiplier(n, zeros));
            reduction_row(&mut code, &window, &spare[zeros..n], zeros, CONTEXT);
        } else {
            code.store(&window[..1], OUT, i);
        }
        slide(&mut code, &mut window);
    }
    // k = ⌊log₂(⌊terms·RATIO/2^32⌋ + 1)⌋, as in `finish` of `src/scalar/blocked.rs`. A term has 2^4 bytes.
    let stride = 8 * (n + 1);
    code.load(&[first], CONTEXT, RATIO);
    emit!(code, "sub {B}, {B}, {A}; mul {B}, {B}, {first}; lsr {B}, {B}, #36; add {B}, {B}, #1");
    emit!(code, "clz {B}, {B}; eor {B}, {B}, #63; add {CONTEXT}, {CONTEXT}, #{}", 8 * (PRIME + 2 * n));
    emit!(code, "mov {first}, #{stride}; madd {cursor}, {B}, {first}, {CONTEXT}; 3:");
    code.load(&spare, cursor, 0);
    code.chain(SUBTRACT, &spare, &window, &spare);
    select(&mut code, &window, &spare);
    emit!(code, "sub {cursor}, {cursor}, #{stride}; cmp {cursor}, {CONTEXT}; b.hs 3b");
    code.store(&window[..n], OUT, if zeros.is_some() { 0 } else { n });
    code
}

/// All kernels, and `GENERATED[n - 1][zeros]`.
pub fn kernels() -> String {
    let mut source = String::new();
    let mut table = String::new();
    // Writes a kernel, and gives its field in a table.
    let mut define = |field: &str, id: &str, signature: &str, code: Function| {
        source += &code.finish(&format!("{field}_{id}"), signature);
        format!("{field}: {field}_{id}, ")
    };
    for n in 1..=8 {
        let id = n.to_string();
        let mut unshaped = [
            ("add", linear(n, 0, false)),
            ("sub", linear(n, 0, true)),
            ("wide_add", linear(n, n, false)),
            ("wide_sub", linear(n, n, true)),
            ("wide_mul", wide_product(n)),
            ("wide_square", square(n, None)),
        ]
        .map(|(field, code)| define(field, &id, KERNEL, code))
        .concat();
        define("wide_dot", &id, DOT, long_dot(n, None));
        unshaped += &format!("wide_dot: Some(wide_dot_{n})");
        table += "&[";
        for zeros in 0..n {
            let id = format!("{n}_{zeros}");
            let full = define("mul_full", &id, KERNEL, interleaved(n, zeros, 1, true));
            let shaped = [
                ("mul", KERNEL, interleaved(n, zeros, 1, false)),
                ("square", KERNEL, square(n, Some(zeros))),
                ("reduce", KERNEL, reduction(n, zeros)),
                ("dot2", DOT, interleaved(n, zeros, 2, false)),
                ("dot", DOT, long_dot(n, Some(zeros))),
            ]
            .map(|(field, signature, code)| define(field, &id, signature, code))
            .concat();
            table += &format!("Generated {{ {full} kernels: Kernels {{ {shaped} {unshaped} }} }},");
        }
        table += "],\n";
    }
    source + &format!("static GENERATED: [&[Generated]; 8] = [{table}];\n")
}

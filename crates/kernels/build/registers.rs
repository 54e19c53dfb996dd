//! Straight-line kernels for primes of up to eight limbs, whose accumulator fits in registers.
//!
//! Arguments: `rdi` the result, `rsi` and `rdx` the operands, `rcx` the context of `scalar/context.rs`.
//! `rax` and `rbx` take the two halves of each word product.
//!
//! A *window* is the registers of the accumulator, lowest word first. Dividing it by 2^64 rotates their names here, and
//! costs no instruction. `src/scalar/montgomery.rs` states the ranges of values.

use crate::assembly::{Assembly, emit, word};

pub const KERNEL: &str = "(_: *mut u64, _: *const u64, _: *const u64, _: *const u64)";
pub const DOT: &str = "(_: *mut u64, _: *const Term, _: usize, _: *const u64)";
/// `rcx` is last: only [`long_dot`] on eight limbs needs it, and that keeps the context on the stack.
const ACCUMULATORS: [&str; 10] = ["r8", "r9", "r10", "r11", "rbp", "r12", "r13", "r14", "r15", "rcx"];
// Places in the context, as in `src/scalar/context.rs`.
pub const RATIO: usize = 3;
pub const PRIME: usize = 4;

/// A prime of `n` limbs for which p + 1 has `zeros` zero limbs.
#[derive(Clone, Copy)]
struct Shape {
    n: usize,
    zeros: usize,
}

/// `window[..=len] = rdx · source[..len]`.
fn first_row(code: &mut Assembly, window: &[&str], source: &str, len: usize) {
    emit!(code, "mulx {}, {}, {}", window[1], window[0], word(source, 0));
    for j in 1..len {
        let add = if j == 1 { "add" } else { "adc" };
        emit!(code, "mulx {}, rax, {}; {add} {}, rax", window[j + 1], word(source, j), window[j]);
    }
    if len > 1 {
        emit!(code, "adc {}, 0", window[len]);
    }
}

/// `window += rdx · source[..len]`, where the sum fits. With `fresh`, `window[len]` starts undefined.
/// The window has `len` + 1 words, or else `len` + 2 and is not fresh. Low halves carry through CF, high ones through
/// OF.
fn row(code: &mut Assembly, window: &[&str], source: &str, len: usize, fresh: bool) {
    emit!(code, "xor eax, eax");
    for j in 0..len {
        let last = fresh && j + 1 == len;
        let high = if last { window[len] } else { "rbx" };
        emit!(code, "mulx {high}, rax, {}; adcx {}, rax", word(source, j), window[j]);
        if !last {
            emit!(code, "adox {}, rbx", window[j + 1]);
        }
    }
    // CF is still owed to `window[len]`. So is OF if that word is fresh; otherwise OF goes to the word above, and
    // if there is none it is zero, because the sum fits.
    if fresh || window.len() > len + 1 {
        let top = window[window.len() - 1];
        emit!(code, "mov eax, 0; adcx {}, rax; adox {top}, rax", window[len]);
    }
    if !fresh {
        emit!(code, "adc {}, 0", window[window.len() - 1]);
    }
}

/// One word of Montgomery reduction: `window = (window + q·p) / 2^64`. The new top register is undefined.
/// If p ≡ −1 mod 2^64 then q is the low word, and only the non-zero limbs of p + 1 are multiplied:
/// dropping the low word then subtracts the q that is too much.
fn reduction_row(code: &mut Assembly, window: &mut [&str], context: &str, shape: Shape, fresh: bool) {
    let Shape { n, zeros } = shape;
    emit!(code, "mov rdx, {}", window[0]);
    if zeros == 0 {
        emit!(code, "imul rdx, {}", word(context, 0));
    }
    let first = if zeros == 0 { PRIME } else { PRIME + n + zeros };
    row(code, &window[zeros..], &format!("{context} + {}", 8 * first), n - zeros, fresh);
    window.rotate_left(1);
}

fn store(code: &mut Assembly, value: &[&str], target: &str) {
    value.iter().enumerate().for_each(|(j, limb)| emit!(code, "mov {}, {limb}", word(target, j)));
}

fn load(code: &mut Assembly, value: &[&str], source: &str) {
    value.iter().enumerate().for_each(|(j, limb)| emit!(code, "mov {limb}, {}", word(source, j)));
}

/// A carry chain: `first` on the lowest word and `rest` on the others.
fn chain(code: &mut Assembly, [first, rest]: [&str; 2], value: &[&str], source: &str) {
    for (j, limb) in value.iter().enumerate() {
        emit!(code, "{} {limb}, {}", if j == 0 { first } else { rest }, word(source, j));
    }
}

/// Stores `value` (with the bit `carry` above it), which is below 2p, modulo p. The target holds the value
/// while p is subtracted, and gives it back if that borrows; `cmovc` reads it in either case.
fn store_reduced(code: &mut Assembly, value: &[&str], carry: Option<&str>, target: &str) {
    store(code, value, target);
    chain(code, ["sub", "sbb"], value, &format!("rcx + {}", 8 * PRIME));
    if let Some(carry) = carry {
        emit!(code, "sbb {carry}, 0");
    }
    chain(code, ["cmovc", "cmovc"], value, target);
    store(code, value, target);
}

/// Addition or subtraction modulo p·2^(64·low). The borrow stays in CF while p is added back on OF.
fn linear(n: usize, low: usize, subtract: bool) -> Assembly {
    let mut code = Assembly::default();
    let value = &["r8", "r9", "r10", "r11", "rbx", "rbp", "r12", "r13"][..n];
    let [first, rest] = if subtract { ["sub", "sbb"] } else { ["add", "adc"] };
    let out = format!("rdi + {}", 8 * low);
    let a = format!("rsi + {}", 8 * low);
    let b = format!("rdx + {}", 8 * low);
    for j in 0..low {
        let step = if j == 0 { first } else { rest };
        let a = word("rsi", j);
        let b = word("rdx", j);
        emit!(code, "mov rax, {a}; {step} rax, {b}; mov {}, rax", word("rdi", j));
    }
    emit!(code, "mov eax, 0");
    load(&mut code, value, &a);
    chain(&mut code, [if low == 0 { first } else { rest }, rest], value, &b);
    if !subtract {
        emit!(code, "adc eax, eax");
        chain(&mut code, ["sub", "sbb"], value, &format!("rcx + {}", 8 * PRIME));
    }
    // `rax` is the carry of a sum, and 0 for a difference. This borrows exactly if the value is negative, and it
    // clears OF.
    emit!(code, "sbb rax, 0");
    for (j, limb) in value.iter().enumerate() {
        emit!(code, "mov eax, 0; cmovc rax, {}; adox {limb}, rax", word("rcx", PRIME + j));
    }
    store(&mut code, value, &out);
    code
}

/// `target[..2n] = rsi · b`. The window is below 2^(64n) before a row, so it fits n + 1 words after it.
fn product(code: &mut Assembly, n: usize, b: &str, target: &str) {
    let mut window = ACCUMULATORS[..=n].to_vec();
    for i in 0..n {
        emit!(code, "mov rdx, {}", word(b, i));
        if i == 0 {
            first_row(code, &window, "rsi", n)
        } else {
            row(code, &window, "rsi", n, true)
        }
        emit!(code, "mov {}, {}", word(target, i), window[0]);
        window.rotate_left(1);
    }
    store(code, &window[..n], &format!("{target} + {}", 8 * n));
}

/// `target[..2n] = rsi²`: the products above the diagonal, then their double plus the diagonal.
fn square(code: &mut Assembly, n: usize, target: &str) {
    for i in 0..n - 1 {
        // Row i covers the columns 2i + 1 to i + n, and finishes the lowest two. At most n are live, so a column
        // keeps one register for as long as it is needed.
        let window: Vec<_> = (2 * i + 1..=i + n).map(|column| ACCUMULATORS[(column - 1) % n]).collect();
        let source = format!("rsi + {}", 8 * (i + 1));
        let len = n - 1 - i;
        emit!(code, "mov rdx, {}", word("rsi", i));
        if i == 0 {
            first_row(code, &window, &source, len)
        } else {
            row(code, &window, &source, len, true)
        }
        store(code, &window[..2], &format!("{target} + {}", 8 * (2 * i + 1)));
    }
    // CF carries the doubling and OF the diagonal. No row has written the first or the last column.
    emit!(code, "xor eax, eax");
    for i in 0..n {
        emit!(code, "mov rdx, {}; mulx rbx, rax, rdx", word("rsi", i));
        for (column, half) in [(2 * i, "rax"), (2 * i + 1, "rbx")] {
            let place = word(target, column);
            let above = if column == 0 || column == 2 * n - 1 { "0" } else { &place };
            emit!(code, "mov r8, {above}; adcx r8, r8; adox r8, {half}; mov {place}, r8");
        }
    }
}

/// `rdi = source[..2n] / R mod p`, for a value below p·R. The low half alone reduces to at most p, and the high
/// half is below p. So their sum is below 2p, with its top bit in `rax`.
fn reduce(code: &mut Assembly, shape: Shape, source: &str) {
    let n = shape.n;
    let mut window = ACCUMULATORS[..=shape.n].to_vec();
    load(code, &window[..n], source);
    (0..n).for_each(|_| reduction_row(code, &mut window, "rcx", shape, true));
    emit!(code, "xor eax, eax");
    chain(code, ["add", "adc"], &window[..n], &format!("{source} + {}", 8 * n));
    emit!(code, "adc eax, eax");
    store_reduced(code, &window[..n], Some("rax"), "rdi");
}

/// Interleaved Montgomery multiplication of one pair of operands, or of a list of two pairs.
///
/// Needs (terms + 1)·p ≤ R. A round adds at most (terms + 1)·p·(2^64 − 1) and divides by 2^64, so the accumulator is
/// below (terms + 1)·p between rounds, and fits n + 1 words within one. It ends below (1 + terms·p/R)·p < 2p.
///
/// The result's address waits at `[rsp]`. `rdi` is the second operand, or the list, and `rsi` the first factor.
fn interleaved(shape: Shape, terms: usize) -> Assembly {
    let mut code = Assembly::default();
    let n = shape.n;
    let mut window = ACCUMULATORS[..=n].to_vec();
    emit!(code, "mov [rsp], rdi; mov rdi, {}", if terms == 1 { "rdx" } else { "rsi" });
    for i in 0..n {
        for k in 0..terms {
            if terms > 1 {
                emit!(code, "mov rsi, {}; mov rdx, {}", word("rdi", 2 * k), word("rdi", 2 * k + 1));
            }
            emit!(code, "mov rdx, {}", word(if terms == 1 { "rdi" } else { "rdx" }, i));
            match (i, k) {
                (0, 0) => first_row(&mut code, &window, "rsi", n),
                _ => row(&mut code, &window, "rsi", n, k == 0),
            }
        }
        reduction_row(&mut code, &mut window, "rcx", shape, false);
    }
    emit!(code, "mov rdi, [rsp]");
    store_reduced(&mut code, &window[..n], None, "rdi");
    code
}

/// The sum of any list of products, for any prime: by interleaved Montgomery multiplication, or with no
/// shape, unreduced. The accumulator has n + 2 words. It ends below (1 + terms·p/R)·p, and 2^k·p, …, 2p, p
/// are taken from it where they fit. With no shape that is done to the high half, which is to reduce modulo p·R.
///
/// As in [`interleaved`], it is below (terms + 1)·p·2^64 within a round, and terms ≤ 64. In the rounds `rdi` walks the
/// list and `rsi` is a first factor or the context. After them `rdx` walks down the multiples of p, to `rsi`.
fn long_dot(n: usize, shape: Option<Shape>) -> Assembly {
    let mut code = Assembly::default();
    let mut window = ACCUMULATORS[..n + 2].to_vec();
    let out = word("rsp", 0);
    let first = word("rsp", 1);
    let end = word("rsp", 2);
    let context = word("rsp", 3);
    let step = word("rsp", 4);
    let top = word("rsp", 5);
    emit!(code, "mov {out}, rdi; mov {first}, rsi; mov {context}, rcx");
    emit!(code, "mov rax, rdx; shl rax, 4; add rax, rsi; mov {end}, rax");
    // k = ⌊log₂(⌊terms·RATIO/2^32⌋ + 1)⌋, as in `finish` of `src/scalar/blocked.rs`.
    emit!(code, "imul rdx, {}; shr rdx, 32; inc rdx; bsr rdx, rdx; mov {step}, rdx", word("rcx", RATIO));
    window[..=n].iter().for_each(|limb| emit!(code, "xor {limb}, {limb}"));
    for i in 0..n {
        emit!(code, "xor {0}, {0}; mov rdi, {first}; 2:", window[n + 1]);
        emit!(code, "mov rsi, [rdi]; mov rdx, [rdi + 8]; mov rdx, {}", word("rdx", i));
        row(&mut code, &window, "rsi", n, false);
        emit!(code, "add rdi, 16; cmp rdi, {end}; jne 2b; mov rsi, {context}");
        if let Some(shape) = shape {
            reduction_row(&mut code, &mut window, "rsi", shape, false);
        } else {
            emit!(code, "mov rdi, {out}; mov [rdi], {}; add {out}, 8", window[0]);
            window.rotate_left(1);
        }
    }
    let value = &window[..n];
    let stride = 8 * (n + 1);
    let multiples = 8 * (PRIME + 2 * n);
    emit!(code, "mov rdi, {out}; add rsi, {multiples}; imul rdx, {step}, {stride}; add rdx, rsi; 3:");
    store(&mut code, value, "rdi");
    emit!(code, "mov {top}, {}", window[n]);
    chain(&mut code, ["sub", "sbb"], &window[..=n], "rdx");
    chain(&mut code, ["cmovc", "cmovc"], value, "rdi");
    emit!(code, "cmovc {}, {top}; sub rdx, {stride}; cmp rdx, rsi; jae 3b", window[n]);
    store(&mut code, value, "rdi");
    code
}

/// The kernels that involve a reduction, and their entry in the table.
fn shaped(source: &mut String, shape: Shape) -> String {
    let n = shape.n;
    let id = format!("{}_{}", shape.n, shape.zeros);
    let mut reduced = Assembly::default();
    let mut squared = Assembly::default();
    let mut multiplied = Assembly::default();
    reduce(&mut reduced, shape, "rsi");
    square(&mut squared, n, "rsp");
    reduce(&mut squared, shape, "rsp");
    emit!(multiplied, "mov {0}, rdi; mov rdi, rdx", word("rsp", 2 * n));
    product(&mut multiplied, n, "rdi", "rsp");
    emit!(multiplied, "mov rdi, {}", word("rsp", 2 * n));
    reduce(&mut multiplied, shape, "rsp");
    *source += &reduced.function(&format!("reduce_{id}"), KERNEL, 0);
    *source += &squared.function(&format!("square_{id}"), KERNEL, 16 * n);
    *source += &multiplied.function(&format!("mul_full_{id}"), KERNEL, 16 * n + 8);
    *source += &interleaved(shape, 1).function(&format!("mul_{id}"), KERNEL, 8);
    *source += &interleaved(shape, 2).function(&format!("dot2_{id}"), DOT, 8);
    *source += &long_dot(n, Some(shape)).function(&format!("dot_{id}"), DOT, 48);
    format!(
        "Generated {{ mul_full: mul_full_{id}, kernels: Kernels {{ mul: mul_{id}, square: square_{id}, \
         add: add_{n}, sub: sub_{n}, wide_mul: wide_mul_{n}, wide_square: wide_square_{n}, \
         wide_add: wide_add_{n}, wide_sub: wide_sub_{n}, wide_dot: Some(wide_dot_{n}), \
         reduce: reduce_{id}, dot2: dot2_{id}, dot: dot_{id} }} }},"
    )
}

/// All kernels, and `GENERATED[n - 1][zeros]`.
pub fn kernels() -> String {
    let mut source = String::new();
    let mut table = String::new();
    for n in 1..=8 {
        for (name, low, subtract) in
            [("add", 0, false), ("sub", 0, true), ("wide_add", n, false), ("wide_sub", n, true)]
        {
            source += &linear(n, low, subtract).function(&format!("{name}_{n}"), KERNEL, 0);
        }
        let mut multiplied = Assembly::default();
        let mut squared = Assembly::default();
        emit!(multiplied, "mov rcx, rdx");
        product(&mut multiplied, n, "rcx", "rdi");
        square(&mut squared, n, "rdi");
        source += &multiplied.function(&format!("wide_mul_{n}"), KERNEL, 0);
        source += &squared.function(&format!("wide_square_{n}"), KERNEL, 0);
        source += &long_dot(n, None).function(&format!("wide_dot_{n}"), DOT, 48);
        let entries: String = (0..n).map(|zeros| shaped(&mut source, Shape { n, zeros })).collect();
        table += &format!("&[{entries}],\n");
    }
    source + &format!("static GENERATED: [&[Generated]; 8] = [{table}];\n")
}

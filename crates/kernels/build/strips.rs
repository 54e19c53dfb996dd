//! Loops over a strip of at most eight limbs, from which `scalar/blocked.rs` builds every larger size.
//!
//! A window of the accumulator stays in registers and slides by one word a row, with no moves: each high
//! half is written over the register that was just added into its lower neighbour.
//!
//! Arguments: `rdi` the sum, `rsi` the strip, `rdx` the rows' factors, `rcx` their number, `r8` the carry in. `rax`
//! returns the carry out. The stack holds eight quotient limbs, a zero and the carry in.

use crate::assembly::{Assembly, emit, word};

const SIGNATURE: &str = "(_: *mut u64, _: *const u64, _: *const u64, _: usize, _: u64) -> u64";
const WINDOW: [&str; 8] = ["r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"];
const ZERO: &str = "qword ptr [rsp + 64]";
const CARRY: &str = "qword ptr [rsp + 72]";

/// `(window, rbx) = window + rdx · strip`, plus the word at `addend`, which then takes `rbx`.
/// With W = 2^(64·width), that is at most (W − 1) + (2^64 − 1)(W − 1) + 2^64 − 1 < 2^64·W, so no carry is lost.
fn row(code: &mut Assembly, window: &[&str], strip: &str, addend: Option<&str>) {
    emit!(code, "xor eax, eax; mov rbx, {}", window[0]);
    addend.inspect(|place| emit!(code, "adox rbx, {place}"));
    for (j, limb) in window.iter().enumerate() {
        let below = if j == 0 { "rbx" } else { window[j - 1] };
        emit!(code, "mulx {limb}, rax, {}; adcx {below}, rax", word(strip, j));
        emit!(code, "adox {limb}, {}", window.get(j + 1).unwrap_or(&ZERO));
        addend.filter(|_| j == 0).inspect(|place| emit!(code, "mov {place}, rbx"));
    }
    emit!(code, "adcx {}, {ZERO}", window[window.len() - 1]);
}

/// With `reduce`, the strip is the quotient that clears the accumulator's lowest words, and the second
/// argument points at −1/p mod 2^64.
fn strip(width: usize, reduce: bool) -> Assembly {
    let mut code = Assembly::default();
    let window = &WINDOW[..width];
    emit!(code, "mov {ZERO}, 0; mov {CARRY}, r8; mov rbp, rdx");
    for (j, limb) in window.iter().enumerate() {
        if reduce { emit!(code, "mov {limb}, {}", word("rdi", j)) } else { emit!(code, "xor {limb}, {limb}") }
    }
    if reduce {
        // The first `width` limbs of p are the strip while the quotient is found. Then the two change roles, and
        // the other limbs of p are the rows; there is at least one.
        for j in 0..width {
            emit!(code, "mov rdx, r8; imul rdx, [rsi]; mov {}, rdx", word("rsp", j));
            row(&mut code, window, "rbp", None);
        }
    }
    // `rdi` and `rbp` point past the last row, and `rcx` counts up to zero.
    emit!(code, "lea rdi, [rdi + 8*rcx]; lea rbp, [rbp + 8*rcx]; neg rcx");
    emit!(code, "add rcx, {}; .p2align 5; 2:; mov rdx, [rbp + 8*rcx]", if reduce { width } else { 0 });
    row(&mut code, window, if reduce { "rsp" } else { "rsi" }, Some("qword ptr [rdi + 8*rcx]"));
    emit!(code, "inc rcx; jnz 2b; xor eax, eax");
    // The window takes the carry in through OF and the top of the sum through CF. `rcx` is now zero.
    for (j, limb) in window.iter().enumerate() {
        let place = word("rdi", j);
        let carry = if j == 0 { CARRY } else { "rcx" };
        emit!(code, "adox {limb}, {carry}; adcx {limb}, {place}; mov {place}, {limb}");
    }
    emit!(code, "adox rax, rcx; adcx rax, rcx");
    code
}

/// All strips, and `MULTIPLY[width - 1]` and `REDUCE[width - 1]`.
pub fn kernels() -> String {
    let mut source = String::new();
    for (name, reduce) in [("multiply", false), ("reduce", true)] {
        let names: Vec<_> = (1..=8).map(|width| format!("{name}_strip_{width}")).collect();
        for (index, name) in names.iter().enumerate() {
            source += &strip(index + 1, reduce).function(name, SIGNATURE, 80);
        }
        source += &format!("const {}: [Strip; 8] = [{}];\n", name.to_uppercase(), names.join(", "));
    }
    source
}

//! Loops over a strip of at most eight limbs, from which `scalar/blocked.rs` builds every larger size.

use super::function::{Function, Register, SCRATCH, ZERO};
use super::rows::{Halves, reduction_row, slide};
use crate::assembly::emit;

const SIGNATURE: &str = "(_: *mut u64, _: *const u64, _: *const u64, _: usize, _: u64) -> u64";
const SUM: Register = Register(0);
const STRIP: Register = Register(1);
const FACTORS: Register = Register(2);
const ROWS: Register = Register(3);
const CARRY: Register = Register(4);

/// With `reduce`, the strip is the quotient that clears the sum's lowest words, and the second argument points at
/// −1/p mod 2^64.
fn strip(width: usize, reduce: bool) -> Function {
    let mut code = Function::new(5);
    let limbs = code.take(width);
    let mut window = code.take(width + 1);
    if reduce {
        // The first `width` limbs of p are the strip while the quotient is found, which waits in the words that it
        // clears. Then the two change roles, and the other limbs of p are the rows; there is at least one.
        code.load(&limbs, FACTORS, 0);
        code.load(&window[..width], SUM, 0);
        for j in 0..width {
            reduction_row(&mut code, &window, &limbs, 0, STRIP);
            code.store(&window[..1], SUM, j);
            slide(&mut code, &mut window);
        }
        code.load(&limbs, SUM, 0);
        emit!(code, "add {SUM}, {SUM}, #{0}; add {FACTORS}, {FACTORS}, #{0}", 8 * width);
        emit!(code, "sub {ROWS}, {ROWS}, #{width}");
    } else {
        code.load(&limbs, STRIP, 0);
        code.fill_blanks(&window[..width]);
    }

    // With W = 2^(64·width), a row gives at most (W − 1) + (2^64 − 1)(W − 1) + 2^64 − 1 < 2^64·W. The word of the sum
    // starts the chain of the high halves, which writes each register one place lower and so slides the window.
    let factor = STRIP;
    let kept = &window[..width];
    emit!(code, "2:; ldr {factor}, [{FACTORS}], #8");
    Halves { half: "mul", limbs: &limbs, factor }.add(&mut code, &window, &window, false);
    emit!(code, "ldr {0}, [{SUM}]; adds {0}, {0}, {1}; str {0}, [{SUM}], #8", SCRATCH[0], window[0]);
    Halves { half: "umulh", limbs: &limbs, factor }.add(&mut code, kept, &window[1..], true);
    emit!(code, "sub {ROWS}, {ROWS}, #1; cbnz {ROWS}, 2b");

    // The window takes the carry in, and then the top of the sum. Either may carry out.
    code.load(&limbs, SUM, 0);
    code.chain(["adds", "adcs"], kept, kept, &[CARRY]);
    code.operate("adc", CARRY, ZERO, ZERO);
    code.chain(["adds", "adcs"], kept, kept, &limbs);
    code.store(kept, SUM, 0);
    code.operate("adc", Register(0), CARRY, ZERO);
    code
}

/// All strips, and `MULTIPLY[width - 1]` and `REDUCE[width - 1]`.
pub fn kernels() -> String {
    let mut source = String::new();
    for (table, reduce) in [("MULTIPLY", false), ("REDUCE", true)] {
        let mut entries = String::new();
        for width in 1..=8 {
            let name = format!("{}_strip_{width}", table.to_lowercase());
            source += &strip(width, reduce).finish(&name, SIGNATURE);
            entries += &format!("{name}, ");
        }
        source += &format!("const {table}: [Strip; 8] = [{entries}];\n");
    }
    source
}

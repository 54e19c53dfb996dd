//! The product of a word and several limbs, added to a *window*: the registers of an accumulator, lowest word first.
//! The sum must fit the window.

use super::function::{Function, Register, SCRATCH, ZERO};
use crate::assembly::emit;

/// One half, `mul` or `umulh`, of each product of `factor` and a limb.
pub struct Halves<'a> {
    pub half: &'a str,
    pub limbs: &'a [Register],
    pub factor: Register,
}

impl Halves<'_> {
    /// `targets = window + halves`, plus the flag with `carry`.
    pub fn add(&self, code: &mut Function, targets: &[Register], window: &[Register], mut carry: bool) {
        let Halves { half, limbs, factor } = *self;
        if !carry && window.iter().all(|&word| code.is_blank(word)) {
            return targets
                .iter()
                .zip(limbs)
                .for_each(|(&word, &limb)| code.operate(half, word, limb, factor));
        }
        for (j, (&target, &word)) in targets.iter().zip(window).enumerate() {
            // Two products are started together, so that a CPU that runs in order waits half as often.
            if j % 2 == 0 {
                let pair = SCRATCH.iter().zip(limbs.iter().skip(j));
                pair.for_each(|(&scratch, &limb)| code.operate(half, scratch, limb, factor));
            }
            let addend = if j < limbs.len() { SCRATCH[j % 2] } else { ZERO };
            let only_carry = addend == ZERO && code.is_blank(word);
            let flags = if only_carry || j + 1 == window.len() { "" } else { "s" };
            code.operate(&format!("{}{flags}", if carry { "adc" } else { "add" }), target, word, addend);
            if only_carry {
                return;
            }
            carry = true;
        }
    }
}

/// `window += factor · limbs`.
pub fn row(code: &mut Function, window: &[Register], limbs: &[Register], factor: Register) {
    Halves { half: "mul", limbs, factor }.add(code, window, window, false);
    Halves { half: "umulh", limbs, factor }.add(code, &window[1..], &window[1..], false);
}

/// Divides the window by 2^64, by renaming its registers. The lowest word stays in the new top one, which is blank.
pub fn slide(code: &mut Function, window: &mut [Register]) {
    code.make_blank(window[0]);
    window.rotate_left(1);
}

/// Adds the multiple q·p that clears the lowest word of the window, and leaves q there instead.
///
/// With no `zeros`, `limbs` is p and `inverse` points at −1/p mod 2^64. Otherwise q is that word, and `limbs` is the
/// rest of p + 1: dropping the word then subtracts the q that is too much.
pub fn reduction_row(
    code: &mut Function,
    window: &[Register],
    limbs: &[Register],
    zeros: usize,
    inverse: Register,
) {
    let factor = window[0];
    if zeros > 0 {
        return row(code, &window[zeros..], limbs, factor);
    }
    // The lowest word and the low half of q·p₀ add up to 2^64 unless both are zero, so that half is not computed.
    emit!(code, "ldr {0}, [{inverse}]; cmp {factor}, #1; mul {factor}, {factor}, {0}", SCRATCH[0]);
    Halves { half: "mul", limbs: &limbs[1..], factor }.add(code, &window[1..], &window[1..], true);
    Halves { half: "umulh", limbs, factor }.add(code, &window[1..], &window[1..], false);
}

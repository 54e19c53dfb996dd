//! Arithmetic on secret exponents, without branches.

use isogenie::field::Mask;

/// Whether it is negative.
pub fn is_negative(exponent: i32) -> Mask {
    Mask::from_bit((exponent as u32 >> 31).into())
}

/// Whether it is zero.
pub fn is_zero(exponent: i32) -> Mask {
    Mask::is_zero((exponent as u32).into())
}

/// The value, negated if `condition` is set.
pub fn negate_if(value: i32, condition: Mask) -> i32 {
    // A set mask is −1, and −x = !x + 1.
    (value ^ condition.word() as i32).wrapping_sub(condition.word() as i32)
}

/// What is left of an exponent after one step in the direction of its sign, if `taken`; 0 counts as positive.
pub fn after_step(exponent: i32, taken: Mask) -> i32 {
    exponent.wrapping_sub(negate_if(1, is_negative(exponent)) & taken.word() as i32)
}

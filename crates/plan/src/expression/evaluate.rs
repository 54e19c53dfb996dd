//! The value of a parsed expression.

use isogenie_context::Context;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::error::{Error, MAX_BITS};
use super::syntax::{Binary, Node};

/// The value of `nodes`, which are one whole expression in postfix order.
pub(super) fn value(nodes: &[Node], context: &Context) -> Result<BigInt, Error> {
    let mut stack: Vec<BigInt> = Vec::new();
    for node in nodes {
        let mut operand = || stack.pop().expect("the parser puts operands before their operator");
        let mut bits = 0;
        let value = match node {
            Node::Number(number) => number.clone().into(),
            Node::Named(prime) => prime.value().into(),
            Node::Group => operand(),
            Node::Negate => -operand(),
            Node::NoBound => return Err(Error::MisplacedRange),
            Node::Binary(operator) => {
                let right = operand();
                let left = operand();
                bits = left.bits();
                match operator {
                    Binary::Add => left + right,
                    Binary::Subtract => left - right,
                    Binary::Multiply => left * right,
                    Binary::Divide => divide(&left, &right)?,
                    Binary::Power => raise(left, &right)?,
                    Binary::Range => return Err(Error::MisplacedRange),
                }
            }
        };
        if value.bits() > MAX_BITS {
            return Err(Error::TooLarge);
        }
        // No operation takes more than a few cycles for each pair of words in its largest value.
        context.advance((bits.max(value.bits()) / 64).pow(2) as f64 * 4.0)?;
        stack.push(value);
    }
    Ok(stack.pop().expect("the parser refuses an empty expression"))
}

fn divide(dividend: &BigInt, divisor: &BigInt) -> Result<BigInt, Error> {
    if divisor.is_zero() {
        return Err(Error::DivisionByZero);
    }
    let (quotient, remainder) = dividend.div_rem(divisor);
    if remainder.is_zero() { Ok(quotient) } else { Err(Error::InexactDivision) }
}

fn raise(base: BigInt, exponent: &BigInt) -> Result<BigInt, Error> {
    if exponent.is_negative() {
        return Err(Error::NegativePower);
    }
    if base.bits() <= 1 {
        // The powers of 0 and ±1 repeat with period 2 from the first on.
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
    }
    // The power has more than (bits − 1)·exponent bits, and at most twice as many.
    let exponent = exponent.to_u32().filter(|&e| (base.bits() - 1) * u64::from(e) < MAX_BITS);
    Ok(base.pow(exponent.ok_or(Error::TooLarge)?))
}

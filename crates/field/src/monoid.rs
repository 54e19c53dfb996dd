//! Powers by public exponents, of anything that can be multiplied.

use std::collections::BinaryHeap;

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;
use num_integer::Integer;

/// The bits of the widest window.
pub(crate) const MAX_WIDTH: u64 = 7;

/// A commutative product.
pub(crate) trait Monoid {
    type Item: Clone;

    /// Multiplies x by y, or else by itself.
    fn multiply(
        &self,
        x: &mut Self::Item,
        y: Option<&Self::Item>,
        context: &Context,
    ) -> Result<(), Interrupted>;
}

/// The power by sliding windows of at most `max_width` bits, or `None` for the exponent 0.
pub(crate) fn power<M: Monoid>(
    monoid: &M,
    base: &M::Item,
    exponent: &BigUint,
    max_width: u64,
    context: &Context,
) -> Result<Option<M::Item>, Interrupted> {
    // A table of 2^(w−1) odd powers leaves one multiplication for w + 1 bits, or one for each set bit.
    let cost = |width: &u64| (1 << (width - 1)) + (exponent.bits() / (width + 1)).min(exponent.count_ones());
    let width = (1..=max_width).min_by_key(cost).unwrap_or(1);
    let mut odd_powers = vec![base.clone()];
    if width > 1 {
        let mut square = base.clone();
        monoid.multiply(&mut square, None, context)?;
        for index in 1..1 << (width - 1) {
            let mut next = odd_powers[index - 1].clone();
            monoid.multiply(&mut next, Some(&square), context)?;
            odd_powers.push(next);
        }
    }
    let mut power = None;
    let mut end = exponent.bits();
    while end > 0 {
        let window = end.saturating_sub(if exponent.bit(end - 1) { width } else { 1 })..end;
        let start = window.clone().find(|&bit| exponent.bit(bit)).unwrap_or(window.start);
        let digit = (start..end).rev().fold(0, |digit, bit| 2 * digit + usize::from(exponent.bit(bit)));
        if let Some(power) = &mut power {
            (start..end).try_for_each(|_| monoid.multiply(power, None, context))?;
            if digit > 0 {
                monoid.multiply(power, Some(&odd_powers[digit / 2]), context)?;
            }
        } else {
            power = Some(odd_powers[digit / 2].clone());
        }
        end = start;
    }
    Ok(power)
}

/// Π basesᵢ^exponentsᵢ by the method of Bos and Coster, or `None` if every exponent is 0.
///
/// With the two largest exponents d = q·e + r, a^d·b^e = a^r·(a^q·b)^e. Among n exponents q is mostly 1, and so a
/// product takes about log₂ n bits off one of them.
pub(crate) fn product_of_powers<M: Monoid>(
    monoid: &M,
    mut bases: Vec<M::Item>,
    exponents: Vec<BigUint>,
    context: &Context,
) -> Result<Option<M::Item>, Interrupted> {
    let mut heap: BinaryHeap<_> = exponents.into_iter().zip(0..).filter(|(e, _)| e.bits() > 0).collect();
    while let Some((mut largest, a)) = heap.pop() {
        let Some((second, b)) = heap.peek() else {
            return power(monoid, &bases[a], &largest, MAX_WIDTH, context);
        };
        let [a_base, b_base] = bases.get_disjoint_mut([a, *b]).expect("each base has one exponent");
        if largest.bits() <= second.bits() + 1 {
            largest -= second;
            monoid.multiply(b_base, Some(a_base), context)?;
        } else {
            let (quotient, remainder) = largest.div_rem(second);
            let factor =
                power(monoid, a_base, &quotient, MAX_WIDTH, context)?.expect("the quotient is positive");
            monoid.multiply(b_base, Some(&factor), context)?;
            largest = remainder;
        }
        if largest.bits() > 0 {
            heap.push((largest, a));
        }
    }
    Ok(None)
}

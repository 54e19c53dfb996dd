//! The PMNS backend: x is stored as a polynomial whose value at γ is x·2^ω, in a special basis.
//!
//! `isogenie_plan::pmns` finds the basis and proves the bounds that every kernel relies on.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", unix, not(miri)))]
mod adx;
mod codec;
mod context;
mod kernels;
mod one_word;
mod portable;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use isogenie_plan::pmns::{DEFAULT_MAX_E, Layout, coefficient_products, special_bases};
use num_bigint::{BigInt, BigUint};

use crate::scalar::{MAX_WORDS, Scalar, limbs};
use crate::{Costs, Error, Field};

/// How much slower the loops of `portable` are than the kernels made for one shape.
const UNTUNED: f64 = 1.8;

fn context(layout: &Layout, e: i64) -> Vec<u64> {
    let (n, w) = (layout.radices.len(), layout.words);
    let at = context::offsets(n, w);
    let mut words = vec![0; at.end];
    words[context::COEFFICIENTS] = n as u64;
    words[context::WORDS] = w as u64;
    words[context::E] = e.unsigned_abs();
    words[context::NEGATIVE] = u64::from(e < 0);
    words[context::ROW_LENGTH] = layout.quotient_row.len() as u64;
    words[context::PRODUCTS] = layout.products.min(u32::MAX.into());
    words[at.quotient_row..][..layout.quotient_row.len()].copy_from_slice(&layout.quotient_row);
    for (i, &(shift, reciprocal)) in layout.estimates.iter().enumerate() {
        (words[at.shifts + i], words[at.reciprocals + i]) = (shift.into(), reciprocal);
    }
    let negated: Vec<_> = layout.radices.iter().map(|r| (BigInt::from(1) << (64 * w)) - r).collect();
    let vectors: [(usize, &[BigInt], usize); 7] = [
        (at.radices, &layout.radices, w),
        (at.negated_radices, &negated, w),
        (at.borrow, &layout.borrow, w),
        (at.after_normal, &layout.after_normal, w),
        (at.after_reduction, &layout.after_reduction, w),
        (at.product_offset, &layout.product_offset, 2 * w),
        (at.complex_offset, layout.complex_offset.as_deref().unwrap_or(&[]), 2 * w),
    ];
    for (start, vector, width) in vectors {
        for (out, coefficient) in words[start..].chunks_mut(width).zip(vector) {
            out.copy_from_slice(&limbs::from_integer(coefficient.magnitude(), width));
        }
    }
    words
}

/// The kernels made for this shape, if any.
fn tuned(layout: &Layout, e: i64, adx: bool) -> Option<kernels::Table> {
    #[cfg(all(target_arch = "x86_64", unix, not(miri)))]
    if adx && e > 0 && layout.words > 1 {
        return adx::kernels(layout);
    }
    let _ = adx;
    one_word::kernels(layout).filter(|_| e > 0)
}

/// Cycles, fitted to the field operations that `isogenie reproduce pmns` times.
fn costs(layout: &Layout, tuned: bool) -> Costs {
    let (n, w) = (layout.radices.len(), layout.words);
    let (products, slowdown) = if tuned { (coefficient_products(n, w), 1.0) } else { (n * n, UNTUNED) };
    let (n, w) = (n as f64, w as f64);
    Costs {
        lanes: 1,
        half: 1.0,
        product: 1.7 * slowdown * products as f64 * w * w + 4.0 * n * w,
        square: 0.9 * slowdown * n * (n + 1.0) * w * w + 2.0 * n * w,
        reduction: slowdown * (1.4 * n * w * w + n + 14.0),
        addition: slowdown * (n * (2.0 * w + 1.0) + 3.0),
        transfer: 0.0,
    }
}

/// The arithmetic of one layout. With `adx`, the CPU must have it.
fn scalar(p: &BigUint, layout: &Layout, e: i64, adx: bool) -> Scalar {
    let (words, tuned) = (layout.radices.len() * layout.words, tuned(layout, e, adx));
    assert!(words <= MAX_WORDS);
    let (kernels, complex) = tuned.unwrap_or_else(|| portable::kernels(layout.words));
    Scalar {
        kernels,
        complex: layout.complex_offset.as_ref().map(|_| complex),
        context: context(layout, e),
        codec: Arc::new(codec::Digits::new(p, layout)),
        words,
        wide_words: 2 * words,
        montgomery: false,
        pmns_coefficients: Some(layout.radices.len()),
        costs: costs(layout, tuned.is_some()),
    }
}

/// The layouts of a prime that fit an element, with their e, the best ranked first.
fn layouts(p: &BigUint, max_e: u32) -> impl Iterator<Item = (Layout, i64)> {
    let bases = special_bases(p, max_e).unwrap_or_default().into_iter();
    let layouts = bases.filter_map(|basis| Some((basis.layout?, basis.special.e())));
    layouts.filter(|(layout, _)| layout.radices.len() * layout.words <= MAX_WORDS)
}

impl Field {
    /// On [`crate::Backend::Pmns`], the number of coefficients of its basis.
    pub fn pmns_coefficients(&self) -> Option<usize> {
        self.scalar_engine().pmns_coefficients
    }
}

impl Scalar {
    /// Arithmetic modulo a prime in its cheapest special basis, or in the one with so many `coefficients`.
    /// With `adx`, the CPU must have it.
    pub(crate) fn pmns(p: &BigUint, coefficients: Option<usize>, adx: bool) -> Result<Self, Error> {
        // One product in Fp².
        let cycles = |(layout, e): &(Layout, i64)| {
            let costs = costs(layout, tuned(layout, *e, adx).is_some());
            let additions = if layout.complex_offset.is_some() { 2.0 } else { 7.0 };
            3.0 * costs.product + 2.0 * costs.reduction + additions * costs.addition
        };
        let wanted = |(layout, _): &(Layout, i64)| coefficients.is_none_or(|n| n == layout.radices.len());
        let best = layouts(p, DEFAULT_MAX_E).filter(wanted).min_by(|a, b| cycles(a).total_cmp(&cycles(b)));
        let (layout, e) = best.ok_or(coefficients.map_or(Error::NoPmnsBasis, Error::NoPmnsBasisOfSize))?;
        Ok(scalar(p, &layout, e, adx))
    }
}

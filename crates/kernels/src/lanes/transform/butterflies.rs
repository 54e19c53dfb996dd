//! The transforms down the columns, with Harvey's lazy butterflies, and the products along the rows.
//!
//! Every function needs the CPU features of `S`, lists of its shape, and the roots of its blocks.

use super::modulus::{Factor, Moduli, Sum, load, store};
use super::{Shape, Tables};
use crate::lanes::simd::{Simd, unroll};

/// The bytes of a block that stays in the first cache for all its layers.
const CACHED: usize = 20 << 10;

/// Forwards, values stay below 4m. The backward butterfly is the transpose, and keeps them below 2m.
#[inline(always)]
unsafe fn butterfly<S: Simd, const FORWARD: bool>(moduli: Moduli<S>, a: S, b: S, root: Factor<S>) -> (S, S) {
    // SAFETY: see the module's comment.
    unsafe {
        if FORWARD {
            let a = a.below(moduli.twice);
            let b = moduli.times(b, root);
            (a.add(b), a.add(moduli.twice).sub(b))
        } else {
            (a.add(b).below(moduli.twice), moduli.times(a.add(moduli.twice).sub(b), root))
        }
    }
}

/// The outermost layer of a block of `len` registers, which has this `index` in its layer.
#[inline(always)]
unsafe fn layer<S: Simd, const FORWARD: bool>(values: *mut S, len: usize, index: usize, tables: Tables) {
    // SAFETY: see the module's comment.
    unsafe {
        let moduli = Moduli::<S>::new(tables.moduli);
        let root = Factor::at(tables.roots.as_ptr().cast(), index);
        for offset in 0..len / 2 {
            let low = values.add(offset);
            let high = low.add(len / 2);
            let (a, b) = butterfly::<S, FORWARD>(moduli, load(low), load(high), root);
            store(low, a);
            store(high, b);
        }
    }
}

/// That layer and the next in one pass over memory, on so many `blocks` from that one on.
#[inline(always)]
unsafe fn two_layers<S: Simd, const FORWARD: bool>(
    values: *mut S,
    [blocks, len, index]: [usize; 3],
    tables: Tables,
) {
    // SAFETY: see the module's comment.
    unsafe {
        let moduli = Moduli::<S>::new(tables.moduli);
        let roots = tables.roots.as_ptr().cast::<S>();
        let quarter = len / 4;
        for block in 0..blocks {
            let outer = Factor::at(roots, index + block);
            let left = Factor::at(roots, 2 * (index + block));
            let right = Factor::at(roots, 2 * (index + block) + 1);
            for offset in 0..quarter {
                let first = values.add(block * len + offset);
                let mut a = load(first);
                let mut b = load(first.add(quarter));
                let mut c = load(first.add(2 * quarter));
                let mut d = load(first.add(3 * quarter));
                if FORWARD {
                    (a, c) = butterfly::<S, FORWARD>(moduli, a, c, outer);
                    (b, d) = butterfly::<S, FORWARD>(moduli, b, d, outer);
                }
                (a, b) = butterfly::<S, FORWARD>(moduli, a, b, left);
                (c, d) = butterfly::<S, FORWARD>(moduli, c, d, right);
                if !FORWARD {
                    (a, c) = butterfly::<S, FORWARD>(moduli, a, c, outer);
                    (b, d) = butterfly::<S, FORWARD>(moduli, b, d, outer);
                }
                store(first, a);
                store(first.add(quarter), b);
                store(first.add(2 * quarter), c);
                store(first.add(3 * quarter), d);
            }
        }
    }
}

/// All layers of the block with this `index` in its own layer. The forward transform ends below m.
pub unsafe fn transform<S: Simd, const FORWARD: bool>(
    values: *mut S,
    shape: Shape,
    index: usize,
    tables: Tables,
) {
    let size = shape.size();
    let is_large = size * size_of::<S>() > CACHED;
    // A large block makes two layers itself, and leaves the others to its quarters. It has over four rows.
    let layers = if is_large { 2 } else { shape.rows.ilog2() };
    let quarters = || {
        for quarter in (0..4).filter(|_| is_large) {
            let part = Shape { rows: shape.rows / 4, ..shape };
            // SAFETY: see the module's comment.
            unsafe {
                transform::<S, FORWARD>(values.add(quarter * part.size()), part, 4 * index + quarter, tables)
            }
        }
    };
    if !FORWARD {
        quarters();
    }
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                // If the number of layers is odd, the outermost is alone.
                let odd = layers % 2;
                if FORWARD && odd == 1 {
                    layer::<S, FORWARD>(values, size, index, tables);
                }
                for pass in 0..layers / 2 {
                    let depth = odd + 2 * if FORWARD { pass } else { layers / 2 - 1 - pass };
                    two_layers::<S, FORWARD>(values, [1 << depth, size >> depth, index << depth], tables);
                }
                if !FORWARD && odd == 1 {
                    layer::<S, FORWARD>(values, size, index, tables);
                }
                if FORWARD && !is_large {
                    let moduli = Moduli::<S>::new(tables.moduli);
                    for place in 0..size {
                        store(
                            values.add(place),
                            load(values.add(place)).below(moduli.twice).below(moduli.once),
                        );
                    }
                }
            },
        )
    }
    if FORWARD {
        quarters();
    }
}

/// The cyclic convolution of each row of f and g, over 2^W and below 2m. With a factor, its multiple is added to h.
pub unsafe fn multiply_rows<S: Simd, const COLUMNS: usize>(
    h: *mut S,
    [f, g]: [*const S; 2],
    rows: usize,
    moduli: &[u64],
    factor: Option<&[u64]>,
) {
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let moduli = Moduli::<S>::new(moduli);
                for row in 0..rows {
                    let start = row * COLUMNS;
                    unroll!(column < COLUMNS => {
                        let mut sum = Sum::of(S::splat(0));
                        for term in 0..COLUMNS {
                            let partner = (column + COLUMNS - term) % COLUMNS;
                            sum = sum.plus(load(f.add(start + term)), load(g.add(start + partner)));
                        }
                        // At most nine terms below m² < 2^W·m/4 reduce to less than 13m/4.
                        let mut value = moduli.reduce(sum);
                        if let Some(factor) = factor {
                            let multiple = moduli.times(value, Factor::at(factor.as_ptr().cast(), 0));
                            value = multiple.add(load(h.add(start + column)));
                        }
                        store(h.add(start + column), value.below(moduli.twice));
                    });
                }
            },
        )
    }
}

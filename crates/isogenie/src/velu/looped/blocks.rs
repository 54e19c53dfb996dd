//! The programs of Vélu's loop, on four multiples of the kernel point at a time.

use std::array::from_fn;

use isogenie_field::Mask;
use isogenie_field::circuit::{Compiled, Engine, Value, record};

use crate::curve::formula::{Curve, Xz};
use crate::velu::formula::times;

/// The points of a block.
pub(super) const BLOCK: usize = 4;

/// How far the loop has come through the multiples of the kernel point.
pub(super) struct Window<T = Value> {
    /// Those by m − 8, m − 6, m − 4 and m − 2.
    pub previous: [Xz<T>; BLOCK],
    /// Those by m, m + 2, m + 4 and m + 6.
    pub current: [Xz<T>; BLOCK],
    /// (h(∞) : h(0)), of the multiples below m.
    pub codomain: [T; 2],
}
record!(Window { previous, current, codomain });

/// T², Y·T and Y² for the ordinate (Y : T) of a point that is pushed.
pub(super) type Monomials = [Value; 3];
/// (h(−y) : h(y)) at such a point.
pub(super) type Ratio = [Value; 2];

/// The curve and the kernel point ↦ the window at m = 1, and the multiple by 8. 24M + 12S.
pub(super) fn opening(engine: Engine) -> Compiled<(Curve, Xz), (Window, Xz)> {
    engine.program::<(Curve, Xz), (Window, Xz), _>((), &[], |t, (curve, one), ()| {
        let two = curve.double(one);
        let [four, three] = curve.double_and_add(two, one, one);
        let five = three.add(two, one);
        let [eight, seven] = curve.double_and_add(four, three, one);
        // A point and its negative have one abscissa.
        let previous = [seven, five, three, one];
        (Window { previous, current: [one, three, five, seven], codomain: [t.constant(1); 2] }, eight)
    })
}

/// The points ↦ their monomials, and the ratios of no factor. 1M + 2S each.
pub(super) fn preparation(engine: Engine, points: usize) -> Compiled<Vec<Xz>, (Vec<Monomials>, Vec<Ratio>)> {
    engine.program::<Vec<Xz>, (Vec<Monomials>, Vec<Ratio>), _>((), &[points], |tracer, points, ()| {
        let monomials =
            points.iter().map(|point| point.edwards()).map(|[y, t]| [t.square(), y * t, y.square()]);
        (monomials.collect(), vec![[tracer.constant(1); 2]; points.len()])
    })
}

/// The window, the multiple by 8, the points' monomials and ratios, and whether each current multiple is present.
/// Those that are come first.
pub(super) type BlockOperands = (Window, Xz, Vec<Monomials>, Vec<Ratio>, Vec<Mask>);

/// Multiplies in the factors of the current multiples, two at a time, and moves on. 26M + 8S, and 10M for each point.
pub(super) fn block(engine: Engine, points: usize) -> Compiled<BlockOperands, (Window, Vec<Ratio>)> {
    engine.program::<BlockOperands, (Window, Vec<Ratio>), _>(
        (),
        &[points, points, BLOCK],
        |tracer, (window, eight, monomials, ratios, present), ()| {
            let [zero, one] = [0, 1].map(|n| tracer.constant(n));
            // An absent multiple is y = ∞, which leaves every ratio as it is.
            let masked = |k: usize| {
                let [y, t] = window.current[k].edwards();
                [one.select(y, present[k]), zero.select(t, present[k])]
            };
            // The coefficients of (Y + T·y)(Y′ + T′·y), which is a factor of h(−y), with Karatsuba's middle one.
            let quadratics = [0, 2].map(|k| {
                let [y, t] = masked(k);
                let [other_y, other_t] = masked(k + 1);
                let yy = y * other_y;
                let tt = t * other_t;
                [yy, (y + t) * (other_y + other_t) - yy - tt, tt]
            });
            // The outer coefficients are factors of h(∞) and h(0), but there an absent T must count as 1.
            let [first, second] = [0, 2].map(|k| {
                let [yy, _, tt] = quadratics[k / 2];
                let alone = one.select(masked(k)[1], present[k]);
                [alone.select(tt, present[k + 1]), yy]
            });
            let codomain = times(window.codomain, times(first, second));
            let pushed = |(&ratio, monomials): (&[_; 2], &[_; 3])| {
                let [first, second] = quadratics.map(|quadratic| {
                    let even = tracer.dot([(quadratic[0], monomials[0]), (quadratic[2], monomials[2])]);
                    let odd = quadratic[1] * monomials[1];
                    [even + odd, even - odd]
                });
                times(ratio, times(first, second))
            };
            // The difference of a sum is infinity only if the sum is absent.
            let current = from_fn(|k| window.current[k].add(eight, window.previous[k]));
            let next = Window { previous: window.current, current, codomain };
            (next, ratios.iter().zip(&monomials).map(pushed).collect())
        },
    )
}

//! The isogeny of a secret prime degree as a loop: Vélu's formulas, on four points of the kernel at a time.
//!
//! The odd multiples of the kernel point below ℓ are half of the kernel. The loop goes through those below the batch's
//! largest prime, and masks the others. With their Edwards ordinates yₛ and h(y) = ∏(y − yₛ), an image is
//! x·(h(−y)/h(y))², as in `isogenie::velu::formula`.

use std::array::from_fn;

use isogenie::circuit::{Choice, Compiled, Engine, Stored, Value, View, Wire, record};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::Mask;
use isogenie::velu::formula::KernelValues;
use isogenie::{Context, Interrupted};

use super::matryoshka::codomain;

/// The points of a block.
const BLOCK: usize = 4;

/// How far the loop has come through the multiples of the kernel point.
struct Window<T = Value> {
    /// Those by m − 8, m − 6, m − 4 and m − 2.
    previous: [Xz<T>; BLOCK],
    /// Those by m, m + 2, m + 4 and m + 6.
    current: [Xz<T>; BLOCK],
    /// (h(∞) : h(0)), of the multiples below m.
    codomain: [T; 2],
}
record!(Window { previous, current, codomain });

/// T², Y·T and Y² for the ordinate (Y : T) of a point that is pushed.
type Monomials = [Value; 3];
/// (h(−y) : h(y)) at such a point.
type Ratio = [Value; 2];

/// The curve and the kernel point ↦ the window at m = 1, and the multiple by 8. 24M + 12S.
fn opening(engine: Engine) -> Compiled<(Curve, Xz), (Window, Xz)> {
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
fn preparation(engine: Engine, points: usize) -> Compiled<Vec<Xz>, (Vec<Monomials>, Vec<Ratio>)> {
    engine.program::<Vec<Xz>, (Vec<Monomials>, Vec<Ratio>), _>((), &[points], |tracer, points, ()| {
        let monomials =
            points.iter().map(|point| point.edwards()).map(|[y, t]| [t.square(), y * t, y.square()]);
        (monomials.collect(), vec![[tracer.constant(1); 2]; points.len()])
    })
}

fn times<'t>(a: [Wire<'t>; 2], b: [Wire<'t>; 2]) -> [Wire<'t>; 2] {
    [a[0] * b[0], a[1] * b[1]]
}

/// The window, the multiple by 8, the points' monomials and ratios, and whether each current multiple is below ℓ.
type BlockOperands = (Window, Xz, Vec<Monomials>, Vec<Ratio>, Vec<Mask>);

/// Multiplies in the factors of the current multiples, two at a time, and moves on. 30M + 8S, and 10M for each point.
fn block(engine: Engine, points: usize) -> Compiled<BlockOperands, (Window, Vec<Ratio>)> {
    engine.program::<BlockOperands, (Window, Vec<Ratio>), _>(
        (),
        &[points, points, BLOCK],
        |tracer, (window, eight, monomials, ratios, present), ()| {
            let [zero, one] = [0, 1].map(|n| tracer.constant(n));
            let masked = |k: usize, absent: [_; 2]| {
                let ordinate = window.current[k].edwards();
                [0, 1].map(|j| Wire::select(absent[j], ordinate[j], present[k]))
            };
            // An absent multiple is y = 1 for the codomain, and y = ∞ for the images. Either leaves the ratio as it is.
            let [first, second] = [0, 2].map(|k| times(masked(k, [one, one]), masked(k + 1, [one, one])));
            let [y, t] = times(first, second);
            // The coefficients of (Y + T·y)(Y′ + T′·y), which is a factor of h(−y), with Karatsuba's middle one.
            let quadratics = [0, 2].map(|k| {
                let [y, t] = masked(k, [one, zero]);
                let [other_y, other_t] = masked(k + 1, [one, zero]);
                let yy = y * other_y;
                let tt = t * other_t;
                [yy, (y + t) * (other_y + other_t) - yy - tt, tt]
            });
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
            let next = Window { previous: window.current, current, codomain: times(window.codomain, [t, y]) };
            (next, ratios.iter().zip(&monomials).map(pushed).collect())
        },
    )
}

/// The curve, (h(∞) : h(0)), and the bits of ℓ from the lowest ↦ the codomain.
fn closing(engine: Engine, bits: usize) -> Compiled<(Curve, Ratio, Vec<Mask>), Curve> {
    engine.program::<(Curve, Ratio, Vec<Mask>), Curve, _>((), &[bits], |t, (curve, h, bits), ()| {
        codomain(h, bits.len(), |bit| curve.into_array().map(|base| t.constant(1).select(base, bits[bit])))
    })
}

/// The points and their ratios ↦ their images.
fn images(engine: Engine, points: usize) -> Compiled<(Vec<Xz>, Vec<Ratio>), Vec<Xz>> {
    engine.program::<(Vec<Xz>, Vec<Ratio>), Vec<Xz>, _>((), &[points, points], |t, (points, ratios), ()| {
        KernelValues { codomain: [t.constant(1); 2], points: ratios }.images(&points)
    })
}

/// The blocks that hold the odd numbers below the largest prime.
fn blocks(primes: &[u32]) -> usize {
    (primes[primes.len() - 1] as usize / 2).div_ceil(BLOCK)
}

/// The estimated cycles for so many points, from the blocks for none and for two. The rest costs about two blocks.
pub fn cycles(engine: Engine, primes: &[u32], points: usize) -> f64 {
    let [none, two] = [0, 2].map(|points| block(engine, points).cycles());
    (blocks(primes) + 2) as f64 * (none + (two - none) * points as f64 / 2.0)
}

/// The codomain of the isogeny whose degree is the chosen one of the ascending `primes`, and the images of the points.
pub fn isogeny(
    engine: Engine,
    primes: &[u32],
    choice: Choice,
    (curve, kernel, points): (View<Curve>, View<Xz>, View<Vec<Xz>>),
    context: &Context,
) -> Result<(Stored<Curve>, Stored<Vec<Xz>>), Interrupted> {
    let degree = choice.of(primes.iter().map(|&prime| prime.into()));
    let opening = opening(engine);
    let opened = opening.run((curve, kernel));
    let (window, eight) = opened.get();
    let mut window = window.to_stored();
    let preparation = preparation(engine, points.len());
    let prepared = preparation.run(points);
    let (monomials, ratios) = prepared.get();
    let mut ratios = ratios.to_stored();

    let block = block(engine, points.len());
    for m in (1u64..).step_by(2 * BLOCK).take(blocks(primes)) {
        let present: [Mask; BLOCK] =
            from_fn(|k| Mask::from_bit((m + 2 * k as u64).wrapping_sub(degree) >> 63));
        let results = block.run_in((&window, eight, monomials, &ratios, &present[..]), context)?;
        let (next_window, next_ratios) = results.get();
        window.assign(next_window);
        ratios.assign(next_ratios);
    }

    // Rounding the length up lets many batches share a program.
    let length = (primes[primes.len() - 1].ilog2() as usize + 1).next_multiple_of(4);
    let bits: [Mask; 32] = from_fn(|bit| Mask::from_bit(degree >> bit));
    let codomain = closing(engine, length)
        .run((curve, window.part(|window| window.codomain), &bits[..length]))
        .get()
        .to_stored();
    Ok((codomain, images(engine, points.len()).run((points, &ratios)).get().to_stored()))
}

#[cfg(test)]
mod tests {
    use isogenie::{Backend, Field, IsogenyOptions, MontgomeryCurve};

    use super::*;

    /// Each place of the degree in a block, and each length of the closing.
    #[test]
    fn each_degree_gives_the_isogeny_of_the_core_crate() {
        let primes = [3, 5, 7, 11, 13, 17, 19, 23, 257];
        for backend in [Backend::Portable, Backend::IfmaModel] {
            let field = Field::builder("csidh-512").backend(backend).build().unwrap();
            let engine = field.machine().widest();
            let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
            let point = |x: u32| curve.x_point(&field.element(x)).unwrap();
            for (index, &prime) in primes.iter().enumerate() {
                let cofactor = (field.characteristic() + 1u32) / prime;
                let kernel = (2..)
                    .map(|x| point(x).multiply(&cofactor))
                    .find(|kernel| !kernel.is_zero().declassify())
                    .unwrap();
                let points: Vec<_> = (0..index as u32 % 4).map(|k| point(100 + k)).collect();
                let expected = curve.isogeny(&kernel, prime, &points, &IsogenyOptions::new()).unwrap();

                let batch = &primes[..primes.len().min(index + 3)];
                let choice = Choice::first((0..batch.len()).map(|k| Mask::from(k == index)));
                let stored_curve = engine.load(&curve.record());
                let stored_kernel = engine.load(&kernel.record());
                let stored_points =
                    engine.load_list(&points.iter().map(|point| point.record()).collect::<Vec<_>>());
                let domain = (stored_curve.view(), stored_kernel.view(), stored_points.view());
                let (codomain, images) = isogeny(engine, batch, choice, domain, &Context::new()).unwrap();
                let codomain = MontgomeryCurve::from_edwards(field.read(&codomain).into_array()).unwrap();
                assert_eq!(&codomain, expected.codomain(), "{backend}: {prime}");
                let image = |xz: Xz<_>| codomain.projective_x_point(&xz.into_array()).unwrap();
                assert_eq!(
                    field.read_list(&images).into_iter().map(image).collect::<Vec<_>>(),
                    expected.images()
                );
            }
        }
    }
}

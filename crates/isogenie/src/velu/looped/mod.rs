//! Vélu's and √élu's formulas as loops. Their few short programs serve every degree, so a job that is done once has
//! little to compile.
//!
//! The odd multiples of the kernel point below ℓ are half of the kernel. The loops go through those below a public
//! bound, and mask the ones that are not below ℓ. With their Edwards ordinates yₛ and h(y) = ∏(y − yₛ), an image is
//! x·(h(−y)/h(y))², as in [`formula`](super::formula).

mod blocks;
mod strides;

use std::array::from_fn;

use isogenie_context::{Context, Interrupted};
use isogenie_field::Mask;
use isogenie_field::circuit::{Compiled, Engine, Stored, View};

use super::formula::KernelValues;
use crate::curve::formula::{Curve, Xz};
use blocks::{BLOCK, Ratio, Window, block, opening, preparation};
use strides::{STRIDE, baby_steps, giant_step};

/// From this bound on, the giant steps repay the polynomials of the baby steps.
const SQRT_VELU_BOUND: u32 = 64;

/// The curve, (h(∞) : h(0)), and the bits of ℓ from the lowest ↦ the codomain.
fn closing(engine: Engine, bits: usize) -> Compiled<(Curve, Ratio, Vec<Mask>), Curve> {
    engine.program::<(Curve, Ratio, Vec<Mask>), Curve, _>((), &[bits], |t, (curve, h, bits), ()| {
        let base = |bit: usize| curve.into_array().map(|base| t.constant(1).select(base, bits[bit]));
        KernelValues { codomain: h, points: vec![] }.codomain_of_secret_degree(bits.len(), base)
    })
}

/// The points and their ratios ↦ their images.
fn images(engine: Engine, points: usize) -> Compiled<(Vec<Xz>, Vec<Ratio>), Vec<Xz>> {
    engine.program::<(Vec<Xz>, Vec<Ratio>), Vec<Xz>, _>((), &[points, points], |t, (points, ratios), ()| {
        KernelValues { codomain: [t.constant(1); 2], points: ratios }.images(&points)
    })
}

/// The giant steps and the blocks of a run.
fn turns(bound: u32) -> [u32; 2] {
    if bound < SQRT_VELU_BOUND { [0, (bound / 2).div_ceil(BLOCK as u32)] } else { [bound / STRIDE, 2] }
}

/// About how many products in the field the loop's programs have together, and how many reduced ones a run costs.
pub(super) fn products(bound: u32, points: usize) -> [f64; 2] {
    let [giant_steps, blocks] = turns(bound).map(f64::from);
    let points = points as f64;
    let block = 34.0 + 10.0 * points;
    let giant_step = 31.0 + 7.5 * points;
    // The opening; a square and a product on each side for each bit; the preparation and the images.
    let around = 36.0 + 4.0 * closing_bits(bound) as f64 + 7.0 * points;
    let once = around + giant_steps.min(1.0) * (70.0 + 45.0 * points);
    [once + block + giant_steps.min(1.0) * giant_step, once + blocks * block + giant_steps * giant_step]
}

/// The length of the codomain's ladder. Rounding it up lets many degrees share a program.
fn closing_bits(bound: u32) -> usize {
    (bound.max(1).ilog2() as usize + 1).next_multiple_of(4)
}

/// The estimated cycles of [`isogeny`] for so many points.
pub fn cycles(engine: Engine, bound: u32, points: usize) -> f64 {
    let costs = engine.costs();
    products(bound, points)[1] * (costs.dot(1) + 2.0 * costs.addition) * costs.extension_factor()
}

/// Whether a < b, for numbers below 2^63.
fn is_below(a: u64, b: u64) -> Mask {
    Mask::from_bit(a.wrapping_sub(b) >> 63)
}

/// Runs the giant steps, and leaves the window at the even multiples that they do not cover.
fn run_giant_steps(
    engine: Engine,
    [degree, steps]: [u64; 2],
    (curve, eight, points): (View<Curve>, View<Xz>, View<Vec<Xz>>),
    (window, ratios): (&mut Stored<Window>, &mut Stored<Vec<Ratio>>),
    context: &Context,
) -> Result<(), Interrupted> {
    let baby_steps = baby_steps(engine, points.len());
    let prepared = baby_steps.run_in((curve, &*window, eight, points), context)?;
    let (stride, sixteen, even, sides, polynomials) = prepared.get();
    let mut stride = stride.to_stored();
    let giant_step = giant_step(engine, points.len());
    for step in 1..=steps {
        let present = is_below(step * u64::from(STRIDE), degree);
        let results =
            giant_step.run_in(((&stride, sixteen), sides, polynomials, &*ratios, present), context)?;
        let (next_stride, next_ratios) = results.get();
        stride.assign(next_stride);
        ratios.assign(next_ratios);
    }
    window.assign(even);
    window.part_mut(|window| window.codomain).assign(stride.part(|stride| stride.codomain));
    Ok(())
}

/// The codomain of an isogeny, and the images of the points. The kernel's order is the odd `degree`, which must not
/// exceed `bound`. Neither is checked, since the degree may be secret: the time depends on the bound alone.
pub fn isogeny(
    engine: Engine,
    degree: u32,
    bound: u32,
    (curve, kernel, points): (View<Curve>, View<Xz>, View<Vec<Xz>>),
    context: &Context,
) -> Result<(Stored<Curve>, Stored<Vec<Xz>>), Interrupted> {
    let degree = u64::from(degree);
    let opening = opening(engine);
    let opened = opening.run((curve, kernel));
    let (window, eight) = opened.get();
    let mut window = window.to_stored();
    let preparation = preparation(engine, points.len());
    let prepared = preparation.run(points);
    let (monomials, ratios) = prepared.get();
    let mut ratios = ratios.to_stored();

    let [giant_steps, blocks] = turns(bound).map(u64::from);
    // The multiples that are left to the blocks: the odd ones below ℓ, or the even ones below ℓ mod 16.
    let mut left = degree / 2;
    if giant_steps > 0 {
        let state = (&mut window, &mut ratios);
        run_giant_steps(engine, [degree, giant_steps], (curve, eight, points), state, context)?;
        left %= u64::from(STRIDE / 2);
    }
    let block = block(engine, points.len());
    for done in (0..blocks).map(|turn| turn * BLOCK as u64) {
        let present: [Mask; BLOCK] = from_fn(|k| is_below(done + k as u64, left));
        let results = block.run_in((&window, eight, monomials, &ratios, &present[..]), context)?;
        let (next_window, next_ratios) = results.get();
        window.assign(next_window);
        ratios.assign(next_ratios);
    }

    let length = closing_bits(bound);
    let bits: [Mask; 32] = from_fn(|bit| Mask::from_bit(degree >> bit));
    let codomain = closing(engine, length)
        .run((curve, window.part(|window| window.codomain), &bits[..length]))
        .get()
        .to_stored();
    let mut images = images(engine, points.len()).run((points, &ratios)).get().to_stored();
    // At x = −1, where T = 0, an absent multiple makes the ratio (0 : 0). Every isogeny of odd degree fixes that point.
    for (index, powers) in monomials.iter().enumerate() {
        let [t_squared, ..] = powers.each();
        images.get_mut(index).assign_if(points.get(index), engine.is_zero(t_squared));
    }
    Ok((codomain, images))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::velu::Algorithm;
    use crate::{Backend, Field, IsogenyOptions, MontgomeryCurve};

    /// Each place of the degree in a block and in a stride, each length of the closing, and the points that are fixed.
    #[test]
    fn each_degree_gives_the_isogeny_of_the_one_formula() {
        for backend in [Backend::Portable, Backend::IfmaModel] {
            let field = Field::builder("csidh-512").backend(backend).build().unwrap();
            let engine = field.machine().widest();
            let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
            let point = |x: i32| curve.x_point(&field.element(x)).unwrap();
            for (index, degree) in [3, 5, 7, 11, 13, 15, 17, 19, 23, 41, 79, 257, 587].into_iter().enumerate()
            {
                let cofactor = (field.characteristic() + 1u32) / degree;
                let options = IsogenyOptions::new().algorithm(Algorithm::Velu);
                let points: Vec<_> = [-1, 100, 1, 0].into_iter().take(index % 5).map(point).collect();
                let expected = (2..)
                    .find_map(|x| {
                        curve.isogeny(&point(x).multiply(&cofactor), degree, &points, &options).ok()
                    })
                    .unwrap();

                let stored_curve = engine.load(&curve.record());
                let stored_kernel = engine.load(&expected.kernel().record());
                let stored_points =
                    engine.load_list(&points.iter().map(|point| point.record()).collect::<Vec<_>>());
                let domain = (stored_curve.view(), stored_kernel.view(), stored_points.view());
                for bound in [degree, degree + 6, degree + 70] {
                    let (codomain, images) = isogeny(engine, degree, bound, domain, &Context::new()).unwrap();
                    let codomain = MontgomeryCurve::from_edwards(field.read(&codomain).into_array()).unwrap();
                    assert_eq!(&codomain, expected.codomain(), "{backend}: {degree}");
                    let image = |xz: Xz<_>| codomain.projective_x_point(&xz.into_array()).unwrap();
                    assert_eq!(
                        field.read_list(&images).into_iter().map(image).collect::<Vec<_>>(),
                        expected.images()
                    );
                }
            }
        }
    }
}

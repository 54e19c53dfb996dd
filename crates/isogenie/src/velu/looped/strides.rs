//! The programs of √élu's loop, with the four baby steps J = {1, 3, 5, 7} and the giant steps I = {8, 24, 40, …}.
//!
//! A giant step i stands for the eight odd multiples i ± J. After n of them, the negatives of the odd multiples that
//! are left are the even ones up to ℓ − 1 − 16n, which Vélu's loop takes.

use isogenie_field::Mask;
use isogenie_field::circuit::{Compiled, Engine, Value, Wire, record};

use super::blocks::{Ratio, Window};
use crate::curve::formula::{Curve, Xz};
use crate::poly::Wires;
use crate::velu::formula::{Biquadratic, monomials, times};

/// The distance between two giant steps.
pub(super) const STRIDE: u32 = 16;

/// The product over J of the summation polynomials at y = ∞ and at y = 0, as polynomials in yᵢ².
pub(super) type CodomainPolynomials = [[Value; 5]; 2];
/// That product at the ordinate of a point, as a polynomial in yᵢ.
pub(super) type PointPolynomial = [Value; 9];

/// How far the loop has come through the giant steps.
pub(super) struct Stride<T = Value> {
    /// The multiples by i − 16 and by i.
    previous: Xz<T>,
    current: Xz<T>,
    /// (h(∞) : h(0)), of the multiples below i − 8.
    pub codomain: [T; 2],
}
record!(Stride { previous, current, codomain });

/// The stride at i = 8, the multiple by 16, the window of 2, 4, 6 and 8, and the polynomials.
type BabySteps = (Stride, Xz, Window, CodomainPolynomials, Vec<PointPolynomial>);

fn product<'t, const N: usize>(factors: [Vec<Wire<'t>>; 4]) -> [Wire<'t>; N] {
    let coefficients = Wires::new(factors[0][0].tracer()).product_of(&factors);
    std::array::from_fn(|k| coefficients[k])
}

/// From the curve, the window at m = 1, the multiple by 8 and the points.
pub(super) fn baby_steps(engine: Engine, points: usize) -> Compiled<(Curve, Window, Xz, Vec<Xz>), BabySteps> {
    engine.program::<(Curve, Window, Xz, Vec<Xz>), BabySteps, _>(
        (),
        &[points],
        |_, (curve, odd, eight, points), ()| {
            let [one, three, ..] = odd.current;
            let two = curve.double(one);
            let four = curve.double(two);
            let six = curve.double(three);
            // The last difference would be infinity. Any point will do there, since the multiple by 16 is absent.
            let previous = [six, four, two, two];
            let even = Window { previous, current: [two, four, six, eight], codomain: odd.codomain };
            let biquadratics = odd.current.map(|baby| Biquadratic::new(curve, baby.edwards()));
            let sides = [0, 1].map(|side| product(biquadratics.map(|factor| factor.for_codomain(side))));
            let at_point = |point| product(biquadratics.map(|factor| factor.at(point)));
            // The multiples by −8 and by 8 have one abscissa.
            let stride = Stride { previous: eight, current: eight, codomain: odd.codomain };
            (stride, curve.double(eight), even, sides, points.into_iter().map(at_point).collect())
        },
    )
}

/// The stride, the multiple by 16, the polynomials, the points' ratios, and whether all of i ± J are below ℓ.
type GiantOperands = ((Stride, Xz), CodomainPolynomials, Vec<PointPolynomial>, Vec<Ratio>, Mask);

/// Multiplies in the factors of i ± J, and moves on. 35 products, and 11 for each point; most share their reductions.
pub(super) fn giant_step(engine: Engine, points: usize) -> Compiled<GiantOperands, (Stride, Vec<Ratio>)> {
    engine.program::<GiantOperands, (Stride, Vec<Ratio>), _>(
        (),
        &[points, points],
        |t, ((stride, sixteen), sides, polynomials, ratios, present), ()| {
            // Yᵏ·T^(8 − k). Both values of a pair then have the factor T⁸, which leaves their ratio as it is.
            let powers = monomials(stride.current.edwards(), 8);
            let joined = |ratio: [_; 2], factors| {
                let product = times(ratio, factors);
                [0, 1].map(|k| Wire::select(ratio[k], product[k], present))
            };
            let values = sides.map(|side| t.dot(side.into_iter().zip(powers.iter().copied().step_by(2))));
            let pushed = |(ratio, polynomial): (_, [_; 9])| {
                let terms = polynomial.into_iter().zip(powers.iter().copied());
                let [even, odd] = [0, 1].map(|parity| t.dot(terms.clone().skip(parity).step_by(2)));
                joined(ratio, [even - odd, even + odd])
            };
            let current = stride.current.add(sixteen, stride.previous);
            let next =
                Stride { previous: stride.current, current, codomain: joined(stride.codomain, values) };
            (next, ratios.into_iter().zip(polynomials).map(pushed).collect())
        },
    )
}

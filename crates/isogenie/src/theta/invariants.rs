//! From a theta null point to a curve of genus 2 and its invariants.

use isogenie_field::Element;

use super::coordinates::Theta;
use super::splitting::quadrics;

/// [λ, μ, ν], by Thomae's formulas. In the numbering of Dupont they are θ₀²θ₁²/θ₃²θ₂², θ₁²θ₁₂²/θ₂²θ₁₅² and
/// θ₀²θ₁₂²/θ₃²θ₁₅².
pub(super) fn rosenhain(null: &Theta<Element>) -> [Element; 3] {
    let [t0, t1, t2, t3, .., t12, t15] = quadrics(null);
    let [a, b, c] = [[t0, t3], [t1, t2], [t12, t15]].map(|[above, below]| above * below.invert_vartime());
    [&a * &b, b * &c, a * c]
}

/// [I₂, I₄, I₆, I₁₀] for the roots ∞, 0, 1, λ, μ and ν, as sums of products of their squared differences.
pub(super) fn igusa_clebsch([lambda, mu, nu]: &[Element; 3]) -> [Element; 4] {
    let field = lambda.field();
    let finite = [field.zero(), field.one(), lambda.clone(), mu.clone(), nu.clone()];
    // The root at index 5 is infinity, whose bracket with any other is 1.
    let gap =
        |i: usize, j: usize| if i.max(j) == 5 { field.one() } else { (&finite[i] - &finite[j]).square() };
    let pairs = || (0..5).flat_map(|j| (0..j).map(move |i| [i, j]));
    let [mut i2, mut i4, mut i6] = [(); 3].map(|()| field.zero());
    // The ten ways to halve the roots, by the two that go with infinity.
    for [a, b] in pairs() {
        let rest: Vec<_> = (0..5).filter(|&k| k != a && k != b).collect();
        let triangles = gap(a, b) * gap(rest[0], rest[1]) * gap(rest[1], rest[2]) * gap(rest[0], rest[2]);
        // The six ways to match the halves.
        for [u, v] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
            let matching = gap(a, rest[u]) * gap(b, rest[v]);
            i6 += &(&triangles * &matching);
            i2 += &matching;
        }
        i4 += &triangles;
    }
    // Each of the 15 matchings joins the halves in four of those ways.
    let i2 = i2 * field.element(4).invert_vartime();
    [i2, i4, i6, pairs().fold(field.one(), |product, [i, j]| product * gap(i, j))]
}

/// Three quotients of weight zero that determine the point (I₂ : I₄ : I₆ : I₁₀). The discriminant I₁₀ is not zero.
pub(super) fn absolute([i2, i4, i6, i10]: &[Element; 4]) -> [Element; 3] {
    let zero = i10.field().zero();
    let scale = i10.invert_vartime();
    let fifth = |x: &Element| x.square().square() * x;
    if *i2 != zero {
        [fifth(i2), i2.square() * i2 * i4, i2.square() * i6].map(|value| value * &scale)
    } else if *i4 != zero {
        [zero, fifth(i4) * scale.square(), i4 * i6 * scale]
    } else {
        [zero.clone(), zero, fifth(i6) * scale.square() * scale]
    }
}

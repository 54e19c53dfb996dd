//! The first step, from a product to a Jacobian, with no change of theta basis.
//!
//! For each root e of a curve's cubic there is a monic quadratic q with q(P)² = 4y²·(x(2P) − e). Up to
//! constants, 2y and the three q(P) are the four Jacobi theta functions at 2P. If the kernel pairs the roots
//! e_k and e′_k, the dual coordinates of the image of (P, P′) are therefore
//!
//! (d₀·y·y′ : d₁·q₁·q′₁ : d₂·q₂·q′₂ : d₃·q₃·q′₃),
//!
//! for every point, and the dual null point is (0 : d₁ : d₂ : d₃). The points of order 8 above the kernel give
//! the constants d, because their images have the forms (x : x : y : y) and (z : t : z : t).

use std::array::from_fn;

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::{Compiled, Engine, Stored, Value, View, Wire, record};

use super::coordinates::{Coordinate, Pair, Theta, ThetaPoint};
use super::edwards::{self, Entry};
use super::estimate::Work;
use super::profile::{GluingProfile, Profile};
use super::programs::FUSED;
use super::verdict::Verdict;
use crate::curve::formula::{Curve, Xyz};

/// The three quadratics of a curve, in the abscissa scaled so that the roots have no denominator.
#[derive(Clone, Copy)]
pub(super) struct Quadratics<T = Value> {
    scale: T,
    /// The coefficients of x and of 1.
    coefficients: [[T; 2]; 3],
}
record!(Quadratics { scale, coefficients });

impl<T: Coordinate> Quadratics<T> {
    /// For the roots e/scale: q₁ = x² − 2e₁·x + e₁e₂ + e₁e₃ − e₂e₃.
    pub fn new(scale: T, roots: [T; 3]) -> Self {
        let root = |k: usize| roots[k % 3].clone();
        let others = |k: usize| root(k + 1) * root(k + 2);
        let coefficients = from_fn(|k| [-(root(k) + root(k)), others(k + 1) + others(k + 2) - others(k)]);
        Quadratics { scale, coefficients }
    }

    /// (W, q₁, q₂, q₃) at the point x = X/Z, y = W/Z².
    pub fn at(&self, [x, w, z]: [T; 3]) -> Theta<T> {
        let x = x * self.scale.clone();
        let xx = x.clone() * x.clone();
        let xz = x * z.clone();
        let zz = z.clone() * z;
        let [a, b, c] = self.coefficients.clone().map(|[m, n]| xx.clone() + xz.clone() * m + zz.clone() * n);
        Theta([w, a, b, c])
    }
}

/// The constants of a gluing.
#[derive(Clone, Copy)]
pub(super) struct Glue<T = Value> {
    quadratics: [Quadratics<T>; 2],
    /// d₀, as each generator gives it. The two differ if the generators' ordinates lie on different twists.
    odd: [T; 2],
    /// d₁, d₂ and d₃.
    even: [T; 3],
}
record!(Glue { quadratics, odd, even });

/// What is zero for a valid kernel.
#[derive(Clone, Copy)]
pub(super) struct Defects<T = Value> {
    /// If the doubles of the generators are isotropic.
    isotropy: T,
    /// If the kernel pairs the roots of the two curves.
    roots: [[T; 2]; 2],
}
record!(Defects { isotropy, roots });

/// A point (X, W, Z) on each curve, with x = X/Z and y = W/Z² up to a constant.
type Weighted<'t> = [[Wire<'t>; 3]; 2];

impl<'t> Glue<Wire<'t>> {
    /// The gluing with these quadratics below two generators of order 8.
    fn new(quadratics: [Quadratics<Wire<'t>>; 2], generators: [Weighted<'t>; 2]) -> Self {
        let [r, s] = generators.map(|[p, q]| (quadratics[0].at(p) * quadratics[1].at(q)).0);
        // The forms of the images say that d₂r₂ = d₃r₃ and d₁s₁ = d₃s₃,
        let [d1, d2, d3] = [r[2] * s[3], r[3] * s[1], r[2] * s[1]];
        // and that d₀r₀ = d₁r₁ and d₀s₀ = d₂s₂. The factor r₀s₀ clears both denominators.
        let odd = [d1 * (r[1] * s[0]), d2 * (s[2] * r[0])];
        Glue { quadratics, odd, even: [d1, d2, d3].map(|d| d * (r[0] * s[0])) }
    }

    /// The dual coordinates of an image, for ordinates on the twists of this generator.
    fn image(&self, [p, q]: Weighted<'t>, generator: usize) -> Theta<Wire<'t>> {
        let [d1, d2, d3] = self.even;
        self.quadratics[0].at(p) * self.quadratics[1].at(q) * Theta([self.odd[generator], d1, d2, d3])
    }
}

fn weighted(entry: Entry<Wire>) -> [Weighted; 2] {
    from_fn(|generator| from_fn(|side| entry[2 * generator + side].weighted()))
}

pub(super) const CODOMAIN_WORK: Work =
    Work { products: 131, squares: 26, sums: 110, transforms: 0, moved: 40 };
pub(super) const PUSH_WORK: Work = Work { products: 64, squares: 16, sums: 32, transforms: 2, moved: 39 };

/// An entry of order 8 and the curves ↦ the gluing.
pub(super) fn codomain(engine: Engine) -> Compiled<(Entry, [Curve; 2]), (Glue, Defects)> {
    engine.program((), &[], |_, (entry, curves): (Entry<Wire>, [Curve<Wire>; 2]), ()| {
        let sides = [0, 1].map(|side| {
            let curve = curves[side];
            let [a, c] = curve.montgomery();
            let [p, q] = [side, 2 + side].map(|k| curve.double(curve.double(entry[k].abscissa())));
            // The roots x(P), x(Q) and −A − x(P) − x(Q), over one denominator.
            let scale = p.z * q.z * c;
            let e1 = p.x * q.z * c;
            let e2 = q.x * p.z * c;
            let e3 = -(p.z * q.z * a + e1 + e2);
            // Viète's other formulas hold only if the two points have order 2 and differ.
            let defects = [e1 * e2 * e3, e1 * e2 + e3 * (e1 + e2) - scale.square()];
            (Quadratics::new(scale, [e1, e2, e3]), defects)
        });
        let glue = Glue::new(sides.map(|(quadratics, _)| quadratics), weighted(entry));
        (glue, Defects { isotropy: glue.odd[0] - glue.odd[1], roots: sides.map(|(_, defects)| defects) })
    })
}

/// An entry ↦ the squares of its images.
fn push(engine: Engine) -> Compiled<(Entry, Glue), Pair> {
    engine.program((), &[], |_, (entry, glue): (Entry<Wire>, Glue<Wire>), ()| {
        let generators = weighted(entry);
        from_fn(|k| glue.image(generators[k], k).squares_from_dual())
    })
}

/// Any pair of points, each given as (X, Y, Z) but with X ≠ 0 at infinity ↦ the dual coordinates of its image.
pub(super) fn evaluation(engine: Engine) -> Compiled<([Xyz; 2], [Curve; 2], Glue), Theta> {
    engine.program(
        (),
        &[],
        |_, (points, curves, glue): ([Xyz<Wire>; 2], [Curve<Wire>; 2], Glue<Wire>), ()| {
            let pair = [0, 1].map(|side| {
                // As in `edwards::from_points`, x/u = C·y/2.
                let Xyz { x, y, z } = points[side];
                let Curve { a, d } = curves[side];
                [x, y * z * (a - d), z].map(|coordinate| coordinate.times(2))
            });
            glue.image(pair, 0)
        },
    )
}

pub(super) fn profile(engine: Engine) -> GluingProfile {
    GluingProfile {
        doubling: Profile::of_copies(&edwards::doubling(engine, FUSED)) * (1.0 / FUSED as f64),
        recovery: Profile::default(),
        push: Profile::of(&push(engine)),
    }
}

/// The gluing below an entry of order 8. Isotropy can be tested if its ordinates are those of the true curves.
pub(super) fn glue(
    engine: Engine,
    kernel: View<Entry>,
    curves: View<[Curve; 2]>,
    test_isotropy: bool,
    verdict: &mut Verdict,
) -> Stored<Glue> {
    let program = codomain(engine);
    let results = program.run((kernel, curves));
    let (glue, defects) = results.get();
    for quadratics in glue.part(|glue| glue.quadratics).each() {
        verdict.require(!engine.is_zero(quadratics.part(|quadratics| quadratics.scale)));
    }
    verdict.require(!engine.has_zero(glue.part(|glue| glue.odd)));
    verdict.require(!engine.has_zero(glue.part(|glue| glue.even)));
    verdict.require(engine.is_zero(defects.part(|defects| defects.roots)));
    if test_isotropy {
        verdict.require_isotropic(engine.is_zero(defects.part(|defects| defects.isotropy)));
    }
    glue.to_stored()
}

/// The dual null point of the Jacobian.
pub(super) fn null(engine: Engine, glue: View<Glue>) -> Stored<Theta> {
    let mut null = engine.zero::<Theta>();
    null.part_mut(|Theta([_, b, c, d])| [b, c, d]).assign(glue.part(|glue| glue.even));
    null
}

/// The squares of the images of `entries`.
pub(super) fn images(
    engine: Engine,
    glue: View<Glue>,
    entries: View<Vec<Entry>>,
    context: &Context,
) -> Result<Stored<Vec<Pair>>, Interrupted> {
    let program = push(engine);
    let mut pairs = engine.list(2 * entries.len());
    for entry in entries.iter() {
        pairs.push(program.run_in((entry, glue), context)?.get());
    }
    Ok(pairs)
}

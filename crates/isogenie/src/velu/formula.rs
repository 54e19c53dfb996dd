//! Vélu's and √élu's formulas on wires, for building programs of one's own.
//!
//! They work on the Edwards ordinate y = (x − 1)/(x + 1), where x ↦ 1/x is y ↦ −y. With s over half of the
//! kernel and h(y) = ∏(y − yₛ), an image is x·(h(−y)/h(y))² and the codomain is a^ℓ : d^ℓ·h(0)⁸.
//!
//! The two values that a point needs are then the even part of one polynomial plus and minus its odd part,
//! and the codomain's polynomials are even. So every resultant is of degree b in y², not 2b in x.

use isogenie_field::circuit::{Flag, Tracer, Value, Wire, record};
use rustc_hash::FxHashMap;

use super::direct::{Direct, powers};
use super::plan::{Evaluation, Plan, group_size};
use crate::curve::formula::{Curve, Xz};
use crate::poly::tree::{ProductTree, balanced, reciprocal, scaled_remainder};
use crate::poly::{Wires, surely};

/// Two values whose ratio matters.
pub(super) type Pair<'t> = [Wire<'t>; 2];

/// What an isogeny needs of its kernel polynomial, each pair up to a common factor.
#[derive(Clone)]
pub struct KernelValues<'t> {
    /// (h(∞) : h(0)), up to sign.
    pub codomain: [Wire<'t>; 2],
    /// (h(−y) : h(y)) for each point, up to sign.
    pub points: Vec<[Wire<'t>; 2]>,
}

impl<'t> KernelValues<'t> {
    /// The values for a kernel point of the plan's degree.
    ///
    /// For a secret degree, the plan is for the largest candidate, on an index system whose I does not depend
    /// on the degree; `present` says which of the last elements of K belong to the kernel's half. With any
    /// such flag, no point may have x = −1, which has order 4.
    pub fn new(
        plan: &Plan,
        curve: Curve<Wire<'t>>,
        kernel: Xz<Wire<'t>>,
        points: &[Xz<Wire<'t>>],
        present: &[Flag<'t>],
    ) -> Self {
        KernelValues::for_threads(1, plan, (curve, kernel), points, present)
    }

    /// The same, with enough independent multiples to fill the lanes of so many threads.
    pub(super) fn for_threads(
        threads: usize,
        plan: &Plan,
        (curve, kernel): (Curve<Wire<'t>>, Xz<Wire<'t>>),
        points: &[Xz<Wire<'t>>],
        present: &[Flag<'t>],
    ) -> Self {
        let t = kernel.x.tracer();
        let partition = plan.partition();
        let mut multiples = FxHashMap::from_iter([(1, kernel)]);
        for step in partition.additions(threads.next_power_of_two() * t.costs().lanes.min(4)) {
            let left = multiples[&step.left];
            let right = multiples[&step.right];
            let difference = multiples.get(&(step.left - step.right));
            multiples.insert(
                step.left + step.right,
                difference.map_or_else(|| curve.double(left), |&d| left.add(right, d)),
            );
        }
        let ordinates =
            |set: &mut dyn Iterator<Item = u64>| set.map(|m| multiples[&m].edwards()).collect::<Vec<_>>();
        let mut rest = ordinates(&mut partition.k());
        // An absent point becomes y = ∞ for the images, and is skipped for the codomain.
        let optional = rest.split_off(rest.len() - present.len());
        let neutral = [t.constant(1), t.constant(0)];
        let masked = |fill: Pair<'t>| {
            optional.iter().zip(present).map(move |(y, &flag)| [0, 1].map(|k| fill[k].select(y[k], flag)))
        };
        let mut factors = linear_factors(t, &rest, points);
        let mut optional_factors = linear_factors(t, &masked(neutral).collect::<Vec<_>>(), points);
        optional_factors.codomain = masked([neutral[0]; 2]).map(|[y, t]| [t, y]).collect();
        factors.extend(optional_factors);
        if partition.sizes().0 > 0 {
            let giant = ordinates(&mut partition.i());
            let baby = ordinates(&mut partition.j());
            factors.extend(resultant_factors(plan, curve, &giant, &baby, points));
        }
        factors.product(t)
    }

    /// The codomain of an isogeny of public degree: (a^ℓ·h(∞)⁸ : d^ℓ·h(0)⁸), by one signed-digit ladder.
    pub fn codomain(&self, curve: Curve<Wire<'t>>, degree: u64) -> Curve<Wire<'t>> {
        let one = curve.a.tracer().constant(1);
        let mut power = None::<Pair>;
        let digits = signed_digits(degree);
        for position in (0..digits.len().max(4)).rev() {
            let mut value = power.map_or([one; 2], |power| power.map(Wire::square));
            // Only the ratio matters, so a digit −1 multiplies by (d : a).
            value = match digits.get(position) {
                Some(1) => times(value, curve.into_array()),
                Some(-1) => times(value, [curve.d, curve.a]),
                _ => value,
            };
            // The three squarings that are left raise the kernel's values to the eighth power.
            power = Some(if position == 3 { times(value, self.codomain) } else { value });
        }
        let [a, d] = power.unwrap_or([one; 2]);
        Curve { a, d }
    }

    /// The codomain for a secret degree of at most so many `bits`, by a binary ladder. For the position of a bit,
    /// `base` gives the curve's (a, d) if it is set, and else (1, 1).
    pub fn codomain_of_secret_degree(
        &self,
        bits: usize,
        base: impl Fn(usize) -> [Wire<'t>; 2],
    ) -> Curve<Wire<'t>> {
        let one = [self.codomain[0].tracer().constant(1); 2];
        let step = |power: Pair<'t>, bit: usize| {
            let power = times(power.map(Wire::square), if bit < bits { base(bit) } else { one });
            // The kernel's values join at bit 3, and so are squared thrice.
            if bit == 3 { times(power, self.codomain) } else { power }
        };
        (0..bits.max(4)).rev().fold(one, step).into()
    }

    /// The images of the points that the values are for. 2M + 2S each.
    pub fn images(&self, points: &[Xz<Wire<'t>>]) -> Vec<Xz<Wire<'t>>> {
        let image = |(point, [above, below]): (&Xz<Wire<'t>>, &Pair<'t>)| Xz {
            x: point.x * above.square(),
            z: point.z * below.square(),
        };
        points.iter().zip(&self.points).map(image).collect()
    }
}

/// Digits in {−1, 0, 1} from the lowest up, with the fewest squarings and products above and below bit 3.
fn signed_digits(n: u64) -> Vec<i8> {
    let cost = |digits: &Vec<i8>| digits.len().max(4) + digits.iter().filter(|&&digit| digit != 0).count();
    // The best digits for ⌊n/2^k⌋ and for one more than that, from the top down.
    let mut best = [vec![], vec![1]];
    for bit in (0..u64::BITS - n.leading_zeros()).rev().map(|k| n >> k & 1) {
        let with = |digit: i8, from: usize| [&[digit][..], &best[from]].concat();
        let odd = std::cmp::min_by_key(with(1, 0), with(-1, 1), cost);
        best = if bit == 1 { [odd, with(0, 1)] } else { [with(0, 0), odd] };
    }
    let [digits, _] = best;
    digits
}

pub(super) fn times<'t>(a: Pair<'t>, b: Pair<'t>) -> Pair<'t> {
    [a[0] * b[0], a[1] * b[1]]
}

/// Factors of each pair of [`KernelValues`].
pub(super) struct Factors<'t> {
    pub codomain: Vec<Pair<'t>>,
    pub points: Vec<Vec<Pair<'t>>>,
}

impl<'t> Factors<'t> {
    fn extend(&mut self, other: Factors<'t>) {
        self.codomain.extend(other.codomain);
        self.points.iter_mut().zip(other.points).for_each(|(factors, more)| factors.extend(more));
    }

    pub fn product(self, t: &'t Tracer) -> KernelValues<'t> {
        KernelValues {
            codomain: product(t, &self.codomain),
            points: self.points.iter().map(|list| product(t, list)).collect(),
        }
    }
}

pub(super) fn product<'t>(t: &'t Tracer, factors: &[Pair<'t>]) -> Pair<'t> {
    if factors.is_empty() { [t.constant(1); 2] } else { balanced(factors, &times) }
}

/// Yᵏ·T^(degree − k) for k ≤ degree.
pub(super) fn monomials<'t>([y, t]: Pair<'t>, degree: usize) -> Vec<Wire<'t>> {
    if degree == 1 {
        return vec![t, y];
    }
    let low = monomials([y, t], degree / 2);
    let high = monomials([y, t], degree.div_ceil(2));
    (0..=degree).map(|k| low[k / 2] * high[k - k / 2]).collect()
}

/// The factors y − yₛ, for the given ordinates.
pub(super) fn linear_factors<'t>(
    t: &'t Tracer,
    ordinates: &[Pair<'t>],
    points: &[Xz<Wire<'t>>],
) -> Factors<'t> {
    let algebra = Wires::new(t);
    let expand = |group: &[Pair<'t>]| {
        let linear: Vec<_> = group.iter().map(|pair| pair.to_vec()).collect();
        algebra.product_of(&linear)
    };
    let groups: Vec<_> = ordinates.chunks(group_size(ordinates.len(), points.len())).map(expand).collect();
    // A group is ∏(Yₛ + Tₛ·y), whose values at y and −y are those of h at −y and y, up to sign.
    let evaluate = |point: &Xz<Wire<'t>>, group: &Vec<Wire<'t>>| {
        let terms = group.iter().copied().zip(monomials(point.edwards(), group.len() - 1));
        let [even, odd] = [0, 1].map(|parity| t.dot(terms.clone().skip(parity).step_by(2)));
        [even + odd, even - odd]
    };
    Factors {
        codomain: groups.iter().map(|group| [group[group.len() - 1], group[0]]).collect(),
        points: points
            .iter()
            .map(|point| groups.iter().map(|group| evaluate(point, group)).collect())
            .collect(),
    }
}

/// The part of the summation polynomial that depends on a baby step yⱼ. With u = y², the sum and difference
/// of yᵢ and yⱼ are the roots in y of p·u·uᵢ + q·(u + uᵢ) + r + s·y·yᵢ.
#[derive(Clone, Copy)]
pub(super) struct Biquadratic<T = Value> {
    p: T,
    q: T,
    r: T,
    s: T,
}
record!(Biquadratic { p, q, r, s });

impl<'t> Biquadratic<Wire<'t>> {
    /// 4M + 3S, of which 2M + 2S are shared with doubling the point.
    pub fn new(curve: Curve<Wire<'t>>, [y, t]: Pair<'t>) -> Self {
        let c = curve.a - curve.d;
        let u = y.square();
        let w = t.square();
        // With yⱼ² = u/w: r = a·(u − w), q = a·w − d·u, p = d·(u − w) and s = −2·(a − d)·y·t.
        let minus_r = curve.a * (w - u);
        let q = c * u + minus_r;
        Biquadratic { p: c * w - q, q, r: -minus_r, s: c * (u + w - (y + t).square()) }
    }

    /// The polynomial in uᵢ at y = ∞ (side 0) or at y = 0 (side 1).
    pub fn for_codomain(self, side: usize) -> Vec<Wire<'t>> {
        if side == 0 { vec![self.q, self.p] } else { vec![self.r, self.q] }
    }

    /// The polynomial in yᵢ at a point. 4M.
    pub fn at(self, point: Xz<Wire<'t>>) -> Vec<Wire<'t>> {
        let Biquadratic { p, q, r, s } = self;
        let [w, v, u] = monomials(point.edwards(), 2)[..] else { unreachable!("three monomials") };
        // The outer coefficients are q·u + r·w and p·u + q·w, which share one product.
        let shared = q * (u + w);
        vec![shared + (r - q) * w, s * v, shared + (p - q) * u]
    }
}

/// The even and odd parts of a polynomial, as polynomials in the square.
fn parity_parts<T: Copy>(f: &[T]) -> [Vec<T>; 2] {
    [0, 1].map(|parity| f.iter().copied().skip(parity).step_by(2).collect())
}

/// (f(−y) : f(y)) from the even and odd parts at y².
pub(super) fn opposite_values<'t>(y: Wire<'t>, [even, odd]: Pair<'t>) -> Pair<'t> {
    [even - y * odd, even + y * odd]
}

/// The numerators over a common denominator, and that denominator. 4M a fraction.
pub(super) fn common_denominator<'t>(fractions: &[Pair<'t>], outside: Wire<'t>) -> (Vec<Wire<'t>>, Wire<'t>) {
    let denominator =
        |part: &[Pair<'t>]| balanced(&part.iter().map(|pair| pair[1]).collect::<Vec<_>>(), &|a, b| a * b);
    let numerators = match fractions {
        [[numerator, _]] => vec![*numerator * outside],
        _ => {
            let (left, right) = fractions.split_at(fractions.len() / 2);
            [(left, right), (right, left)]
                .map(|(this, other)| common_denominator(this, outside * denominator(other)).0)
                .concat()
        }
    };
    (numerators, denominator(fractions))
}

/// The product tree of the x − y².
pub(super) fn squares_tree<'t>(t: &'t Tracer, ys: &[Wire<'t>]) -> ProductTree<Vec<Wire<'t>>> {
    surely(ProductTree::new(&Wires::new(t), &ys.iter().map(|y| vec![-y.square()]).collect::<Vec<_>>()))
}

/// The factors of I ± J: for each giant step, the product over J of the summation polynomial.
/// Where I is part of the kernel's half, its own factor y − yᵢ joins that product.
fn resultant_factors<'t>(
    plan: &Plan,
    curve: Curve<Wire<'t>>,
    giant: &[Pair<'t>],
    baby: &[Pair<'t>],
    points: &[Xz<Wire<'t>>],
) -> Factors<'t> {
    let t = curve.a.tracer();
    let algebra = Wires::new(t);
    let len = baby.len() + 1;
    let biquadratics: Vec<_> = baby.iter().map(|&y| Biquadratic::new(curve, y)).collect();
    // Scaling the variable by the common denominator makes the giant steps affine with no inversion.
    let (ys, denominator) = common_denominator(giant, t.constant(1));
    let roots: Vec<_> = ys.iter().map(|y| y.square()).collect();
    // The product, as a polynomial in the scaled variable. That is y for a `step` of 1, and y² for 2.
    let over_j = |step: usize, factors: Vec<Vec<Wire<'t>>>| -> Vec<_> {
        let product = algebra.product_of(&factors);
        let scales = powers(denominator, step * (product.len() - 1) + 1).into_iter().rev().step_by(step);
        product.into_iter().zip(scales).map(|(coefficient, scale)| coefficient * scale).collect()
    };
    let values: Box<dyn Fn(Vec<Wire<'t>>) -> Vec<Wire<'t>>> = match plan.evaluation() {
        Evaluation::Direct => {
            let direct = Direct::new(t.costs(), baby.len(), 2 + 2 * points.len(), roots.len());
            let powers: Vec<_> = roots.iter().map(|&root| direct.powers(root)).collect();
            Box::new(move |f| powers.iter().map(|powers| direct.value(&f, powers)).collect())
        }
        Evaluation::RemainderTree => {
            let tree = squares_tree(t, &ys);
            let inverse = surely(reciprocal(&algebra, &tree.product, len));
            Box::new(move |f| {
                let remainder = surely(scaled_remainder(&algebra, &f, &inverse, giant.len()));
                surely(tree.remainders(&algebra, remainder)).concat()
            })
        }
    };
    let pairs =
        |[first, second]: [Vec<Wire<'t>>; 2]| values(first).into_iter().zip(values(second)).map(Pair::from);
    let with_i = plan.partition().contains_i();
    let at_point = |&point: &Xz<Wire<'t>>| {
        let [y, t] = point.edwards();
        let factors =
            biquadratics.iter().map(|biquadratic| biquadratic.at(point)).chain(with_i.then(|| vec![y, -t]));
        let parts = pairs(parity_parts(&over_j(1, factors.collect())));
        ys.iter().zip(parts).map(|(&y, parts)| opposite_values(y, parts)).collect()
    };
    let sides = [0, 1].map(|side| {
        over_j(2, biquadratics.iter().map(|biquadratic| biquadratic.for_codomain(side)).collect())
    });
    let own = with_i.then(|| [denominator, balanced(giant, &times)[0]]);
    Factors { codomain: pairs(sides).chain(own).collect(), points: points.iter().map(at_point).collect() }
}

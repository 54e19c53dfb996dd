//! The values of several polynomials at several roots, by sums of products with each root's powers.
//!
//! Two savings apply where the cost model favours them. As in Paterson and Stockmeyer's method, the powers stop at
//! x^m, and Horner's rule in x^m joins the segments of m coefficients. Winograd's inner product halves the products
//! of a segment: f₁x₁ + f₂x₂ = (f₁ + x₂)(f₂ + x₁) − f₁f₂ − x₁x₂, where the last two terms are shared by all roots
//! and by all polynomials.
//!
//! Where there are lanes, long segments are instead the rows of one matrix of residues, which multiplies each root's powers.

use isogenie_field::circuit::costs::{Costs, table};
use isogenie_field::circuit::{Engine, Wire};

use crate::poly::ResidueMatrix;

/// 1, x, …, x^(len − 1), half of them by squaring.
pub(super) fn powers(x: Wire<'_>, len: usize) -> Vec<Wire<'_>> {
    let mut powers = vec![x.tracer().constant(1), x];
    (2..len).for_each(|k| powers.push(powers[k / 2] * powers[k - k / 2]));
    powers
}

/// More segments than this would pay only for degrees that remainder trees take.
const SEGMENTS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Direct {
    /// m. It is odd, so that Winograd pairs all the powers below it.
    segment: usize,
    winograd: bool,
    /// The estimated cycles for each root.
    pub cycles: f64,
}

impl Direct {
    /// The cheapest method for `polynomials` polynomials of at most this degree, at `roots` roots.
    pub fn new(costs: &Costs, degree: usize, polynomials: usize, roots: usize) -> Self {
        // Half of the powers are squares.
        let power = costs.dot(1) + costs.addition + (costs.square - costs.product - costs.transfer) / 2.0;
        let rate = |segment: usize, winograd: bool| {
            // One segment: `inner` products with powers, and `joins` with the value of the higher segments.
            let sum = |inner: usize, joins: usize| match inner + joins {
                0 => 0.0,
                _ if winograd && inner > 1 => {
                    let shared = costs.dot(inner / 2) / roots as f64;
                    costs.dot(inner.div_ceil(2) + joins) + shared + (inner + 3) as f64 * costs.addition
                }
                // A plain sum finds most of its factors already in the lanes.
                terms => costs.dot(terms) - terms as f64 * costs.transfer + costs.addition,
            };
            let whole = degree / segment;
            let last = degree % segment;
            // Winograd's x₁x₂, once for the whole segments and once for the last.
            let own = [(segment - 1) * whole.min(1), last]
                .map(|inner| if winograd && inner > 1 { costs.dot(inner / 2) } else { 0.0 });
            let values = polynomials as f64 * (whole as f64 * sum(segment - 1, 1) + sum(last, 0));
            let cycles = segment.min(degree).saturating_sub(1) as f64 * power + own[0] + own[1] + values;
            Direct { segment, winograd, cycles }
        };
        let methods = (1..=SEGMENTS)
            .flat_map(|count| [false, true].map(|winograd| rate(degree.div_ceil(count) | 1, winograd)));
        methods.min_by(|a, b| a.cycles.total_cmp(&b.cycles)).expect("there is always a method")
    }

    /// What [`Direct::value`] needs of a root.
    pub fn powers(self, root: Wire<'_>) -> Vec<Wire<'_>> {
        powers(root, self.segment + 1)
    }

    /// f(root), from the root's powers.
    pub fn value<'t>(self, f: &[Wire<'t>], x: &[Wire<'t>]) -> Wire<'t> {
        let t = x[0].tracer();
        f.chunks(self.segment).rev().fold(t.constant(0), |higher, f| {
            // The constant needs no product, and the terms after it pair up.
            let paired = if self.winograd { (f.len() - 1) / 2 * 2 } else { 0 };
            let own = |list: &[Wire<'t>]| t.dot(list[1..=paired].chunks(2).map(|pair| (pair[0], pair[1])));
            let crossed = (1..paired).step_by(2).map(|k| (f[k] + x[k + 1], f[k + 1] + x[k]));
            let plain = (paired + 1..f.len()).map(|k| (f[k], x[k]));
            t.dot(crossed.chain(plain).chain([(higher, x[self.segment])])) + (f[0] - own(f)) - own(x)
        })
    }
}

/// Below this degree a matrix never repays its conversions.
const LEAST_MATRIX_DEGREE: usize = 16;
/// Above this one, remainder trees beat it.
const MOST_MATRIX_DEGREE: usize = 1024;

/// The segments of each polynomial in a [`ResidueMatrix`].
#[derive(Clone, Copy)]
pub(super) struct Segments {
    pub count: usize,
    pub len: usize,
    /// The estimated cycles in Fp for each root.
    pub cycles: f64,
}

impl Segments {
    /// Those for the same arguments as [`Direct::new`], if the engine has such matrices and they are faster.
    pub fn new(engine: Engine, degree: usize, polynomials: usize, roots: usize) -> Option<Self> {
        if !(LEAST_MATRIX_DEGREE..=MOST_MATRIX_DEGREE).contains(&degree) {
            return None;
        }
        let costs = engine.costs();
        // A column costs a power and its residues, and a row a little less, so the matrix is about square.
        let count = ((1.2 * (degree + 1) as f64 / polynomials as f64).sqrt().round() as usize).max(1);
        let len = (degree + 1).div_ceil(count);
        let rows = count * polynomials;
        // The matrix itself costs as much as a vector for every two rows.
        let matrix = ResidueMatrix::cycles(engine, rows, len)? * (1.0 + rows as f64 / 2.0 / roots as f64);
        let formulas = (len + count) as f64 * costs.dot(1) + polynomials as f64 * costs.dot(count);
        let cycles = table::UNFILLED_BATCHES * (formulas + matrix / costs.extension_factor());
        (cycles < Direct::new(costs, degree, polynomials, roots).cycles).then_some(Segments {
            count,
            len,
            cycles,
        })
    }
}

//! Cyclic convolutions and products of matrices modulo small primes, with a prime in each lane. A register holds the residues of one
//! coefficient, so no step of a transform mixes lanes.
//!
//! All lists are of words, a register's side by side. They may start anywhere, and are fastest on a cache line. Wrong
//! constants give wrong values, and wrong lengths a panic.

mod butterflies;
mod conversion;
mod matrix;
mod modulus;

use std::marker::PhantomData;
use std::ops::Range;

use modulus::{Factor, Moduli, load, store};

use super::Lanes;
use super::simd::Simd;

/// The coefficients whose residues are computed together.
pub const RESIDUE_BLOCK: usize = 8;

/// The rows of a matrix, and the vectors, that are multiplied together.
pub const MATRIX_BLOCK: [usize; 2] = [2, 4];

/// The length of a convolution, as the product of a power of two and an odd number.
///
/// By Good's mapping, coefficient j is in row j mod `rows` and column j mod `columns`. The transform runs down the
/// columns, and leaves a short cyclic convolution along each row. So the length needs little padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    rows: usize,
    columns: usize,
}

impl Shape {
    /// The least one of at least this length.
    pub fn covering(len: usize) -> Shape {
        let with = |columns: usize| Shape { rows: len.div_ceil(columns).max(2).next_power_of_two(), columns };
        [1, 3, 5, 7, 9].map(with).into_iter().min_by_key(|shape| shape.size()).expect("there are five")
    }

    /// The power of two, which must divide each prime minus one.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The odd number.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The length.
    pub fn size(self) -> usize {
        self.rows * self.columns
    }
}

/// The steps of a convolution modulo one group of primes, a prime for each lane.
///
/// With W the [multiplier's bits](Transforms::multiplier_bits), a prime m is below 2^(W − 2). `moduli` is the register
/// of the m and that of −1/m mod 2^W. A *factor* is the register of some w and that of ⌊w·2^W/m⌋. `roots` holds a factor
/// for every two rows: block k of any layer is a residue modulo X^(2h) − roots\[k\]², and is split by X^h ∓ roots\[k\].
pub trait Transforms: Sync {
    /// W.
    fn multiplier_bits(&self) -> u32;

    /// A convolution's result is too small by 2 to this power, and too large by its number of rows.
    fn lost_bits(&self) -> u32;

    /// Sets `values`, which are zero, to the transform of a polynomial. `weights` has a register for each digit of a
    /// coefficient, and `digits` has those of whole blocks of coefficients. Any beyond the shape's length are ignored.
    fn forward(&self, values: &mut [u64], shape: Shape, tables: Tables, weights: &[u64], digits: &[u64]);

    /// Sets `h` to the product of two transforms, or adds that times a factor.
    fn multiply(
        &self,
        h: &mut [u64],
        pair: [&[u64]; 2],
        shape: Shape,
        tables: Tables,
        factor: Option<&[u64]>,
    );

    /// Transforms a product back in place.
    fn backward(&self, h: &mut [u64], shape: Shape, tables: Tables);

    /// Sets every `step`-th register of `out` to the next coefficient in `range` of that result, times a factor.
    #[allow(clippy::too_many_arguments)]
    fn extract(
        &self,
        out: &mut [u64],
        step: usize,
        h: &[u64],
        range: Range<usize>,
        shape: Shape,
        tables: Tables,
        factor: &[u64],
    );

    /// Sets `values` to the residues of as many coefficients, in their order and times a factor if there is one.
    fn residues(
        &self,
        values: &mut [u64],
        moduli: &[u64],
        weights: &[u64],
        digits: &[u64],
        factor: Option<&[u64]>,
    );

    /// Sets `out` to the product of a matrix by each vector. Both are such residues, by rows of so many `terms`, in whole
    /// blocks. The results are too small by the [lost bits](Transforms::lost_bits).
    fn apply(&self, out: &mut [u64], matrix: &[u64], vectors: &[u64], terms: usize, moduli: &[u64]);

    /// Sets each stored value of `out` to (Σ yₖ·Cₖ + α·E)/B² modulo p, for the radix B of a digit, where α is
    /// Σ yₖ/mₖ rounded. Each list of `residues` has a register of the yₖ for each value.
    ///
    /// `table` has rows of a word for each prime: ⌊B·2^(W − 12)/mₖ⌋, then each digit of the Cₖ, and then
    /// [`Transforms::table_rows`] is made up with zeros. The digits of E follow. Each prime is above 2^(W − 12).
    fn rebuild(&self, lanes: &Lanes, out: &mut [u64], residues: &[&[u64]], table: &[u64]);

    /// The rows of that table, for values of so many digits.
    fn table_rows(&self, digits: usize) -> usize {
        1 + digits.next_multiple_of(2)
    }
}

/// The constants of a group of primes.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "see `Transforms`")]
pub struct Tables<'a> {
    pub moduli: &'a [u64],
    pub roots: &'a [u64],
}

impl Tables<'_> {
    /// Asserts that they and the `lists` fit the shape.
    fn check<S: Simd>(self, shape: Shape, lists: &[&[u64]]) {
        assert!(
            self.moduli.len() == 2 * S::LANES && self.roots.len() / S::LANES >= shape.rows,
            "a short table"
        );
        assert!(lists.iter().all(|list| list.len() / S::LANES == shape.size()), "a list of another shape");
    }
}

/// It exists only inside [`Lanes`] of the same instructions, so the CPU has them.
struct On<S>(PhantomData<fn() -> S>);

/// # Safety
/// The CPU has the features of `S`.
pub(super) unsafe fn transforms<S: Simd>() -> &'static dyn Transforms {
    const { &On::<S>(PhantomData) }
}

impl<S: Simd> Transforms for On<S> {
    fn multiplier_bits(&self) -> u32 {
        Moduli::<S>::BITS
    }

    fn lost_bits(&self) -> u32 {
        // The residues of both factors, and the reduction of their product.
        (2 * Moduli::<S>::DIGIT_REDUCTIONS + 1) * Moduli::<S>::BITS
    }

    fn forward(&self, values: &mut [u64], shape: Shape, tables: Tables, weights: &[u64], digits: &[u64]) {
        tables.check::<S>(shape, &[values]);
        let values = values.as_mut_ptr().cast::<S>();
        // SAFETY: the CPU has the features, and the lengths are checked.
        unsafe {
            conversion::residues(values, shape, tables.moduli, weights, digits);
            butterflies::transform::<S, true>(values, shape, 0, tables);
        }
    }

    fn multiply(
        &self,
        h: &mut [u64],
        pair: [&[u64]; 2],
        shape: Shape,
        tables: Tables,
        factor: Option<&[u64]>,
    ) {
        tables.check::<S>(shape, &[h, pair[0], pair[1]]);
        assert!(factor.is_none_or(|factor| factor.len() == 2 * S::LANES), "a factor is two registers");
        let rows = match shape.columns {
            1 => butterflies::multiply_rows::<S, 1>,
            3 => butterflies::multiply_rows::<S, 3>,
            5 => butterflies::multiply_rows::<S, 5>,
            7 => butterflies::multiply_rows::<S, 7>,
            _ => butterflies::multiply_rows::<S, 9>,
        };
        // SAFETY: likewise, and a shape has no other number of columns.
        unsafe {
            rows(h.as_mut_ptr().cast(), pair.map(|f| f.as_ptr().cast()), shape.rows, tables.moduli, factor)
        }
    }

    fn backward(&self, h: &mut [u64], shape: Shape, tables: Tables) {
        tables.check::<S>(shape, &[h]);
        // SAFETY: the CPU has the features, and the lengths are checked.
        unsafe { butterflies::transform::<S, false>(h.as_mut_ptr().cast(), shape, 0, tables) }
    }

    fn extract(
        &self,
        out: &mut [u64],
        step: usize,
        h: &[u64],
        range: Range<usize>,
        shape: Shape,
        tables: Tables,
        factor: &[u64],
    ) {
        tables.check::<S>(shape, &[h]);
        assert!(factor.len() == 2 * S::LANES, "a factor is two registers");
        let last = range.len().saturating_sub(1).saturating_mul(step);
        assert!(last < out.len() / S::LANES, "no room for the coefficients");
        let mut out = out.as_mut_ptr().cast::<S>();
        // SAFETY: likewise, and each place is within the shape.
        unsafe {
            S::enter(
                #[inline(always)]
                move || {
                    let moduli = Moduli::<S>::new(tables.moduli);
                    let factor = Factor::at(factor.as_ptr().cast(), 0);
                    let mut column = range.start % shape.columns;
                    for index in range {
                        // Both transforms use the same roots, which negates the row.
                        let row = index.wrapping_neg() & (shape.rows - 1);
                        let value = load(h.as_ptr().cast::<S>().add(row * shape.columns + column));
                        store(out, moduli.times(value, factor).below(moduli.once));
                        out = out.wrapping_add(step);
                        column = if column + 1 == shape.columns { 0 } else { column + 1 };
                    }
                },
            )
        }
    }

    fn residues(
        &self,
        values: &mut [u64],
        moduli: &[u64],
        weights: &[u64],
        digits: &[u64],
        factor: Option<&[u64]>,
    ) {
        let count = values.len() / S::LANES;
        assert!(digits.len() == count * (weights.len() / S::LANES), "a register for each coefficient");
        assert!([moduli].into_iter().chain(factor).all(|pair| pair.len() == 2 * S::LANES), "two registers");
        let values = values.as_mut_ptr().cast::<S>();
        // SAFETY: the CPU has the features. In one long column each coefficient goes to its own index, below `count`.
        unsafe {
            conversion::residues(
                values,
                Shape { rows: count.next_power_of_two(), columns: 1 },
                moduli,
                weights,
                digits,
            );
            matrix::normalise(values, count, moduli, factor);
        }
    }

    fn apply(&self, out: &mut [u64], matrix: &[u64], vectors: &[u64], terms: usize, moduli: &[u64]) {
        let [rows, count] = [matrix, vectors].map(|list| list.len() / S::LANES / terms);
        assert!(
            rows.is_multiple_of(MATRIX_BLOCK[0]) && count.is_multiple_of(MATRIX_BLOCK[1]),
            "whole blocks"
        );
        assert!(Some(out.len() / S::LANES) == rows.checked_mul(count), "a register for each result");
        assert!(moduli.len() == 2 * S::LANES, "two registers");
        let operands = [matrix, vectors].map(|list| list.as_ptr().cast::<S>());
        // SAFETY: the CPU has the features, and the lengths are checked.
        unsafe { matrix::apply(out.as_mut_ptr().cast::<S>(), operands, [rows, count, terms], moduli) }
    }

    fn rebuild(&self, lanes: &Lanes, out: &mut [u64], residues: &[&[u64]], table: &[u64]) {
        let geometry = lanes.geometry();
        let count = out.len() / geometry.stride;
        let rows = self.table_rows(geometry.digits);
        assert!(geometry.count == S::LANES && geometry.split == S::SPLIT, "the lanes of another backend");
        assert!(residues.iter().all(|list| list.len() / S::LANES == count), "a register for each value");
        assert!(table.len() == rows * residues.len() * S::LANES + geometry.digits, "a table of other primes");
        // SAFETY: the CPU has the features, and the lengths are checked.
        unsafe { conversion::rebuild::<S>(lanes, out, residues, table, rows) }
    }
}

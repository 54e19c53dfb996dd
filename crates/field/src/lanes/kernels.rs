//! Montgomery multiplication in lanes, for any number of digits.
//!
//! An operand is an array of registers, one a digit. Products add up in [`Columns`] with no carries. All
//! work is done by strips of up to [`Simd::WIDTH`] digits, whose window of the columns stays in registers.
//!
//! Every function needs the CPU features of `S`, and aligned pointers to as many digits as it names.

use super::Lanes;
use super::simd::Simd;

/// Calls `$body` with the constant `$W` equal to `$width`, in a function of its own.
macro_rules! with_width {
    ($width:expr, $W:ident => $body:expr) => { with_width!($width, $W => $body; 1 2 3 4 5 6 7 8 9 10 11 12) };
    ($width:expr, $W:ident => $body:expr; $($n:literal)*) => {
        match $width {
            $($n if const { $n <= S::WIDTH } => {
                const $W: usize = $n;
                S::enter(#[inline(always)] move || $body)
            })*
            _ => unreachable!("no strip is wider than the registers"),
        }
    };
}

/// Adds `factor · digit(0..W)` to a window and slides it one column up; returns the column that left it.
#[inline(always)]
unsafe fn row<S: Simd, const W: usize>(window: &mut [S; W], digit: impl Fn(usize) -> S, factor: S) -> S {
    // SAFETY: see the module's comment.
    unsafe {
        let finished = window[0].add_low(digit(0), factor);
        for j in 1..W {
            window[j - 1] = window[j].add_low(digit(j), factor).add_high(digit(j - 1), factor);
        }
        window[W - 1] = S::splat(0).add_high(digit(W - 1), factor);
        finished
    }
}

#[inline(always)]
unsafe fn flush<S: Simd, const W: usize>(sum: *mut S, window: [S; W]) {
    for (j, column) in window.into_iter().enumerate() {
        // SAFETY: `sum` holds W columns.
        unsafe { *sum.add(j) = (*sum.add(j)).add(column) };
    }
}

/// `sum[..rows + W] += a[..W] · factor(0..rows)`.
#[inline(always)]
unsafe fn strip<S: Simd, const W: usize>(sum: *mut S, a: *const S, factor: impl Fn(usize) -> S, rows: usize) {
    // SAFETY: see the module's comment.
    unsafe {
        let mut window = [S::splat(0); W];
        // IFMA has the registers to hold the strip; AVX2 multiplies straight from memory.
        let held = *a.cast::<[S; W]>();
        for i in 0..rows {
            let finished = row(&mut window, |j| if S::SPLIT == 1 { held[j] } else { *a.add(j) }, factor(i));
            *sum.add(i) = (*sum.add(i)).add(finished);
        }
        flush(sum.add(rows), window);
    }
}

/// `sum[..2W] += Σ a[i]·a[j]` over i < j < W.
#[inline(always)]
unsafe fn triangle<S: Simd, const W: usize>(sum: *mut S, a: *const S) {
    // SAFETY: see the module's comment.
    unsafe {
        let (a, mut columns) = (*a.cast::<[S; W]>(), [[S::splat(0); 2]; W]);
        let columns = columns.as_flattened_mut();
        macro_rules! rows {
            ($($i:literal)*) => {$(
                for j in $i + 1..W {
                    let (x, y) = (a[$i % W], a[j]);
                    columns[$i + j] = columns[$i + j].add_low(x, y);
                    columns[$i + j + 1] = columns[$i + j + 1].add_high(x, y);
                }
            )*};
        }
        rows!(0 1 2 3 4 5 6 7 8 9 10);
        for (k, &column) in columns.iter().enumerate().skip(1) {
            *sum.add(k) = (*sum.add(k)).add(column);
        }
    }
}

/// Clears `sum[..rows]` with multiples of m = `multiple`·2^(DIGIT·zeros) − 1, of which only the low W digits of
/// `multiple` are added; leaves the quotient digits there. With `NEAR`, zeros = 1 and the column that the
/// next row needs never goes through memory.
#[inline(always)]
unsafe fn quotient<S: Simd, const W: usize, const NEAR: bool>(
    sum: *mut S,
    multiple: *const u64,
    zeros: usize,
    rows: usize,
) {
    // SAFETY: see the module's comment.
    unsafe {
        let (mut window, mut carry, mask) = ([S::splat(0); W], S::splat(0), S::splat((1 << S::DIGIT) - 1));
        let held = *multiple.cast::<[u64; W]>();
        for i in 0..rows {
            let column = (*sum.add(i)).add(carry);
            let q = column.and(mask);
            *sum.add(i) = q;
            let finished =
                row(&mut window, |j| S::splat(if S::SPLIT == 1 { held[j] } else { *multiple.add(j) }), q);
            carry = column.shift_right(S::DIGIT);
            if NEAR {
                carry = carry.add(finished);
            } else {
                *sum.add(i + zeros) = (*sum.add(i + zeros)).add(finished);
            }
        }
        flush(sum.add(rows), [carry]);
        flush(sum.add(rows + zeros), window);
    }
}

/// `(start, width)` of strips of width `width`, the last of which may be narrower.
#[inline(always)]
fn strips(len: usize, width: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        next += width;
        (start < len).then(|| (start, width.min(len - start)))
    })
}

/// The 2·digits columns of a sum of products.
pub struct Columns<'a, S> {
    pub sum: *mut S,
    lanes: &'a Lanes,
    /// A bound on the products in any column since the last carry pass.
    load: usize,
}

impl<'a, S: Simd> Columns<'a, S> {
    /// Takes over columns that hold digits.
    #[inline(always)]
    pub fn new(sum: *mut S, lanes: &'a Lanes) -> Self {
        Columns { sum, lanes, load: 0 }
    }

    /// Makes room for `products` more in each column from `start` up.
    #[inline(always)]
    unsafe fn reserve(&mut self, start: usize, products: usize) {
        if self.load + products > S::CAPACITY {
            // SAFETY: the sum is below R², so nothing is carried out of the last column.
            unsafe {
                for column in (start..2 * self.lanes.digits - 1).map(|k| self.sum.add(k)) {
                    flush(column.add(1), [(*column).shift_right(S::DIGIT)]);
                    *column = (*column).and(S::splat((1 << S::DIGIT) - 1));
                }
            }
            self.load = 0;
        }
        self.load += products;
    }

    /// Adds a·b.
    #[inline(always)]
    pub unsafe fn multiply(&mut self, a: *const S, b: *const S) {
        let (sum, digits) = (self.sum, self.lanes.digits);
        for (i, width) in strips(digits, self.lanes.width) {
            // SAFETY: the strip ends at column i + width + digits ≤ 2·digits.
            unsafe {
                self.reserve(0, width);
                with_width!(width, W => strip::<S, W>(sum.add(i), a.add(i), |k| *b.add(k), digits));
            }
        }
    }

    /// Sets columns that are zero to a².
    #[inline(always)]
    pub unsafe fn square(&mut self, a: *const S) {
        let (sum, digits) = (self.sum, self.lanes.digits);
        // SAFETY: no product of two digits lies above column 2·digits − 1.
        unsafe {
            for (i, width) in strips(digits, self.lanes.width) {
                self.reserve(0, width);
                with_width!(width, W => triangle::<S, W>(sum.add(2 * i), a.add(i)));
                let (above, rows) = (a.add(i + width), digits - i - width);
                if rows > 0 {
                    with_width!(width, W => strip::<S, W>(sum.add(2 * i + W), a.add(i), |k| *above.add(k), rows));
                }
            }
            // Doubling at most doubles the load, and the one digit that a column holds after a carry pass.
            self.reserve(0, self.load.min(S::CAPACITY / 2) + 2);
            for i in 0..digits {
                let (digit, low, high) = (*a.add(i), sum.add(2 * i), sum.add(2 * i + 1));
                *low = (*low).add(*low).add_low(digit, digit);
                *high = (*high).add(*high).add_high(digit, digit);
            }
        }
    }

    /// Adds the multiple of p that makes the sum divisible by R; returns the columns of the quotient.
    #[inline(always)]
    pub unsafe fn reduce(&mut self) -> *mut S {
        let Lanes { digits, zeros, ref multiple, ref prime, friendly, .. } = *self.lanes;
        let (sum, rows) = (self.sum, if friendly { digits } else { digits - 2 });
        let (low, rest) = multiple.split_at(self.lanes.low_digits);
        let (prime, mask) = (prime.as_ptr(), (1 << S::DIGIT) - 1);
        // SAFETY: row i reaches column i + zeros + multiple.len() < 2·digits. A block has at most `low.len()` rows,
        // so `rest` adds only to the columns of later blocks.
        unsafe {
            for (i, height) in strips(rows, if rest.is_empty() { rows } else { low.len() }) {
                self.reserve(i, height.min(low.len()) + 1);
                let (block, digit) = (sum.add(i), low.as_ptr());
                if zeros == 1 {
                    with_width!(low.len(), W => quotient::<S, W, true>(block, digit, 1, height));
                } else {
                    with_width!(low.len(), W => quotient::<S, W, false>(block, digit, zeros, height));
                }
                if !rest.is_empty() {
                    let (above, digit, rows) = (block.add(zeros + low.len()), rest.as_ptr(), rest.len());
                    with_width!(height, W => strip::<S, W>(above, block, |k| S::splat(*digit.add(k)), rows));
                }
            }
            if !friendly {
                // The multiple is a digit longer than p, so the last two rows use p itself.
                self.reserve(rows, 3);
                let (block, zero) = (sum.add(rows), S::splat(0));
                let (inverse, p0, p1) =
                    (S::splat(self.lanes.inverse), S::splat(*prime), S::splat(*prime.add(1)));
                let q0 = zero.add_low(*block, inverse).and(S::splat(mask));
                let carry = (*block).add_low(q0, p0).shift_right(S::DIGIT);
                let next = (*block.add(1)).add_high(q0, p0).add_low(q0, p1).add(carry);
                let q = [q0, zero.add_low(next, inverse).and(S::splat(mask))];
                strip::<S, 2>(block, q.as_ptr(), |k| S::splat(*prime.add(k)), digits);
                flush(block.add(2), [(*block.add(1)).add(carry).shift_right(S::DIGIT)]);
            }
            sum.add(digits)
        }
    }
}

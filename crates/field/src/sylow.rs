//! The step of Tonelli and Shanks: a logarithm in the subgroup of order 2^e of the units.
//!
//! Bit by bit that takes e²/2 squarings. Splitting the logarithm in two, recursively, takes about
//! e·log₂(e)/2, and tables deal with a digit of several bits at once. The steps depend on e alone.

use isogenie_circuit::Footprint;
use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;

use crate::power::two_adicity;
use crate::sequence::Sequence;
use crate::{Element, Field, Mask};

/// The subgroup of order 2^e, with a generator g.
///
/// A logarithm k is handled as k·2^`padding`, which has a whole number of digits.
pub(crate) struct Sylow {
    width: usize,
    digits: usize,
    padding: usize,
    /// Row i holds g^−⌊d·2^(i·width − padding)⌋ for each digit d, in stored form.
    rows: Vec<Vec<u64>>,
    /// The inverses of the last row, as integers: the roots of unity that one digit describes.
    roots: Vec<Words>,
    /// The estimated cycles of a product.
    cycles: f64,
}

impl Footprint for Sylow {
    fn heap_bytes(&self) -> usize {
        self.rows.heap_bytes() + self.roots.heap_bytes()
    }
}

impl Sylow {
    pub fn new(field: &Field, context: &Context) -> Result<Self, Interrupted> {
        let order = field.order();
        let e = two_adicity(&order);
        let words = field.degree() * field.kernels().words();
        let cycles = field.product_cycles();
        // The tables take 2^width·e/width elements; wide digits only while that is a megabyte or so.
        let width = if e * words <= 1 << 15 { e.min(4) } else { 2 };
        let digits = e.div_ceil(width);
        let padding = e.next_multiple_of(width) - e;
        let mut sequence = Sequence::new();
        let candidate = |n| if field.degree() == 1 { field.element(n) } else { sequence.element(field) };
        let nonresidue = || (2u32..).map(candidate).find(|n| !n.is_square_vartime());
        // 1/g
        let mut base = match e {
            1 => -field.one(),
            _ => nonresidue().expect("half of the units are").pow_in(&(order >> e), context)?,
        };
        let mut rows = Vec::new();
        let mut roots = Vec::new();
        for i in 0..digits {
            context.advance(cycles * f64::from(1 << width))?;
            let shift = if i == 0 { padding } else { 0 };
            let mut power = field.one();
            let mut row = Vec::new();
            for _ in 0..1 << (width - shift) {
                row.extend(power.words().repeat(1 << shift));
                roots.extend((i + 1 == digits).then(|| power.decoded()));
                power *= &base;
            }
            rows.push(row);
            base = power;
        }
        roots[1..].reverse();
        Ok(Self { width, digits, padding, rows, roots, cycles })
    }

    /// For `unit` = g^k, multiplies `target` by g^−⌊k/2⌋ and returns whether k is even. For 0, k is 0.
    pub fn halve(
        &self,
        unit: Element,
        target: &mut Element,
        vartime: bool,
        context: &Context,
    ) -> Result<Mask, Interrupted> {
        let mut log = Words::zeros(self.digits + 1);
        let mut entry = unit.clone();
        self.logarithm(unit, &mut log[..self.digits], &mut entry, vartime, context)?;
        if self.digits > 1 || self.width > 1 {
            for (row, pair) in log.windows(2).enumerate() {
                context.advance(self.cycles)?;
                self.look_up(row, pair[0] >> 1 | (pair[1] & 1) << (self.width - 1), &mut entry, vartime);
                *target *= &entry;
            }
        }
        Ok(!Mask::from_bit(log[0] >> self.padding))
    }

    /// The digits of a unit whose logarithm has no others below them.
    fn logarithm(
        &self,
        mut unit: Element,
        log: &mut [u64],
        entry: &mut Element,
        vartime: bool,
        context: &Context,
    ) -> Result<(), Interrupted> {
        if let [digit] = log {
            let value = unit.decoded();
            for (candidate, root) in (0..).zip(&self.roots) {
                let difference = root.iter().zip(&*value).fold(0, |any, (a, b)| any | (a ^ b));
                *digit |= candidate & Mask::is_zero(difference).word();
            }
            return Ok(());
        }
        // A high digit costs `width` squarings here and a low one a multiplication, so more are low.
        let first_row = self.digits - log.len();
        let (low, high) = log.split_at_mut((2 * log.len() / 3).max(1));
        let mut power = unit.clone();
        for _ in 0..high.len() * self.width {
            context.advance(self.cycles)?;
            power.square_assign();
        }
        self.logarithm(power, low, entry, vartime, context)?;
        for (row, &digit) in (first_row..).zip(&*low) {
            context.advance(self.cycles)?;
            self.look_up(row, digit, entry, vartime);
            unit *= entry;
        }
        self.logarithm(unit, high, entry, vartime, context)
    }

    fn look_up(&self, row: usize, digit: u64, entry: &mut Element, vartime: bool) {
        let out = entry.words_mut();
        let row = &self.rows[row];
        if vartime {
            return out.copy_from_slice(&row[digit as usize * out.len()..][..out.len()]);
        }
        for (candidate, words) in (0..).zip(row.chunks_exact(out.len())) {
            Mask::is_zero(candidate ^ digit).assign(out, words);
        }
    }
}

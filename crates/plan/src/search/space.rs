//! The candidates of a query, numbered. Only integers decide the numbering, so that every machine cuts
//! the same shards.

use std::ops::RangeInclusive;

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::error::{Error, MAX_BITS, MAX_COMBINATIONS};
use super::prime::Prime;
use super::query::{Query, Sign};

/// A test of primality that can be stopped.
pub(super) trait IsPrime: Fn(&BigUint) -> Result<bool, Interrupted> {}

impl<T: Fn(&BigUint) -> Result<bool, Interrupted>> IsPrime for T {}

/// One bit, in the fixed-point logarithms of this module.
const BIT: i128 = 1 << 48;

/// log₂ n, rounded down, by repeated squaring of the mantissa.
fn log2(n: u64) -> i128 {
    let mut log = i128::from(n.ilog2());
    let mut mantissa = u128::from(n << n.leading_zeros());
    // The mantissa is in [1, 2), with 63 bits after the point. A square doubles its logarithm, so the
    // square's carry past 2 is the next bit of that.
    for _ in 0..BIT.ilog2() {
        mantissa *= mantissa;
        let carry = (mantissa >> 127) as u32;
        log = 2 * log + i128::from(carry);
        mantissa >>= 63 + carry;
    }
    log
}

/// The least and the greatest logarithm that a candidate can have, given the exponents chosen so far.
#[derive(Clone, Copy)]
struct Reach {
    least: i128,
    most: i128,
}

/// The exponents that vary in the query, and the reach that is left to the cofactor.
type Combination = (Box<[u16]>, Reach);

/// One combination of exponents, with the cofactors that give a candidate of the right size.
#[derive(Debug)]
pub(super) struct Row {
    /// The exponents that vary in the query.
    exponents: Box<[u16]>,
    /// An upper bound on the bits of its candidates.
    pub bits: u64,
    pub first_cofactor: u64,
    /// The numbers of its candidates.
    pub start: u128,
    pub end: u128,
}

#[derive(Debug)]
pub(super) struct Space {
    pub query: Query,
    pub bits: RangeInclusive<u64>,
    logs: Vec<i128>,
    /// The product of the factors whose exponent is fixed, and the indices of the others.
    fixed: BigUint,
    varying: Vec<usize>,
    rows: Vec<Row>,
}

impl Space {
    pub fn new(query: Query, context: &Context) -> Result<Self, Error> {
        let query = query.checked(context)?;
        let logs: Vec<_> = query.factors.iter().map(|factor| log2(factor.0.into())).collect();
        let share =
            |i: usize, end: fn(&RangeInclusive<u32>) -> &u32| logs[i] * i128::from(*end(&query.factors[i].1));
        let total = |end| (0..logs.len()).map(|i| share(i, end)).sum::<i128>();
        let least = total(RangeInclusive::start) + log2(*query.cofactors.start());
        let most = total(RangeInclusive::end) + log2(*query.cofactors.end());
        if (if query.bits.is_some() { least } else { most }) > i128::from(MAX_BITS) * BIT {
            return Err(Error::TooLarge);
        }
        let bits = query.bits.clone().map_or(2..=MAX_BITS, |bits| *bits.start().max(&2)..=*bits.end());
        let (fixed, varying): (Vec<_>, Vec<_>) =
            (0..logs.len()).partition(|&i| query.factors[i].1.start() == query.factors[i].1.end());
        let power = |&i: &usize| BigUint::from(query.factors[i].0).pow(*query.factors[i].1.start());
        let fixed = fixed.iter().map(power).product();
        let mut space = Self { query, bits, logs, fixed, varying, rows: Vec::new() };

        for (exponents, reach) in space.combinations(Reach { least, most }, context)? {
            // At worst a row computes its base, at a few cycles for each pair of words.
            let words = (reach.least / BIT / 64) as f64;
            context.advance(200.0 * (1 + exponents.len()) as f64 + 2.0 * words * words)?;
            space.add_row(exponents, reach);
        }
        if space.rows.is_empty() { Err(Error::NoCandidates) } else { Ok(space) }
    }

    /// The balanced choices of the varying exponents that can give a candidate of the right size, in lexicographic
    /// order. The walk keeps its own stack, since up to 2048 exponents vary.
    fn combinations(&self, whole: Reach, context: &Context) -> Result<Vec<Combination>, Error> {
        let mut found = Vec::new();
        let mut exponents = self.least_exponents();
        let mut budget = 32 * MAX_COMBINATIONS;
        let mut spend = |steps: usize| {
            budget = budget.checked_sub(steps).ok_or(Error::TooManyCombinations)?;
            Ok::<_, Error>(context.advance(100.0 * steps as f64)?)
        };
        // For each level that is entered: its exponents still to try, and the reach before it.
        let mut levels: Vec<(RangeInclusive<i128>, Reach)> = Vec::new();
        let mut reach = whole;
        loop {
            if levels.len() < self.varying.len() {
                levels.push((self.choices(levels.len(), &exponents, reach), reach));
            } else {
                spend(exponents.len())?;
                if self.is_balanced(&exponents) {
                    // No exponent passes `MAX_BITS` + 1, so it fits 16 bits.
                    found.push((self.varying.iter().map(|&i| exponents[i] as u16).collect(), reach));
                }
                if found.len() > MAX_COMBINATIONS {
                    return Err(Error::TooManyCombinations);
                }
            }
            let (e, before) = loop {
                let Some((choices, before)) = levels.last_mut() else { return Ok(found) };
                match choices.next() {
                    Some(e) => break (e, *before),
                    None => drop(levels.pop()),
                }
            };
            spend(1)?;
            let i = self.varying[levels.len() - 1];
            let range = &self.query.factors[i].1;
            exponents[i] = e as u32;
            reach = Reach {
                least: before.least + (e - i128::from(*range.start())) * self.logs[i],
                most: before.most - (i128::from(*range.end()) - e) * self.logs[i],
            };
        }
    }

    /// The values of the `level`-th varying exponent that keep the wanted sizes within `reach`.
    fn choices(&self, level: usize, exponents: &[u32], reach: Reach) -> RangeInclusive<i128> {
        let i = self.varying[level];
        let log = self.logs[i];
        let start = i128::from(*self.query.factors[i].1.start());
        let end = i128::from(*self.query.factors[i].1.end());
        // A number of b bits has a logarithm in [b − 1, b). One more bit on each side covers the rounding and the ± 1.
        let surplus = reach.most - (i128::from(*self.bits.start()) - 2) * BIT;
        let room = (i128::from(*self.bits.end()) + 1) * BIT - reach.least;
        let mut first = start.max(end - surplus.div_euclid(log));
        let mut last = end.min(start + room.div_euclid(log));
        if let (Some(balance), Some(&other)) = (self.query.balance, self.varying[..level].first()) {
            let share = self.logs[other] * i128::from(exponents[other]);
            let balance = i128::from(balance) * BIT;
            first = first.max((share - balance) / log);
            last = last.min((share + balance) / log);
        }
        first..=last
    }

    fn least_exponents(&self) -> Vec<u32> {
        self.query.factors.iter().map(|factor| *factor.1.start()).collect()
    }

    fn add_row(&mut self, exponents: Box<[u16]>, Reach { least, most }: Reach) {
        let (mut first, mut last) = self.query.cofactors.clone().into_inner();
        let (low, high) = self.bits.clone().into_inner();
        let start = self.size();
        let mut row = Row {
            exponents,
            bits: high.min((most / BIT) as u64 + 1),
            first_cofactor: first,
            start,
            end: start,
        };
        if least < i128::from(low) * BIT || most > (i128::from(high) - 1) * BIT {
            // 2^(low − 1) ≤ f·base ± 1 < 2^high
            let base = self.base(&row);
            let one = BigUint::from(1u32);
            let Some(fewest) = ((&one << (low - 1)) - 1u32).div_ceil(&base).to_u64() else { return };
            first = first.max(fewest);
            last = last.min(((one << high) / base).to_u64().unwrap_or(last));
        }
        if first <= last {
            row.first_cofactor = first;
            row.end = start + u128::from(last - first) + 1;
            self.rows.push(row);
        }
    }

    pub fn size(&self) -> u128 {
        self.rows.last().map_or(0, |row| row.end)
    }

    pub fn most_bits(&self) -> u64 {
        self.rows.iter().map(|row| row.bits).max().unwrap_or(0)
    }

    /// The row of the candidate with this number.
    pub fn row(&self, number: u128) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.end <= number)]
    }

    /// ∏ℓᵢ^eᵢ
    pub fn base(&self, row: &Row) -> BigUint {
        let times = |product: BigUint, (&i, &e): (&usize, &u16)| match self.query.factors[i].0 {
            2 => product << e,
            l => product * BigUint::from(l).pow(e.into()),
        };
        self.varying.iter().zip(&row.exponents).fold(self.fixed.clone(), times)
    }

    pub fn exponents(&self, row: &Row) -> Vec<u32> {
        let mut exponents = self.least_exponents();
        self.varying.iter().zip(&row.exponents).for_each(|(&i, &e)| exponents[i] = e.into());
        exponents
    }

    fn is_balanced(&self, exponents: &[u32]) -> bool {
        let shares = || self.logs.iter().zip(exponents).map(|(log, &e)| log * i128::from(e));
        let spread = || shares().max().unwrap_or(0) - shares().min().unwrap_or(0);
        self.query.balance.is_none_or(|balance| spread() <= i128::from(balance) * BIT)
    }

    pub fn admits(&self, cofactor: u64, is_prime: &impl IsPrime) -> Result<bool, Interrupted> {
        let is_new = || self.query.factors.iter().all(|factor| u64::from(factor.0) != cofactor);
        Ok(self.query.cofactors.contains(&cofactor)
            && (!self.query.prime_cofactor || (cofactor > 1 && is_new() && is_prime(&cofactor.into())?)))
    }

    /// The ℓ that can move from a cofactor into these exponents, which makes the multiples of ℓ repeats.
    pub fn movable(&self, exponents: &[u32]) -> Vec<u64> {
        let raised = |&&i: &&usize| {
            let mut exponents = exponents.to_vec();
            exponents[i] += 1;
            self.query.factors[i].1.contains(&exponents[i]) && self.is_balanced(&exponents)
        };
        self.varying.iter().filter(raised).map(|&i| self.query.factors[i].0.into()).collect()
    }

    /// Whether this is the way to write its prime that counts: with the sign minus if there is one, and
    /// with the lexicographically largest exponents.
    pub fn is_canonical(
        &self,
        prime: &Prime,
        is_prime: &impl IsPrime,
        context: &Context,
    ) -> Result<bool, Interrupted> {
        // The signs are in order, minus first.
        for &sign in &self.query.signs {
            let product = if sign == Sign::Minus { &prime.value + 1u32 } else { &prime.value - 1u32 };
            let Some((mut exponents, cofactor)) = self.largest_form(product) else { continue };
            if self.lower(&mut exponents, cofactor, is_prime, context)? {
                return Ok(sign == prime.sign && prime.factors.iter().map(|factor| factor.1).eq(exponents));
            }
        }
        Ok(false)
    }

    /// The largest exponents within the query's ranges that divide `product`, and the cofactor that they leave.
    fn largest_form(&self, product: BigUint) -> Option<(Vec<u32>, u64)> {
        let (mut rest, remainder) = product.div_rem(&self.fixed);
        remainder.is_zero().then_some(())?;
        let mut exponents = self.least_exponents();
        for &i in &self.varying {
            let (l, range) = &self.query.factors[i];
            exponents[i] = 0;
            for step in [256, 16, 1] {
                let power = BigUint::from(*l).pow(step);
                while exponents[i] + step <= *range.end() && rest.is_multiple_of(&power) {
                    rest /= &power;
                    exponents[i] += step;
                }
            }
            range.contains(&exponents[i]).then_some(())?;
        }
        Some((exponents, rest.to_u64()?))
    }

    /// Moves factors from `exponents` into `cofactor`, the last ones first, until the query admits both. This counts
    /// down like an odometer: a factor that can give no more takes back what it gave.
    fn lower(
        &self,
        exponents: &mut [u32],
        mut cofactor: u64,
        is_prime: &impl IsPrime,
        context: &Context,
    ) -> Result<bool, Interrupted> {
        let tops = exponents.to_vec();
        'forms: while !(self.is_balanced(exponents) && self.admits(cofactor, is_prime)?) {
            context.advance(20.0 * exponents.len() as f64)?;
            for &i in self.varying.iter().rev() {
                let (l, range) = &self.query.factors[i];
                let l = u64::from(*l);
                let larger = cofactor.checked_mul(l).filter(|larger| larger <= self.query.cofactors.end());
                if let Some(larger) = larger.filter(|_| exponents[i] > *range.start()) {
                    cofactor = larger;
                    exponents[i] -= 1;
                    continue 'forms;
                }
                cofactor /= l.pow(tops[i] - exponents[i]);
                exponents[i] = tops[i];
            }
            return Ok(false);
        }
        Ok(true)
    }
}

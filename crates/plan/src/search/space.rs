//! The candidates of a query, numbered. Only integers decide the numbering, so that every machine cuts
//! the same shards.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Error, MAX_BITS, MAX_COMBINATIONS, Prime, Query, Sign};

/// One bit, in the fixed-point logarithms of this module.
const BIT: i128 = 1 << 48;

/// log₂ n, rounded down, by repeated squaring of the mantissa.
fn log2(n: u64) -> i128 {
    let (mut log, mut mantissa) = (i128::from(n.ilog2()), u128::from(n << n.leading_zeros()));
    for _ in 0..BIT.ilog2() {
        mantissa *= mantissa;
        let carry = (mantissa >> 127) as u32;
        (log, mantissa) = (2 * log + i128::from(carry), mantissa >> (63 + carry));
    }
    log
}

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
    pub fn new(query: Query) -> Result<Self, Error> {
        let query = query.checked()?;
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

        let mut combinations = Vec::new();
        let mut exponents: Vec<_> = space.query.factors.iter().map(|factor| *factor.1.start()).collect();
        let mut budget = 32 * MAX_COMBINATIONS;
        space.combine(0, &mut exponents, (least, most), &mut budget, &mut combinations)?;
        for (exponents, least, most) in combinations {
            space.add_row(exponents, least, most);
        }
        if space.rows.is_empty() { Err(Error::NoCandidates) } else { Ok(space) }
    }

    /// Lists the exponents from the `level`-th varying one on, given the `least` and the `most` logarithm
    /// that a candidate can still have. A bit of slack covers the rounding and the ± 1.
    fn combine(
        &self,
        level: usize,
        exponents: &mut [u32],
        (least, most): (i128, i128),
        budget: &mut usize,
        found: &mut Vec<(Box<[u16]>, i128, i128)>,
    ) -> Result<(), Error> {
        let Some(&i) = self.varying.get(level) else {
            *budget = budget.checked_sub(exponents.len()).ok_or(Error::TooManyCombinations)?;
            if self.is_balanced(exponents) {
                found.push((self.varying.iter().map(|&i| exponents[i] as u16).collect(), least, most));
            }
            return if found.len() > MAX_COMBINATIONS { Err(Error::TooManyCombinations) } else { Ok(()) };
        };
        let (log, range) = (self.logs[i], &self.query.factors[i].1);
        let (start, end) = (i128::from(*range.start()), i128::from(*range.end()));
        let mut first = start.max(end - (most - (i128::from(*self.bits.start()) - 2) * BIT).div_euclid(log));
        let mut last = end.min(start + ((i128::from(*self.bits.end()) + 1) * BIT - least).div_euclid(log));
        if let (Some(balance), Some(&other)) = (self.query.balance, self.varying[..level].first()) {
            let (share, balance) =
                (self.logs[other] * i128::from(exponents[other]), i128::from(balance) * BIT);
            (first, last) = (first.max((share - balance) / log), last.min((share + balance) / log));
        }
        for e in first..=last {
            *budget = budget.checked_sub(1).ok_or(Error::TooManyCombinations)?;
            exponents[i] = e as u32;
            self.combine(
                level + 1,
                exponents,
                (least + (e - start) * log, most - (end - e) * log),
                budget,
                found,
            )?;
        }
        Ok(())
    }

    fn add_row(&mut self, exponents: Box<[u16]>, least: i128, most: i128) {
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
            let (base, one) = (self.base(&row), BigUint::from(1u32));
            let Some(fewest) = ((&one << (low - 1)) - 1u32).div_ceil(&base).to_u64() else { return };
            (first, last) = (first.max(fewest), last.min(((one << high) / base).to_u64().unwrap_or(last)));
        }
        if first <= last {
            (row.first_cofactor, row.end) = (first, start + u128::from(last - first) + 1);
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
        let mut exponents: Vec<_> = self.query.factors.iter().map(|factor| *factor.1.start()).collect();
        self.varying.iter().zip(&row.exponents).for_each(|(&i, &e)| exponents[i] = e.into());
        exponents
    }

    fn is_balanced(&self, exponents: &[u32]) -> bool {
        let shares = || self.logs.iter().zip(exponents).map(|(log, &e)| log * i128::from(e));
        let spread = || shares().max().unwrap_or(0) - shares().min().unwrap_or(0);
        self.query.balance.is_none_or(|balance| spread() <= i128::from(balance) * BIT)
    }

    pub fn admits(&self, cofactor: u64, is_prime: &impl Fn(&BigUint) -> bool) -> bool {
        let is_new = || self.query.factors.iter().all(|factor| u64::from(factor.0) != cofactor);
        self.query.cofactors.contains(&cofactor)
            && (!self.query.prime_cofactor || (cofactor > 1 && is_new() && is_prime(&cofactor.into())))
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
    pub fn is_canonical(&self, prime: &Prime, is_prime: &impl Fn(&BigUint) -> bool) -> bool {
        let has_minus = self.query.signs.contains(&Sign::Minus);
        let minus = has_minus.then(|| self.first_form(&prime.value + 1u32, is_prime)).flatten();
        let form = minus.map(|form| (Sign::Minus, form));
        let form = form.or_else(|| Some((Sign::Plus, self.first_form(&prime.value - 1u32, is_prime)?)));
        form == Some((prime.sign, prime.factors.iter().map(|factor| factor.1).collect()))
    }

    /// The largest exponents with which the query can write `product`.
    fn first_form(&self, product: BigUint, is_prime: &impl Fn(&BigUint) -> bool) -> Option<Vec<u32>> {
        let (mut rest, remainder) = product.div_rem(&self.fixed);
        remainder.is_zero().then_some(())?;
        let mut exponents: Vec<_> = self.query.factors.iter().map(|factor| *factor.1.start()).collect();
        for &i in &self.varying {
            let (l, range) = &self.query.factors[i];
            exponents[i] = 0;
            for step in [256, 16, 1] {
                let power = BigUint::from(*l).pow(step);
                while exponents[i] + step <= *range.end() && rest.is_multiple_of(&power) {
                    (rest, exponents[i]) = (rest / &power, exponents[i] + step);
                }
            }
            range.contains(&exponents[i]).then_some(())?;
        }
        self.lower(0, &mut exponents, rest.to_u64()?, is_prime).then_some(exponents)
    }

    /// Moves factors from `exponents` into `cofactor`, the last ones first, until the query admits both.
    fn lower(
        &self,
        level: usize,
        exponents: &mut [u32],
        cofactor: u64,
        is_prime: &impl Fn(&BigUint) -> bool,
    ) -> bool {
        let Some(&i) = self.varying.get(level) else {
            return self.is_balanced(exponents) && self.admits(cofactor, is_prime);
        };
        let ((l, range), top) = (&self.query.factors[i], exponents[i]);
        let cofactors = std::iter::successors(Some(cofactor), |f| f.checked_mul(u64::from(*l)));
        for (e, f) in
            (*range.start()..=top).rev().zip(cofactors.take_while(|f| f <= self.query.cofactors.end()))
        {
            exponents[i] = e;
            if self.lower(level + 1, exponents, f, is_prime) {
                return true;
            }
        }
        exponents[i] = top;
        false
    }
}

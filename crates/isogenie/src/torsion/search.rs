//! Shanks's baby and giant steps: the least exponent in a range, in any group.

use super::group::Group;
use crate::{Context, Error};

/// The bits of a slot that hold a baby step's index plus 1. The others hold the top of its fingerprint.
const INDEX: u64 = (1 << 24) - 1;
/// The most baby steps, which take 128 MiB.
const MAX_BABY_STEPS: u64 = 1 << 23;
/// A range up to this long is searched by comparing with each power.
const SHORT: u64 = 8;

/// The powers of a base, for looking up exponents below `range`.
pub(super) struct Table<G> {
    base: G,
    range: u64,
    /// Each power, if the range is short.
    powers: Vec<G>,
    /// A hash table with linear probing, at most half full.
    slots: Vec<u64>,
    /// The number of baby steps.
    babies: u64,
    /// The base's order, if the baby steps came round.
    period: Option<u64>,
}

/// The baby steps that balance `uses` searches, each through half of the range.
fn baby_steps<G: Group>(range: u64, uses: u64) -> u64 {
    (range.saturating_mul(uses) >> (1 + u32::from(G::SYMMETRIC)))
        .isqrt()
        .clamp(2, range.clamp(2, MAX_BABY_STEPS))
}

/// The exponents that one giant step covers.
fn stride<G: Group>(babies: u64) -> u64 {
    if G::SYMMETRIC { 2 * babies - 1 } else { babies }
}

/// About the cycles of a table and of `uses` searches that go through all of it.
pub(super) fn cycles<G: Group>(base: &G, range: u64, uses: u64) -> f64 {
    let babies = baby_steps::<G>(range, uses);
    let steps = babies as f64 + uses as f64 * (range / stride::<G>(babies)) as f64;
    steps * G::STEP_PRODUCTS * base.base_field().product_cycles()
}

impl<G: Group> Table<G> {
    /// A table that suits so many searches. It shrinks to fit the context's memory.
    pub fn new(base: &G, range: u64, uses: u64, context: &Context) -> Result<Self, Error> {
        let neutral = base.power(&0u32.into(), context)?;
        let mut table =
            Table { base: base.clone(), range, powers: vec![], slots: vec![], babies: 0, period: None };
        if range <= SHORT {
            let next = |power: &G| {
                let mut next = power.clone();
                next.combine(base);
                Some(next)
            };
            table.powers.extend(std::iter::successors(Some(neutral), next).take(range as usize));
            return Ok(table);
        }
        let slots = |babies: u64| (2 * babies).next_power_of_two();
        table.babies = baby_steps::<G>(range, uses);
        while table.babies > 1024 && context.reserve(8 * slots(table.babies)).is_err() {
            table.babies /= 2;
        }
        table.slots = vec![0; slots(table.babies) as usize];
        let mask = table.slots.len() - 1;
        let mut first = 0;
        neutral.progression(base, table.babies, context, &mut |j, fingerprint| {
            if j == 0 {
                first = fingerprint;
            } else if fingerprint == first && base.power(&j.into(), context)?.is_neutral() {
                table.period = Some(j);
                return Ok(false);
            }
            let mut slot = fingerprint as usize & mask;
            while table.slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            table.slots[slot] = fingerprint & !INDEX | (j + 1);
            Ok(true)
        })?;
        Ok(table)
    }

    /// The least k in the range with base^k = `value`.
    pub fn find(&self, value: &G, context: &Context) -> Result<Option<u64>, Error> {
        if self.slots.is_empty() {
            return Ok(self.powers.iter().position(|power| power == value).map(|k| k as u64));
        }
        // With a symmetric fingerprint, a giant step lands in the middle of the exponents that it covers.
        let stride = stride::<G>(self.babies);
        let middle = stride - self.babies;
        let back = self.base.inverse();
        let mut start = back.power(&middle.into(), context)?;
        start.combine(value);
        let giants = if self.period.is_some() { 1 } else { self.range.div_ceil(stride) };
        let mask = self.slots.len() - 1;
        let mut found = vec![];
        start.progression(
            &back.power(&stride.into(), context)?,
            giants,
            context,
            &mut |i, fingerprint| {
                let centre = middle + i * stride;
                let run = (fingerprint as usize & mask..)
                    .map(|slot| self.slots[slot & mask])
                    .take_while(|&slot| slot != 0);
                for j in run.filter(|slot| slot ^ fingerprint <= INDEX).map(|slot| (slot & INDEX) - 1) {
                    for k in [Some(centre + j), G::SYMMETRIC.then(|| centre - j)].into_iter().flatten() {
                        // Fingerprints only suggest.
                        found.extend((self.base.power(&k.into(), context)? == *value).then_some(k));
                    }
                }
                Ok(found.is_empty())
            },
        )?;
        Ok(found
            .into_iter()
            .map(|k| self.period.map_or(k, |period| k % period))
            .min()
            .filter(|&k| k < self.range))
    }
}

/// The least k below `range` with `base`^k = `value`.
pub(super) fn least<G: Group>(
    value: &G,
    base: &G,
    range: u64,
    context: &Context,
) -> Result<Option<u64>, Error> {
    context.task(cycles(base, range, 1), |context| Table::new(base, range, 1, context)?.find(value, context))
}

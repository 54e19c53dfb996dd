//! Private keys as signed bytes: drawing them as highctidh does, and checking their bounds.

use std::io::Read;

use isogenie::field::Mask;
use zeroize::Zeroizing;

use super::batch::Batch;
use crate::class_group::exponent::{is_negative, is_zero, negate_if};
use crate::class_group::{Error, read_secret};

/// In every batch more than a tenth of the attempts succeed, so uniform bytes fail this often with
/// probability below 2^−150.
const ATTEMPTS: usize = 1024;

/// A uniform key.
pub fn generate(batches: &[Batch], source: &mut dyn Read) -> Result<Vec<u8>, Error> {
    let mut key = Zeroizing::new(vec![0; batches.last().map_or(0, |batch| batch.range.end)]);
    for batch in batches {
        let mut attempts = 0..ATTEMPTS;
        while !attempt(&mut key[batch.range.clone()], batch.bound.into(), source)? {
            attempts.next().ok_or_else(|| Error::Random("its bytes are far from uniform".into()))?;
        }
    }
    Ok(std::mem::take(&mut key))
}

/// Stars and bars: sorting w odd words among `bound` even ones cuts those into runs, the absolute values.
fn attempt(exponents: &mut [u8], bound: usize, source: &mut dyn Read) -> Result<bool, Error> {
    let width = exponents.len();
    let mut words = read_words(source, width + bound)?;
    words.iter_mut().enumerate().for_each(|(index, word)| *word = *word & !1 | i32::from(index < width));
    sort(&mut words);
    let ties = words[..width].windows(2).map(|pair| is_zero((pair[0] ^ pair[1]) & !1));
    // Public: a rejected attempt is independent of the one that is kept.
    if ties.fold(Mask::from(false), |any, tie| any | tie).declassify() {
        return Ok(false);
    }

    let signs = read_words(source, 1)?;
    let mut rejected = Mask::from(false);
    let mut zeros = 0i32;
    for (index, exponent) in (0..).zip(exponents) {
        // The even words that have exactly `index` odd ones before them.
        let (_, size) = words.iter().fold((0i32, 0i32), |(bars, size), word| {
            let in_run = is_zero(bars ^ index).word() as i32;
            (bars.wrapping_add(word & 1), size.wrapping_add(!word & 1 & in_run))
        });
        // A zero has two signs, so half are rejected; but every key has w − bound zeros, which are spared.
        let negative = Mask::from_bit((signs[0] >> index) as u64);
        let spared = is_negative(zeros.wrapping_sub(width.saturating_sub(bound) as i32));
        rejected = rejected | is_zero(size) & negative & !spared;
        zeros = zeros.wrapping_sub(is_zero(size).word() as i32);
        *exponent = negate_if(size, negative) as u8;
    }
    // Public, as above.
    Ok(!rejected.declassify())
}

fn read_words(source: &mut dyn Read, count: usize) -> Result<Zeroizing<Vec<i32>>, Error> {
    let bytes = read_secret(source, 4 * count)?;
    Ok(Zeroizing::new(bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect()))
}

/// Insertion sort as a network.
fn sort(words: &mut [i32]) {
    for k in (1..words.len()).flat_map(|end| (0..end).rev()) {
        let disordered = Mask::from_bit(i64::from(words[k + 1]).wrapping_sub(words[k].into()) as u64 >> 63);
        let difference = (words[k] ^ words[k + 1]) & disordered.word() as i32;
        words[k] ^= difference;
        words[k + 1] ^= difference;
    }
}

/// Whether the absolute values in each batch sum to at most its bound.
pub fn within_bounds(batches: &[Batch], key: &[u8]) -> Mask {
    batches.iter().fold(true.into(), |within: Mask, batch| {
        let exponents = key[batch.range.clone()].iter().map(|&byte| i32::from(byte as i8));
        let slack = exponents
            .fold(batch.bound.into(), |slack: i32, e| slack.wrapping_sub(negate_if(e, is_negative(e))));
        within & !is_negative(slack)
    })
}

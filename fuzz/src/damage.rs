//! Valid bytes, damaged: uniform ones would seldom get past the first check.

use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// `valid` after the edits that the rest of the input spells.
pub fn damaged(valid: &[u8], input: &mut Unstructured) -> Result<Vec<u8>> {
    let mut bytes = valid.to_vec();
    while !input.is_empty() && !bytes.is_empty() {
        let (start, value) = (input.choose_index(bytes.len())?, input.arbitrary::<u8>()?);
        let end = input.int_in_range(start..=bytes.len())?;
        match input.int_in_range(0..=15)? {
            0..=5 => bytes[start] ^= 1 << (value % 8),
            6..=8 => bytes[start] = value,
            9..=11 => bytes[start..end].fill(0),
            12 => bytes[start..end].fill(value),
            13 => bytes.copy_within(start..end, usize::from(value).min(start)),
            14 => input.fill_buffer(&mut bytes[start..end])?,
            _ => bytes.resize(start + usize::from(value), 0),
        }
    }
    Ok(bytes)
}

//! Bytes of a fixed length.

use isogenie::circuit::Secret;
use zeroize::Zeroizing;

use super::error::Error;

/// Refuses bytes of another length.
pub fn sized<'a>(what: &'static str, bytes: &'a [u8], expected: usize) -> Result<&'a [u8], Error> {
    if bytes.len() == expected {
        Ok(bytes)
    } else {
        Err(Error::Length { what, expected, found: bytes.len() })
    }
}

/// The `len` bytes that are given, or else as many from the operating system.
pub fn given_or_random(
    what: &'static str,
    given: Option<&[u8]>,
    len: usize,
) -> Result<Secret<Vec<u8>>, Error> {
    Secret::try_new(|| {
        let mut bytes = Zeroizing::new(vec![0; len]);
        match given {
            Some(given) => bytes.copy_from_slice(sized(what, given, len)?),
            None => getrandom::fill(&mut bytes).map_err(|error| Error::Random(error.to_string()))?,
        }
        Ok(std::mem::take(&mut *bytes))
    })
}

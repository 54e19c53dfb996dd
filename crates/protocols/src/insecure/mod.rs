//! SIDH and SIKE are broken: anyone can compute a private key from its public key. Protect nothing with them.
//!
//! They are here as a benchmark, and because their known answers check the fields, the chains and the strategies
//! from outside. The parameter sets are SIKEp434, SIKEp503, SIKEp610 and SIKEp751, and the p736 of "An
//! Alternative Approach for SIDH Arithmetic".

mod basis;
mod comb;
mod error;
pub mod sidh;
pub mod sike;

pub use error::Error;
use zeroize::Zeroizing;

/// Refuses bytes of another length.
fn sized<'a>(what: &'static str, bytes: &'a [u8], expected: usize) -> Result<&'a [u8], Error> {
    if bytes.len() == expected {
        Ok(bytes)
    } else {
        Err(Error::Length { what, expected, found: bytes.len() })
    }
}

/// The `len` bytes that are given, or else as many from the operating system.
fn given_or_random(
    what: &'static str,
    given: Option<&[u8]>,
    len: usize,
) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(vec![0; len]);
    match given {
        Some(given) => bytes.copy_from_slice(sized(what, given, len)?),
        None => getrandom::fill(&mut bytes).map_err(|error| Error::Random(error.to_string()))?,
    }
    Ok(bytes)
}

//! Secret randomness, and the hash of shared values.

use std::io::{self, ErrorKind, Read};

use isogenie::field::memcheck;
use isogenie::{Element, Field};
use shake::digest::{ExtendableOutput, Update, XofReader};
use shake::{Shake256, Shake256Reader};
use zeroize::Zeroizing;

use super::error::Error;

/// The operating system's generator.
pub struct SystemRandom;

impl Read for SystemRandom {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        getrandom::fill(buffer).map(|()| buffer.len()).map_err(|error| io::Error::other(error.to_string()))
    }
}

/// The next `len` bytes of a random source.
pub fn read_secret(source: &mut dyn Read, len: usize) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(vec![0; len]);
    source.read_exact(&mut bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => Error::Random("it ran out of bytes".into()),
        _ => Error::Random(error.to_string()),
    })?;
    memcheck::classify(&mut bytes);
    Ok(bytes)
}

/// `len` bytes of SHAKE-256.
pub fn shake256(message: &[u8], len: usize) -> Zeroizing<Vec<u8>> {
    let mut digest = Zeroizing::new(vec![0; len]);
    Shake256::digest_xof(message, &mut digest);
    digest
}

/// The points and coins of one computation, expanded from a fresh seed. No result depends on them.
pub struct Random(Shake256Reader);

impl Random {
    pub fn new() -> Result<Self, Error> {
        Ok(Random(Shake256::default().chain(&*read_secret(&mut SystemRandom, 32)?).finalize_xof()))
    }

    /// A number below `bound`. Any set of values has its probability up to `bound`/2^64.
    pub fn below(&mut self, bound: u64) -> u64 {
        let mut bytes = [0; 8];
        XofReader::read(&mut self.0, &mut bytes);
        ((u128::from(u64::from_le_bytes(bytes)) * u128::from(bound)) >> 64) as u64
    }

    /// A uniform element of Fp. What is rejected is independent of what is returned.
    pub fn element(&mut self, field: &Field) -> Element {
        let len = field.byte_len();
        let spare = 8 * len as u64 - field.characteristic().bits();
        let mut bytes = Zeroizing::new(vec![0; len]);
        loop {
            XofReader::read(&mut self.0, &mut bytes);
            bytes[len - 1] >>= spare;
            if let Ok(element) = field.from_bytes(&bytes) {
                return element;
            }
        }
    }
}

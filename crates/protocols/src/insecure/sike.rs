//! SIKE is broken: anyone can compute a private key from its public key. Protect nothing with it.
//!
//! Keys and ciphertexts are those of the uncompressed scheme that was submitted to NIST.
//!
//! ```
//! use isogenie_protocols::insecure::sike::Sike;
//!
//! let sike = Sike::new("SIKEp434")?;
//! let (public, private) = sike.keygen(None)?;
//! let (ciphertext, secret) = sike.encapsulate(&public, None)?;
//! assert_eq!(sike.decapsulate(&private, &ciphertext)?, secret);
//! # Ok::<(), isogenie_protocols::insecure::Error>(())
//! ```

use isogenie::Backend;
use isogenie::circuit::Secret;
use isogenie::field::Mask;
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update};
use zeroize::Zeroizing;

use super::bytes::{given_or_random, sized};
use super::error::Error;
use super::sets::Party::{Alice, Bob};
use super::sidh::{PublicKey, Sidh};

/// `len` bytes of SHAKE256 of the concatenated parts.
fn hash(parts: &[&[u8]], len: usize) -> Zeroizing<Vec<u8>> {
    let mut digest = Zeroizing::new(vec![0; len]);
    parts.iter().fold(Shake256::default(), Update::chain).finalize_xof_into(&mut digest);
    digest
}

/// `message` under the pad that a j-invariant gives.
fn masked(message: &[u8], j: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut pad = hash(&[j], message.len());
    pad.iter_mut().zip(message).for_each(|(pad, byte)| *pad ^= byte);
    pad
}

/// The broken SIKE key encapsulation for one parameter set. Its operations take constant time.
#[derive(Debug)]
pub struct Sike(Sidh);

impl From<Sidh> for Sike {
    fn from(sidh: Sidh) -> Self {
        Sike(sidh)
    }
}

impl Sike {
    /// The set with this name, in any letter case, on the default backend.
    pub fn new(name: &str) -> Result<Self, Error> {
        Sike::with_backend(name, None)
    }

    /// [`Sike::new`] on a given backend.
    pub fn with_backend(name: &str, backend: impl Into<Option<Backend>>) -> Result<Self, Error> {
        Sidh::with_backend(name, backend).map(Sike)
    }

    /// The key exchange under it. The owner of a key is Bob.
    pub fn sidh(&self) -> &Sidh {
        &self.0
    }

    /// The bytes of a shared secret, and of a message.
    pub fn secret_len(&self) -> usize {
        self.0.set.message_len
    }

    /// The bytes of a seed.
    pub fn seed_len(&self) -> usize {
        self.secret_len() + self.0.private_key_len(Bob)
    }

    /// The bytes of a private key.
    pub fn private_key_len(&self) -> usize {
        self.seed_len() + self.0.public_key_len()
    }

    /// The bytes of a ciphertext.
    pub fn ciphertext_len(&self) -> usize {
        self.0.public_key_len() + self.secret_len()
    }

    /// A public key and its private key, from `seed` or else from random bytes. A seed is the value s that stands
    /// in for the message of a rejected ciphertext, and then Bob's scalar.
    pub fn keygen(&self, seed: Option<&[u8]>) -> Result<(PublicKey, Zeroizing<Vec<u8>>), Error> {
        given_or_random("the seed", seed, self.seed_len())?.expose(|seed| {
            let (fallback, scalar) = seed.split_at(self.secret_len());
            let (public, scalar) = self.0.keygen(Bob, Some(scalar))?;
            let private = Zeroizing::new([fallback, &scalar, public.as_bytes()].concat());
            Ok((public, private))
        })
    }

    /// A public key from its bytes, if its points are a basis.
    pub fn public_key(&self, bytes: &[u8]) -> Result<PublicKey, Error> {
        self.0.public_key(Bob, bytes)
    }

    /// A ciphertext and the shared secret in it, from `message` or else from random bytes.
    pub fn encapsulate(
        &self,
        public: &PublicKey,
        message: Option<&[u8]>,
    ) -> Result<(Vec<u8>, Zeroizing<Vec<u8>>), Error> {
        given_or_random("the message", message, self.secret_len())?.expose(|message| {
            let scalar = self.ephemeral(message, public.as_bytes());
            let padded = masked(message, &self.0.exchange(Alice, &scalar, public)?);
            let ciphertext = [&self.0.images(Alice, &scalar)?[..], &padded].concat();
            let secret = hash(&[message, &ciphertext], self.secret_len());
            Ok((ciphertext, secret))
        })
    }

    /// The shared secret in a ciphertext. One that encapsulation did not make gives the hash of s and itself,
    /// with no error; only a wrong length or a number that is not below p is refused.
    pub fn decapsulate(&self, private: &[u8], ciphertext: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        let (seed, public) =
            sized("the private key", private, self.private_key_len())?.split_at(self.seed_len());
        let (images, padded) =
            sized("the ciphertext", ciphertext, self.ciphertext_len())?.split_at(public.len());
        self.0.decode("the private key", public)?;
        Secret::new(|| seed.to_vec()).expose(|seed| {
            let (fallback, scalar) = seed.split_at(self.secret_len());
            let mut message =
                masked(padded, &self.0.invariant(Bob, scalar, &self.0.decode("the ciphertext", images)?)?);
            let again = Zeroizing::new(self.0.images(Alice, &self.ephemeral(&message, public))?);
            let difference = again.iter().zip(images).fold(0, |any, (a, b)| any | (a ^ b));
            let rejected = (!Mask::is_zero(difference.into())).word() as u8;
            message.iter_mut().zip(fallback).for_each(|(byte, other)| *byte ^= (*byte ^ other) & rejected);
            Ok(hash(&[&message, ciphertext], self.secret_len()))
        })
    }

    /// Alice's scalar for a message.
    fn ephemeral(&self, message: &[u8], public: &[u8]) -> Zeroizing<Vec<u8>> {
        self.0.truncated(Alice, hash(&[message, public], self.0.private_key_len(Alice)))
    }
}

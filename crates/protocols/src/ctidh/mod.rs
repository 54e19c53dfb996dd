//! CTIDH: constant-time key exchange on the CSIDH group action, with the keys and shared values of highctidh.
//!
//! The quantum security of the 511- and 512-bit sets is disputed, and nothing here is audited.
//!
//! ```
//! use isogenie_protocols::ctidh::Ctidh;
//!
//! let scheme = Ctidh::new("ctidh-511")?;
//! let (alice, bob) = (scheme.generate()?, scheme.generate()?);
//! let received = scheme.public_key(&bob.public_key()?.to_bytes())?;
//! assert_eq!(alice.exchange(&received)?, bob.exchange(&alice.public_key()?)?);
//! # Ok::<(), isogenie_protocols::ctidh::Error>(())
//! ```

mod action;
mod batch;
mod exponents;
mod sets;
mod strategy;

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use batch::Batch;
use isogenie::plan::named;
use isogenie::{Backend, BigUint, Element};
use sets::SETS;
use zeroize::{ZeroizeOnDrop, Zeroizing};

pub use crate::class_group::Error;
use crate::class_group::{Curves, SystemRandom, named_primes, shake256};

/// The public keys that [`PrivateKey::act_many`] computes together.
#[doc(hidden)]
pub const LOCKSTEP: usize = 8;

/// A parameter set. It compiles its formulas on first use, so keep it; clones and threads share them.
#[derive(Clone)]
pub struct Ctidh(Arc<Parameters>);

struct Parameters {
    name: &'static str,
    curves: Curves,
    batches: Vec<Batch>,
    strategies: strategy::Strategies,
    /// R = 256ⁿ for keys of n bytes, which hold A·R; and 1/R.
    radix: [Element; 2],
}

/// One exponent for each prime. It is wiped on drop.
#[derive(Clone)]
pub struct PrivateKey {
    scheme: Ctidh,
    exponents: Zeroizing<Vec<u8>>,
}

/// A supersingular curve. It is wiped on drop, since [`PrivateKey::act`] may make a secret one.
#[derive(Clone)]
pub struct PublicKey {
    scheme: Ctidh,
    coefficient: Zeroizing<Element>,
}

impl Ctidh {
    /// `ctidh-511`, `ctidh-512`, `ctidh-1024` or `ctidh-2048`, on the default backend.
    pub fn new(name: &str) -> Result<Self, Error> {
        Ctidh::with_backend(name, None)
    }

    /// [`Ctidh::new`] on a given backend.
    pub fn with_backend(name: &str, backend: impl Into<Option<Backend>>) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet {
            name: name.into(),
            known: SETS.each_ref().map(|set| set.name).join(", "),
        })?;
        let curves = Curves::new(named_primes(set.name), 4u32.into(), backend.into())?;
        let mut end = 0;
        let batch = |(index, (&size, &bound)): (usize, (&u8, &u8))| {
            end += usize::from(size);
            Batch::new(index, &curves.primes, end - usize::from(size)..end, bound)
        };
        let batches = set.sizes.iter().zip(set.bounds).enumerate().map(batch).collect();
        let radix = curves.field.element(BigUint::from(1u32) << (8 * curves.field.byte_len()));
        let radix = [radix.clone(), radix.invert_vartime()];
        Ok(Ctidh(Arc::new(Parameters {
            name: set.name,
            curves,
            batches,
            strategies: Default::default(),
            radix,
        })))
    }

    /// The set's name.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The backend.
    pub fn backend(&self) -> Backend {
        self.0.curves.field.backend()
    }

    /// The bytes of a private key.
    pub fn private_key_len(&self) -> usize {
        self.0.curves.primes.len()
    }

    /// The bytes of a public key, and of a shared secret.
    pub fn public_key_len(&self) -> usize {
        self.0.curves.field.byte_len()
    }

    /// A uniform private key from the operating system's generator.
    pub fn generate(&self) -> Result<PrivateKey, Error> {
        self.generate_from(SystemRandom)
    }

    /// The private key that highctidh draws from this stream of secret uniform bytes.
    pub fn generate_from(&self, mut source: impl Read) -> Result<PrivateKey, Error> {
        Ok(PrivateKey { scheme: self.clone(), exponents: exponents::generate(&self.0.batches, &mut source)? })
    }

    /// Decodes a private key: one signed byte for each prime.
    pub fn private_key(&self, bytes: &[u8]) -> Result<PrivateKey, Error> {
        if bytes.len() != self.private_key_len() {
            return Err(Error::Length {
                what: "private",
                expected: self.private_key_len(),
                found: bytes.len(),
            });
        }
        // Public: it is set for every valid key.
        if !exponents::within_bounds(&self.0.batches, bytes).declassify() {
            return Err(Error::OutOfBounds);
        }
        Ok(PrivateKey { scheme: self.clone(), exponents: Zeroizing::new(bytes.to_vec()) })
    }

    /// Decodes a public key, which must be a supersingular curve other than the base curve.
    pub fn public_key(&self, bytes: &[u8]) -> Result<PublicKey, Error> {
        Ok(self.curve(self.0.curves.decode(bytes, &self.0.radix[1])?))
    }

    fn curve(&self, coefficient: Element) -> PublicKey {
        PublicKey { scheme: self.clone(), coefficient: Zeroizing::new(coefficient) }
    }
}

impl PrivateKey {
    /// One signed byte for each prime.
    pub fn as_bytes(&self) -> &[u8] {
        &self.exponents
    }

    /// Its parameter set.
    pub fn scheme(&self) -> &Ctidh {
        &self.scheme
    }

    /// The action on the base curve. Like every action, it draws points from the operating system's generator.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        self.act(&self.scheme.curve(self.scheme.0.curves.field.zero()))
    }

    /// The raw action, highctidh's `blind`.
    pub fn act(&self, key: &PublicKey) -> Result<PublicKey, Error> {
        Ok(self.act_many(std::slice::from_ref(key))?.swap_remove(0))
    }

    /// The action on each key. Eight of them at a time share the lanes.
    pub fn act_many(&self, keys: &[PublicKey]) -> Result<Vec<PublicKey>, Error> {
        let Parameters { name, curves, .. } = &*self.scheme.0;
        let own = |key: &PublicKey| match key.scheme.name() {
            other if other != *name => Err(Error::DifferentSets(name.to_string(), other.into())),
            _ => Ok(curves.field.coerce(&key.coefficient).map_err(isogenie::Error::from)?),
        };
        let coefficients = Zeroizing::new(keys.iter().map(own).collect::<Result<Vec<_>, Error>>()?);
        let mut results = Vec::with_capacity(keys.len());
        for group in coefficients.chunks(LOCKSTEP) {
            let reached = action::act(&self.scheme.0, &self.exponents, group)?;
            results.extend(reached.into_iter().map(|coefficient| self.scheme.curve(coefficient)));
        }
        Ok(results)
    }

    /// The shared secret, highctidh's `dh`: SHAKE-256 of the raw action, as long as a public key.
    pub fn exchange(&self, key: &PublicKey) -> Result<Zeroizing<Vec<u8>>, Error> {
        let shared = Zeroizing::new(self.act(key)?.to_bytes());
        Ok(shake256(&shared, shared.len()))
    }
}

impl ZeroizeOnDrop for PrivateKey {}

impl PublicKey {
    /// A·256ⁿ mod p in n bytes, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        Zeroizing::new(&*self.coefficient * &self.scheme.0.radix[0]).to_bytes()
    }

    /// Its parameter set.
    pub fn scheme(&self) -> &Ctidh {
        &self.scheme
    }
}

/// The same curve in the same set. Only the answer is made public.
impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.scheme.name() == other.scheme.name() && self.coefficient == other.coefficient
    }
}

impl Eq for PublicKey {}

impl fmt::Debug for Ctidh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on {}", self.name(), self.backend())
    }
}

/// Shows nothing of the key.
impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} private key>", self.scheme.name())
    }
}

/// Shows nothing of the curve, which may be a shared value.
impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} public key>", self.scheme.name())
    }
}

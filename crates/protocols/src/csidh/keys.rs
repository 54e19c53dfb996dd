//! The constant-time key exchange.

use std::fmt;
use std::io::Read;

use isogenie::{BigUint, Element, Monitor, MontgomeryCurve};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Csidh, Error};
use crate::class_group::{SystemRandom, read_secret, shake256};

/// The bytes of a shared secret.
const SECRET_LEN: usize = 32;

/// One exponent for each prime. It is wiped on drop.
#[derive(Clone)]
pub struct PrivateKey {
    scheme: Csidh,
    exponents: Zeroizing<Vec<i32>>,
}

/// A supersingular curve. It is wiped on drop, since [`PrivateKey::act`] may make a secret one.
#[derive(Clone)]
pub struct PublicKey {
    scheme: Csidh,
    coefficient: Zeroizing<Element>,
}

impl Csidh {
    /// A uniform private key from the operating system's generator.
    pub fn generate(&self) -> Result<PrivateKey, Error> {
        self.generate_from(SystemRandom)
    }

    /// A private key from a stream of secret uniform bytes, of which it takes eight for each prime.
    pub fn generate_from(&self, mut source: impl Read) -> Result<PrivateKey, Error> {
        let bounds = self.bounds().ok_or(Error::NoBounds)?;
        let bytes = read_secret(&mut source, 8 * bounds.len())?;
        let exponent = |(&bound, &word)| self.style().exponent(bound, u64::from_le_bytes(word));
        let exponents = Zeroizing::new(bounds.iter().zip(bytes.as_chunks().0).map(exponent).collect());
        Ok(PrivateKey { scheme: self.clone(), exponents })
    }

    /// The private key with these exponents, which must suit the style and the bounds.
    pub fn private_key_from_exponents(&self, exponents: &[i32]) -> Result<PrivateKey, Error> {
        self.check_count("exponents", exponents.len())?;
        self.style().check(self.bounds().ok_or(Error::NoBounds)?, exponents)?;
        Ok(PrivateKey { scheme: self.clone(), exponents: Zeroizing::new(exponents.to_vec()) })
    }

    /// Decodes a private key: one signed byte for each prime.
    pub fn private_key(&self, bytes: &[u8]) -> Result<PrivateKey, Error> {
        if bytes.len() != self.primes().len() {
            return Err(Error::Length { what: "private", expected: self.primes().len(), found: bytes.len() });
        }
        let exponents: Vec<i32> = bytes.iter().map(|&byte| (byte as i8).into()).collect();
        self.private_key_from_exponents(&Zeroizing::new(exponents))
    }

    /// Decodes a public key, which must be a supersingular curve other than the base curve.
    pub fn public_key(&self, bytes: &[u8]) -> Result<PublicKey, Error> {
        Ok(self.curve(self.0.curves.decode(bytes, &self.field().one())?))
    }

    /// The curve A = 0, from which public keys are reached.
    pub fn base_curve(&self) -> PublicKey {
        self.curve(self.field().zero())
    }

    fn curve(&self, coefficient: Element) -> PublicKey {
        PublicKey { scheme: self.clone(), coefficient: Zeroizing::new(coefficient) }
    }
}

impl PrivateKey {
    /// One signed byte for each prime.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.exponents.iter().map(|&exponent| exponent as u8).collect())
    }

    /// The exponents.
    pub fn exponents(&self) -> &[i32] {
        &self.exponents
    }

    /// Its parameters.
    pub fn scheme(&self) -> &Csidh {
        &self.scheme
    }

    /// The action on the base curve. Like every action, it draws points from the operating system's generator.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        self.act(&self.scheme.base_curve(), None)
    }

    /// The raw action. A monitor can stop it, since it takes many seconds in the largest fields.
    pub fn act(&self, key: &PublicKey, monitor: Option<&dyn Monitor>) -> Result<PublicKey, Error> {
        let (scheme, field) = (&self.scheme, self.scheme.field());
        let coefficient = field.coerce(&key.coefficient);
        let coefficient =
            coefficient.map_err(|_| Error::DifferentSets(scheme.to_string(), key.scheme.to_string()))?;
        let counts = scheme.bounds().ok_or(Error::NoBounds)?.iter().map(|&bound| bound.into()).collect();
        let action = scheme.action(Some(scheme.style()), monitor);
        Ok(scheme.curve(action.run(MontgomeryCurve::new(&coefficient)?, &self.exponents, counts)?))
    }

    /// The shared secret: 32 bytes of SHAKE-256 of the raw action's bytes.
    pub fn exchange(
        &self,
        key: &PublicKey,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        Ok(shake256(&Zeroizing::new(self.act(key, monitor)?.to_bytes()), SECRET_LEN))
    }
}

impl ZeroizeOnDrop for PrivateKey {}

impl PublicKey {
    /// A, little-endian, in as many bytes as p takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.coefficient.to_bytes()
    }

    /// Its parameters.
    pub fn scheme(&self) -> &Csidh {
        &self.scheme
    }

    /// A.
    pub fn coefficient_vartime(&self) -> BigUint {
        self.coefficient.coefficients().swap_remove(0)
    }
}

/// The same curve over the same field. Only the answer is made public.
impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.coefficient == other.coefficient
    }
}

impl Eq for PublicKey {}

/// Shows nothing of the key.
impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} private key>", self.scheme)
    }
}

/// Shows nothing of the curve, which may be a shared value.
impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} public key>", self.scheme)
    }
}

//! SIDH is broken: anyone can compute a private key from its public key. Protect nothing with it.
//!
//! ```
//! use isogenie_protocols::insecure::sidh::{Party, Sidh};
//!
//! let sidh = Sidh::new("SIKEp434")?;
//! let (alice_public, alice_secret) = sidh.keygen(Party::Alice, None)?;
//! let (bob_public, bob_secret) = sidh.keygen(Party::Bob, None)?;
//! let received = sidh.public_key(Party::Bob, bob_public.as_bytes())?;
//! assert_eq!(
//!     sidh.exchange(Party::Alice, &alice_secret, &received)?,
//!     sidh.exchange(Party::Bob, &bob_secret, &alice_public)?,
//! );
//! # Ok::<(), isogenie_protocols::insecure::Error>(())
//! ```

use std::fmt;

use isogenie::field::wipe_scratch;
use isogenie::smooth::{Plan, ladder};
use isogenie::{Backend, Element, Field, MontgomeryCurve};
use zeroize::Zeroizing;

use super::basis::{Basis, Torsion, abscissas, curve_through};
use super::comb::Comb;
use super::{Error, given_or_random, sized};

/// A named prime, the exponents of Alice's and Bob's degrees, and the bytes of SIKE's messages and secrets.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub name: &'static str,
    exponents: [u32; 2],
    pub message_len: usize,
}

/// With p736 = 2^361·3^236 − 1, Alice leaves out one factor 2, as in its paper.
pub(super) const SETS: [Set; 5] = [
    Set { name: "SIKEp434", exponents: [216, 137], message_len: 16 },
    Set { name: "SIKEp503", exponents: [250, 159], message_len: 24 },
    Set { name: "SIKEp610", exponents: [305, 192], message_len: 24 },
    Set { name: "SIKEp751", exponents: [372, 239], message_len: 32 },
    Set { name: "p736", exponents: [360, 236], message_len: 32 },
];

/// One of the two sides of the exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    /// Walks an isogeny whose degree is a power of 2.
    Alice,
    /// Walks an isogeny whose degree is a power of 3.
    Bob,
}

impl Party {
    /// The other one.
    pub fn other(self) -> Party {
        if self == Party::Alice { Party::Bob } else { Party::Alice }
    }
}

/// What one party computes with.
struct Side {
    torsion: Torsion,
    /// A scalar is below 2^`bits`, the largest power of 2 that is at most the degree.
    bits: usize,
    basis: Basis,
    comb: Comb,
    /// The chain that maps the other party's basis, and the one that maps nothing.
    plans: [Plan; 2],
}

/// A public key whose points are known to be a basis: the abscissas of the images of the other party's P, Q and
/// P − Q.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey {
    owner: (&'static str, Party),
    bytes: Vec<u8>,
}

impl PublicKey {
    /// Three elements of Fp², each as its real and then its imaginary part, little-endian.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The broken SIDH key exchange for one parameter set. Its operations take constant time.
pub struct Sidh {
    pub(super) set: Set,
    start: MontgomeryCurve,
    sides: [Side; 2],
}

impl Sidh {
    /// The set with this name, in any letter case, on the default backend.
    pub fn new(name: &str) -> Result<Self, Error> {
        Sidh::with_backend(name, None)
    }

    /// [`Sidh::new`] on a given backend.
    pub fn with_backend(name: &str, backend: impl Into<Option<Backend>>) -> Result<Self, Error> {
        let set = SETS.iter().find(|set| set.name.eq_ignore_ascii_case(name.trim()));
        let set = set.ok_or_else(|| Error::UnknownSet(name.into()))?;
        Sidh::with_field(&Field::builder(set.name).quadratic().backend(backend).build()?)
    }

    /// The set over this field, which must be Fp(i) with i² = −1 for one of the sets' primes.
    #[doc(hidden)]
    pub fn with_field(field: &Field) -> Result<Self, Error> {
        let p = field.characteristic();
        let fits = |set: &Set| {
            isogenie::plan::expression::parse(set.name).is_ok_and(|prime| prime.magnitude() == p)
                && field.nonresidue() == Some(&(p - 1u32))
        };
        let set = SETS.into_iter().find(fits).ok_or_else(|| Error::UnknownSet(field.to_string()))?;
        let start = MontgomeryCurve::new(&field.element(6))?;
        let side = |prime, exponent| -> Result<_, Error> {
            let torsion = Torsion { prime, exponent };
            let (bits, plan) =
                (torsion.order().bits() as usize - 1, |points| Plan::new(field, torsion.order(), points));
            let generators = torsion.public_basis(&start)?;
            let (basis, comb) = (abscissas(&generators)?, Comb::new(&generators, bits)?);
            Ok(Side { torsion, bits, basis, comb, plans: [plan(3)?, plan(0)?] })
        };
        let sides = [side(2, set.exponents[0])?, side(3, set.exponents[1])?];
        Ok(Sidh { set, start, sides })
    }

    /// The name of the parameter set.
    pub fn name(&self) -> &'static str {
        self.set.name
    }

    /// Fp².
    pub fn field(&self) -> &Field {
        self.start.field()
    }

    /// The abscissas of P, Q and P − Q on y² = x³ + 6x² + x. The party's kernel is generated by P + n·Q.
    pub fn basis(&self, party: Party) -> [&Element; 3] {
        self.side(party).basis.each_ref().map(|[x, _]| x)
    }

    /// The bytes of a party's private key.
    pub fn private_key_len(&self, party: Party) -> usize {
        self.side(party).bits.div_ceil(8)
    }

    /// The bytes of a public key.
    pub fn public_key_len(&self) -> usize {
        3 * self.field().byte_len()
    }

    /// A public key and its private key, which is the scalar n, little-endian: `seed` or else random bytes,
    /// with the bits cleared that n does not have.
    pub fn keygen(
        &self,
        party: Party,
        seed: Option<&[u8]>,
    ) -> Result<(PublicKey, Zeroizing<Vec<u8>>), Error> {
        let mut secret = given_or_random("the seed", seed, self.private_key_len(party))?;
        self.truncate(party, &mut secret);
        Ok((PublicKey { owner: (self.set.name, party), bytes: self.images(party, &secret)? }, secret))
    }

    /// A public key of `party`, if its points are a basis of the other party's torsion.
    pub fn public_key(&self, party: Party, bytes: &[u8]) -> Result<PublicKey, Error> {
        let points = self.decode("the public key", bytes)?;
        if !self.side(party.other()).torsion.has_basis(&curve_through(&points), &points) {
            return Err(Error::NotABasis(party));
        }
        Ok(PublicKey { owner: (self.set.name, party), bytes: bytes.to_vec() })
    }

    /// The j-invariant that both parties reach, from `party`'s private key and the other's public key.
    pub fn exchange(
        &self,
        party: Party,
        secret: &[u8],
        other: &PublicKey,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        if other.owner != (self.set.name, party.other()) {
            return Err(Error::WrongKey(party));
        }
        self.invariant(party, secret, &self.decode("the public key", &other.bytes)?)
    }

    fn side(&self, party: Party) -> &Side {
        &self.sides[party as usize]
    }

    /// Reduces the bytes of a private key modulo 2^bits.
    pub(super) fn truncate(&self, party: Party, secret: &mut [u8]) {
        let spare = 8 * secret.len() - self.side(party).bits;
        secret[secret.len() - 1] &= 0xff >> spare;
    }

    fn limbs(&self, party: Party, secret: &[u8]) -> Result<Zeroizing<Vec<u64>>, Error> {
        let (bits, len) = (self.side(party).bits, self.private_key_len(party));
        // Public: these bits are clear in every private key.
        if u32::from(sized("the private key", secret, len)?[len - 1]) >> (bits - 8 * (len - 1)) != 0 {
            return Err(Error::ScalarTooLarge(bits));
        }
        let limb = |bytes: &[u8]| bytes.iter().rev().fold(0, |limb, &byte| limb << 8 | u64::from(byte));
        Ok(Zeroizing::new(secret.chunks(8).map(limb).collect()))
    }

    pub(super) fn decode(&self, what: &'static str, bytes: &[u8]) -> Result<Basis, Error> {
        let (field, bytes) = (self.field(), sized(what, bytes, self.public_key_len())?);
        let point = |index: usize| {
            let x = field.from_bytes(&bytes[index * field.byte_len()..][..field.byte_len()]);
            x.map(|x| [x, field.one()]).map_err(|_| Error::NotCanonical(what))
        };
        Ok([point(0)?, point(1)?, point(2)?])
    }

    /// The bytes of a public key.
    pub(super) fn images(&self, party: Party, secret: &[u8]) -> Result<Vec<u8>, Error> {
        let side = self.side(party);
        let kernel = Zeroizing::new(side.comb.sum(&self.limbs(party, secret)?));
        let results = side.plans[0].walk(self.start.edwards(), &kernel, &self.side(party.other()).basis);
        let results = Zeroizing::new(results?);
        let mut inverses = Zeroizing::new(results[1..].iter().map(|[_, z]| z.clone()).collect::<Vec<_>>());
        self.field().invert_all(&mut inverses);
        wipe_scratch();
        Ok(results[1..]
            .iter()
            .zip(&*inverses)
            .flat_map(|([x, _], inverse)| (x * inverse).to_bytes())
            .collect())
    }

    /// The bytes of j. For points that are no basis they are meaningless, and take the same time.
    pub(super) fn invariant(
        &self,
        party: Party,
        secret: &[u8],
        points: &Basis,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let (side, curve) = (self.side(party), curve_through(points));
        let kernel =
            Zeroizing::new(ladder(&curve, points.each_ref(), &self.limbs(party, secret)?, side.bits));
        let [mut a, mut d] = side.plans[1].walk(&curve, &kernel, &[])?.swap_remove(0);
        // A refusal of the singular curve would tell something of the secret to whoever chose the points.
        let singular = a.is_zero() | d.is_zero() | a.equals(&d);
        a.assign_if(&self.start.edwards()[0], singular);
        d.assign_if(&self.start.edwards()[1], singular);
        let j = Zeroizing::new(MontgomeryCurve::from_edwards([a, d])?.j_invariant());
        wipe_scratch();
        Ok(Zeroizing::new(j.to_bytes()))
    }
}

impl fmt::Debug for Sidh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on {}", self.name(), self.field().backend())
    }
}

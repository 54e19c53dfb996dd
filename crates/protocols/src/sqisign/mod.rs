//! Verification of SQIsign 3.0 signatures, at the three security levels.
//!
//! A signature describes an isogeny from the challenge curve to a commitment curve, inside a
//! (2^e, 2^e)-isogeny. Verifying recomputes both curves and hashes the commitment. All of that is public, so
//! nothing here is constant-time. Signatures are malleable: do not use one as an identifier.
//!
//! ```
//! use isogenie_protocols::sqisign::{Rejection, SqiSign};
//!
//! let scheme = SqiSign::new("sqisign3-1")?;
//! let key = scheme.verifying_key(&[7; 83])?;
//! let verdict = key.verify_bytes(b"message", &[0; 148]);
//! assert_eq!(verdict, Err(Rejection::Version2 { what: "signature", length: 148 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod basis;
mod combination;
mod encoding;
mod error;
mod sets;
mod verify;

use std::fmt;
use std::sync::Arc;

use isogenie::plan::named;
use isogenie::smooth::Plan;
use isogenie::{Backend, BigUint, Field};

use self::encoding::HintedCurve;
pub use self::error::{Error, Rejection};
use self::sets::{SETS, Set};

/// A parameter set. It compiles its formulas on first use, so keep it. Cloning is cheap, and threads may share it.
#[derive(Clone)]
pub struct SqiSign(Arc<Parameters>);

struct Parameters {
    set: &'static Set,
    field: Field,
    /// The challenge isogeny, with one image.
    challenge: Plan,
}

impl SqiSign {
    /// `sqisign3-1`, `sqisign3-3` or `sqisign3-5`, on the default backend.
    pub fn new(name: &str) -> Result<Self, Error> {
        SqiSign::with_backend(name, None)
    }

    /// [`SqiSign::new`] on a backend.
    pub fn with_backend(name: &str, backend: impl Into<Option<Backend>>) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet(name.into()))?;
        let field =
            Field::builder(set.name).quadratic().backend(backend).build().map_err(isogenie::Error::from)?;
        let challenge = Plan::new(&field, BigUint::from(1u32) << set.security, 1)?;
        Ok(SqiSign(Arc::new(Parameters { set, field, challenge })))
    }

    /// The set's name.
    pub fn name(&self) -> &'static str {
        self.0.set.name
    }

    /// The bytes of a public key.
    pub fn public_key_len(&self) -> usize {
        self.0.set.key_len()
    }

    /// The bytes of a signature.
    pub fn signature_len(&self) -> usize {
        self.0.set.signature_len()
    }

    /// Decodes a public key. Whether its curve is supersingular shows only when a signature is verified.
    pub fn verifying_key(&self, bytes: &[u8]) -> Result<VerifyingKey, Rejection> {
        let curve = encoding::key(&self.0, bytes)?;
        Ok(VerifyingKey { scheme: self.clone(), bytes: bytes.into(), curve })
    }
}

impl fmt::Debug for SqiSign {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("SqiSign").field(&self.name()).finish()
    }
}

/// A public key.
#[derive(Clone, Debug)]
pub struct VerifyingKey {
    scheme: SqiSign,
    bytes: Box<[u8]>,
    curve: HintedCurve,
}

impl VerifyingKey {
    /// Accepts a signature, or says why not. Any bytes take a bounded time.
    pub fn verify_bytes(&self, message: &[u8], signature: &[u8]) -> Result<(), Rejection> {
        verify::verify(self, message, &encoding::signature(&self.scheme.0, signature)?)
    }
}

impl AsRef<[u8]> for VerifyingKey {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Bytes with the length of a signature of some level, for the traits of the `signature` crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(Box<[u8]>);

impl TryFrom<&[u8]> for Signature {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> Result<Self, signature::Error> {
        let known = SETS.iter().any(|set| set.signature_len() == bytes.len());
        if known { Ok(Signature(bytes.into())) } else { Err(signature::Error::new()) }
    }
}

impl From<Signature> for Box<[u8]> {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}

impl signature::SignatureEncoding for Signature {
    type Repr = Box<[u8]>;
}

/// The source of an error is its [`Rejection`].
impl signature::Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        self.verify_bytes(message, &signature.0).map_err(signature::Error::from_source)
    }
}

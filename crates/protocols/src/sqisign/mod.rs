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
mod challenge;
mod combination;
mod encoding;
mod error;
mod parameters;
mod scheme;
mod sets;
mod verify;

pub use error::{Error, Rejection};
pub use scheme::{Signature, SqiSign, VerifyingKey};

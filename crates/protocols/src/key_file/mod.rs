//! Key files, as the command line reads and writes them.
//!
//! A private key of CTIDH is a label such as `ctidh-512 private key v1`, and then the key in hexadecimal. Any key or
//! signature may also be bare hexadecimal or raw bytes. Text may be UTF-8, UTF-16 or UTF-32, with or without a byte
//! order mark, in either letter case and with any white space.
//!
//! Reading and writing are not constant-time. No message quotes a file.
//!
//! ```
//! use isogenie_protocols::key_file;
//!
//! let contents = format!("ctidh-511 private key v1\r\n{}\r\n", "00".repeat(74));
//! let key = key_file::read_private_key(contents.as_bytes(), None, None)?;
//! assert_eq!(key.scheme().name(), "ctidh-511");
//! # Ok::<(), key_file::Error>(())
//! ```

mod create;
mod error;
mod text;

use std::fmt::Write;
use std::path::Path;

pub use error::Error;
use isogenie::Backend;
use isogenie::circuit::Secret;
use zeroize::Zeroizing;

use crate::ctidh::{Ctidh, PrivateKey, PublicKey};

/// The set of a private key that names none.
const DEFAULT_SET: &str = "ctidh-512";

/// The bytes that a file spells in hexadecimal, or else its raw ones. `what` names it in an error.
pub fn read_bytes(what: &str, contents: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    Secret::new(|| text::decode(contents)).expose(|text| text::bytes(what, contents, text))
}

/// The private key in a file. Its set is `name`, which a label must agree with; or else the label's; or `ctidh-512`.
pub fn read_private_key(
    contents: &[u8],
    name: Option<&str>,
    backend: Option<Backend>,
) -> Result<PrivateKey, Error> {
    Secret::new(|| text::decode(contents)).expose(|text| {
        let label = text::label(text);
        // A label without a version means the first.
        if let Some(version) = label.and_then(|label| label.version).filter(|&version| version != "1") {
            return Err(Error::Version(version.into()));
        }
        let labelled = label.map(|label| label.set);
        let scheme = Ctidh::with_backend(name.or(labelled).unwrap_or(DEFAULT_SET), backend)?;
        if let Some(other) = labelled.filter(|set| !set.eq_ignore_ascii_case(scheme.name())) {
            return Err(Error::OtherSet { found: other.to_ascii_lowercase(), expected: scheme.name() });
        }
        let digits = label.map_or(text.as_str(), |label| label.rest);
        Ok(scheme.private_key(&text::bytes("private key", contents, digits)?)?)
    })
}

/// The public key in a file, validated.
pub fn read_public_key(contents: &[u8], scheme: &Ctidh) -> Result<PublicKey, Error> {
    Secret::new(|| text::decode(contents)).expose(|text| match text::label(text) {
        Some(_) => Err(Error::NotPublic),
        None => Ok(scheme.public_key(&text::bytes("public key", contents, text)?)?),
    })
}

/// Writes a private key to a new file, whole or not at all, and on Unix for its owner only. An existing file is never
/// replaced. The file system must have hard links.
pub fn write_private_key(path: impl AsRef<Path>, key: &PrivateKey) -> Result<(), Error> {
    let label = format!("{} private key v1\n", key.scheme().name());
    let contents = Secret::new(|| {
        // It has its final size, so that growing leaves no copy behind.
        let mut contents = String::with_capacity(label.len() + 2 * key.as_bytes().len() + 1);
        contents.push_str(&label);
        key.as_bytes().iter().for_each(|byte| _ = write!(contents, "{byte:02x}"));
        contents + "\n"
    });
    contents.expose(|contents| create::create(path.as_ref(), contents.as_bytes()))
}

//! Makes a new file, whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::error::Error;

/// Fills a temporary file beside `path`, and links it there. Unlike a rename, a link never replaces a file.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let failed = |source: io::Error| Error::Create { path: path.into(), source };
    let suffix = getrandom::u64().map_err(|error| failed(io::Error::other(error.to_string())))?;
    let temporary = path.with_file_name(format!(".isogenie-{suffix:016x}"));
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&temporary).map_err(failed)?;
    let written = file.write_all(contents).and_then(|()| file.sync_all());
    drop(file);
    let linked = written.and_then(|()| fs::hard_link(&temporary, path));
    match linked.and(fs::remove_file(&temporary)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Error::Exists(path.into())),
        outcome => outcome.map_err(failed),
    }
}

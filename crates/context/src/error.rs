//! Why a context stopped or refused work.

/// The monitor stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the computation was interrupted")]
pub struct Interrupted;

/// Why a context refused work before it began.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("this needs about {} MB, above the memory limit of {} MB", needed >> 20, limit >> 20)]
    MemoryLimit { needed: u64, limit: u64 },
    #[error("the number of threads must be from 1 to {limit}, not {0}", limit = crate::MAX_THREADS)]
    Threads(usize),
    #[error("could not start threads: {0}")]
    ThreadStart(String),
}

//! Lets a caller stop loops that take no monitor: ladders, powers, pairings and the primality test.
//!
//! When the hook runs depends on the clock and on the loops' lengths, never on the values in them.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::{Field, wipe_scratch};

const INTERVAL: Duration = Duration::from_millis(100);

/// The hook, and when it is due once a loop has polled.
type Watch = Option<(fn(), Option<Instant>)>;

thread_local! {
    static WATCH: Cell<Watch> = const { Cell::new(None) };
}

/// Does `work`, whose long loops on this thread call `hook` ten times a second. The hook stops them by unwinding.
pub fn watched<T>(hook: fn(), work: impl FnOnce() -> T) -> T {
    struct Restore(Watch);
    impl Drop for Restore {
        fn drop(&mut self) {
            WATCH.set(self.0);
            if std::thread::panicking() {
                wipe_scratch();
            }
        }
    }
    let _outer = Restore(WATCH.replace(Some((hook, None))));
    work()
}

/// Calls the hook if it is due. The caller must hold no lock.
#[cold]
pub fn poll() {
    let Some((hook, due)) = WATCH.get() else { return };
    let now = Instant::now();
    if due.is_none_or(|due| due <= now) {
        WATCH.set(Some((hook, Some(now + INTERVAL))));
        if due.is_some() {
            hook();
        }
    }
}

/// [`poll`] at some steps of a loop on values of this many words; at none if both are small.
#[inline]
pub(crate) fn checkpoint(step: usize, words: usize) {
    if step.is_multiple_of(16) && (step >= 2048 || words > 16) {
        poll();
    }
}

impl Field {
    /// Marks a step, of a few products, of a loop that may be long. The steps count up from 0 or down to it.
    #[inline]
    #[doc(hidden)]
    pub fn checkpoint(&self, step: usize) {
        checkpoint(step, self.scalar_engine().words);
    }
}

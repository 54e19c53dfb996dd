//! Fork-join parallelism, progress and cancellation for long computations.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use isogenie_context::ForkJoin;
use isogenie_field::{Program, Slice, Vector};

use crate::{Error, Monitor};

pub(crate) const MAX_THREADS: usize = 1024;

/// The work between two calls of the monitor, as a power of two of cycles.
const REPORT: u32 = 26;

/// What a cancelled computation unwinds with, up to [`Workers::start`].
struct Cancelled;

pub(crate) struct Workers<'a> {
    /// Whether this thread belongs to the computation's pool; if so, the starting thread does the reporting.
    parallel: bool,
    monitor: Option<&'a dyn Monitor>,
    total: f64,
    done: AtomicU64,
    cancelled: AtomicBool,
    /// Where a serial run notes its forks and its products, to predict parallel ones.
    recording: Option<&'a Mutex<ForkJoin>>,
}

impl<'a> Workers<'a> {
    pub fn serial() -> Self {
        Workers {
            parallel: false,
            monitor: None,
            total: 1.0,
            done: 0.into(),
            cancelled: false.into(),
            recording: None,
        }
    }

    pub fn recording(record: &'a Mutex<ForkJoin>) -> Self {
        Workers { recording: Some(record), ..Workers::serial() }
    }

    /// Does `work` of about `total` cycles. The pool lives only as long as the work, so a process may fork later.
    pub fn start<T: Send>(
        threads: usize,
        monitor: Option<&'a dyn Monitor>,
        total: f64,
        work: impl FnOnce(&Workers) -> T + Send,
    ) -> Result<T, Error> {
        let workers = &Workers { parallel: threads > 1, monitor, total, ..Workers::serial() };
        let work = move |workers| match catch_unwind(AssertUnwindSafe(|| work(workers))) {
            Err(payload) if !payload.is::<Cancelled>() => resume_unwind(payload),
            result => result.ok(),
        };
        let result = if threads == 1 {
            work(workers)
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let (sender, receiver) = mpsc::channel();
            pool.map_err(|error| Error::ThreadStart(error.to_string()))?.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(work(workers)));
                loop {
                    match receiver.recv_timeout(Duration::from_millis(50)) {
                        Err(mpsc::RecvTimeoutError::Timeout) => workers.report(),
                        finished => break finished.ok().flatten(),
                    }
                }
            })
        };
        result.filter(|_| !workers.is_cancelled()).ok_or(Error::Interrupted)
    }

    fn report(&self) {
        let fraction = (self.done.load(Relaxed) as f64 / self.total).min(0.99);
        if !self.is_cancelled() && self.monitor.is_some_and(|monitor| !monitor.proceed(fraction)) {
            self.cancelled.store(true, Relaxed);
        }
    }

    /// Once set, results may be anything of the right length.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    fn record<T>(&self, note: impl FnOnce(&mut ForkJoin) -> T) -> Option<T> {
        self.recording.map(|record| note(&mut record.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Notes work that is done.
    pub fn advance(&self, cycles: f64, products: u64) {
        self.record(|record| record.work(products));
        let before = self.done.fetch_add(cycles as u64, Relaxed);
        if !self.parallel && before >> REPORT != (before + cycles as u64) >> REPORT {
            isogenie_field::interrupt::poll();
            self.report();
        }
    }

    /// Notes work that is about to be done, and leaves a cancelled computation by unwinding.
    pub fn checkpoint(&self, cycles: f64, products: u64) {
        self.advance(cycles, products);
        if self.is_cancelled() {
            resume_unwind(Box::new(Cancelled));
        }
    }

    pub fn run(&self, program: &Program, inputs: &[Slice]) -> Vector {
        self.checkpoint(program.cycles(), program.count().products());
        program.run(inputs)
    }

    pub fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.parallel {
            return rayon::join(a, b);
        }
        self.record(ForkJoin::fork);
        let first = a();
        self.record(ForkJoin::switch);
        let second = b();
        self.record(ForkJoin::join);
        (first, second)
    }

    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync + Copy + Send) -> Vec<T> {
        if items.len() <= 1 {
            return items.iter().map(work).collect();
        }
        let (left, right) = items.split_at(items.len() / 2);
        let (mut results, rest) = self.join(move || self.map(left, work), move || self.map(right, work));
        results.extend(rest);
        results
    }
}

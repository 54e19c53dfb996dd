//! Fork-join parallelism on threads that live only as long as the work.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::{Context, Error, ForkJoin, Interrupted};

/// The most threads of one computation.
pub const MAX_THREADS: usize = 1024;

/// How often the starting thread asks the monitor while a pool works.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);

/// Threads that are joined on drop.
#[derive(Default)]
struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        // A job's panic has already reached its caller through the scope.
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl<'a> Context<'a> {
    /// The most threads that may be used, or a refusal of that number.
    pub fn thread_limit(&self) -> Result<usize, Error> {
        if (1..=MAX_THREADS).contains(&self.threads) {
            Ok(self.threads)
        } else {
            Err(Error::Threads(self.threads))
        }
    }

    /// Does `work`, whose [`Context::join`] and [`Context::map`] then run on as many threads as are `useful` and
    /// allowed. All of them have ended when it returns, so the process may fork afterwards.
    pub fn parallel<T: Send, E: From<Error> + From<Interrupted> + Send>(
        &self,
        useful: usize,
        work: impl FnOnce(&Context) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        let threads = self.thread_limit()?.min(useful);
        if threads <= 1 || self.pooled {
            return work(self);
        }
        // Declared before the pool, so that it is dropped after the pool has told its threads to end.
        let mut joined = Joined::default();
        let spawn = |worker: rayon::ThreadBuilder| {
            joined.0.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build();
        let pool = pool.map_err(|error| Error::ThreadStart(error.to_string()))?;
        self.open_task(|context| context.supervise(&pool, work))
    }

    /// Runs `work` in the pool, while this thread asks the monitor.
    fn supervise<T: Send, E: From<Interrupted> + Send>(
        &self,
        pool: &rayon::ThreadPool,
        work: impl FnOnce(&Context) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        let pooled = Context { pooled: true, ..*self };
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work(&pooled)));
            let mut verdict = Ok(());
            loop {
                match receiver.recv_timeout(REPORT_INTERVAL) {
                    Ok(result) => return verdict.map_err(E::from).and(result),
                    // A refusal marks the meter, where the pool finds it.
                    Err(mpsc::RecvTimeoutError::Timeout) => verdict = self.poll(),
                    // The work has panicked, and the scope passes that on in place of this value.
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Interrupted.into()),
                }
            }
        })
    }

    /// Does `lead` on this thread, which is told how many threads there are, and `help` on each of the others that are
    /// `useful` and allowed. They start sooner than a pool does, and have ended when it returns. `lead` must be able to
    /// do all the work, since a thread may start late or not at all.
    #[doc(hidden)]
    pub fn with_helpers<T>(&self, useful: usize, help: impl Fn() + Sync, lead: impl FnOnce(usize) -> T) -> T {
        let threads = if self.pooled { 1 } else { self.threads.min(MAX_THREADS).min(useful) };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, &help).ok();
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let result = lead(helpers.len() + 1);
            // The scope alone would not wait for the threads themselves to end.
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            result
        })
    }

    /// Both results, or the first error. Inside [`Context::parallel`] the two may run at once.
    pub fn join<A: Send, B: Send, E: Send>(
        &self,
        first: impl FnOnce() -> Result<A, E> + Send,
        second: impl FnOnce() -> Result<B, E> + Send,
    ) -> Result<(A, B), E> {
        if self.pooled {
            let (first, second) = rayon::join(first, second);
            return Ok((first?, second?));
        }
        self.record(ForkJoin::fork);
        let first = first()?;
        self.record(ForkJoin::switch);
        let second = second()?;
        self.record(ForkJoin::join);
        Ok((first, second))
    }

    /// `work` on each item, in order, by [joining](Context::join) the halves of the list.
    pub fn map<I: Sync, T: Send, E: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T, E> + Copy + Send + Sync,
    ) -> Result<Vec<T>, E> {
        if items.len() <= 1 || !self.pooled && self.recording.is_none() {
            return items.iter().map(work).collect();
        }
        let (left, right) = items.split_at(items.len() / 2);
        let (mut results, rest) = self.join(move || self.map(left, work), move || self.map(right, work))?;
        results.extend(rest);
        Ok(results)
    }

    /// Notes the forks of a run on one thread, to predict runs on several.
    #[doc(hidden)]
    pub fn recording(self, record: &'a Mutex<ForkJoin>) -> Self {
        Context { recording: Some(record), ..self }
    }

    /// Adds to the record, if one is kept.
    #[doc(hidden)]
    #[inline]
    pub fn record(&self, note: impl FnOnce(&mut ForkJoin)) {
        if let Some(record) = self.recording {
            note(&mut record.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Failure = Box<dyn std::error::Error + Send + Sync>;

    #[test]
    fn a_pool_keeps_the_order_and_reports_on_the_starting_thread() {
        let starter = thread::current().id();
        let on_starter = move |_| thread::current().id() == starter;
        let context = Context::new().threads(3).monitor(&on_starter);
        let items: Vec<u64> = (0..100).collect();
        let squares = context.parallel::<_, Failure>(8, |context| {
            assert_eq!(rayon::current_num_threads(), 3);
            Ok(context.map(&items, |item| context.advance(1e9).map(|()| item * item))?)
        });
        assert!(squares.unwrap().into_iter().eq(items.iter().map(|item| item * item)));
    }

    #[test]
    fn the_monitor_stops_a_pool() {
        let never = |_| false;
        let endless =
            |context: &Context| std::iter::repeat(1.0).try_for_each(|cycles| context.advance(cycles));
        let context = Context::new().threads(2).monitor(&never);
        let outcome = context
            .parallel::<_, Failure>(2, |context| Ok(context.join(|| endless(context), || endless(context))?));
        assert!(outcome.unwrap_err().is::<Interrupted>());
    }

    #[test]
    fn a_number_of_threads_out_of_range_is_refused() {
        for threads in [0, MAX_THREADS + 1] {
            assert_eq!(Context::new().threads(threads).thread_limit(), Err(Error::Threads(threads)));
        }
    }
}

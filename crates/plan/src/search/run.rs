//! A search under way, in batches that each take a fraction of a second.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;

use super::error::Error;
use super::prime::Prime;
use super::sieve::{self, CYCLES_PER_NANOSECOND, Sieve};
use super::space::Space;

/// The work of one thread in one batch.
const BATCH_NANOSECONDS: f64 = 4e7;
/// Less work than this is not worth a thread, nor a job of its own.
const JOB_NANOSECONDS: f64 = 2e5;

/// The outcome of a slice of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The primes in it, often none.
    pub primes: Vec<Prime>,
    /// Its share of [`Search::size`](super::Search::size).
    pub size: u128,
}

/// A search under way, which is given a context for each batch. No thread lives between batches.
pub struct Batches {
    sieve: Sieve,
    /// The candidates that are not sieved yet.
    rest: Range<u128>,
    survivors: VecDeque<Prime>,
    /// The size of the blocks from which `survivors` remain.
    sieved: u128,
}

impl Batches {
    pub(super) fn new(space: Arc<Space>, rest: Range<u128>) -> Self {
        Batches { sieve: Sieve::new(space), rest, survivors: VecDeque::new(), sieved: 0 }
    }

    /// The next batch, on the context's threads, or `None` at the end. `is_prime` sees only what survives the sieve.
    /// After an error no candidate is lost: the next call does the same batch again.
    pub fn next_in(
        &mut self,
        is_prime: impl Fn(&BigUint, &Context) -> Result<bool, Interrupted> + Sync,
        context: &Context,
    ) -> Result<Option<Batch>, Error> {
        let threads = context.thread_limit()?;
        if self.survivors.is_empty() && self.rest.is_empty() {
            return Ok(None);
        }
        context.open_task(|context| {
            if self.survivors.is_empty() {
                self.sieve_more(threads, context)?;
            }
            self.test_some(threads, &is_prime, context).map(Some)
        })
    }

    /// Sieves a block for each thread, and more until testing their survivors is a batch's work.
    fn sieve_more(&mut self, threads: usize, context: &Context) -> Result<(), Error> {
        let mut blocks = Vec::new();
        let mut rest = self.rest.clone();
        let mut work = 0.0;
        while !rest.is_empty() && (blocks.len() < threads || work < BATCH_NANOSECONDS * threads as f64) {
            let block = self.sieve.block(rest.clone(), context)?;
            work += block.nanoseconds();
            rest.start += u128::from(block.count);
            blocks.push(block);
        }
        let sieve = &self.sieve;
        let survivors = context
            .parallel::<_, Error>(blocks.len().min((work / JOB_NANOSECONDS) as usize), |context| {
                Ok(context.map(&blocks, |block| sieve.survivors(block, context))?)
            })?;
        self.survivors = survivors.into_iter().flatten().collect();
        self.sieved = rest.start - self.rest.start;
        self.rest = rest;
        Ok(())
    }

    fn test_some(
        &mut self,
        threads: usize,
        is_prime: &(impl Fn(&BigUint, &Context) -> Result<bool, Interrupted> + Sync),
        context: &Context,
    ) -> Result<Batch, Error> {
        let waiting = self.survivors.len();
        let test =
            sieve::test_nanoseconds(self.survivors.back().map_or(0, |candidate| candidate.value.bits()));
        let count = ((BATCH_NANOSECONDS / test).ceil() as usize * threads).min(waiting);
        let candidates = &self.survivors.make_contiguous()[..count];
        let jobs: Vec<_> = candidates.chunks((JOB_NANOSECONDS / test).ceil() as usize).collect();
        let space = self.sieve.space();
        let primes_of = |job: &[Prime], context: &Context| {
            let mut primes = Vec::new();
            let is_prime = |n: &BigUint| is_prime(n, context);
            for candidate in job {
                if space.admits(candidate.cofactor, &is_prime)?
                    && is_prime(&candidate.value)?
                    && space.is_canonical(candidate, &is_prime, context)?
                {
                    primes.push(candidate.clone());
                }
            }
            context.advance(job.len() as f64 * test * CYCLES_PER_NANOSECOND).map(|()| primes)
        };
        let primes = context.parallel::<_, Error>(jobs.len(), |context| {
            Ok(context.map(&jobs, |job| primes_of(job, context))?)
        })?;
        self.survivors.drain(..count);
        // The last survivors take all that is left of the blocks' size, so that the shares add up exactly.
        let size = (self.sieved * count as u128).checked_div(waiting as u128).unwrap_or(self.sieved);
        self.sieved -= size;
        Ok(Batch { primes: primes.into_iter().flatten().collect(), size })
    }
}

/// A search under way: an iterator of batches. Each takes a fraction of a second, or one test of a huge
/// candidate, so that the caller can show progress and stop. No thread lives between calls of `next`.
///
/// An iterator cannot fail, so a batch for which the system refuses threads runs on the caller's own.
/// [`Batches`] reports that instead.
pub struct Run<T> {
    pub(super) batches: Batches,
    pub(super) threads: usize,
    pub(super) is_prime: T,
}

impl<T: Fn(&BigUint) -> bool + Sync> Iterator for Run<T> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let is_prime = |n: &BigUint, _: &Context| Ok((self.is_prime)(n));
        let mut next = |threads| self.batches.next_in(is_prime, &Context::new().threads(threads));
        next(self.threads).or_else(|_| next(1)).expect("one thread without a monitor cannot fail")
    }
}

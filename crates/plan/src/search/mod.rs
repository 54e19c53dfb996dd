//! The search for primes f·∏ℓᵢ^eᵢ ± 1.
//!
//! ```
//! use isogenie_plan::search::{Query, Search};
//! use num_bigint::BigUint;
//!
//! let fermat = |n: &BigUint| BigUint::from(3u32).modpow(n, n) == 3u32.into();
//! let search = Search::new(Query::default().factor(2, 248..=248).cofactors(1..=10))?;
//! let found: Vec<_> = search.run(1, fermat)?.flat_map(|batch| batch.primes).collect();
//! assert_eq!(found[0].to_string(), "2^248*5-1");
//! # Ok::<(), isogenie_plan::search::Error>(())
//! ```
//!
//! This is Algorithm 3 of Koziel, Azarderakhsh, Jao and Mozaffari-Kermani, which tests only the cofactors
//! f that make the candidate coprime to some small primes q. Its walk c → 3c meets few of those f, and its
//! primes must multiply to less than the bound on f. Striking out f ≡ ∓1/∏ℓᵢ^eᵢ modulo each q in turn
//! leaves exactly all of them, for as many q as pay.

mod query;
mod sieve;
mod space;
mod trial;

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;

pub use query::{Query, Sign};
use sieve::{Block, Sieve};
use space::Space;

use crate::expression::power;

/// The largest candidate, in bits.
pub(crate) const MAX_BITS: u64 = 16384;
/// The most combinations of exponents in one search.
pub(crate) const MAX_COMBINATIONS: usize = 1 << 19;
/// The most threads of one run.
pub(crate) const MAX_THREADS: usize = 1024;

/// Why a search was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("the range of {0} is empty")]
    EmptyRange(String),
    #[error("the range is empty: no candidate of this shape meets the limits on bits and balance")]
    NoCandidates,
    #[error("the factor {0} is not a prime")]
    CompositeFactor(u32),
    #[error("the factor {0} is given twice")]
    RepeatedFactor(u32),
    #[error("cofactors start at 1")]
    ZeroCofactor,
    #[error("the candidates are too large: the limit is {MAX_BITS} bits; give a range of bits within it")]
    TooLarge,
    #[error("too many combinations of exponents: narrow their ranges, the bits or the balance")]
    TooManyCombinations,
    #[error("there is no shard {index} of {count}: shards are numbered from 0")]
    NoSuchShard { index: u64, count: u64 },
    #[error("cannot start {0} threads; the limit is {MAX_THREADS}")]
    Threads(usize),
}

/// A prime `cofactor`·∏ℓ^e ± 1. It prints as an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Prime {
    /// The prime itself.
    pub value: BigUint,
    /// The pairs (ℓ, e), in the order of the query.
    pub factors: Vec<(u32, u32)>,
    /// The cofactor f.
    pub cofactor: u64,
    /// Whether 1 is subtracted or added.
    pub sign: Sign,
}

impl fmt::Display for Prime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = self.factors.iter().filter(|factor| factor.1 > 0).map(power).collect();
        if self.cofactor > 1 || parts.is_empty() {
            parts.push(self.cofactor.to_string());
        }
        write!(f, "{}{}", parts.join("*"), if self.sign == Sign::Minus { "-1" } else { "+1" })
    }
}

/// A checked query, or a shard of one. Candidates are ordered by their exponents, then by cofactor.
#[derive(Clone, Debug)]
pub struct Search {
    space: Arc<Space>,
    range: Range<u128>,
}

impl Search {
    /// Checks the query and lists its combinations of exponents.
    pub fn new(query: Query) -> Result<Self, Error> {
        let space = Space::new(query)?;
        Ok(Self { range: 0..space.size(), space: Arc::new(space) })
    }

    /// The number of products f·∏ℓᵢ^eᵢ in the search; each is tried with every sign of the query.
    pub fn size(&self) -> u128 {
        self.range.end - self.range.start
    }

    /// Part `index` of `count`, from 0. In order, the parts find the primes of the whole, in its order.
    pub fn shard(&self, index: u64, count: u64) -> Result<Self, Error> {
        if index >= count {
            return Err(Error::NoSuchShard { index, count });
        }
        let (index, count) = (u128::from(index), u128::from(count));
        let cut = |i| self.range.start + self.size() / count * i + self.size() % count * i / count;
        Ok(Self { space: self.space.clone(), range: cut(index)..cut(index + 1) })
    }

    /// A rough estimate of the seconds that one core needs, for choosing a number of shards.
    #[doc(hidden)]
    pub fn estimated_seconds(&self) -> f64 {
        self.size() as f64 * sieve::candidate_nanoseconds(self.space.most_bits()) * 1e-9
    }

    /// Starts the search on `threads` threads, or on every core for 0. Each prime is found once, however
    /// many ways the query has to write it. `is_prime` sees only what survives the sieve.
    pub fn run<T: Fn(&BigUint) -> bool + Sync>(&self, threads: usize, is_prime: T) -> Result<Run<T>, Error> {
        let (pool, process) = (pool(threads)?, std::process::id());
        let sieve = Sieve::new(self.space.clone());
        Ok(Run {
            sieve,
            rest: self.range.clone(),
            survivors: VecDeque::new(),
            sieved: 0,
            pool,
            process,
            is_prime,
        })
    }
}

/// A pool of a search's own: the global one could not be replaced in a forked process.
fn pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let builder = (threads <= MAX_THREADS).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads));
    builder.and_then(|builder| builder.build().ok()).ok_or(Error::Threads(threads))
}

/// The outcome of a slice of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The primes in it, often none.
    pub primes: Vec<Prime>,
    /// Its share of [`Search::size`].
    pub size: u128,
}

/// A search under way: an iterator of batches. Each takes a fraction of a second, or one test of a huge
/// candidate, so that the caller can show progress and stop. Nothing runs between calls of `next`.
pub struct Run<T> {
    sieve: Sieve,
    rest: Range<u128>,
    survivors: VecDeque<Prime>,
    /// The size of the blocks from which `survivors` remain.
    sieved: u128,
    pool: rayon::ThreadPool,
    /// Where the pool's threads run.
    process: u32,
    is_prime: T,
}

/// The work of one thread in one batch.
const BATCH_NANOSECONDS: f64 = 4e7;

impl<T: Fn(&BigUint) -> bool + Sync> Iterator for Run<T> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let threads = self.pool.current_num_threads();
        if std::mem::replace(&mut self.process, std::process::id()) != self.process {
            // A fork has none of the threads, and dropping their pool could wait for a lock that one held.
            let own = pool(threads).expect("the parent process started as many threads");
            std::mem::forget(std::mem::replace(&mut self.pool, own));
        }
        if self.survivors.is_empty() {
            let mut blocks = Vec::new();
            let mut work = 0.0;
            while !self.rest.is_empty()
                && (blocks.len() < threads || work < BATCH_NANOSECONDS * threads as f64)
            {
                let block: Block = self.sieve.block(self.rest.clone());
                work += block.nanoseconds();
                self.rest.start += u128::from(block.count);
                self.sieved += u128::from(block.count);
                blocks.push(block);
            }
            if blocks.is_empty() {
                return None;
            }
            let sieve = |block| self.sieve.survivors(block);
            self.survivors = self.pool.install(|| blocks.par_iter().flat_map_iter(sieve).collect());
        }
        let waiting = self.survivors.len();
        let bits = self.survivors.back().map_or(0, |candidate| candidate.value.bits());
        let count =
            ((BATCH_NANOSECONDS / sieve::test_nanoseconds(bits)).ceil() as usize * threads).min(waiting);
        let size = (self.sieved * count as u128).checked_div(waiting as u128).unwrap_or(self.sieved);
        self.sieved -= size;
        let (space, is_prime) = (self.sieve.space(), &self.is_prime);
        let wanted = |candidate: &Prime| {
            space.admits(candidate.cofactor, is_prime)
                && is_prime(&candidate.value)
                && space.is_canonical(candidate, is_prime)
        };
        let candidates: Vec<_> = self.survivors.drain(..count).collect();
        Some(Batch {
            primes: self.pool.install(|| candidates.into_par_iter().filter(wanted).collect()),
            size,
        })
    }
}

//! CSIDH on any list of primes: a variable-time action for research, and the constant-time key exchange of
//! "The SQALE of CSIDH".
//!
//! The quantum security of CSIDH-512 is disputed, and nothing here is audited.
//!
//! ```
//! use isogenie_protocols::csidh::{Csidh, Options};
//!
//! let scheme = Csidh::from_primes(&[3, 5, 7], 4u32, &Options::new().bounds([2, 2, 1]))?;
//! assert_eq!(scheme.act_vartime(&0u32.into(), &[1, 0, 0], None)?, 158u32.into());
//!
//! let (alice, bob) = (scheme.generate()?, scheme.generate()?);
//! assert_eq!(alice.exchange(&bob.public_key()?, None)?, bob.exchange(&alice.public_key()?, None)?);
//! # Ok::<(), isogenie_protocols::csidh::Error>(())
//! ```

mod action;
mod keys;
mod sets;
mod style;

use std::fmt;
use std::iter::{repeat, repeat_n};
use std::sync::Arc;

use action::Action;
use isogenie::field::{self, MAX_BITS, is_prime};
use isogenie::plan::named;
use isogenie::{Backend, BigUint, Field, Monitor};
pub use keys::{PrivateKey, PublicKey};
use sets::SETS;
pub use style::Style;

pub use crate::class_group::Error;
use crate::class_group::{Curves, named_primes};

const MAX_THREADS: usize = 1024;

/// The options of a [`Csidh`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    backend: Option<Backend>,
    style: Style,
    bounds: Option<Vec<u8>>,
    threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Options { backend: None, style: Style::default(), bounds: None, threads: 1 }
    }
}

impl Options {
    /// The default backend, one thread, and dummy-free keys within the set's published bounds.
    pub fn new() -> Self {
        Options::default()
    }

    /// The backend.
    pub fn backend(self, backend: impl Into<Option<Backend>>) -> Self {
        Options { backend: backend.into(), ..self }
    }

    /// The style of private keys.
    pub fn style(self, style: Style) -> Self {
        Options { style, ..self }
    }

    /// The bound of each prime's exponent in private keys, at most 127; or one bound for all.
    pub fn bounds(self, bounds: impl Into<Vec<u8>>) -> Self {
        Options { bounds: Some(bounds.into()), ..self }
    }

    /// The most threads of one action. Work too small to repay them stays on one.
    pub fn threads(self, threads: usize) -> Self {
        Options { threads, ..self }
    }
}

/// A parameter set. It compiles its formulas on first use, so keep it; clones and threads share them.
#[derive(Clone)]
pub struct Csidh(Arc<Parameters>);

struct Parameters {
    name: Option<&'static str>,
    curves: Curves,
    options: Options,
}

impl Csidh {
    /// A named set, such as `csidh-512` or `sqale-4096`.
    pub fn new(name: &str, options: &Options) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet {
            name: name.into(),
            known: SETS.each_ref().map(|set| set.name).join(", "),
        })?;
        let (primes, mut options) = (named_primes(set.name), options.clone());
        options.bounds = options.bounds.or(set.bounds.map(|styles| {
            let runs = styles[options.style as usize].iter();
            runs.flat_map(|&(bound, len)| repeat_n(bound, len.into()))
                .chain(repeat(0))
                .take(primes.len())
                .collect()
        }));
        Csidh::build(Some(set.name), primes, 4u32.into(), options)
    }

    /// The set with p = `cofactor`·∏ `primes` − 1, for ascending odd primes and a multiple of 4.
    pub fn from_primes(
        primes: &[u32],
        cofactor: impl Into<BigUint>,
        options: &Options,
    ) -> Result<Self, Error> {
        let cofactor = cofactor.into();
        if primes.is_empty() {
            return Err(Error::NoPrimes);
        }
        if cofactor.trailing_zeros().is_none_or(|zeros| zeros < 2) {
            return Err(Error::Cofactor);
        }
        let bits = primes.iter().map(|&prime| u64::from(prime.max(2).ilog2())).sum::<u64>();
        if cofactor.bits() + bits > MAX_BITS + 1 {
            return Err(Error::TooLarge);
        }
        if let Some(&other) = primes.iter().find(|&&prime| prime == 2 || !is_prime(&prime.into())) {
            return Err(Error::NotAnOddPrime(other));
        }
        if let Some(pair) = primes.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Err(Error::PrimeOrder(pair[0], pair[1]));
        }
        Csidh::build(None, primes.to_vec(), cofactor, options.clone()).map_err(|error| match error {
            Error::Isogeny(isogenie::Error::Field(field::Error::NotAnOddPrime(_))) => Error::Composite,
            Error::Isogeny(isogenie::Error::Field(field::Error::PrimeTooLarge(_))) => Error::TooLarge,
            other => other,
        })
    }

    fn build(
        name: Option<&'static str>,
        primes: Vec<u32>,
        cofactor: BigUint,
        mut options: Options,
    ) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&options.threads) {
            return Err(isogenie::Error::Threads(options.threads).into());
        }
        if let Some(bounds) = &mut options.bounds {
            if let [bound] = bounds[..] {
                bounds.resize(primes.len(), bound);
            }
            if bounds.len() != primes.len() {
                return Err(Error::Count { what: "bounds", expected: primes.len(), found: bounds.len() });
            }
            if let Some(&bound) = bounds.iter().find(|&&bound| bound > 127) {
                return Err(Error::BoundTooLarge(bound));
            }
        }
        Ok(Csidh(Arc::new(Parameters {
            name,
            curves: Curves::new(primes, cofactor, options.backend)?,
            options,
        })))
    }

    /// The name, if it is a named set.
    pub fn name(&self) -> Option<&'static str> {
        self.0.name
    }

    /// Fp.
    pub fn field(&self) -> &Field {
        &self.0.curves.field
    }

    /// The primes, in ascending order.
    pub fn primes(&self) -> &[u32] {
        &self.0.curves.primes
    }

    /// The style of private keys.
    pub fn style(&self) -> Style {
        self.0.options.style
    }

    /// The bound of each exponent in private keys, if there are any.
    pub fn bounds(&self) -> Option<&[u8]> {
        self.0.options.bounds.as_deref()
    }

    /// The coefficient of the curve that any public exponents take y² = x³ + A·x² + x to, which must be
    /// supersingular. A positive exponent takes its kernels from the curve, a negative one from its twist.
    pub fn act_vartime(
        &self,
        coefficient: &BigUint,
        exponents: &[i32],
        monitor: Option<&dyn Monitor>,
    ) -> Result<BigUint, Error> {
        self.check_count("exponents", exponents.len())?;
        if coefficient >= self.field().characteristic() {
            return Err(Error::NotCanonical);
        }
        let curve = self.0.curves.supersingular(&self.field().element(coefficient.clone()))?;
        let counts = exponents.iter().map(|exponent| exponent.unsigned_abs()).collect();
        Ok(self.action(None, monitor).run(curve, exponents, counts)?.coefficients().swap_remove(0))
    }

    fn action<'a>(&'a self, style: Option<Style>, monitor: Option<&'a dyn Monitor>) -> Action<'a> {
        Action { curves: &self.0.curves, style, threads: self.0.options.threads, monitor }
    }

    fn check_count(&self, what: &'static str, found: usize) -> Result<(), Error> {
        let expected = self.primes().len();
        if found == expected { Ok(()) } else { Err(Error::Count { what, expected, found }) }
    }
}

/// The set's name, or its field.
impl fmt::Display for Csidh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.name {
            Some(name) => f.write_str(name),
            None => write!(f, "CSIDH over {}", self.field()),
        }
    }
}

impl fmt::Debug for Csidh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}, {}, on {}", self.style(), self.field().backend())
    }
}

//! The choice of kernels.

use std::fmt;
use std::str::FromStr;

use isogenie_circuit::Summation;
use isogenie_kernels::lanes::LaneBackend;
use isogenie_kernels::scalar::ScalarBackend;

use crate::Error;

/// A family of kernels. A build has all those of its architecture, and all give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// AVX-512 IFMA in 8 and 4 lanes, with [`Backend::Adx`] for serial work.
    Ifma,
    /// AVX2 in 4 lanes, with [`Backend::Adx`] for serial work.
    Avx2,
    /// MULX/ADX assembly.
    Adx,
    /// Plain Rust, for every CPU.
    Portable,
    /// A polynomial modular number system, for primes γⁿ/e ± 1 that have a special basis. Scalar.
    Pmns,
    /// The lane code of [`Backend::Ifma`] on a slow software model of its instructions, for testing.
    #[doc(hidden)]
    IfmaModel,
    /// MUL/UMULH assembly for AArch64.
    Aarch64,
    /// NEON in 4 lanes, with [`Backend::Aarch64`] for serial work.
    Neon,
}

const NAMES: [(Backend, &str); 8] = [
    (Backend::Ifma, "ifma"),
    (Backend::Avx2, "avx2"),
    (Backend::Adx, "adx"),
    (Backend::Portable, "portable"),
    (Backend::Pmns, "pmns"),
    (Backend::IfmaModel, "ifma-model"),
    (Backend::Aarch64, "aarch64"),
    (Backend::Neon, "neon"),
];

/// Each CPU feature that a backend uses, and whether this CPU has it.
pub fn cpu_features() -> Vec<(&'static str, bool)> {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! detect {
            ($($name:tt)*) => { vec![$(($name, is_x86_feature_detected!($name))),*] };
        }
        detect!("bmi2" "adx" "avx2" "avx512f" "avx512vl" "avx512ifma")
    }
    #[cfg(target_arch = "aarch64")]
    {
        vec![("neon", Backend::Neon.is_supported())]
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    Vec::new()
}

impl Backend {
    /// The backends for any prime that this CPU runs, fastest first.
    pub fn available() -> Vec<Backend> {
        let mut arm = [Backend::Aarch64, Backend::Neon];
        if isogenie_kernels::has_slow_multiplier() {
            arm.reverse();
        }
        let general = [Backend::Ifma, Backend::Avx2, Backend::Adx, arm[0], arm[1], Backend::Portable];
        general.into_iter().filter(|backend| backend.is_supported()).collect()
    }

    /// Whether this CPU runs it.
    pub fn is_supported(self) -> bool {
        self.lanes().is_none_or(LaneBackend::is_supported)
            && (self != Backend::Adx || ScalarBackend::adx().is_some())
            && (self != Backend::Aarch64 || ScalarBackend::aarch64().is_some())
    }

    /// Its vector instructions, if it has any.
    pub(crate) fn lanes(self) -> Option<LaneBackend> {
        match self {
            Backend::Ifma => Some(LaneBackend::Ifma),
            Backend::Avx2 => Some(LaneBackend::Avx2),
            Backend::IfmaModel => Some(LaneBackend::IfmaModel),
            Backend::Neon => Some(LaneBackend::Neon),
            Backend::Adx | Backend::Aarch64 | Backend::Portable | Backend::Pmns => None,
        }
    }

    /// Its kernels for elements, and for programs that use no lanes.
    pub(crate) fn scalar(self) -> &'static ScalarBackend {
        if self == Backend::Portable { ScalarBackend::portable() } else { ScalarBackend::fastest() }
    }

    /// The one that the environment variable `ISOGENIE_BACKEND` names, or else the fastest.
    pub fn from_environment() -> Result<Backend, Error> {
        let name = std::env::var_os("ISOGENIE_BACKEND").unwrap_or_default();
        if name.is_empty() { Ok(Backend::available()[0]) } else { name.to_string_lossy().parse() }
    }

    pub(crate) fn available_names() -> String {
        Backend::available().iter().map(Backend::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(NAMES.iter().find(|(backend, _)| backend == self).map_or("", |entry| entry.1))
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|entry| entry.0).ok_or_else(|| Error::UnknownBackend(name.to_owned()))
    }
}

/// How to compute Σ aᵢ·bᵢ. By default each formula takes whichever the cost model favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SumOfProducts {
    /// LZYR: unreduced products are added and subtracted, also inside Karatsuba, and reduced once.
    Lazy,
    /// INTL: one Montgomery multiplication runs through all the terms a word at a time.
    Interleaved,
    /// Neither: every product is reduced.
    Separate,
}

impl FromStr for SumOfProducts {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_ascii_lowercase().as_str() {
            "lazy" | "lzyr" => Ok(SumOfProducts::Lazy),
            "interleaved" | "intl" => Ok(SumOfProducts::Interleaved),
            "separate" => Ok(SumOfProducts::Separate),
            _ => Err(Error::UnknownSumOfProducts(name.to_owned())),
        }
    }
}

/// The compiler's name for a method, or for none.
pub(crate) fn summation(method: Option<SumOfProducts>) -> Summation {
    match method {
        None => Summation::Automatic,
        Some(SumOfProducts::Lazy) => Summation::Lazy,
        Some(SumOfProducts::Interleaved) => Summation::Interleaved,
        Some(SumOfProducts::Separate) => Summation::Separate,
    }
}

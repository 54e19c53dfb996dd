//! A parameter set on one backend.

use isogenie::plan::named;
use isogenie::{Backend, BigUint, Context, Element};

use super::batch::Batch;
use super::sets::SETS;
use crate::class_group::{Curves, Error, named_primes};

pub struct Parameters {
    pub name: &'static str,
    pub curves: Curves,
    pub batches: Vec<Batch>,
    /// R = 256ⁿ for keys of n bytes, which hold A·R.
    pub radix: Element,
    pub inverse_radix: Element,
}

impl Parameters {
    pub fn new(name: &str, backend: Option<Backend>) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet {
            name: name.into(),
            known: SETS.each_ref().map(|set| set.name).join(", "),
        })?;
        let curves = Curves::new(named_primes(set.name), 4u32.into(), backend, &Context::new())?;
        let mut end = 0;
        let batch = |(index, (&size, &bound)): (usize, (&u8, &u8))| {
            end += usize::from(size);
            Batch::new(index, &curves.primes, &curves.chains, end - usize::from(size)..end, bound)
        };
        let batches = set.sizes.iter().zip(set.bounds).enumerate().map(batch).collect();
        let radix = curves.field.element(BigUint::from(1u32) << (8 * curves.field.byte_len()));
        Ok(Parameters { name: set.name, curves, batches, inverse_radix: radix.invert_vartime(), radix })
    }
}

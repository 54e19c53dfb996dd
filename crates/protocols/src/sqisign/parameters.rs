//! A parameter set on one backend.

use isogenie::plan::named;
use isogenie::smooth::Plan;
use isogenie::{Backend, BigUint, Field};

use super::error::Error;
use super::sets::{SETS, Set};

pub(super) struct Parameters {
    pub set: &'static Set,
    pub field: Field,
    /// The challenge isogeny, with one image.
    pub challenge: Plan,
}

impl Parameters {
    pub fn new(name: &str, backend: Option<Backend>) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet(name.into()))?;
        let field =
            Field::builder(set.name).quadratic().backend(backend).build().map_err(isogenie::Error::from)?;
        let challenge = Plan::new(&field, BigUint::from(1u32) << set.security, 1)?;
        Ok(Parameters { set, field, challenge })
    }
}

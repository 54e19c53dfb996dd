//! A parameter set on one backend.

use isogenie::plan::named;
use isogenie::{Backend, Field};

use super::error::Error;
use super::sets::{SETS, Set};

pub(super) struct Parameters {
    pub set: &'static Set,
    pub field: Field,
}

impl Parameters {
    pub fn new(name: &str, backend: Option<Backend>) -> Result<Self, Error> {
        let found = named::find(name).and_then(|prime| SETS.iter().find(|set| set.name == prime.name()));
        let set = found.ok_or_else(|| Error::UnknownSet(name.into()))?;
        let field =
            Field::builder(set.name).quadratic().backend(backend).build().map_err(isogenie::Error::from)?;
        Ok(Parameters { set, field })
    }
}

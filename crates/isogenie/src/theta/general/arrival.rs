//! What a step into dual coordinates knows of its codomain.

use isogenie_context::Context;
use isogenie_field::Element;

use crate::Error;
use crate::theta::coordinates::Theta;
use crate::theta::kummer::Kummer;

pub(super) struct Arrival {
    /// The dual null point.
    pub null: Theta<Element>,
    /// If it is a product: a point whose components do not have order 1 or 2, with w² in place of w.
    pub sample: Kummer<Element>,
}

/// A root that the codomain needs.
pub(super) fn sqrt(square: &Element, context: &Context) -> Result<Element, Error> {
    square.sqrt_vartime_in(context)?.ok_or(Error::NotRational)
}

//! Cutting lists into the blocks that one formula takes.

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::{Engine, Record, Stored, Value, View};

use crate::poly::Long;

/// The steps that one formula takes.
pub(super) const BLOCK: usize = 16;

/// What the halves of a tree of polynomials are cut at. Whole blocks would make them too uneven.
pub(super) const BRANCH: usize = 4;

/// The engine and the context of one run.
#[derive(Clone, Copy)]
pub(in crate::velu) struct Stages<'a> {
    pub engine: Engine<'a>,
    pub context: &'a Context<'a>,
}

/// The two halves of a list that is longer than `block`. The first is a multiple of `unit`, which is at most a block, so
/// that the lanes are full and few lengths need a formula.
pub(super) fn halves<R: Record<Leaf = Value>>(
    list: View<Vec<R>>,
    block: usize,
    unit: usize,
) -> Option<[View<Vec<R>>; 2]> {
    (list.len() > block).then(|| list.split_at((list.len() + unit) / (2 * unit) * unit))
}

impl<'a> Stages<'a> {
    pub(super) fn algebra(self) -> Long<'a> {
        Long { engine: self.engine, context: self.context }
    }

    /// The list of these items.
    pub(super) fn collect<'v, R: Record<Leaf = Value>>(
        self,
        items: impl Iterator<Item = View<'v, R>>,
    ) -> Stored<Vec<R>> {
        let mut list = self.engine.list(items.size_hint().0);
        items.for_each(|item| list.push(item));
        list
    }

    /// The lists that `work` makes of each item, joined.
    pub(super) fn flat_map<I: Sync, R: Record<Leaf = Value>>(
        self,
        items: &[I],
        work: impl Fn(&I) -> Result<Stored<Vec<R>>, Interrupted> + Sync,
    ) -> Result<Stored<Vec<R>>, Interrupted> {
        let parts = self.context.map(items, &work)?;
        let mut whole = self.engine.list(parts.iter().map(Stored::len).sum());
        parts.iter().for_each(|part| whole.extend(part));
        Ok(whole)
    }
}

//! Products of stored lists of coefficients.

use std::ops::Range;

use isogenie_circuit::{Engine, Stored, Value, View};
use isogenie_context::{Context, Interrupted};

pub(super) type List = Stored<Vec<Value>>;

const BLOCK: usize = 16;

/// The coefficients of f·g in `range`.
pub(super) fn product(
    engine: Engine,
    [f, g]: [View<Vec<Value>>; 2],
    range: Range<usize>,
    context: &Context,
) -> Result<List, Interrupted> {
    let mut sum: List = engine.list(0);
    sum.resize(range.end.max(f.len() + g.len()));
    for (i, f) in f.chunks(BLOCK).enumerate() {
        for (j, g) in g.chunks(BLOCK).enumerate() {
            let places = (i + j) * BLOCK..(i + j) * BLOCK + f.len() + g.len() - 1;
            if places.start < range.end && places.end > range.start {
                let argument = (f, g, sum.slice(places.clone()));
                let part: List = engine.apply(context, (), argument, |t, (f, g, sum), ()| {
                    let terms = |k: usize| {
                        (0..=k).filter_map(|i| Some((*f.get(i)?, *g.get(k - i)?))).collect::<Vec<_>>()
                    };
                    sum.iter().enumerate().map(|(k, &sum)| sum + t.dot(terms(k))).collect::<Vec<_>>()
                })?;
                sum.slice_mut(places).assign(&part);
            }
        }
    }
    Ok(sum.slice(range).to_stored())
}

/// f − g, for lists of one length.
pub(super) fn difference(
    engine: Engine,
    [f, g]: [View<Vec<Value>>; 2],
    context: &Context,
) -> Result<List, Interrupted> {
    let mut all: List = engine.list(f.len());
    for pair in f.chunks(BLOCK).zip(g.chunks(BLOCK)) {
        let part: List = engine.apply(context, (), pair, |_, (f, g), ()| {
            f.iter().zip(g).map(|(&a, b)| a - b).collect::<Vec<_>>()
        })?;
        all.extend(&part);
    }
    Ok(all)
}

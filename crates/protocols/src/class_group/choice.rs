//! Formulas that depend on a secret choice among a few public candidates.

use isogenie::circuit::{Selector, Wire};

/// `options[1]` for the candidates that want it and `options[0]` for those that do not; `None` is content with
/// either. It costs nothing unless the candidates disagree.
pub fn select<'t, C>(
    choice: Selector<'t>,
    candidates: &[C],
    wants: impl Fn(&C) -> Option<bool>,
    options: [[Wire<'t>; 2]; 2],
) -> [Wire<'t>; 2] {
    match [false, true].map(|side| candidates.iter().any(|candidate| wants(candidate) == Some(side))) {
        [_, false] => options[0],
        [false, true] => options[1],
        [true, true] => {
            let flag = choice.has(candidates.len(), |index| wants(&candidates[index]) == Some(true));
            [0, 1].map(|k| options[0][k].select(options[1][k], flag))
        }
    }
}

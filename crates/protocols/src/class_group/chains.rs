//! The differential addition chains of a prime, and their formulas.

use isogenie::circuit::{Selector, Wire};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::plan::differential::{DifferentialChain, Kind};

use super::choice::select;

/// A chain of each kind for one prime.
pub struct PrimeChains {
    shortest: DifferentialChain,
    ladder: DifferentialChain,
}

impl PrimeChains {
    /// For an odd number from 3 on.
    pub fn new(prime: u32) -> Self {
        let [shortest, ladder] = [DifferentialChain::shortest, DifferentialChain::ladder]
            .map(|find| find(prime).expect("an odd prime"));
        PrimeChains { shortest, ladder }
    }

    /// Whether each step turns.
    pub fn turns(&self, kind: Kind) -> &[bool] {
        if kind == Kind::Ladder { self.ladder.turns() } else { self.shortest.turns() }
    }
}

type WirePoint<'t> = Xz<Wire<'t>>;

/// The state that [`Kind`] describes. It is (a, b, a + b) for a continued fraction, and (d, 1, s) for a ladder; so the
/// last point is always the chain's value so far.
pub type ChainState<'t> = [WirePoint<'t>; 3];

/// The state before the first step.
pub fn start<'t>(kind: Kind, curve: Curve<Wire<'t>>, point: WirePoint<'t>) -> ChainState<'t> {
    let double = curve.double(point);
    if kind == Kind::Ladder { [double, point, point] } else { [point, point, double] }
}

/// The state after one step. `if_turning` gives the second of two points if the step turns, and else the first.
pub fn step<'t>(
    kind: Kind,
    curve: Curve<Wire<'t>>,
    [a, b, sum]: ChainState<'t>,
    if_turning: impl Fn([WirePoint<'t>; 2]) -> WirePoint<'t>,
) -> ChainState<'t> {
    match kind {
        Kind::ContinuedFraction => {
            let kept = if_turning([b, a]);
            [kept, sum, sum.add(kept, if_turning([a, b]))]
        }
        Kind::Ladder => {
            let [double, sum] = curve.double_and_add(if_turning([a, sum]), if_turning([sum, a]), b);
            [double, b, sum]
        }
    }
}

/// The point times the value of the chosen chain, given the turns of each. All run for the length of the longest.
pub fn multiple<'t>(
    kind: Kind,
    chains: &[&[bool]],
    choice: Selector<'t>,
    curve: Curve<Wire<'t>>,
    point: WirePoint<'t>,
) -> WirePoint<'t> {
    let select = |wants: &dyn Fn(&[bool]) -> Option<bool>, options: [WirePoint<'t>; 2]| {
        Xz::from(select(choice, chains, |turns| wants(turns), options.map(Xz::into_array)))
    };
    let mut state = start(kind, curve, point);
    let mut result = point;
    for index in 0..chains.iter().map(|turns| turns.len()).max().unwrap_or(0) {
        state = step(kind, curve, state, |options| select(&|turns| turns.get(index).copied(), options));
        let [.., sum] = state;
        // A chain that ends here takes the sum, one that has ended keeps its result, and a longer one may do either.
        result = select(&|turns| (turns.len() <= index + 1).then_some(turns.len() > index), [result, sum]);
    }
    result
}

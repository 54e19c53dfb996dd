//! The cost model of a chain of (2,2)-isogenies: Procedure 7 of "A Note on (2,2)-isogenies via Theta
//! Coordinates", with the number of pending points added to its state, which makes it optimal.

use std::sync::Arc;

use super::uniform::{self, Formulas};
use super::{Cache, Error, MAX_LENGTH, MAX_PENDING, Step, Strategy, saturate};

static CACHE: Cache<ThetaChain> = Cache::new();

/// The costs of one set of formulas on one surface. A stack entry is a pair of kernel generators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ThetaFormulas {
    /// Whether these are the formulas with inversions: what [`Strategy::inverts`] reports.
    pub inverting: bool,
    /// The constants of the doubling, computed only on surfaces where something is doubled.
    pub precomputation: u64,
    /// One doubling of both generators.
    pub doubling: u64,
    /// Paid once after each run of doublings, for both generators: the ladder's recovery of y.
    pub recovery: u64,
    /// The codomain.
    pub codomain: u64,
    /// What the codomain costs more when the precomputation was not made.
    pub unprepared: u64,
}

/// Formulas with their push cost by the number of pending pairs.
type Offer = (ThetaFormulas, [u64; MAX_PENDING + 1]);

/// The formulas that the gluing and the generic steps may choose from, with their costs.
///
/// ```
/// use isogenie_plan::strategy::ThetaChain;
///
/// // 126 steps, with a product at 74 ns, a square at 52 and an inversion at 3314.
/// let strategy = ThetaChain::from_field_costs(126, 0, 74, 52, 3314).optimal()?;
/// assert_eq!(strategy.cost() / 74, 22493);
/// assert!(!strategy.inverts(0));
/// # Ok::<(), isogenie_plan::strategy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ThetaChain {
    length: usize,
    extra_points: usize,
    /// For the gluing, then for the generic steps; in each, without and with inversions.
    offers: [[Option<Offer>; 2]; 2],
}

impl ThetaChain {
    /// A chain of `length` steps, the gluing included, with no formulas yet.
    pub fn new(length: usize, extra_points: usize) -> Self {
        Self { length, extra_points, offers: Default::default() }
    }

    /// The chain with the operation counts of the paper's Tables 1 and 2, where a product by a curve
    /// constant counts as a product.
    pub fn from_field_costs(length: usize, extra_points: usize, mul: u32, square: u32, inverse: u32) -> Self {
        let cost =
            |s: u64, m: u64, i: u64| s * u64::from(square) + m * u64::from(mul) + i * u64::from(inverse);
        let each = |cost: u64| move |k: usize| cost.saturating_mul(k as u64);
        let free = ThetaFormulas::default();
        let inverting = ThetaFormulas { inverting: true, ..free };
        let (doubling, recovery) = (2 * cost(8, 14, 0), 2 * cost(6, 22, 0));
        let chain = Self::new(length, extra_points).gluing(
            ThetaFormulas { doubling, recovery, codomain: cost(8, 4, 0), ..free },
            each(cost(18, 81, 0)),
        );
        let (doubling, codomain) = (2 * cost(12, 12, 0), cost(8, 13, 1));
        let chain = chain.gluing(ThetaFormulas { doubling, codomain, ..inverting }, each(cost(18, 82, 1)));
        let (precomputation, doubling, codomain) = (cost(4, 12, 0), 2 * cost(8, 8, 0), cost(8, 9, 0));
        let chain =
            chain.generic(ThetaFormulas { precomputation, doubling, codomain, ..free }, each(cost(4, 4, 0)));
        let (precomputation, doubling, codomain) = (cost(4, 21, 1), 2 * cost(8, 6, 0), cost(8, 13, 1));
        let formulas =
            ThetaFormulas { precomputation, doubling, codomain, unprepared: cost(0, 10, 0), ..inverting };
        chain.generic(formulas, each(cost(4, 3, 0)))
    }

    /// Offers formulas for the gluing, in place of earlier ones with the same `inverting`. Pushing
    /// `k` points at once costs `push(k)`, where `k` counts two for a pending pair, and the extra ones.
    #[must_use]
    pub fn gluing(self, formulas: ThetaFormulas, push: impl Fn(usize) -> u64) -> Self {
        self.offer(0, formulas, push)
    }

    /// As [`gluing`](Self::gluing), for all the later steps.
    #[must_use]
    pub fn generic(self, formulas: ThetaFormulas, push: impl Fn(usize) -> u64) -> Self {
        self.offer(1, formulas, push)
    }

    fn offer(mut self, stage: usize, formulas: ThetaFormulas, push: impl Fn(usize) -> u64) -> Self {
        let push = std::array::from_fn(|pairs| push(self.extra_points.saturating_add(2 * pairs)));
        self.offers[stage][usize::from(formulas.inverting)] = Some((formulas, push));
        self
    }

    /// The cheapest strategy and choice of formulas, from the cache if it was planned before. The
    /// search is exact up to 1024 steps; beyond, the largest subtrees try only a window of cuts.
    pub fn optimal(&self) -> Result<Arc<Strategy>, Error> {
        CACHE.get_or_plan(self, || {
            let [gluing, generic] = self.offers.each_ref().map(|offers| {
                let convert = |(formulas, push): &Offer| Formulas {
                    inverting: formulas.inverting,
                    prepare: formulas.precomputation as f64,
                    call: formulas.recovery as f64,
                    multiply: formulas.doubling as f64,
                    isogeny: push.iter().map(|&push| formulas.codomain as f64 + push as f64).collect(),
                    unprepared: formulas.unprepared as f64,
                };
                offers.iter().flatten().map(convert).collect::<Vec<_>>()
            });
            if gluing.is_empty() || generic.is_empty() {
                return Err(Error::Costs("the gluing and the generic steps both need formulas"));
            }
            match self.checked_length()? {
                0 => Ok(Strategy { optimal: true, ..Strategy::from_splits(0, &[])? }),
                n => self.priced(uniform::plan(n, MAX_PENDING, &gluing, &generic)?),
            }
        })
    }

    /// Checks and prices a strategy given as its [`splits`](Strategy::splits) and its choices.
    pub fn price(&self, splits: &[usize], inverts: impl Fn(usize) -> bool) -> Result<Strategy, Error> {
        let n = self.checked_length()?;
        self.priced(Strategy {
            inverting: (0..n).map(inverts).collect(),
            ..Strategy::from_splits(n, splits)?
        })
    }

    fn checked_length(&self) -> Result<usize, Error> {
        if self.length > MAX_LENGTH { Err(Error::TooLong(self.length)) } else { Ok(self.length) }
    }

    fn priced(&self, strategy: Strategy) -> Result<Strategy, Error> {
        if strategy.max_pending() > MAX_PENDING {
            return Err(Error::Costs("the strategy keeps too many points pending"));
        }
        let (mut cost, mut prepared) = (0u128, false);
        for step in &strategy.steps {
            let (Step::Multiply { curve: index, .. } | Step::Isogeny { index, .. }) = *step;
            let (formulas, push) = self.offers[index.min(1)][usize::from(strategy.inverts(index))]
                .as_ref()
                .ok_or(Error::Costs("a step uses formulas that were not offered"))?;
            match *step {
                Step::Multiply { ref steps, .. } => {
                    cost +=
                        steps.len() as u128 * u128::from(formulas.doubling) + u128::from(formulas.recovery);
                    prepared = true;
                }
                Step::Isogeny { pending, .. } => {
                    let set_up = if prepared { formulas.precomputation } else { formulas.unprepared };
                    cost += u128::from(set_up) + u128::from(formulas.codomain) + u128::from(push[pending]);
                    prepared = false;
                }
            }
        }
        Ok(Strategy { cost: saturate(cost), ..strategy })
    }
}

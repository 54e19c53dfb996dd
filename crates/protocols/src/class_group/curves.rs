//! The field of a parameter set, and its small primes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use isogenie::circuit::{Engine, Unit};
use isogenie::velu::{Algorithm, Plan};
use isogenie::{Backend, BigUint, Context, Field};

use super::chains::PrimeChains;
use super::error::Error;
use super::multiplier::Multiplier;
use super::tier::Tier;

/// The actions that run in loops before a set compiles its formulas: those of one exchange with a new key.
const LOOPED_ACTIONS: u64 = 2;

/// The curves over one field, with p + 1 = `cofactor`·∏ `primes`.
pub struct Curves {
    pub field: Field,
    /// Whether the programs run in lanes.
    unit: Unit,
    /// Distinct odd primes, in ascending order.
    pub primes: Vec<u32>,
    /// The chains of each.
    pub chains: Vec<Arc<PrimeChains>>,
    /// The multiplication by each.
    pub multipliers: Vec<Multiplier>,
    /// A multiple of 4.
    pub(super) cofactor: BigUint,
    /// The actions that were begun.
    actions: AtomicU64,
}

impl Curves {
    /// `primes` must not be empty.
    pub fn new(
        primes: Vec<u32>,
        cofactor: BigUint,
        backend: Option<Backend>,
        context: &Context,
    ) -> Result<Self, Error> {
        let p = primes.iter().fold(cofactor.clone(), |product, &prime| product * prime) - 1u32;
        let field = Field::builder(p).backend(backend).build_in(context).map_err(isogenie::Error::from)?;
        // For each isogeny, an action multiplies one point and a pair of points by about six primes each.
        let typical = primes[primes.len() / 2].min(1 << 10) | 1;
        let cycles = |engine: Engine| {
            let multiplier = Multiplier::new(vec![Arc::new(PrimeChains::new(typical))]);
            let plan =
                Plan::best_on(engine, typical.into(), 2, Algorithm::Automatic).expect("the degree is odd");
            6.0 * (multiplier.cycles(engine, Tier::Looped, 1) + multiplier.cycles(engine, Tier::Looped, 2))
                + plan.cycles_on(engine, 2)
        };
        let unit = field.machine().cheapest(cycles).unit();
        let chains: Vec<_> = primes.iter().copied().map(PrimeChains::new).map(Arc::new).collect();
        let multipliers = chains.iter().map(|chains| Multiplier::new(vec![chains.clone()])).collect();
        Ok(Curves { field, unit, primes, chains, multipliers, cofactor, actions: AtomicU64::new(0) })
    }

    /// Counts so many actions, and gives their tier. It depends on nothing but the count.
    pub fn begin(&self, actions: usize) -> Tier {
        let begun = self.actions.fetch_add(actions as u64, Relaxed) + actions as u64;
        if begun <= LOOPED_ACTIONS { Tier::Looped } else { Tier::Unrolled }
    }

    /// The engine of all the set's programs and stored values.
    pub fn engine(&self) -> Engine<'_> {
        self.field.machine().engine(self.unit)
    }
}

/// The odd primes that divide p + 1, for a named prime.
pub fn named_primes(name: &str) -> Vec<u32> {
    let named = isogenie::plan::named::find(name).expect("each parameter set has a named prime");
    named.factors().into_iter().map(|(prime, _)| prime).filter(|&prime| prime != 2).collect()
}

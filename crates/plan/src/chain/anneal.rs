//! The search for a dictionary: random starts, then annealing, each judged by the beam search.
//!
//! Work is counted, not timed, and the generator is seeded, so the result is the same on every machine.

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;

use super::beam::{self, Beam, LONG_RUN, WORK_CYCLES};
use super::options::Options;
use super::program::{Program, TOLERANCE};
use super::proposals::{Candidate, Proposals};
use super::runs::RunChains;
use super::{run_lengths, windows};

/// The scale, in multiplications, of the losses that the annealing accepts at first.
const HEAT: f64 = 0.3;

/// Prices candidates and remembers the best program.
struct Judge<'a> {
    beam: Beam<'a>,
    chains: Vec<RunChains>,
    options: &'a Options,
    best: Program,
    best_cost: f64,
    context: &'a Context<'a>,
}

impl Judge<'_> {
    /// The cost of `candidate`, which loses its unused values, if it is below `bound` and fits.
    fn price(
        &mut self,
        candidate: &mut Candidate,
        width: usize,
        bound: f64,
    ) -> Result<Option<f64>, Interrupted> {
        let Options { sqr_cost, max_registers, .. } = *self.options;
        let dictionary = &mut candidate.dictionary;
        self.count(200 + (dictionary.values.len() as u64).pow(2))?;
        let chains = self.chains.get(candidate.chains);
        // Pruning seldom drops more than three values, so the sum itself must cost this much less than the bound.
        let least = dictionary.values.len().saturating_sub(4) as f64 * sqr_cost.min(1.0);
        let found = self.beam.search(&dictionary.digits(), chains, width, bound - least, self.context)?;
        let Some((cost, mut summands)) = found else { return Ok(None) };
        let cost = cost + dictionary.prune(&mut summands, sqr_cost);
        if cost >= bound {
            return Ok(None);
        }
        let may_overflow = dictionary.values.len() + dictionary.runs.len() + 8 > max_registers;
        if may_overflow || cost < self.best_cost - TOLERANCE {
            let program = dictionary.expansion(&summands, chains).program(self.context)?;
            self.count(16 * program.steps.len() as u64)?;
            if program.registers > max_registers {
                return Ok(None);
            }
            if program.beats(&self.best, self.options) {
                self.best_cost = program.cost(sqr_cost);
                self.best = program;
            }
        }
        Ok(Some(cost))
    }

    fn count(&mut self, work: u64) -> Result<(), Interrupted> {
        self.beam.work += work;
        self.context.advance(work as f64 * WORK_CYCLES)
    }
}

/// The cheapest program found with the work that `options.effort` allows.
pub(super) fn search(
    exponent: &BigUint,
    options: &Options,
    context: &Context,
) -> Result<Program, Interrupted> {
    let bits = exponent.bits() as usize;
    let places = beam::places(exponent);
    let mut proposals = Proposals::new(&places, bits, options.max_registers);
    // Below 2^10 the exhaustive search follows, and only needs a bound.
    let effort = if bits <= 10 { 0 } else { options.effort };
    let chains = match proposals.runs.iter().max() {
        Some(&run) if run >= LONG_RUN => {
            let longest = bits.min(run + 2 * LONG_RUN);
            vec![
                RunChains::short(longest, if effort == 0 { 2 } else { 32 }, context)?,
                RunChains::lean(longest),
            ]
        }
        _ => Vec::new(),
    };
    let best = windows::binary(exponent);
    let best_cost = best.cost(options.sqr_cost);
    let mut judge =
        Judge { beam: Beam::new(&places, options.sqr_cost), chains, options, best, best_cost, context };

    // An exponent of a few runs has few good dictionaries, far apart: it needs many starts and little beam.
    let size = bits as u64;
    let scale = 1 << (2 * effort);
    let (budget, width, rounds) = match effort {
        0 => (250 * size, 8, 1),
        _ if proposals.is_sparse() => (7000 * size.clamp(128, 384) * scale, 6, 2 << effort),
        _ => (1200 * size.clamp(128, 4096) * scale, (2 << effort).max(8), u64::from(effort).div_ceil(2)),
    };
    let sampling = if effort == 0 { 0.5 } else { 0.25 };
    for round in 0..rounds {
        let begin = judge.beam.work;
        let share = (budget * (round + 1) / rounds).saturating_sub(begin);
        let mut current: Option<(f64, Candidate)> = None;
        while judge.beam.work - begin < share {
            let progress = (judge.beam.work - begin) as f64 / share as f64;
            let (bound, mut candidate) = match &current {
                Some((cost, candidate)) if progress > sampling => {
                    let allowance = HEAT * (1.0 - progress) * proposals.random.exponential();
                    (cost + allowance + TOLERANCE, proposals.change(candidate))
                }
                _ => (current.as_ref().map_or(f64::INFINITY, |current| current.0), proposals.start()),
            };
            if let Some(cost) = judge.price(&mut candidate, width, bound)? {
                current = Some((cost, candidate));
            }
        }
        // A last look with a wider beam, unless that alone would outlast the quick setting.
        if let Some((cost, mut candidate)) = current.filter(|_| effort > 0 || bits <= 4096) {
            judge.price(&mut candidate, 6 * width, cost)?;
        }
    }
    if effort > 0 && proposals.is_sparse() {
        for dictionary in run_lengths::dictionaries(&proposals.all_runs(), 8192 * scale, context)? {
            judge.price(&mut Candidate { dictionary, chains: 0 }, 6 * width, judge.best_cost - TOLERANCE)?;
        }
    }
    Ok(judge.best)
}

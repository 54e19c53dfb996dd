//! Dictionaries for an exponent that is a few long runs of ones, by enumeration.
//!
//! A star chain on the lengths 1, …, L of runs makes the leading run with one product a step, and every squaring that
//! the exponent needs anyway. So does one more length L + c, on the way down to the next run. Each other run then costs
//! a product for each of the lengths that it is cut into. The annealing meets such chains only by chance, and misses
//! those that look wasteful until their end: P-256's p − 2 wants 12, 15, 16, 32 for the sake of 94 = 2·(32 + 15).

use isogenie_context::{Context, Interrupted};

use super::dictionary::Dictionary;

/// How many steps more than the shortest chain to L a chain may have.
const SLACK: usize = 2;
/// How many dictionaries are proposed.
const SHORTLIST: usize = 32;

struct Enumeration<'a> {
    leading: usize,
    others: &'a [usize],
    /// A star chain: each length is the one before it, plus an earlier one.
    lengths: Vec<usize>,
    /// The best so far, by increasing number of products.
    shortlist: Vec<(usize, Vec<usize>)>,
    budget: u64,
    context: &'a Context<'a>,
}

/// The most promising dictionaries for runs of these lengths, the leading one last, among `budget` partial chains.
pub(super) fn dictionaries(
    runs: &[usize],
    budget: u64,
    context: &Context,
) -> Result<Vec<Dictionary>, Interrupted> {
    let Some((&leading, others)) = runs.split_last() else { return Ok(Vec::new()) };
    let mut search =
        Enumeration { leading, others, lengths: vec![1], shortlist: Vec::new(), budget, context };
    let mut steps = leading.ilog2() as usize;
    while search.shortlist.is_empty() && search.budget > 0 {
        search.extend(steps)?;
        steps += 1;
    }
    (steps..steps + SLACK).try_for_each(|steps| search.extend(steps))?;
    let dictionary = |(_, lengths)| {
        let mut dictionary = Dictionary::new(vec![1], leading);
        dictionary.runs = lengths;
        dictionary
    };
    Ok(search.shortlist.into_iter().map(dictionary).collect())
}

impl Enumeration<'_> {
    /// Tries every way to reach the leading length in exactly so many more steps.
    fn extend(&mut self, steps: usize) -> Result<(), Interrupted> {
        let last = self.lengths[self.lengths.len() - 1];
        // No step more than doubles a length, and each adds at least 1.
        if self.budget == 0 || last << steps < self.leading || last + steps > self.leading {
            return Ok(());
        }
        self.budget -= 1;
        self.context.advance(50.0)?;
        if steps == 0 {
            self.judge()?;
        }
        for addend in (0..self.lengths.len()).rev() {
            self.lengths.push(last + self.lengths[addend]);
            if steps > 0 { self.extend(steps - 1) } else { self.judge() }?;
            self.lengths.pop();
        }
        Ok(())
    }

    fn judge(&mut self) -> Result<(), Interrupted> {
        let work = self.others.len() as u64;
        self.budget = self.budget.saturating_sub(work);
        let products = self.lengths.len() + self.others.iter().map(|&run| self.pieces(run)).sum::<usize>();
        let rank = self.shortlist.partition_point(|entry| entry.0 <= products);
        if rank < SHORTLIST {
            self.shortlist.insert(rank, (products, self.lengths.clone()));
            self.shortlist.truncate(SHORTLIST);
        }
        self.context.advance(200.0 * work as f64)
    }

    /// The number of pieces of a run, cut greedily. Passing over the longest length that fits sometimes saves one.
    fn pieces(&self, run: usize) -> usize {
        let greedy = |skipped: usize| {
            let mut rest = run;
            let mut pieces = 0;
            for &length in self.lengths.iter().rev().filter(|&&length| length <= run).skip(skipped) {
                if length <= rest {
                    pieces += rest / length;
                    rest %= length;
                }
            }
            pieces + rest
        };
        greedy(0).min(greedy(1))
    }
}

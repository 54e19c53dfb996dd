//! Writes an exponent e as a sum of few shifted digits from a dictionary.
//!
//! Digits may overlap. From the low end, the part still to be written is 2^i·(⌊e/2^i⌋ − borrow) with an
//! odd second factor. Subtracting any odd digit clears at least one more bit, and with luck many. Layer m
//! of the search holds the states that got furthest with m multiplications. With 20 digits of a dozen
//! bits this reaches 8 bits a multiplication, where disjoint windows reach 6.

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;

use super::runs::RunChains;

/// Digits and borrows stay below 2^`DIGIT_BITS`, so that their sum fits a word.
pub(super) const DIGIT_BITS: usize = 62;
/// No borrow crosses this many zeros, which it would turn into ones.
const GAP: usize = 14;
/// Runs of ones from this length on are worth a chain of their own.
pub(super) const LONG_RUN: usize = 12;
/// How much shorter than its run such a chain may be, if that saves a step.
const RUN_SLACK: usize = 10;
/// A squaring lost at the top costs about as much as this many bits of progress.
const OVERSHOOT: usize = 4;
/// The cycles in a unit of [`Beam::work`].
pub(super) const WORK_CYCLES: f64 = 25.0;

/// What the search reads of the exponent at one position i.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The 64 bits from i.
    pub word: u64,
    /// The most that may be subtracted here without borrowing across a gap or from beyond the top.
    capacity: u64,
    /// The length of the run of ones from i.
    pub ones: usize,
    /// The length of the run of zeros from i, up to the bit length.
    zeros: usize,
}

/// The places of `exponent`, and 65 empty ones above it.
pub(super) fn places(exponent: &BigUint) -> Vec<Place> {
    let bits = exponent.bits() as usize;
    let mut places = vec![Place::default(); bits + 65];
    for i in (0..bits).rev() {
        let above = places[i + 1];
        let bit = exponent.bit(i as u64);
        let capacity = if above.zeros >= GAP { 0 } else { above.capacity.saturating_mul(2) };
        places[i] = Place {
            word: above.word << 1 | u64::from(bit),
            capacity: capacity | u64::from(bit),
            ones: if bit { above.ones + 1 } else { 0 },
            zeros: if bit { 0 } else { above.zeros + 1 },
        };
    }
    places
}

/// The value odd·2^shift of a dictionary, where odd is 2^`ones` − 1 if it does not fit a word.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub odd: u64,
    pub ones: usize,
    pub shift: usize,
    /// Whether it stays in a register; if not, it can only lead the sum.
    pub kept: bool,
}

impl Digit {
    pub fn small(value: u64, kept: bool) -> Self {
        Self { odd: value >> value.trailing_zeros(), ones: 0, shift: value.trailing_zeros() as usize, kept }
    }

    pub fn run(ones: usize) -> Self {
        if ones <= DIGIT_BITS {
            return Self::small((1 << ones) - 1, true);
        }
        Self { odd: 0, ones, shift: 0, kept: true }
    }

    fn odd_bits(&self) -> usize {
        self.odd.checked_ilog2().map_or(self.ones, |log| log as usize + 1)
    }
}

/// The summand digit·2^position, times 2^run − 1 unless `run` is 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Summand {
    pub position: u16,
    pub digit: u16,
    pub run: u16,
}

#[derive(Clone, Copy, Default)]
struct State {
    borrow: u64,
    /// The state in the trail to which `summand` was added.
    parent: u32,
    summand: Summand,
    position: u16,
    /// No later summand may lie below this, inside a run.
    floor: u16,
    /// The squarings so far: the highest position, less one for each run.
    highest: u16,
    runs: u16,
}

/// A state not built yet: (rank, parent, digit).
type Child = (u16, u32, u16);

/// The search, with the buffers that it keeps between dictionaries.
pub(super) struct Beam<'a> {
    places: &'a [Place],
    bits: usize,
    sqr_cost: f64,
    trail: Vec<State>,
    children: Vec<Child>,
    /// States reached by a run, with their layers.
    jumps: Vec<(usize, State)>,
    ranks: Vec<u32>,
    /// A lossy set of the states of this search: (borrow, position, search).
    seen: Vec<(u64, u16, u32)>,
    searches: u32,
    /// The cheapest complete state, and the cost to beat.
    best: Option<State>,
    bound: f64,
    /// The digits tried so far, over all searches.
    pub work: u64,
}

impl<'a> Beam<'a> {
    pub fn new(places: &'a [Place], sqr_cost: f64) -> Self {
        let bits = places.len() - 65;
        Self {
            places,
            bits,
            sqr_cost,
            trail: Vec::new(),
            children: Vec::new(),
            jumps: Vec::new(),
            ranks: vec![0; bits + 1],
            seen: Vec::new(),
            searches: 0,
            best: None,
            bound: 0.0,
            work: 0,
        }
    }

    /// The cheapest sum found with about `width` states a layer, and its cost, if that is below `bound`.
    pub fn search(
        &mut self,
        digits: &[Digit],
        chains: Option<&RunChains>,
        width: usize,
        bound: f64,
        context: &Context,
    ) -> Result<Option<(f64, Vec<Summand>)>, Interrupted> {
        let slots = (8 * width).next_power_of_two().max(self.seen.len());
        self.seen.resize(slots, (0, 0, 0));
        self.searches += 1;
        self.best = None;
        self.bound = bound;
        self.trail.clear();
        self.jumps.clear();
        // The leading digit should start here, or squarings are lost.
        let ideal = self.bits.saturating_sub(digits.iter().map(Digit::odd_bits).max().unwrap_or(0));
        let widest = digits.iter().map(|digit| digit.odd_bits() + digit.shift).max().unwrap_or(0);
        let fewest_squarings = self.bits.saturating_sub(widest + usize::from(chains.is_some()));
        // A state at the very start of a long run may be the only one that can take it whole.
        let places = self.places;
        let rank = |i: usize| match places[i].ones {
            LONG_RUN.. if places[i - 1].ones == 0 => places.len() as u16 - 66,
            _ => i.min(ideal).saturating_sub(OVERSHOOT * i.saturating_sub(ideal)) as u16,
        };
        let kept = || (0u16..).zip(digits).filter(|(_, digit)| digit.kept);
        let small: Vec<_> = kept().filter(|(_, d)| d.ones == 0).map(|(i, d)| (i, d.odd, d.shift)).collect();
        let long: Vec<_> = kept().filter(|(_, d)| d.ones > 0).map(|(i, d)| (i, d.ones)).collect();

        let start = State { position: self.places[0].zeros as u16, ..State::default() };
        self.trail.push(start);
        self.finish(digits, 0, 0);
        let mut layer = 0..1;
        for cost in 0.. {
            if (layer.is_empty() && self.jumps.is_empty())
                || cost as f64 + fewest_squarings as f64 * self.sqr_cost >= self.bound
            {
                break;
            }
            self.children.clear();
            for parent in layer.clone() {
                let state = self.trail[parent];
                let i = usize::from(state.position);
                let room = usize::from(state.position - state.floor);
                let place = self.places[i];
                let low = place.word.wrapping_sub(state.borrow);
                let capacity = place.capacity - state.borrow;
                for &(digit, odd, shift) in &small {
                    if odd <= capacity && shift <= room {
                        let next = self.next_one(i, low.wrapping_sub(odd));
                        self.children.push((next as u16, parent as u32, digit));
                    }
                }
                for &(digit, ones) in long.iter().filter(|run| state.borrow == 0 && run.1 <= place.ones) {
                    self.children.push((
                        self.next_one(i + ones, self.places[i + ones].word) as u16,
                        parent as u32,
                        digit,
                    ));
                }
                if let Some(chains) = chains.filter(|_| self.places[i + LONG_RUN].ones >= LONG_RUN / 2) {
                    small.iter().for_each(|&digit| self.jump(chains, parent, digit, cost));
                }
            }
            let work = self.children.len() + 8 * layer.len() + 32;
            self.work += work as u64;
            context.advance(work as f64 * WORK_CYCLES)?;

            for index in 0..self.children.len() {
                let (position, parent, digit) = self.children[index];
                if usize::from(position) >= ideal {
                    self.trail.push(self.child(digits, parent, digit));
                    self.work += 8;
                    if !self.finish(digits, self.trail.len() - 1, cost + 1) {
                        self.trail.pop();
                    }
                }
                self.children[index].0 =
                    if usize::from(position) < self.bits { rank(position.into()) + 1 } else { 0 };
            }
            let first = self.trail.len();
            self.select(digits, width);
            while let Some(due) = self.jumps.iter().position(|jump| jump.0 == cost + 1) {
                let state = self.jumps.swap_remove(due).1;
                if self.admit(state) {
                    self.finish(digits, self.trail.len() - 1, cost + 1);
                }
            }
            layer = first..self.trail.len();
        }
        let path =
            std::iter::successors(self.best, |s| (s.parent > 0).then(|| self.trail[s.parent as usize]));
        Ok(self.best.map(|_| (self.bound, path.map(|state| state.summand).collect())))
    }

    /// The position of the lowest one of a remainder whose 64 bits from i are `low`, or the bit length.
    fn next_one(&self, i: usize, low: u64) -> usize {
        if low != 0 {
            return i + low.trailing_zeros() as usize;
        }
        (i + 64 + self.places[i + 64].zeros).min(self.bits)
    }

    /// The state that is left of ⌊e/2^i⌋ − `borrow` after its low zeros.
    fn settle(&self, i: usize, borrow: u64, state: State) -> State {
        let position = self.next_one(i, self.places[i].word.wrapping_sub(borrow));
        State { position: position as u16, borrow: borrow.unbounded_shr((position - i) as u32), ..state }
    }

    fn child(&self, digits: &[Digit], parent: u32, digit: u16) -> State {
        let state = self.trail[parent as usize];
        let Digit { odd, ones, shift, .. } = digits[usize::from(digit)];
        let summand = Summand { position: state.position - shift as u16, digit, run: 0 };
        let next = State { parent, summand, highest: state.highest.max(summand.position), ..state };
        self.settle(usize::from(state.position) + ones, state.borrow + odd, next)
    }

    /// Subtracts odd·(2^r − 1), if adding `odd` to the remainder clears a long run.
    fn jump(
        &mut self,
        chains: &RunChains,
        parent: usize,
        (digit, odd, shift): (u16, u64, usize),
        cost: usize,
    ) {
        let state = self.trail[parent];
        let i = usize::from(state.position);
        let sum = self.places[i].word.wrapping_sub(state.borrow).wrapping_add(odd);
        let cleared = if sum == 0 { 64 + self.places[i + 64].ones } else { sum.trailing_zeros() as usize };
        if cleared < LONG_RUN || i < usize::from(state.floor) + shift {
            return;
        }
        // With both below 2^r, the r low bits, less the borrow, plus the digit, carry exactly 1.
        let shortest = LONG_RUN.max(odd.max(state.borrow).ilog2() as usize + 1);
        let mut fewest = usize::MAX;
        for run in (shortest..=cleared.min(chains.longest()).min(self.bits - i)).rev().take(RUN_SLACK) {
            let low = self.places[i].word & !u64::MAX.unbounded_shl(run as u32);
            let carries = low > state.borrow || low + odd > state.borrow;
            if !carries || chains.steps(run) >= fewest || odd - 1 > self.places[i + run].capacity {
                continue;
            }
            fewest = chains.steps(run);
            let summand = Summand { position: (i - shift) as u16, digit, run: run as u16 };
            let floor = summand.position + summand.run;
            if summand.position < state.highest {
                return;
            }
            let next = State {
                parent: parent as u32,
                summand,
                floor,
                highest: floor,
                runs: state.runs + 1,
                ..state
            };
            let next = self.settle(i + run, odd - 1, next);
            if usize::from(next.position) == self.bits {
                self.record(next, cost + fewest);
            } else {
                self.jumps.push((cost + fewest + 2, next));
            }
            self.work += 16;
        }
    }

    /// Completes the sum if what remains of a state in the trail is a digit. Returns whether it is the best.
    fn finish(&mut self, digits: &[Digit], index: usize, cost: usize) -> bool {
        let state = self.trail[index];
        let i = usize::from(state.position);
        let place = self.places[usize::from(state.position)];
        let odd = if self.bits - i < 64 { place.word - state.borrow } else { 0 };
        let ones = if state.borrow == 0 && i + place.ones == self.bits { place.ones } else { 0 };
        let mut improved = false;
        for (digit, d) in (0..).zip(digits) {
            if (if d.ones == 0 { d.odd == odd } else { d.ones == ones })
                && usize::from(state.floor) + d.shift <= i
            {
                improved |= self.record(self.child(digits, index as u32, digit), cost);
            }
        }
        improved
    }

    fn record(&mut self, complete: State, multiplications: usize) -> bool {
        let cost = multiplications as f64 + f64::from(complete.highest - complete.runs) * self.sqr_cost;
        let improved = cost < self.bound;
        if improved {
            self.best = Some(complete);
            self.bound = cost;
        }
        improved
    }

    /// Admits the children of the highest ranks, about `width` of them; rank 0 is complete already.
    fn select(&mut self, digits: &[Digit], width: usize) {
        // A count of each rank finds the cutoff without a sort.
        let children = std::mem::take(&mut self.children);
        let mut cutoff = 0;
        for &(rank, ..) in &children {
            self.ranks[usize::from(rank)] += 1;
            cutoff = cutoff.max(rank);
        }
        let top = cutoff;
        let mut above = 0;
        while cutoff > 1 && above + (self.ranks[usize::from(cutoff)] as usize) < width.min(children.len()) {
            above += self.ranks[usize::from(cutoff)] as usize;
            cutoff -= 1;
        }
        self.work += u64::from(top - cutoff) / 4;
        let mut spare = width - above;
        for &(rank, parent, digit) in &children {
            self.ranks[usize::from(rank)] = 0;
            if rank >= cutoff && rank > 0 && (rank > cutoff || spare > 0) {
                let admitted = self.admit(self.child(digits, parent, digit));
                spare = spare + usize::from(!admitted) - usize::from(rank == cutoff);
            }
        }
        self.children = children;
    }

    /// Adds a state to the trail, unless it is known to be there.
    fn admit(&mut self, state: State) -> bool {
        let key = (state.borrow, state.position, self.searches);
        let hash = (state.borrow ^ u64::from(state.position) << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let slot = hash as usize & (self.seen.len() - 1);
        let new = std::mem::replace(&mut self.seen[slot], key) != key;
        if new {
            self.trail.push(state);
        }
        new
    }
}

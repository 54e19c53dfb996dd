//! Turns scalar instructions into calls of [`Routine`]s that leave values unreduced, and proves that none overflows.
//!
//! Each place has a bound: its value is below so many times p, or p·R if it is wide. Inputs are below 1, everything
//! stays below R/p, and outputs end below 1 again. So the results are those of the interpreter, word for word.

use std::ops::Range;

use super::routines::Routine;
use crate::scalar::{Operation, ScalarInstruction};

/// A bound in fixed point. Every operation on it rounds up.
pub(super) type Bound = u64;
pub(super) const ONE: Bound = 1 << 16;
/// No bound passes 2^this, even if R/p does.
pub(super) const MAX_SPARE_BITS: u32 = 16;

/// How many factors in Fp² keep the sum and the difference of their parts, for their next product.
const REMEMBERED: usize = 16;
/// The narrow values that a plan needs beyond the frame: a wide one, one more, and those sums and differences.
pub(super) const TEMPORARIES: usize = 3 + 2 * REMEMBERED;

/// The limbs for which the interpreter's kernel for a square beats an interleaved product.
const SQUARE_LIMBS: Range<usize> = 6..9;

#[derive(Clone, Copy)]
pub(super) enum Argument {
    Unused,
    /// A word of the frame, or past its end a word of the temporaries.
    Place(u32),
    /// 2^k·p.
    Multiple(u32),
    Flag(u32),
}
use Argument::{Flag, Multiple, Place, Unused};

pub(super) struct RoutineCall {
    pub routine: Routine,
    pub arguments: [Argument; 4],
}

/// Which results are brought below p at once. The others wait until something would overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Eager {
    All,
    Products,
    Nothing,
}

/// What a plan is for.
pub(super) struct Setting {
    pub limbs: usize,
    /// At most R/p, and from 2 to 2^[`MAX_SPARE_BITS`].
    pub limit: Bound,
    pub frame_words: usize,
    pub outputs: Range<usize>,
}

struct Planner<'a> {
    setting: &'a Setting,
    eager: Eager,
    /// By the first word of each value.
    bounds: Vec<Bound>,
    /// The parts whose sum and difference each pair of temporaries holds.
    remembered: [Option<[u32; 2]>; REMEMBERED],
    /// How many were computed. The next one replaces the oldest.
    butterflies: usize,
    steps: Vec<RoutineCall>,
}

/// The least k with bound ≤ 2^k.
fn exponent(bound: Bound) -> u32 {
    bound.div_ceil(ONE).next_power_of_two().ilog2()
}

impl Planner<'_> {
    fn bound(&self, place: u32) -> Bound {
        self.bounds[place as usize]
    }

    fn temporary(&self, index: usize) -> u32 {
        (self.setting.frame_words + index * self.setting.limbs) as u32
    }

    fn push(&mut self, routine: Routine, out: u32, [a, b, c]: [Argument; 3], bound: Bound) {
        assert!(bound <= self.setting.limit, "a value could overflow");
        self.steps.push(RoutineCall { routine, arguments: [Place(out), a, b, c] });
        self.bounds[out as usize] = bound;
        if self.butterflies > 0 {
            for parts in &mut self.remembered {
                parts.take_if(|parts| parts.contains(&out));
            }
        }
    }

    /// Lowers a bound above 1 to the next power of two. For a wide value that concerns its high half alone.
    fn tighten(&mut self, place: u32, wide: bool) {
        let k = exponent(self.bound(place)).checked_sub(1).expect("reduced operands always fit");
        let high = place + if wide { self.setting.limbs as u32 } else { 0 };
        self.steps.push(RoutineCall {
            routine: Routine::Tighten,
            arguments: [Place(high), Unused, Unused, Multiple(k)],
        });
        self.bounds[place as usize] = ONE << k;
    }

    fn tighten_to(&mut self, bound: Bound, place: u32, wide: bool) {
        while self.bound(place) > bound {
            self.tighten(place, wide);
        }
    }

    /// Tightens the larger operand until their bounds pass a test, which 1 and 1 do. Returns those bounds.
    fn fit(&mut self, [a, b]: [u32; 2], wide: bool, fits: impl Fn(Bound, Bound) -> bool) -> [Bound; 2] {
        while !fits(self.bound(a), self.bound(b)) {
            self.tighten(if self.bound(a) > self.bound(b) { a } else { b }, wide);
        }
        [self.bound(a), self.bound(b)]
    }

    fn linear(&mut self, out: u32, [a, b]: [u32; 2], subtract: bool, wide: bool) {
        let wanted_reduced = self.eager == Eager::All || self.setting.outputs.contains(&(out as usize));
        if !wide && wanted_reduced && self.bound(a).max(self.bound(b)) <= ONE {
            let routine = if subtract { Routine::SubModulo } else { Routine::AddModulo };
            return self.push(routine, out, [Place(a), Place(b), Unused], ONE);
        }
        // A difference adds a multiple of p that is no less than what it takes away.
        let total = |a: Bound, b: Bound| a + if subtract { ONE << exponent(b) } else { b };
        let limit = self.setting.limit;
        let [left, right] = self.fit([a, b], wide, |a, b| total(a, b) <= limit);
        let routines = [[Routine::Add, Routine::Sub], [Routine::WideAdd, Routine::WideSub]];
        let multiple = if subtract { Multiple(exponent(right)) } else { Unused };
        let routine = routines[usize::from(wide)][usize::from(subtract)];
        self.push(routine, out, [Place(a), Place(b), multiple], total(left, right));
    }

    /// A reduction adds less than p to the value over R.
    fn reduced(&mut self, routine: Routine, out: u32, arguments: [Argument; 3], wide_bound: Bound) {
        self.push(routine, out, arguments, wide_bound + ONE);
        if self.eager != Eager::Nothing {
            self.tighten_to(ONE, out, false);
        }
    }

    fn reduce(&mut self, out: u32, value: u32) {
        self.tighten_to(self.setting.limit - ONE, value, true);
        self.reduced(Routine::Reduce, out, [Unused, Unused, Place(value)], self.bound(value));
    }

    /// a·b, plus a wide addend.
    fn product(&mut self, out: u32, [a, b]: [u32; 2], addend: Option<u32>, wide: bool) {
        let limit = self.setting.limit;
        let share = |a: Bound, b: Bound| (u128::from(a) * u128::from(b)).div_ceil(limit.into()) as Bound;
        // Products are kept far below the limit, or their bounds would grow with each and need ever more corrections.
        // Two of them always fit one reduction.
        let most = (limit / 16).clamp(ONE, 4 * ONE).min((limit - ONE) / 2);
        let [left, right] = self.fit([a, b], false, |a, b| share(a, b) <= most && a.min(b) + ONE <= limit);
        let factors = if left <= right { [Place(a), Place(b)] } else { [Place(b), Place(a)] };
        let mut bound = share(left, right);
        let own = self.temporary(0);
        if a == b && addend.is_none() && SQUARE_LIMBS.contains(&self.setting.limbs) {
            self.push(Routine::WideSquare, if wide { out } else { own }, [Place(a), Unused, Unused], bound);
            return if wide {
            } else {
                self.reduce(out, own)
            };
        }
        if let Some(addend) = addend {
            let room = limit - bound - if wide { 0 } else { ONE };
            // With little more than one spare bit, a longer sum has to be corrected before its reduction.
            if room < self.bound(addend).min(ONE) {
                self.product(own, [a, b], Some(addend), true);
                return self.reduce(out, own);
            }
            self.tighten_to(room, addend, true);
            bound += self.bound(addend);
        }
        let arguments = [factors[0], factors[1], addend.map_or(Unused, Place)];
        match (wide, addend) {
            (true, None) => self.push(Routine::WideMul, out, arguments, bound),
            (true, Some(_)) => self.push(Routine::WideMulAdd, out, arguments, bound),
            (false, None) => self.reduced(Routine::Mul, out, arguments, bound),
            (false, Some(_)) => self.reduced(Routine::MulAdd, out, arguments, bound),
        }
    }

    fn dot(&mut self, out: u32, terms: &[[u32; 2]], wide: bool) {
        let sum = self.temporary(0);
        for (index, &term) in terms.iter().enumerate() {
            let last = index + 1 == terms.len();
            self.product(if last { out } else { sum }, term, (index > 0).then_some(sum), wide || !last);
        }
    }

    /// The places of a + b and a − b.
    fn butterfly(&mut self, parts: [u32; 2]) -> [u32; 2] {
        let known = self.remembered.iter().position(|&known| known == Some(parts));
        let slot = known.unwrap_or(self.butterflies % REMEMBERED);
        let places = [self.temporary(3 + 2 * slot), self.temporary(4 + 2 * slot)];
        if known.is_none() {
            self.linear(places[0], parts, false, false);
            self.linear(places[1], parts, true, false);
            self.remembered[slot] = Some(parts);
            self.butterflies += 1;
        }
        places
    }

    /// (a + b)(a − b) + 2ab·i.
    fn complex_square(&mut self, [re, im]: [u32; 2], [a, b]: [u32; 2]) {
        let double = self.temporary(2);
        let factors = self.butterfly([a, b]);
        self.linear(double, [a, a], false, false);
        self.product(re, factors, None, false);
        self.product(im, [double, b], None, false);
    }

    /// (a + bi)(c + di) has the parts (a − b)d + a(c − d) and (a − b)d + b(c + d): three products, and no wide difference.
    fn complex(&mut self, [re, im]: [u32; 2], mut factors: [[u32; 2]; 2]) {
        // The first factor is the older one, and so the likelier to come again.
        if self.remembered.contains(&Some(factors[1])) {
            factors.reverse();
        }
        let [[c, d], [a, b]] = factors;
        let shared = self.temporary(0);
        let gap = self.temporary(2);
        self.linear(gap, [a, b], true, false);
        let [sum, difference] = self.butterfly([c, d]);
        self.product(shared, [gap, d], None, true);
        self.product(re, [a, difference], Some(shared), false);
        self.product(im, [b, sum], Some(shared), false);
    }

    fn instruction(&mut self, instruction: &ScalarInstruction) {
        match *instruction {
            ScalarInstruction::Call { operation, out, operands: [a, b] } => match operation {
                Operation::Mul => self.product(out, [a, b], None, false),
                Operation::Square => self.product(out, [a, a], None, false),
                Operation::WideMul => self.product(out, [a, b], None, true),
                Operation::WideSquare => self.product(out, [a, a], None, true),
                Operation::Add => self.linear(out, [a, b], false, false),
                Operation::Sub => self.linear(out, [a, b], true, false),
                Operation::WideAdd => self.linear(out, [a, b], false, true),
                Operation::WideSub => self.linear(out, [a, b], true, true),
                Operation::Reduce => self.reduce(out, a),
            },
            ScalarInstruction::Dot { wide, out, ref terms } => self.dot(out, terms, wide),
            ScalarInstruction::Complex { out, factors: [x, y] } if x == y => self.complex_square(out, x),
            ScalarInstruction::Complex { out, factors } => self.complex(out, factors),
            ScalarInstruction::Select { flag, out, operands: [a, b] } => {
                let bound = self.bound(a).max(self.bound(b));
                self.push(Routine::Select, out, [Place(a), Place(b), Flag(flag)], bound);
            }
        }
    }
}

/// The steps under one policy.
pub(super) fn plan(setting: &Setting, instructions: &[ScalarInstruction], eager: Eager) -> Vec<RoutineCall> {
    let bounds = vec![ONE; setting.frame_words + TEMPORARIES * setting.limbs];
    let steps = Vec::with_capacity(2 * instructions.len());
    let mut planner =
        Planner { setting, eager, bounds, remembered: [None; REMEMBERED], butterflies: 0, steps };
    instructions.iter().for_each(|instruction| planner.instruction(instruction));
    for output in setting.outputs.clone().step_by(setting.limbs) {
        planner.tighten_to(ONE, output as u32, false);
    }
    planner.steps
}

/// The steps under the policy whose sums and corrections take the fewest instructions.
pub(super) fn cheapest(setting: &Setting, instructions: &[ScalarInstruction]) -> Vec<RoutineCall> {
    // The instructions for each limb, and one for the call.
    let weight = |step: &RoutineCall| match step.routine {
        Routine::Add => 4,
        Routine::Sub | Routine::Tighten => 5,
        Routine::AddModulo | Routine::SubModulo => 7,
        _ => 0,
    };
    let lazy = plan(setting, instructions, Eager::Nothing);
    // With bits to spare only the outputs are corrected, and no other policy is worth planning.
    if setting.limit == ONE << MAX_SPARE_BITS {
        return lazy;
    }
    let others = [Eager::Products, Eager::All].into_iter().map(|eager| plan(setting, instructions, eager));
    std::iter::once(lazy)
        .chain(others)
        .min_by_key(|steps| steps.iter().map(weight).sum::<usize>())
        .unwrap_or_default()
}

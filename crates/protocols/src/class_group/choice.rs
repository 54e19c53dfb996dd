//! Programs that depend on a secret choice among a few public candidates.

use isogenie::Field;
use isogenie::field::{Flag, Mask, Program, Slice, Tracer, Vector, Wire};
use zeroize::DefaultIsZeroes;

/// One of up to 32 candidates, in secret, as a word with one bit set.
#[derive(Clone, Copy)]
pub struct Choice(u32);

impl Default for Choice {
    /// The first.
    fn default() -> Self {
        Choice(1)
    }
}

impl DefaultIsZeroes for Choice {}

impl Choice {
    /// The first candidate whose mask is set, or the first of all if there is none.
    pub fn first(masks: impl Iterator<Item = Mask>) -> Choice {
        let set = masks.enumerate().fold(0u32, |set, (index, mask)| set | mask.word() as u32 & 1 << index);
        Choice(set & set.wrapping_neg() | Mask::is_zero(set.into()).word() as u32 & 1)
    }

    /// Whether it is the candidate at `index`.
    pub fn is(self, index: usize) -> Mask {
        self.is_among(1 << index)
    }

    fn is_among(self, set: u32) -> Mask {
        !Mask::is_zero((self.0 & set).into())
    }

    /// The chosen one of `values`, all of which are read.
    pub fn of(self, values: impl Iterator<Item = u64>) -> u64 {
        values.enumerate().fold(0, |chosen, (index, value)| chosen | value & self.is(index).word())
    }
}

/// Turns public properties of the candidates into flags, while a formula is traced.
pub struct Switch<'t> {
    tracer: &'t Tracer,
    candidates: usize,
    /// Which of a run's choices a flag tests, and the set of candidates for which it holds.
    flags: Vec<((usize, u32), Flag)>,
}

impl<'t> Switch<'t> {
    fn set(&self, holds: impl Fn(usize) -> bool) -> u32 {
        (0..self.candidates).filter(|&index| holds(index)).map(|index| 1 << index).sum()
    }

    /// Whether the candidate of the run's choice number `choice` has a property.
    pub fn flag(&mut self, choice: usize, holds: impl Fn(usize) -> bool) -> Flag {
        let test = (choice, self.set(holds));
        self.flags.iter().find(|known| known.0 == test).map(|known| known.1).unwrap_or_else(|| {
            let flag = self.tracer.flag();
            self.flags.push((test, flag));
            flag
        })
    }

    /// `options[1]` for the candidates that want it and `options[0]` for those that do not; `None` is content
    /// with either. It costs nothing unless the candidates disagree.
    pub fn select(
        &mut self,
        choice: usize,
        wants: impl Fn(usize) -> Option<bool>,
        options: [[Wire<'t>; 2]; 2],
    ) -> [Wire<'t>; 2] {
        match [false, true].map(|side| self.set(|index| wants(index) == Some(side))) {
            [_, 0] => options[0],
            [0, _] => options[1],
            _ => {
                let flag = self.flag(choice, |index| wants(index) == Some(true));
                [0, 1].map(|k| options[0][k].select(options[1][k], flag))
            }
        }
    }
}

/// A program whose flags all come from a [`Switch`].
pub struct Switched {
    program: Program,
    tests: Vec<(usize, u32)>,
}

impl Switched {
    /// With `copies`, a formula of one choice runs once in each lane, each time on a choice of its own.
    pub fn compile(
        field: &Field,
        candidates: usize,
        copies: bool,
        formula: impl for<'t> FnOnce(&'t Tracer, &mut Switch<'t>),
    ) -> Self {
        let mut tests = Vec::new();
        let traced = |tracer: &Tracer| {
            let mut switch = Switch { tracer, candidates, flags: Vec::new() };
            formula(tracer, &mut switch);
            for lane in 0..if copies { field.costs().lanes } else { 1 } {
                tests.extend(switch.flags.iter().map(|&((choice, set), _)| (lane + choice, set)));
            }
        };
        let program =
            if copies { field.compile_copies(field.costs().lanes, traced) } else { field.compile(traced) };
        Switched { program, tests }
    }

    pub fn cycles(&self) -> f64 {
        self.program.cycles()
    }

    /// Appends the outputs for these choices.
    pub fn append(&self, outputs: &mut Vector, inputs: &[Slice], choice: impl Fn(usize) -> Choice) {
        let flags: Vec<_> = self.tests.iter().map(|&(index, set)| choice(index).is_among(set)).collect();
        self.program.append(outputs, inputs, &flags);
    }
}

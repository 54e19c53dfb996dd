//! Chains as programs on registers: allocation and verification.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::error::{Error, MAX_BITS};
use super::options::Options;

/// One instruction. Register 0 starts as the input; `dst` may be one of the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the fields are the registers of the formula")]
pub enum PowerStep {
    /// `dst = a²`
    Sqr { dst: usize, a: usize },
    /// `dst = a·b`, where `a` and `b` differ.
    Mul { dst: usize, a: usize, b: usize },
    /// `dst = 1/a`, only with [`Method::Subtraction`](super::Method::Subtraction) or an [`Options::inv_cost`].
    Inv { dst: usize, a: usize },
}

impl PowerStep {
    /// The register that the step writes.
    pub fn dst(self) -> usize {
        let (Self::Sqr { dst, .. } | Self::Mul { dst, .. } | Self::Inv { dst, .. }) = self;
        dst
    }
}

/// An operation on exponents in a list of them. Operands index earlier entries; entry 0 is the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Input,
    Sum(usize, usize),
    Negation(usize),
}

impl Node {
    /// The distinct operands.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let pair = match self {
            Self::Input => [None, None],
            Self::Sum(a, b) => [Some(a), (a != b).then_some(b)],
            Self::Negation(a) => [Some(a), None],
        };
        pair.into_iter().flatten()
    }
}

/// Steps that nobody has verified yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub steps: Vec<PowerStep>,
    pub registers: usize,
}

impl Program {
    /// Runs `nodes` in their order, reusing a register as soon as its value is dead. For that order
    /// no allocation takes fewer registers.
    pub fn allocate(nodes: &[Node]) -> Self {
        let mut last_use = vec![0; nodes.len()];
        for (i, node) in nodes.iter().enumerate() {
            node.operands().for_each(|operand| last_use[operand] = i);
        }
        let mut home = vec![0; nodes.len()];
        let mut free = Vec::new();
        let mut program = Self { steps: Vec::with_capacity(nodes.len()), registers: 1 };
        for (i, &node) in nodes.iter().enumerate().skip(1) {
            // The result takes the register of an operand that dies here, or else a free one, or else a new one.
            let mut dying = node.operands().filter(|&operand| last_use[operand] == i).map(|dead| home[dead]);
            let dst = dying.next().or_else(|| free.pop()).unwrap_or(program.registers);
            free.extend(dying);
            program.registers = program.registers.max(dst + 1);
            program.steps.push(match node {
                Node::Sum(a, b) if a == b => PowerStep::Sqr { dst, a: home[a] },
                Node::Sum(a, b) => PowerStep::Mul { dst, a: home[a], b: home[b] },
                Node::Negation(a) => PowerStep::Inv { dst, a: home[a] },
                Node::Input => unreachable!("only entry 0 is the input"),
            });
            home[i] = dst;
        }
        program
    }

    fn count(&self, kind: impl Fn(&PowerStep) -> bool) -> usize {
        self.steps.iter().filter(|step| kind(step)).count()
    }

    pub fn cost(&self, sqr_cost: f64) -> f64 {
        self.count(|step| matches!(step, PowerStep::Mul { .. })) as f64
            + self.count(|step| matches!(step, PowerStep::Sqr { .. })) as f64 * sqr_cost
    }

    fn inversions(&self) -> usize {
        self.count(|step| matches!(step, PowerStep::Inv { .. }))
    }

    /// Whether this is cheaper than `other`; or as cheap with fewer inversions, or else in fewer registers.
    pub fn beats(&self, other: &Self, options: &Options) -> bool {
        let [own, others] = [self, other].map(|program| (program.inversions(), program.registers));
        let saving = other.cost(options.sqr_cost) - self.cost(options.sqr_cost)
            + (others.0 as f64 - own.0 as f64) * options.inv_cost.unwrap_or(0.0);
        saving > TOLERANCE || (saving > -TOLERANCE && own < others)
    }

    /// The exponent reached, unless a step reads a register that nothing has written or passes the limit by far.
    fn exponent(&self) -> Option<BigInt> {
        let mut registers = vec![None; self.registers];
        registers[0] = Some(BigInt::from(1));
        for &step in &self.steps {
            let read = |register: usize| registers.get(register)?.as_ref();
            let value = match step {
                PowerStep::Sqr { a, .. } => read(a)? << 1u32,
                PowerStep::Mul { a, b, .. } => read(a)? + read(b)?,
                PowerStep::Inv { a, .. } => -read(a)?,
            };
            *registers.get_mut(step.dst())? = Some((value.bits() <= 2 * MAX_BITS).then_some(value)?);
        }
        registers.swap_remove(self.steps.last().map_or(0, |step| step.dst()))
    }
}

/// Costs that differ by less than this are equal but for rounding.
pub(super) const TOLERANCE: f64 = 1e-7;

/// A verified program that raises its input to a fixed exponent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AdditionChain {
    exponent: BigUint,
    program: Program,
}

impl AdditionChain {
    pub(super) fn verified(exponent: &BigUint, program: Program) -> Result<Self, Error> {
        if program.exponent() != Some(exponent.clone().into()) {
            return Err(Error::Unverified);
        }
        Ok(Self { exponent: exponent.clone(), program })
    }

    /// The chain with these steps, if they reach `exponent`: for reading a stored chain back.
    pub fn from_steps(exponent: &BigUint, steps: Vec<PowerStep>) -> Result<Self, Error> {
        let last = steps.iter().map(|step| step.dst()).max().unwrap_or(0);
        if last > steps.len() || exponent.bits() == 0 {
            return Err(Error::NotAChain);
        }
        Self::verified(exponent, Program { steps, registers: last + 1 }).map_err(|_| Error::NotAChain)
    }

    /// The exponent that the chain reaches.
    pub fn exponent(&self) -> &BigUint {
        &self.exponent
    }

    /// The instructions, in order. There are none for the exponent 1.
    pub fn steps(&self) -> &[PowerStep] {
        &self.program.steps
    }

    /// How many registers the steps use, counting the input.
    pub fn registers(&self) -> usize {
        self.program.registers
    }

    /// The register that holds the result.
    pub fn result(&self) -> usize {
        self.steps().last().map_or(0, |step| step.dst())
    }

    /// The number of multiplications, M.
    pub fn multiplications(&self) -> usize {
        self.program.count(|step| matches!(step, PowerStep::Mul { .. }))
    }

    /// The number of squarings, S.
    pub fn squarings(&self) -> usize {
        self.program.count(|step| matches!(step, PowerStep::Sqr { .. }))
    }

    /// The number of inversions: 0 or 1, unless the search was given their cost.
    pub fn inversions(&self) -> usize {
        self.program.inversions()
    }

    /// M + `sqr_cost`·S. An inversion is not priced.
    pub fn cost(&self, sqr_cost: f64) -> f64 {
        self.program.cost(sqr_cost)
    }
}

/// The counts, as in `12M + 253S in 4 registers`.
impl fmt::Display for AdditionChain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inversion =
            if self.inversions() > 0 { format!(" + {}I", self.inversions()) } else { String::new() };
        let plural = if self.registers() > 1 { "s" } else { "" };
        let m = self.multiplications();
        let s = self.squarings();
        write!(f, "{m}M + {s}S{inversion} in {} register{plural}", self.registers())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verification_refuses_a_wrong_program() {
        let cube = Program::allocate(&[Node::Input, Node::Sum(0, 0), Node::Sum(1, 0)]);
        assert!(AdditionChain::verified(&3u32.into(), cube.clone()).is_ok());
        assert_eq!(AdditionChain::verified(&4u32.into(), cube), Err(Error::Unverified));
        let unwritten = Program { steps: vec![PowerStep::Mul { dst: 0, a: 0, b: 1 }], registers: 2 };
        assert_eq!(AdditionChain::verified(&1u32.into(), unwritten), Err(Error::Unverified));
    }
}

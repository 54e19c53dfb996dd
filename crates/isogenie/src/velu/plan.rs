//! What to run for one odd degree, and the cost model that chooses it.

use std::fmt;

use isogenie_field::Field;
use isogenie_plan::partition::{IndexSystem, Partition};

use super::direct::Direct;
use super::formula::group_size;
use crate::Error;
use crate::poly::{descent_cycles, extension_factor, product_cycles};

/// How the polynomial of J is evaluated at the giant steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// One sum of products for each giant step: b·b′ products, but few reductions and full lanes.
    Direct,
    /// Scaled remainder trees.
    RemainderTree,
}

/// Which plans [`Plan::best`] chooses from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Vélu, or √élu on the final partition.
    #[default]
    Automatic,
    /// Vélu's formulas.
    Velu,
    /// √élu on this index system; Vélu for a degree too small to have such a partition.
    SqrtVelu(IndexSystem),
}

/// A partition, and how its resultants are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Plan {
    partition: Partition,
    evaluation: Evaluation,
    trees: usize,
}

/// The most products in a plan that is compiled as one formula; a larger one runs in stages.
const FORMULA_PRODUCTS: f64 = 9000.0;
/// The most baby steps of a direct evaluation, whose formulas grow with them.
const DIRECT_STEPS: usize = 128;

impl Plan {
    /// The plan with this partition. More than 128 baby steps always take remainder trees.
    pub fn new(partition: Partition, evaluation: Evaluation) -> Plan {
        let (b, b_prime) = partition.sizes();
        let evaluation = if b > DIRECT_STEPS { Evaluation::RemainderTree } else { evaluation };
        let trees = if evaluation == Evaluation::Direct { 1 } else { (b_prime + b / 2) / (b + 1) };
        Plan { partition, evaluation, trees: trees.max(1) }
    }

    /// The index system of "On the Parallelization of Square-Root Vélu's Formulas" for `cores` cores: the
    /// original one with b = ⌊√((ℓ − 1)/2n)⌋, and I dealt out to n/2 resultants of ⌊(ℓ − 1)/2nb⌋ steps each.
    /// An odd number of cores counts as the next even one.
    pub fn parallel(degree: u64, cores: usize) -> Result<Plan, Error> {
        let trees = cores.div_ceil(2).max(1);
        let quotient = (degree.saturating_sub(1) / 4) as usize / trees;
        let b = quotient.isqrt();
        let partition = Partition::new(degree, IndexSystem::Original, b, trees * (quotient / b.max(1)))?;
        Ok(Plan { partition, evaluation: Evaluation::RemainderTree, trees })
    }

    /// The plan of the fewest estimated cycles for a codomain and `points` images.
    pub fn best(field: &Field, degree: u64, points: usize, algorithm: Algorithm) -> Result<Plan, Error> {
        let rated = Plan::candidates(degree, algorithm)?.map(|plan| (plan.cycles(field, points), plan));
        Ok(rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is always a candidate").1)
    }

    /// Vélu, and for b from about √ℓ/8 to √ℓ the largest b′: each b up to 32, then in steps of 3%.
    pub(super) fn candidates(degree: u64, algorithm: Algorithm) -> Result<impl Iterator<Item = Plan>, Error> {
        let velu = Plan::new(Partition::velu(degree)?, Evaluation::Direct);
        let system = if let Algorithm::SqrtVelu(system) = algorithm { system } else { IndexSystem::Final };
        let root = if algorithm == Algorithm::Velu { 0 } else { degree.isqrt() as usize };
        let sizes = std::iter::successors(Some(1 + root / 8), |b| Some(b + 1 + b / 32))
            .take_while(move |&b| b <= root);
        let mut partitions = sizes
            .flat_map(move |b| {
                Partition::new(degree, system, b, Partition::most_giant_steps(degree, system, b))
            })
            .peekable();
        let velu = (algorithm == Algorithm::Automatic || partitions.peek().is_none()).then_some(velu);
        let plans = |partition| {
            [Evaluation::Direct, Evaluation::RemainderTree].map(|evaluation| Plan::new(partition, evaluation))
        };
        Ok(velu.into_iter().chain(partitions.flat_map(plans)))
    }

    /// The partition.
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The method of evaluation.
    pub fn evaluation(&self) -> Evaluation {
        self.evaluation
    }

    /// The independent resultants that I is split into when the plan runs in stages.
    pub(super) fn trees(&self) -> usize {
        self.trees
    }

    fn rest(&self) -> usize {
        let (b, b_prime) = self.partition.sizes();
        (self.partition.degree() / 2) as usize - 2 * b * b_prime
    }

    /// The estimated cycles for a codomain and `points` images on one thread.
    pub fn cycles(&self, field: &Field, points: usize) -> f64 {
        let (costs, (b, b_prime), rest) = (field.costs(), self.partition.sizes(), self.partition.k().len());
        let (k, n, b, giant) = (rest as f64, points as f64, b as f64, b_prime as f64);
        let mul = costs.dot(1) + costs.addition;
        let square = mul + costs.square - costs.product - costs.transfer;
        let table = if self.partition.system() == IndexSystem::Original { k + b } else { k.max(b + 1.0) };
        let linear = match group_size(rest, points) {
            1 => 2.0 + 4.0 * n,
            2 => 2.4 + 2.3 * n,
            _ => 3.0 + 1.5 * n,
        };
        let mut total = (table + giant) * (4.0 * mul + 2.0 * square) + rest as f64 * linear * mul;
        if b > 0.0 {
            let tree = |leaves: f64, degree: f64, extra: f64| {
                over_tree(leaves, |half| product_cycles(field, degree * half + extra))
            };
            let polynomials = 2.0 + 2.0 * n;
            total += 2.0 * tree(b, 1.0, 1.0) + n * tree(b, 2.0, 1.0);
            total += (b * (8.0 + 6.0 * n) + giant * (7.0 + 3.0 * n)) * mul;
            if self.partition.contains_i() {
                total += (giant * (1.0 + 0.4 * n) + 1.5 * b * n) * mul;
            }
            total += match self.evaluation {
                Evaluation::Direct => giant * Direct::new(&costs, b as usize, 2 + 2 * points, b_prime).cycles,
                Evaluation::RemainderTree => {
                    let (trees, root) = (self.trees as f64, product_cycles(field, b + 1.0));
                    let leaves = giant / trees;
                    let descent = 2.0 * over_tree(leaves, |half| descent_cycles(field, half, 2 + 2 * points));
                    let top = root * (leaves / (b + 1.0)).min(1.0).sqrt();
                    // Uneven halves and the copies between stages cost a quarter more.
                    1.25 * trees
                        * (1.3 * tree(leaves, 1.0, 0.0) + root + polynomials * (0.85 * top + descent))
                }
            };
        }
        total * extension_factor(field)
    }

    /// Whether it is small enough to compile as one formula.
    pub(super) fn is_one_formula(&self, field: &Field, points: usize) -> bool {
        self.cycles(field, points) <= FORMULA_PRODUCTS * field.costs().dot(1)
    }

    /// An upper estimate of the bytes that it needs for `points` images at a time.
    #[doc(hidden)]
    pub fn memory(&self, field: &Field, points: usize) -> u64 {
        let ((b, b_prime), element) = (self.partition.sizes(), field.byte_len() as u64 * 4 / 3 + 64);
        let levels = u64::from((b_prime / 16).max(1).ilog2());
        let [b, giant, rest, points] = [b, b_prime, self.rest(), points].map(|count| count as u64);
        let elements = 4 * (b + giant + rest) + giant * (levels + 4) + (b + giant) * (32 + 16 * points);
        elements * element + 128 * (b + giant + rest)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.partition.sizes().0, self.evaluation) {
            (0, _) => write!(f, "{}", self.partition),
            (_, Evaluation::Direct) => write!(f, "{}, evaluated directly", self.partition),
            (_, Evaluation::RemainderTree) => write!(f, "{}, evaluated by remainder trees", self.partition),
        }
    }
}

/// The sum over the inner nodes of a balanced tree of `cost(the leaves of a child)`.
fn over_tree(leaves: f64, cost: impl Fn(f64) -> f64) -> f64 {
    let levels =
        std::iter::successors(Some(1.0), |nodes| Some(2.0 * nodes)).take_while(|&nodes: &f64| nodes < leaves);
    levels.map(|nodes| nodes.min(leaves - nodes) * cost((leaves / nodes / 2.0).max(1.0))).sum()
}

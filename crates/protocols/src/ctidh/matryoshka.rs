//! The isogeny of a secret prime degree, as one program. That of the largest degree holds those of the smaller ones:
//! they lack the last elements of K, and have another exponent in the codomain.

use isogenie::circuit::{Choice, Copies, Engine};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::velu::formula::KernelValues;
use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};

use crate::class_group::select;
use crate::copies::compile_copies;

/// A curve, a kernel point, the points to push, and the prime that is the kernel's order.
pub type Domain = (Curve, Xz, Vec<Xz>, Choice);
/// The codomain and the images.
pub type Codomain = (Curve, Vec<Xz>);

/// The cheapest plan for the largest prime whose I ± J fits the smallest.
pub fn plan(engine: Engine, primes: &[u32], points: usize) -> Plan {
    let [smallest, largest] = [primes[0], primes[primes.len() - 1]].map(u64::from);
    let nested = (1..=smallest.isqrt() as usize).map(|b| {
        let giant_steps = Partition::most_giant_steps(smallest, IndexSystem::Nested, b);
        Partition::new(largest, IndexSystem::Nested, b, giant_steps)
    });
    let plans = [Partition::velu(largest)].into_iter().chain(nested).flatten().flat_map(|partition| {
        [Evaluation::Direct, Evaluation::RemainderTree].map(|evaluation| Plan::new(partition, evaluation))
    });
    let rated = plans.map(|plan| (plan.cycles_on(engine, points), plan));
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("Vélu is a candidate").1
}

/// So many copies of the isogeny that pushes so many points.
pub fn compile(engine: Engine, primes: &[u32], points: usize, copies: usize) -> Copies<Domain, Codomain> {
    let plan = plan(engine, primes, points);
    let largest = primes[primes.len() - 1];
    compile_copies::<Domain, Codomain>(engine, copies, &[points], |t, (curve, kernel, points, choice)| {
        // Half of the kernel grows by one element from each odd degree to the next.
        let exceeds = |degree| choice.has(primes.len(), |index| primes[index] > degree);
        let present: Vec<_> = (primes[0]..largest).step_by(2).map(exceeds).collect();
        let values = KernelValues::new(&plan, curve, kernel, &points, &present);
        let bases = [[t.constant(1); 2], curve.into_array()];
        let base = |bit| select(choice, primes, |prime| Some(prime >> bit & 1 == 1), bases);
        (values.codomain_of_secret_degree(largest.ilog2() as usize + 1, base), values.images(&points))
    })
}

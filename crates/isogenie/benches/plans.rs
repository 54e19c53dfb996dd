//! The automatic choice against the best manual one, for a codomain and two images.
//!
//! `cargo bench --bench plans` sweeps the size of the prime and the degree.
//! `cargo bench --bench plans -- PRIME DEGREE…` lists every manual choice, beside its estimated cycles.

use std::time::Instant;

use isogenie::field::is_prime;
use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};
use isogenie::{Backend, BigUint, Field, IsogenyOptions, MontgomeryCurve};

const SIZES: [usize; 12] = [64, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096];
const DEGREES: [u64; 10] = [3, 11, 37, 101, 307, 1009, 3001, 10007, 30011, 100003];

/// A backend and a plan, or the automatic ones, with the least microseconds so far.
struct Choice {
    curve: MontgomeryCurve,
    plan: Option<Plan>,
    time: f64,
}

impl Choice {
    fn new(field: &Field, plan: Option<Plan>) -> Choice {
        Choice { curve: MontgomeryCurve::new(&field.element(6)).expect("non-singular"), plan, time: f64::MAX }
    }

    /// The time does not depend on the kernel, so any point stands for one. Returns the plan that ran.
    fn measure(&mut self, degree: u64) -> Plan {
        let curve = &self.curve;
        let options = IsogenyOptions::new().check(false);
        let points = [3, 5, 7].map(|x| curve.x_point(&curve.field().element(x)).expect("same field"));
        let options = self.plan.map_or(options, |plan| options.plan(plan));
        let first = Instant::now();
        loop {
            let start = Instant::now();
            let isogeny = curve.isogeny(&points[0], degree, &points[1..], &options).expect("a generic point");
            self.time = self.time.min(start.elapsed().as_secs_f64() * 1e6);
            if first.elapsed().as_millis() > 2 {
                return isogeny.plan().expect("a prime degree");
            }
        }
    }
}

/// Vélu, and both evaluations on partitions from thin to square.
fn plans(degree: u64) -> Vec<Plan> {
    let mut sizes: Vec<_> = [0.18, 0.24, 0.3, 0.37, 0.45, 0.55]
        .map(|share| (share * (degree as f64).sqrt()).ceil() as usize)
        .into();
    sizes.dedup();
    let system = IndexSystem::Final;
    let partition = |b| Partition::new(degree, system, b, Partition::most_giant_steps(degree, system, b));
    let both =
        |partition| [Evaluation::Direct, Evaluation::RemainderTree].map(|how| Plan::new(partition, how));
    let mut plans: Vec<_> = sizes.into_iter().flat_map(partition).flat_map(both).collect();
    plans.extend(Partition::velu(degree).ok().filter(|_| degree < 400).map(|velu| both(velu)[0]));
    plans.dedup();
    plans
}

/// The automatic choice, then the manual ones from the fastest on. Their rounds are interleaved, and those that
/// are far behind drop out.
fn compare(p: &BigUint, degree: u64) -> Vec<Choice> {
    let field = |backend: Option<Backend>| Field::builder(p).backend(backend).build().expect("a prime");
    let mut choices = vec![Choice::new(&field(None), None)];
    for backend in Backend::available().into_iter().filter(|&backend| backend != Backend::Portable) {
        let field = field(Some(backend));
        choices.extend(plans(degree).into_iter().map(|plan| Choice::new(&field, Some(plan))));
    }
    for round in 0..5 {
        let count = if round < 2 { choices.len() } else { 5 };
        let limit = choices[0].time * 2.0;
        for choice in choices.iter_mut().take(count) {
            if round == 0 || choice.time <= limit || limit < 1e5 {
                choice.measure(degree);
            }
        }
        choices[1..].sort_by(|a, b| a.time.total_cmp(&b.time));
    }
    choices
}

fn prime_below(bits: usize) -> BigUint {
    (0u32..).map(|k| (BigUint::from(1u32) << bits) - (2 * k + 1)).find(is_prime).expect("primes are dense")
}

fn sweep() {
    println!("Microseconds of the automatic choice (over those of the best manual one)\n");
    println!("| Bits |{}", DEGREES.map(|degree| format!(" ℓ = {degree} |")).concat());
    println!("|{}", "---:|".repeat(DEGREES.len() + 1));
    for bits in SIZES {
        let p = prime_below(bits);
        let cells = DEGREES.map(|degree| {
            let choices = compare(&p, degree);
            format!(" {:.1} ({:.2}) |", choices[0].time, choices[0].time / choices[1].time)
        });
        println!("| {bits} |{}", cells.concat());
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let Some((prime, degrees)) = arguments.split_first() else { return sweep() };
    let p = Field::new(prime).expect("a prime").characteristic().clone();
    for degree in degrees.iter().map(|degree| degree.parse().expect("an odd prime")) {
        for mut choice in compare(&p, degree) {
            let plan = choice.measure(degree);
            let field = choice.curve.field();
            let [lanes, scalar] = [field.machine().widest(), field.machine().scalar()]
                .map(|engine| plan.cycles_on(engine, 2) / 1e3);
            let name = choice.plan.map_or("auto".into(), |_| field.backend().to_string());
            println!(
                "{name:5}{:12.1} us, model {lanes:.0} kcycles, {scalar:.0} without lanes: {plan}",
                choice.time
            );
        }
    }
}

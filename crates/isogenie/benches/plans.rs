//! The cost model's plan against the best of a sweep, for a codomain and two images.
//! `cargo bench --bench plans -- [--all] PRIME DEGREE…`

use std::time::Instant;

use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};
use isogenie::{Backend, Field, IsogenyOptions, MontgomeryCurve};

/// Microseconds. The time does not depend on the kernel, so any point stands for one.
fn time(curve: &MontgomeryCurve, degree: u64, options: IsogenyOptions) -> (f64, Plan) {
    let points = [3, 5, 7].map(|x| curve.x_point(&curve.field().element(x)).expect("same field"));
    let run =
        || curve.isogeny(&points[0], degree, &points[1..], &options.check(false)).expect("a generic point");
    let (plan, start, mut best) = (run().plan().expect("a prime degree"), Instant::now(), f64::MAX);
    while start.elapsed().as_millis() < 8 {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed().as_secs_f64() * 1e6);
    }
    (best, plan)
}

fn main() {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let default = ["csidh-512", "17", "73", "191", "587", "3413"].map(String::from);
    let (prime, degrees) =
        if arguments.is_empty() { &default[..] } else { &arguments }.split_first().expect("not empty");
    for backend in Backend::available().into_iter().filter(|&backend| backend != Backend::Portable) {
        let field = Field::builder(prime).backend(backend).build().expect("a prime");
        let curve = MontgomeryCurve::new(&field.element(6)).expect("non-singular");
        for degree in degrees.iter().map(|degree| degree.parse::<u64>().expect("an odd prime")) {
            let (automatic, chosen) = time(&curve, degree, IsogenyOptions::new());
            let mut sizes: Vec<_> = [0.18, 0.24, 0.3, 0.37, 0.45, 0.55]
                .map(|share| (share * (degree as f64).sqrt()).ceil() as usize)
                .into();
            sizes.dedup();
            let partition = |b| {
                Partition::new(
                    degree,
                    IndexSystem::Final,
                    b,
                    Partition::most_giant_steps(degree, IndexSystem::Final, b),
                )
            };
            let partitions = sizes
                .into_iter()
                .flat_map(partition)
                .chain(Partition::velu(degree).ok().filter(|_| degree < 300));
            let mut plans: Vec<_> = partitions
                .flat_map(|partition| {
                    [Evaluation::Direct, Evaluation::RemainderTree].map(|how| Plan::new(partition, how))
                })
                .collect();
            plans.dedup();
            let timed: Vec<_> = plans
                .into_iter()
                .map(|plan| time(&curve, degree, IsogenyOptions::new().plan(plan)))
                .collect();
            let (best, plan) = timed.iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("some plan");
            let short = |plan: &Plan| format!("{:?} {:?}", plan.partition().sizes(), plan.evaluation());
            println!(
                "{backend:5} {degree:8} {automatic:10.1} us {:28} best {best:10.1} us {:28} ratio {:.2}",
                short(&chosen),
                short(plan),
                automatic / best
            );
            for (microseconds, plan) in timed.iter().filter(|_| flags.iter().any(|flag| flag == "--all")) {
                let [lanes, scalar] = [&field, field.scalar()].map(|field| plan.cycles(field, 2) / 1e3);
                println!(
                    "{:15}{microseconds:10.1} us {:28} model {lanes:.0} kcycles, {scalar:.0} without lanes",
                    "",
                    short(plan)
                );
            }
        }
    }
}

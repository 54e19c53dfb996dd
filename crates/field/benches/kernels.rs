//! Nanoseconds an operation in Fp for each backend, each beside the cycles that the cost model gives it.
//! `cargo bench --bench kernels -- PRIME…`

use std::time::Instant;

use isogenie_field::circuit::{Tracer, Value, Wire};
use isogenie_field::{Backend, Field};

type Formula = for<'t> fn(&'t Tracer, [Wire<'t>; 8]) -> Wire<'t>;

const FORMULAS: [(&str, Formula); 6] = [
    ("product", |_, x| x[0] * x[1]),
    ("square", |_, x| x[0].square()),
    ("(a+b)(a-b)", |_, x| (x[0] + x[1]) * (x[0] - x[1])),
    ("sum of 2", |t, x| t.dot([(x[0], x[1]), (x[2], x[3])])),
    ("sum of 8", |t, x| t.dot((0..8).map(|k| (x[k], x[(k + 3) % 8])))),
    ("lazy ab-cd", |_, x| (x[0].wide_mul(x[1]) - x[2].wide_mul(x[3])).reduce()),
];

/// Rounds of eight independent operations, each on the results of the round before.
const ROUNDS: usize = 16;

fn main() {
    let mut primes: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if primes.is_empty() {
        primes = ["5*2^248-1", "csidh-512", "SIKEp751", "csidh-1024", "ptest", "sqale-4096", "sqale-9216"]
            .map(String::from)
            .into();
    }
    println!("{:22}{}", "", FORMULAS.map(|(name, _)| format!("{name:>18}")).concat());
    for (prime, backend) in
        primes.iter().flat_map(|prime| Backend::available().into_iter().map(move |backend| (prime, backend)))
    {
        let field = Field::builder(prime).backend(backend).build().expect("a prime");
        let engine = field.machine().widest();
        let mut state = engine.load(&[2, 3, 5, 7, 11, 13, 17, 19].map(|x| field.element(x).invert()));
        print!("{prime:13}{backend:9}");
        for (_, formula) in FORMULAS {
            let program = engine.compile::<[Value; 8], [Value; 8]>(&[], |t, inputs| {
                let rotated = |x: [_; 8], i: usize| std::array::from_fn(|k| x[(i + k) % 8]);
                (0..ROUNDS).fold(inputs, |x, _| std::array::from_fn(|i| formula(t, rotated(x, i))))
            });
            let start = Instant::now();
            let mut best = f64::MAX;
            while start.elapsed().as_millis() < 12 {
                let start = Instant::now();
                state.assign(program.run(&state).get());
                best = best.min(start.elapsed().as_nanos() as f64);
            }
            let operations = (8 * ROUNDS) as f64;
            print!("{:>18}", format!("{:.1} ({:.0})", best / operations, program.cycles() / operations));
        }
        println!();
    }
}

//! Refits the kernels' rows of the cost table on this CPU, and says how well the old and the new rows predict.
//! `scripts/fit-costs` runs it.
//!
//! It times formulas at many sizes, and minimises the squares of the relative errors for each family of kernels. The
//! model's unit is whatever makes the present table fit best on average, so a refit changes the ratios between
//! operations and engines, which plans depend on, and not the clock.

use std::collections::BTreeMap;
use std::time::Instant;

use isogenie_field::circuit::costs::table::Family;
use isogenie_field::circuit::{Engine, Tracer, Value, Wire};
use isogenie_field::{Backend, Field};

const PRIMES: &str = "2^61-1 2^127-1 3*2^189+1 5*2^248-1 2^255-19 sqisign3-3 SIKEp434 SIKEp503 csidh-512 SIKEp610 p736 \
    SIKEp751 csidh-1024 2^1279-1 ptest sqale-2048 sqale-4096";

type Formula = for<'t> fn(&'t Tracer, [Wire<'t>; 8]) -> Wire<'t>;

/// Formulas whose costs tell the five operations apart, each with its additions.
const FORMULAS: [(Formula, usize); 6] = [
    (|_, x| x[0] * x[1], 0),
    (|_, x| x[0].square(), 0),
    (|_, x| (x[0] + x[1]) * (x[0] - x[1]), 2),
    (|_, x| (x[0] + x[1] - x[3] + x[5]).square(), 3),
    (|t, x| t.dot([(x[0], x[1]), (x[2], x[4])]), 0),
    (|t, x| t.dot((0..5).map(|k| (x[k], x[(2 * k + 3) % 8]))), 0),
];

/// Rounds of eight independent operations, each on the results of the round before.
const ROUNDS: usize = 8;

/// The weights of a family, in one list.
const WEIGHTS: usize = 15;

/// How strongly a weight that the samples do not determine keeps its present value.
const INERTIA: f64 = 0.02;

/// A program that was timed.
struct Sample {
    nanoseconds: f64,
    /// What each weight of the present table adds to the predicted cycles.
    terms: [f64; WEIGHTS],
}

impl Sample {
    fn new(field: &Field, engine: Engine, (formula, additions): (Formula, usize)) -> Sample {
        let program = engine.compile::<[Value; 8], [Value; 8]>(&[], |t, inputs| {
            let round =
                |x: [_; 8], _| std::array::from_fn(|i| formula(t, std::array::from_fn(|k| x[(i + k) % 8])));
            (0..ROUNDS).fold(inputs, round)
        });
        let mut state = engine.load(&[2, 3, 5, 7, 11, 13, 17, 19].map(|x| field.element(x).invert()));
        // Noise only adds time, so the fastest run counts.
        let mut nanoseconds = f64::MAX;
        let start = Instant::now();
        while start.elapsed().as_millis() < 10 {
            let run = Instant::now();
            state.assign(program.run(&state).get());
            nanoseconds = nanoseconds.min(run.elapsed().as_nanos() as f64);
        }

        let features = engine.costs().features;
        let each = features.cycles();
        let count = program.count();
        let operations =
            [count.multiplications, count.squarings, count.reductions, (8 * ROUNDS * additions) as u64, 0];
        let mut cycles: [f64; 5] = std::array::from_fn(|k| operations[k] as f64 * each[k]);
        // The rest of the estimate moves data: transfers in lanes, and otherwise what an addition mostly does.
        cycles[if engine.lanes() > 1 { 4 } else { 3 }] += program.cycles() - cycles.iter().sum::<f64>();
        let terms = std::array::from_fn(|index| {
            let [quadratic, linear] = features.sizes[index / 3];
            let [a, b, c] = features.family.weights[index / 3];
            let parts = [a * quadratic, b * linear, c];
            cycles[index / 3] * parts[index % 3] / parts.iter().sum::<f64>().max(f64::MIN_POSITIVE)
        });
        Sample { nanoseconds, terms }
    }

    /// The prediction over the measurement, with each weight multiplied by a factor.
    fn ratio(&self, factors: &[f64; WEIGHTS], cycles_per_nanosecond: f64) -> f64 {
        let cycles: f64 = self.terms.iter().zip(factors).map(|(term, factor)| term * factor).sum();
        cycles / (cycles_per_nanosecond * self.nanoseconds)
    }
}

/// The factors of the weights, none of them negative, by descent along one at a time.
fn fit(samples: &[Sample], clock: f64) -> [f64; WEIGHTS] {
    let mut factors = [1.0; WEIGHTS];
    for index in (0..WEIGHTS).cycle().take(500 * WEIGHTS) {
        let mut gradient = INERTIA * (factors[index] - 1.0);
        let mut curvature = INERTIA;
        for sample in samples {
            let slope = sample.terms[index] / (clock * sample.nanoseconds);
            gradient += slope * (sample.ratio(&factors, clock) - 1.0);
            curvature += slope * slope;
        }
        factors[index] = (factors[index] - gradient / curvature).max(0.0);
    }
    factors
}

/// The mean and the largest error, in percent.
fn errors(samples: &[Sample], factors: &[f64; WEIGHTS], clock: f64) -> String {
    let errors: Vec<_> =
        samples.iter().map(|sample| 100.0 * (sample.ratio(factors, clock) - 1.0).abs()).collect();
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    format!("{mean:5.1}% {:5.1}%", errors.iter().copied().fold(0.0, f64::max))
}

fn main() {
    let mut families = BTreeMap::<&str, (&Family, Vec<Sample>)>::new();
    for prime in PRIMES.split_whitespace() {
        for backend in Backend::available().into_iter().chain([Backend::Pmns]) {
            // Most primes have no PMNS basis.
            let Ok(field) = Field::builder(prime).backend(backend).build() else { continue };
            let engine = field.machine().widest();
            let family = engine.costs().features.family;
            let samples = FORMULAS.map(|formula| Sample::new(&field, engine, formula));
            families.entry(family.name).or_insert((family, vec![])).1.extend(samples);
        }
    }
    let unchanged = [1.0; WEIGHTS];
    let logarithms: Vec<_> =
        families.values().flat_map(|family| &family.1).map(|one| one.ratio(&unchanged, 1.0).ln()).collect();
    let clock = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("The model has {clock:.2} cycles a nanosecond. Its mean and largest errors:\n");
    println!("{:15} {:>8} {:>14} {:>14}", "", "programs", "as it is", "refitted");
    let mut rows = String::new();
    for (family, samples) in families.values() {
        let factors = fit(samples, clock);
        let [before, after] = [&unchanged, &factors].map(|factors| errors(samples, factors, clock));
        println!("{:15} {:8} {before:>14} {after:>14}", family.name, samples.len());
        let weight =
            |k: usize, j: usize| (1000.0 * family.weights[k][j] * factors[3 * k + j]).round() / 1000.0;
        let weights: [[f64; 3]; 5] = std::array::from_fn(|k| std::array::from_fn(|j| weight(k, j)));
        rows += &format!("    Family {{ name: {:?}, weights: {weights:?} }},\n", family.name);
    }
    print!("\n{rows}");
}

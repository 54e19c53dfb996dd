//! Tables 2 and 4 of "An Alternative Approach for SIDH Arithmetic": PMNS beside Montgomery, in nanoseconds.
//!
//! Each operation runs in a compiled program as two interleaved dependent chains; the figure is the least
//! of many rounds, which alternate between the columns.

use std::hint::black_box;
use std::time::Instant;

use isogenie_field::{Backend, Error, Field, FieldBuilder, Program, Vector, Wire};

const STEPS: usize = 100;

type Operation = for<'t> fn(Wire<'t>, Wire<'t>) -> Wire<'t>;

/// Each row's name, whether it is in Fp², and its step.
const ROWS: [(&str, bool, Operation); 7] = [
    ("Fp addition", false, |x, y| x + y),
    ("Fp multiplication", false, |x, y| x * y),
    ("Fp square", false, |x, _| x.square()),
    ("Fp2 addition", true, |x, y| x + y),
    ("Fp2 subtraction", true, |x, y| x - y),
    ("Fp2 multiplication", true, |x, y| x * y),
    ("Fp2 square", true, |x, _| x.square()),
];

fn chains(field: &Field, operation: Operation) -> (Program, Vector) {
    let program = field.compile(|t| {
        let [a, b, y] = t.inputs();
        let (a, b) = (0..STEPS).fold((a, b), |(a, b), _| (operation(a, y), operation(b, y)));
        t.output([a, b, y]);
    });
    (program, field.load(&[3, 5, 7].map(|x| field.element(x).invert())))
}

/// Chains of unreduced products that end in one reduction each, or in a reduction after every product.
fn split(field: &Field, reduce_each: bool) -> (Program, Vector) {
    let program = field.compile(|t| {
        let [a, b, y] = t.inputs();
        let (mut narrow, mut wide) = ([a, b], [a.wide_mul(y), b.wide_mul(y)]);
        let constant = a.wide_mul(b);
        for _ in 0..STEPS {
            for k in 0..2 {
                wide[k] = wide[k] + constant;
                if reduce_each {
                    narrow[k] = narrow[k] + wide[k].reduce();
                } else {
                    narrow[k] = narrow[k] + y;
                }
            }
        }
        t.output([narrow[0] + wide[0].reduce(), narrow[1] + wide[1].reduce(), y]);
    });
    (program, field.load(&[3, 5, 7].map(|x| field.element(x).invert())))
}

fn time(jobs: &mut [(Program, Vector)]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; jobs.len()];
    for _ in 0..300 {
        for ((program, state), best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            (0..4).for_each(|_| program.update(black_box(state), 0, &[], &[]));
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / (8 * STEPS) as f64);
        }
    }
    best
}

fn print(name: &str, times: &[f64]) {
    println!("| {name} | {} |", times.iter().map(|ns| format!("{ns:.1}")).collect::<Vec<_>>().join(" | "));
}

fn table(columns: &[(String, FieldBuilder)]) -> Result<(), Error> {
    let fields = |quadratic| {
        let build = |(_, builder): &(_, FieldBuilder)| {
            if quadratic { builder.clone().quadratic() } else { builder.clone() }.build()
        };
        columns.iter().map(build).collect::<Result<Vec<_>, _>>()
    };
    let fields = [fields(false)?, fields(true)?];
    println!("\n| ns | {} |", columns.iter().map(|column| &column.0[..]).collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "---|".repeat(columns.len()));
    for (name, quadratic, operation) in ROWS {
        let mut jobs: Vec<_> =
            fields[usize::from(quadratic)].iter().map(|field| chains(field, operation)).collect();
        let times = time(&mut jobs);
        print(name, &times);
        if name == "Fp multiplication" {
            let [with, without] = [true, false]
                .map(|each| time(&mut fields[0].iter().map(|field| split(field, each)).collect::<Vec<_>>()));
            let reduction: Vec<_> = with.iter().zip(without).map(|(with, without)| with - without).collect();
            print(
                "of which product",
                &times.iter().zip(&reduction).map(|(all, part)| all - part).collect::<Vec<_>>(),
            );
            print("of which reduction", &reduction);
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let scalar = if Backend::Adx.is_supported() { Backend::Adx } else { Backend::Portable };
    let on = |prime: &str, backend: Backend| {
        (format!("{prime} {backend}"), Field::builder(prime).backend(backend))
    };
    let basis = |prime: &str, n, w| (format!("{prime} {n}x{w}"), Field::builder(prime).pmns_coefficients(n));
    table(&[
        on("SIKEp503", scalar),
        basis("SIKEp503", 10, 1),
        basis("SIKEp503", 3, 3),
        basis("SIKEp503", 2, 4),
    ])?;
    table(&[on("SIKEp751", scalar), on("p736", scalar), basis("p736", 4, 3)])?;
    let others = [
        on("SIKEp434", scalar),
        on("SIKEp434", Backend::Pmns),
        on("SIKEp610", scalar),
        on("SIKEp610", Backend::Pmns),
    ];
    table(&[&others[..], &[on("SIKEp751", Backend::Pmns)]].concat())
}

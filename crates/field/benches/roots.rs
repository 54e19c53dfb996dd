//! Microseconds of an inversion, a residue test and a square root in Fp, by each method.
//! `cargo bench --bench roots -- PRIME…`

use std::hint::black_box;
use std::time::Instant;

use isogenie_field::{Element, Field};

type Operation = fn(&Element);

const OPERATIONS: [(&str, Operation); 8] = [
    ("invert", |x| drop(black_box(x.invert()))),
    ("by chain", |x| drop(black_box(x.invert_by_chain()))),
    ("vartime", |x| drop(black_box(x.invert_vartime()))),
    ("is_square", |x| _ = black_box(x.is_square())),
    ("by chain", |x| _ = black_box(x.is_square_by_chain())),
    ("vartime", |x| _ = black_box(x.is_square_vartime())),
    ("sqrt", |x| drop(black_box(x.sqrt()))),
    ("vartime", |x| drop(black_box(x.sqrt_vartime()))),
];

fn main() {
    let mut primes: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if primes.is_empty() {
        let defaults = ["2^61-1", "5*2^248-1", "csidh-512", "2^254*3^158*71+1", "csidh-1024", "sqale-4096"];
        primes = defaults.map(String::from).into();
    }
    println!("{:18}{}{:>12}", "", OPERATIONS.map(|(name, _)| format!("{name:>10}")).concat(), "first sqrt");
    for prime in primes {
        let field = Field::new(&prime).expect("a prime");
        let squares: Vec<_> = (2..10).map(|n| field.element(n).pow(&0xfff_fffe_u32.into())).collect();
        let microseconds = |operation: Operation, inputs: &[Element]| {
            let start = Instant::now();
            inputs.iter().for_each(operation);
            start.elapsed().as_secs_f64() * 1e6 / inputs.len() as f64
        };
        let first = microseconds(OPERATIONS[6].1, &squares[..1]);
        let best = |operation| (0..8).map(|_| microseconds(operation, &squares)).fold(f64::MAX, f64::min);
        println!("{prime:18}{}{first:12.0}", OPERATIONS.map(|(_, op)| format!("{:10.2}", best(op))).concat());
    }
}

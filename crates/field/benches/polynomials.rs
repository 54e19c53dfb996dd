//! Microseconds for a product of two polynomials of n coefficients: by transforms, by Karatsuba as one formula,
//! and by Kronecker substitution into num-bigint's Toom-3, counting only its integer product.

use std::hint::black_box;
use std::time::Instant;

use isogenie_context::Context;
use isogenie_field::Field;
use isogenie_field::circuit::poly::Convolution;
use isogenie_field::circuit::{Value, Wide, Wire};
use num_bigint::BigUint;

fn microseconds<T>(work: impl Fn() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..5).map(run).fold(f64::MAX, f64::min)
}

/// For a length that is a power of two.
fn karatsuba<'t>(f: &[Wire<'t>], g: &[Wire<'t>]) -> Vec<Wide<'t>> {
    let t = f[0].tracer();
    let n = f.len();
    let half = f.len() / 2;
    if n <= 4 {
        return (0..2 * n)
            .map(|k| t.wide_dot((0..n.min(k + 1)).filter_map(|j| Some((f[j], *g.get(k - j)?)))))
            .collect();
    }
    let folded = |x: &[Wire<'t>]| (0..half).map(|k| x[k] + x[half + k]).collect::<Vec<_>>();
    let straight = [karatsuba(&f[..half], &g[..half]), karatsuba(&f[half..], &g[half..])].concat();
    let mut product = straight.clone();
    for (k, mixed) in karatsuba(&folded(f), &folded(g)).into_iter().enumerate() {
        product[half + k] = product[half + k] + (mixed - straight[k] - straight[n + k]);
    }
    product
}

fn main() {
    println!("{:10} {:>5} {:>12} {:>12} {:>12}", "", "n", "transforms", "Karatsuba", "Kronecker");
    for (prime, n) in ["2^256-189", "ptest"].into_iter().flat_map(|prime| [32, 128, 512].map(|n| (prime, n)))
    {
        let field = Field::new(prime).expect("a prime");
        let engine = field.machine().widest();
        let f = [engine.load_list(&(2..n + 2).map(|k| field.element(k).invert()).collect::<Vec<_>>())];
        let g = f.clone();
        let convolution = Convolution::new([1, 1], [n, n], 0..2 * n - 1);
        let transforms = microseconds(|| convolution.run(engine, [&f, &g], &Context::new()));
        let program = engine.compile::<(Vec<Value>, Vec<Value>), Vec<Value>>(&[n, n], |_, (f, g)| {
            karatsuba(&f, &g).into_iter().map(Wide::reduce).collect()
        });
        let formula = microseconds(|| program.run((&f[0], &f[0])));
        let packed = (BigUint::from(1u32) << (n as u64 * (2 * field.characteristic().bits() + 10))) / 7u32;
        let other = &packed * 3u32;
        println!(
            "{prime:10} {n:5} {transforms:12.0} {formula:12.0} {:12.0}",
            microseconds(|| &packed * &other)
        );
    }
}

//! LZYR and INTL against neither and against the default, for a codomain and two images on CSIDH-512.

use std::time::Instant;

use isogenie::field::SumOfProducts::{Interleaved, Lazy, Separate};
use isogenie::{Backend, Field, IsogenyOptions, MontgomeryCurve};

fn main() {
    println!("microseconds    separate        lazy interleaved     default");
    for (backend, degree) in
        Backend::available().into_iter().flat_map(|backend| [137u32, 587].map(|degree| (backend, degree)))
    {
        print!("{backend:8} {degree}");
        for method in [Some(Separate), Some(Lazy), Some(Interleaved), None] {
            let field = Field::builder("csidh-512")
                .backend(backend)
                .sum_of_products(method)
                .build()
                .expect("a prime");
            let curve = MontgomeryCurve::new(&field.zero()).expect("non-singular");
            let points = [5, 7, 11].map(|x| curve.x_point(&field.element(x)).expect("same field"));
            let kernel = points[0].multiply(&((field.characteristic() + 1u32) / degree));
            let run = |_| {
                let start = Instant::now();
                curve
                    .isogeny(&kernel, degree, &points[1..], &IsogenyOptions::new().check(false))
                    .expect("a kernel");
                start.elapsed().as_secs_f64() * 1e6
            };
            print!("{:12.1}", (0..1000).map(run).fold(f64::MAX, f64::min));
        }
        println!();
    }
}

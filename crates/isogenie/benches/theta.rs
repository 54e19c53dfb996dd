//! Times the codomain of (2,2)-chains on each backend, and estimates it on AVX-512 IFMA.
//!
//! `cargo bench -p isogenie --bench theta -- 126 adx` takes one length or one backend.

use std::time::{Duration, Instant};

use isogenie::theta::{Formulas, Gluing, Plan, ProductIsogeny, ProductOptions};
use isogenie::{Backend, BigUint, Field, MontgomeryCurve, Point};

/// The lengths of Lin, Wang and Zhao, at the least primes c·2^(n+2) − 1 of their sizes.
const CHAINS: [(usize, usize); 3] = [(126, 254), (208, 381), (632, 1293)];

fn prime(n: usize, bits: usize) -> BigUint {
    let candidates =
        (0u32..).map(|k| (((BigUint::from(1u32) << (bits - n - 3)) + 2 * k + 1u32) << (n + 2)) - 1u32);
    candidates.into_iter().find(isogenie::field::is_prime).unwrap()
}

/// (P, Q) and (Q, P) for a basis of the 2^(n+2)-torsion: an isotropic kernel, which leads to a Jacobian.
fn kernel(curve: &MontgomeryCurve, n: usize) -> [[Point; 2]; 2] {
    let field = curve.field();
    let half = BigUint::from(1u32) << (n + 1);
    let points = (1..).filter_map(|re| curve.x_point(&field.pair(re, 1).unwrap()).unwrap().lift());
    let mut points = points
        .map(|point| point.multiply(&((field.characteristic() + 1u32) >> (n + 2))))
        .filter(|point| point.multiply(&half) != curve.zero());
    let p = points.next().unwrap();
    let q = points.find(|q| q.multiply(&half) != p.multiply(&half)).unwrap();
    [[p.clone(), q.clone()], [q, p]]
}

fn microseconds(work: impl Fn()) -> f64 {
    let start = Instant::now();
    let mut best = Duration::MAX;
    let mut runs = 0;
    while runs < 3 || start.elapsed() < Duration::from_millis(200) {
        let run = Instant::now();
        work();
        (best, runs) = (best.min(run.elapsed()), runs + 1);
    }
    best.as_secs_f64() * 1e6
}

fn main() {
    let filters: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let default = ProductOptions::new().check(false);
    let methods = [
        ("default", default),
        ("checked", default.check(true)),
        ("inversion-free", default.formulas(Formulas::InversionFree)),
        ("inverting", default.formulas(Formulas::Inverting)),
        ("ladder", default.gluing(Gluing::Ladder)),
    ];
    for (n, bits) in CHAINS {
        let p = prime(n, bits);
        for backend in Backend::available().into_iter().chain([Backend::IfmaModel]) {
            let field = Field::builder(p.clone()).quadratic().backend(backend).build().unwrap();
            let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
            let generators = std::cell::LazyCell::new(|| kernel(&curve, n));
            for (name, options) in &methods {
                let labels = [n.to_string(), backend.to_string(), name.to_string()];
                if !filters.iter().all(|filter| labels.contains(filter)) {
                    continue;
                }
                let plan = Plan::new(&field, n, 0, options).unwrap();
                let inverting = (0..n).filter(|&step| plan.strategy().inverts(step)).count();
                print!("{bits:4} bits {n:3} steps {:10} {name:14} {inverting:3} invert", labels[1]);
                print!(
                    " {:8.2} Mcycles, lanes {:3.0}%",
                    plan.cycles() / 1e6,
                    100.0 * plan.occupancy().unwrap_or(0.0)
                );
                if backend != Backend::IfmaModel {
                    let domain = [curve.clone(), curve.clone()];
                    let generators = &*generators;
                    let run = || {
                        assert!(
                            ProductIsogeny::new(&domain, generators, n, &[], options).unwrap().is_generic()
                        )
                    };
                    print!(" {:9.0} us", microseconds(run));
                }
                println!();
            }
        }
    }
}

//! Large isogenies. `cargo bench --bench large -- [scaling] [memory] [table] [threads]`; the default is all.

use std::time::Instant;

use isogenie::plan::named;
use isogenie::velu::{self, Algorithm, Plan};
use isogenie::{Field, IsogenyOptions, MontgomeryCurve};

/// The least seconds of `runs` for a codomain and two images. The time does not depend on the kernel, so
/// any point stands for one.
fn seconds(field: &Field, degree: u64, threads: usize, runs: usize) -> f64 {
    let curve = MontgomeryCurve::new(&field.element(6)).expect("non-singular");
    let points = [3, 5, 7].map(|x| curve.x_point(&field.element(x)).expect("same field"));
    let options = IsogenyOptions::new().check(false).threads(threads);
    let run = |_| {
        let start = Instant::now();
        curve.isogeny(&points[0], degree, &points[1..], &options).expect("a generic point");
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(run).fold(f64::MAX, f64::min)
}

/// A line of Linux's /proc/self/status, in MB.
fn status(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok());
    kilobytes.map_or(f64::NAN, |kilobytes: f64| kilobytes / 1024.0)
}

/// The peak memory of a new process that computes one isogeny, and its growth during that.
fn memory(prime: &str, degree: u64) -> String {
    let child = std::process::Command::new(std::env::current_exe().expect("a path"))
        .args(["child", prime, &degree.to_string()])
        .output();
    String::from_utf8_lossy(&child.expect("a child").stdout).trim().to_owned()
}

const PRIME: &str = "2^256-189";
const DEGREES: [u64; 4] = [10_007, 100_003, 1_000_003, 10_000_019];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let (wanted, field) = (
        |name: &str| arguments.is_empty() || arguments.iter().any(|a| a == name),
        |p: &str| Field::new(p).expect("a prime"),
    );
    if let [child, prime, degree] = &arguments[..]
        && child == "child"
    {
        let (field, degree) = (field(prime), degree.parse().expect("a degree"));
        let (before, plan) = (
            status("RssAnon:") + status("RssFile:"),
            Plan::best(&field, degree, 2, Algorithm::Automatic).expect("odd"),
        );
        seconds(&field, degree, 1, 1);
        let (peak, estimate) = (status("VmHWM:"), plan.memory(&field, 2) as f64 / 1048576.0);
        return println!("peak {peak:.1} MB, grew by {:.1} MB, estimate {estimate:.1} MB", peak - before);
    }
    if wanted("scaling") {
        let field = field(PRIME);
        let times =
            DEGREES.map(|degree| seconds(&field, degree, 1, (40_000_000 / degree as usize).clamp(6, 100)));
        for (k, degree) in DEGREES.iter().enumerate() {
            println!(
                "{PRIME} degree {degree:8}: {:9.3} ms, {:.2} times the last",
                1e3 * times[k],
                times[k] / times[k.max(1) - 1]
            );
        }
    }
    if wanted("memory") {
        for (prime, degree) in DEGREES.map(|degree| (PRIME, degree)).into_iter().chain([("ptest", 321_193)]) {
            println!("{prime} degree {degree:8}: {}", memory(prime, degree));
        }
    }
    if wanted("table") {
        let (field, factors) = (field("sqale-9216"), named::find("sqale-9216").expect("a name").factors());
        let degrees: Vec<_> = factors.iter().skip(1).take(333).map(|factor| u64::from(factor.0)).collect();
        let [one, two] = [1, 2]
            .map(|threads| degrees.iter().map(|&degree| seconds(&field, degree, threads, 1)).sum::<f64>());
        println!(
            "SQALE'd CSIDH-9216, 333 degrees: {one:.2} s on one thread, {two:.2} s on two ({:.2} times)",
            one / two
        );
    }
    if wanted("threads") {
        let (field, degree) = (field("ptest"), 321_193);
        let [one, two] = [1, 2].map(|threads| seconds(&field, degree, threads, 8));
        println!(
            "ptest degree {degree}: {:.1} ms on one thread, {:.1} ms on two ({:.2} times)",
            1e3 * one,
            1e3 * two,
            one / two
        );
        let own = Plan::best(&field, degree, 2, Algorithm::Automatic).expect("odd");
        println!(
            "predicted products on the longest path\nthreads  paper's model  paper's partition  automatic plan"
        );
        for threads in [1, 2, 4, 8] {
            let path = |plan: &Plan| velu::longest_path(plan, 2, &[threads]).expect("countable")[0];
            let paper = Plan::parallel(degree, threads).expect("large enough");
            println!(
                "{threads:7} {:14.0} {:18} {:15}",
                velu::paper_model(degree, threads),
                path(&paper),
                path(&own)
            );
        }
    }
}

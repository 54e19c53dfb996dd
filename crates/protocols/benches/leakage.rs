//! A timing test in the manner of dudect, for backends that valgrind cannot run. Each experiment times two
//! classes of secrets in random order, and compares them by Welch's t-test, also without their slowest runs.
//! `cargo bench --bench leakage -- [SECONDS for each experiment]`; ISOGENIE_BACKEND chooses the backend.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use isogenie::{BigUint, Field, IsogenyOptions, MontgomeryCurve};
use isogenie_protocols::csidh::{Csidh, Options};
use isogenie_protocols::ctidh::Ctidh;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A larger |t| is taken for a leak.
const THRESHOLD: f64 = 4.5;
/// The inputs that are made ahead of their runs, so that making them leaves no trace in the times.
const GROUP: usize = 32;

/// The largest |t| over the fastest 100%, 90%, 50% and 25% of the runs.
fn statistic(runs: &mut [(f64, bool)]) -> f64 {
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let welch = |percent: usize| {
        let [(mean, error), (other, other_error)] = [false, true].map(|class| {
            let kept =
                runs[..runs.len() * percent / 100].iter().filter(|run| run.1 == class).map(|run| run.0);
            let count = kept.clone().count() as f64;
            let mean = kept.clone().sum::<f64>() / count;
            (mean, kept.map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
        });
        (mean - other).abs() / (error + other_error).sqrt()
    };
    [100, 90, 50, 25].map(welch).into_iter().fold(0.0, f64::max)
}

/// Whether the verdict is the expected one.
fn experiment<I, O>(
    (name, seconds, planted): (&str, f64, bool),
    input: impl Fn(bool) -> Fallible<I>,
    work: impl Fn(&I) -> O,
) -> Fallible<bool> {
    work(&input(true)?);
    let begin = Instant::now();
    let mut runs = Vec::new();
    while begin.elapsed().as_secs_f64() < seconds {
        let classes = getrandom::u64().map(|word| (0..GROUP).map(move |bit| word >> bit & 1 == 1))?;
        let inputs = classes.clone().map(&input).collect::<Fallible<Vec<_>>>()?;
        for (class, input) in classes.zip(&inputs) {
            let start = Instant::now();
            black_box(work(black_box(input)));
            runs.push((start.elapsed().as_secs_f64(), class));
        }
    }
    let t = statistic(&mut runs);
    println!(
        "{name:44}{:9} runs   |t| = {t:6.1}   {}",
        runs.len(),
        if t > THRESHOLD { "leaks" } else { "no leak seen" }
    );
    Ok((t > THRESHOLD) == planted)
}

fn main() -> Fallible<()> {
    let seconds = std::env::args().skip(1).find_map(|argument| argument.parse().ok()).unwrap_or(30.0);
    let field = Field::new("ctidh-512")?;
    let scheme = Ctidh::new("ctidh-512")?;
    let curve = MontgomeryCurve::new(&field.element(6))?;
    println!("{scheme:?}");

    // Zeros against uniform values. Both classes draw, so that they allocate alike.
    let point = |random: bool| {
        let mut bytes = [0; 64];
        getrandom::fill(&mut bytes[..63])?;
        bytes.iter_mut().for_each(|byte| *byte *= u8::from(random));
        Ok((curve.x_point(&field.from_bytes(&bytes)?)?, u64::from(bytes[0]) << 8 | u64::from(bytes[1])))
    };
    let ladder =
        experiment(("ladder of 16 bits", seconds, false), point, |(p, n)| p.multiply_bits(&[*n], 16))?;
    let planted_ladder =
        experiment(("planted: one step more for an odd scalar", seconds, true), point, |(p, n)| {
            p.multiply_bits(&[*n], 16 + (n & 1) as usize)
        })?;
    let kernel = curve.x_point(&field.element(3))?;
    let options = IsogenyOptions::new().check(false);
    let kernel = kernel.multiply(&((field.characteristic() + 1u32) / 587u32));
    let isogeny = experiment(("isogeny of degree 587, with one point", seconds, false), point, |(p, _)| {
        curve.isogeny(&kernel, 587u32, std::slice::from_ref(p), &options).expect("the kernel has that order")
    })?;

    // The key of dummies alone against uniform keys.
    let key = |random: bool| Ok(if random { scheme.generate()? } else { scheme.private_key(&[0; 74])? });
    let action = experiment(("CTIDH action", seconds, false), key, |key| key.public_key())?;
    let research = Csidh::new("csidh-512", &Options::new())?;
    let planted_action = experiment(("planted: the variable-time action", seconds, true), key, |key| {
        let exponents: Vec<_> = key.as_bytes().iter().map(|&byte| i32::from(byte as i8)).collect();
        research.act_vartime(&BigUint::ZERO, &exponents, None)
    })?;
    if ladder && planted_ladder && isogeny && action && planted_action {
        Ok(())
    } else {
        Err("a leak was seen, or a planted one was missed".into())
    }
}

//! The verdicts on pairs of traces.

use std::hint::black_box;
use std::time::Instant;

use isogenie::Backend;

use crate::jobs::Job;
use crate::observer;
use crate::secrets::{Fallible, planted_branch, planted_index};

/// Some consecutive instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Observation {
    /// What determines their addresses.
    pub code: u64,
    /// A digest of what determines those of their memory operands.
    pub data: u64,
}

#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Observation>,
    pub instructions: u64,
    /// The instructions that multiply in vector lanes.
    pub lane_products: u64,
}

#[derive(Debug, PartialEq, Eq)]
enum Leak {
    Branch,
    Address,
}

/// The first trace, and how and where the second leaves it. `after` gets a bit of the job's result.
fn compare(job: &Job, after: fn(u8)) -> Fallible<(Trace, Option<(Leak, u64)>)> {
    // Each process copies its secret to the same address.
    let prepare = |which: usize| job.secrets[which].clone();
    let [first, second] = observer::traces(prepare, |secret| job.run(black_box(secret)).map(after))?;
    let same = first.steps.iter().zip(&second.steps).take_while(|(a, b)| a == b).count();
    let leak = match [&first, &second].map(|trace| trace.steps.get(same)) {
        [None, None] => None,
        [Some(a), Some(b)] if a.code == b.code => Some((Leak::Address, a.code)),
        _ => Some((Leak::Branch, first.steps[same.saturating_sub(1)].code)),
    };
    Ok((first, leak))
}

/// The job after so many runs.
fn after_runs(name: &str, backend: Backend, runs: usize) -> Fallible<Job> {
    let job = Job::new(name, backend)?;
    (0..runs).try_for_each(|_| job.run(&job.secrets[1]).map(drop))?;
    Ok(job)
}

/// Each leak follows a ladder and depends on its result, so finding it shows that the trace reaches the end.
fn planted(backend: Backend) -> Fallible<String> {
    let job = after_runs("ladder", backend, 8)?;
    let mut leaks = vec![
        ("a branch", planted_branch as fn(u8), Leak::Branch),
        ("an index", planted_index, Leak::Address),
    ];
    leaks.extend(observer::planted_gather().map(|gather| ("a gather", gather, Leak::Address)));
    let mut names = Vec::new();
    for (name, after, expected) in leaks {
        let found = compare(&job, after)?.1;
        if found.as_ref().is_none_or(|found| found.0 != expected) {
            return Err(format!("{name} was planted, but the traces gave {found:x?}").into());
        }
        names.push(name);
    }
    Ok(format!("found {}", names.join(", ")))
}

fn clean(name: &str, run: usize, backend: Backend) -> Fallible<String> {
    let (trace, leak) = compare(&after_runs(name, backend, run - 1)?, |bit| _ = black_box(bit))?;
    if let Some((leak, code)) = leak {
        return Err(format!("{name}:{run} on {backend} LEAKS: {leak:?} {}", observer::describe(code)).into());
    }
    // Whatever the planner makes of the other jobs, this one repays the lanes.
    let has_lanes = matches!(backend, Backend::Ifma | Backend::Avx2 | Backend::Neon);
    if has_lanes && name == "isogeny" && run >= 8 && trace.lane_products == 0 {
        return Err(format!("{name}:{run} on {backend} ran no lane code").into());
    }
    Ok(format!(
        "equal over {} instructions, {} of them lane products",
        trace.instructions, trace.lane_products
    ))
}

/// Carries out one argument of the program.
pub fn check(argument: &str) -> Fallible<()> {
    let start = Instant::now();
    let backend = Backend::from_environment()?;
    let verdict = match argument.split_once(':') {
        Some((name, run)) => clean(name, run.parse::<std::num::NonZeroUsize>()?.get(), backend)?,
        None if argument == "planted" => planted(backend)?,
        None => return Err("usage: traces planted | JOB:RUN ...".into()),
    };
    println!("traces: {backend} {argument}: {verdict} ({} s)", start.elapsed().as_secs());
    Ok(())
}

//! Median milliseconds of CTIDH on each backend. `cargo bench --bench ctidh -- SET…`

use std::time::Instant;

use isogenie::Backend;
use isogenie_protocols::ctidh::{Ctidh, Error, LOCKSTEP};

/// At least three runs, and as many as fit in half a second.
fn median<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<f64, Error> {
    let begin = Instant::now();
    let mut times = Vec::new();
    while times.len() < 3 || begin.elapsed().as_millis() < 500 {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn main() -> Result<(), Error> {
    let mut sets: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if sets.is_empty() {
        sets = ["ctidh-511", "ctidh-512", "ctidh-1024", "ctidh-2048"].map(String::from).into();
    }
    println!("{:21}{:>12}{:>12}{:>12}{:>12}", "", "first call", "action", "one of 8", "validation");
    for (set, backend) in sets.iter().flat_map(|set| Backend::available().into_iter().map(move |b| (set, b)))
    {
        let start = Instant::now();
        let scheme = Ctidh::with_backend(set, backend)?;
        let key = scheme.generate()?;
        let peer = key.public_key()?;
        let first = start.elapsed().as_secs_f64() * 1e3;
        // The next action is looped too, and the one after it compiles.
        key.act(&peer)?;
        key.act(&peer)?;
        let bytes = peer.to_bytes();
        let peers = vec![peer.clone(); LOCKSTEP];
        let action = median(|| key.act(&peer))?;
        let validation = median(|| scheme.public_key(&bytes))?;
        let batch = median(|| key.act_many(&peers))? / LOCKSTEP as f64;
        println!("{set:12}{backend:9}{first:12.1}{action:12.2}{batch:12.2}{validation:12.3}");
    }
    Ok(())
}

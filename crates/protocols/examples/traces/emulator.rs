//! Traces on AArch64, which qemu takes with the plugin `scripts/aarch64/traces.c`.
//!
//! Writing no bytes starts a trace. Doing so again ends it, and the plugin then writes its summary to that file.

use std::io::{self, Read, Write};

use fork::Fork;

use crate::compare::{Observation, Trace};
use crate::secrets::Fallible;

/// A trace is one step, whose digests do not say where it differs.
pub fn describe(_: u64) -> &'static str {
    "somewhere"
}

/// NEON has no gather.
pub fn planted_gather() -> Option<fn(u8)> {
    None
}

/// The traces of `work` on `prepare(0)` and on `prepare(1)`, from the same state of memory.
pub fn traces<T>(prepare: impl Fn(usize) -> T, work: impl Fn(&T) -> Fallible<()>) -> Fallible<[Trace; 2]> {
    let (mut reader, mut writer) = io::pipe()?;
    // Nothing is allocated between the two forks.
    for which in 0..2 {
        let Fork::Parent(child) = fork::fork()? else {
            let input = prepare(which);
            _ = writer.write(&[])?;
            work(&input).expect("the job takes its secret");
            _ = writer.write(&[])?;
            std::process::exit(0)
        };
        fork::waitpid(child)?;
    }
    drop(writer);
    let mut trace = || -> Fallible<Trace> {
        let mut words = [[0; 8]; 4];
        reader
            .read_exact(words.as_flattened_mut())
            .map_err(|_| "no trace: the job failed, or qemu lacks the plugin")?;
        let [code, data, instructions, lane_products] = words.map(u64::from_le_bytes);
        Ok(Trace { steps: vec![Observation { code, data }], instructions, lane_products })
    };
    Ok([trace()?, trace()?])
}

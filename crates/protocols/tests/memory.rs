//! The peak memory of a process that runs CTIDH-512.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use isogenie::Backend;
use isogenie_protocols::ctidh::Ctidh;

const LIMIT: usize = 16_000_000;

/// The most bytes that this process has had resident, its code and stacks among them.
fn peak() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    1024 * line.trim_end_matches("kB").trim().parse::<usize>().unwrap()
}

#[test]
#[ignore = "the other test runs it, in a process of its own for each backend"]
fn actions() {
    let key = Ctidh::new("ctidh-512").unwrap().generate().unwrap();
    // The first actions run in loops, and later ones compile their unrolled programs.
    for action in 1..=5 {
        key.public_key().unwrap();
        println!("{} bytes after action {action}", peak());
    }
    assert!(peak() < LIMIT);
}

#[test]
fn an_action_stays_under_16_mb() {
    for backend in Backend::available() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--ignored", "--nocapture"]).env("ISOGENIE_BACKEND", backend.to_string());
        let output = child.output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        println!("{backend}: {report}");
        assert!(output.status.success() && report.contains("after action 5"), "on {backend}");
    }
}

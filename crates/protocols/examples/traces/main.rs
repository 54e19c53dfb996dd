//! Runs a job on two secrets in two copies of one process, and compares the addresses of their instructions and of
//! their memory operands. Unlike Memcheck this runs any instruction, those of AVX-512 and of AArch64 among them.
//!
//! `traces JOB:RUN...` traces that run of `ladder`, `isogeny` or `theta`, counted from 1, and `traces planted` looks
//! for leaks that are there. `ISOGENIE_BACKEND` chooses the backend. See `.ci/constant-time`.

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod compare;
        mod jobs;
        #[cfg_attr(target_arch = "x86_64", path = "stepper.rs")]
        #[cfg_attr(target_arch = "aarch64", path = "emulator.rs")]
        mod observer;
        #[path = "../secrets/mod.rs"]
        mod secrets;
        #[cfg(target_arch = "x86_64")]
        mod stretch;

        fn main() -> secrets::Fallible<()> {
            std::env::args().skip(1).try_for_each(|argument| compare::check(&argument))
        }
    }
    _ => {
        fn main() -> Result<(), &'static str> {
            Err("traces need Linux on x86-64, or AArch64 under qemu")
        }
    }
}

//! Traces on x86-64: this process forks, and takes its two children through their work with `ptrace`.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;
use std::os::unix::fs::FileExt;
use std::process::{self, Command};
use std::sync::LazyLock;

use fork::Fork;
use iced_x86::{Code, Encoder, Instruction, MemoryOperand, Register};
use nix::libc::user_regs_struct as Registers;
use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::sys::ptrace::{self, AddressType};
use nix::sys::signal::{Signal, kill, raise};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

use crate::compare::{Observation, Trace};
use crate::secrets::Fallible;
use crate::stretch::Stretch;

/// Calls that are run but not traced. They plan and compile from public keys, and would be most of a first run.
const PUBLIC: [&str; 3] = [
    "isogenie_plan::",
    "isogenie_circuit::cache::Cache::get_or_compute",
    "isogenie_circuit::program::Program::lowered",
];

/// The functions of this program by their addresses. Without `nm` there are none, and all calls are traced.
static FUNCTIONS: LazyLock<BTreeMap<u64, String>> = LazyLock::new(|| functions().unwrap_or_default());

fn functions() -> Option<BTreeMap<u64, String>> {
    let listing = Command::new("nm").arg("--demangle").arg(std::env::current_exe().ok()?).output().ok()?;
    let listing = String::from_utf8(listing.stdout).ok()?;
    let function = |line: &str| {
        let (address, name) = line.split_once(" t ").or(line.split_once(" T "))?;
        // One of Rust's two manglings puts the type of a method in brackets.
        Some((u64::from_str_radix(address, 16).ok()?, name.replace(['<', '>'], "")))
    };
    let functions: Vec<_> = listing.lines().filter_map(function).collect();
    let shift =
        address_of(end_of_work) - functions.iter().find(|entry| entry.1.ends_with("::end_of_work"))?.0;
    Some(functions.into_iter().map(|(address, name)| (address + shift, name)).collect())
}

fn address_of(function: fn() -> !) -> u64 {
    function as usize as u64
}

/// The place of an instruction, for people.
pub fn describe(address: u64) -> String {
    let function = FUNCTIONS.range(..=address).next_back();
    function.map_or(format!("at {address:#x}"), |(start, name)| format!("at {name} + {:#x}", address - start))
}

/// A leak through the vector of indices of a gather, if this CPU has the instruction.
pub fn planted_gather() -> Option<fn(u8)> {
    is_x86_feature_detected!("avx2")
        .then_some(|secret| _ = black_box(isogenie::field::memcheck::planted_gather(&[0; 256], secret)))
}

/// A trace ends on reaching this.
#[inline(never)]
fn end_of_work() -> ! {
    process::exit(black_box(0))
}

/// A child that has stopped.
struct Child(Pid);

impl Drop for Child {
    fn drop(&mut self) {
        _ = kill(self.0, Signal::SIGKILL);
        _ = waitpid(self.0, None);
    }
}

impl Child {
    /// Lets it go on by `resume` until it traps.
    fn until_trap(&self, resume: fn(Pid, Option<Signal>) -> nix::Result<()>) -> Fallible<Registers> {
        use Signal::*;
        loop {
            resume(self.0, None)?;
            match waitpid(self.0, None)? {
                WaitStatus::Stopped(_, SIGTRAP) => return Ok(ptrace::getregs(self.0)?),
                // A terminal sends these to all its processes, and they come between two instructions.
                WaitStatus::Stopped(_, SIGSTOP | SIGTSTP | SIGCONT | SIGWINCH) => {}
                status => return Err(format!("the traced process did not reach its end: {status:?}").into()),
            }
        }
    }

    fn step(&self) -> Fallible<Registers> {
        self.until_trap(ptrace::step)
    }

    /// Runs to a breakpoint at `address`, which is then taken away.
    fn run_to(&self, address: u64) -> Fallible<Registers> {
        // The aligned word lies in the page of the instruction.
        let place = (address & !7) as AddressType;
        let word = ptrace::read(self.0, place)?;
        let mut bytes = word.to_le_bytes();
        bytes[address as usize & 7] = 0xcc;
        ptrace::write(self.0, place, i64::from_le_bytes(bytes))?;
        let mut registers = self.until_trap(ptrace::cont)?;
        assert_eq!(registers.rip, address + 1, "the process stopped at no breakpoint");
        registers.rip = address;
        ptrace::write(self.0, place, word)?;
        ptrace::setregs(self.0, registers)?;
        Ok(registers)
    }

    /// The bytes of a vector register. `ptrace` has no safe call for them, so the child stores them below its red zone
    /// by an instruction that replaces its next one for a step.
    fn vector(&self, memory: &File, registers: Registers, vector: Register) -> Fallible<Vec<u8>> {
        const BELOW: u64 = 256;
        let place = MemoryOperand::with_base_displ(Register::RSP, -(BELOW as i64));
        let store = if vector.is_zmm() || vector.number() >= 16 {
            Instruction::with2(Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm, place, vector.full_register())
        } else {
            Instruction::with2(Code::VEX_Vmovdqu_ymmm256_ymm, place, Register::YMM0 + vector.number() as u32)
        };
        let mut encoder = Encoder::new(64);
        let mut own = vec![0; encoder.encode(&store?, registers.rip)?];
        memory.read_exact_at(&mut own, registers.rip)?;
        memory.write_all_at(&encoder.take_buffer(), registers.rip)?;
        self.step()?;
        memory.write_all_at(&own, registers.rip)?;
        ptrace::setregs(self.0, registers)?;
        let mut bytes = vec![0; vector.size()];
        memory.read_exact_at(&mut bytes, registers.rsp - BELOW)?;
        Ok(bytes)
    }

    fn trace(self) -> Fallible<Trace> {
        // It stops itself just before its work.
        waitpid(self.0, None)?;
        let mut registers = ptrace::getregs(self.0)?;
        ptrace::setoptions(self.0, ptrace::Options::PTRACE_O_EXITKILL)?;
        let memory = File::options().read(true).write(true).open(format!("/proc/{}/mem", self.0))?;
        let mut stretches = HashMap::new();
        let mut trace = Trace::default();
        while registers.rip != address_of(end_of_work) {
            let address = registers.rip;
            if FUNCTIONS.get(&address).is_some_and(|name| PUBLIC.iter().any(|start| name.starts_with(start)))
            {
                registers = self.run_to(ptrace::read(self.0, registers.rsp as AddressType)? as u64)?;
                continue;
            }
            let stretch = match stretches.entry(address) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let mut code = [0; 8192];
                    let len = memory.read_at(&mut code, address)?;
                    unknown.insert(Stretch::decode(&code[..len], address)?)
                }
            };
            let mut digest = DefaultHasher::new();
            stretch.registers.iter().for_each(|&register| digest.write_u64(value(&registers, register)));
            if let Some(vector) = stretch.vector {
                digest.write(&self.vector(&memory, registers, vector)?);
            }
            trace.steps.push(Observation { code: address, data: digest.finish() });
            trace.instructions += stretch.instructions;
            trace.lane_products += stretch.lane_products;
            registers = if stretch.is_step { self.step()? } else { self.run_to(stretch.end)? };
            if stretch.is_system_call {
                stretches.clear();
            }
        }
        Ok(trace)
    }
}

fn value(r: &Registers, register: Register) -> u64 {
    // In the order of their encodings.
    [
        r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13,
        r.r14, r.r15,
    ][register.number()]
}

/// Keeps this process and its children on one CPU, which halves the time of a step. `SLOT` numbers the copies of the
/// program that run at once.
fn share_a_cpu() -> Fallible<()> {
    let this = Pid::from_raw(0);
    let allowed = sched_getaffinity(this)?;
    let allowed: Vec<_> = (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).collect();
    let slot = std::env::var("SLOT").map_or(Ok(0), |slot| slot.parse::<usize>())?;
    let mut one = CpuSet::new();
    one.set(allowed[slot % allowed.len()])?;
    Ok(sched_setaffinity(this, &one)?)
}

/// The traces of `work` on `prepare(0)` and on `prepare(1)`, from the same state of memory.
pub fn traces<T>(prepare: impl Fn(usize) -> T, work: impl Fn(&T) -> Fallible<()>) -> Fallible<[Trace; 2]> {
    // A failure here only costs time.
    _ = share_a_cpu();
    let mut children = [Pid::from_raw(0); 2];
    // Nothing is allocated between the two forks.
    for (which, child) in children.iter_mut().enumerate() {
        let Fork::Parent(id) = fork::fork()? else {
            let input = prepare(which);
            ptrace::traceme().and_then(|()| raise(Signal::SIGSTOP)).expect("a process may trace its child");
            if let Err(error) = work(&input) {
                eprintln!("the job refused its secret: {error}");
                process::abort();
            }
            end_of_work()
        };
        *child = Pid::from_raw(id);
    }
    let [first, second] = children.map(Child);
    Ok([first.trace()?, second.trace()?])
}

//! Turns lines of Intel-syntax assembly into naked Rust functions. The lines take their arguments as System V
//! passes them, and on Windows a prologue moves them there.

/// Appends instructions, separated by `;`, to an [`Assembly`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => { $code.push(&format!($($format)*)) };
}
pub(crate) use emit;

const CALLEE_SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];

/// Windows passes arguments in `rcx`, `rdx`, `r8` and `r9`, and has the callee save `rsi` and `rdi`.
/// Declaring the kernels `sysv64` there would make each caller save ten vector registers, which they never touch.
const FROM_WINDOWS: [&str; 6] =
    ["push rdi", "push rsi", "mov rdi, rcx", "mov rsi, rdx", "mov rdx, r8", "mov rcx, r9"];
/// A fifth argument is above those two, the return address and four reserved words.
const FIFTH_FROM_WINDOWS: &str = "mov r8, [rsp + 56]";

fn targets_windows() -> bool {
    std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| ["windows", "cygwin", "uefi"].contains(&&*system))
}

#[derive(Default)]
pub struct Assembly(Vec<String>);

impl Assembly {
    pub fn push(&mut self, instructions: &str) {
        self.0.extend(instructions.split(';').map(|line| line.trim().to_owned()));
    }

    /// The function `name`, with `stack` bytes of locals at `rsp`. It saves the registers that it names.
    pub fn function(self, name: &str, signature: &str, stack: usize) -> String {
        let named = |register: &&str| self.0.iter().any(|line| line.contains(register));
        let saved: Vec<_> = CALLEE_SAVED.into_iter().filter(named).collect();
        let mut lines: Vec<_> = saved.iter().map(|register| format!("push {register}")).collect();
        lines.extend((stack > 0).then(|| format!("sub rsp, {stack}")));
        lines.extend(self.0);
        lines.extend((stack > 0).then(|| format!("add rsp, {stack}")));
        lines.extend(saved.iter().rev().map(|register| format!("pop {register}")));
        if targets_windows() {
            // A frame of a page or more would have to touch each page in turn.
            assert!(stack < 4000);
            let fifth = (signature.matches("_:").count() == 5).then_some(FIFTH_FROM_WINDOWS);
            lines.splice(..0, FROM_WINDOWS.into_iter().chain(fifth).map(String::from));
            lines.extend(["pop rsi", "pop rdi"].map(String::from));
        }
        let body = lines.join("\n");
        format!(
            "#[unsafe(naked)]\nunsafe extern \"C\" fn {name}{signature} {{ naked_asm!(\"{body}\nret\") }}\n"
        )
    }
}

/// Word `index` of the array at `base`.
pub fn word(base: &str, index: usize) -> String {
    format!("qword ptr [{base} + {}]", 8 * index)
}

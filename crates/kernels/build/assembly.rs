//! Turns lines of Intel-syntax assembly into naked Rust functions with the System V calling convention.

/// Appends instructions, separated by `;`, to an [`Assembly`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => { $code.push(&format!($($format)*)) };
}
pub(crate) use emit;

const CALLEE_SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];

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

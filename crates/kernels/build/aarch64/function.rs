//! A naked function for the Arm procedure call standard, and its registers.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use crate::assembly::emit;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u8);

pub const ZERO: Register = Register(31);
/// These take the halves of products, and are free between rows.
pub const SCRATCH: [Register; 2] = [Register(16), Register(17)];

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == ZERO { f.write_str("xzr") } else { write!(f, "x{}", self.0) }
    }
}

/// A register that was taken is *blank*: it stands for zero, and holds nothing until it is written.
pub struct Function {
    lines: Vec<String>,
    free: VecDeque<Register>,
    saved: Vec<Register>,
    blank: BTreeSet<Register>,
}

impl Function {
    /// A function with so many arguments, from `x0` up. It never has `x18`, which macOS and Windows reserve, nor the
    /// frame pointer `x29`.
    pub fn new(arguments: u8) -> Self {
        let free = (arguments..16).chain(19..29).chain([30]).map(Register).collect();
        Function { lines: Vec::new(), free, saved: Vec::new(), blank: BTreeSet::new() }
    }

    pub fn push(&mut self, instructions: &str) {
        self.lines.extend(instructions.split(';').map(|line| line.trim().to_owned()));
    }

    /// The registers that are still free.
    pub fn room(&self) -> usize {
        self.free.len()
    }

    /// Blank registers. Those that need no saving go first.
    pub fn take(&mut self, count: usize) -> Vec<Register> {
        let taken: Vec<_> = self.free.drain(..count).collect();
        self.saved.extend(taken.iter().filter(|register| register.0 > 18));
        self.blank.extend(&taken);
        taken
    }

    /// Frees the register of an argument.
    pub fn release(&mut self, argument: Register) {
        self.free.push_front(argument);
    }

    pub fn is_blank(&self, register: Register) -> bool {
        self.blank.contains(&register)
    }

    pub fn make_blank(&mut self, register: Register) {
        self.blank.insert(register);
    }

    /// Writes the zeros that are only implied, as a loop needs before it starts.
    pub fn fill_blanks(&mut self, registers: &[Register]) {
        for register in registers {
            if self.blank.remove(register) {
                emit!(self, "mov {register}, xzr");
            }
        }
    }

    /// `target = a operation b`.
    pub fn operate(&mut self, operation: &str, target: Register, a: Register, b: Register) {
        let [a, b] = [a, b].map(|source| if self.is_blank(source) { ZERO } else { source });
        emit!(self, "{operation} {target}, {a}, {b}");
        self.blank.remove(&target);
    }

    /// A carry chain: `first` on the lowest words and `rest` on the others. `b` goes on with zeros.
    pub fn chain(&mut self, [first, rest]: [&str; 2], targets: &[Register], a: &[Register], b: &[Register]) {
        for (j, &target) in targets.iter().enumerate() {
            self.operate(if j == 0 { first } else { rest }, target, a[j], *b.get(j).unwrap_or(&ZERO));
        }
    }

    /// Reads words from word `start` of the array at `base`, which only the last may overwrite.
    pub fn load(&mut self, registers: &[Register], base: Register, start: usize) {
        self.lines.extend(transfers("ld", registers, &base.to_string(), start));
        self.blank.retain(|register| !registers.contains(register));
    }

    pub fn store(&mut self, registers: &[Register], base: Register, start: usize) {
        self.fill_blanks(registers);
        self.lines.extend(transfers("st", registers, &base.to_string(), start));
    }

    /// Its Rust source.
    pub fn finish(self, name: &str, signature: &str) -> String {
        // The stack stays aligned to 16 bytes.
        let bytes = 8 * self.saved.len().next_multiple_of(2);
        let mut lines = Vec::from_iter((bytes > 0).then(|| format!("sub sp, sp, #{bytes}")));
        lines.extend(transfers("st", &self.saved, "sp", 0));
        lines.extend(self.lines);
        lines.extend(transfers("ld", &self.saved, "sp", 0));
        lines.extend((bytes > 0).then(|| format!("add sp, sp, #{bytes}")));
        let body = lines.join("\n");
        format!(
            "#[unsafe(naked)]\nunsafe extern \"C\" fn {name}{signature} {{ naked_asm!(\"{body}\nret\") }}\n"
        )
    }
}

/// Loads or stores of consecutive words, two at a time.
fn transfers(direction: &str, registers: &[Register], base: &str, start: usize) -> Vec<String> {
    let transfer = |(pair, index): (&[Register], usize)| match pair {
        [low, high] => format!("{direction}p {low}, {high}, [{base}, #{}]", 8 * index),
        _ => format!("{direction}r {}, [{base}, #{}]", pair[0], 8 * index),
    };
    registers.chunks(2).zip((start..).step_by(2)).map(transfer).collect()
}

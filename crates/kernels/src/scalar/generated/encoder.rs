//! Encodes the few x86-64 instructions that generated code needs. All work on 64 bits, and none is a conditional jump.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Register(pub u8);

pub(super) const RAX: Register = Register(0);
pub(super) const RCX: Register = Register(1);
pub(super) const RDX: Register = Register(2);
pub(super) const RBX: Register = Register(3);
pub(super) const RSP: Register = Register(4);
pub(super) const RBP: Register = Register(5);
pub(super) const RSI: Register = Register(6);
pub(super) const RDI: Register = Register(7);

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    /// So many words past the address in a register.
    Memory(Register, i32),
    /// So many words past the start of the code.
    Constant(usize),
}

impl Register {
    /// Word `index` of the array that it points at.
    pub fn word(self, index: usize) -> Operand {
        Operand::Memory(self, 0).skip(index)
    }
}

impl Operand {
    /// The place so many words further on.
    pub fn skip(self, words: usize) -> Operand {
        match self {
            Operand::Register(_) => unreachable!("a register has no neighbour"),
            Operand::Memory(base, first) => Operand::Memory(base, first + words as i32),
            Operand::Constant(first) => Operand::Constant(first + words),
        }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Operand::Register(register)
    }
}

/// An instruction on a register and an [`Operand`]. Only `Store` writes the latter.
#[derive(Clone, Copy)]
pub(super) enum Mnemonic {
    Mov,
    Store,
    Lea,
    Add,
    Adc,
    Sub,
    Sbb,
    Xor,
    Adcx,
    Adox,
    Imul,
    Cmovc,
    Cmovnc,
}

#[derive(Default)]
pub(super) struct Encoder {
    pub bytes: Vec<u8>,
}

impl Encoder {
    /// The bits of a REX prefix that reach the upper eight registers.
    fn extensions(register: Register, operand: Operand) -> u8 {
        let base = match operand {
            Operand::Register(base) | Operand::Memory(base, _) => base.0,
            Operand::Constant(_) => 0,
        };
        register.0 >> 3 << 2 | base >> 3
    }

    /// The ModRM byte and what follows it. A constant must end the instruction, from whose end it is addressed.
    fn operands(&mut self, register: Register, operand: Operand) {
        let field = (register.0 & 7) << 3;
        match operand {
            Operand::Register(other) => self.bytes.push(0xc0 | field | other.0 & 7),
            Operand::Memory(base, words) => {
                let offset = 8 * words;
                let short = i8::try_from(offset).is_ok();
                self.bytes.push(if short { 0x40 } else { 0x80 } | field | base.0 & 7);
                if base.0 & 7 == RSP.0 {
                    self.bytes.push(0x24);
                }
                if short { self.bytes.push(offset as u8) } else { self.bytes.extend(offset.to_le_bytes()) }
            }
            Operand::Constant(word) => {
                self.bytes.push(field | 5);
                let end = self.bytes.len() + 4;
                self.bytes.extend((8 * word as i32 - end as i32).to_le_bytes());
            }
        }
    }

    pub fn emit(&mut self, mnemonic: Mnemonic, register: Register, operand: impl Into<Operand>) {
        let operand = operand.into();
        let rex = 0x48 | Self::extensions(register, operand);
        match mnemonic {
            Mnemonic::Mov => self.bytes.extend([rex, 0x8b]),
            Mnemonic::Store => self.bytes.extend([rex, 0x89]),
            Mnemonic::Lea => self.bytes.extend([rex, 0x8d]),
            Mnemonic::Add => self.bytes.extend([rex, 0x03]),
            Mnemonic::Adc => self.bytes.extend([rex, 0x13]),
            Mnemonic::Sub => self.bytes.extend([rex, 0x2b]),
            Mnemonic::Sbb => self.bytes.extend([rex, 0x1b]),
            Mnemonic::Xor => self.bytes.extend([rex, 0x33]),
            Mnemonic::Adcx => self.bytes.extend([0x66, rex, 0x0f, 0x38, 0xf6]),
            Mnemonic::Adox => self.bytes.extend([0xf3, rex, 0x0f, 0x38, 0xf6]),
            Mnemonic::Imul => self.bytes.extend([rex, 0x0f, 0xaf]),
            Mnemonic::Cmovc => self.bytes.extend([rex, 0x0f, 0x42]),
            Mnemonic::Cmovnc => self.bytes.extend([rex, 0x0f, 0x43]),
        }
        self.operands(register, operand);
    }

    /// `first` on the lowest word of a value and of `place`, and `rest` on the others.
    pub fn chain(&mut self, [first, rest]: [Mnemonic; 2], value: &[Register], place: Operand) {
        for (j, &limb) in value.iter().enumerate() {
            self.emit(if j == 0 { first } else { rest }, limb, place.skip(j));
        }
    }

    /// `(high, low) = rdx · factor`, which changes no flag.
    pub fn mulx(&mut self, high: Register, low: Register, factor: Operand) {
        let extensions = !Self::extensions(high, factor) << 5;
        self.bytes.extend([0xc4, extensions | 2, 0x83 | (!low.0 & 15) << 3, 0xf6]);
        self.operands(high, factor);
    }

    /// `adc register, 0`.
    pub fn add_carry(&mut self, register: Register) {
        self.bytes.extend([0x48 | register.0 >> 3, 0x83, 0xd0 | register.0 & 7, 0]);
    }

    /// `xor eax, eax`, which clears CF and OF and waits for neither.
    pub fn clear_flags(&mut self) {
        self.bytes.extend([0x31, 0xc0]);
    }

    /// `mov register, value`.
    pub fn immediate(&mut self, register: Register, value: u64) {
        self.bytes.extend([0x48 | register.0 >> 3, 0xb8 | register.0 & 7]);
        self.bytes.extend(value.to_le_bytes());
    }

    /// Calls an address, from code that will lie at `origin`. One beyond 2 GiB goes through `rax`.
    pub fn call(&mut self, target: usize, origin: usize) {
        let end = origin + self.bytes.len() + 5;
        if let Ok(distance) = i32::try_from(target.wrapping_sub(end) as isize) {
            self.bytes.push(0xe8);
            self.bytes.extend(distance.to_le_bytes());
        } else {
            self.immediate(RAX, target as u64);
            self.bytes.extend([0xff, 0xd0]);
        }
    }

    /// `endbr64`, which a CPU may demand where an indirect call lands.
    pub fn landing(&mut self) {
        self.bytes.extend([0xf3, 0x0f, 0x1e, 0xfa]);
    }

    pub fn ret(&mut self) {
        self.bytes.push(0xc3);
    }

    /// Pads with `int3` to the next cache line.
    pub fn align(&mut self) {
        self.bytes.resize(self.bytes.len().next_multiple_of(64), 0xcc);
    }
}

#[test]
fn a_call_reaches_any_address() {
    let mut code = Encoder::default();
    code.call(0x1000, 0x2000);
    code.call(0x1000, 1 << 40);
    assert_eq!(code.bytes, [0xe8, 0xfb, 0xef, 0xff, 0xff, 0x48, 0xb8, 0, 0x10, 0, 0, 0, 0, 0, 0, 0xff, 0xd0]);
}

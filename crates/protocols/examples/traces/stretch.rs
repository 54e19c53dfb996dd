//! Cuts x86-64 code into the stretches that a tracer can run without looking.
//!
//! A step costs as much as fifty thousand instructions. But until the next branch, the addresses of the instructions
//! follow from that of the first. Those of memory operands follow from the registers at the start, until one is used
//! that has been computed since. So comparing those registers once compares every address of the stretch.

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
    Register,
};

/// The most bytes of an instruction.
const LONGEST: usize = 15;

#[derive(Default)]
pub struct Stretch {
    /// The address after it. A branch, which need not go there, is a stretch of its own.
    pub end: u64,
    pub instructions: u64,
    pub lane_products: u64,
    /// The bases and indices of its operands, and the count of a repeated one.
    pub registers: Vec<Register>,
    /// The indices of a gather or scatter, which is a stretch of its own.
    pub vector: Option<Register>,
    /// Whether it is a call to the kernel, which may let code be rewritten.
    pub is_system_call: bool,
    /// Whether it is one instruction that one step completes.
    pub is_step: bool,
}

/// Whether the instruction only adds a constant to `register`, whose old value then stands for the new one.
fn moves_by_constant(instruction: &Instruction, register: Register) -> bool {
    let first = instruction.op0_kind() == OpKind::Register && instruction.op0_register() == register;
    match instruction.mnemonic() {
        Mnemonic::Push => true,
        Mnemonic::Pop => register == Register::RSP && !first,
        Mnemonic::Inc | Mnemonic::Dec => first,
        Mnemonic::Add | Mnemonic::Sub => first && instruction.try_immediate(1).is_ok(),
        _ => false,
    }
}

impl Stretch {
    /// The longest stretch at the start of `code`, which is at `address`.
    pub fn decode(code: &[u8], address: u64) -> Result<Stretch, String> {
        let mut decoder = Decoder::with_ip(64, code, address, DecoderOptions::NONE);
        let mut factory = InstructionInfoFactory::new();
        let mut stretch = Stretch::default();
        let mut computed = Vec::new();
        while stretch.instructions == 0 || decoder.position() + LONGEST <= code.len() {
            let instruction = decoder.decode();
            if instruction.is_invalid() {
                return Err(format!("the instruction at {:#x} is unknown", instruction.ip()));
            }
            let info = factory.info(&instruction);
            let repeats = instruction.is_string_instruction();
            let operands = info.used_memory().iter().flat_map(|memory| [memory.base(), memory.index()]);
            let registers =
                operands.chain(repeats.then_some(Register::RCX)).filter(|register| register.is_gpr());
            let registers: Vec<_> = registers.map(Register::full_register).collect();
            let alone = instruction.flow_control() != FlowControl::Next || instruction.is_vsib();
            if stretch.instructions > 0
                && (alone || registers.iter().any(|register| computed.contains(register)))
            {
                break;
            }
            stretch.end = instruction.next_ip();
            stretch.instructions += 1;
            stretch.lane_products += u64::from(matches!(
                instruction.mnemonic(),
                Mnemonic::Vpmuludq | Mnemonic::Vpmadd52luq | Mnemonic::Vpmadd52huq
            ));
            stretch.registers.extend(registers);
            // A step stops after each round of a repeated instruction, and wherever a gather meets a page fault.
            stretch.is_step = stretch.instructions == 1 && !repeats && !instruction.is_vsib();
            if alone {
                stretch.vector = instruction.is_vsib().then(|| instruction.memory_index());
                stretch.is_system_call = instruction.mnemonic() == Mnemonic::Syscall;
                break;
            }
            for used in info.used_registers() {
                let register = used.register().full_register();
                let written = !matches!(
                    used.access(),
                    OpAccess::None | OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess
                );
                if written
                    && register.is_gpr()
                    && !moves_by_constant(&instruction, register)
                    && !computed.contains(&register)
                {
                    computed.push(register);
                }
            }
        }
        stretch.registers.sort();
        stretch.registers.dedup();
        Ok(stretch)
    }
}

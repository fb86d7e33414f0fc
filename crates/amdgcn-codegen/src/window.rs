//! The *window* of a 32-bit address: the first of the 64-bit addresses that have its constant high dword.
//!
//! From GFX9 on a scalar load adds an SGPR and an offset to its base. So one window serves all such addresses,
//! and none needs a pair of SGPRs of its own.

use amdgcn_isa::Opcode;

use crate::mir::{Inst, Operand, RegFile, Values};

/// The instruction that puts the window in a new pair of SGPRs, if one can.
pub fn set_window(high_bits: u32, values: &mut Values) -> Option<Inst> {
    let (ones, zeros) = (high_bits.count_ones(), high_bits.trailing_zeros());
    let (op, srcs): (_, &[u32]) = match high_bits {
        0 => (Opcode::SMovB64, &[0]),
        _ if (high_bits >> zeros).trailing_ones() == ones => (Opcode::SBfmB64, &[ones, 32 + zeros]),
        _ => return None,
    };
    let mut inst = Inst::machine(op, &[values.fresh_operand(RegFile::Sgpr, 2)], &[]);
    inst.srcs.extend(srcs.iter().map(|&bits| Operand::constant(bits)));
    Some(inst)
}

//! The comparisons: an opcode for each condition and type, numbered by rule.

use super::table::number_on;
use super::{CmpType, Cond, OpInfo, Opcode};
use crate::{Generation, Target};

/// For each type, the number that VOPC's "never" has or would have.
const VECTOR_BASES: [[u16; 7]; 9] = [
    numbers!([_ _ 0x20 0x20 0xc8 0x00 0x00]),
    numbers!([0x00 0x00 0x40 0x40 0x00 0x10 0x10]),
    numbers!([_ _ 0xa0 0xa0 0x88 0x30 0x30]),
    numbers!([_ _ 0xa8 0xa8 0xa8 0x38 0x38]),
    numbers!([0x80 0x80 0xc0 0xc0 0x80 0x40 0x40]),
    numbers!([0xc0 0xc0 0xc8 0xc8 0xc0 0x48 0x48]),
    numbers!([0xa0 0xa0 0xe0 0xe0 0xa0 0x50 0x50]),
    numbers!([0xe0 0xe0 0xe8 0xe8 0xe0 0x58 0x58]),
    numbers!([0x20 0x20 0x60 0x60 0x20 0x20 0x20]),
];

macro_rules! info_by_type {
    ($format:ident ($($def:ident)?) $flags:tt) => {
        [
            op_info!($format ($($def)? = F16 F16) $flags),
            op_info!($format ($($def)? = F32 F32) $flags),
            op_info!($format ($($def)? = B16 B16) $flags),
            op_info!($format ($($def)? = B16 B16) $flags),
            op_info!($format ($($def)? = B32 B32) $flags),
            op_info!($format ($($def)? = B32 B32) $flags),
            op_info!($format ($($def)? = I64 I64) $flags),
            op_info!($format ($($def)? = B64 B64) $flags),
            op_info!($format ($($def)? = F64 F64) $flags),
        ]
    };
}

pub(super) fn all() -> impl Iterator<Item = Opcode> {
    let pairs = CmpType::ALL.into_iter().flat_map(|ty| Cond::ALL.map(|cond| (cond, ty)));
    pairs.flat_map(|(cond, ty)| {
        [Opcode::VCmp, Opcode::VCmpx, Opcode::SCmp, Opcode::SCmpk].map(|op| op(cond, ty))
    })
}

#[inline]
pub(super) fn info(op: Opcode) -> Option<&'static OpInfo> {
    static V_CMP: [OpInfo; 9] = info_by_type!(Valu (Mask) []);
    static V_CMPX: [OpInfo; 9] = info_by_type!(Valu(Mask)[WRITES_EXEC]);
    static S_CMP: [OpInfo; 9] = info_by_type!(Sopc()[WRITES_SCC]);
    static S_CMPK: OpInfo = op_info!(Sopk (= B32) [WRITES_SCC]);
    match op {
        Opcode::VCmp(_, ty) => Some(&V_CMP[ty as usize]),
        Opcode::VCmpx(_, ty) => Some(&V_CMPX[ty as usize]),
        Opcode::SCmp(_, ty) => Some(&S_CMP[ty as usize]),
        Opcode::SCmpk(..) => Some(&S_CMPK),
        _ => None,
    }
}

pub(super) fn number(op: Opcode, target: Target) -> Option<u16> {
    match op {
        Opcode::VCmp(cond, ty) => vector_number(cond, ty, target),
        Opcode::VCmpx(cond, ty) => {
            let distance = if target.generation() >= Generation::Gfx11 { 0x80 } else { 0x10 };
            Some(vector_number(cond, ty, target)? + distance)
        }
        Opcode::SCmp(cond, CmpType::F32) if target.has_salu_float() => Some(0x40 + cond as u16),
        Opcode::SCmp(cond, CmpType::F16) if target.has_salu_float() => Some(0x50 + cond as u16),
        Opcode::SCmp(Cond::Eq, CmpType::U64) => number_on(&numbers!([_ _ 0x12 0x12 0x12 0x10 0x10]), target),
        Opcode::SCmp(Cond::Lg, CmpType::U64) => number_on(&numbers!([_ _ 0x13 0x13 0x13 0x11 0x11]), target),
        Opcode::SCmp(cond, ty) => scalar_number(cond, ty),
        Opcode::SCmpk(cond, ty) => {
            Some(number_on(&numbers!([3 3 2 2 3 3 _]), target)? + scalar_number(cond, ty)?)
        }
        _ => None,
    }
}

fn vector_number(cond: Cond, ty: CmpType, target: Target) -> Option<u16> {
    let (base, cond) = (number_on(&VECTOR_BASES[ty as usize], target)?, cond as u16);
    if !ty.is_float() && cond >= Cond::O as u16 {
        return None;
    }
    // GFX10 fitted the half comparisons into two gaps of eight.
    let is_split = ty == CmpType::F16 && target.generation() == Generation::Gfx10 && cond >= 8;
    Some(base + cond + if is_split { 0x18 } else { 0 })
}

fn scalar_number(cond: Cond, ty: CmpType) -> Option<u16> {
    let order = [Cond::Eq, Cond::Lg, Cond::Gt, Cond::Ge, Cond::Lt, Cond::Le];
    let position = order.iter().position(|&other| other == cond)? as u16;
    match ty {
        CmpType::I32 => Some(position),
        CmpType::U32 => Some(6 + position),
        _ => None,
    }
}

/// Appends the mnemonic, if `op` is a comparison.
pub(super) fn print(op: Opcode, out: &mut String) {
    let (prefix, cond, ty) = match op {
        Opcode::VCmp(cond, ty) => ("v_cmp_", cond, ty),
        Opcode::VCmpx(cond, ty) => ("v_cmpx_", cond, ty),
        Opcode::SCmp(cond, ty) => ("s_cmp_", cond, ty),
        Opcode::SCmpk(cond, ty) => ("s_cmpk_", cond, ty),
        _ => return,
    };
    let is_vector_integer = prefix.starts_with('v') && !ty.is_float();
    out.push_str(prefix);
    out.push_str(if cond == Cond::Lg && is_vector_integer { "ne" } else { cond.name() });
    out.push_str(ty.suffix());
}

//! The constant bus: how many scalar values one VALU instruction may read.

use crate::{Generation, Opcode, Operand, OperandType, Reg, Target};

/// How many different scalar registers and literals the sources of `op` may hold, lane masks included.
pub fn constant_bus_limit(op: Opcode, target: Target) -> usize {
    let is_wide_shift = matches!(op, Opcode::VLshlrevB64 | Opcode::VLshrrevB64 | Opcode::VAshrrevI64);
    if target.generation() < Generation::Gfx10 || is_wide_shift { 1 } else { 2 }
}

/// Whether a source goes over the constant bus: a scalar register or a literal.
#[inline]
pub fn uses_constant_bus(src: Operand, ty: OperandType, target: Target) -> bool {
    match src {
        Operand::Reg(range) => range.is_scalar() && !range.is_null(),
        _ => src.is_literal(ty, target),
    }
}

/// How many slots of the constant bus these sources of `op` take.
pub fn constant_bus_uses(op: Opcode, srcs: &[Operand], target: Target) -> usize {
    let info = op.info();
    let on_bus = |index: usize| {
        let src = srcs[index];
        // `v_writelane` reads its lane number from `m0` by a path of its own.
        let is_lane_in_m0 = op == Opcode::VWritelaneB32 && index == 1 && src == Reg::M0.into();
        !is_lane_in_m0
            && (info.literal_src() == Some(index) || uses_constant_bus(src, info.srcs[index], target))
    };
    let shares_slot = |a: usize, b: usize| {
        let is_same_width = info.srcs[a].dwords(target) == info.srcs[b].dwords(target);
        // Before GFX10 a lane mask is fetched apart from the same register as data.
        let is_mask_apart = info.srcs[b] == OperandType::Mask
            && (target.generation() < Generation::Gfx10 || op.is_div_fmas());
        srcs[a] == srcs[b] && is_same_width && !is_mask_apart && on_bus(a)
    };
    let count = srcs.len().min(info.srcs.len());
    (0..count)
        .filter(|&index| on_bus(index) && !(0..index).any(|earlier| shares_slot(earlier, index)))
        .count()
}

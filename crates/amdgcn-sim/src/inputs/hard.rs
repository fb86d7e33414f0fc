//! Values that the code for an operation easily gets wrong, and that chance seldom draws.

use amdgcn_ir::{
    AddressSpace, AtomicOp, BinaryOp, BufferAccess, BufferOperands, CallingConvention, DenormalMode, Flags,
    Function, Inst, MemoryFlags, Op, Type, UnaryOp, Value,
};
use amdgcn_isa::{Generation, Target};

use crate::world::{OUTER_FRAME, PRIVATE_APERTURE};

const SIGNALLING_NAN: u32 = 0x7fa0_0000;
const DENORMAL: u32 = 0x0012_3456;

/// Such values for the f32s that an instruction takes, or finds in memory.
pub fn floats(function: &Function, inst: Inst) -> impl Iterator<Item = (Value, u32)> {
    let (mode, operands) = (function.attributes.float_mode, function.operands(inst));
    let first = |bits| [Some((operands[0], bits)), None];
    let values = match function.op(inst) {
        // The residuals of this dividend are denormal, which matters where only some denormals are flushed.
        Op::Binary(BinaryOp::FDiv)
            if !matches!(mode.denormals_f32, DenormalMode::IEEE | DenormalMode::FLUSH) =>
        {
            first(1.3e-31f32.to_bits())
        }
        Op::Binary(BinaryOp::FMinimumNum | BinaryOp::FMaximumNum) if mode.ieee => first(SIGNALLING_NAN),
        Op::Unary(UnaryOp::FrexpMant) => first(f32::INFINITY.to_bits()),
        // Some chips' atomic flushes denormals, which shows only if neither term is a larger number.
        Op::Atomic(AtomicOp::FAdd, _) if mode.denormals_f32 == DenormalMode::IEEE => {
            [operands[1], function.result(inst)].map(|term| Some((term, DENORMAL)))
        }
        _ => [None; 2],
    };
    values.into_iter().flatten().filter(|&(value, _)| function.ty(value) == Type::F32)
}

/// Such a value for the pointer of an access, or for a term of its offset.
pub fn address(function: &Function, inst: Inst, target: Target) -> Option<(Value, u64)> {
    let (operands, is_gfx9_or_later) = (function.operands(inst), target.generation() >= Generation::Gfx9);
    match function.op(inst) {
        // Private memory drops an atomic of 64 bits. No pointer to it comes from the host, or is of use to a helper lane.
        Op::Atomic(_, access)
            if access.space == AddressSpace::Flat
                && !access.flags.contains(MemoryFlags::NOT_PRIVATE)
                && function.ty(operands[1]).bits() == 64
                && is_gfx9_or_later
                && !matches!(function.convention, CallingConvention::Kernel | CallingConvention::Pixel) =>
        {
            Some((operands[0], u64::from(PRIVATE_APERTURE) << 32 | OUTER_FRAME))
        }
        // The sum wraps around in the IR, but not if a swizzled access is left to make it.
        Op::BufferLoad(access) | Op::BufferStore(access) | Op::BufferAtomic(_, access)
            if access.cache_policy & BufferAccess::swizzle_bit(target) != 0 && !is_gfx9_or_later =>
        {
            let offset = operands[BufferOperands::OFFSET];
            let (Op::Binary(BinaryOp::Add), &[base, constant]) = function.def_op(offset)? else {
                return None;
            };
            let may_wrap = !function.flags(function.def_inst(offset)?).contains(Flags::NO_UNSIGNED_WRAP);
            may_wrap.then_some((base, function.as_const(constant)?.wrapping_neg()))
        }
        _ => None,
    }
}

//! Moves between lanes, for values of any type, by the instructions that each chip has.

use amdgcn_ir::{BinaryOp, Builder, CallingConvention, Dpp, LaneOp, Op, Type, Value};
use amdgcn_isa::Target;

/// The lane's number in its wave.
pub(super) fn lane_id(b: &mut Builder<'_>, target: Target) -> Value {
    let (all, zero) = (b.i32(u32::MAX), b.i32(0));
    let low = b.value(Op::Lane(LaneOp::MbcntLo), &[all, zero], Type::I32);
    if target.is_wave64() { b.value(Op::Lane(LaneOp::MbcntHi), &[all, low], Type::I32) } else { low }
}

/// Whether the lane's number has `bit`, a power of two, set.
pub(super) fn has_bit(b: &mut Builder<'_>, bit: u32, target: Target) -> Value {
    let mask = (0..64).filter(|lane| lane & bit != 0).fold(0, |mask, lane| mask | 1 << lane);
    let mask = b.constant(mask_type(target), mask);
    b.value(Op::Lane(LaneOp::InverseBallot), &[mask], Type::I1)
}

/// The integer with a bit for each lane.
pub(super) fn mask_type(target: Target) -> Type {
    if target.is_wave64() { Type::I64 } else { Type::I32 }
}

/// Applies `op` to each dword of `x`, with `others` for its further operands.
pub(super) fn on_dwords(b: &mut Builder<'_>, op: LaneOp, x: Value, others: &[Value]) -> Value {
    map_dwords(b, x, |b, dword| b.value(Op::Lane(op), &[&[dword], others].concat(), b.function.ty(dword)))
}

/// The instructions across lanes move dwords, so a narrower value is widened and a wider one split.
pub(super) fn map_dwords(
    b: &mut Builder<'_>,
    x: Value,
    mut map: impl FnMut(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let ty = b.function.ty(x);
    match ty.bits() {
        32 => map(b, x),
        64 => {
            let [low, high] = b.halves(x).map(|half| map(b, half));
            b.pack(low, high, ty)
        }
        _ => {
            let bits = b.bitcast(x, ty.as_int());
            let dword = b.resize(bits, Type::I32, false);
            let moved = map(b, dword);
            let bits = b.resize(moved, ty.as_int(), false);
            b.bitcast(bits, ty)
        }
    }
}

/// Gives each lane of a quad the `x` of the lane that `from` names for it.
pub(super) fn permute_quad(b: &mut Builder<'_>, x: Value, from: [u8; 4], target: Target) -> Value {
    const QUAD_MODE: u16 = 1 << 15;
    let control = from.into_iter().rev().fold(0, |control, lane| control << 2 | u16::from(lane));
    if target.has_dpp() {
        dpp(b, x, control)
    } else {
        on_dwords(b, LaneOp::Swizzle(QUAD_MODE | control), x, &[])
    }
}

pub(super) fn dpp(b: &mut Builder<'_>, x: Value, control: u16) -> Value {
    let op = Op::Lane(LaneOp::Dpp(Dpp { control, row_mask: 0xf, bank_mask: 0xf, bound_control: true }));
    map_dwords(b, x, |b, dword| {
        let ty = b.function.ty(dword);
        let old = b.function.undef(ty);
        b.value(op, &[old, dword], ty)
    })
}

/// `x` in the active lanes, and these bits in the others. What computes `x` stays out of the wider mode that reads it.
pub(super) fn or_if_inactive(b: &mut Builder<'_>, x: Value, mut bits: u64) -> Value {
    map_dwords(b, x, |b, dword| {
        let ty = b.function.ty(dword);
        let inactive = b.constant(ty, bits);
        bits >>= 32;
        b.value(Op::Lane(LaneOp::SetInactive), &[dword, inactive], ty)
    })
}

/// `x`, computed in the helper lanes too. Only a pixel shader has any: elsewhere a lane that completes a quad has no
/// inputs, and its loads could fault.
pub(super) fn with_helpers(b: &mut Builder<'_>, x: Value) -> Value {
    if b.function.convention == CallingConvention::Pixel { on_dwords(b, LaneOp::Wqm, x, &[]) } else { x }
}

/// The change of a float between two choices of the quad's lanes.
pub(super) fn difference(b: &mut Builder<'_>, x: Value, from: [u8; 4], to: [u8; 4], target: Target) -> Value {
    let [from, to] = [from, to].map(|lanes| permute_quad(b, x, lanes, target));
    let difference = b.binary(BinaryOp::FSub, to, from);
    with_helpers(b, difference)
}

//! Reductions and scans over the lanes of a wave, as a butterfly in whole-wave mode.
//!
//! Inactive lanes take part with the operation's identity. Each round joins neighbouring clusters of lanes into one of
//! twice the size: all its lanes learn its total, and those of its upper half add the lower half's total to their
//! prefix. This is the hypercube's prefix sum (Grama and others, "Introduction to Parallel Computing", 2003). ACO's
//! counterpart is `emit_reduction`.

use amdgcn_ir::{BinaryOp, Builder, LaneOp, Op, Type, Value};
use amdgcn_isa::{Opcode, Target};

use super::lanes::{dpp, has_bit, map_dwords, on_dwords, or_if_inactive, permute_quad};

/// The lanes whose values a lane's result combines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    /// All of its cluster of this size, a power of two up to the wave's.
    Cluster(u32),
    /// Those below it, and itself.
    Inclusive,
    /// Those below it.
    Exclusive,
}

/// `x` has 32 or 64 bits, and `op` is commutative.
pub(super) fn combine(b: &mut Builder<'_>, op: BinaryOp, x: Value, span: Span, target: Target) -> Value {
    let (ty, wave) = (b.function.ty(x), target.wave_size().lanes());
    let mut total = or_if_inactive(b, x, identity(op, ty));
    let (lanes, mut prefix) = match span {
        Span::Cluster(lanes) => (lanes, None),
        Span::Inclusive => (wave, Some(total)),
        Span::Exclusive => (wave, Some(b.constant(ty, identity(op, ty)))),
    };
    for size in (0..lanes.ilog2()).map(|round| 1 << round) {
        // The last round of a wave64 joins two uniform halves.
        let [own, other] = match size {
            32 => [32, 0].map(|lane| read(b, total, lane)),
            _ => [total, neighbour(b, total, size, target)],
        };
        prefix = prefix.map(|prefix| {
            let (is_upper, longer) = (has_bit(b, size, target), b.binary(op, other, prefix));
            b.select(is_upper, longer, prefix)
        });
        total = b.binary(op, other, own);
    }
    let result = on_dwords(b, LaneOp::StrictWwm, prefix.unwrap_or(total), &[]);
    if span == Span::Cluster(wave) { on_dwords(b, LaneOp::ReadFirstLane, result, &[]) } else { result }
}

/// The `x` of the cluster of `size` lanes that pairs with this one. All lanes of a cluster have the same `x`, so any
/// of them will do.
fn neighbour(b: &mut Builder<'_>, x: Value, size: u32, target: Target) -> Value {
    const ROW_MIRROR: u16 = 0x140;
    const ROW_HALF_MIRROR: u16 = 0x141;
    const SWIZZLE_AND_ALL: u16 = 0x1f;
    match size {
        1 => permute_quad(b, x, [1, 0, 3, 2], target),
        2 => permute_quad(b, x, [2, 3, 0, 1], target),
        4 if target.has_dpp() => dpp(b, x, ROW_HALF_MIRROR),
        8 if target.has_dpp() => dpp(b, x, ROW_MIRROR),
        16 if target.has(Opcode::VPermlanex16B32) => map_dwords(b, x, |b, dword| {
            let (op, first) =
                (LaneOp::Permlane16 { cross: true, fetch_inactive: false, bound_control: true }, b.i32(0));
            b.value(Op::Lane(op), &[dword, dword, first, first], b.function.ty(dword))
        }),
        _ => on_dwords(b, LaneOp::Swizzle((size as u16) << 10 | SWIZZLE_AND_ALL), x, &[]),
    }
}

fn read(b: &mut Builder<'_>, x: Value, lane: u32) -> Value {
    let lane = b.i32(lane);
    on_dwords(b, LaneOp::Read, x, &[lane])
}

fn identity(op: BinaryOp, ty: Type) -> u64 {
    let float = |number| ty.encode(number).unwrap_or(0);
    match op {
        BinaryOp::Mul => 1,
        BinaryOp::And | BinaryOp::UMin => ty.mask(),
        BinaryOp::SMin => ty.mask() >> 1,
        BinaryOp::SMax => 1 << (ty.bits() - 1),
        BinaryOp::FMul => float(1.0),
        BinaryOp::FMin => float(f64::INFINITY),
        BinaryOp::FMax => float(f64::NEG_INFINITY),
        _ => 0,
    }
}

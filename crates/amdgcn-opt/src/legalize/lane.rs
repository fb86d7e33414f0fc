//! Operations across lanes that no instruction does: each becomes a uniform loop over the active lanes.
//!
//! That is the iterative strategy of LLVM's `lowerWaveReduce`.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{Builder, IntPredicate, LaneOp, Op, Type, UnaryOp, Value};
use amdgcn_isa::{Generation, Opcode, Target};
use smallvec::smallvec;

use super::rule::{Expansion, Operation};

pub(super) fn expand(
    build: &mut Builder<'_>,
    operation: &Operation<'_>,
    target: Target,
) -> Option<Expansion> {
    let result = match (operation.op, operation.operands, operation.types) {
        (Op::Lane(LaneOp::Reduce(op)), &[x], &[ty]) => {
            let start = build.constant(ty, identity(op, ty));
            fold_lanes(build, x, start, target, |build, so_far, _, x| build.binary(op, so_far, x))
        }
        (Op::Lane(LaneOp::Shuffle), &[x, lane], &[ty]) => {
            let wanted = build.binary_const(And, lane, (target.wave_size().lanes() - 1).into());
            // From GFX10 on, `ds_bpermute` stays within each half of a wave64.
            let reaches_all = !target.is_wave64() || target.generation() < Generation::Gfx10;
            if target.has(Opcode::DsBpermuteB32) && reaches_all {
                let address = build.binary_const(Shl, wanted, 2);
                build.value(Op::Lane(LaneOp::BackwardPermute), &[address, x], ty)
            } else {
                fold_lanes(build, x, x, target, |build, so_far, lane, x| {
                    let is_wanted = build.icmp(IntPredicate::Eq, lane, wanted);
                    build.select(is_wanted, x, so_far)
                })
            }
        }
        _ => return None,
    };
    Some(smallvec![result])
}

fn identity(op: BinaryOp, ty: Type) -> u64 {
    let sign = 1 << (ty.bits() - 1);
    match op {
        And | UMin => ty.mask(),
        SMin => sign - 1,
        SMax | FAdd => sign,
        FMin | FMax if ty == Type::F64 => f64::NAN.to_bits(),
        FMin | FMax => f32::NAN.to_bits().into(),
        _ => 0,
    }
}

/// `step` gets the result so far, the number of an active lane, and that lane's `x`.
fn fold_lanes(
    build: &mut Builder<'_>,
    x: Value,
    start: Value,
    target: Target,
    step: impl FnOnce(&mut Builder<'_>, Value, Value, Value) -> Value,
) -> Value {
    let (mask_type, always) = (if target.is_wave64() { Type::I64 } else { Type::I32 }, build.bool(true));
    let active = build.value(Op::Lane(LaneOp::Ballot), &[always], mask_type);
    let [_, result] = build.do_while(&[active, start], |build, carried| {
        let lane = build.unary(UnaryOp::TrailingZeros, carried[0]);
        let lane = build.resize(lane, Type::I32, false);
        let own = read_lane(build, x, lane);
        let next = step(build, carried[1], lane, own);
        let below = build.binary_const(Sub, carried[0], 1);
        let (left, none) = (build.binary(And, carried[0], below), build.constant(mask_type, 0));
        ([left, next], build.icmp(IntPredicate::Ne, left, none))
    });
    result
}

fn read_lane(build: &mut Builder<'_>, x: Value, lane: Value) -> Value {
    let ty = build.function.ty(x);
    if ty.bits() == 32 {
        return build.value(Op::Lane(LaneOp::Read), &[x, lane], ty);
    }
    let [low, high] = build.halves(x).map(|half| read_lane(build, half, lane));
    build.pack(low, high, ty)
}

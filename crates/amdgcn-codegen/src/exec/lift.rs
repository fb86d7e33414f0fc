//! Lifts what needs helper lanes above the stores before it, which then need no pause of their own.

use amdgcn_isa::{self as isa, Unit};

use crate::mir::{Inst, Lanes, Motion, Op, Operand, Values};

/// How many instructions one may be lifted over.
const REACH: usize = 16;

fn overlap(a: &[Operand], b: &[Operand], values: &Values) -> bool {
    a.iter().any(|a| {
        b.iter().any(|b| match (a, b) {
            (Operand::Fixed(isa::Operand::Reg(a)), Operand::Fixed(isa::Operand::Reg(b))) => a.overlaps(*b),
            _ => values.of(a).iter().any(|value| values.of(b).contains(value)),
        })
    })
}

fn may_pass(inst: &Inst, earlier: &Inst, values: &Values) -> bool {
    earlier.motion != Motion::Barrier
        && earlier.op != Op::Entry
        && !overlap(&inst.defs, &earlier.defs, values)
        && !overlap(&inst.defs, &earlier.srcs, values)
        && !overlap(&inst.srcs, &earlier.defs, values)
}

fn is_movable(inst: &Inst, target: isa::Target) -> bool {
    let is_arithmetic =
        inst.opcode().map_or(matches!(inst.op, Op::Move | Op::Swap), |op| op.info().unit() == Unit::Valu);
    is_arithmetic
        && (inst.motion, inst.lanes) == (Motion::Free, Lanes::Any)
        && (inst.implicit_reads() | inst.implicit_writes()).is_empty()
        && !inst.reads_m0(target)
}

/// Reorders `insts`, and `needs` with them.
pub fn lift_over_stores(insts: &mut [Inst], needs: &mut [bool], values: &Values, target: isa::Target) {
    // The first store since the last instruction that needs helper lanes.
    let (mut store, mut has_need) = (None, false);
    for index in 0..insts.len() {
        if !needs[index] {
            store = store.or((has_need && insts[index].lanes == Lanes::Exact).then_some(index));
            continue;
        }
        let lifted = store.filter(|&to: &usize| {
            let inst = &insts[index];
            index - to <= REACH
                && is_movable(inst, target)
                && insts[to..index].iter().all(|earlier| may_pass(inst, earlier, values))
        });
        if let Some(to) = lifted {
            insts[to..=index].rotate_right(1);
            needs[to..=index].rotate_right(1);
        }
        (store, has_need) = (lifted.map(|to| to + 1), true);
    }
}

//! Makes one instruction with two addresses of two LDS accesses that share their base.
//!
//! A load joins an earlier one, and a store takes an earlier one along. The counterpart is LLVM's
//! `SILoadStoreOptimizer`.

use amdgcn_ir::Context;
use amdgcn_isa::{Access, DsMods, MemOp, Mods, Opcode};
use smallvec::SmallVec;

use crate::mir::{Function, Inst, Motion, Op, Value, Values};

/// How far apart the two may be. The data of one takes its registers for that much longer.
const REACH: usize = 16;

pub fn pair_lds(function: &mut Function, _: &Context<'_>) {
    let is_lds = |inst: &Inst| matches!(inst.op, Op::Machine(Opcode::Ds(_)));
    for block in function.blocks.iter_mut().filter(|block| block.insts.iter().any(is_lds)) {
        let insts = &mut block.insts;
        for mut inst in std::mem::take(insts) {
            // A volatile or atomic access has another `Motion`.
            match (inst.opcode(), inst.motion) {
                (Some(Opcode::Ds(MemOp::Load(_))), Motion::Load)
                    if join_earlier_load(insts, &inst, &mut function.values) =>
                {
                    continue;
                }
                (Some(Opcode::Ds(MemOp::Store(_))), Motion::Store) => absorb_earlier_store(insts, &mut inst),
                _ => {}
            }
            insts.push(inst);
        }
    }
}

/// Leaves a load to an earlier one, if there is one that can do both.
fn join_earlier_load(before: &mut [Inst], load: &Inst, values: &mut Values) -> bool {
    let recent = before.iter_mut().rev().take(REACH);
    let mut partners = recent
        .take_while(|earlier| earlier.motion < Motion::Store && earlier.exec_mode == load.exec_mode)
        .filter(|earlier| earlier.motion == Motion::Load)
        .filter_map(|earlier| Some((paired(earlier, load)?, earlier)));
    let Some(((op, mods), earlier)) = partners.next() else { return false };
    let results: SmallVec<[Value; 4]> =
        [&earlier.defs[0], &load.defs[0]].into_iter().flat_map(|def| values.of(def)).copied().collect();
    (earlier.op, earlier.mods, earlier.defs[0]) = (op, mods, values.operand(&results));
    true
}

/// Has a store do the work of the one before it too, if it can.
fn absorb_earlier_store(before: &mut Vec<Inst>, store: &mut Inst) {
    let distance = before.iter().rev().take(REACH).position(|earlier| earlier.motion != Motion::Free);
    let Some(index) = distance.map(|distance| before.len() - 1 - distance) else { return };
    if let (Some(both), Motion::Store) = (paired(&before[index], store), before[index].motion) {
        (store.op, store.mods) = both;
        store.srcs.insert(1, before.remove(index).srcs[1]);
    }
}

/// The instruction that does both accesses.
fn paired(first: &Inst, second: &Inst) -> Option<(Op, Mods)> {
    use Opcode::*;
    let (Op::Machine(Ds(op)), Mods::Ds(a), Mods::Ds(b)) = (second.op, first.mods, second.mods) else {
        return None;
    };
    if first.op != second.op || first.srcs[0] != second.srcs[0] || a.offset == b.offset {
        return None;
    }
    let (size, near, far) = match op {
        MemOp::Load(Access::B32) => (4, DsRead2B32, DsRead2st64B32),
        MemOp::Load(Access::B64) => (8, DsRead2B64, DsRead2st64B64),
        MemOp::Store(Access::B32) => (4, DsWrite2B32, DsWrite2st64B32),
        MemOp::Store(Access::B64) => (8, DsWrite2B64, DsWrite2st64B64),
        _ => return None,
    };
    [(near, size), (far, 64 * size)].into_iter().find_map(|(op, unit)| {
        let in_units = |offset: u16| u8::try_from(offset / unit).ok().filter(|_| offset.is_multiple_of(unit));
        let offset = u16::from_le_bytes([in_units(a.offset)?, in_units(b.offset)?]);
        Some((Op::Machine(op), Mods::Ds(DsMods { offset, ..a })))
    })
}

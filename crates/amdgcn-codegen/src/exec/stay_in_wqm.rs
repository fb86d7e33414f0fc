//! Leaves a pixel shader in whole-quad mode to its end, if it stores nothing and kills nothing. That saves
//! keeping the live mask in SGPRs and switching back. The hardware drops the exports of helper lanes, which
//! cover no sample. ACO does the same when a program does not need exact mode.

use amdgcn_image::rewrite::Rewrite;
use amdgcn_ir::{CallingConvention, Context, Location};
use amdgcn_isa::{OpFlags, Opcode, Unit};

use super::wqm_analysis::{follows_pointer, needs_helpers};
use crate::mir::{Block, ExecMode, Function, Inst, Op, Operand};

pub fn stay_in_wqm(function: &mut Function, cx: &mut Context<'_>) {
    let exec = Operand::from(cx.target.exec());
    let insts = || function.blocks.iter().flat_map(|block| &block.insts);
    if function.info.convention != CallingConvention::Pixel
        || function.initial_exec.is_some()
        || insts().any(|inst| tells_helpers_apart(inst, exec))
        || !is_worthwhile(function)
    {
        return;
    }
    // The mode would have ended at the last sample that takes derivatives.
    if let Some(call) =
        insts().rev().filter(|inst| inst.exec_mode == ExecMode::Wqm).find_map(|inst| inst.image_call)
    {
        cx.note_motion(Location(call), Rewrite::StayInWqm, None);
    }
    for block in &mut function.blocks {
        block.insts.retain(|inst| inst.op != Op::NeedHelpers);
        for inst in
            block.insts.iter_mut().filter(|inst| matches!(inst.exec_mode, ExecMode::Wqm | ExecMode::Exact))
        {
            inst.exec_mode = ExecMode::Any;
        }
    }
    let widen = cx.target.mask_op(Opcode::SWqmB32, Opcode::SWqmB64);
    function.blocks[0].insts.insert(1, Inst::machine(widen, &[exec], &[exec]));
}

fn tells_helpers_apart(inst: &Inst, exec: Operand) -> bool {
    match inst.op {
        Op::Kill | Op::Demote | Op::LiveMask | Op::Return => true,
        Op::Machine(Opcode::Exp) => false,
        _ => !matches!(inst.exec_mode, ExecMode::Any | ExecMode::Wqm) || inst.srcs.contains(&exec),
    }
}

/// Whether the mode is entered at all, and the helper lanes are cheap and harmless after they are last needed.
fn is_worthwhile(function: &Function) -> bool {
    let is_need = |inst: &Inst| inst.exec_mode == ExecMode::Wqm;
    let Some(last) = function.blocks.iter().rposition(|block| block.insts.iter().any(is_need)) else {
        return false;
    };
    let (own, later) = (&function.blocks[last].insts, &function.blocks[last + 1..]);
    let mut tail =
        own.iter().rev().take_while(|inst| !is_need(inst)).chain(later.iter().flat_map(|block| &block.insts));
    let starts_loop =
        |(block, id): (&Block, usize)| block.succs.iter().any(|&to| (last + 1..=id).contains(&(to as usize)));
    let is_risky = |inst: &Inst| {
        let sees_lanes = |op: Opcode| op.info().has(OpFlags::CROSS_LANE) || op.info().unit() == Unit::Lds;
        follows_pointer(inst) || inst.waterfall != 0 || inst.opcode().is_some_and(sees_lanes)
    };
    (last > 0 || needs_helpers(own, false).contains(&true))
        && !later.iter().zip(last + 1..).any(starts_loop)
        && !tail.any(is_risky)
}

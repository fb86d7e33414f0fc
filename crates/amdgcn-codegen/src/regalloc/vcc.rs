//! Puts short-lived lane masks in VCC, which the 32-bit encodings name for free.
//!
//! It runs before the SGPRs are allocated, so these masks take none. LLVM and ACO hint VCC to their allocators.

use amdgcn_ir::Context;
use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Generation, OperandType, Target};

use crate::mir::{Function, Implicit, Inst, Op, Operand, RegFile, Test, Values};

/// How many instructions a mask may hold VCC for. A longer live range would keep out several shorter ones.
const REACH: usize = 24;

pub fn assign_vcc(function: &mut Function, cx: &Context<'_>) {
    let (values, target) = (&function.values, cx.target);
    let mut uses = vec![0u32; values.count(RegFile::Sgpr)];
    for block in &function.blocks {
        let incoming =
            block.phis.iter().flat_map(|phi| &phi.incoming).map(|(_, operand)| std::slice::from_ref(operand));
        for operands in incoming.chain(block.insts.iter().map(|inst| &inst.srcs[..])) {
            values.in_file(operands, RegFile::Sgpr).for_each(|value| uses[value.index()] += 1);
        }
    }
    let vcc = Operand::from(target.vcc());
    for block in &mut function.blocks {
        let mut index = 0;
        while index < block.insts.len() {
            let Some((def, length)) = live_range_in_vcc(&block.insts[index..], values, &uses) else {
                index += 1;
                continue;
            };
            let mask = std::mem::replace(&mut block.insts[index].defs[def], vcc);
            let readers = block.insts[index + 1..=index + length].iter_mut();
            readers
                .flat_map(|inst| &mut inst.srcs)
                .filter(|src| values.same(src, &mask))
                .for_each(|src| *src = vcc);
            // On GFX6 and GFX7 a scalar load in flight can spoil the flag that such a branch tests.
            if index + length + 2 == block.insts.len() && target.generation() >= Generation::Gfx8 {
                branch_on_vcc(&mut block.insts, index, values, &uses, target);
            }
            index += length.max(1);
        }
    }
}

/// If the first instruction's mask can live in VCC: its index among the results, and how many
/// instructions later it is last read.
fn live_range_in_vcc(insts: &[Inst], values: &Values, uses: &[u32]) -> Option<(usize, usize)> {
    let def = insts[0].opcode()?.info().defs.iter().position(|&ty| ty == OperandType::Mask)?;
    let mask = *insts[0].defs.get(def).filter(|mask| mask.file().is_some())?;
    let parts = values.of(&mask);
    let mut unseen = uses[parts[0].index()];
    if unseen == 0 || parts.iter().any(|part| uses[part.index()] != unseen) {
        return None;
    }
    for (length, inst) in insts.iter().enumerate().skip(1).take(REACH) {
        let reads = inst.srcs.iter().filter(|src| values.same(src, &mask)).count() as u32;
        unseen -= reads;
        if inst.implicit_reads().contains(Implicit::VCC) || reads > 0 && !takes_vcc(inst) {
            return None;
        }
        if unseen == 0 {
            return Some((def, length));
        }
        if inst.implicit_writes().contains(Implicit::VCC) {
            return None;
        }
    }
    None
}

fn takes_vcc(inst: &Inst) -> bool {
    inst.opcode().is_some_and(|op| op.info().srcs.len() == inst.srcs.len())
}

/// A comparison leaves the bits of inactive lanes clear, so a branch needs no `s_and` with `exec`.
fn branch_on_vcc(insts: &mut Vec<Inst>, compare: usize, values: &Values, uses: &[u32], target: Target) {
    let [between @ .., test, branch] = &mut insts[compare..] else { return };
    let is_bare_test = test.op == Op::Machine(target.mask_op(SAndB32, SAndB64))
        && test.srcs[..] == [target.vcc().into(), target.exec().into()]
        && values.of(&test.defs[0]).first().is_some_and(|unread| uses[unread.index()] == 0);
    if is_bare_test
        && branch.op == Op::Branch(Test::Flag(SCbranchScc1))
        && matches!(between[0].op, Op::Machine(VCmp(..)))
        && !between.iter().any(|inst| inst.implicit_writes().contains(Implicit::EXEC))
    {
        branch.op = Op::Branch(Test::Flag(SCbranchVccnz));
        insts.remove(insts.len() - 2);
    }
}

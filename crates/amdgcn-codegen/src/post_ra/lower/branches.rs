//! Ends each block with the branches that its edges need, and drops the blocks that do nothing.

use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Inst, Operand};

use crate::machine::Block;
use crate::mir::{self, Op, Test};

/// The instructions of a block, and apart from them its terminator.
pub type Body = (Block, Option<Op>);

fn inverted(branch: Opcode) -> Opcode {
    let pairs =
        [(SCbranchScc0, SCbranchScc1), (SCbranchVccz, SCbranchVccnz), (SCbranchExecz, SCbranchExecnz)];
    let opposite =
        pairs.into_iter().find_map(|(a, b)| (branch == a).then_some(b).or((branch == b).then_some(a)));
    opposite.unwrap_or(branch)
}

/// Where control really goes on reaching each block, past those that only jump forward.
fn destinations(blocks: &[mir::Block], bodies: &[Body]) -> Vec<usize> {
    let mut destinations: Vec<usize> = (0..blocks.len()).collect();
    for id in (1..blocks.len()).rev() {
        if let [succ] = blocks[id].succs[..]
            && bodies[id].0.insts.is_empty()
            && succ as usize > id
        {
            destinations[id] = destinations[succ as usize];
        }
    }
    destinations
}

/// The blocks in their final form. Of `blocks` only the edges count.
pub fn connect(blocks: &[mir::Block], bodies: Vec<Body>) -> Vec<Block> {
    let (destinations, end) = (destinations(blocks, &bodies), blocks.len());
    let mut out = Vec::with_capacity(blocks.len());
    let mut starts = vec![0; end + 1];
    for (id, (body, terminator)) in bodies.into_iter().enumerate().filter(|&(id, _)| destinations[id] == id) {
        starts[id] = out.len() as u32;
        add_body(body, &mut out);
        let next = (id + 1..end).find(|&later| destinations[later] == later).unwrap_or(end);
        let target = |index: usize| destinations[blocks[id].succs[index] as usize];
        let onward = match terminator {
            Some(Op::Branch(Test::Flag(op))) if target(0) != target(1) => {
                let (op, taken, other) = if target(0) == next {
                    (inverted(op), target(1), next)
                } else {
                    (op, target(0), target(1))
                };
                append(&mut out, branch(op, taken));
                other
            }
            Some(Op::Jump | Op::Branch(_)) => target(0),
            Some(Op::Return) => end,
            _ => {
                append(&mut out, Inst::new(SEndpgm, &[], &[]));
                next
            }
        };
        if onward != next {
            append(&mut out, branch(SBranch, onward));
        }
    }
    starts[end] = out.len() as u32;
    let mut is_end_named = false;
    for source in out.iter_mut().filter_map(|block| block.insts.last_mut()?.srcs.first_mut()) {
        if let Operand::Label(label) = source {
            is_end_named |= *label as usize == end;
            *label = starts[*label as usize];
        }
    }
    // The waits before a return need a place after the last branch.
    let ends_in_branch =
        out.last().is_some_and(|last| last.falls_through() && last.branch_target().is_some());
    out.extend((is_end_named || ends_in_branch).then(Block::default));
    out
}

fn branch(op: Opcode, target: usize) -> Inst {
    Inst::new(op, &[], &[Operand::Label(target as u32)])
}

/// Only a block's last instruction may end the wave.
fn add_body(body: Block, out: &mut Vec<Block>) {
    if body.insts.iter().any(|inst| inst.op == SEndpgm) {
        out.extend(
            body.insts
                .split_inclusive(|inst| inst.op == SEndpgm)
                .map(|insts| Block { insts: insts.to_vec() }),
        );
    } else {
        out.push(body);
    }
}

/// Adds an instruction to the last block, or to a new one if that is complete.
fn append(out: &mut Vec<Block>, inst: Inst) {
    match out.last_mut().filter(|last| last.branch_target().is_none() && last.falls_through()) {
        Some(last) => last.insts.push(inst),
        None => out.push(Block { insts: vec![inst] }),
    }
}

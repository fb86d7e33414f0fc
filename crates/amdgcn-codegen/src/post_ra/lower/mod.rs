//! From allocated machine IR to physical instructions: copies become moves, and edges become branches.
//! The counterparts are ACO's `lower_to_hw_instr` and `lower_branches`.

mod branches;
mod copies;

use amdgcn_ir::Context;
use amdgcn_isa::image::ImageInst;
use amdgcn_isa::{self as isa, ImageSrc, Mods, Opcode, RegRange, SrcIndex, Target};

use crate::Error;
use crate::machine::{Block, Program};
use crate::mir::{Function, Inst, Op, Operand};

pub fn lower_to_hw(mut function: Function, cx: &Context<'_>) -> Result<Program, Error> {
    let target = cx.target;
    let mut image_calls = Vec::new();
    let mut bodies = Vec::with_capacity(function.blocks.len());
    for block in &mut function.blocks {
        // The next block's instructions can take the memory of these.
        let old = std::mem::take(&mut block.insts);
        let mut insts = Vec::with_capacity(old.len() + old.len() / 4);
        for inst in &old {
            image_calls.extend(inst.image_call);
            append(inst, target, &mut insts).ok_or_else(|| {
                Error::internal("expansion", format!("{:?} has a virtual operand", inst.op))
            })?;
        }
        bodies.push((Block { insts }, old.last().map(|inst| inst.op)));
    }
    let blocks = branches::connect(&function.blocks, bodies);
    let Function { info, sgprs, vgprs, usage, .. } = function;
    Ok(Program { info, blocks, sgprs, vgprs, usage, image_calls })
}

fn physical(operand: &Operand) -> Option<isa::Operand> {
    if let Operand::Fixed(fixed) = *operand { Some(fixed) } else { None }
}

fn append(inst: &Inst, target: Target, out: &mut Vec<isa::Inst>) -> Option<()> {
    let def = |index: usize| physical(&inst.defs[index])?.reg();
    match inst.op {
        Op::Move | Op::Machine(Opcode::SMovB32 | Opcode::VMovB32) if inst.mods == Mods::None => {
            copies::append_move(def(0)?, physical(&inst.srcs[0])?, out);
        }
        Op::Swap => copies::append_swap(def(0)?, def(1)?, target, out),
        Op::Machine(op) => {
            let (defs, srcs) = (isa::Defs::new(), isa::Srcs::with_capacity(inst.srcs.len()));
            out.push(isa::Inst { op, defs, srcs, mods: inst.mods });
            let real = out.last_mut()?;
            for index in 0..inst.defs.len() {
                real.defs.push(def(index)?);
            }
            for src in &inst.srcs {
                real.srcs.push(physical(src)?);
            }
            if op == Opcode::Image {
                settle_image(real, target);
            }
            copies::merge_exec(out);
        }
        _ => {}
    }
    Some(())
}

/// Takes the short encoding if the address has come to be contiguous. The registers that the d16
/// bugs reserve are not named, but those of a result still count as written.
fn settle_image(inst: &mut isa::Inst, target: Target) {
    let Mods::Image(mods) = inst.mods else { return };
    let named = target.image_unit().data_dwords(&mods);
    if let isa::Operand::Reg(data) = &mut inst.srcs[ImageSrc::Data.index()] {
        data.count = data.count.min(named);
    }
    ImageInst::shorten_inst(inst, target);
    if let Some(result) = inst.defs.first_mut().filter(|result| result.count > named) {
        let spare = RegRange::new(result.first.offset(named.into()), result.count - named);
        result.count = named;
        inst.defs.push(spare);
    }
}

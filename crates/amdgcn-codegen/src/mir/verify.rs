//! Checks what every pass before allocation may assume of the machine IR.

use super::{Block, BlockId, Function, Inst, Op, Operand, RegFile, Values};

/// Describes the first fault of `function`.
pub fn verify(function: &Function) -> Result<(), String> {
    let values = &function.values;
    let mut defined =
        [RegFile::Sgpr, RegFile::Vgpr, RegFile::WholeWave].map(|file| vec![false; values.count(file)]);
    for (id, (block, preds)) in function.blocks.iter().zip(function.predecessors()).enumerate() {
        let fault = |what: String| format!("bb{id}: {what}");
        verify_edges(block, &preds).map_err(|what| fault(what.into()))?;
        for phi in &block.phis {
            define(values, &phi.def, &mut defined).map_err(fault)?;
        }
        for (index, inst) in block.insts.iter().enumerate() {
            verify_inst(values, inst, &mut defined)
                .map_err(|what| fault(format!("instruction {index}: {what}")))?;
        }
    }
    Ok(())
}

fn verify_edges(block: &Block, preds: &[BlockId]) -> Result<(), &'static str> {
    let (last, body) = block.insts.split_last().ok_or("the block is empty")?;
    let ends_well = match (last.op, &block.succs[..]) {
        (Op::Jump, [_]) | (Op::Return | Op::End, []) => true,
        (Op::Branch(_), [taken, other]) => taken != other,
        _ => false,
    };
    if !ends_well || body.iter().any(Inst::is_terminator) {
        return Err("the terminator does not match the edges");
    }
    for phi in &block.phis {
        if !phi.incoming.iter().map(|(pred, _)| pred).eq(preds) {
            return Err("a phi does not have one operand for each predecessor, in order");
        }
        let file = phi.def.file();
        if phi.incoming.iter().any(|(_, input)| input.file().or(Some(RegFile::Sgpr)) != file) {
            return Err("a phi has an operand of another register file");
        }
    }
    Ok(())
}

fn verify_inst(values: &Values, inst: &Inst, defined: &mut [Vec<bool>; 3]) -> Result<(), String> {
    for src in &inst.srcs {
        for value in values.of(src) {
            if Some(value.file()) != src.file() {
                return Err(format!("{value:?} is in a tuple of another register file"));
            }
            if !value.is_placeholder() && !defined[value.file() as usize][value.index()] {
                return Err(format!("{value:?} is read before it is written"));
            }
        }
    }
    let shape = |operand: &Operand| (operand.file(), operand.width());
    if inst.ties().any(|(def, src)| inst.defs.get(def).map(shape) != inst.srcs.get(src).map(shape)) {
        return Err("tied operands differ in register file or width".into());
    }
    inst.defs.iter().try_for_each(|def| define(values, def, defined))
}

fn define(values: &Values, def: &Operand, defined: &mut [Vec<bool>; 3]) -> Result<(), String> {
    for value in values.of(def) {
        if value.is_placeholder()
            || std::mem::replace(&mut defined[value.file() as usize][value.index()], true)
        {
            return Err(format!("{value:?} is not a new value"));
        }
    }
    Ok(())
}

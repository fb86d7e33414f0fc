//! Spills a crowd of values without knowing where they are live: each has a slot of its own, is stored
//! after its definition, and is reloaded before every use.

use smallvec::SmallVec;

use crate::mir::{File, Function, Inst, Op, Operand, Value, Values};
use crate::regalloc::liveness::{Crowd, Liveness};

/// The liveness of a function that has no crowd any more, and how many slots that took.
pub fn disperse(function: &mut Function, file: File) -> (Liveness, u32) {
    // A spill would lose the inactive lanes.
    if file == File::WholeWave {
        return (Liveness::new(function, file), 0);
    }
    match Liveness::unless_crowded(function, file) {
        Ok(liveness) => (liveness, 0),
        Err(crowd) => {
            rewrite(function, file, &crowd);
            (Liveness::new(function, file), crowd.size)
        }
    }
}

fn rewrite(function: &mut Function, file: File, crowd: &Crowd) {
    let Function { blocks, values, .. } = function;
    let store = |value: Value| {
        Some(Inst::new(Op::Spill, &[], &[value.into(), Operand::constant(crowd.number(value)?)]))
    };
    for block in blocks.iter_mut() {
        let mut out: Vec<Inst> = block.phis.iter().filter_map(|phi| store(phi.value_in(file)?)).collect();
        for mut inst in std::mem::take(&mut block.insts) {
            for src in inst.srcs.iter_mut().filter(|src| src.is_in(file)) {
                reload(src, crowd, values, &mut out);
            }
            let stores: SmallVec<[Inst; 1]> = values.in_file(&inst.defs, file).filter_map(store).collect();
            out.push(inst);
            out.extend(stores);
        }
        block.insts = out;
    }
    let mut at_ends = vec![Vec::new(); blocks.len()];
    for phi in blocks.iter_mut().flat_map(|block| &mut block.phis).filter(|phi| phi.value_in(file).is_some())
    {
        for (pred, operand) in &mut phi.incoming {
            reload(operand, crowd, values, &mut at_ends[*pred as usize]);
        }
    }
    blocks.iter_mut().zip(at_ends).for_each(|(block, reloads)| block.insert_at_end(reloads));
}

/// Makes `operand` name reloaded copies of the crowd's members.
fn reload(operand: &mut Operand, crowd: &Crowd, values: &mut Values, out: &mut Vec<Inst>) {
    let mut members: SmallVec<[Value; 16]> = values.of(operand).into();
    let before = out.len();
    for member in &mut members {
        if let Some(slot) = crowd.number(*member) {
            *member = values.fresh(member.file());
            out.push(Inst::new(Op::Reload, &[(*member).into()], &[Operand::constant(slot)]));
        }
    }
    if out.len() > before {
        *operand = values.operand(&members);
    }
}

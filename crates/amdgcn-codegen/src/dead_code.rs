//! Dead-code elimination on the machine IR: drops the phis, and the instructions without side effects,
//! whose results nothing reads.
//!
//! Selection leaves such instructions behind whenever a user folds an operand's definition. The pass is one
//! backward walk, in which what a loop's phis take from the back edge counts as read. LLVM's counterpart is
//! `DeadMachineInstructionElim`, and ACO's `dead_code_analysis`.

use amdgcn_ir::Context;
use amdgcn_isa::Target;

use crate::mir::{Function, Implicit, Inst, Operand, RegFile, Values};

pub fn eliminate_dead_code(function: &mut Function, cx: &Context<'_>) {
    let values = &function.values;
    let tables =
        [RegFile::Sgpr, RegFile::Vgpr, RegFile::WholeWave].map(|file| vec![false; values.count(file)]);
    let mut read = Read { values, tables };
    let mut is_header = vec![false; function.blocks.len()];
    for (id, block) in function.blocks.iter().enumerate() {
        let incoming = block.phis.iter().flat_map(|phi| &phi.incoming);
        for (_, operand) in incoming.filter(|&&(pred, _)| pred as usize >= id) {
            is_header[id] = true;
            read.mark(operand);
        }
    }
    for (block, is_header) in function.blocks.iter_mut().zip(is_header).rev() {
        let mut is_needed = needed(&block.insts, &mut read, cx.target).into_iter();
        block.insts.retain(|_| is_needed.next() == Some(true));
        block.phis.retain(|phi| is_header || read.any(&phi.def));
        block.phis.iter().flat_map(|phi| &phi.incoming).for_each(|(_, operand)| read.mark(operand));
    }
}

/// Which instructions of a block must stay. What those read is marked.
fn needed(insts: &[Inst], read: &mut Read, target: Target) -> Vec<bool> {
    let (mut wanted, mut is_needed) = (Implicit::empty(), vec![false; insts.len()]);
    for (inst, is_needed) in insts.iter().zip(&mut is_needed).rev() {
        let writes = if wanted.is_empty() { wanted } else { inst.implicit_writes() };
        *is_needed =
            !inst.side_effect_free || wanted.intersects(writes) || inst.defs.iter().any(|def| read.any(def));
        if *is_needed {
            wanted = (wanted - writes) | inst.implicit_reads();
            if inst.reads_m0(target) {
                wanted |= Implicit::M0;
            }
            inst.srcs.iter().for_each(|src| read.mark(src));
        }
    }
    is_needed
}

struct Read<'a> {
    values: &'a Values,
    tables: [Vec<bool>; 3],
}

impl Read<'_> {
    #[inline]
    fn mark(&mut self, operand: &Operand) {
        for value in self.values.of(operand) {
            self.tables[value.file() as usize][value.index()] = true;
        }
    }

    #[inline]
    fn any(&self, operand: &Operand) -> bool {
        self.values.of(operand).iter().any(|value| self.tables[value.file() as usize][value.index()])
    }
}

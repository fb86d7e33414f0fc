//! XNACK: after a page fault the hardware issues a whole *soft clause*, a run of memory instructions, again.
//! None of them may have changed what another one reads. LLVM checks this in `checkSoftClauseHazards`.

use amdgcn_isa::{Inst, Mods, OpFlags, Unit};

use crate::post_ra::dataflow::join_flag;
use crate::post_ra::regs::RegSet;

/// The run of scalar or vector memory instructions that ends here.
#[derive(Clone, Default)]
pub struct SoftClause {
    reads: RegSet,
    writes: RegSet,
    /// Whether it holds scalar and vector instructions. After a join it may be both.
    is_scalar: bool,
    is_vector: bool,
    has_results: bool,
    /// Its only instruction overwrites its own source.
    is_tangled: bool,
}

impl SoftClause {
    pub fn join(&mut self, other: &Self) -> bool {
        self.reads.join(&other.reads)
            | self.writes.join(&other.writes)
            | join_flag(&mut self.is_scalar, other.is_scalar)
            | join_flag(&mut self.is_vector, other.is_vector)
            | join_flag(&mut self.has_results, other.has_results)
            | join_flag(&mut self.is_tangled, other.is_tangled)
    }

    pub fn is_open(&self) -> bool {
        self.is_scalar || self.is_vector
    }

    fn goes_on_with(&self, inst: &Inst) -> bool {
        self.is_scalar && inst.unit() == Unit::Smem || self.is_vector && inst.unit() == Unit::Vmem
    }

    pub fn must_end_before(&self, inst: &Inst) -> bool {
        if !self.goes_on_with(inst) {
            return false;
        }
        let stores = inst.op.info().has(OpFlags::STORES)
            || matches!(inst.mods, Mods::Image(mods) if mods.base.writes_memory());
        self.is_tangled
            || self.has_results && stores
            || overwrites_source(inst)
            || inst.src_regs().any(|range| self.writes.meets(range))
            || inst.defs.iter().any(|&range| self.reads.meets(range))
    }

    pub fn issue(&mut self, inst: &Inst) {
        if self.is_open() && !self.goes_on_with(inst) {
            *self = Self::default();
        }
        if matches!(inst.unit(), Unit::Smem | Unit::Vmem) {
            (self.is_scalar, self.is_vector) = (inst.unit() == Unit::Smem, inst.unit() == Unit::Vmem);
            inst.src_regs().for_each(|range| self.reads.insert(range));
            inst.defs.iter().for_each(|&range| self.writes.insert(range));
            self.has_results |= !inst.defs.is_empty();
            self.is_tangled |= overwrites_source(inst);
        }
    }
}

fn overwrites_source(inst: &Inst) -> bool {
    inst.src_regs().any(|source| inst.defs.iter().any(|def| def.overlaps(source)))
}

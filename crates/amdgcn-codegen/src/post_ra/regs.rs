//! Sets of physical registers, and the registers that an instruction touches without naming them.

use amdgcn_isa::{Inst, OpFlags, Reg, RegRange};

pub const EXEC: RegRange = RegRange::new(Reg::EXEC_LO, 2);
pub const VCC: RegRange = RegRange::new(Reg::VCC_LO, 2);
pub const M0: RegRange = RegRange::new(Reg::M0, 1);

pub fn writes_exec(inst: &Inst) -> bool {
    inst.op.info().has(OpFlags::WRITES_EXEC) || inst.defs.iter().any(|def| def.overlaps(EXEC))
}

/// The SGPRs, `vcc`, `m0` and `exec`, a bit each.
pub type Scalars = u128;

pub const fn scalars(range: RegRange) -> Scalars {
    if range.first.0 > Reg::EXEC_HI.0 || range.is_null() {
        return 0;
    }
    ((1 << range.count) - 1) << range.first.0
}

/// The scalar registers that an instruction reads, without the `exec` that every vector instruction does.
pub fn scalar_reads(inst: &Inst) -> Scalars {
    let mut set = inst.src_regs().fold(0, |set, range| set | scalars(range));
    set |= if inst.uses_gds() { scalars(M0) } else { 0 };
    let info = inst.op.info();
    if info.has(OpFlags::READS_VCC | OpFlags::READS_M0 | OpFlags::READS_EXEC) {
        for (flag, range) in [(OpFlags::READS_VCC, VCC), (OpFlags::READS_M0, M0), (OpFlags::READS_EXEC, EXEC)]
        {
            set |= if info.has(flag) { scalars(range) } else { 0 };
        }
    }
    set
}

pub fn scalar_writes(inst: &Inst) -> Scalars {
    let implied = if inst.op.info().has(OpFlags::WRITES_EXEC) { scalars(EXEC) } else { 0 };
    inst.defs.iter().fold(implied, |set, &range| set | scalars(range))
}

/// Adds `other` to `set`, and says whether that changed it.
pub fn join_scalars(set: &mut Scalars, other: Scalars) -> bool {
    std::mem::replace(set, *set | other) != *set
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    pub fn insert(&mut self, range: RegRange) {
        range.indices().for_each(|index| self.0[index / 64 % 8] |= 1 << (index % 64));
    }

    pub fn meets(&self, range: RegRange) -> bool {
        range.indices().any(|index| self.0[index / 64 % 8] >> (index % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds `other`, and says whether that changed the set.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = *self;
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
        *self != before
    }
}

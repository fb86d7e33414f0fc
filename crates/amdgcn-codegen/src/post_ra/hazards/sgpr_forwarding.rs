//! Once the VALU has read a scalar register, it may miss the register's next value. On GFX11 that is so
//! for the last lane mask of a wave64 (`VALUMaskWriteHazard`). On GFX12 it is so for every pair of registers,
//! for good (`VALUReadSGPRHazard`).

use amdgcn_isa::Generation::Gfx12;
use amdgcn_isa::{CmpType, Cond, Depctr, Format, Inst, Opcode, OperandType, Reg, RegRange, Target, Unit};

use super::rules::{Fixes, drains};
use crate::post_ra::regs::{Scalars, VCC, join_scalars, scalar_reads, scalar_writes, scalars};

const SGPRS: Scalars = scalars(RegRange::sgprs(0, Reg::VCC_LO.0 as u8));
const AFFECTED: Scalars = SGPRS | scalars(VCC);
const EVEN: Scalars = Scalars::MAX / 3;

#[derive(Clone, Default)]
pub struct State {
    read_by_valu: Scalars,
    /// Those of them that each ALU has written since, and may not have finished with.
    written_by_salu: Scalars,
    written_by_valu: Scalars,
}

impl State {
    pub fn join(&mut self, other: &Self) -> bool {
        join_scalars(&mut self.read_by_valu, other.read_by_valu)
            | join_scalars(&mut self.written_by_salu, other.written_by_salu)
            | join_scalars(&mut self.written_by_valu, other.written_by_valu)
    }

    pub fn check(&self, inst: &Inst, target: Target, fixes: &mut Fixes) {
        let is_alu = matches!(inst.unit(), Unit::Salu | Unit::Valu | Unit::Control);
        if is_alu && self.written_by_salu | self.written_by_valu != 0 {
            // Only GFX12's SALU waits for the VALU's writes of its own accord.
            let awaits_valu = inst.unit() == Unit::Valu || target.generation() != Gfx12;
            self.settle(scalar_reads(inst), awaits_valu, fixes);
        }
    }

    /// On GFX12 nothing undoes a read, so the part before may have left every register at risk.
    pub fn follow_part(&mut self, target: Target) {
        if target.generation() == Gfx12 {
            self.read_by_valu = AFFECTED;
        }
    }

    pub fn close(&self, target: Target, fixes: &mut Fixes) {
        self.settle(Scalars::MAX, true, fixes);
        if target.generation() != Gfx12 && self.read_by_valu != 0 {
            // Reading any SGPR displaces the mask. This comparison writes nothing.
            let (nowhere, sgpr) = (RegRange::new(Reg::NULL, 2), RegRange::sgprs(0, 1).into());
            fixes.insts.push(Inst::new(Opcode::VCmp(Cond::Eq, CmpType::U32), &[nowhere], &[sgpr, sgpr]));
        }
    }

    /// Makes these registers safe to read.
    fn settle(&self, reads: Scalars, awaits_valu: bool, fixes: &mut Fixes) {
        fixes.drain(Depctr::SaSdst, reads & self.written_by_salu != 0);
        fixes.drain(Depctr::VaSdst, awaits_valu && reads & self.written_by_valu & SGPRS != 0);
        fixes.drain(Depctr::VaVcc, awaits_valu && reads & self.written_by_valu & scalars(VCC) != 0);
    }

    pub fn issue(&mut self, inst: &Inst, target: Target) {
        let (info, is_gfx12) = (inst.op.info(), target.generation() == Gfx12);
        match info.unit() {
            Unit::Valu => {
                let reads = scalar_reads(inst) & AFFECTED;
                if is_gfx12 {
                    self.read_by_valu |= reads | (reads & EVEN) << 1 | reads >> 1 & EVEN;
                } else if reads != 0 {
                    // The instruction that displaces the mask is itself still at risk.
                    self.written_by_valu |= scalar_writes(inst) & self.read_by_valu;
                    self.read_by_valu = masks(inst) & AFFECTED;
                }
                self.written_by_valu |= scalar_writes(inst) & self.read_by_valu;
            }
            Unit::Salu | Unit::Control => {
                // The SALU waits for the VALU's writes to the whole file before it reads any of it.
                let reads = if self.written_by_valu == 0 { 0 } else { scalar_reads(inst) };
                for (counter, file) in [(Depctr::VaSdst, SGPRS), (Depctr::VaVcc, scalars(VCC))] {
                    if is_gfx12 && reads & file != 0 || drains(inst, counter) {
                        self.written_by_valu &= !file;
                    }
                }
                if drains(inst, Depctr::SaSdst) {
                    self.written_by_salu = 0;
                }
                self.written_by_salu |= scalar_writes(inst) & self.read_by_valu;
            }
            _ if is_gfx12
                && matches!(info.format, Format::Smem | Format::Mubuf | Format::Mtbuf | Format::Image) =>
            {
                (self.written_by_salu, self.written_by_valu) = (0, 0);
            }
            _ => {}
        }
    }
}

fn masks(inst: &Inst) -> Scalars {
    let typed = inst.srcs.iter().zip(inst.op.info().srcs);
    let masks = typed.filter(|&(_, &ty)| ty == OperandType::Mask).filter_map(|(source, _)| source.reg());
    masks.fold(0, |set, range| set | scalars(range))
}

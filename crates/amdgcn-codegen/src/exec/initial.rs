//! The lanes that a function starts with.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{CmpType, Cond, Reg, RegRange};

use super::builder::ALL_LANES;
use super::linearizer::Linearizer;
use crate::mir::{InitialExec, Inst, Operand, RegFile};

impl Linearizer<'_> {
    /// What follows `Op::Entry`.
    pub(super) fn start(&mut self, initial: Option<InitialExec>, prologue: &mut Vec<Inst>) {
        if let Some(initial) = initial {
            self.set_initial_exec(initial);
        }
        prologue.drain(..).for_each(|inst| self.out.push(inst));
    }

    fn set_initial_exec(&mut self, initial: InitialExec) {
        match initial {
            InitialExec::Mask(u64::MAX) => self.out.set_exec(ALL_LANES),
            InitialExec::Mask(bits) => {
                let halves = [(Reg::EXEC_LO, bits as u32), (Reg::EXEC_HI, (bits >> 32) as u32)];
                for (half, bits) in halves.into_iter().take(self.target.mask_dwords().into()) {
                    self.out.push(Inst::machine(
                        SMovB32,
                        &[RegRange::from(half).into()],
                        &[Operand::constant(bits)],
                    ));
                }
            }
            InitialExec::Count { count, shift } => {
                let lanes = self.out.values.fresh(RegFile::Sgpr).into();
                let field = Operand::constant(7 << 16 | u32::from(shift & 31));
                self.out.push(Inst::machine(SBfeU32, &[lanes], &[count.into(), field]));
                // `s_bfm` takes its count modulo the wave size.
                let some = self.out.mask([SBfmB32, SBfmB64], &[lanes, Operand::constant(0)]);
                let all = Operand::constant(self.target.wave_size().lanes());
                self.out.push(Inst::machine(SCmp(Cond::Ge, CmpType::U32), &[], &[lanes, all]));
                self.out.mask_into([SCselectB32, SCselectB64], self.out.exec, &[ALL_LANES, some]);
            }
        }
    }
}

//! GFX11 in wave64, where the SGPRs that the VALU last read as a lane mask do not forward their new values.

use amdgcn_isa::{Inst, OperandType, Unit};

use super::common::Dependency;
use super::kind::{Found, Hazard};
use crate::wave::footprint::RegSet;
use crate::wave::program::Step;

#[derive(Default)]
pub struct State {
    /// LLVM takes the first write of a register to end the hazard, and Mesa does not.
    unwritten: Watch,
    all: Watch,
}

#[derive(Default)]
struct Watch {
    masks: RegSet,
    /// Those of them that each ALU has written since, with no wait after that.
    written_by_salu: RegSet,
    written_by_valu: RegSet,
}

impl State {
    pub fn is_open(&self) -> bool {
        !(self.all.masks | self.all.written_by_salu | self.all.written_by_valu).is_empty()
    }

    pub fn issue(&mut self, step: &Step, found: &mut Found) {
        let [is_certain, is_possible] = [&mut self.unwritten, &mut self.all].map(|watch| watch.issue(step));
        found.when(is_possible, if is_certain { Hazard::ValuMaskWrite } else { Hazard::ValuMaskRewrite });
        self.unwritten.masks = self.unwritten.masks - step.footprint.writes;
    }
}

impl Watch {
    /// Whether the instruction reads a register too early.
    fn issue(&mut self, step: &Step) -> bool {
        let Step { inst, footprint, .. } = step;
        if Dependency::SaSdst.is_drained_by(inst) {
            self.written_by_salu = RegSet::EMPTY;
        }
        for (dependency, file) in [(Dependency::VaSdst, RegSet::SGPRS), (Dependency::VaVcc, RegSet::VCC)] {
            if dependency.is_drained_by(inst) || Dependency::VaVdst.is_drained_by(inst) {
                self.written_by_valu = self.written_by_valu - file;
            }
        }
        let is_early = matches!(footprint.unit, Unit::Salu | Unit::Valu | Unit::Control)
            && footprint.reads.meets(self.written_by_salu | self.written_by_valu);
        match footprint.unit {
            Unit::Salu => self.written_by_salu |= footprint.writes & self.masks,
            // Reading any other scalar register displaces the mask.
            Unit::Valu if footprint.reads.meets(RegSet::SCALARS - RegSet::EXEC) => {
                self.masks = mask_sources(inst) - RegSet::EXEC;
            }
            Unit::Valu => self.written_by_valu |= footprint.writes & self.masks,
            _ => {}
        }
        is_early
    }
}

fn mask_sources(inst: &Inst) -> RegSet {
    let typed = inst.srcs.iter().zip(inst.op.info().srcs);
    typed.filter(|&(_, &ty)| ty == OperandType::Mask).filter_map(|(source, _)| source.reg()).collect()
}

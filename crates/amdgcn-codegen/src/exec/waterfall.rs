//! Waterfall loops: run an instruction once for each distinct value of a source that it takes in SGPRs.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{self as isa, CmpType, Cond, RegRange};
use smallvec::SmallVec;

use super::builder::{AND, Builder, MOV};
use crate::mir::{Inst, Operand, RegFile, Value};

impl Builder<'_> {
    /// With no lane running, the loop makes one trip that does nothing.
    pub fn waterfall(&mut self, mut inst: Inst) {
        let exec = self.exec;
        let all = self.mask(MOV, &[exec]);
        let into_loop = self.jump();
        let header = self.follow(into_loop);
        let mut matching = None;
        for (index, src) in inst.srcs.iter_mut().enumerate() {
            if let Operand::Fixed(isa::Operand::Reg(vgprs)) = *src
                && inst.waterfall >> index.min(7) & 1 == 1
            {
                *src = self.first_lane_of(vgprs, &mut matching);
            }
        }
        let remaining = self.mask([SAndSaveexecB32, SAndSaveexecB64], &[matching.unwrap_or(exec)]);
        inst.waterfall = 0;
        self.push(inst);
        self.update_exec([SXorB32, SXorB64], remaining);
        let [again, done] = self.branch(SCbranchExecnz);
        self.connect(again, header);
        self.follow(done);
        self.set_exec(all);
    }

    /// The first lane's value in SGPRs. Narrows `matching` to the lanes that have the same.
    fn first_lane_of(&mut self, vgprs: RegRange, matching: &mut Option<Operand>) -> Operand {
        let sgprs = self.values.fresh_operand(RegFile::Sgpr, vgprs.count.into());
        let values: SmallVec<[Value; 8]> = self.values.of(&sgprs).into();
        for (&value, vgpr) in values.iter().zip(vgprs.regs()) {
            self.push(Inst::machine(VReadfirstlaneB32, &[value.into()], &[RegRange::from(vgpr).into()]));
        }
        for (pair, first) in values.chunks(2).zip(vgprs.regs().step_by(2)) {
            let srcs = [self.values.operand(pair), RegRange::new(first, pair.len() as u8).into()];
            let is_equal = self.fresh_mask();
            let ty = if pair.len() == 2 { CmpType::U64 } else { CmpType::U32 };
            self.push(Inst::machine(VCmp(Cond::Eq, ty), &[is_equal], &srcs));
            *matching = Some(matching.map_or(is_equal, |so_far| self.mask(AND, &[so_far, is_equal])));
        }
        sgprs
    }
}

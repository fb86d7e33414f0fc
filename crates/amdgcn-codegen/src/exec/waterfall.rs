//! Waterfall loops: run an instruction once for each distinct value of a source that it takes in SGPRs.
//!
//! LLVM's `loadMBUFScalarOperandsFromVGPR` always compares whole descriptors. Here a source may be the address of
//! one, as in NIR's `nir_lower_non_uniform_access`, and the loop then loads it on the scalar unit.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{self as isa, Access, Cache, CmpType, Cond, Mods, RegRange, SmemMods};
use smallvec::SmallVec;

use super::builder::{AND, Builder, MOV};
use crate::mir::{DescriptorLoad, Inst, Operand, RegFile, Value};
use crate::window::set_window;

impl Builder<'_> {
    /// With no lane running, the loop makes one trip that does nothing, unless that would load from a wild address.
    /// `high_bits` complete a 32-bit address.
    pub fn waterfall(&mut self, mut inst: Inst, high_bits: u32) {
        let (exec, loads) = (self.exec, std::mem::take(&mut inst.descriptor_loads));
        let all = self.mask(MOV, &[exec]);
        let skip = loads.iter().any(Option::is_some).then(|| {
            let [skip, enter] = self.branch(SCbranchExecz);
            self.follow(enter);
            skip
        });
        let is_narrow = |(load, src): (&Option<_>, &Operand)| {
            load.is_some() && matches!(src, Operand::Fixed(isa::Operand::Reg(vgprs)) if vgprs.count == 1)
        };
        let window = loads.iter().zip(&inst.srcs).any(is_narrow).then(|| self.window(high_bits));
        let into_loop = self.jump();
        let header = self.follow(into_loop);
        let matching = self.read_first_lane(&mut inst);
        for (src, load) in inst.srcs.iter_mut().zip(loads) {
            if let Some(load) = load {
                *src = self.load_descriptor(load, *src, window);
            }
        }
        let remaining = self.mask([SAndSaveexecB32, SAndSaveexecB64], &[matching]);
        self.push(inst);
        self.update_exec([SXorB32, SXorB64], remaining);
        let [again, done] = self.branch(SCbranchExecnz);
        self.connect(again, header);
        let end = self.follow(done);
        skip.into_iter().for_each(|skip| self.connect(skip, end));
        self.set_exec(all);
    }

    /// The first of the addresses that have these high bits.
    fn window(&mut self, high_bits: u32) -> Operand {
        if let Some(set) = set_window(high_bits, self.values) {
            let window = set.defs[0];
            self.push(set);
            return window;
        }
        let halves = [0, high_bits].map(|bits| {
            let half = self.values.fresh(RegFile::Sgpr);
            self.push(Inst::machine(SMovB32, &[half.into()], &[Operand::constant(bits)]));
            half
        });
        self.values.operand(&halves)
    }

    /// Gives the instruction the first lane's sources, and returns the lanes that have the same.
    fn read_first_lane(&mut self, inst: &mut Inst) -> Operand {
        let (divergent, mut matching, mut previous) = (std::mem::take(&mut inst.waterfall), None, None);
        for (index, src) in inst.srcs.iter_mut().enumerate() {
            if let Operand::Fixed(isa::Operand::Reg(vgprs)) = *src
                && divergent >> index.min(7) & 1 == 1
            {
                *src = match previous {
                    Some((same, sgprs)) if same == vgprs => sgprs,
                    _ => self.first_lane_of(vgprs, &mut matching),
                };
                previous = Some((vgprs, *src));
            }
        }
        matching.unwrap_or(self.exec)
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

    fn load_descriptor(
        &mut self,
        load: DescriptorLoad,
        address: Operand,
        window: Option<Operand>,
    ) -> Operand {
        let bytes = 4 * u32::from(load.offset);
        let (srcs, offset) = match window.filter(|_| address.width() == 1) {
            None => ([address, Operand::OFF], bytes as i32),
            Some(window) if bytes == 0 => ([window, address], 0),
            // A 32-bit address wraps, and the sum with the offset field would not.
            Some(window) => {
                let sum = self.values.fresh_operand(RegFile::Sgpr, 1);
                self.push(Inst::machine(SAddU32, &[sum], &[address, Operand::constant(bytes)]));
                ([window, sum], 0)
            }
        };
        let descriptor = self.values.fresh_operand(RegFile::Sgpr, load.dwords.into());
        let op = SLoad(if load.dwords == 8 { Access::B256 } else { Access::B128 });
        let mods = Mods::Smem(SmemMods { offset, cache: Cache::NONE });
        // A replay may come after some of the result has arrived.
        let early_clobber = self.target.may_replay();
        self.push(Inst { early_clobber, ..Inst::machine(op, &[descriptor], &srcs).with_mods(mods) });
        let Some(bit) = load.cleared_bit else { return descriptor };
        let mut dwords: SmallVec<[Value; 8]> = self.values.of(&descriptor).into();
        let loaded = std::mem::replace(&mut dwords[0], self.values.fresh(RegFile::Sgpr));
        self.push(Inst::machine(
            SAndB32,
            &[dwords[0].into()],
            &[loaded.into(), Operand::constant(!(1 << bit.get()))],
        ));
        self.values.operand(&dwords)
    }
}

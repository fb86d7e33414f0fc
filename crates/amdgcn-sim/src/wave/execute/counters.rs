//! The DS instructions that update a counter once for the wave.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{DsMods, Generation, Inst, Reg};

use crate::math::{AtomicOp, lanes};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::{Address, OrderedCount, Word};

impl Wave {
    pub(super) fn update_counter(
        &mut self,
        inst: &Inst,
        mods: DsMods,
        outside: &mut Outside,
    ) -> Result<(), Cause> {
        let (exec, m0) = (self.exec(), self.registers.m0());
        let (Some(first), Some(def)) = (lanes(exec).next(), inst.defs.first().map(|def| def.first)) else {
            return Ok(());
        };
        let is_placed = m0.is_known() || !matches!(inst.op, DsAppend | DsConsume);
        lanes(exec).try_for_each(|lane| self.check_write(lane, is_placed))?;
        let data = |lane| Word::from(self.registers.read(inst.src(0), lane));
        match (inst.op, &mut *outside) {
            (DsOrderedCount, Outside::World(world)) => {
                let [index, flags] = mods.offset.to_le_bytes().map(u32::from);
                let dwords =
                    if self.target.generation() >= Generation::Gfx10 { (flags >> 6) as usize + 1 } else { 1 };
                let (swaps, signal) = (flags >> 4 & 1 == 1, flags & 0xf);
                let count = OrderedCount { index: index >> 2, dwords, swaps, signal, m0: m0.into() };
                let old = world.memory.ordered_count(&count, exec, data);
                self.set_lanes(def, |lane| old[lane]);
            }
            (DsAddGsRegRtn | DsSubGsRegRtn, Outside::World(world)) => {
                let old = world.memory.update_gs_register(
                    first,
                    mods.offset,
                    inst.op == DsSubGsRegRtn,
                    data(first),
                );
                for (index, word) in (0..).zip(old) {
                    self.set_lanes(
                        def.offset(index),
                        |lane| if lane == first { word } else { Word::UNKNOWN },
                    );
                }
            }
            (DsAppend | DsConsume, _) => {
                let address = m0.dword().wrapping_add(mods.offset.into());
                let address = if mods.gds { Address::gds(address) } else { Address::lds(address) };
                let op = if inst.op == DsAppend { AtomicOp::Add } else { AtomicOp::Sub };
                let [old, _] = outside.atomic(first, address, op, &[Word::exact(exec.count_ones())], &[])?;
                self.set_lanes(def, |_| old);
            }
            _ => return Err(Cause::Unsupported("GDS")),
        }
        Ok(())
    }

    fn set_lanes(&mut self, reg: Reg, word: impl Fn(usize) -> Word) {
        lanes(self.exec()).for_each(|lane| self.registers.set_lane(reg, lane, Bits::from(word(lane))));
    }
}

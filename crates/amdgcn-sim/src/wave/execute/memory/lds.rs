//! The DS instructions.

use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Access, DsMods, Generation, Inst, MemOp, Mods};

use super::access::Place;
use crate::math::lanes;
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::Address;

impl Wave {
    pub(in crate::wave::execute) fn lds(&mut self, inst: &Inst, outside: &mut Outside) -> Result<(), Cause> {
        let mods = if let Mods::Ds(mods) = inst.mods { mods } else { DsMods::default() };
        match inst.op {
            op if op.is_always_gds() || matches!(op, DsAppend | DsConsume) => {
                return self.update_counter(inst, mods, outside);
            }
            DsSwizzleB32 | DsPermuteB32 | DsBpermuteB32 => {
                self.permute_through_lds(inst, mods.offset);
                return Ok(());
            }
            _ => {}
        }
        let def = inst.defs.first().map(|def| def.first);
        for lane in lanes(self.exec()) {
            let base = self.registers.read(inst.src(0), lane);
            if let Ds(op) = inst.op {
                let place = self.lds_place(op, base, mods.offset.into(), mods.gds, lane)?;
                self.access(op, place, def, &self.data(&[inst.src(1), inst.src(2)], lane), lane, outside)?;
                continue;
            }
            let (op, stride) =
                two_address_form(inst.op).ok_or_else(|| Cause::Unknown(inst.op.name(self.target)))?;
            for (index, elements) in mods.offset.to_le_bytes().into_iter().enumerate() {
                let place = self.lds_place(op, base, u32::from(elements) * stride, mods.gds, lane)?;
                let def = def.map(|def| def.offset(index as u16 * u16::from(op.value_dwords(self.target))));
                self.access(op, place, def, &self.data(&[inst.src(1 + index)], lane), lane, outside)?;
            }
        }
        Ok(())
    }

    fn lds_place(
        &self,
        op: MemOp,
        base: Bits,
        offset: u32,
        gds: bool,
        lane: usize,
    ) -> Result<Place<'static>, Cause> {
        let address = (base + offset.into()).low(32);
        if gds {
            let start = self.registers.m0().field(16, 16);
            self.require_known(self.registers.m0().is_known(), "the bounds of GDS", None)?;
            return Ok(Place::at(Address::gds((start + address).dword()), address.is_known()));
        } else if self.target.generation() <= Generation::Gfx8 {
            let limit = self.registers.m0();
            if !limit.is_known() || limit.dword() != u32::MAX && address.value >= limit.value {
                return Err(Cause::LdsLimit { lane });
            }
        }
        // Whether the hardware takes other addresses is a setting of the driver, which LLVM may count on.
        let dwords = op.value_dwords(self.target).next_power_of_two();
        let is_aligned =
            dwords == 1 || !address.is_known() || address.value.is_multiple_of(4 * u64::from(dwords));
        if !is_aligned && self.launch.own_code && !self.launch.undefined_uses && !self.is_killed(lane) {
            return Err(Cause::LdsAlignment { lane });
        }
        Ok(Place::at(Address::lds(address.dword()), address.is_known()))
    }
}

/// The access that a two-address LDS instruction makes twice, and the bytes that its offsets count in.
fn two_address_form(op: Opcode) -> Option<(MemOp, u32)> {
    Some(match op {
        DsRead2B32 => (MemOp::Load(Access::B32), 4),
        DsRead2B64 => (MemOp::Load(Access::B64), 8),
        DsRead2st64B32 => (MemOp::Load(Access::B32), 4 * 64),
        DsRead2st64B64 => (MemOp::Load(Access::B64), 8 * 64),
        DsWrite2B32 => (MemOp::Store(Access::B32), 4),
        DsWrite2B64 => (MemOp::Store(Access::B64), 8),
        DsWrite2st64B32 => (MemOp::Store(Access::B32), 4 * 64),
        DsWrite2st64B64 => (MemOp::Store(Access::B64), 8 * 64),
        _ => return None,
    })
}

//! Interpolation and exports.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Attribute, ExportMods, Generation, Inst, Mods, Reg};

use super::results::Results;
use crate::math::{Float, Format, lanes, whole_quads};
use crate::wave::bits::Bits;
use crate::wave::destination::Destination;
use crate::wave::source::Source;
use crate::wave::{Cause, Outside, Wave};
use crate::world::{Address, Export};

/// A value with the format in which it is to be read.
type Term = (Bits, Float);

impl Wave {
    pub(super) fn interpolate(&mut self, inst: &Inst, outside: &Outside) -> Result<(), Cause> {
        let (single, half) = (self.float(Format::Single), self.float(Format::Half));
        let info = inst.op.info();
        let attribute =
            if let Mods::Interp(_, attribute) = inst.mods { attribute } else { Attribute::default() };
        let sources = [0, 1, 2].map(|index| (index < info.srcs.len()).then(|| Source::new(inst, index)));
        let source = |index: usize, lane: usize| -> Term {
            let bits = sources[index]
                .map_or(Bits::ZERO, |s| s.modify(self.registers.read(s.operand, lane), lane, half));
            (bits, if info.srcs[index].is_16bit() { half } else { single })
        };
        let selected_half = |bits: Bits| (bits.field(16 * u32::from(attribute.high), 16), half);
        let mut result = if info.defs[0].is_16bit() { half } else { single };
        // Both steps for a half round as halves do.
        let rounds_as = if info.format == amdgcn_isa::Format::InterpF16 { half } else { result };
        self.require_modelled_rounding(rounds_as.format)?;
        result.toward_zero =
            rounds_as.toward_zero || matches!(inst.op, VInterpP10RtzF16F32 | VInterpP2RtzF16F32);
        let mut results = Results::new(self.exec());
        for lane in lanes(results.lanes) {
            let in_lds = match inst.mods {
                Mods::Vinterp { .. } => [Bits::ZERO; 3],
                _ => self.parameters(attribute, lane, outside)?,
            };
            let parameter = |which: usize| in_lds[which];
            // The register forms find P0, P10 and P20 in the first three lanes of the quad, active or not.
            let quad = lane & !3;
            let terms = match inst.op {
                VInterpMovF32 => {
                    results.values[lane] = parameter((source(0, lane).0.value as usize + 1) % 3);
                    continue;
                }
                VInterpP1F32 => [(parameter(1), single), source(0, lane), (parameter(0), single)],
                VInterpP2F32 => [(parameter(2), single), source(0, lane), source(1, lane)],
                VInterpP1llF16 => [selected_half(parameter(1)), source(0, lane), selected_half(parameter(0))],
                VInterpP1lvF16 => [
                    selected_half(parameter(1)),
                    source(0, lane),
                    selected_half(self.registers.read(inst.src(1), lane)),
                ],
                VInterpP2F16 | VInterpP2LegacyF16 => {
                    [selected_half(parameter(2)), source(0, lane), source(1, lane)]
                }
                VInterpP10F32 | VInterpP10F16F32 | VInterpP10RtzF16F32 => {
                    [source(0, quad + 1), source(1, lane), source(2, quad)]
                }
                VInterpP2F32Inreg | VInterpP2F16F32 | VInterpP2RtzF16F32 => {
                    [source(0, quad + 2), source(1, lane), source(2, lane)]
                }
                op => return Err(Cause::Unknown(op.name(self.target))),
            };
            let [a, b, c] = terms.map(|(bits, float)| float.read(bits.value));
            results.values[lane] =
                Bits::new(result.fused(a, b, c), terms.iter().all(|term| term.0.is_known()));
        }
        self.commit(&Destination::new(inst, self.target), &mut results);
        Ok(())
    }

    /// P0, P10 and P20 of the primitive that `m0` points to.
    fn parameters(&self, attribute: Attribute, lane: usize, outside: &Outside) -> Result<[Bits; 3], Cause> {
        let m0 = self.registers.m0();
        let found = outside.attribute(m0.dword(), attribute, lane)?;
        Ok([found.p0, found.p10, found.p20].map(|dword| Bits::from(dword).known_if(m0.is_known()).low(32)))
    }

    /// `lds_param_load` and `lds_direct_load` write every quad that has an active lane.
    pub(super) fn load_parameter(&mut self, inst: &Inst, outside: &Outside) -> Result<(), Cause> {
        let (Mods::LdsDir(mods), Some(def)) = (inst.mods, inst.defs.first()) else {
            return Err(Cause::Unknown(inst.op.name(self.target)));
        };
        let m0 = self.registers.m0();
        for lane in lanes(whole_quads(self.exec())) {
            let value = match inst.op {
                LdsParamLoad => {
                    self.parameters(mods.attribute, lane, outside)?.get(lane % 4).copied().unwrap_or_default()
                }
                _ => direct_load(m0.dword(), lane, outside)?.known_if(m0.low(19).is_known()),
            };
            self.registers.set_lane(def.first, lane, value);
        }
        Ok(())
    }

    pub(super) fn export(&mut self, inst: &Inst, outside: &mut Outside) -> Result<(), Cause> {
        let mods = if let Mods::Export(mods) = inst.mods { mods } else { Default::default() };
        // Before GFX11 only an export with `vm` tells the hardware which pixels are left.
        let is_valid_mask = mods.valid_mask || self.target.generation() >= Generation::Gfx11;
        self.has_sent_valid_mask |= is_valid_mask;
        self.has_finished_exports |= mods.done;
        let present = (0..4).filter(|&index| !inst.src(index).is_off());
        let enabled = present.map(|index| if mods.compressed { 3 << (2 * (index % 2)) } else { 1 << index });
        let enabled = enabled.fold(0, |all, bits| all | bits);
        let world = match outside {
            Outside::World(world) => world,
            Outside::Device(hardware) => {
                let row = |index: usize| {
                    self.registers.row(inst.src(index).reg().map_or(Reg::VGPR0, |it| it.first))
                };
                let mods = ExportMods { valid_mask: is_valid_mask, ..mods };
                let exports = hardware.exports.as_mut().ok_or(Cause::Unsupported("exports of this stage"))?;
                let exported = exports.note(mods, enabled, self.exec(), [0, 1, 2, 3].map(row));
                return exported.map_err(|why| Cause::refused(None, why));
            }
        };
        for lane in lanes(self.exec()) {
            let values = [0, 1, 2, 3].map(|index| self.registers.word(inst.src(index), 0, lane));
            let ExportMods { target, compressed, done, valid_mask, .. } = mods;
            let packed = [0, 1, 2, 3].map(|index| self.packs.of(inst.src(index), lane, &self.registers));
            let export = Export { target, enabled, compressed, done, valid_mask, values, packed };
            world.export(lane, &export);
        }
        Ok(())
    }
}

/// `m0` holds the address, and above it the type: `u8`, `u16`, a dword, and with 4 added the signed ones.
fn direct_load(m0: u32, lane: usize, outside: &Outside) -> Result<Bits, Cause> {
    let bytes = 1 << (m0 >> 16 & 3).min(2);
    let value = Bits::from(outside.load(lane, Address::lds(m0 & 0xffff), bytes)?);
    Ok(if m0 >> 18 & 1 == 1 { value.sign_extend(8 * bytes) } else { value })
}

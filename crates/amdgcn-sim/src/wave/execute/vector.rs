//! The vector ALU: source and result modifiers, DPP, SDWA, packed math and dual issue.

use amdgcn_isa::{
    Inst, Mods, Omod, OpFlags, Opcode, Operand, OperandType, RegRange, SdwaSel, SdwaUnused, ValuMods,
};
use smallvec::SmallVec;

use super::cross_lane::{LaneSource, dpp_source};
use super::mode::{float_format, is_per_half};
use super::results::Results;
use crate::math::{Float, Format, lanes, low_bits};
use crate::wave::bits::Bits;
use crate::wave::semantics::{Args, Semantics, element_width};
use crate::wave::{Cause, Wave};

/// How a source's bits become an argument.
#[derive(Clone, Copy)]
pub struct Source {
    pub operand: Operand,
    shape: Shape,
    /// The bits that the type has and `abs` leaves, and those that `neg` flips.
    keep: u64,
    flip: u64,
}

#[derive(Clone, Copy)]
enum Shape {
    Whole,
    Part {
        first: u32,
        width: u32,
        is_signed: bool,
    },
    /// Where each half of a packed source comes from.
    Halves {
        low: u32,
        high: u32,
    },
    /// A half that a mixed-precision instruction takes as an f32.
    Widened {
        first: u32,
        half: Float,
    },
    LaneBit,
}

impl Source {
    pub fn new(inst: &Inst, index: usize, half: Float) -> Self {
        let (info, mods) = (inst.op.info(), inst.valu_mods());
        let ty = info.srcs[index];
        let bit = |mask: u8| u32::from(mask >> index & 1);
        let width = element_width(ty);
        let is_packed = info.has(OpFlags::PACKED);
        let is_pair = matches!(ty, OperandType::PkB16 | OperandType::PkF16);
        // A tied 16-bit source is the half that the result goes to.
        let is_high =
            if info.tied_src() == Some(index) { u32::from(mods.op_sel & ValuMods::DST_HIGH != 0) } else { 0 };
        let first = 16 * (bit(mods.op_sel) | is_high);
        let shape = match (ty, inst.mods) {
            (OperandType::Mask, _) => Shape::LaneBit,
            (_, Mods::Sdwa(_, sdwa)) if index < 2 => {
                let (first, width) = sdwa.src_sel[index].field();
                Shape::Part { first, width, is_signed: bit(sdwa.sext) == 1 }
            }
            (OperandType::Mix, _) if bit(mods.op_sel_hi) == 1 => Shape::Widened { first, half },
            _ if is_packed && is_pair => Shape::Halves { low: first, high: 16 * bit(mods.op_sel_hi) },
            _ if first != 0 && (width == 16 || info.has(OpFlags::TRUE16_SRC2)) => {
                Shape::Part { first, width: 16, is_signed: false }
            }
            _ => Shape::Whole,
        };
        let (neg, abs) = (u64::from(bit(mods.neg)), u64::from(bit(mods.abs)));
        let (keep, flip) = match ty {
            _ if info.has(OpFlags::SIGN_SELECT) => (low_bits(width), 0),
            _ if is_packed && is_pair => (low_bits(width), neg << 15 | abs << 31),
            _ => (low_bits(width) & !(abs << (width - 1)), neg << (width - 1)),
        };
        Self { operand: inst.src(index), shape, keep, flip }
    }

    #[inline]
    pub fn modify(&self, raw: Bits, lane: usize) -> Bits {
        let shaped = match self.shape {
            Shape::Whole => raw,
            Shape::Part { first, width, is_signed: false } => raw.field(first, width),
            Shape::Part { first, width, is_signed: true } => (raw >> first).sign_extend(width),
            Shape::Halves { low, high } => raw.field(low, 16) | raw.field(high, 16) << 16,
            Shape::Widened { first, half } => {
                let part = raw.field(first, 16);
                Bits::new(Format::Single.encode(half.read(part.value)), part.is_known())
            }
            Shape::LaneBit => raw >> lane as u32,
        };
        Bits { value: shaped.value & self.keep ^ self.flip, unknown: shaped.unknown & self.keep }
    }
}

impl Wave {
    pub(super) fn vector_alu(&mut self, inst: &Inst, semantics: Semantics) -> Result<(), Cause> {
        let mut results = Results::new(self.exec());
        self.compute(inst, semantics, &mut results)?;
        self.commit(inst, &mut results);
        Ok(())
    }

    /// Both halves read their sources before either writes.
    pub(super) fn both(&mut self, halves: &[Inst; 2]) -> Result<(), Cause> {
        let mut results = [Results::new(self.exec()), Results::new(self.exec())];
        for (half, results) in halves.iter().zip(&mut results) {
            let semantics =
                Semantics::of(half.op).ok_or_else(|| Cause::Unknown(half.op.name(self.target)))?;
            self.compute(half, semantics, results)?;
        }
        halves.iter().zip(&mut results).for_each(|(half, results)| self.commit(half, results));
        Ok(())
    }

    fn compute(&self, inst: &Inst, semantics: Semantics, results: &mut Results) -> Result<(), Cause> {
        let info = inst.op.info();
        let mut args = self.args(inst)?;
        let sources: SmallVec<[Source; 4]> =
            (0..info.srcs.len()).map(|i| Source::new(inst, i, args.half)).collect();
        let per_half = is_per_half(inst);
        let exec = results.lanes;
        if info.defs.first() == Some(&OperandType::Scalar) {
            // The transcendentals with a scalar result run once, whatever `exec` is.
            results.lanes = 1;
        }
        // What is the same in every lane is read once.
        let varies = |source: &Source| source.operand.is_vgpr() || matches!(source.shape, Shape::LaneBit);
        let mut values = [Bits::ZERO; 4];
        for (value, source) in values.iter_mut().zip(&sources) {
            *value = source.modify(self.registers.read(source.operand, 0), 0);
        }
        for lane in lanes(results.lanes) {
            for (value, source) in values.iter_mut().zip(&sources).filter(|(_, source)| varies(source)) {
                *value = source.modify(self.registers.read(source.operand, lane), lane);
            }
            if let Mods::Dpp(_, dpp) = inst.mods {
                values[0] = match dpp_source(dpp, lane, exec, self.registers.lane_count())? {
                    LaneSource::Lane(from) => {
                        sources[0].modify(self.registers.read(sources[0].operand, from), lane)
                    }
                    LaneSource::Zero => sources[0].modify(Bits::ZERO, lane),
                    LaneSource::Disabled => {
                        results.lanes &= !(1 << lane);
                        continue;
                    }
                };
            }
            [args.a, args.b, args.c, args.d] = values;
            args.lane = lane as u32;
            results.values[lane] =
                if per_half { on_halves(semantics, &args) } else { semantics.evaluate(&args) };
            if let Some(flag) = semantics.flag {
                results.flags = results.flags | flag(&args).low(1) << lane as u32;
            }
        }
        Ok(())
    }

    /// Applies the result modifiers and writes every destination.
    pub(super) fn commit(&mut self, inst: &Inst, results: &mut Results) {
        let info = inst.op.info();
        let Some(&ty) = info.defs.first() else { return };
        if ty == OperandType::Mask {
            let mask = lanes(results.lanes)
                .fold(Bits::ZERO, |mask, lane| mask | results.values[lane].low(1) << lane as u32);
            let exec = info.has(OpFlags::WRITES_EXEC).then_some(self.target.exec());
            return inst
                .defs
                .iter()
                .copied()
                .chain(exec)
                .for_each(|def| self.registers.write_scalar(def, mask));
        }
        let mods = inst.valu_mods();
        let float_type = if ty == OperandType::Scalar { info.srcs[0] } else { ty };
        if let Some(format) = float_format(float_type).filter(|_| mods.clamp || mods.omod != Omod::None) {
            let float = self.float(format);
            let modify = |bits: Bits| scale_and_clamp(float, mods, bits);
            for lane in lanes(results.lanes) {
                let value = &mut results.values[lane];
                *value = if ty == OperandType::PkF16 {
                    modify(*value) | modify(*value >> 16) << 16
                } else {
                    modify(*value)
                };
            }
        }
        match inst.defs.first() {
            Some(&def) if def.is_vgpr() => self.write_lanes(inst, def, ty, results),
            Some(&def) => self.registers.write_scalar(def, results.values[0].low(element_width(float_type))),
            None => {}
        }
        if let Some(&carry) = inst.defs.get(1) {
            self.registers.write_scalar(carry, results.flags);
        }
    }

    fn write_lanes(&mut self, inst: &Inst, def: RegRange, ty: OperandType, results: &Results) {
        let (first, width, rest) = self.destination_field(inst, ty);
        for lane in lanes(results.lanes) {
            let value = results.values[lane];
            let dword = match rest {
                _ if width == 32 => value,
                SdwaUnused::Pad => value.low(width) << first,
                SdwaUnused::Sext => value.sign_extend(width) << first,
                SdwaUnused::Preserve => self.registers.lane(def.first, lane).with_field(first, width, value),
            };
            self.registers.set_lane(def.first, lane, dword);
            if def.count == 2 {
                self.registers.set_lane(def.first.offset(1), lane, value >> 32);
            }
        }
    }

    /// The first bit and the width of the result in its register, and what becomes of the other bits.
    fn destination_field(&self, inst: &Inst, ty: OperandType) -> (u32, u32, SdwaUnused) {
        let is_high = inst.valu_mods().op_sel & ValuMods::DST_HIGH != 0
            || matches!(inst.op, Opcode::VFmaMixhiF16 | Opcode::VMadMixhiF16);
        match inst.mods {
            Mods::Sdwa(_, sdwa) if sdwa.dst_sel != SdwaSel::Dword => {
                let (first, width) = sdwa.dst_sel.field();
                (first, width, sdwa.dst_unused)
            }
            _ if !ty.is_16bit() => (0, 32, SdwaUnused::Pad),
            _ if is_high => (16, 16, SdwaUnused::Preserve),
            Mods::Sdwa(..) => (0, 16, SdwaUnused::Pad),
            _ if inst.op.keeps_other_half(self.target) => (0, 16, SdwaUnused::Preserve),
            _ => (0, 16, SdwaUnused::Pad),
        }
    }
}

fn on_halves(semantics: Semantics, args: &Args) -> Bits {
    let half = |first| {
        let [a, b, c] = [args.a, args.b, args.c].map(|source| source.field(first, 16));
        semantics.evaluate(&Args { a, b, c, ..*args }).low(16) << first
    };
    half(0) | half(16)
}

fn scale_and_clamp(float: Float, mods: ValuMods, bits: Bits) -> Bits {
    let width = float.format.ty().bits();
    let bits = bits.low(width);
    let factor = match mods.omod {
        Omod::None => None,
        Omod::Mul2 => Some(2.0),
        Omod::Mul4 => Some(4.0),
        Omod::Div2 => Some(0.5),
    };
    // The hardware ignores `omod` in IEEE mode and while it keeps denormals. Otherwise a zero loses its sign.
    let factor = factor.filter(|_| float.flush_outputs && !float.ieee);
    let scaled = factor.map_or(bits.value, |factor| float.map(bits.value, |x| x * factor + 0.0));
    Bits::new(if mods.clamp { float.clamp(scaled) } else { scaled }, bits.is_known()).low(width)
}

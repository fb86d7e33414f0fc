//! The sources of the vector ALU, with their modifiers: `neg`, `abs`, `op_sel` and SDWA.

use amdgcn_isa::{Inst, Mods, OpFlags, Operand, OperandType, RegRange, ValuMods};

use super::bits::Bits;
use super::registers::Registers;
use super::semantics::element_width;
use crate::math::{Float, Format, Row, low_bits};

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
    },
    LaneBit,
}

impl Source {
    pub fn new(inst: &Inst, index: usize) -> Self {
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
            (OperandType::Mix, _) if bit(mods.op_sel_hi) == 1 => Shape::Widened { first },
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

    /// Whether the lanes can get different arguments.
    #[inline]
    pub fn varies(&self) -> bool {
        self.operand.is_vgpr() || matches!(self.shape, Shape::LaneBit)
    }

    /// Puts the argument of each lane in `row`, and says whether those of `lanes` are known. It must fit a dword.
    #[inline]
    pub fn read_row(&self, registers: &Registers, lanes: u64, half: Float, row: &mut Row) -> bool {
        match self.operand {
            Operand::Reg(RegRange { first, .. }) if first.is_vgpr() => {
                let cells = row.iter_mut().zip(registers.row(first)).take(registers.lane_count());
                match self.shape {
                    Shape::Whole => {
                        cells.for_each(|(cell, raw)| *cell = raw & self.keep as u32 ^ self.flip as u32)
                    }
                    _ => cells.for_each(|(cell, &raw)| *cell = self.modify(raw.into(), 0, half).dword()),
                }
                registers.is_known(first, lanes)
            }
            _ if self.varies() => {
                let mask = registers.read(self.operand, 0);
                for (lane, cell) in row.iter_mut().enumerate().take(registers.lane_count()) {
                    *cell = (mask.value >> lane & self.keep ^ self.flip) as u32;
                }
                mask.unknown & lanes == 0
            }
            _ => {
                let shared = self.modify(registers.read(self.operand, 0), 0, half);
                row.fill(shared.dword());
                shared.is_known()
            }
        }
    }

    /// `half` is the format of halves under the current modes.
    #[inline]
    pub fn modify(&self, raw: Bits, lane: usize, half: Float) -> Bits {
        let shaped = match self.shape {
            Shape::Whole => raw,
            Shape::Part { first, width, is_signed: false } => raw.field(first, width),
            Shape::Part { first, width, is_signed: true } => (raw >> first).sign_extend(width),
            Shape::Halves { low, high } => raw.field(low, 16) | raw.field(high, 16) << 16,
            Shape::Widened { first } => {
                let part = raw.field(first, 16);
                Bits::new(Format::Single.encode(half.read(part.value)), part.is_known())
            }
            Shape::LaneBit => raw >> lane as u32,
        };
        Bits { value: shaped.value & self.keep ^ self.flip, unknown: shaped.unknown & self.keep }
    }
}

//! One opcode for each meaning, whatever the generations call and number it.

#[macro_use]
mod rows;
mod compare;
mod condition;
mod info;
mod mem_op;
mod memory;
mod memory_rows;
mod table;

pub use condition::{CmpType, Cond};
pub use info::{Format, OpFlags, OpInfo, ShortForm, Unit};
pub use mem_op::{Access, Atomic, MemOp};
pub use table::Opcode;

use self::table::{ROWS, Row, is_graphics, number_on};
use crate::{Features, Generation, OperandType, Target};

impl Opcode {
    /// Every opcode that some chip may have.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.op).chain(compare::all()).chain(memory::all())
    }

    #[inline]
    pub fn info(self) -> &'static OpInfo {
        match self.row() {
            Some(row) => &row.info,
            None => self.family_info(),
        }
    }

    fn family_info(self) -> &'static OpInfo {
        compare::info(self).unwrap_or_else(|| memory::info(self))
    }

    /// The types of the results on this chip.
    #[inline]
    pub fn def_types(self, target: Target) -> &'static [OperandType] {
        let info = self.info();
        let is_cmpx = info.has(OpFlags::WRITES_EXEC) && info.format == Format::Valu;
        if is_cmpx && target.generation() >= Generation::Gfx10 { &[] } else { info.defs }
    }

    /// The opcode field's value, if the chip has the instruction.
    #[inline]
    pub fn number(self, target: Target) -> Option<u16> {
        match self.row() {
            Some(row) if row.is_unconditional => number_on(&row.numbers, target),
            Some(row) => self.conditional_number(row, target),
            None => compare::number(self, target).or_else(|| memory::number(self, target)),
        }
    }

    /// Whether it exists only with the `gds` bit.
    pub const fn is_always_gds(self) -> bool {
        matches!(self, Self::DsOrderedCount | Self::DsAddGsRegRtn | Self::DsSubGsRegRtn)
    }

    /// Whether it is `s_sendmsg_rtn`, whose immediate has eight bits.
    pub const fn is_message_with_result(self) -> bool {
        matches!(self, Self::SSendmsgRtnB32 | Self::SSendmsgRtnB64)
    }

    fn conditional_number(self, row: &Row, target: Target) -> Option<u16> {
        if self == Self::VMulLegacyF32 && target.has_feature(Features::GFX90A) {
            return Some(0x2a1);
        }

        let is_missing = !target.has_feature(row.needs)
            || is_graphics(row.info.format) && target.has_feature(Features::GFX90A)
            || self == Self::DsOrderedCount && !target.has_gds()
            || self == Self::VDual && !target.has_vopd();
        number_on(&row.numbers, target).filter(|_| !is_missing)
    }

    /// Appends the mnemonic, without a suffix for the encoding. An LDS atomic gets the one without a result.
    #[inline]
    pub fn print(self, target: Target, out: &mut String) {
        let Some(name) = self.listed_name(target) else {
            compare::print(self, out);
            return memory::print(self, false, target, out);
        };
        out.push_str(name);
    }

    /// The mnemonic of an opcode that is no family's.
    #[inline]
    pub(crate) fn listed_name(self, target: Target) -> Option<&'static str> {
        let row = self.row()?;
        let renamed = row.renamed.iter().rfind(|(since, _)| *since <= target.generation());
        Some(renamed.map_or(row.name, |(_, name)| name))
    }

    /// The mnemonic, for messages.
    pub fn name(self, target: Target) -> String {
        let mut name = String::new();
        self.print(target, &mut name);
        name
    }

    /// The opcode that gives the same result with sources 0 and 1 exchanged.
    /// It may be missing on a chip that has this one.
    pub fn swapped(self) -> Option<Self> {
        use Opcode::*;
        const PAIRS: [(Opcode, Opcode); 9] = [
            (VSubF32, VSubrevF32),
            (VSubU32, VSubrevU32),
            (VSubF16, VSubrevF16),
            (VSubU16, VSubrevU16),
            (VSubCoU32, VSubrevCoU32),
            (VSubbCoU32, VSubbrevCoU32),
            (VLshlB32, VLshlrevB32),
            (VLshrB32, VLshrrevB32),
            (VAshrI32, VAshrrevI32),
        ];
        match self {
            VCmp(cond, ty) => Some(VCmp(cond.swapped(), ty)),
            VCmpx(cond, ty) => Some(VCmpx(cond.swapped(), ty)),
            SCmp(cond, ty) => Some(SCmp(cond.swapped(), ty)),
            _ if self.info().has(OpFlags::COMMUTES) => Some(self),
            _ => PAIRS.iter().find_map(|&(a, b)| (self == a).then_some(b).or((self == b).then_some(a))),
        }
    }

    /// The 32-bit encoding that this VALU opcode has on the chip, with its number there.
    #[inline]
    pub fn short_form(self, target: Target) -> Option<(ShortForm, u16)> {
        let number = self.number(target).filter(|_| self.info().format == Format::Valu)?;
        ShortForm::of(number, target.generation())
    }

    /// Whether a VALU instruction with a 16-bit result, and without SDWA, leaves the other half of the
    /// register as it was. Otherwise it clears that half.
    pub fn keeps_other_half(self, target: Target) -> bool {
        use Opcode::*;
        match target.generation() {
            Generation::Gfx9 => match self {
                VMadLegacyF16 | VMadLegacyU16 | VMadLegacyI16 | VFmaLegacyF16 => false,
                VDivFixupLegacyF16 | VInterpP2LegacyF16 => false,
                VMacF16 | VMadakF16 | VMadmkF16 => true,
                _ => self.short_form(target).is_none(),
            },
            generation => generation > Generation::Gfx9,
        }
    }

    /// Whether it is `v_div_fmas`, whose last source must be `vcc` and is not named.
    pub const fn is_div_fmas(self) -> bool {
        matches!(self, Self::VDivFmasF32 | Self::VDivFmasF64)
    }

    /// The load, store or atomic of a memory family.
    pub const fn mem_op(self) -> Option<MemOp> {
        match self {
            Self::SLoad(access) | Self::SBufferLoad(access) => Some(MemOp::Load(access)),
            Self::Buffer(op) | Self::TBuffer(op) | Self::Ds(op) => Some(op),
            Self::Flat(op) | Self::Global(op) | Self::Scratch(op) => Some(op),
            _ => None,
        }
    }
}

impl Target {
    /// Whether the chip has this instruction.
    pub fn has(self, op: Opcode) -> bool {
        op.number(self).is_some()
    }

    /// The form of a scalar instruction that fits a lane mask: `mask_op(SAndB32, SAndB64)`.
    pub const fn mask_op(self, wave32: Opcode, wave64: Opcode) -> Opcode {
        if self.is_wave64() { wave64 } else { wave32 }
    }
}

//! Operand codes, and the one literal that an instruction may have.

use super::lookup;
use super::refusal::{Result, ensure};
use crate::operand::{FIRST_FLOAT_CODE, INLINE_FLOATS, inline_double};
use crate::{Format, Generation, Inst, Opcode, Operand, OperandType, Reg, RegRange, Target, inline_code};

pub(super) const LITERAL: u32 = 255;
pub(super) const FIRST_VGPR: u32 = 256;

pub(super) struct Writer {
    pub target: Target,
    literal: Option<Operand>,
}

impl Writer {
    pub fn new(target: Target) -> Self {
        Self { target, literal: None }
    }

    /// The dword that follows the instruction.
    pub fn literal(&self) -> Option<u32> {
        self.literal.map(|literal| literal.value().unwrap_or(0) as u32)
    }

    /// The 9-bit code of an operand of `dwords` registers.
    #[inline]
    pub fn reg(&self, range: RegRange, dwords: u8) -> Result<u32> {
        if range.count == 1 && dwords == 1 && range.first.is_everywhere() {
            return Ok(range.first.0.into());
        }
        self.checked_reg(range, dwords)
    }

    fn checked_reg(&self, range: RegRange, dwords: u8) -> Result<u32> {
        let code = range.first.code(self.target).ok_or("the chip does not have this register")?;
        if (range.count == 1 && dwords == 1) || range.is_null() {
            return Ok(code.into());
        }
        ensure(range.count == dwords, "an operand has the wrong number of registers")?;
        let (first, last) = (range.first, Reg(range.end().0 - 1));
        let (fits, alignment) = if first.is_vgpr() {
            (last.index() < Reg::COUNT, 1 + u16::from(self.target.needs_aligned_vgprs()))
        } else {
            let is_pair = dwords == 2 && !first.is_sgpr() && first != Reg::M0;
            // On GFX8 and GFX9 `flat_scratch` follows s101.
            let is_special =
                last.0 > 101 && matches!(self.target.generation(), Generation::Gfx8 | Generation::Gfx9);
            let is_in_one_file = last.is_sgpr() && !is_special || first.is_ttmp() && last.is_ttmp();
            (is_pair || is_in_one_file, RegRange::scalar_alignment(dwords))
        };
        ensure(fits, "an operand runs past the end of its register file")?;
        ensure(
            code % alignment == 0 || first >= Reg::SHARED_BASE && first.is_scalar(),
            "a register tuple is not aligned",
        )?;
        Ok(code.into())
    }

    /// The 8-bit number of a VGPR.
    #[inline]
    pub fn vgpr(&self, operand: Operand, dwords: u8) -> Result<u32> {
        let range = operand.reg().filter(|range| range.is_vgpr()).ok_or("an operand must be a VGPR")?;
        Ok(self.reg(range, dwords)? - FIRST_VGPR)
    }

    /// As [`Self::vgpr`]; an operand of no dwords must be left out, and is zero.
    pub fn optional_vgpr(&self, operand: Operand, dwords: u8) -> Result<u32> {
        if dwords > 0 {
            return self.vgpr(operand, dwords);
        }
        ensure(operand.is_off(), "an operand must be `off`").map(|()| 0)
    }

    /// The 7-bit code of a scalar register that can be written.
    #[inline]
    pub fn sgpr(&self, operand: Operand, dwords: u8) -> Result<u32> {
        let range = operand.reg().filter(|range| range.first <= Reg::EXEC_HI);
        self.reg(range.ok_or("an operand must be a scalar register")?, dwords)
    }

    pub fn null(&self) -> u32 {
        Reg::NULL.code(self.target).unwrap_or_default().into()
    }

    /// The 9-bit code of any source.
    #[inline(always)]
    pub fn source(&mut self, operand: Operand, ty: OperandType) -> Result<u32> {
        match (operand, ty) {
            (Operand::Reg(range), OperandType::B32 | OperandType::F32) => self.reg(range, 1),
            _ => self.other_source(operand, ty),
        }
    }

    fn other_source(&mut self, operand: Operand, ty: OperandType) -> Result<u32> {
        match operand {
            Operand::Reg(range) => {
                let is_scalar = matches!(ty, OperandType::Mask | OperandType::Scalar);
                ensure(!is_scalar || range.is_scalar(), "an operand must not be a VGPR")?;
                self.reg(range, ty.dwords(self.target))
            }
            Operand::Const(bits) => match inline_code(bits, ty, self.target) {
                Some(code) => Ok(code.into()),
                None => self.force_literal(operand, ty),
            },
            Operand::HighDword(high) => match inline_double(high).filter(|_| ty.is_wide(self.target)) {
                Some(code) => Ok(code.into()),
                None => self.force_literal(operand, ty),
            },
            _ => self.force_literal(operand, ty),
        }
    }

    /// The 8-bit code of a source that is no VGPR.
    pub fn scalar_source(&mut self, operand: Operand, ty: OperandType) -> Result<u32> {
        ensure(!operand.is_vgpr(), "an operand must not be a VGPR")?;
        self.source(operand, ty)
    }

    /// Puts a constant into the literal, even one that could be inline.
    pub fn force_literal(&mut self, operand: Operand, ty: OperandType) -> Result<u32> {
        let literal = match operand {
            Operand::HighDword(high) if ty == OperandType::F64 => Operand::Const(high),
            _ if ty == OperandType::F64 => return Err("the literal of a double is its high dword"),
            Operand::Const(bits) if ty.is_16bit() => Operand::Const(bits & 0xffff),
            Operand::Const(0x8000_0000..) if ty != OperandType::I64 && ty.dwords(self.target) == 2 => {
                return Err("this operand does not extend a literal's sign");
            }
            Operand::ZeroExtended(_) if ty == OperandType::I64 => {
                return Err("this operand extends a literal's sign");
            }
            Operand::Const(bits) | Operand::ZeroExtended(bits) => Operand::Const(bits),
            Operand::Symbol(_) => operand,
            _ => return Err("an operand is missing or of the wrong kind"),
        };
        ensure(*self.literal.get_or_insert(literal) == literal, "two different literals")?;
        Ok(LITERAL)
    }
}

/// The result at `index` as an operand; `Off` past the end.
#[inline]
pub(super) fn def(inst: &Inst, index: usize) -> Operand {
    inst.defs.get(index).map_or(Operand::Off, |&def| def.into())
}

/// Refuses an instruction whose tied source is another register than its result.
#[inline]
pub(super) fn check_tie(inst: &Inst, tied: Option<usize>) -> Result<()> {
    ensure(tied.is_none_or(|tied| inst.src(tied) == def(inst, 0)), "the last source must be the result")
}

pub(super) struct Reader<'a> {
    pub target: Target,
    words: &'a [u32],
    fixed_dwords: usize,
    has_literal: bool,
}

const CUT_SHORT: &str = "the instruction is cut short";

impl<'a> Reader<'a> {
    pub fn new(words: &'a [u32], target: Target) -> Self {
        Self { target, words, fixed_dwords: 0, has_literal: false }
    }

    pub fn dwords(&self) -> usize {
        self.fixed_dwords + usize::from(self.has_literal)
    }

    /// The instruction's words, given that it has this many before its literal.
    pub fn take(&mut self, dwords: usize) -> Result<u128> {
        self.fixed_dwords = dwords;
        let words = self.words.get(..dwords).ok_or(CUT_SHORT)?;
        Ok(words.iter().rfold(0, |all, &word| all << 32 | u128::from(word)))
    }

    pub fn opcode(&self, format: Format, number: u32) -> Result<Opcode> {
        lookup::opcode(format, number, self.target)
    }

    pub fn reg(&self, code: u32, dwords: u8) -> Result<RegRange> {
        let first = Reg::from_code(code as u16, self.target).ok_or("an operand names no register")?;
        let range = RegRange::new(first, dwords);
        Writer::new(self.target).reg(range, dwords).map(|_| range)
    }

    pub fn vgpr(&self, number: u32, dwords: u8) -> Result<RegRange> {
        self.reg(FIRST_VGPR + number, dwords)
    }

    /// `Off` for an operand of no dwords.
    pub fn optional_vgpr(&self, number: u32, dwords: u8) -> Result<Operand> {
        if dwords == 0 { Ok(Operand::Off) } else { self.vgpr(number, dwords).map(Operand::Reg) }
    }

    pub fn source(&mut self, code: u32, ty: OperandType) -> Result<Operand> {
        let is_wide = ty.is_wide(self.target);
        Ok(match code {
            128..=192 => Operand::Const(code - 128),
            193..=208 => Operand::Const(192u32.wrapping_sub(code)),
            240..=248 => {
                ensure(code < 248 || self.target.has_inv_2pi() && !is_wide, "1/(2π) is no constant here")?;
                let (_, half, float, double) = INLINE_FLOATS[code as usize - usize::from(FIRST_FLOAT_CODE)];
                match ty {
                    _ if is_wide => Operand::HighDword(double),
                    OperandType::F16 | OperandType::PkF16 if self.target.has_16bit_insts() => {
                        Operand::Const(half)
                    }
                    _ => Operand::Const(float),
                }
            }
            LITERAL => {
                self.has_literal = true;
                match *self.words.get(self.fixed_dwords).ok_or(CUT_SHORT)? {
                    high if ty == OperandType::F64 => Operand::HighDword(high),
                    bits @ 0x8000_0000.. if is_wide && ty != OperandType::I64 => Operand::ZeroExtended(bits),
                    bits => Operand::Const(bits),
                }
            }
            _ => self.reg(code, ty.dwords(self.target))?.into(),
        })
    }
}

//! Source operands, and the constants that cost no literal.

use serde::{Deserialize, Serialize};

use crate::{Reg, RegRange, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Reg(RegRange),
    /// A constant's bits; the encoder makes it inline or a literal. A 16-bit operand takes the low
    /// half, and a 64-bit operand extends the sign.
    Const(u32),
    /// A 64-bit constant from 2³¹ to 2³² − 1. Made by [`Operand::constant64`].
    ZeroExtended(u32),
    /// A 64-bit constant whose low dword is zero. Only an [`OperandType::F64`] takes it as a literal.
    HighDword(u32),
    /// An operand that is left out.
    Off,
    /// A branch target. A decoded branch has instead a `Const`: dwords from the next instruction.
    Label(u32),
    /// A literal that the loader fills in.
    Symbol(SymbolRef),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SymbolRef {
    /// Names the symbol to whoever prints or encodes the program.
    pub id: u16,
    pub reloc: Reloc,
    pub addend: i32,
}

/// Which part of a symbol's address a literal holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reloc {
    Abs32Lo,
    Abs32Hi,
    Rel32Lo,
    Rel32Hi,
    GotPcRel32Lo,
    GotPcRel32Hi,
}

impl Reloc {
    /// What follows the symbol's name in assembly.
    pub const fn suffix(self) -> &'static str {
        match self {
            Self::Abs32Lo => "@abs32@lo",
            Self::Abs32Hi => "@abs32@hi",
            Self::Rel32Lo => "@rel32@lo",
            Self::Rel32Hi => "@rel32@hi",
            Self::GotPcRel32Lo => "@gotpcrel32@lo",
            Self::GotPcRel32Hi => "@gotpcrel32@hi",
        }
    }

    /// The `R_AMDGPU_*` number.
    pub const fn elf_type(self) -> u32 {
        match self {
            Self::Abs32Lo => 1,
            Self::Abs32Hi => 2,
            Self::GotPcRel32Lo => 8,
            Self::GotPcRel32Hi => 9,
            Self::Rel32Lo => 10,
            Self::Rel32Hi => 11,
        }
    }
}

/// How an instruction reads or writes an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandType {
    B16,
    F16,
    B32,
    F32,
    B64,
    /// Differs from `B64` only in that a literal's sign is extended.
    I64,
    /// A double. A literal is its high dword.
    F64,
    B128,
    /// Two 16-bit integers.
    PkB16,
    /// Two halves.
    PkF16,
    /// Two f32s in a pair of registers. A constant is one f32.
    PkF32,
    /// A half where the source's `op_sel_hi` bit is set, and otherwise a float.
    Mix,
    /// One bit a lane, in one or two scalar registers.
    Mask,
    /// A VALU operand that cannot be a VGPR, such as a lane number.
    Scalar,
}

impl OperandType {
    pub const fn dwords(self, target: Target) -> u8 {
        match self {
            Self::B64 | Self::I64 | Self::F64 | Self::PkF32 => 2,
            Self::B128 => 4,
            Self::Mask => target.mask_dwords(),
            _ => 1,
        }
    }

    /// Whether a constant of this type has 64 bits.
    pub const fn is_wide(self, target: Target) -> bool {
        self.dwords(target) == 2 && !matches!(self, Self::PkF32)
    }

    pub const fn is_16bit(self) -> bool {
        matches!(self, Self::B16 | Self::F16)
    }

    /// Whether a VALU source of this type takes `neg` and `abs`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::PkF16 | Self::PkF32 | Self::Mix)
    }
}

/// The inline floats from operand code 240 on: text, then the bits of the half, the float and the
/// double's high dword.
pub(crate) const INLINE_FLOATS: [(&str, u32, u32, u32); 9] = [
    ("0.5", 0x3800, 0x3f00_0000, 0x3fe0_0000),
    ("-0.5", 0xb800, 0xbf00_0000, 0xbfe0_0000),
    ("1.0", 0x3c00, 0x3f80_0000, 0x3ff0_0000),
    ("-1.0", 0xbc00, 0xbf80_0000, 0xbff0_0000),
    ("2.0", 0x4000, 0x4000_0000, 0x4000_0000),
    ("-2.0", 0xc000, 0xc000_0000, 0xc000_0000),
    ("4.0", 0x4400, 0x4080_0000, 0x4010_0000),
    ("-4.0", 0xc400, 0xc080_0000, 0xc010_0000),
    ("0.15915494", 0x3118, 0x3e22_f983, 0x3fc4_5f30),
];
pub(crate) const FIRST_FLOAT_CODE: u16 = 240;

/// The operand code of a constant that needs no literal.
pub fn inline_code(bits: u32, ty: OperandType, target: Target) -> Option<u16> {
    let (bits, signed) =
        if ty.is_16bit() { (bits & 0xffff, i32::from(bits as i16)) } else { (bits, bits as i32) };
    match signed {
        0..=64 => return Some(128 + signed as u16),
        -16..=-1 => return Some((192 - signed) as u16),
        _ => {}
    }
    let floats = &INLINE_FLOATS[..8 + usize::from(target.has_inv_2pi())];
    let position = match ty {
        OperandType::B16 => None,
        _ if ty.is_wide(target) => None,
        // Before GFX8 the only half operand is a conversion's, which sees the float's low bits.
        OperandType::F16 | OperandType::PkF16 if !target.has_16bit_insts() => None,
        OperandType::F16 | OperandType::PkF16 => floats.iter().position(|float| float.1 == bits),
        _ => floats.iter().position(|float| float.2 == bits),
    };
    position.map(|position| FIRST_FLOAT_CODE + position as u16)
}

/// Whether an operand of this type can hold the constant without a literal.
pub fn is_inline(bits: u32, ty: OperandType, target: Target) -> bool {
    inline_code(bits, ty, target).is_some()
}

impl Operand {
    /// A constant for a 64-bit operand, if an inline constant or one literal can express it.
    /// `ZeroExtended` is not legal for an [`OperandType::I64`].
    pub fn constant64(value: u64) -> Option<Self> {
        let (low, high) = (value as u32, (value >> 32) as u32);
        match value as i64 {
            -16..=0x7fff_ffff => Some(Self::Const(low)),
            0x8000_0000..=0xffff_ffff => Some(Self::ZeroExtended(low)),
            _ => (low == 0 && inline_double(high).is_some()).then_some(Self::HighDword(high)),
        }
    }

    /// A constant for an [`OperandType::F64`], if an inline constant or one literal can express it.
    pub fn double(bits: u64) -> Option<Self> {
        match bits as i64 {
            -16..=64 => Some(Self::Const(bits as u32)),
            _ => (bits as u32 == 0).then_some(Self::HighDword((bits >> 32) as u32)),
        }
    }

    /// A constant's value as a 64-bit operand sees it; narrower operands take the low bits.
    pub const fn value(self) -> Option<u64> {
        match self {
            Self::Const(bits) => Some(bits as i32 as u64),
            Self::ZeroExtended(bits) => Some(bits as u64),
            Self::HighDword(bits) => Some((bits as u64) << 32),
            _ => None,
        }
    }

    pub const fn reg(self) -> Option<RegRange> {
        match self {
            Self::Reg(range) => Some(range),
            _ => None,
        }
    }

    pub const fn is_vgpr(self) -> bool {
        matches!(self, Self::Reg(range) if range.is_vgpr())
    }

    pub const fn is_scalar_reg(self) -> bool {
        matches!(self, Self::Reg(range) if range.is_scalar())
    }

    pub const fn is_off(self) -> bool {
        matches!(self, Self::Off)
    }

    /// Whether it takes a dword of its own after the instruction.
    pub fn is_literal(self, ty: OperandType, target: Target) -> bool {
        match self {
            Self::Const(bits) => !is_inline(bits, ty, target),
            Self::HighDword(high) => inline_double(high).is_none(),
            Self::ZeroExtended(_) | Self::Symbol(_) => true,
            _ => false,
        }
    }
}

/// The operand code of the double with this high dword. 1/(2π) is left out: its low dword is not zero.
pub(crate) fn inline_double(high: u32) -> Option<u16> {
    let position = INLINE_FLOATS[..8].iter().position(|float| float.3 == high)?;
    Some(FIRST_FLOAT_CODE + position as u16)
}

impl From<RegRange> for Operand {
    fn from(range: RegRange) -> Self {
        Self::Reg(range)
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg.into())
    }
}

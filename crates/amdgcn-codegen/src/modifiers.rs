//! The sources and results of ALU instructions, with their modifiers.

use amdgcn_isa::{self as isa, Mods, Omod, OperandType, Sdwa, SdwaSel, ValuMods};

use crate::mir::{Operand, RegFile};

/// A source of any width, with the modifiers that it asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Src {
    pub operand: Operand,
    /// Applied after `abs`.
    pub neg: bool,
    pub abs: bool,
    /// A 16-bit value is in the high half of the register.
    pub high: bool,
}

impl Src {
    pub fn constant(bits: u32) -> Self {
        Operand::constant(bits).into()
    }

    pub fn negated(self) -> Self {
        self.negated_if(true)
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self { neg: self.neg ^ condition, ..self }
    }

    pub fn is_plain(self) -> bool {
        !(self.neg || self.abs || self.high)
    }

    /// Whether it is a constant or in SGPRs.
    pub fn is_scalar(self) -> bool {
        !matches!(self.operand.file(), Some(RegFile::Vgpr | RegFile::WholeWave))
    }

    /// The bits of a constant, without the modifiers. A narrower operand takes the low ones.
    pub fn as_const(self) -> Option<u64> {
        match self.operand {
            Operand::Fixed(fixed) => fixed.value(),
            _ => None,
        }
    }

    /// A constant with the modifiers applied to its bits, where an operand of type `ty` can hold those.
    pub fn folded(self, ty: OperandType) -> Self {
        let signed = |bits: u32, sign: u32| {
            let magnitude = if self.abs { bits & !sign } else { bits };
            if self.neg { magnitude ^ sign } else { magnitude }
        };
        match self.operand {
            Operand::Fixed(isa::Operand::HighDword(high)) => {
                Operand::Fixed(isa::Operand::HighDword(signed(high, 1 << 31))).into()
            }
            Operand::Fixed(isa::Operand::Const(bits)) if ty.is_16bit() => {
                Self::constant(signed(if self.high { bits >> 16 } else { bits & 0xffff }, 1 << 15))
            }
            Operand::Fixed(isa::Operand::Const(bits)) if ty != OperandType::F64 => {
                Self::constant(signed(bits, 1 << 31))
            }
            _ => self,
        }
    }
}

impl From<Operand> for Src {
    fn from(operand: Operand) -> Self {
        Self { operand, neg: false, abs: false, high: false }
    }
}

/// The same product, with a negation cancelled or moved to a constant, since the short encodings have none.
pub fn plain_factors([a, b]: [Src; 2]) -> [Src; 2] {
    let absorbs = |src: Src| src.neg || src.as_const().is_some_and(|bits| bits != 0);
    if a.neg && absorbs(b) || b.neg && absorbs(a) { [a.negated(), b.negated()] } else { [a, b] }
}

/// The modifiers of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub clamp: bool,
    pub omod: Omod,
}

impl Output {
    pub const PLAIN: Self = Self { clamp: false, omod: Omod::None };
    pub const CLAMP: Self = Self { clamp: true, omod: Omod::None };
}

/// The modifiers of an instruction that selects high halves with `op_sel`.
pub fn with_op_sel(srcs: &[Src], output: Output) -> Mods {
    match valu_mods(srcs, output) {
        ValuMods::NONE => Mods::None,
        mods => Mods::Valu(mods),
    }
}

/// The modifiers of an instruction that selects high halves with SDWA.
pub fn with_sdwa(srcs: &[Src], output: Output) -> Mods {
    let part = |index: usize| {
        if srcs.get(index).is_some_and(|src| src.high) { SdwaSel::Word1 } else { SdwaSel::Dword }
    };
    let mods = ValuMods { op_sel: 0, ..valu_mods(srcs, output) };
    Mods::Sdwa(mods, Sdwa { src_sel: [part(0), part(1)], ..Sdwa::default() })
}

pub fn valu_mods(srcs: &[Src], output: Output) -> ValuMods {
    let mask = |is_set: fn(&Src) -> bool| srcs.iter().rfold(0, |mask, src| mask << 1 | u8::from(is_set(src)));
    ValuMods {
        neg: mask(|src| src.neg),
        abs: mask(|src| src.abs),
        op_sel: mask(|src| src.high),
        op_sel_hi: 0,
        clamp: output.clamp,
        omod: output.omod,
    }
}

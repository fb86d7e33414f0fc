//! The MODE register, and what an instruction's arithmetic takes from it.

use amdgcn_isa::{Generation, Inst, Opcode, OperandType};

use crate::math::{Float, Format};
use crate::wave::bits::Bits;
use crate::wave::semantics::{Args, element_width, is_selection};
use crate::wave::{Cause, Wave};

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// Two bits each: rounding of singles and of halves, then their denormals.
    pub float: u8,
    /// Between `s_set_gpr_idx_on` and `off`.
    pub indexes_vgprs: bool,
}

impl Mode {
    pub fn new(float: u8) -> Self {
        Self { float, indexes_vgprs: false }
    }

    fn fields(self, format: Format) -> (u8, u8) {
        let fields = if format == Format::Half { self.float >> 2 } else { self.float };
        (fields & 3, fields >> 4 & 3)
    }

    pub fn float(self, format: Format) -> Float {
        Float { format, flush: self.fields(format).1 != 3 }
    }

    /// Only rounding to nearest is modelled, with denormals all kept or all flushed.
    fn check(self, format: Format, op: Opcode) -> Result<(), Cause> {
        match self.fields(format) {
            (1.., _) if !is_selection(op) => Err(Cause::Unsupported("rounding other than to nearest")),
            (_, 0 | 3) => Ok(()),
            _ => Err(Cause::Unsupported("flushing only input or only output denormals")),
        }
    }
}

pub fn float_format(ty: OperandType) -> Option<Format> {
    match ty {
        OperandType::F16 | OperandType::PkF16 => Some(Format::Half),
        OperandType::F32 | OperandType::Mix => Some(Format::Single),
        _ => None,
    }
}

/// Whether the instruction does the same to each half of its registers.
pub fn is_per_half(inst: &Inst) -> bool {
    let is_pair = |types: &[OperandType]| matches!(types, [OperandType::PkB16 | OperandType::PkF16, ..]);
    is_pair(inst.op.info().defs) && is_pair(inst.op.info().srcs)
}

impl Wave {
    /// The arguments that all lanes share, with every source still zero.
    pub(super) fn args(&self, inst: &Inst) -> Result<Args, Cause> {
        let (info, mods) = (inst.op.info(), inst.valu_mods());
        let format = info.srcs.iter().chain(info.defs).find_map(|&ty| float_format(ty));
        if let Some(result) = info.defs.first().and_then(|&ty| float_format(ty)) {
            self.mode.check(result, inst.op)?;
        }
        let sized = info.defs.iter().chain(info.srcs).find(|&&ty| ty != OperandType::Mask);
        Ok(Args {
            a: Bits::ZERO,
            b: Bits::ZERO,
            c: Bits::ZERO,
            d: Bits::ZERO,
            op: inst.op,
            lane: 0,
            width: if is_per_half(inst) { 16 } else { sized.map_or(32, |&ty| element_width(ty)) },
            clamp: mods.clamp,
            signed_sources: mods.neg,
            float: self.mode.float(format.unwrap_or(Format::Single)),
            single: self.mode.float(Format::Single),
            half: self.mode.float(Format::Half),
            min_max_flushes: self.target.generation() >= Generation::Gfx9,
        })
    }
}

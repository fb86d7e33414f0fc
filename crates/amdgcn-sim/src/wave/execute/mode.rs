//! What an instruction's arithmetic takes from the MODE register.

use amdgcn_isa::{Inst, OperandType};

use crate::math::{Float, Format};
use crate::wave::bits::Bits;
use crate::wave::semantics::{Args, element_width, is_selection};
use crate::wave::{Cause, Wave};

pub fn float_format(ty: OperandType) -> Option<Format> {
    match ty {
        OperandType::F16 | OperandType::PkF16 => Some(Format::Half),
        OperandType::F32 | OperandType::Mix => Some(Format::Single),
        OperandType::F64 => Some(Format::Double),
        _ => None,
    }
}

/// Whether the instruction does the same to each half of its registers.
pub fn is_per_half(inst: &Inst) -> bool {
    let is_pair = |types: &[OperandType]| matches!(types, [OperandType::PkB16 | OperandType::PkF16, ..]);
    is_pair(inst.op.info().defs) && is_pair(inst.op.info().srcs)
}

impl Wave {
    /// A format under the current modes.
    pub(super) fn float(&self, format: Format) -> Float {
        self.mode.float.float(format, self.target)
    }

    pub(super) fn require_modelled_rounding(&self, format: Format) -> Result<(), Cause> {
        self.mode.float.is_modelled(format).then_some(()).ok_or(Cause::Unsupported("this rounding mode"))
    }

    /// The arguments that all lanes share, with every source still zero.
    pub(super) fn args(&self, inst: &Inst) -> Result<Args, Cause> {
        let (info, mods) = (inst.op.info(), inst.valu_mods());
        let format = info.srcs.iter().chain(info.defs).find_map(|&ty| float_format(ty));
        if let Some(result) = info.defs.first().and_then(|&ty| float_format(ty))
            && !is_selection(inst.op)
        {
            self.require_modelled_rounding(result)?;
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
            float: self.float(format.unwrap_or(Format::Single)),
            single: self.float(Format::Single),
            half: self.float(Format::Half),
            double: self.float(Format::Double),
            generation: self.target.generation(),
        })
    }
}

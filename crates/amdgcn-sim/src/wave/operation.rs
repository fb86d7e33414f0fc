//! An instruction that only computes, with all that can be worked out before it runs.

use amdgcn_isa::{Dpp, Inst, Mods, Opcode, OperandType, Target, ValuMods};
use smallvec::SmallVec;

use super::bits::Bits;
use super::destination::{Destination, Place};
use super::semantics::{Args, Semantics, element_width, float_format, is_exact};
use super::source::Source;
use crate::math::{Format, ModeBits};

/// What both ALUs need.
pub struct Operation {
    pub semantics: Semantics,
    op: Opcode,
    mods: ValuMods,
    width: u32,
    /// That of the first float among the operands.
    format: Format,
    /// The format to which it rounds, if it does.
    pub rounded: Option<Format>,
    /// Whether it does the same to each half of its registers.
    pub is_per_half: bool,
}

pub struct VectorOperation {
    pub operation: Operation,
    pub sources: SmallVec<[Source; 4]>,
    pub dpp: Option<Dpp>,
    pub destination: Destination,
    /// Whether each lane takes dwords of its own, and gives a whole dword or a bit that no modifier changes.
    pub suits_rows: bool,
}

impl Operation {
    pub fn new(inst: &Inst) -> Option<Self> {
        let (semantics, info) = (Semantics::of(inst.op)?, inst.op.info());
        let is_pair = |types: &[OperandType]| matches!(types, [OperandType::PkB16 | OperandType::PkF16, ..]);
        let is_per_half = is_pair(info.defs) && is_pair(info.srcs);
        let sized = info.defs.iter().chain(info.srcs).find(|&&ty| ty != OperandType::Mask);
        Some(Self {
            semantics,
            op: inst.op,
            mods: inst.valu_mods(),
            width: if is_per_half { 16 } else { sized.map_or(32, |&ty| element_width(ty)) },
            format: info
                .srcs
                .iter()
                .chain(info.defs)
                .find_map(|&ty| float_format(ty))
                .unwrap_or(Format::Single),
            rounded: info.defs.first().and_then(|&ty| float_format(ty)).filter(|_| !is_exact(inst.op)),
            is_per_half,
        })
    }

    /// The arguments that all lanes share, with every source still zero.
    #[inline]
    pub fn args(&self, mode: ModeBits, target: Target) -> Args {
        Args {
            a: Bits::ZERO,
            b: Bits::ZERO,
            c: Bits::ZERO,
            d: Bits::ZERO,
            op: self.op,
            lane: 0,
            width: self.width,
            clamp: self.mods.clamp,
            signed_sources: self.mods.neg,
            float: mode.float(self.format, target),
            single: mode.float(Format::Single, target),
            half: mode.float(Format::Half, target),
            double: mode.float(Format::Double, target),
            generation: target.generation(),
        }
    }
}

impl VectorOperation {
    pub fn new(inst: &Inst, target: Target) -> Option<Self> {
        let (operation, types) = (Operation::new(inst)?, inst.op.info().srcs);
        let dpp = if let Mods::Dpp(_, dpp) = inst.mods { Some(dpp) } else { None };
        let destination = Destination::new(inst, target);
        let suits_rows = dpp.is_none()
            && destination.modified.is_none()
            && matches!(destination.place, Place::Mask(_) | Place::Vector(_))
            && types.iter().all(|&ty| element_width(ty) <= 32);
        let sources = (0..types.len()).map(|index| Source::new(inst, index)).collect();
        Some(Self { operation, sources, dpp, destination, suits_rows })
    }
}

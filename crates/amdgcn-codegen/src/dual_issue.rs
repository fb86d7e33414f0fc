//! Which instructions of the machine IR can become one half of a dual issue (VOPD), given the right registers.

use amdgcn_isa::{Mods, Opcode, Target, ValuMods, dual_number};

use crate::mir::{Inst, RegFile};

pub fn may_dual_issue(inst: &Inst, target: Target) -> bool {
    let Some(op) = inst.opcode().filter(|_| target.has_vopd()) else { return false };
    let is_vgpr = |index: usize| inst.srcs.get(index).is_some_and(|src| src.is_in(RegFile::Vgpr));
    let has_mods = match inst.mods {
        Mods::None => false,
        // `shrink` turns these into subtractions.
        Mods::Valu(mods) => op != Opcode::VAddF32 || ValuMods { neg: 0, ..mods } != ValuMods::NONE,
        _ => true,
    };
    // The short encodings need a VGPR among the first two sources, and `shrink` turns an fma into one of them.
    !has_mods
        && match op {
            Opcode::VMovB32 => true,
            Opcode::VFmaF32 => (is_vgpr(0) || is_vgpr(1)) && inst.srcs[2].file() != Some(RegFile::Sgpr),
            _ => dual_number(op).is_some() && (is_vgpr(1) || is_vgpr(0) && op.swapped().is_some()),
        }
}

//! Lets `v_div_scale` write VCC itself, where selection has copied its lane mask there for `v_div_fmas`.

use amdgcn_isa::Opcode::{SMovB32, SMovB64, VDivScaleF32, VDivScaleF64};

use super::matcher::Matcher;
use crate::mir::{Implicit, Inst};

/// If the instruction is such a copy, the position of the `v_div_scale`.
pub fn direct_writer(m: &Matcher<'_>) -> Option<usize> {
    let (copy, earlier) = m.insts.split_last()?;
    let is_copy = matches!(copy.opcode()?, SMovB32 | SMovB64) && copy.defs[0] == m.target.vcc().into();
    if !is_copy || m.use_count(copy.srcs[0].into()) != 1 {
        return None;
    }
    let is_writer = |inst: &Inst| {
        matches!(inst.opcode(), Some(VDivScaleF32 | VDivScaleF64))
            && m.values.same(&inst.defs[1], &copy.srcs[0])
    };
    let needs_vcc = |inst: &Inst| (inst.implicit_reads() | inst.implicit_writes()).contains(Implicit::VCC);
    // Other instructions may become code that uses VCC.
    let ends_search =
        |inst: &Inst| is_writer(inst) || needs_vcc(inst) || inst.opcode().is_none() || inst.waterfall != 0;
    earlier.iter().rposition(ends_search).filter(|&position| is_writer(&earlier[position]))
}

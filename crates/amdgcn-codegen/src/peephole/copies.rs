//! The copies that make room on the constant bus for a joined instruction.
//!
//! One copy costs what the rule has saved. It pays when several instructions share it.

use amdgcn_isa::Opcode;

use crate::mir::{Inst, Operand, RegFile, Values};

/// How many of the latest copies are tried.
const WINDOW: usize = 32;

struct Pending {
    inst: Inst,
    /// The position of its first reader so far.
    before: usize,
}

/// Those of one block.
#[derive(Default)]
pub struct Copies(Vec<Pending>);

impl Copies {
    /// A register of `file` that holds `source` at `position`.
    pub fn get(&mut self, source: Operand, file: RegFile, position: usize, values: &mut Values) -> Operand {
        // Farther away, a new move is cheaper than the register.
        let (op, reach) = if file == RegFile::Sgpr { (Opcode::SMovB32, 256) } else { (Opcode::VMovB32, 48) };
        let serves = |copy: &&mut Pending| {
            copy.inst.srcs[0] == source
                && copy.inst.defs[0].is_in(file)
                && copy.before.abs_diff(position) <= reach
        };
        if let Some(copy) = self.0.iter_mut().rev().take(WINDOW).find(serves) {
            copy.before = copy.before.min(position);
            return copy.inst.defs[0];
        }
        let result = values.fresh(file).into();
        self.0.push(Pending {
            inst: Inst { side_effect_free: true, ..Inst::machine(op, &[result], &[source]) },
            before: position,
        });
        result
    }

    /// Each copy with the position before which it goes, in order.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, Inst)> {
        self.0.sort_by_key(|copy| copy.before);
        self.0.drain(..).map(|copy| (copy.before, copy.inst))
    }
}

//! The system values and the variables that a function's code names.

use amdgcn_ir::{Function, GlobalId, Location, Op, StackSlot, SystemValue, WaveOp};
use rustc_hash::FxHashSet;

/// Each is listed once, in the order of the code.
#[derive(Default)]
pub(super) struct Uses {
    pub system_values: Vec<SystemValue>,
    pub globals: Vec<(GlobalId, Location)>,
    pub slots: Vec<(StackSlot, Location)>,
    pub traps: bool,
}

impl Uses {
    pub fn of(function: &Function) -> Self {
        let (mut uses, mut seen) = (Self::default(), FxHashSet::default());
        for inst in function.all_insts() {
            match function.op(inst) {
                op @ Op::System(value) if seen.insert(op) => uses.system_values.push(value),
                op @ Op::GlobalAddress(id) if seen.insert(op) => {
                    uses.globals.push((id, function.location(inst)))
                }
                op @ Op::StackAddress(slot) if seen.insert(op) => {
                    uses.slots.push((slot, function.location(inst)))
                }
                Op::Wave(WaveOp::Trap) => uses.traps = true,
                _ => {}
            }
        }
        uses
    }

    pub fn reads(&self, value: SystemValue) -> bool {
        self.system_values.contains(&value)
    }
}

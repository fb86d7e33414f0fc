//! What the spiller has decided, in the positions of the function before any instruction is added.
//!
//! A *value* here is one of the original function. A *name* is the SSA value that holds it in a
//! register at some point: the value itself, a reload of it, or a phi of other names.

use rustc_hash::FxHashMap;

use crate::liveness::Position;
use crate::mir::{Operand, RegFile, Value};

/// Something to do before the instruction at a position, or on the way out of a block.
#[derive(Clone, Copy)]
pub enum Action {
    /// Reloads or rematerialises `value`.
    Reload { value: Value, name: Value },
    /// Gives a phi that lives in memory its operand, from the register `name` if it is in one.
    FeedPhi { phi: Value, operand: Operand, name: Option<Value> },
}

pub struct Plan {
    pub file: RegFile,
    /// By value: its bits, if it can be rematerialised.
    pub constants: Vec<Option<u32>>,
    /// By value: whether it is a phi that lives in memory. Those are gone from their blocks.
    pub is_memory_phi: Vec<bool>,
    /// Those of one position are in the order in which they must run.
    pub actions: Vec<(Position, Action)>,
    /// Each live value that leaves its register, with the instruction before which it does.
    pub evictions: Vec<(Value, Position)>,
    /// The phis of loop headers that turned out to have one operand.
    pub trivial_phis: FxHashMap<Value, Value>,
    /// By name, once the plan is pruned: whether anything reads it.
    pub is_read: Vec<bool>,
}

impl Plan {
    pub fn resolve(&self, mut name: Value) -> Value {
        while let Some(&only) = self.trivial_phis.get(&name) {
            name = only;
        }
        name
    }

    /// The value that an action takes from its slot.
    pub fn loaded_by(&self, action: Action) -> Option<Value> {
        match action {
            Action::Reload { value, .. }
            | Action::FeedPhi { operand: Operand::Value(value), name: None, .. } => {
                self.constants[value.index()].is_none().then_some(value)
            }
            Action::FeedPhi { .. } => None,
        }
    }
}

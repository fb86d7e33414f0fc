//! Inserts the stores, reloads and rematerialised constants that the plan calls for.

use amdgcn_isa::Opcode;

use super::plan::{Action, Plan};
use super::slots::Slots;
use super::stores::Stores;
use crate::liveness::{LiveIntervals, Position};
use crate::mir::{Function, Inst, Op, Operand, RegFile, Value, Values};

struct Rewriter<'a> {
    values: &'a mut Values,
    plan: &'a Plan,
    slots: &'a Slots,
    added: Vec<(Position, Inst)>,
}

pub fn rewrite(
    function: &mut Function,
    intervals: &LiveIntervals,
    plan: &Plan,
    stores: &Stores,
    slots: &Slots,
) {
    let mut out = Rewriter { values: &mut function.values, plan, slots, added: Vec::new() };
    // At one position the stores come first, since they free the registers.
    for (index, position) in stores.iter() {
        let value = Value::from_index(plan.file, index);
        if !plan.is_memory_phi[index] {
            out.store(position, value, slots.own(value));
        } else if slots.own(value) != slots.incoming(value) {
            let temporary = out.values.fresh(plan.file);
            out.load(position, temporary, slots.incoming(value));
            out.store(position, temporary, slots.own(value));
        }
    }
    for &(position, action) in &plan.actions {
        match action {
            Action::Reload { value, name } => out.reload(position, name, value.into()),
            Action::FeedPhi { phi, operand, name } => {
                let is_coalesced = matches!(operand, Operand::Value(value)
                    if stores.is_stored_at(value, position, intervals) && slots.own(value) == slots.incoming(phi));
                if !is_coalesced {
                    out.feed_phi(position, phi, operand, name);
                }
            }
        }
    }
    let mut added = out.added;
    added.sort_by_key(|&(position, _)| position);
    let mut added = added.into_iter().peekable();
    for (id, block) in function.blocks.iter_mut().enumerate() {
        let (first, end) = (intervals.block_start(id) + 1, intervals.block_end(id));
        let own = std::iter::from_fn(|| added.next_if(|&(position, _)| position <= end));
        block.insert_before(
            own.map(|(position, inst)| ((position.clamp(first, end - 1) - first) as usize, inst)),
        );
        block.insts.retain(|inst| !is_unread_constant(inst, plan));
    }
}

/// Whether every reader of an original constant has got a rematerialised one.
fn is_unread_constant(inst: &Inst, plan: &Plan) -> bool {
    matches!(inst.defs[..], [Operand::Value(def)] if def.is_in(plan.file)
        && plan.constants.get(def.index()).is_some_and(Option::is_some)
        && !plan.is_read[def.index()])
}

impl Rewriter<'_> {
    fn store(&mut self, position: Position, name: Value, slot: u32) {
        self.added.push((position, Inst::new(Op::Spill, &[], &[name.into(), Operand::constant(slot)])));
    }

    fn load(&mut self, position: Position, name: Value, slot: u32) {
        self.added.push((position, Inst::new(Op::Reload, &[name.into()], &[Operand::constant(slot)])));
    }

    /// Defines `name` as a spilled value or a constant.
    fn reload(&mut self, position: Position, name: Value, source: Operand) {
        let constant = match source {
            Operand::Value(value) => match self.plan.constants[value.index()] {
                Some(bits) => Operand::constant(bits),
                None => return self.load(position, name, self.slots.own(value)),
            },
            constant => constant,
        };
        let op = if self.plan.file == RegFile::Sgpr { Opcode::SMovB32 } else { Opcode::VMovB32 };
        self.added.push((position, Inst::machine(op, &[name.into()], &[constant])));
    }

    fn feed_phi(&mut self, position: Position, phi: Value, operand: Operand, name: Option<Value>) {
        let name = name.unwrap_or_else(|| {
            let temporary = self.values.fresh(self.plan.file);
            self.reload(position, temporary, operand);
            temporary
        });
        self.store(position, name, self.slots.incoming(phi));
    }
}

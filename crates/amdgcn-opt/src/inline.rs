//! Inlining: replaces every call with a copy of its callee, from the entry point down.
//!
//! The back end has no calls, so this runs at `-O0` too. Each copy gets locations of its own, which the
//! [`Context`] can lead back to the callee, and a record of its own for each image call. The counterparts are
//! LLVM's `AlwaysInliner` and Mesa's `nir_inline_functions`.

use amdgcn_ir::analysis::check_calls;
use amdgcn_ir::{
    Block, CalleeId, Context, EntityMap, Error, Function, Inst, Location, Op, Replacements, StackSlot,
    Terminator, Value, ValueDef,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Copies of one callee never run at once, so they can share a stack slot. One of up to this many bytes is not
/// shared, since each copy may be able to keep it in registers.
const LARGEST_OWN_SLOT: u32 = 256;

/// Runs the pass.
pub fn inline_calls(function: &mut Function, cx: &mut Context<'_>) -> Result<(), Error> {
    if function.calls().next().is_none() {
        return Ok(());
    }
    check_calls(cx.module, function)?;
    let mut inliner = Inliner {
        last_location: cx.last_location(function),
        function,
        shared_slots: FxHashMap::default(),
        replacements: Replacements::default(),
    };
    let mut pending: Vec<Block> = inliner.function.blocks().rev().collect();
    while let Some(block) = pending.pop() {
        let block_count = inliner.function.block_count();
        inliner.visit_block(block, cx)?;
        pending.extend(inliner.function.blocks().skip(block_count).rev());
    }
    inliner.replacements.apply(inliner.function);
    function.sort_blocks();
    Ok(())
}

struct Inliner<'f> {
    function: &'f mut Function,
    last_location: Location,
    shared_slots: FxHashMap<(CalleeId, StackSlot), StackSlot>,
    replacements: Replacements,
}

/// What stands for each part of a callee in one copy of it.
struct Instance<'m> {
    callee: &'m Function,
    first_block: usize,
    first_location: u32,
    slots: EntityMap<StackSlot, StackSlot>,
    values: EntityMap<Value, Value>,
}

impl Instance<'_> {
    fn block(&self, block: Block) -> Block {
        Block::new(self.first_block + block.index())
    }

    fn values(&self, values: &[Value]) -> SmallVec<[Value; 16]> {
        values.iter().map(|&value| self.values[value]).collect()
    }
}

impl Inliner<'_> {
    fn visit_block(&mut self, block: Block, cx: &mut Context<'_>) -> Result<(), Error> {
        let is_call = |&inst: &Inst| matches!(self.function.op(inst), Op::Call(_));
        if !self.function.insts(block).iter().any(is_call) {
            return Ok(());
        }
        let (mut current, end) = (block, self.function.add_block());
        self.function.move_terminator(block, end);
        for inst in self.function.take_insts(block) {
            match self.function.op(inst) {
                Op::Call(id) => current = self.inline(current, inst, id, cx)?,
                _ => self.function.append(current, inst),
            }
        }
        self.function.set_terminator(current, Terminator::Jump(end));
        Ok(())
    }

    /// Makes `from` lead to a copy of the callee, and returns the block that the copy returns to.
    fn inline(
        &mut self,
        from: Block,
        call: Inst,
        id: CalleeId,
        cx: &mut Context<'_>,
    ) -> Result<Block, Error> {
        let callee = &cx.module.callees[id];
        let mut copy = self.instantiate(call, id, callee)?;
        cx.note_inlined(id, Location(copy.first_location));
        let after = self.function.add_block();
        self.function.set_terminator(from, Terminator::Jump(copy.block(Function::ENTRY)));
        let mut returned = Vec::new();
        for block in callee.blocks() {
            self.copy_insts(&mut copy, block);
            let terminator = match *callee.terminator(block) {
                Terminator::Jump(target) => Terminator::Jump(copy.block(target)),
                Terminator::Branch { condition, targets } => Terminator::Branch {
                    condition: copy.values[condition],
                    targets: targets.map(|target| copy.block(target)),
                },
                Terminator::Return(ref values) => {
                    returned.push(copy.values(values));
                    Terminator::Jump(after)
                }
                Terminator::Unreachable => Terminator::Unreachable,
            };
            self.function.set_terminator(copy.block(block), terminator);
        }
        callee.blocks().for_each(|block| self.fill_phis(&copy, block));
        for (index, result) in self.function.results(call).enumerate() {
            let inputs: SmallVec<[Value; 4]> = returned.iter().map(|values| values[index]).collect();
            let value = self.function.join_values(after, self.function.ty(result), &inputs);
            self.replacements.insert(result, value);
        }
        Ok(after)
    }

    /// Makes the blocks and the slots, and maps the parameters and constants.
    fn instantiate<'m>(
        &mut self,
        call: Inst,
        id: CalleeId,
        callee: &'m Function,
    ) -> Result<Instance<'m>, Error> {
        let function = &mut *self.function;
        let first_location = self.last_location.0.checked_add(1);
        let last = first_location.and_then(|first| first.checked_add(callee.last_location().0));
        let (first_location, last) = first_location
            .zip(last)
            .ok_or_else(|| Error::at(function.location(call), "the inlined code has too many locations"))?;
        self.last_location = Location(last);

        let first_block = function.block_count();
        for _ in callee.blocks() {
            function.add_block();
        }
        let slots = callee.stack_slots.iter().map(|(slot, &layout)| match layout.size {
            ..=LARGEST_OWN_SLOT => function.stack_slots.push(layout),
            _ => *self.shared_slots.entry((id, slot)).or_insert_with(|| function.stack_slots.push(layout)),
        });
        let slots = slots.collect();
        let constant = |value| match callee.def(value) {
            ValueDef::Const(bits) => function.constant(callee.ty(value), bits),
            ValueDef::Undef => function.undef(callee.ty(value)),
            ValueDef::Inst(_) | ValueDef::Param(_) => value,
        };
        let mut values: EntityMap<_, _> = (0..callee.value_count()).map(Value::new).map(constant).collect();
        for (&param, &argument) in
            callee.params.iter().flat_map(|param| &param.values).zip(function.operands(call))
        {
            values[param] = self.replacements.resolve(argument);
        }
        Ok(Instance { callee, first_block, first_location, slots, values })
    }

    /// The blocks come in reverse postorder, so only a phi can read a value that has no copy yet.
    fn copy_insts(&mut self, copy: &mut Instance<'_>, block: Block) {
        let (callee, into) = (copy.callee, copy.block(block));
        for result in callee.phis(block).iter().map(|&phi| callee.result(phi)) {
            let phi = self.function.add_phi(into, callee.ty(result));
            copy.values[result] = self.function.result(phi);
        }
        for &inst in callee.insts(block) {
            let op = match callee.op(inst) {
                Op::StackAddress(slot) => Op::StackAddress(copy.slots[slot]),
                op => op,
            };
            let types: SmallVec<[_; 16]> = callee.results(inst).map(|result| callee.ty(result)).collect();
            let location = Location(copy.first_location + callee.location(inst).0);
            let operands = copy.values(callee.operands(inst));
            let new = self.function.create_inst(op, &operands, &types, callee.flags(inst), location);
            self.function.append(into, new);
            callee
                .results(inst)
                .zip(self.function.results(new))
                .for_each(|(old, new)| copy.values[old] = new);
        }
    }

    /// The copy's edges were made in the order of their sources' numbers.
    fn fill_phis(&mut self, copy: &Instance<'_>, block: Block) {
        let callee = copy.callee;
        for (index, &phi) in callee.phis(block).iter().enumerate() {
            let mut inputs: SmallVec<[_; 4]> = callee.preds(block).iter().zip(callee.operands(phi)).collect();
            inputs.sort_unstable();
            let new = self.function.phis(copy.block(block))[index];
            for (operand, (_, &input)) in self.function.operands_mut(new).iter_mut().zip(inputs) {
                *operand = copy.values[input];
            }
        }
    }
}

//! Changing a function: instructions, phis and edges, one at a time or in a batch.

use smallvec::SmallVec;

use crate::function::BlockData;
use crate::{Block, EntityMap, Flags, Function, Inst, Location, Op, Terminator, Type, Value};

impl Function {
    /// Adds an empty block that ends in `Unreachable`.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Puts an instruction that is in no block at the end of `block`, before its terminator.
    #[inline]
    pub fn append(&mut self, block: Block, inst: Inst) {
        self.insts[inst].block = block;
        self.blocks[block].insts.push(inst);
    }

    /// Empties a block and returns its instructions, so that a pass can [`append`](Self::append) them anew.
    pub fn take_insts(&mut self, block: Block) -> Vec<Inst> {
        let insts = &mut self.blocks[block].insts;
        std::mem::replace(insts, Vec::with_capacity(insts.len()))
    }

    /// Takes the instructions from position `from` on out of a block.
    pub fn drain_insts(&mut self, block: Block, from: usize) -> impl DoubleEndedIterator<Item = Inst> {
        self.blocks[block].insts.drain(from..)
    }

    /// Makes `insts` the block's list. They must have been in it before, or be appended to it.
    pub fn set_insts(&mut self, block: Block, insts: Vec<Inst>) {
        self.blocks[block].insts = insts;
    }

    /// Empties a block's list of phis, and returns it.
    pub fn take_phis(&mut self, block: Block) -> Vec<Inst> {
        std::mem::take(&mut self.blocks[block].phis)
    }

    /// Lists a phi that [`Self::take_phis`] took from this block.
    pub fn restore_phi(&mut self, block: Block, phi: Inst) {
        self.blocks[block].phis.push(phi);
    }

    /// Drops the phis and instructions of `block` that `keep` refuses.
    pub fn retain(&mut self, block: Block, mut keep: impl FnMut(Inst) -> bool) {
        let data = &mut self.blocks[block];
        data.phis.retain(|&phi| keep(phi));
        data.insts.retain(|&inst| keep(inst));
    }

    /// Takes each instruction that has been appended to another block off the list of its old one.
    pub fn drop_moved_insts(&mut self) {
        for block in self.blocks() {
            self.blocks[block].insts.retain(|&inst| self.insts[inst].block == block);
        }
    }

    /// Changes what an instruction does. Its results stay.
    #[inline]
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        self.insts[inst].op = op;
    }

    /// Changes what an instruction may assume.
    #[inline]
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.insts[inst].flags = flags;
    }

    /// The operands of an instruction or a phi, to be changed in place.
    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        &mut self.operand_pool[self.insts[inst].operand_range()]
    }

    /// The operands of a block's terminator, to be changed in place.
    pub fn terminator_operands_mut(&mut self, block: Block) -> &mut [Value] {
        self.blocks[block].terminator.operands_mut()
    }

    /// Adds a phi whose inputs are all undef.
    pub fn add_phi(&mut self, block: Block, ty: Type) -> Inst {
        let undef = self.undef(ty);
        let phi = self.create_inst(Op::Phi, &[], &[ty], Flags::empty(), Location::default());
        let count = self.preds(block).len();
        self.operand_pool.extend(std::iter::repeat_n(undef, count.next_power_of_two()));
        self.insts[phi].operand_count = count as u32;
        self.insts[phi].block = block;
        self.blocks[block].phis.push(phi);
        phi
    }

    /// The value in `block` of `inputs`, one for each predecessor: a new phi, unless they are all the same.
    pub fn join_values(&mut self, block: Block, ty: Type, inputs: &[Value]) -> Value {
        if let Some(&first) = inputs.first().filter(|&first| inputs.iter().all(|input| input == first)) {
            return first;
        }
        let phi = self.add_phi(block, ty);
        self.operands_mut(phi).copy_from_slice(inputs);
        self.result(phi)
    }

    /// Sets what a phi takes from `pred`. The edge must exist already: returns whether it does.
    pub fn set_phi_input(&mut self, phi: Inst, pred: Block, value: Value) -> bool {
        let index = self.pred_index(self.block_of(phi), pred);
        index.map(|index| self.operands_mut(phi)[index] = value).is_some()
    }

    /// Ends `block` anew. Edges that remain keep their phi inputs, and new edges get undef ones.
    /// A branch with equal targets becomes a jump.
    pub fn set_terminator(&mut self, block: Block, terminator: Terminator) {
        let terminator = match terminator {
            Terminator::Branch { targets: [first, second], .. } if first == second => Terminator::Jump(first),
            other => other,
        };
        let new: SmallVec<[Block; 2]> = terminator.successors().into();
        let old = std::mem::replace(&mut self.blocks[block].terminator, terminator);
        for &target in old.successors().iter().filter(|target| !new.contains(target)) {
            self.remove_pred(target, block);
        }
        for &target in new.iter().filter(|target| !old.successors().contains(target)) {
            self.add_pred(target, block);
        }
    }

    /// Makes the edge from `from` to `old` lead to `new`, as [`set_terminator`](Self::set_terminator) would.
    pub fn retarget_edge(&mut self, from: Block, old: Block, new: Block) {
        let mut terminator = self.terminator(from).clone();
        replace_block(terminator.successors_mut(), old, new);
        self.set_terminator(from, terminator);
    }

    /// Puts a new, empty block on the edge from `from` to `to`. The phis of `to` keep their inputs.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let middle = self.add_block();
        self.blocks[middle].terminator = Terminator::Jump(to);
        self.blocks[middle].preds.push(from);
        replace_block(self.blocks[from].terminator.successors_mut(), to, middle);
        replace_block(&mut self.blocks[to].preds, from, middle);
        middle
    }

    /// Moves the terminator of `from`, with its edges and their phi inputs, to `to`, which must have no
    /// successors. `from` then ends in `Unreachable`.
    pub fn move_terminator(&mut self, from: Block, to: Block) {
        let terminator = std::mem::take(&mut self.blocks[from].terminator);
        for &target in terminator.successors() {
            replace_block(&mut self.blocks[target].preds, from, to);
        }
        self.blocks[to].terminator = terminator;
    }

    /// A phi owns a power of two of pool entries, so that adding edges one by one takes linear time.
    fn add_pred(&mut self, block: Block, pred: Block) {
        let count = self.preds(block).len();
        self.blocks[block].preds.push(pred);
        for index in 0..self.phis(block).len() {
            let phi = self.phis(block)[index];
            let undef = self.undef(self.ty(self.result(phi)));
            if count.is_power_of_two() {
                let first = self.operand_pool.len();
                self.operand_pool.extend_from_within(self.insts[phi].operand_range());
                self.operand_pool.resize(first + 2 * count, undef);
                self.insts[phi].first_operand = first as u32;
            }
            self.insts[phi].operand_count += 1;
            self.operands_mut(phi)[count] = undef;
        }
    }

    fn remove_pred(&mut self, block: Block, pred: Block) {
        let Some(position) = self.pred_index(block, pred) else { return };
        self.blocks[block].preds.remove(position);
        for index in 0..self.phis(block).len() {
            let phi = self.phis(block)[index];
            self.operands_mut(phi).copy_within(position + 1.., position);
            self.insts[phi].operand_count -= 1;
        }
    }

    /// Passes every operand of every instruction, phi and terminator through `map`.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in self.blocks.as_mut_slice() {
            for &inst in block.phis.iter().chain(&block.insts) {
                let operands = &mut self.operand_pool[self.insts[inst].operand_range()];
                operands.iter_mut().for_each(|operand| *operand = map(*operand));
            }
            block.terminator.operands_mut().iter_mut().for_each(|operand| *operand = map(*operand));
        }
    }

    /// Renumbers the blocks so that `order[n]` becomes block `n`, and deletes the others.
    /// The entry stays first, and no block that stays may lead to a deleted one.
    pub fn reorder_blocks(&mut self, order: &[Block]) {
        if order.iter().copied().eq(self.blocks()) {
            return;
        }
        let mut numbers = EntityMap::filled(self.block_count(), None);
        for (number, &block) in order.iter().enumerate() {
            numbers[block] = Some(Block::new(number));
        }
        for block in self.blocks().rev().filter(|&block| numbers[block].is_none()) {
            self.set_terminator(block, Terminator::Unreachable);
        }
        let mut old = std::mem::take(&mut self.blocks);
        for &block in order {
            let mut data = std::mem::take(&mut old[block]);
            for other in data.preds.iter_mut().chain(data.terminator.successors_mut()) {
                *other = numbers[*other].unwrap_or(*other);
            }
            for &inst in data.phis.iter().chain(&data.insts) {
                self.insts[inst].block = Block::new(self.blocks.len());
            }
            self.blocks.push(data);
        }
    }

    /// Deletes the unreachable blocks and numbers the others in reverse postorder.
    pub fn sort_blocks(&mut self) {
        if self.block_count() > 1 {
            self.reorder_blocks(&self.reverse_postorder());
        }
    }
}

fn replace_block(blocks: &mut [Block], old: Block, new: Block) {
    if let Some(block) = blocks.iter_mut().rfind(|block| **block == old) {
        *block = new;
    }
}

/// Values that stand for other values.
#[derive(Clone, Debug, Default)]
pub struct Replacements {
    /// Each value maps to itself until it is replaced; so do those past the end.
    targets: EntityMap<Value, Value>,
}

impl Replacements {
    /// Makes `new` stand for `old`. `new` may be replaced in turn, but not by `old`.
    #[inline]
    pub fn insert(&mut self, old: Value, new: Value) {
        self.targets.extend((self.targets.len()..=old.index()).map(Value::new));
        self.targets[old] = self.resolve(new);
    }

    /// The value that finally stands for `value`.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&next) = self.targets.get(value)
            && next != value
        {
            value = next;
        }
        value
    }

    /// Whether nothing is replaced.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Rewrites the operands of one instruction or phi.
    #[inline]
    pub fn apply_to(&self, function: &mut Function, inst: Inst) {
        function.operands_mut(inst).iter_mut().for_each(|operand| *operand = self.resolve(*operand));
    }

    /// Rewrites the operands of one terminator.
    pub fn apply_to_terminator(&self, function: &mut Function, block: Block) {
        function
            .terminator_operands_mut(block)
            .iter_mut()
            .for_each(|operand| *operand = self.resolve(*operand));
    }

    /// Rewrites the operands of all phis: a forward walk meets only these before their definitions.
    pub fn apply_to_phis(&self, function: &mut Function) {
        for block in function.blocks() {
            for index in 0..function.phis(block).len() {
                self.apply_to(function, function.phis(block)[index]);
            }
        }
    }

    /// Rewrites every operand of `function`, in one walk.
    pub fn apply(&mut self, function: &mut Function) {
        if self.is_empty() {
            return;
        }
        // Shorten each chain once, so that many uses of its head do not each follow it.
        for mut value in (0..self.targets.len()).map(Value::new) {
            let last = self.resolve(value);
            while value != last {
                value = std::mem::replace(&mut self.targets[value], last);
            }
        }
        function.map_operands(|value| self.targets.get(value).copied().unwrap_or(value));
    }
}

/// Insertions, removals and replacements that are collected first and then made in one walk.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// The anchor, and the new instruction that goes before it.
    insertions: Vec<(Inst, Inst)>,
    removals: Vec<Inst>,
    replacements: Replacements,
}

impl Edits {
    /// Puts `new`, from [`Function::create_inst`], before `anchor`, and after earlier insertions there.
    /// The anchor is an instruction that a block lists now, not a phi; it may also be removed.
    pub fn insert_before(&mut self, anchor: Inst, new: Inst) {
        self.insertions.push((anchor, new));
    }

    /// Takes an instruction or a phi out of its block. It may be inserted elsewhere.
    pub fn remove(&mut self, inst: Inst) {
        self.removals.push(inst);
    }

    /// Makes every use of `old`, in new instructions too, a use of `new`.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replacements.insert(old, new);
    }

    /// Makes the changes.
    pub fn apply(mut self, function: &mut Function) {
        if !self.insertions.is_empty() || !self.removals.is_empty() {
            self.rebuild_blocks(function);
        }
        self.replacements.apply(function);
    }

    fn rebuild_blocks(&mut self, function: &mut Function) {
        let mut removed = EntityMap::filled(function.inst_count(), false);
        self.removals.iter().for_each(|&inst| removed[inst] = true);
        self.insertions.sort_by_key(|&(anchor, _)| anchor);
        let mut first_insertion = EntityMap::filled(function.inst_count(), self.insertions.len() as u32);
        for (index, &(anchor, _)) in self.insertions.iter().enumerate().rev() {
            first_insertion[anchor] = index as u32;
        }
        for block in function.blocks() {
            function.blocks[block].phis.retain(|&phi| !removed[phi]);
            for inst in function.take_insts(block) {
                let insertions = &self.insertions[first_insertion[inst] as usize..];
                for &(_, new) in insertions.iter().take_while(|insertion| insertion.0 == inst) {
                    function.append(block, new);
                }
                if !removed[inst] {
                    function.append(block, inst);
                }
            }
        }
    }
}

//! A hash table of instructions by what they compute, for value numbering.

use std::hash::BuildHasher;

use amdgcn_ir::{Function, Inst, Replacements};
use rustc_hash::FxBuildHasher;

/// Each bucket is a stack, with the latest instruction on top.
pub(crate) struct ValueTable {
    tops: Vec<Option<u32>>,
    /// Each instruction in the order of insertion, with the one below it in its bucket.
    entries: Vec<(Inst, Option<u32>)>,
}

/// Where the instructions with one hash lie.
#[derive(Clone, Copy)]
pub(crate) struct Bucket(usize);

impl ValueTable {
    pub fn new(function: &Function) -> Self {
        let count =
            function.blocks().map(|block| function.phis(block).len() + function.insts(block).len()).sum();
        Self { tops: vec![None; usize::next_power_of_two(count)], entries: Vec::with_capacity(count) }
    }

    /// How many instructions have been inserted.
    pub fn inserted(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn bucket(&self, function: &Function, inst: Inst) -> Bucket {
        let hash = FxBuildHasher.hash_one((function.op(inst), function.operands(inst)));
        Bucket(hash as usize & (self.tops.len() - 1))
    }

    pub fn insert(&mut self, bucket: Bucket, inst: Inst) {
        let below = self.tops[bucket.0].replace(self.entries.len() as u32);
        self.entries.push((inst, below));
    }

    /// Forgets the latest instructions of a bucket, for as long as they are stale.
    pub fn pop_while(&mut self, bucket: Bucket, is_stale: impl Fn(Inst) -> bool) {
        while let Some((inst, below)) = self.tops[bucket.0].map(|top| self.entries[top as usize])
            && is_stale(inst)
        {
            self.tops[bucket.0] = below;
        }
    }

    /// The latest instruction with the operation, operands and types of `inst`, and how many came before it.
    pub fn find(&self, bucket: Bucket, function: &Function, inst: Inst) -> Option<(Inst, u32)> {
        let key = |inst| (function.operands(inst), function.op(inst));
        let types = |inst| function.results(inst).map(|result| function.ty(result));
        std::iter::successors(self.tops[bucket.0], |&index| self.entries[index as usize].1)
            .map(|index| (self.entries[index as usize].0, index))
            .find(|&(other, _)| key(other) == key(inst) && types(other).eq(types(inst)))
    }
}

/// Makes `kept` serve the uses of the equal instruction `removed`. It may then assume only what both did.
pub(crate) fn merge_into(
    function: &mut Function,
    kept: Inst,
    removed: Inst,
    replacements: &mut Replacements,
) {
    function.set_flags(kept, function.flags(kept) & function.flags(removed));
    for (old, new) in function.results(removed).zip(function.results(kept)) {
        replacements.insert(old, new);
    }
}

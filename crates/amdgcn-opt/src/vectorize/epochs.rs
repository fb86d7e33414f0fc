//! Sorts the accesses of a block into epochs, within which they may be merged.

use amdgcn_ir::analysis::Memories;
use amdgcn_ir::{Block, Effects, Function, Inst, Op};
use smallvec::SmallVec;

use super::access::{Access, Base};

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub access: Access,
    /// Accesses of one epoch may change places with all that lies between them.
    pub epoch: u32,
    /// The place in the block.
    pub position: u32,
}

impl Member {
    fn key(&self) -> (u32, &Base, i64, u32) {
        (self.epoch, &self.access.base, self.access.offset, self.position)
    }
}

/// The current epochs of one memory.
#[derive(Default)]
struct Epochs {
    load: u32,
    store: u32,
    /// The stores of the current epoch. They have one base and do not overlap.
    stores: SmallVec<[Access; Self::STORES]>,
}

impl Epochs {
    const STORES: usize = 32;

    fn admits(&self, store: &Access) -> bool {
        let is_apart = |other: &Access| other.end() <= store.offset || store.end() <= other.offset;
        (1..Self::STORES).contains(&self.stores.len())
            && self.stores.iter().all(|other| other.base == store.base && is_apart(other))
    }
}

/// Sets `members` to the accesses of a block that `access_of` accepts, with neighbours side by side.
pub(super) fn collect(
    function: &Function,
    block: Block,
    access_of: impl Fn(Inst) -> Option<Access>,
    members: &mut Vec<Member>,
) {
    members.clear();
    let mut epochs: [Epochs; 3] = Default::default();
    let index = |memory: Memories| memory.bits().trailing_zeros() as usize;
    let mut last_kill = 0;
    for (&inst, position) in function.insts(block).iter().zip(1..) {
        let op = function.op(inst);
        let effects = op.effects();
        if effects.is_pure() {
            continue;
        }
        let (mut memories, access) = (Memories::of(op), access_of(inst));
        if effects.contains(Effects::CHANGES_LANES) {
            (last_kill, memories) = (2 * position, Memories::all());
        }
        let writes = effects.intersects(Effects::WRITES | Effects::CHANGES_LANES);
        for memory in memories.iter() {
            let epochs = &mut epochs[index(memory)];
            if writes {
                epochs.load = 2 * position;
            }
            let continues = writes && access.is_some_and(|access| epochs.admits(&access));
            if (writes || effects.contains(Effects::READS)) && !continues {
                epochs.store = 2 * position + 1;
                epochs.stores.clear();
            }
        }
        if let Some(access) = access {
            let epochs = &mut epochs[index(memories)];
            let epoch = if writes {
                epochs.stores.push(access);
                epochs.store
            } else if effects.contains(Effects::READS) {
                epochs.load
            } else if matches!(op, Op::Load(_)) {
                last_kill
            } else {
                0
            };
            members.push(Member { access, epoch, position });
        }
    }
    members.sort_unstable_by(|a, b| a.key().cmp(&b.key()));
}

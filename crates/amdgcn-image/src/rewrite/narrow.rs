//! Moving fewer channels: dmask narrowing of reads and stores.

use amdgcn_isa::Generation;

use super::draft::{Draft, Fate, cost};
use super::host::Identity;
use super::{Note, Obstacle, Operand, Outcome, Rewrite, Usage};
use crate::{Dmask, ImageDesc};

/// Returns whether the operation is gone.
pub(super) fn delete_if_unused<V: Copy>(draft: &mut Draft<'_, V>) -> bool {
    let is_needed = draft.desc.has_side_effects() || draft.usage.iter().any(|&usage| usage != Usage::Unused);
    if is_needed && !draft.desc.is_empty_read() {
        return false;
    }
    draft.fate = Fate::Deleted;
    draft.notes.push(Note::new(Rewrite::Delete, Outcome::Made(cost(&draft.desc, draft.target))));
    true
}

/// Fetches only the channels whose lanes are used.
pub(super) fn narrow_read<V: Copy>(draft: &mut Draft<'_, V>) {
    let (desc, usage) = (draft.desc, draft.lane_usage());
    if !usage.contains(&Usage::Unused) {
        return;
    }
    if desc.base.is_gather() {
        return draft.block(Rewrite::NarrowDmask, Obstacle::LanesAreTexels);
    }
    if !desc.has_lane_dmask() {
        return;
    }
    if desc.cache.volatile {
        return draft.block(Rewrite::NarrowDmask, Obstacle::Volatile);
    }
    let used = desc.dmask.filter_lanes(|lane| usage[lane] != Usage::Unused);
    // The status word cannot be fetched alone.
    let dmask = if used.is_empty() { desc.dmask.filter_lanes(|lane| lane == 0) } else { used };
    if dmask != desc.dmask {
        draft.change(Rewrite::NarrowDmask, ImageDesc { dmask, ..desc });
    }
}

/// Drops the last lanes of a store where the hardware fills in the same values by itself.
pub(super) fn trim_store<V: Copy + Eq>(
    draft: &mut Draft<'_, V>,
    identify: impl Fn(Operand<V>) -> Identity<V>,
) {
    let (desc, lanes) = (draft.desc, draft.desc.data_range().len());
    if !desc.base.is_store() || lanes < 2 {
        return;
    }
    let lane = |index: usize| identify(draft.operands[index]);
    let (first, last, zero) = (lane(0), lane(lanes - 1), Identity::constant(0));
    let repeats_first = draft.target.generation() >= Generation::Gfx12;
    let filler = if repeats_first { first } else { zero };
    let is_implied = |&index: &usize| lane(index) == filler || lane(index) == Identity::UNDEFINED;
    let kept = lanes - (1..lanes).rev().take_while(is_implied).count();

    let negative_zero = Identity::constant(if desc.d16 { 1 << 15 } else { 1 << 31 });
    let obstacle = match kept < lanes {
        true if desc.dmask != Dmask::first(lanes as u8) => Obstacle::GapInDmask(desc.dmask),
        true if desc.cache.volatile => Obstacle::Volatile,
        true => {
            draft.operands.drain(kept..lanes);
            return draft.change(Rewrite::TrimStore, ImageDesc { dmask: Dmask::first(kept as u8), ..desc });
        }
        false if last == zero => Obstacle::FillsWithFirstLane,
        false if last == first => Obstacle::FillsWithZero,
        false if last == negative_zero && !repeats_first => Obstacle::NegativeZero,
        false => return,
    };
    draft.block(Rewrite::TrimStore, obstacle);
}

//! Moving fewer channels: dmask narrowing of reads and stores.

use amdgcn_isa::Generation;

use super::candidate::{Candidate, Fate, cost};
use super::host::Identity;
use super::{MissedReason, Note, Operand, Outcome, Rewrite, Usage};
use crate::{Dmask, ImageDesc};

/// Returns whether the operation is gone.
pub(super) fn delete_if_unused<V: Copy>(candidate: &mut Candidate<'_, V>) -> bool {
    let is_needed =
        candidate.desc.has_side_effects() || candidate.usage.iter().any(|&usage| usage != Usage::Unused);
    if is_needed && !candidate.desc.is_empty_read() {
        return false;
    }
    candidate.fate = Fate::Deleted;
    candidate.notes.push(Note::new(Rewrite::Delete, Outcome::Made(cost(&candidate.desc, candidate.target))));
    true
}

/// Fetches only the channels whose lanes are used.
pub(super) fn narrow_read<V: Copy>(candidate: &mut Candidate<'_, V>) {
    let (desc, usage) = (candidate.desc, candidate.lane_usage());
    if !usage.contains(&Usage::Unused) {
        return;
    }
    if desc.base.is_gather() {
        return candidate.block(Rewrite::NarrowDmask, MissedReason::LanesAreTexels);
    }
    if !desc.has_lane_dmask() {
        return;
    }
    if desc.cache.volatile {
        return candidate.block(Rewrite::NarrowDmask, MissedReason::Volatile);
    }
    let used = desc.dmask.filter_lanes(|lane| usage[lane] != Usage::Unused);
    // The status word cannot be fetched alone.
    let dmask = if used.is_empty() { desc.dmask.filter_lanes(|lane| lane == 0) } else { used };
    if dmask != desc.dmask {
        candidate.change(Rewrite::NarrowDmask, ImageDesc { dmask, ..desc });
    }
}

/// Drops the last lanes of a store where the hardware fills in the same values by itself.
pub(super) fn trim_store<V: Copy + Eq>(
    candidate: &mut Candidate<'_, V>,
    identify: impl Fn(Operand<V>) -> Identity<V>,
) {
    let (desc, lanes) = (candidate.desc, candidate.desc.data_range().len());
    if !desc.base.is_store() || lanes < 2 {
        return;
    }
    let lane = |index: usize| identify(candidate.operands[index]);
    let (first, last, zero) = (lane(0), lane(lanes - 1), Identity::constant(0));
    let repeats_first = candidate.target.generation() >= Generation::Gfx12;
    let filler = if repeats_first { first } else { zero };
    let is_implied = |&index: &usize| lane(index) == filler || lane(index) == Identity::UNDEFINED;
    let kept = lanes - (1..lanes).rev().take_while(is_implied).count();

    let negative_zero = Identity::constant(if desc.d16 { 1 << 15 } else { 1 << 31 });
    let reason = match kept < lanes {
        true if desc.dmask != Dmask::first(lanes as u8) => MissedReason::GapInDmask(desc.dmask),
        true if desc.cache.volatile => MissedReason::Volatile,
        true => {
            candidate.operands.drain(kept..lanes);
            return candidate
                .change(Rewrite::TrimStore, ImageDesc { dmask: Dmask::first(kept as u8), ..desc });
        }
        false if last == zero => MissedReason::FillsWithFirstLane,
        false if last == first => MissedReason::FillsWithZero,
        false if last == negative_zero && !repeats_first => MissedReason::NegativeZero,
        false => return,
    };
    candidate.block(Rewrite::TrimStore, reason);
}

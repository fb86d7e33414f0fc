//! One instruction for several reads of the same address.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::draft::{Draft, Fate, cost};
use super::host::Identity;
use super::{Host, Obstacle, Operand, Origin, Outcome, Rewrite, Usage, map_origin};
use crate::{Dmask, ImageDesc};

/// The reads that a later one may join.
pub(super) struct EarlierReads<V> {
    /// The drafts of the latest stretch that read each address.
    by_address: FxHashMap<Address<V>, SmallVec<[usize; 2]>>,
    /// For each result of a read that has joined another, the first value that holds the same.
    aliases: FxHashMap<V, V>,
    /// That first value, by the draft that fetches it and the [`slot`].
    holders: FxHashMap<(usize, usize), V>,
}

/// An operation with all its operands, less the fields in which reads of one address may differ.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Address<V>(pub ImageDesc, pub Vec<Identity<V>>);

impl<V: Copy + Eq + Hash> EarlierReads<V> {
    /// With room for `sites` addresses.
    pub fn new(sites: usize) -> Self {
        Self {
            by_address: FxHashMap::with_capacity_and_hasher(sites, FxBuildHasher),
            aliases: FxHashMap::default(),
            holders: FxHashMap::default(),
        }
    }

    pub fn identify(&self, host: &impl Host<Value = V>, operand: Operand<V>) -> Identity<V> {
        let resolve = |value| self.aliases.get(&value).copied().unwrap_or(value);
        match (operand, operand.origin(host)) {
            (Operand::Value(value), Origin::Unknown) => Identity::Opaque(resolve(value)),
            (_, origin) => Identity::Known(map_origin(origin, resolve)),
        }
    }

    /// Lets the last draft join an earlier one, or else offers it to those that follow.
    pub fn merge_last(&mut self, drafts: &mut [Draft<'_, V>], host: &impl Host<Value = V>) {
        let Some((draft, earlier)) = drafts.split_last_mut() else { return };
        let index = earlier.len();
        if draft.desc.has_side_effects() {
            return;
        }
        let dmask = if draft.desc.has_lane_dmask() { Dmask::NONE } else { draft.desc.dmask };
        let operands = draft.operands.iter().map(|&operand| self.identify(host, operand)).collect();
        let address = Address(ImageDesc { dmask, tfe: false, lwe: false, ..draft.desc }, operands);
        let rivals = self.by_address.entry(address).or_default();

        let judge = |&rival: &usize| obstacle(&earlier[rival], draft);
        if let Some(&leader) = rivals.iter().find(|rival| judge(rival).is_none()) {
            join(&mut earlier[leader], leader, draft, index);
            self.note_results(&earlier[leader], leader);
            return self.note_results(draft, leader);
        }
        if let Some((&rival, obstacle)) = rivals.last().zip(rivals.last().and_then(judge)) {
            draft.relate(Rewrite::Merge, Outcome::Blocked(obstacle), rival);
        }
        rivals.retain(|rival| earlier[*rival].site.stretch == draft.site.stretch);
        rivals.push(index);
    }

    /// Records that the draft `leader` fetches the used results of `draft`.
    fn note_results(&mut self, draft: &Draft<'_, V>, leader: usize) {
        for (index, &result) in draft.site.results.iter().enumerate() {
            if draft.usage[index] != Usage::Unused {
                let holder = *self.holders.entry((leader, slot(draft.written(), index))).or_insert(result);
                self.aliases.insert(result, holder);
            }
        }
    }
}

/// A number for what a result holds, which narrowing and merging leave as it is.
fn slot(desc: &ImageDesc, result: usize) -> usize {
    const STATUS: usize = usize::MAX;
    match desc.dmask.channels().nth(result) {
        _ if result == desc.result_lanes() => STATUS,
        Some(channel) if desc.has_lane_dmask() => channel.into(),
        _ => result,
    }
}

fn obstacle<V>(leader: &Draft<'_, V>, draft: &Draft<'_, V>) -> Option<Obstacle> {
    if leader.site.stretch != draft.site.stretch {
        return Some(Obstacle::Apart);
    }
    let has_status = leader.desc.has_status() || draft.desc.has_status();
    (has_status && leader.desc != draft.desc).then_some(Obstacle::StatusWord)
}

fn join<V: Copy>(leader: &mut Draft<'_, V>, leader_index: usize, draft: &mut Draft<'_, V>, index: usize) {
    let merged = ImageDesc { dmask: leader.desc.dmask | draft.desc.dmask, ..leader.desc };
    if merged != leader.desc {
        let growth = cost(&leader.desc, leader.target) - cost(&merged, leader.target);
        leader.desc = merged;
        leader.relate(Rewrite::Merge, Outcome::Made(growth), index);
    }
    draft.fate = Fate::Joins(leader_index);
    draft.relate(Rewrite::Merge, Outcome::Made(cost(&draft.desc, draft.target)), leader_index);
}

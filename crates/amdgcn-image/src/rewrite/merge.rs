//! One instruction for several reads of the same address.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::candidate::{Candidate, Fate, cost};
use super::host::Identity;
use super::{Host, MissedReason, Operand, Origin, Outcome, Rewrite, Usage, map_origin};
use crate::{Dmask, ImageDesc};

/// The reads that a later one may join.
pub(super) struct EarlierReads<V> {
    /// The candidates of the latest epoch that read each address.
    by_address: FxHashMap<Address<V>, SmallVec<[usize; 2]>>,
    /// For each result of a read that has joined another, the first value that holds the same.
    aliases: FxHashMap<V, V>,
    /// That first value, by the candidate that fetches it and the [`slot`].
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

    /// Lets the last candidate join an earlier one, or else offers it to those that follow.
    pub fn merge_last(&mut self, candidates: &mut [Candidate<'_, V>], host: &impl Host<Value = V>) {
        let Some((candidate, earlier)) = candidates.split_last_mut() else { return };
        let index = earlier.len();
        if candidate.desc.has_side_effects() {
            return;
        }
        let dmask = if candidate.desc.has_lane_dmask() { Dmask::NONE } else { candidate.desc.dmask };
        let operands = candidate.operands.iter().map(|&operand| self.identify(host, operand)).collect();
        let address = Address(ImageDesc { dmask, tfe: false, lwe: false, ..candidate.desc }, operands);
        let rivals = self.by_address.entry(address).or_default();

        let judge = |&rival: &usize| missed_reason(&earlier[rival], candidate);
        if let Some(&leader) = rivals.iter().find(|rival| judge(rival).is_none()) {
            join(&mut earlier[leader], leader, candidate, index);
            self.note_results(&earlier[leader], leader);
            return self.note_results(candidate, leader);
        }
        if let Some((&rival, reason)) = rivals.last().zip(rivals.last().and_then(judge)) {
            candidate.relate(Rewrite::Merge, Outcome::Blocked(reason), rival);
        }
        rivals.retain(|rival| earlier[*rival].site.epoch == candidate.site.epoch);
        rivals.push(index);
    }

    /// Records that the candidate `leader` fetches the used results of `candidate`.
    fn note_results(&mut self, candidate: &Candidate<'_, V>, leader: usize) {
        for (index, &result) in candidate.site.results.iter().enumerate() {
            if candidate.usage[index] != Usage::Unused {
                let holder =
                    *self.holders.entry((leader, slot(candidate.written(), index))).or_insert(result);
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

fn missed_reason<V>(leader: &Candidate<'_, V>, candidate: &Candidate<'_, V>) -> Option<MissedReason> {
    if leader.site.epoch != candidate.site.epoch {
        return Some(MissedReason::Apart);
    }
    let has_status = leader.desc.has_status() || candidate.desc.has_status();
    (has_status && leader.desc != candidate.desc).then_some(MissedReason::StatusWord)
}

fn join<V: Copy>(
    leader: &mut Candidate<'_, V>,
    leader_index: usize,
    candidate: &mut Candidate<'_, V>,
    index: usize,
) {
    let merged = ImageDesc { dmask: leader.desc.dmask | candidate.desc.dmask, ..leader.desc };
    if merged != leader.desc {
        let growth = cost(&leader.desc, leader.target) - cost(&merged, leader.target);
        leader.desc = merged;
        leader.relate(Rewrite::Merge, Outcome::Made(growth), index);
    }
    candidate.fate = Fate::Joins(leader_index);
    candidate.relate(Rewrite::Merge, Outcome::Made(cost(&candidate.desc, candidate.target)), leader_index);
}

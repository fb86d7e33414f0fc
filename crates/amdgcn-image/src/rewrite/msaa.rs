//! Loads of single samples of one texel become an `msaa_load` for each channel, which fetches four samples.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::candidate::{Candidate, Fate, cost};
use super::host::Identity;
use super::merge::Address;
use super::{MissedReason, Operand, Origin, Outcome, Rewrite, Saving};
use crate::{BaseOp, Dmask, ImageDesc};

/// How many samples one `msaa_load` fetches, from a multiple of this.
const SAMPLES: u32 = 4;

/// A candidate, and the sample that it loads.
#[derive(Clone, Copy)]
struct Load {
    index: usize,
    sample: u32,
}

pub(super) fn merge_samples<V: Copy + Eq + Hash>(
    candidates: &mut [Candidate<'_, V>],
    identify: impl Fn(Operand<V>) -> Identity<V>,
) {
    let mut texels: FxHashMap<_, SmallVec<[Load; 4]>> = FxHashMap::default();
    for (index, candidate) in candidates.iter().enumerate().filter(|(_, candidate)| can_merge(candidate)) {
        let mut operands: Vec<_> = candidate.operands.iter().map(|&operand| identify(operand)).collect();
        let position = sample_position(&candidate.desc);
        let Identity::Known(Origin::Constant(sample)) = operands[position] else { continue };
        operands[position] = Identity::constant(sample / SAMPLES);
        let address = Address(ImageDesc { dmask: Dmask::NONE, ..candidate.desc }, operands);
        texels.entry((candidate.site.epoch, address)).or_default().push(Load { index, sample });
    }
    // No candidate is in two of the lists, so their order does not matter.
    for loads in texels.into_values() {
        merge_texel(candidates, loads);
    }
}

fn can_merge<V>(candidate: &Candidate<'_, V>) -> bool {
    let is_plain_load = candidate.desc.base == BaseOp::LOAD && !candidate.desc.cache.volatile;
    is_plain_load
        && candidate.desc.dim.is_msaa()
        && candidate.fate == Fate::Stays
        && candidate.target.image_unit().has(BaseOp::MsaaLoad)
}

fn sample_position(desc: &ImageDesc) -> usize {
    desc.address_range().end - 1
}

/// Merges those of the loads of one texel that read the same channels.
fn merge_texel<V: Copy>(candidates: &mut [Candidate<'_, V>], mut loads: SmallVec<[Load; 4]>) {
    let first = loads[0].index;
    loads.sort_by_key(|load| candidates[load.index].desc.dmask.bits());
    let mut rest = &loads[..];
    while let Some(leader) = rest.first() {
        let count = rest
            .iter()
            .take_while(|load| candidates[load.index].desc == candidates[leader.index].desc)
            .count();
        let (group, later) = rest.split_at(count);
        match (missed_reason(&candidates[leader.index], count), group.last()) {
            (None, _) => merge(candidates, group),
            (Some(reason), Some(last)) if last.index != first => {
                let partner = if count > 1 { leader.index } else { first };
                candidates[last.index].relate(Rewrite::MsaaLoad, Outcome::Blocked(reason), partner);
            }
            (Some(_), _) => {}
        }
        rest = later;
    }
}

/// What speaks against merging `count` loads like this one.
fn missed_reason<V>(load: &Candidate<'_, V>, count: usize) -> Option<MissedReason> {
    let total = |cost: Saving| cost.address + cost.data;
    let is_costlier = count < load.desc.dmask.count().into()
        || count as i32 * total(cost(&load.desc, load.target)) < total(merged_cost(load));
    match count {
        _ if !load.target.image_unit().has_sound_msaa_load() => Some(MissedReason::MsaaLoadBug),
        _ if load.desc.has_status() => Some(MissedReason::StatusWord),
        1 => Some(MissedReason::DifferentChannels),
        _ => is_costlier.then_some(MissedReason::Costlier),
    }
}

fn merged_cost<V>(load: &Candidate<'_, V>) -> Saving {
    let one = cost(&ImageDesc { base: BaseOp::MsaaLoad, dmask: Dmask::X, ..load.desc }, load.target);
    let channels = i32::from(load.desc.dmask.count());
    Saving { address: channels * one.address, data: channels * one.data }
}

fn merge<V: Copy>(candidates: &mut [Candidate<'_, V>], group: &[Load]) {
    let leader = group[0].index;
    for (place, load) in group.iter().enumerate() {
        let candidate = &mut candidates[load.index];
        let own = cost(&candidate.desc, candidate.target);
        candidate.fate = Fate::Sample { leader, lane: (load.sample % SAMPLES) as u8 };
        if place == 0 {
            candidate.relate(Rewrite::MsaaLoad, Outcome::Made(own - merged_cost(candidate)), group[1].index);
            candidate.operands[sample_position(&candidate.desc)] =
                Operand::Constant(load.sample / SAMPLES * SAMPLES);
        } else {
            candidate.relate(Rewrite::MsaaLoad, Outcome::Made(own), leader);
        }
    }
}

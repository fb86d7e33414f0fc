//! Loads of single samples of one texel become an `msaa_load` for each channel, which fetches four samples.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draft::{Draft, Fate, cost};
use super::host::Identity;
use super::merge::Address;
use super::{Obstacle, Operand, Origin, Outcome, Rewrite, Saving};
use crate::{BaseOp, Dmask, ImageDesc};

/// How many samples one `msaa_load` fetches, from a multiple of this.
const SAMPLES: u32 = 4;

/// A draft, and the sample that it loads.
#[derive(Clone, Copy)]
struct Load {
    index: usize,
    sample: u32,
}

pub(super) fn merge_samples<V: Copy + Eq + Hash>(
    drafts: &mut [Draft<'_, V>],
    identify: impl Fn(Operand<V>) -> Identity<V>,
) {
    let mut texels: FxHashMap<_, SmallVec<[Load; 4]>> = FxHashMap::default();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| is_candidate(draft)) {
        let mut operands: Vec<_> = draft.operands.iter().map(|&operand| identify(operand)).collect();
        let position = sample_position(&draft.desc);
        let Identity::Known(Origin::Constant(sample)) = operands[position] else { continue };
        operands[position] = Identity::constant(sample / SAMPLES);
        let address = Address(ImageDesc { dmask: Dmask::NONE, ..draft.desc }, operands);
        texels.entry((draft.site.stretch, address)).or_default().push(Load { index, sample });
    }
    // No draft is in two of the lists, so their order does not matter.
    for loads in texels.into_values() {
        merge_texel(drafts, loads);
    }
}

fn is_candidate<V>(draft: &Draft<'_, V>) -> bool {
    let is_plain_load = draft.desc.base == BaseOp::LOAD && !draft.desc.cache.volatile;
    is_plain_load
        && draft.desc.dim.is_msaa()
        && draft.fate == Fate::Stays
        && draft.target.image_unit().has(BaseOp::MsaaLoad)
}

fn sample_position(desc: &ImageDesc) -> usize {
    desc.address_range().end - 1
}

/// Merges those of the loads of one texel that read the same channels.
fn merge_texel<V: Copy>(drafts: &mut [Draft<'_, V>], mut loads: SmallVec<[Load; 4]>) {
    let first = loads[0].index;
    loads.sort_by_key(|load| drafts[load.index].desc.dmask.bits());
    let mut rest = &loads[..];
    while let Some(leader) = rest.first() {
        let count =
            rest.iter().take_while(|load| drafts[load.index].desc == drafts[leader.index].desc).count();
        let (group, later) = rest.split_at(count);
        match (obstacle(&drafts[leader.index], count), group.last()) {
            (None, _) => merge(drafts, group),
            (Some(obstacle), Some(last)) if last.index != first => {
                let partner = if count > 1 { leader.index } else { first };
                drafts[last.index].relate(Rewrite::MsaaLoad, Outcome::Blocked(obstacle), partner);
            }
            (Some(_), _) => {}
        }
        rest = later;
    }
}

/// What speaks against merging `count` loads like this one.
fn obstacle<V>(load: &Draft<'_, V>, count: usize) -> Option<Obstacle> {
    let total = |cost: Saving| cost.address + cost.data;
    let is_costlier = count < load.desc.dmask.count().into()
        || count as i32 * total(cost(&load.desc, load.target)) < total(merged_cost(load));
    match count {
        _ if !load.target.image_unit().has_sound_msaa_load() => Some(Obstacle::MsaaLoadBug),
        _ if load.desc.has_status() => Some(Obstacle::StatusWord),
        1 => Some(Obstacle::DifferentChannels),
        _ => is_costlier.then_some(Obstacle::Costlier),
    }
}

fn merged_cost<V>(load: &Draft<'_, V>) -> Saving {
    let one = cost(&ImageDesc { base: BaseOp::MsaaLoad, dmask: Dmask::X, ..load.desc }, load.target);
    let channels = i32::from(load.desc.dmask.count());
    Saving { address: channels * one.address, data: channels * one.data }
}

fn merge<V: Copy>(drafts: &mut [Draft<'_, V>], group: &[Load]) {
    let leader = group[0].index;
    for (place, load) in group.iter().enumerate() {
        let draft = &mut drafts[load.index];
        let own = cost(&draft.desc, draft.target);
        draft.fate = Fate::Sample { leader, lane: (load.sample % SAMPLES) as u8 };
        if place == 0 {
            draft.relate(Rewrite::MsaaLoad, Outcome::Made(own - merged_cost(draft)), group[1].index);
            draft.operands[sample_position(&draft.desc)] = Operand::Constant(load.sample / SAMPLES * SAMPLES);
        } else {
            draft.relate(Rewrite::MsaaLoad, Outcome::Made(own), leader);
        }
    }
}

//! An operation while the rewrites work on it.

use amdgcn_isa::Target;
use smallvec::SmallVec;

use super::{Host, MissedReason, Note, Operand, Outcome, Rewrite, Saving, Site, Usage};
use crate::{ImageDesc, Part, layout};

pub(super) struct Candidate<'s, V> {
    pub site: &'s Site<V>,
    pub target: Target,
    /// Of each result of the site.
    pub usage: SmallVec<[Usage; 5]>,
    pub desc: ImageDesc,
    pub operands: SmallVec<[Operand<V>; 24]>,
    pub fate: Fate,
    pub notes: SmallVec<[Note; 2]>,
}

/// Which instruction does an operation's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its own.
    Stays,
    /// None.
    Deleted,
    /// That of an earlier candidate.
    Joins(usize),
    /// It reads one `lane` of the `msaa_load`s that stand in the place of the candidate `leader`.
    Sample { leader: usize, lane: u8 },
}

impl<'s, V: Copy> Candidate<'s, V> {
    pub fn new(site: &'s Site<V>, host: &impl Host<Value = V>, target: Target) -> Self {
        Self {
            site,
            target,
            usage: site.results.iter().map(|&result| host.usage(result)).collect(),
            desc: *site.op.desc(),
            operands: site.op.operands().iter().copied().map(Operand::Value).collect(),
            fate: Fate::Stays,
            notes: SmallVec::new(),
        }
    }

    /// The operation as it was written.
    pub fn written(&self) -> &'s ImageDesc {
        self.site.op.desc()
    }

    /// The usage of each data lane, as written.
    pub fn lane_usage(&self) -> &[Usage] {
        &self.usage[..self.written().result_lanes()]
    }

    /// Each part of the address, with its position among the operands.
    pub fn parts(&self) -> impl Iterator<Item = (usize, Part)> + use<V> {
        self.desc.address_range().zip(self.desc.address_parts())
    }

    pub fn can_run(&self, desc: &ImageDesc) -> bool {
        desc.validate(self.target).is_ok()
    }

    /// Makes the operation `desc`, and notes what that saves. The caller updates the operands.
    pub fn change(&mut self, rewrite: Rewrite, desc: ImageDesc) {
        let saving = cost(&self.desc, self.target) - cost(&desc, self.target);
        self.desc = desc;
        self.notes.push(Note::new(rewrite, Outcome::Made(saving)));
    }

    pub fn block(&mut self, rewrite: Rewrite, reason: MissedReason) {
        self.notes.push(Note::new(rewrite, Outcome::Blocked(reason)));
    }

    /// Notes a merge with the candidate `partner`, or what kept them apart.
    pub fn relate(&mut self, rewrite: Rewrite, outcome: Outcome, partner: usize) {
        self.notes.push(Note { rewrite, outcome, partner: Some(partner) });
    }
}

/// What doing without an operation would save.
pub(super) fn cost(desc: &ImageDesc, target: Target) -> Saving {
    if desc.is_empty_read() {
        return Saving::default();
    }
    let unit = target.image_unit();
    let lanes = desc.result_lanes().max(desc.data_range().len());
    let data =
        layout::data(lanes as u8, unit.d16().filter(|_| desc.d16)).len() + usize::from(desc.has_status());
    Saving { address: layout::address(desc, unit).len() as i32, data: data as i32 }
}

//! The edits that the owner of an IR makes.

use amdgcn_isa::Target;
use smallvec::{SmallVec, smallvec};

use super::candidate::{Candidate, Fate, cost};
use super::{Note, Operand, Outcome, Rewrite, Usage};
use crate::{BaseOp, Dmask, ImageDesc, ImageOp};

/// What becomes of one [`Site`](super::Site).
#[derive(Clone, Debug)]
pub struct Plan<V> {
    /// What happens, and why.
    pub record: Record,
    /// The operands of each operation of [`Record::became`]; they are the same for all.
    operands: SmallVec<[Operand<V>; 24]>,
    /// Where each of the site's results now comes from; `None` for an unused one.
    pub results: SmallVec<[Option<Source>; 5]>,
}

/// The history of one operation, without its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The operation as it was written.
    pub written: ImageDesc,
    /// The operations that stand in its place: none if it is deleted, or if an earlier one serves it.
    pub became: SmallVec<[ImageDesc; 1]>,
    /// The rewrites that were made or nearly applied, in order.
    pub notes: SmallVec<[Note; 2]>,
}

/// One result of the rewritten program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The site whose plan has the operation: this one or an earlier one.
    pub site: usize,
    /// Which of that plan's operations.
    pub op: usize,
    /// Which of its results.
    pub result: usize,
    /// Whether it is a half where the site had a float.
    pub is_halved: bool,
}

impl Record {
    /// The record of an operation that stays as it was written.
    pub fn unchanged(desc: ImageDesc) -> Self {
        let became = if desc.is_empty_read() { SmallVec::new() } else { smallvec![desc] };
        Self { written: desc, became, notes: SmallVec::new() }
    }

    /// The record of an operation that went with other dead code.
    pub fn deleted(desc: ImageDesc, target: Target) -> Self {
        let note = Note::new(Rewrite::Delete, Outcome::Made(cost(&desc, target)));
        Self { written: desc, became: SmallVec::new(), notes: smallvec![note] }
    }

    /// Whether any rewrite was made.
    pub fn is_changed(&self) -> bool {
        self.notes.iter().any(Note::is_made)
    }
}

impl<V: Copy> Plan<V> {
    pub(super) fn new(candidates: &[Candidate<'_, V>], index: usize) -> Self {
        let candidate = &candidates[index];
        let msaa_load = |channel: u8| ImageDesc {
            base: BaseOp::MsaaLoad,
            dmask: Dmask::new(1 << channel),
            ..candidate.desc
        };
        let became = match candidate.fate {
            Fate::Stays => smallvec![candidate.desc],
            Fate::Sample { leader, .. } if leader == index => {
                candidate.desc.dmask.channels().map(msaa_load).collect()
            }
            Fate::Deleted | Fate::Joins(_) | Fate::Sample { .. } => SmallVec::new(),
        };
        let used = |result: usize| (candidate.usage[result] != Usage::Unused).then_some(result);
        Self {
            record: Record { written: *candidate.written(), became, notes: candidate.notes.clone() },
            operands: candidate.operands.clone(),
            results: (0..candidate.usage.len())
                .map(|result| source(candidates, index, used(result)?))
                .collect(),
        }
    }

    /// The operations that stand in the site's place.
    pub fn ops(&self) -> impl Iterator<Item = ImageOp<Operand<V>>> {
        self.record.became.iter().map(|&desc| ImageOp::from_parts(desc, self.operands.clone()))
    }
}

/// Follows a used result of the candidate `index` to the operation that fetches it.
fn source<V: Copy>(candidates: &[Candidate<'_, V>], index: usize, result: usize) -> Option<Source> {
    let written = candidates[index].written();
    let site = if let Fate::Joins(leader) = candidates[index].fate { leader } else { index };
    let desc = &candidates[site].desc;
    if result == written.result_lanes() {
        return Some(Source { site, op: 0, result: desc.result_lanes(), is_halved: false });
    }
    let is_halved = desc.d16 && !written.d16;
    let lane = if desc.has_lane_dmask() {
        desc.dmask.lane_of(written.dmask.channels().nth(result)?)?
    } else {
        result
    };
    Some(match candidates[site].fate {
        Fate::Sample { leader, lane: sample } => {
            Source { site: leader, op: lane, result: sample.into(), is_halved }
        }
        _ => Source { site, op: 0, result: lane, is_halved },
    })
}

//! Samples whose coordinates may be some ULPs off, as those that `contract` or `afn` lead to are.
//!
//! The answer to a sample is a hash of its request, which one ULP would change. So the machine's request takes the name of
//! the first of the reference's that admits it. A request of the reference that could be taken for an earlier one with
//! another name has no answer.

use rustc_hash::FxHashMap;

use super::Word;
use super::request::Canonical;

/// The most requests of one shape that are kept, for each new one is compared with all of them.
const MOST_KEPT: usize = 1024;

/// The reference's samples, by shape and in order.
#[derive(Clone, Debug, Default)]
pub(super) struct NearRequests(FxHashMap<u64, Kept>);

#[derive(Clone, Debug, Default)]
struct Kept {
    names: Vec<u64>,
    /// Those of one request after those of another. The shape decides how many each has.
    parts: Vec<Word>,
    has_tolerance: bool,
}

impl Kept {
    fn requests(&self, like: &Canonical) -> impl Iterator<Item = (u64, &[Word])> {
        self.names.iter().copied().zip(self.parts.chunks_exact(like.parts.len()))
    }
}

impl NearRequests {
    /// Notes a request of the reference, and says whether the machine's is sure to get the same `name`.
    pub fn add(&mut self, request: &Canonical, name: u64, is_new: bool) -> bool {
        if request.parts.iter().any(|part| part.unknown != 0) {
            return false;
        }
        let (kept, is_exact) = (self.0.entry(request.shape).or_default(), request.is_exact());
        let is_rival = |(other, parts)| other != name && overlap(parts, &request.parts);
        if (kept.has_tolerance || !is_exact) && kept.requests(request).any(is_rival) {
            return false;
        }
        // An exact request that was not kept could be mistaken for any later one with a tolerance.
        let has_room = kept.names.len() < MOST_KEPT;
        let is_there = || kept.requests(request).any(|(_, parts)| *parts == *request.parts);
        if has_room && (is_new || !is_exact && !is_there()) {
            kept.names.push(name);
            kept.parts.extend_from_slice(&request.parts);
            kept.has_tolerance |= !is_exact;
        }
        is_exact || has_room
    }

    /// The name of the first request that admits one of the machine's.
    pub fn find(&self, request: &Canonical) -> Option<u64> {
        let kept = self.0.get(&request.shape).filter(|kept| kept.has_tolerance && request.is_exact())?;
        kept.requests(request).find(|(_, parts)| overlap(parts, &request.parts)).map(|(name, _)| name)
    }
}

/// Whether one request could be both. No tolerance reaches zero, so the bits order the values within it.
fn overlap(a: &[Word], b: &[Word]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.bits.abs_diff(b.bits) <= a.ulps.saturating_add(b.ulps))
}

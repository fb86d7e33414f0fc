//! Hazards that pass with time.

use amdgcn_isa::RegRange;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Entry<K> {
    pub kind: K,
    pub regs: RegRange,
    /// How long it has yet to last.
    pub left: u8,
}

/// What has lately happened to which registers.
#[derive(Clone)]
pub struct Recent<K>(SmallVec<[Entry<K>; 8]>);

impl<K: Copy + PartialEq> Recent<K> {
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    pub fn entries(&self) -> &[Entry<K>] {
        &self.0
    }

    pub fn entries_mut(&mut self) -> &mut [Entry<K>] {
        &mut self.0
    }

    /// Says whether that was news.
    pub fn note(&mut self, kind: K, regs: RegRange, left: u8) -> bool {
        match self.0.iter_mut().find(|entry| (entry.kind, entry.regs) == (kind, regs)) {
            Some(entry) if entry.left >= left => return false,
            Some(entry) => entry.left = left,
            None => self.0.push(Entry { kind, regs, left }),
        }
        true
    }

    pub fn join(&mut self, other: &Self) -> bool {
        other
            .0
            .iter()
            .fold(false, |has_grown, entry| self.note(entry.kind, entry.regs, entry.left) | has_grown)
    }

    pub fn pass(&mut self, time: u8) {
        if !self.0.is_empty() {
            self.0.iter_mut().for_each(|entry| entry.left = entry.left.saturating_sub(time));
            self.0.retain(|entry| entry.left > 0);
        }
    }

    pub fn forget(&mut self, is_over: impl Fn(K) -> bool) {
        self.0.retain(|entry| !is_over(entry.kind));
    }

    /// How long the longest hazard of this kind on any of these registers has yet to last.
    pub fn left(&self, kind: K, ranges: impl IntoIterator<Item = RegRange> + Clone) -> u8 {
        let meets = |entry: &&Entry<K>| ranges.clone().into_iter().any(|range| range.overlaps(entry.regs));
        self.0
            .iter()
            .filter(|entry| entry.kind == kind)
            .filter(meets)
            .map(|entry| entry.left)
            .max()
            .unwrap_or(0)
    }
}

//! The barriers that a run has passed, and which accesses its fences have completed before them.

use super::address::Space;

/// Something about each of the two kinds of memory that the waves of a workgroup share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shared {
    pub lds: bool,
    pub global: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Barriers {
    /// By all waves together.
    pub passed: u32,
    /// What has been accessed since the last release fence, and what had been at some barrier.
    unfenced: Shared,
    unordered: Shared,
    /// Whether there has been a release fence, and whether there had been one at the first barrier.
    has_released: bool,
    releases_at_first: Option<bool>,
}

impl Barriers {
    #[inline]
    pub(super) fn note_access(&mut self, space: Space) {
        match space {
            Space::Lds => self.unfenced.lds = true,
            Space::Global | Space::Buffer(_) | Space::Texel(_) => self.unfenced.global = true,
            _ => {}
        }
    }

    /// A fence by which all lanes release their accesses to the workgroup.
    pub fn note_release(&mut self) {
        (self.unfenced, self.has_released) = (Shared::default(), true);
    }

    pub fn note_arrival(&mut self) {
        self.releases_at_first.get_or_insert(self.has_released);
        self.unordered.lds |= self.unfenced.lds;
        self.unordered.global |= self.unfenced.global;
    }

    /// Whether the first barrier counts on what was stored before the function began.
    pub fn releases_earlier_stores(&self) -> bool {
        self.releases_at_first == Some(true)
    }

    /// Where every access before a barrier was released before it.
    pub fn released(&self) -> Shared {
        Shared { lds: !self.unordered.lds, global: !self.unordered.global }
    }
}

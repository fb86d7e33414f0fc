//! The stores that helper lanes do not make.
//!
//! A compiler may hand a stored value straight to a later load, or leave the load to find what memory holds. In a
//! helper the two differ, so what it loads from there is undefined.

use rustc_hash::FxHashSet;

use crate::world::Address;

#[derive(Default)]
pub struct Withheld {
    /// Each dword, with the lane that would have written it.
    dwords: FxHashSet<(usize, Address)>,
    /// The lanes that would have written to an undefined address.
    anywhere: u64,
}

impl Withheld {
    pub fn note(&mut self, lane: usize, start: Option<Address>, bytes: u32) {
        match start {
            Some(start) => self.dwords.extend(dwords(start, bytes).map(|dword| (lane, dword))),
            None => self.anywhere |= 1 << lane,
        }
    }

    #[inline]
    pub fn may_reach(&self, lane: usize, start: Address, bytes: u32) -> bool {
        self.anywhere >> lane & 1 == 1
            || !self.dwords.is_empty()
                && dwords(start, bytes).any(|dword| self.dwords.contains(&(lane, dword)))
    }
}

fn dwords(start: Address, bytes: u32) -> impl Iterator<Item = Address> {
    (start.offset & !3..start.offset + u64::from(bytes))
        .step_by(4)
        .map(move |offset| Address { offset, ..start })
}

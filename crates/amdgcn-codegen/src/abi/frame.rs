//! Where a function's stack slots lie in each lane's scratch memory.

use amdgcn_ir::{Error, Function, SlotLayout, StackSlot};
use serde::{Deserialize, Serialize};

use super::uses::Uses;

const MAX_BYTES: u32 = 1 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// The address of each slot, by its number. One that the code does not name takes no room.
    addresses: Vec<u32>,
    /// A whole number of dwords. Spilled values lie after them.
    pub bytes: u32,
}

impl Frame {
    pub(super) fn new(function: &Function, uses: &Uses) -> Result<Self, Error> {
        let mut frame = Self { addresses: vec![0; function.stack_slots.len()], bytes: 0 };
        for &(slot, location) in &uses.slots {
            let SlotLayout { size, align } = function.stack_slots[slot];
            let start = u64::from(frame.bytes).next_multiple_of(align.max(4).into());
            let end = start + u64::from(size).next_multiple_of(4);
            if end > MAX_BYTES.into() {
                return Err(Error::at(location, "more than 1 GiB of private memory is not supported"));
            }
            (frame.addresses[slot.index()], frame.bytes) = (start as u32, end as u32);
        }
        Ok(frame)
    }

    pub fn address(&self, slot: StackSlot) -> u32 {
        self.addresses[slot.index()]
    }
}

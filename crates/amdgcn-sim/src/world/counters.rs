//! The ordered counters and the streamout registers. They are kept beyond the end of GDS.
//!
//! One wave shows no order, so what an ordered count tells the other waves is only recorded.

use super::address::Address;
use super::memory::Memory;
use super::word::Word;
use crate::math::{AtomicOp, MAX_LANES, lanes};

const ORDERED_COUNTERS: u32 = 0x1_0000;
const ORDERED_SIGNALS: u32 = 0x2_0000;
const GS_REGISTERS: u32 = 0x3_0000;
/// The registers from this one on have 64 bits.
const FIRST_WIDE_GS_REGISTER: u32 = 8;

/// The fields of `ds_ordered_count`.
pub struct OrderedCount {
    pub index: u32,
    pub dwords: usize,
    pub swaps: bool,
    /// The release and done bits, and above them the stage.
    pub signal: u32,
    pub m0: Word,
}

impl Memory {
    /// Returns what each lane gets.
    pub fn ordered_count(
        &mut self,
        count: &OrderedCount,
        exec: u64,
        data: impl Fn(usize) -> Word,
    ) -> [Word; MAX_LANES] {
        let mut results = [Word::UNKNOWN; MAX_LANES];
        let op = if count.swaps { AtomicOp::Swap } else { AtomicOp::Add };
        for (index, lane) in (count.index..).zip(lanes(exec).take(count.dwords)) {
            self.store(lane, Address::gds(ORDERED_SIGNALS + 4 * count.signal), count.m0);
            results[lane] =
                self.atomic(lane, Address::gds(ORDERED_COUNTERS + 4 * index), op, &[data(lane)], &[])[0];
        }
        results
    }

    /// The first active lane's update of a streamout register. Returns the old value.
    pub fn update_gs_register(&mut self, lane: usize, offset: u16, subtracts: bool, data: Word) -> [Word; 2] {
        let (number, op) = (u32::from(offset) / 4, if subtracts { AtomicOp::Sub } else { AtomicOp::Add });
        let is_wide = number >= FIRST_WIDE_GS_REGISTER;
        let data = &[data, Word::ZERO][..1 + usize::from(is_wide)];
        let [low, high] = self.atomic(lane, Address::gds(GS_REGISTERS + 8 * number), op, data, &[]);
        [low, if is_wide { high } else { Word::UNKNOWN }]
    }
}

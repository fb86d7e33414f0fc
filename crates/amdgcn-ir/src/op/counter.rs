//! The counters of the data shares, which a wave updates once for all its lanes.

use serde::{Deserialize, Serialize};

/// An update of a counter. The result is its old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CounterOp {
    /// `[uniform I32 address] -> I32`: adds the number of active lanes (`ds.append`), or subtracts it (`ds.consume`).
    Append {
        /// Subtracts.
        consumes: bool,
        /// The address is in GDS, and not in LDS.
        gds: bool,
    },
    /// `[uniform I32 for M0, I32 data] -> I32`: `ds.ordered.add` and `ds.ordered.swap`, which waves run in the order
    /// of their launch. Only the first [`OrderedCount::dwords`] active lanes take part.
    Ordered(OrderedCount),
    /// `[I32 data] -> I32 or I64`: adds the first active lane's data to one of GFX11's streamout registers.
    GsRegister {
        /// Four times the register's number.
        offset: u16,
        /// Subtracts.
        subtracts: bool,
    },
}

/// The fields of `ds_ordered_count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OrderedCount {
    /// The counter, below 64.
    pub index: u8,
    /// 1 to 4 from GFX10 on. Earlier chips have no such field, and take 0 for one dword.
    pub dwords: u8,
    /// Swaps, and does not add.
    pub swaps: bool,
    /// Lets the next wave have its turn.
    pub releases: bool,
    /// The wave's last ordered operation.
    pub is_done: bool,
}

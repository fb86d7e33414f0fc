//! The spiller: makes the values of one file fit its registers.
//!
//! Some values are chosen to *live in memory*. Each is stored right after its definition and holds no
//! register between blocks. Within a block it is reloaded when needed, and stays while there is room.
//! A constant needs no memory: it is made again.

mod choose;
mod crowd;
mod rewrite;
mod slots;
mod storage;
mod uses;

use smallvec::SmallVec;

pub use crowd::disperse;
pub use storage::{spill_to_lanes, spill_to_scratch};

use super::bank::Bank;
use super::liveness::Liveness;
use crate::mir::{Function, Inst, Value, Values};

/// The register that carries a value from one slot to another.
const COURIER: usize = 1;

/// The different values of the bank that an instruction reads, if they are `wanted`.
#[inline]
fn distinct_sources(
    inst: &Inst,
    values: &Values,
    bank: &Bank,
    wanted: impl Fn(Value) -> bool,
) -> SmallVec<[Value; 16]> {
    let mut sources = SmallVec::new();
    values
        .in_file(&inst.srcs, bank.file)
        .filter(|&value| wanted(value))
        .for_each(|value| sources.push(value));
    sources.sort_unstable();
    sources.dedup();
    sources
}

/// Whether the bank is plainly larger than [`least_registers`].
pub fn is_ample(bank: &Bank, liveness: &Liveness) -> bool {
    most_for_one_inst(liveness) <= bank.size
}

/// A bound on what one instruction needs beside the values that live past it.
fn most_for_one_inst(liveness: &Liveness) -> usize {
    2 * liveness.widest + 3 + COURIER
}

/// The registers that the function needs if every value lives in memory.
pub fn least_registers(function: &Function, bank: &Bank) -> usize {
    let insts = function.blocks.iter().flat_map(|block| &block.insts);
    let needs = insts.map(|inst| {
        distinct_sources(inst, &function.values, bank, |_| true).len() + bank.headroom(inst, &function.values)
    });
    needs.max().unwrap_or(0) + COURIER
}

/// Spills until the bank, of at least [`least_registers`], is enough. Returns the number of slots,
/// with those that were `taken` before.
pub fn spill(function: &mut Function, bank: &Bank, liveness: &mut Liveness, taken: u32) -> u32 {
    let _span = tracing::debug_span!("spill").entered();
    let uses = uses::Uses::new(function, bank.file, liveness);
    let in_memory = choose::choose(function, bank, liveness, &uses);
    rewrite::rewrite(function, bank, liveness, &uses, &in_memory, taken)
}

//! The spiller: lowers the register pressure of one file to the size of its pool.
//!
//! It is the algorithm of Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form
//! Programs", 2009, as in ACO's `spill` and NAK's `spill_values`. It splits live ranges: a value leaves
//! its register when the pressure demands, and is reloaded under a new name when it is next read.
//! A constant is rematerialised, and a phi may live in memory.
//!
//! 1. `min` decides what is in registers where, and repairs SSA with phis.
//! 2. `prune` drops the reloads and phis that no instruction turns out to read.
//! 3. `stores` places the one store of each value that is still reloaded.
//! 4. `slots` gives those values spill slots, coalescing each phi with its operands.
//! 5. `rewrite` inserts the instructions.

mod lower;
mod min;
mod next_use;
mod plan;
mod prune;
mod residents;
mod rewrite;
mod slots;
mod stores;

use amdgcn_ir::Context;

pub use self::lower::{lower_sgpr_spills, lower_vgpr_spills};
use super::check::check_spilling;
use super::pool::RegPool;
use crate::Error;
use crate::liveness::{Constraints, LiveIntervals, Liveness};
use crate::mir::{Function, RegFile};

/// Runs on the logical CFG: each lane stores and reloads its own value.
pub fn spill_vgprs(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    function.usage.spilled_vgprs = spill(function, RegFile::Vgpr, cx)?;
    Ok(())
}

/// Runs on the linear CFG, so the exec masks are spilled like any other value.
pub fn spill_sgprs(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    function.usage.spilled_sgprs = spill(function, RegFile::Sgpr, cx)?;
    Ok(())
}

/// Returns the number of spill slots.
fn spill(function: &mut Function, file: RegFile, cx: &Context<'_>) -> Result<u32, Error> {
    let (pool, intervals) = (RegPool::new(function, file, cx), LiveIntervals::new(function, file));
    let bound = intervals.pressure_bound().into_iter().max().unwrap_or(0) as usize;
    if bound + intervals.widest_inst + pool.alignment_gap() <= pool.size {
        return Ok(0);
    }
    let mut liveness = Liveness::from_intervals(function, intervals)?;
    let peaks = registers_by_block(function, &pool, &liveness);
    if peaks.iter().all(|&peak| peak <= pool.size) {
        return Ok(0);
    }
    let before = cx.options.check_allocation.then(|| function.clone());
    let mut plan = min::plan(function, &pool, &mut liveness, &peaks);
    let stored = prune::prune(function, &mut plan);
    let stores = stores::place(function, &liveness, &plan, &stored);
    let slots = slots::assign(&mut liveness, &plan, &stores);
    rewrite::rewrite(function, &liveness, &plan, &stores, &slots);
    if let Some(before) = before {
        check_spilling(&before, function, file).map_err(|fault| Error::internal("spilling", fault))?;
    }
    Ok(slots.count)
}

/// By block: with this many registers its assignment is sure to succeed.
fn registers_by_block(function: &Function, pool: &RegPool, liveness: &Liveness) -> Vec<usize> {
    let pressure = liveness.pressure();
    let blocks = function.blocks.iter().enumerate().map(|(id, block)| {
        let insts = block.insts.iter().zip(liveness.block_start(id) + 1..);
        let needs = insts.map(|(inst, position)| match liveness.constraints(position) {
            Constraints::Unused => pressure[position as usize] as usize,
            _ => pressure[position as usize] as usize + pool.headroom(inst, &function.values),
        });
        needs.max().unwrap_or(0)
    });
    blocks.collect()
}

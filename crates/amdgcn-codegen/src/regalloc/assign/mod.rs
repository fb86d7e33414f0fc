//! Gives every value of one register file a register.
//!
//! One walk in dominance order colours the SSA values as they are defined, with live-range splitting
//! where a tuple needs room: the tree scan of Colombet et al., "Graph-Coloring and Treescan Register
//! Allocation Using Repairing", 2011. Values are scalars and contiguity is a constraint of the operand,
//! as in NAK's `assign_regs`; ACO's counterpart is `register_allocation`. After spilling, the walk fails
//! only if a single instruction needs more registers than the function may use.

mod assigner;
mod assignment;
mod edges;
mod hints;
mod in_flight;
mod operands;
mod parallel_copy;
mod parity;
mod reg_map;
mod reg_set;
mod walk;

use amdgcn_ir::Context;
use amdgcn_isa::{Mods, Target};

use self::assigner::Assigner;
use self::assignment::Assignment;
use self::hints::Hints;
use self::in_flight::LoadsInFlight;
use self::parity::ParityHints;
use self::reg_map::{AvailableCopies, RegMap};
use super::check::check_assignment;
use super::pool::RegPool;
use crate::Error;
use crate::limits::RegisterLimit;
use crate::liveness::{Liveness, Position};
use crate::mir::{Function, Inst, Op, RegFile};

/// How many registers beyond the peak pressure may be used to avoid copies.
const SLACK: usize = 8;

pub fn assign_vgprs(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    function.vgprs = assign(function, RegFile::Vgpr, cx)?;
    Ok(())
}

/// They sit above the ordinary VGPRs, whose inactive lanes belong to other values. They are never spilled.
pub fn assign_wwm_vgprs(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    if function.values.has_any(RegFile::WholeWave) {
        function.vgprs = assign(function, RegFile::WholeWave, cx)?;
    }
    Ok(())
}

pub fn assign_sgprs(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    function.sgprs = assign(function, RegFile::Sgpr, cx)?;
    Ok(())
}

/// Makes all operands of `file` physical, and returns one more than the highest register in use.
fn assign(function: &mut Function, file: RegFile, cx: &Context<'_>) -> Result<u16, Error> {
    let pool = RegPool::new(function, file, cx);
    let before = cx.options.check_allocation.then(|| function.clone());
    let first_new = function.blocks.len();
    let used = assign_in_place(function, pool, cx)?;
    if let Some(before) = before {
        check_assignment(&before, function, &pool)
            .map_err(|fault| Error::internal("register assignment", fault))?;
    }
    for block in &mut function.blocks {
        block.phis.retain(|phi| phi.def.file().is_some_and(|other| other != file));
    }
    edges::place_new_blocks(function, first_new);
    Ok((pool.first + used) as u16)
}

/// Leaves the phis and the order of the blocks as they are, so that the checker can compare.
/// Returns how many of the pool's registers are in use.
pub(super) fn assign_in_place(
    function: &mut Function,
    pool: RegPool,
    cx: &Context<'_>,
) -> Result<usize, Error> {
    let (file, limit) = (pool.file, RegisterLimit::of(&function.info, pool.file, cx));
    let mut liveness = Liveness::new(function, file)?;
    let peak = liveness.pressure().into_iter().max().unwrap_or(0) as usize;
    let pairs = file == RegFile::Vgpr && cx.target.has_vopd() && cx.options.optimize;
    let mut assigner = Assigner {
        pool,
        values: &function.values,
        hints: Hints::new(function, &pool, &mut liveness),
        parity: pairs.then(|| ParityHints::new(function, &mut liveness, cx.target)),
        peak,
        liveness: &mut liveness,
        reg_map: RegMap::new(function.values.count(file), file),
        available: AvailableCopies::new(file),
        in_flight: LoadsInFlight::new(),
        position: 0,
        soft_limit: soft_limit(peak, file, cx.target).min(pool.size),
        assignment: Assignment::new(),
    };
    let fits = function.blocks.iter_mut().enumerate().all(|(id, it)| assigner.assign_block(id, it).is_some());
    let Assigner { mut assignment, position, .. } = assigner;
    if !fits {
        return Err(limit.exceeded_by(culprit(function, file, &liveness, position, cx.target)));
    }
    edges::resolve(function, &pool, &liveness, &mut assignment)
        .ok_or_else(|| Error::internal("register assignment", "a live value has no register on an edge"))?;
    if assignment.used > pool.max_size {
        return Err(limit.exceeded_by("the live values and the copies between them"));
    }
    Ok(assignment.used)
}

/// How many registers may be used to avoid a copy: a few more than the peak, if that costs no wave.
fn soft_limit(peak: usize, file: RegFile, target: Target) -> usize {
    match file {
        RegFile::Sgpr => peak + SLACK,
        RegFile::Vgpr => {
            let same_waves = target.max_vgprs_for_waves(target.occupancy(0, peak.min(256) as u16));
            (peak + SLACK).min(same_waves.into()).max(peak)
        }
        RegFile::WholeWave => peak,
    }
}

/// What did not fit at `position`, for the error.
fn culprit(
    function: &Function,
    file: RegFile,
    liveness: &Liveness,
    position: Position,
    target: Target,
) -> String {
    let block = liveness.block_at(position);
    let index = (position - liveness.block_start(block)).checked_sub(1);
    // A reload stands for the instruction that reads it.
    let is_reload = |inst: &&Inst| inst.op == Op::Reload || inst.constant().is_some();
    let inst = index
        .and_then(|index| function.blocks[block].insts.iter().skip(index as usize).find(|it| !is_reload(it)));
    match inst.map(|inst| (inst.op, inst.mods)) {
        _ if file == RegFile::WholeWave => "the whole-wave values, beside the ordinary ones,".into(),
        Some((Op::Entry, _)) => "the arguments".into(),
        Some((Op::Return, _)) => "the returned values".into(),
        Some((_, Mods::Image(mods))) => format!("the operands of one {}", mods.base),
        Some((Op::Machine(opcode), _)) => format!("the operands of one {}", opcode.name(target)),
        _ => "the live values".into(),
    }
}

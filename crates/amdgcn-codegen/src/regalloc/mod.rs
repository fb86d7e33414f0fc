//! The register allocator, for one register file at a time.
//!
//! It works on SSA: first the spiller makes the values fit, and then one walk gives each a register,
//! moving others out of the way where a tuple needs room. That walk cannot fail.

mod assign;
mod bank;
mod check;
mod edges;
mod hints;
mod liveness;
mod parallel_copy;
mod place;
mod pressure;
mod search;
mod slots;
mod spill;
mod vcc;

use amdgcn_isa::Target;

pub use spill::{spill_to_lanes, spill_to_scratch};
pub use vcc::claim_vcc;

use crate::Error;
use crate::mir::{File, Function};
use bank::Bank;
use liveness::Liveness;

/// The registers of one file that an allocation may use.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub file: File,
    /// The number of the first; it is even where tuples must be aligned.
    pub first: usize,
    /// With more values than this many hold, some are spilled.
    pub wished: usize,
    /// An instruction that needs more than that gets up to this many.
    pub limit: usize,
    pub optimize: bool,
    pub check: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// `Op::Spill` and `Op::Reload` number their slots below `spill_slots`.
    Allocated { registers: usize, spill_slots: u32 },
    /// It takes this many registers at least.
    Needs(usize),
}

/// Makes all operands of one file physical.
pub fn allocate(function: &mut Function, request: Request, target: Target) -> Result<Outcome, Error> {
    let Request { file, first, wished, limit, optimize, check } = request;
    let _span = tracing::debug_span!("allocate", ?file).entered();
    // The SGPR bank keeps one more register for cycles of copies.
    let spare = usize::from(file == File::Sgpr);
    let mut bank = Bank::new(file, first, wished.min(limit).saturating_sub(spare), &target);
    let (mut liveness, mut spill_slots) = spill::disperse(function, file);
    let mut peak = liveness.peak();
    let sufficient = pressure::sufficient(function, &bank, &mut liveness, peak);
    if sufficient > bank.size {
        // A spill would lose the inactive lanes.
        let least = match file {
            File::WholeWave => sufficient,
            _ if spill::is_ample(&bank, &liveness) => bank.size,
            _ => spill::least_registers(function, &bank),
        };
        if least + spare > limit {
            return Ok(Outcome::Needs(least + spare));
        }
        bank.size = bank.size.max(least);
        if sufficient > bank.size {
            spill_slots = spill::spill(function, &bank, &mut liveness, spill_slots);
            liveness = Liveness::new(function, file);
            peak = liveness.peak();
        }
    }
    let before = check.then(|| function.clone());
    let first_new = function.blocks.len();
    let stuck = || {
        Error::internal("register allocation", format!("{file:?} values do not fit {} registers", bank.size))
    };
    let bound = free_bound(peak, file, target);
    let searched =
        (optimize && file == File::Vgpr).then(|| search::assign(function, &bank, &liveness, bound));
    let registers = searched.flatten().or_else(|| {
        let mut assignment = assign::assign(function, bank, &mut liveness, bound)?;
        edges::resolve(function, &bank, &liveness, &mut assignment)?;
        Some(assignment.used)
    });
    let registers = registers.ok_or_else(stuck)?;
    if let Some(before) = before {
        check::check(&before, function, &bank)
            .map_err(|fault| Error::internal("register allocation", fault))?;
    }
    for block in &mut function.blocks {
        block.phis.retain(|phi| phi.def.file().is_some_and(|other| other != file));
    }
    edges::place_new_blocks(function, first_new);
    Ok(Outcome::Allocated { registers, spill_slots })
}

/// How many registers the assignment may use to avoid a copy: a few more than it must, if that costs no wave.
fn free_bound(peak: usize, file: File, target: Target) -> usize {
    match file {
        File::Sgpr => peak + 8,
        File::Vgpr => {
            (peak + 8).min(target.max_vgprs_for_waves(target.occupancy(0, peak as u16)).into()).max(peak)
        }
        File::WholeWave => peak,
    }
}

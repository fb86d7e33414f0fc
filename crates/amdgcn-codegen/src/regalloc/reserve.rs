//! Keeps VGPRs free for the whole-wave values and for the lanes that will hold spilled SGPRs.
//!
//! Both are allocated after the ordinary VGPRs, on a CFG that does not exist yet, so this pass takes
//! upper bounds from the live intervals. They matter only to a function that fills the register file:
//! the registers that are really used come right after the ordinary ones.
//! LLVM's counterpart is `SILowerSGPRSpills::determineRegsForWWMAllocation`.

use amdgcn_ir::Context;

use super::pool::RegPool;
use crate::limits::RegisterLimit;
use crate::liveness::{Constraints, LiveIntervals, LoopRanges};
use crate::mir::{Function, Op, RegFile, Test};

/// The ordinary values keep this many VGPRs, or half of a smaller file, however many SGPRs are live.
const LEAST_ORDINARY: usize = 32;

/// The scratch descriptor and an offset into it.
const SCRATCH_SGPRS: usize = 5;

pub fn reserve_vgprs(function: &mut Function, cx: &Context<'_>) {
    let all = usize::from(RegisterLimit::of(&function.info, RegFile::Vgpr, cx).target);
    let whole_wave = whole_wave_vgprs(function, cx).min(all);
    let rest = all - whole_wave;
    let spill_vgprs = sgpr_spill_vgprs(function, cx).min(rest - LEAST_ORDINARY.min(rest.div_ceil(2)));
    function.reserved_vgprs = (whole_wave + spill_vgprs) as u16;
}

fn whole_wave_vgprs(function: &Function, cx: &Context<'_>) -> usize {
    if !function.values.has_any(RegFile::WholeWave) {
        return 0;
    }
    let alignment = usize::from(cx.target.needs_aligned_vgprs());
    registers_needed(function, RegFile::WholeWave, cx) + alignment
}

fn sgpr_spill_vgprs(function: &Function, cx: &Context<'_>) -> usize {
    let mask = usize::from(cx.target.mask_dwords());
    // The mask of the live lanes, `exec` outside a region, and two steps of mask arithmetic.
    let sgprs = registers_needed(function, RegFile::Sgpr, cx)
        + control_flow_sgprs(function, mask)
        + 4 * mask
        + SCRATCH_SGPRS;
    if sgprs <= RegPool::new(function, RegFile::Sgpr, cx).size {
        return 0;
    }
    // A spilled value keeps its lane while it is in a register too, so all may need one.
    sgprs.div_ceil(cx.target.wave_size().lanes() as usize)
}

/// With this many registers, no value of `file` is spilled.
fn registers_needed(function: &Function, file: RegFile, cx: &Context<'_>) -> usize {
    let (pool, intervals) = (RegPool::new(function, file, cx), LiveIntervals::new(function, file));
    let pressure = intervals.pressure_bound();
    let mut needed = pressure.iter().copied().max().unwrap_or(0) as usize;
    for (id, block) in function.blocks.iter().enumerate() {
        for (inst, position) in block.insts.iter().zip(intervals.block_start(id) + 1..) {
            let live = pressure[position as usize] as usize;
            if inst.waterfall != 0 && file == RegFile::Sgpr {
                // The loop reads these sources into SGPRs, loads the descriptors that they point at, and has three masks.
                let loaded = inst.descriptor_loads.iter().flatten().map(|load| usize::from(load.dwords) + 3);
                let sources: usize = inst.srcs.iter().map(|src| src.width()).chain(loaded).sum();
                needed = needed.max(live + sources + 6 + pool.headroom(inst, &function.values));
            } else if intervals.constraints(position) != Constraints::Unused
                && live + intervals.widest_inst + pool.alignment_gap() > needed
            {
                needed = needed.max(live + pool.headroom(inst, &function.values));
            }
        }
    }
    needed
}

/// The most SGPRs that `insert-exec-mask` keeps for the blocks at which lanes wait: for each, a saved
/// `exec`, a condition, and what its scalar phis have received.
fn control_flow_sgprs(function: &Function, mask: usize) -> usize {
    let mut terminators = function.blocks.iter().filter_map(|block| block.insts.last());
    if !terminators.any(|inst| inst.op == Op::Branch(Test::DivergentMask)) {
        return 0;
    }
    let loops = LoopRanges::new(function);
    let mut changes = vec![0isize; function.blocks.len()];
    for (id, (block, preds)) in function.blocks.iter().zip(function.predecessors()).enumerate() {
        let Some(first) = preds.first().map(|&pred| pred as usize).filter(|&pred| pred < id) else {
            continue;
        };
        let left = loops.around(first).take_while(|around| !around.contains(id)).last();
        let phis = block.phis.iter().filter(|phi| phi.def.is_in(RegFile::Sgpr));
        let sgprs = 2 * mask + phis.map(|phi| phi.def.width()).sum::<usize>();
        changes[left.map_or(first, |left| left.header)] += sgprs as isize;
        changes[id] -= sgprs as isize;
    }
    let held = changes.iter().scan(0, |held, change| {
        *held += change;
        Some(*held)
    });
    held.max().unwrap_or(0) as usize
}

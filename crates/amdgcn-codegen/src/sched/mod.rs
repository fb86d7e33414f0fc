//! The instruction scheduler. It orders each block on its own, before registers are allocated.
//!
//! Three steps share one dependence graph, and each starts from the order of the one before:
//!
//! 1. `sink` lowers the register pressure, which then decides how many waves the function has.
//! 2. `hoist` issues loads early and in clauses, within the registers of those waves. If loads lack
//!    registers it tries again with fewer waves, and `budget` says which order wins.
//! 3. `list` interleaves the arithmetic by its latencies, within the registers that are needed anyway.
//!
//! LLVM's counterpart is `GCNScheduleDAGMILive`.

mod budget;
mod clock;
mod graph;
mod hoist;
mod list;
mod pressure;
mod sink;
mod timing;

use amdgcn_ir::Context;
use amdgcn_isa::Generation;

use self::budget::{Budget, frequency, is_worth_the_waves};
use self::graph::{Graph, NodeId, PerFile, SGPRS, VGPRS};
use self::hoist::Hoister;
use self::list::ListScheduler;
use self::pressure::Pressure;
use self::sink::Sinker;
use crate::liveness::LiveIntervals;
use crate::mir::{Function, Inst, Op, RegFile};
use crate::{Error, Live};

/// Chains of arithmetic overlap only if each has a register. A function that needs fewer than this may take them.
const VGPRS_TO_INTERLEAVE: i32 = 8;

/// The nodes of all blocks in some order, each block in the range that it has in the graph.
struct Schedule {
    order: Vec<NodeId>,
    peaks: PerFile,
}

pub fn schedule(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let (graph, budget) = (Graph::new(function, cx.target)?, Budget::new(function, cx));
    let mut pressure = Pressure::new(&graph);
    let sunk = sink(&graph, &mut pressure, &budget);
    let hoisted = hoist(&graph, &mut pressure, &budget, &sunk);
    // Before GFX10 an ALU result is ready when the wave next issues.
    let order = match cx.target.generation() < Generation::Gfx10 {
        true => hoisted.order,
        false => interleave(&graph, &mut pressure, &budget, &hoisted),
    };
    for (block, nodes) in function.blocks.iter_mut().zip(&graph.blocks) {
        let order = &order[nodes.nodes.clone()];
        if !order.is_sorted() {
            let mut insts = Vec::with_capacity(block.insts.len());
            for index in order.iter().flat_map(|&node| graph[node].insts.clone()) {
                insts.push(std::mem::replace(
                    &mut block.insts[index as usize],
                    Inst::new(Op::SchedBarrier, &[], &[]),
                ));
            }
            block.insts = insts;
        }
    }
    Ok(())
}

fn sink(graph: &Graph, pressure: &mut Pressure, budget: &Budget) -> Schedule {
    let source: Vec<NodeId> = (0..graph.nodes.len() as NodeId).collect();
    let (mut sinker, mut order, mut peaks) = (Sinker::new(graph), Vec::with_capacity(source.len()), [0; 2]);
    for block in &graph.blocks {
        let before = pressure.start(graph, block, &source[block.nodes.clone()]);
        sinker.order_block(block, budget.for_waves(budget.waves(before))[SGPRS] - before[SGPRS], &mut order);
        let after = pressure.start(graph, block, &order[block.nodes.clone()]);
        peaks = [SGPRS, VGPRS].map(|file| peaks[file].max(after[file]));
    }
    Schedule { order, peaks }
}

fn hoist(graph: &Graph, pressure: &mut Pressure, budget: &Budget, old: &Schedule) -> Schedule {
    let mut attempt = |waves: u16| {
        let mut hoister = Hoister::new(graph, pressure, old.peaks, budget.at_least(old.peaks, waves));
        let mut cycles = 0;
        for block in &graph.blocks {
            let start = hoister.clock.now;
            hoister.order_block(block, &old.order[block.nodes.clone()]);
            cycles += frequency(block) * u64::from(hoister.clock.now - start);
        }
        (Schedule { order: hoister.order, peaks: hoister.peaks }, cycles, hoister.lacked_vgprs)
    };
    let waves = budget.waves(old.peaks);
    let (narrow, narrow_cycles, lacked_vgprs) = attempt(waves);
    // A little more than half.
    let fewer = waves * 9 / 16;
    if !lacked_vgprs || budget.for_waves(fewer)[VGPRS] <= narrow.peaks[VGPRS] {
        return narrow;
    }
    let (wide, wide_cycles, _) = attempt(fewer);
    let scores = [(narrow_cycles, waves), (wide_cycles, budget.waves(wide.peaks))];
    if is_worth_the_waves(scores) { wide } else { narrow }
}

fn interleave(graph: &Graph, pressure: &mut Pressure, budget: &Budget, old: &Schedule) -> Vec<NodeId> {
    let most = budget.at_least(old.peaks, budget.waves(old.peaks));
    let vgprs = old.peaks[VGPRS].max(VGPRS_TO_INTERLEAVE).min(most[VGPRS]);
    let mut scheduler = ListScheduler::new(graph, pressure, [most[SGPRS], vgprs]);
    graph.blocks.iter().for_each(|block| scheduler.order_block(block, &old.order[block.nodes.clone()]));
    scheduler.order
}

/// The live values after each instruction, by their live intervals.
pub fn register_pressure(function: &Function) -> Vec<Live> {
    let intervals = [RegFile::Sgpr, RegFile::Vgpr].map(|file| LiveIntervals::new(function, file));
    let pressure = intervals.each_ref().map(LiveIntervals::pressure_bound);
    let mut live = Vec::new();
    for (id, block) in function.blocks.iter().enumerate() {
        for (inst, next) in block.insts.iter().zip(intervals[VGPRS].block_start(id) as usize + 2..) {
            let [sgprs, vgprs] = pressure.each_ref().map(|it| it[next].min(u16::MAX.into()) as u16);
            live.push(Live { sgprs, vgprs, is_image: inst.image_call.is_some() });
        }
    }
    live
}

//! The scheduler: issues loads early and together, within the registers of the function's occupancy.
//!
//! Apart from [`sink`] it only moves instructions up, within their block, so all that may not move keeps its order.

mod graph;
mod hoist;
mod prepare;
mod sink;

use amdgcn_ir::Context;
use amdgcn_isa::{Format, Mods, Target};

use crate::Live;
use crate::limits::Limits;
use crate::mir::{Function, Inst, Lanes, Motion, Op};
use graph::{Graph, SGPRS, VGPRS};
use hoist::Hoister;

/// SGPRs left free for the masks of control flow, and for the gaps between aligned tuples.
const SPARE_SGPRS: u16 = 16;
/// VGPRs left free for the gaps between tuples.
const SPARE_VGPRS: u16 = 1;

pub fn schedule(function: &mut Function, cx: &Context<'_>) {
    let target = cx.target;
    let limits = Limits::of_hardware(&function.info, target).as_wished(&function.info, target, &cx.options);
    sink::sink_results(function);
    let mut graph = Graph::new(function, target);
    let peaks = [SGPRS, VGPRS].map(|file| graph.demand[file].iter().copied().max().unwrap_or(0));
    let budget = budget(peaks, target, limits);
    let mut hoister = Hoister::new(&mut graph, peaks, budget);
    for (id, block) in function.blocks.iter_mut().enumerate() {
        let order = hoister.order_block(id);
        if !order.is_sorted() {
            let mut take = |&index: &u32| {
                std::mem::replace(&mut block.insts[index as usize], Inst::new(Op::Fence, &[], &[]))
            };
            block.insts = order.iter().map(&mut take).collect();
        }
    }
    prepare::prepare_addresses(function);
}

fn is_plain_arithmetic(inst: &Inst) -> bool {
    inst.opcode().is_some_and(|op| op.info().format == Format::Valu)
        && (inst.motion, inst.lanes) == (Motion::Free, Lanes::Any)
        && !matches!(inst.mods, Mods::Dpp(..))
        && inst.implicit_reads().is_empty()
}

/// The most live values that cost no wave.
fn budget(peaks: [i32; 2], target: Target, limits: Limits) -> [i32; 2] {
    let waves = target.occupancy(0, peaks[VGPRS].min(256) as u16);
    let vgprs = target.max_vgprs_for_waves(waves).min(limits.vgprs).saturating_sub(SPARE_VGPRS);
    let keeps_waves = |&sgprs: &u16| target.occupancy(target.declared_sgprs(sgprs, true), 0) >= waves;
    let sgprs = (0..=limits.sgprs).rfind(keeps_waves).unwrap_or(limits.sgprs).saturating_sub(SPARE_SGPRS);
    [
        i32::from(sgprs).max(peaks[SGPRS].min(limits.sgprs.into())),
        i32::from(vgprs).max(peaks[VGPRS].min(limits.vgprs.into())),
    ]
}

/// The live values after each instruction.
pub fn demand(function: &Function, target: Target) -> Vec<Live> {
    let graph = Graph::new(function, target);
    let mut demand = Vec::new();
    for (block, nodes) in function.blocks.iter().zip(graph.block_starts.windows(2)) {
        for node in nodes[0]..nodes[1] {
            let [sgprs, vgprs] =
                [SGPRS, VGPRS].map(|file| graph.demand[file][node].min(u16::MAX.into()) as u16);
            let insts = graph.nodes[node].insts.clone().map(|index| &block.insts[index as usize]);
            demand.extend(insts.map(|inst| Live { sgprs, vgprs, is_image: inst.image_call.is_some() }));
        }
    }
    demand
}

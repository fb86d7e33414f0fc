//! The scheduler: issues loads early and together, within the registers of the function's occupancy.
//!
//! It only moves instructions up, within their block, so all that may not move keeps its order.

mod graph;
mod hoist;

use amdgcn_ir::Context;
use amdgcn_isa::Target;

use crate::Live;
use crate::limits::RegisterLimit;
use crate::mir::{File, Function, Inst, Op};
use graph::{Graph, SGPRS, VGPRS};
use hoist::Hoister;

/// SGPRs left free for the masks of control flow, and for the gaps between aligned tuples.
const SPARE_SGPRS: u16 = 16;
/// VGPRs left free for the gaps between tuples.
const SPARE_VGPRS: u16 = 1;

pub fn schedule(function: &mut Function, cx: &Context<'_>) {
    let target = cx.target;
    let limits = [File::Sgpr, File::Vgpr].map(|file| RegisterLimit::of(&function.info, file, cx).target);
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
}

/// The most live values that cost no wave.
fn budget(peaks: [i32; 2], target: Target, limits: [u16; 2]) -> [i32; 2] {
    let waves = target.occupancy(0, peaks[VGPRS].min(256) as u16);
    let vgprs = target.max_vgprs_for_waves(waves).min(limits[VGPRS]).saturating_sub(SPARE_VGPRS);
    let keeps_waves = |&sgprs: &u16| target.occupancy(target.declared_sgprs(sgprs, true), 0) >= waves;
    let sgprs = (0..=limits[SGPRS]).rfind(keeps_waves).unwrap_or(limits[SGPRS]).saturating_sub(SPARE_SGPRS);
    [
        i32::from(sgprs).max(peaks[SGPRS].min(limits[SGPRS].into())),
        i32::from(vgprs).max(peaks[VGPRS].min(limits[VGPRS].into())),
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

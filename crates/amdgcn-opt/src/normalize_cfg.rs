//! Gives a function one exit, and each loop one preheader and one latch.
//!
//! A preheader ends in a jump. A latch may branch, but is in no inner loop. LLVM's counterparts are
//! `AMDGPUUnifyDivergentExitNodes` and `LoopSimplify`.

use amdgcn_ir::analysis::CfgInfo;
use amdgcn_ir::{Block, Context, Error, Function, Terminator, Value};
use smallvec::SmallVec;

/// Runs the pass.
pub fn normalize_cfg(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if function.block_count() == 1 {
        return Ok(());
    }
    avoid_unreachable(function);
    function.sort_blocks();
    unify_exits(function);
    if function.has_cycles() {
        let cfg = CfgInfo::of_function(function)?;
        for &header in cfg.order().iter().filter(|&&block| cfg.is_header(block)) {
            normalize_loop(function, &cfg, header);
        }
        if function.block_count() != cfg.block_count() {
            function.sort_blocks();
        }
    }
    Ok(())
}

/// No lane takes an edge to a block that does nothing and ends in `unreachable`.
fn avoid_unreachable(function: &mut Function) {
    for block in function.blocks().rev() {
        let does_nothing =
            || function.insts(block).iter().all(|&inst| function.op(inst).effects().is_removable());
        if *function.terminator(block) != Terminator::Unreachable || !does_nothing() {
            continue;
        }
        while let Some(&pred) = function.preds(block).last() {
            let other = function.succs(pred).iter().copied().find(|&succ| succ != block);
            function.set_terminator(pred, other.map_or(Terminator::Unreachable, Terminator::Jump));
        }
    }
}

fn unify_exits(function: &mut Function) {
    let exits: Vec<Block> = function.blocks().filter(|&block| function.succs(block).is_empty()).collect();
    if exits.len() < 2 {
        return;
    }
    let returned: Vec<Option<Vec<Value>>> =
        exits.iter().map(|&exit| returned_values(function, exit)).collect();
    let unified = function.add_block();
    for &exit in &exits {
        function.set_terminator(exit, Terminator::Jump(unified));
    }
    let Some(first) = returned.iter().flatten().next() else { return };
    let mut results = Vec::with_capacity(first.len());
    for (lane, &value) in first.iter().enumerate() {
        let undef = function.undef(function.ty(value));
        let inputs: Vec<Value> =
            returned.iter().map(|values| values.as_ref().map_or(undef, |v| v[lane])).collect();
        results.push(function.join_values(unified, function.ty(value), &inputs));
    }
    function.set_terminator(unified, Terminator::Return(results));
}

fn returned_values(function: &Function, exit: Block) -> Option<Vec<Value>> {
    match function.terminator(exit) {
        Terminator::Return(values) => Some(values.clone()),
        _ => None,
    }
}

fn normalize_loop(function: &mut Function, cfg: &CfgInfo, header: Block) {
    let (mut latches, mut entries): (SmallVec<[Block; 2]>, SmallVec<[Block; 2]>) =
        cfg.preds(header).iter().copied().partition(|&pred| cfg.is_back_edge(pred, header));
    if !matches!(entries[..], [only] if cfg.succs(only).len() == 1) {
        funnel(function, &mut entries, header);
    }
    if !matches!(latches[..], [only] if cfg.innermost_loop(only) == Some(header)) {
        funnel(function, &mut latches, header);
    }
}

/// Leads the edges from `sources` to `target` through one new block.
fn funnel(function: &mut Function, sources: &mut [Block], target: Block) {
    sources.sort_unstable();
    // The last edge is the cheapest to take away.
    let preds = function.preds(target).iter().copied().enumerate().rev();
    let (edges, sources): (Vec<usize>, Vec<Block>) =
        preds.filter(|(_, pred)| sources.binary_search(pred).is_ok()).unzip();
    let phis = function.phis(target).to_vec();
    let inputs_of = |&phi| edges.iter().map(|&edge| function.operands(phi)[edge]).collect();
    let inputs: Vec<Vec<Value>> = phis.iter().map(inputs_of).collect();
    let middle = function.add_block();
    for &source in &sources {
        function.retarget_edge(source, target, middle);
    }
    function.set_terminator(middle, Terminator::Jump(target));
    for (&phi, inputs) in phis.iter().zip(&inputs) {
        let joined = function.join_values(middle, function.ty(inputs[0]), inputs);
        function.set_phi_input(phi, middle, joined);
    }
}

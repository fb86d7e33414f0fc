//! Makes the CFG reducible: gives each cycle that has several entries one new header.
//!
//! Every edge into an entry, from inside the cycle too, leads to that hub instead, where a phi says which entry
//! it was bound for and a chain of branches goes there. No code is copied, and each definition still dominates its
//! uses. Cycles are the strongly connected components, and those within a cycle are found with its header taken
//! out (Steensgaard, "Sequentializing program dependence graphs for irreducible programs", 1993). LLVM's
//! counterpart is `FixIrreducible`.

use amdgcn_ir::analysis::{CfgInfo, DEEPEST_LOOP, LoopError};
use amdgcn_ir::{
    Block, Builder, Context, Error, Function, Inst, IntPredicate, Replacements, Terminator, Type, Value,
};
use petgraph::graph::DiGraph;

/// Runs the pass.
pub fn fix_irreducible(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if !function.has_cycles() || !matches!(CfgInfo::new(function), Err(LoopError::Irreducible(_))) {
        return Ok(());
    }
    let mut replacements = Replacements::default();
    // Each region is sorted, and comes with the number of loops around it.
    let mut regions = vec![(function.blocks().collect::<Vec<_>>(), 0)];
    while let Some((region, depth)) = regions.pop() {
        for mut cycle in cycles(function, &region) {
            if depth == DEEPEST_LOOP {
                return Err(Error::new(LoopError::TooDeep(cycle[0]).to_string()));
            }
            let is_entry =
                |&block: &Block| function.preds(block).iter().any(|pred| cycle.binary_search(pred).is_err());
            let entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
            match entries[..] {
                [header] => cycle.retain(|&block| block != header),
                _ => add_hub(function, &entries, &mut replacements),
            }
            regions.push((cycle, depth + 1));
        }
    }
    replacements.apply(function);
    function.sort_blocks();
    Ok(())
}

/// The strongly connected components of more than one block, each sorted.
fn cycles(function: &Function, region: &[Block]) -> Vec<Vec<Block>> {
    let node = |block: &Block| region.binary_search(block).ok().map(|index| index as u32);
    let edges = region
        .iter()
        .zip(0..)
        .flat_map(|(&block, from)| function.succs(block).iter().filter_map(node).map(move |to| (from, to)));
    let components = petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges));
    let blocks = |mut nodes: Vec<petgraph::graph::NodeIndex>| {
        nodes.sort_unstable();
        nodes.into_iter().map(|node| region[node.index()]).collect()
    };
    components.into_iter().filter(|nodes| nodes.len() > 1).map(blocks).collect()
}

/// An edge into an entry, with what it gives the entry's phis.
struct Edge {
    entry: usize,
    inputs: Vec<Value>,
}

fn add_hub(function: &mut Function, entries: &[Block], replacements: &mut Replacements) {
    let hub = function.add_block();
    let (mut edges, mut old_phis) = (Vec::new(), Vec::new());
    for (entry, &block) in entries.iter().enumerate() {
        let phis = function.take_phis(block);
        // The last edge is the cheapest to take away.
        while let Some(&pred) = function.preds(block).last() {
            let position = function.preds(block).len() - 1;
            let inputs = phis.iter().map(|&phi| function.operands(phi)[position]).collect();
            redirect(function, pred, block, hub);
            edges.push(Edge { entry, inputs });
        }
        old_phis.push(phis);
    }
    let new_phis = share_phis(function, hub, &old_phis);
    let choice = function.add_phi(hub, Type::I32);
    for (position, Edge { entry, inputs }) in edges.into_iter().enumerate() {
        function.operands_mut(choice)[position] = function.constant(Type::I32, entry as u64);
        for (&phi, input) in new_phis[entry].iter().zip(inputs) {
            function.operands_mut(phi)[position] = input;
        }
    }
    for (&old, &new) in old_phis.iter().flatten().zip(new_phis.iter().flatten()) {
        replacements.insert(function.result(old), function.result(new));
    }
    dispatch(function, hub, function.result(choice), entries);
}

/// Leads the edge from `pred` to `entry` to the hub, as its last one.
fn redirect(function: &mut Function, pred: Block, entry: Block, hub: Block) {
    // The two sides of a branch need different targets.
    let from = if function.succs(pred).contains(&hub) { function.split_edge(pred, entry) } else { pred };
    function.retarget_edge(from, entry, hub);
}

/// A phi of the hub for each phi of each entry. Only one entry's are live at a time, so the entries share them.
fn share_phis(function: &mut Function, hub: Block, old_phis: &[Vec<Inst>]) -> Vec<Vec<Inst>> {
    let mut pools: Vec<(Type, Vec<Inst>)> = Vec::new();
    let of_entry = |phis: &Vec<Inst>| {
        let mut taken = vec![0; pools.len()];
        let shared = |&old: &Inst| {
            let ty = function.ty(function.result(old));
            let pool = pools.iter().position(|pool| pool.0 == ty).unwrap_or_else(|| {
                pools.push((ty, Vec::new()));
                taken.push(0);
                pools.len() - 1
            });
            if taken[pool] == pools[pool].1.len() {
                pools[pool].1.push(function.add_phi(hub, ty));
            }
            taken[pool] += 1;
            pools[pool].1[taken[pool] - 1]
        };
        phis.iter().map(shared).collect()
    };
    old_phis.iter().map(of_entry).collect()
}

/// Ends the hub with branches to the entry that `choice` numbers.
fn dispatch(function: &mut Function, hub: Block, choice: Value, entries: &[Block]) {
    let mut build = Builder::new(function, hub);
    for (index, pair) in entries.windows(2).enumerate() {
        let number = build.i32(index as u32);
        let is_chosen = build.icmp(IntPredicate::Eq, choice, number);
        let next = if index + 2 == entries.len() { pair[1] } else { build.function.add_block() };
        build.function.set_terminator(
            build.block,
            Terminator::Branch { condition: is_chosen, targets: [pair[0], next] },
        );
        build.block = next;
    }
}

//! Random cases, and a runner that fails if too few of them put a claim to the test.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::analysis::{CfgInfo, Graph};
use crate::{Block, CallingConvention, Function, Terminator, Type};

const CASES: u32 = 400;

/// Checks a property that returns whether its case was telling. At least one in `rarity` must be.
pub fn check(rarity: u32, property: impl Fn(&mut Dice) -> bool) {
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let telling = Cell::new(0);
    let run = |rolls: Vec<u32>| {
        telling.set(telling.get() + u32::from(property(&mut Dice(rolls.into_iter()))));
        Ok(())
    };
    TestRunner::new(config).run(&vec(any::<u32>(), 600), run).unwrap();
    assert!(telling.get() * rarity >= CASES, "only {} of {CASES} cases were telling", telling.get());
}

/// The random numbers of one case. Smaller ones make a simpler case.
pub struct Dice(std::vec::IntoIter<u32>);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next().unwrap_or(0) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn bits(&mut self) -> u64 {
        let random = (self.below(usize::MAX) as u64) << 32 | self.below(usize::MAX) as u64;
        let shift = self.below(64);
        self.pick(&[random >> shift, random << shift, !(random >> shift), 1 << shift, random])
    }

    /// Any graph, but that nothing leads to the entry. Short steps make the deep trees in which jumps count.
    pub fn graph(&mut self, most_nodes: usize) -> Lists {
        let count = 2 + self.below(most_nodes - 1);
        let succs = |node: usize| {
            let target = |_| match self.below(5) {
                0 => 1 + self.below(count - 1),
                _ => (node + 1 + self.below(2)).min(count - 1),
            };
            let mut succs: Vec<u32> = (0..2).map(target).map(|succ| succ as u32).collect();
            succs.dedup();
            succs
        };
        let mut lists: Vec<_> = (0..count - 1).map(succs).collect();
        lists.push(Vec::new());
        Lists(lists)
    }

    /// A graph with one exit, in which each loop has one latch, in no inner loop, and all blocks are reachable.
    pub fn reducible_graph(&mut self, most_nodes: usize) -> Lists {
        let count = 3 + self.below(most_nodes - 2) as u32;
        let mut graph = Lists((1..count).map(|next| vec![next]).chain([Vec::new()]).collect());
        for node in (0..count - 2).filter(|_| self.below(2) == 0).collect::<Vec<_>>() {
            graph.0[node as usize].push((node + 2 + self.below(3) as u32).min(count - 1));
        }
        let mut headers = Vec::new();
        for latch in 1..count - 1 {
            let header = 1 + self.below(latch as usize) as u32;
            if graph.0[latch as usize].len() == 1
                && graph.dominates(header, latch)
                && !headers.contains(&header)
            {
                graph.0[latch as usize].push(header);
                headers.push(header);
                if graph.has_latch_in_inner_loop() {
                    graph.0[latch as usize].pop();
                }
            }
        }
        graph
    }
}

/// The successors of each node.
#[derive(Debug)]
pub struct Lists(pub Vec<Vec<u32>>);

impl Graph for Lists {
    type Node = u32;

    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn successors(&self, node: u32) -> &[u32] {
        &self.0[node as usize]
    }
}

impl Lists {
    /// The nodes on the paths from `start` that do not pass `avoided`.
    pub fn reached(&self, start: u32, avoided: Option<u32>) -> Vec<u32> {
        let (mut seen, mut pending) = (Vec::new(), vec![start]);
        while let Some(node) = pending.pop() {
            if Some(node) != avoided && !seen.contains(&node) {
                seen.push(node);
                pending.extend(self.successors(node));
            }
        }
        seen
    }

    /// By the definition.
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        !self.reached(0, Some(above)).contains(&below)
    }

    fn has_latch_in_inner_loop(&self) -> bool {
        let cfg = CfgInfo::new(self).unwrap();
        let is_misplaced = |latch, to| cfg.is_back_edge(latch, to) && cfg.innermost_loop(latch) != Some(to);
        cfg.order().iter().any(|&latch| cfg.succs(latch).iter().any(|&to| is_misplaced(latch, to)))
    }

    /// A function with empty blocks and these edges. Its branches are on undef.
    pub fn function(&self) -> Function {
        let mut function = Function::new("f", CallingConvention::Compute);
        for _ in 1..self.0.len() {
            function.add_block();
        }
        let (condition, block) = (function.undef(Type::I1), |node: u32| Block::new(node as usize));
        for (succs, node) in self.0.iter().zip(0..) {
            let terminator = match succs[..] {
                [next] => Terminator::Jump(block(next)),
                [yes, no] => Terminator::Branch { condition, targets: [yes, no].map(block) },
                _ => Terminator::Return(Vec::new()),
            };
            function.set_terminator(block(node), terminator);
        }
        function
    }
}

/// A random path from the entry: each block, with the position of the edge that led to it.
pub fn path(dice: &mut Dice, function: &Function) -> Vec<(Block, usize)> {
    let next = |&(block, _): &(Block, usize)| {
        let succ = (!function.succs(block).is_empty()).then(|| dice.pick(function.succs(block)))?;
        Some((succ, function.pred_index(succ, block)?))
    };
    std::iter::successors(Some((Function::ENTRY, 0)), next).take(40).collect()
}

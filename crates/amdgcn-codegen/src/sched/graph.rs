//! The dependence graph of each block, and what each node does to the register pressure.

use std::ops::Range;

use amdgcn_isa::{Target, Unit};

use super::timing::Timing;
use crate::Error;
use crate::liveness::Liveness;
use crate::mir::{Block, ExecMode, Function, Implicit, Inst, Motion, Op, RegFile, Value, Values};

/// A count for each of the files whose pressure matters.
pub type PerFile = [i32; 2];
pub const SGPRS: usize = RegFile::Sgpr as usize;
pub const VGPRS: usize = RegFile::Vgpr as usize;

pub type NodeId = u32;

/// One instruction, or several that move as one: they pass SCC or VCC on, or share a switch of `exec`.
pub struct Node {
    /// Within the block.
    pub insts: Range<u32>,
    /// How many of its results are ever read.
    pub results: PerFile,
    pub motion: Motion,
    pub timing: Timing,
    /// The first later node that it must not sink past, apart from those that read it.
    pub fence: NodeId,
    producers: Range<u32>,
    dying_reads: Range<u32>,
}

/// A value that dies in the block that reads it, by a number that no value of another file shares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register(u32);

impl Register {
    fn of(value: Value) -> Self {
        Self(2 * value.index() as u32 + value.file() as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn file(self) -> usize {
        self.index() % 2
    }
}

pub struct BlockGraph {
    pub nodes: Range<usize>,
    /// The pressure before its first node.
    pub live_in: PerFile,
    pub loop_depth: usize,
}

#[derive(Default)]
pub struct Graph {
    /// In source order.
    pub nodes: Vec<Node>,
    pub blocks: Vec<BlockGraph>,
    /// The length of a table that [`Register::index`] indexes.
    pub register_count: usize,
    producers: Vec<NodeId>,
    dying_reads: Vec<Register>,
}

impl Graph {
    pub fn new(function: &Function, target: Target) -> Result<Self, Error> {
        let values = &function.values;
        let liveness = [Liveness::new(function, RegFile::Sgpr)?, Liveness::new(function, RegFile::Vgpr)?];
        let count: usize = function.blocks.iter().map(|block| block.insts.len()).sum();
        let graph = Self {
            nodes: Vec::with_capacity(count),
            register_count: 2 * values.count(RegFile::Sgpr).max(values.count(RegFile::Vgpr)),
            producers: Vec::with_capacity(2 * count),
            dying_reads: Vec::with_capacity(2 * count),
            ..Self::default()
        };
        let definitions =
            [RegFile::Sgpr, RegFile::Vgpr, RegFile::WholeWave].map(|file| vec![None; values.count(file)]);
        let mut builder = Builder { graph, values, target, liveness, definitions, m0: None };
        function.blocks.iter().enumerate().for_each(|(id, block)| builder.add_block(id, block));
        Ok(builder.graph)
    }

    /// The nodes that `node` reads: those of its block, and the loads of earlier ones.
    #[inline]
    pub fn producers(&self, node: NodeId) -> &[NodeId] {
        let Range { start, end } = self[node].producers;
        &self.producers[start as usize..end as usize]
    }

    /// What `node` reads and no later block does, each once.
    #[inline]
    pub fn dying_reads(&self, node: NodeId) -> &[Register] {
        let Range { start, end } = self[node].dying_reads;
        &self.dying_reads[start as usize..end as usize]
    }

    /// Those of all the nodes of a block.
    pub fn all_dying_reads(&self, block: &BlockGraph) -> &[Register] {
        let (first, last) = (&self.nodes[block.nodes.start], &self.nodes[block.nodes.end - 1]);
        &self.dying_reads[first.dying_reads.start as usize..last.dying_reads.end as usize]
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }
}

struct Builder<'a> {
    graph: Graph,
    values: &'a Values,
    target: Target,
    liveness: [Liveness; 2],
    /// By file and value.
    definitions: [Vec<Option<NodeId>>; 3],
    /// The last node of this block to set M0.
    m0: Option<NodeId>,
}

impl Builder<'_> {
    fn add_block(&mut self, id: usize, block: &Block) {
        let (first, mut start) = (self.graph.nodes.len(), 0);
        let live_in = self.liveness.each_mut().map(|liveness| {
            liveness.enter(id);
            liveness.live_in(id).len() as i32
        });
        let phis = block.phis.iter().flat_map(|phi| self.values.of(&phi.def));
        let live_in = self.add_if_read(live_in, phis.copied());
        self.m0 = None;
        for end in node_ends(&block.insts) {
            self.add_node(&block.insts, start..end, first as NodeId, id);
            start = end;
        }
        self.add_fences(&block.insts, first);
        let loop_depth = self.liveness[VGPRS].loops.around(id).count();
        self.graph.blocks.push(BlockGraph { nodes: first..self.graph.nodes.len(), live_in, loop_depth });
    }

    fn add_if_read(&self, mut counts: PerFile, defs: impl Iterator<Item = Value>) -> PerFile {
        for def in defs {
            if let Some(liveness) = self.liveness.get(def.file() as usize) {
                counts[def.file() as usize] +=
                    i32::from(!liveness.dies_at(def, liveness.interval(def).start));
            }
        }
        counts
    }

    fn add_node(&mut self, block: &[Inst], range: Range<usize>, first_node: NodeId, id: usize) {
        let (insts, node, values) = (&block[range.clone()], self.graph.nodes.len() as NodeId, self.values);
        let (first_producer, first_read) = (self.graph.producers.len(), self.graph.dying_reads.len());
        let (mut motion, mut results) = (Motion::Free, [0; 2]);
        for inst in insts {
            for &value in inst.srcs.iter().flat_map(|src| values.of(src)).filter(|it| !it.is_placeholder()) {
                let file = value.file() as usize;
                self.add_producer(self.definitions[file][value.index()], first_producer, first_node);
                if self.liveness.get(file).is_some_and(|it| it.dies_at(value, it.block_end(id)))
                    && !self.graph.dying_reads[first_read..].contains(&Register::of(value))
                {
                    self.graph.dying_reads.push(Register::of(value));
                }
            }
            if self.m0.is_some() && inst.reads_m0(self.target) {
                self.add_producer(self.m0, first_producer, first_node);
            }
            motion = motion.max(motion_of(inst));
            // It must stay behind the readers of the last setting.
            if inst.sets_m0() && self.m0.replace(node).is_some() {
                motion = motion.max(Motion::Fixed);
            }
            let defs = inst.defs.iter().flat_map(|def| values.of(def)).copied();
            defs.clone().for_each(|def| self.definitions[def.file() as usize][def.index()] = Some(node));
            results = self.add_if_read(results, defs);
        }
        let timing = |inst| Timing::of(inst, self.target);
        self.graph.nodes.push(Node {
            insts: range.start as u32..range.end as u32,
            results,
            motion,
            timing: insts[1..].iter().map(timing).fold(timing(&insts[0]), Timing::then),
            fence: node,
            producers: first_producer as u32..self.graph.producers.len() as u32,
            dying_reads: first_read as u32..self.graph.dying_reads.len() as u32,
        });
    }

    #[inline]
    fn add_producer(&mut self, producer: Option<NodeId>, first_producer: usize, first_node: NodeId) {
        // The node being added may define what it reads.
        if let Some(producer) = producer
            && let Some(node) = self.graph.nodes.get(producer as usize)
            && (producer >= first_node || node.timing.is_load)
            && !self.graph.producers[first_producer..].contains(&producer)
        {
            self.graph.producers.push(producer);
        }
    }

    fn add_fences(&mut self, block: &[Inst], first: usize) {
        let [mut barrier, mut store, mut m0] = [NodeId::MAX; 3];
        for id in (first..self.graph.nodes.len()).rev() {
            let node = &mut self.graph.nodes[id];
            let insts = &block[node.insts.start as usize..node.insts.end as usize];
            let sets_m0 = insts.iter().any(Inst::sets_m0);
            // What needs helper lanes stays, so that whole-quad mode ends as early as before.
            if node.motion <= Motion::Load
                && !sets_m0
                && insts.iter().all(|inst| inst.exec_mode == ExecMode::Any)
            {
                node.fence = if insts.iter().any(reads_memory) { barrier.min(store) } else { barrier };
                if m0 < node.fence && insts.iter().any(|inst| inst.reads_m0(self.target)) {
                    node.fence = m0;
                }
            }
            match node.motion {
                Motion::Barrier => barrier = id as NodeId,
                Motion::Store => store = id as NodeId,
                _ => {}
            }
            if sets_m0 {
                m0 = id as NodeId;
            }
        }
    }
}

/// The end of each node: wherever neither SCC nor VCC holds something that is yet to be read, and
/// no whole-quad or whole-wave region goes on, which would cost a switch of `exec` for each piece.
fn node_ends(insts: &[Inst]) -> impl Iterator<Item = usize> + use<> {
    let (mut wanted, mut later) = (Implicit::empty(), ExecMode::Any);
    let mut ends = Vec::with_capacity(insts.len());
    for (index, inst) in insts.iter().enumerate().rev() {
        if !wanted.is_empty() {
            wanted -= inst.implicit_writes();
        } else if inst.exec_mode != later || !matches!(later, ExecMode::StrictWqm | ExecMode::Wwm) {
            ends.push(index + 1);
        }
        (wanted, later) = (wanted | inst.implicit_reads(), inst.exec_mode);
    }
    ends.into_iter().rev()
}

/// Even a load that no earlier store can reach may be overwritten by a later one.
fn reads_memory(inst: &Inst) -> bool {
    inst.motion == Motion::Load
        || inst.opcode().is_some_and(|op| !matches!(op.info().unit(), Unit::Salu | Unit::Valu))
}

fn motion_of(inst: &Inst) -> Motion {
    match inst.exec_mode {
        _ if inst.op == Op::Entry || inst.is_terminator() => Motion::Barrier,
        ExecMode::Wwm => inst.motion.max(Motion::Fixed),
        _ => inst.motion,
    }
}

//! What the scheduler knows of a function: who needs what, and how many registers are in use where.
//!
//! A value counts as live from its definition to its last use in block order, or to the end of a
//! loop that uses it. That is a little more than the truth, and takes one walk.

use std::ops::Range;

use amdgcn_isa::{OpFlags, Target, Unit};

use crate::buckets::Buckets;
use crate::mir::{Block, File, Function, Implicit, Inst, Lanes, Motion, Op, Operand, Value, Values};

/// The files whose pressure counts, as indices.
pub const SGPRS: usize = File::Sgpr as usize;
pub const VGPRS: usize = File::Vgpr as usize;

/// How long a result takes to arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Latency {
    None,
    /// LDS, and interpolation parameters.
    Local,
    Scalar,
    Vector,
}

impl Latency {
    pub const fn cycles(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Local => 24,
            Self::Scalar => 40,
            Self::Vector => 300,
        }
    }
}

/// One instruction, or several that pass SCC or VCC on and so move as one.
pub struct Node {
    /// Within the block.
    pub insts: Range<u32>,
    /// Within [`Graph::operands`]: the sources, and from `defs` on the results.
    pub operands: Range<u32>,
    pub defs: u32,
    /// Within [`Graph::producers`].
    producers: Range<u32>,
    /// Whether a load is among those.
    pub reads_load: bool,
    pub motion: Motion,
    pub latency: Latency,
}

/// A value, or one setting of M0.
#[derive(Clone, Copy, Default)]
pub struct Item {
    pub file: u8,
    /// The node that defines it.
    pub def: u32,
    /// The node after which it is dead.
    pub death: u32,
    /// The uses that are still to be scheduled. A phi or a loop adds one that never is.
    pub uses: u32,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// The first node of each block, and one more entry for the end.
    pub block_starts: Vec<usize>,
    pub items: Vec<Item>,
    pub operands: Vec<u32>,
    /// The nodes that a node may have to wait for: those of its block, and loads.
    producers: Vec<u32>,
    /// For each file, the values that are live after each node.
    pub demand: [Vec<i32>; 2],
    first_items: [usize; 3],
}

/// The loops around the block being read, outermost first, and the values that must outlive them.
#[derive(Default)]
struct Loops(Vec<Loop>);

struct Loop {
    first_node: u32,
    last_block: usize,
    carried: Vec<u32>,
}

impl Graph {
    pub fn new(function: &Function, target: Target) -> Self {
        let files = [File::Sgpr, File::Vgpr, File::WholeWave];
        let (mut items, mut first_items) = (Vec::new(), [0; 3]);
        for file in files {
            first_items[file as usize] = items.len();
            items.resize(
                items.len() + function.values.count(file),
                Item { file: file as u8, ..Item::default() },
            );
        }
        let count = function.blocks.iter().map(|block| block.insts.len()).sum();
        let (nodes, operands) = (Vec::with_capacity(count), Vec::with_capacity(4 * count));
        let mut graph = Self {
            nodes,
            block_starts: vec![0],
            items,
            operands,
            producers: Vec::with_capacity(2 * count),
            demand: Default::default(),
            first_items,
        };
        graph.read_blocks(function, target);
        graph.count_demand();
        graph
    }

    fn item(&self, value: Value) -> u32 {
        (self.first_items[value.file() as usize] + value.index()) as u32
    }

    fn read_blocks(&mut self, function: &Function, target: Target) {
        let mut latches = vec![None; function.blocks.len()];
        for (id, block) in function.blocks.iter().enumerate() {
            block
                .succs
                .iter()
                .filter(|&&succ| succ as usize <= id)
                .for_each(|&header| latches[header as usize] = Some(id));
        }
        let mut loops = Loops::default();
        let mut arriving = Vec::new();
        for phi in function.blocks.iter().flat_map(|block| &block.phis) {
            arriving.extend_from_slice(&phi.incoming);
        }
        let arriving = Buckets::new(function.blocks.len(), &arriving);
        for (id, block) in function.blocks.iter().enumerate() {
            let first_node = self.nodes.len() as u32;
            loops.0.extend(latches[id].map(|last_block| Loop {
                first_node,
                last_block,
                carried: Vec::new(),
            }));
            for &value in block.phis.iter().flat_map(|phi| function.values.of(&phi.def)) {
                self.define(self.item(value), first_node.saturating_sub(1));
            }
            self.read_block(block, &function.values, &mut loops, target);
            let last_node = self.nodes.len() as u32 - 1;
            for &value in arriving[id]
                .iter()
                .flat_map(|operand| function.values.of(operand))
                .filter(|value| !value.is_placeholder())
            {
                self.note_use(self.item(value), last_node, &mut loops);
            }
            while let Some(ended) = loops.0.pop_if(|innermost| innermost.last_block == id) {
                ended.carried.into_iter().for_each(|item| self.items[item as usize].death = last_node);
            }
            self.block_starts.push(self.nodes.len());
        }
    }

    fn define(&mut self, item: u32, node: u32) {
        let item = &mut self.items[item as usize];
        (item.def, item.death) = (node, node);
    }

    fn note_use(&mut self, index: u32, node: u32, loops: &mut Loops) {
        let item = &mut self.items[index as usize];
        // A header's phis are defined just before it, but anew in each iteration.
        if let Some(around) = loops.0.iter_mut().find(|around| item.def + 1 < around.first_node)
            && item.death < around.first_node
        {
            around.carried.push(index);
            item.uses += 1;
        }
        item.uses += 1;
        item.death = node;
    }

    fn read_block(&mut self, block: &Block, values: &Values, loops: &mut Loops, target: Target) {
        let (block_start, mut m0, mut start) = (self.nodes.len() as u32, None, 0);
        for end in node_ends(&block.insts) {
            let (insts, node) = (&block.insts[start..end], self.nodes.len() as u32);
            let first = self.operands.len();
            for inst in insts {
                self.add_operands(&inst.srcs, values);
                self.operands.extend(m0.filter(|_| inst.reads_m0(target)));
            }
            let defs = self.operands.len();
            insts.iter().for_each(|inst| self.add_operands(&inst.defs, values));
            let mut motion = insts.iter().map(motion_of).max().unwrap_or_default();
            if insts[0].sets_m0() {
                let setting = self.items.len() as u32;
                self.items.push(Item { file: File::WholeWave as u8, ..Item::default() });
                self.operands.push(setting);
                motion = if m0.replace(setting).is_some() { motion.max(Motion::Fixed) } else { motion };
            }
            (defs..self.operands.len()).for_each(|index| self.define(self.operands[index], node));
            let first_producer = self.producers.len();
            let reads_load = self.note_sources(first..defs, block_start, loops);
            self.nodes.push(Node {
                insts: start as u32..end as u32,
                operands: first as u32..self.operands.len() as u32,
                defs: defs as u32,
                producers: first_producer as u32..self.producers.len() as u32,
                reads_load,
                motion,
                latency: if insts.len() == 1 { latency_of(&insts[0]) } else { Latency::None },
            });
            start = end;
        }
    }

    /// Notes the uses and the producers of the node being read, and returns whether one is a load.
    #[inline]
    fn note_sources(&mut self, sources: Range<usize>, block_start: u32, loops: &mut Loops) -> bool {
        let (node, mut previous, mut reads_load) = (self.nodes.len() as u32, u32::MAX, false);
        for index in sources {
            let item = self.operands[index];
            self.note_use(item, node, loops);
            let def = self.items[item as usize].def;
            if let Some(producer) = self.nodes.get(def as usize).filter(|_| def != previous) {
                let is_load = producer.latency != Latency::None;
                self.producers.extend((is_load || def >= block_start).then_some(def));
                (previous, reads_load) = (def, reads_load | is_load);
            }
        }
        reads_load
    }

    #[inline]
    fn add_operands(&mut self, operands: &[Operand], values: &Values) {
        for operand in operands {
            for &value in values.of(operand) {
                if !value.is_placeholder() {
                    self.operands.push(self.item(value));
                }
            }
        }
    }

    fn count_demand(&mut self) {
        self.demand = [SGPRS, VGPRS].map(|file| {
            let mut demand = vec![0; self.nodes.len()];
            for item in &self.items[self.first_items[file]..self.first_items[file + 1]] {
                demand[item.def as usize] += 1;
                demand[item.death as usize] -= 1;
            }
            (1..demand.len()).for_each(|node| demand[node] += demand[node - 1]);
            demand
        });
    }

    #[inline]
    pub fn producers(&self, node: usize) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.nodes[node].producers;
        self.producers[start as usize..end as usize].iter().map(|&producer| producer as usize)
    }
}

/// The end of each node: wherever neither SCC nor VCC holds something that is yet to be read.
fn node_ends(insts: &[Inst]) -> impl Iterator<Item = usize> + use<> {
    let mut wanted = Implicit::empty();
    let mut ends = Vec::with_capacity(insts.len());
    for (index, inst) in insts.iter().enumerate().rev() {
        if wanted.is_empty() {
            ends.push(index + 1);
        } else {
            wanted -= inst.implicit_writes();
        }
        wanted |= inst.implicit_reads();
    }
    ends.into_iter().rev()
}

fn motion_of(inst: &Inst) -> Motion {
    match inst.lanes {
        _ if inst.op == Op::Entry => Motion::Barrier,
        // A region costs a switch of `exec` for each piece that it is cut into.
        Lanes::WholeWave => inst.motion.max(Motion::Fixed),
        _ => inst.motion,
    }
}

fn latency_of(inst: &Inst) -> Latency {
    match inst
        .opcode()
        .map(|op| op.info())
        .filter(|info| !inst.defs.is_empty() && !info.has(OpFlags::SIDE_EFFECTS))
    {
        Some(info) => match info.unit() {
            Unit::Vmem => Latency::Vector,
            Unit::Smem => Latency::Scalar,
            Unit::Lds | Unit::LdsDir => Latency::Local,
            _ => Latency::None,
        },
        None => Latency::None,
    }
}

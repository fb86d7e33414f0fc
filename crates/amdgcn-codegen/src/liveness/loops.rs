//! The run of blocks that each loop takes in the layout, from its header to its latch.

use crate::mir::Function;

#[derive(Clone, Copy)]
pub struct LoopRange {
    pub header: usize,
    pub latch: usize,
    outer: Option<u32>,
}

impl LoopRange {
    pub fn contains(self, block: usize) -> bool {
        (self.header..=self.latch).contains(&block)
    }
}

pub struct LoopRanges {
    loops: Vec<LoopRange>,
    /// By block, an index into `loops`.
    innermost: Vec<Option<u32>>,
}

impl LoopRanges {
    pub fn new(function: &Function) -> Self {
        let mut loops: Vec<LoopRange> = Vec::new();
        let mut innermost = vec![None; function.blocks.len()];
        let mut current = None;
        for (id, block) in function.blocks.iter().enumerate().rev() {
            while let Some(left) = current.map(|at: u32| loops[at as usize]).filter(|it| it.header > id) {
                current = left.outer;
            }
            if let Some(&header) = block.succs.iter().find(|&&succ| succ as usize <= id) {
                let outer = current.replace(loops.len() as u32);
                loops.push(LoopRange { header: header as usize, latch: id, outer });
            }
            innermost[id] = current;
        }
        Self { loops, innermost }
    }

    /// The loops that contain `block`, innermost first.
    pub fn around(&self, block: usize) -> impl Iterator<Item = LoopRange> + '_ {
        let get = |index: Option<u32>| Some(self.loops[index? as usize]);
        std::iter::successors(get(self.innermost[block]), move |inner| get(inner.outer))
    }
}

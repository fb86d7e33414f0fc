//! Which values may differ between the active lanes of a wave.
//!
//! A value is divergent by its nature, through an operand, as a phi where lanes arrive by different
//! edges, or when it is read outside a loop that lanes leave in different iterations.

mod escape;
mod nature;

use amdgcn_ir::{Block, EntityMap, Function, Inst, Terminator, Value};

use crate::Error;
use crate::cfg::{Node, Reconvergence, Shape};
use nature::Nature;

/// How often a loop is swept again before all its phis count as divergent.
const MAX_SWEEPS: u8 = 8;

#[derive(Clone, Debug)]
pub struct Uniformity {
    divergent: EntityMap<Value, bool>,
}

impl Uniformity {
    /// Analyses a normalised function, and moves each value that leaves a divergent loop into a VGPR.
    pub fn analyze(function: &mut Function, shape: &Shape) -> Result<Self, Error> {
        let _span = tracing::debug_span!("uniformity").entered();
        let mut sweep = Sweep::new(function, shape);
        sweep.run()?;
        let escapes = escape::find(&sweep);
        let mut divergent = sweep.divergent;
        escape::isolate(function, &escapes);
        divergent.grow(function.value_count(), true);
        Ok(Self { divergent })
    }

    #[inline]
    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent[value]
    }
}

struct Sweep<'a> {
    function: &'a Function,
    shape: &'a Shape,
    lanes: Reconvergence<'a>,
    divergent: EntityMap<Value, bool>,
    has_divergent_loop: bool,
}

fn node(block: Block) -> Node {
    block.index() as Node
}

impl<'a> Sweep<'a> {
    fn new(function: &'a Function, shape: &'a Shape) -> Self {
        let mut divergent = EntityMap::filled(function.value_count(), false);
        for param in function.params.iter().filter(|param| !param.inreg) {
            param.values.iter().for_each(|&value| divergent[value] = true);
        }
        Self { function, shape, lanes: Reconvergence::new(shape), divergent, has_divergent_loop: false }
    }

    fn run(&mut self) -> Result<(), Error> {
        let shape = self.shape;
        let mut sweeps = vec![0; shape.block_count()];
        let mut position = 0;
        while let Some(&id) = shape.order().get(position as usize) {
            let block = Block::new(id as usize);
            self.visit_phis(block);
            self.function.insts(block).iter().for_each(|&inst| self.visit(inst, block));
            let diverges = matches!(*self.function.terminator(block),
                Terminator::Branch { condition, .. } if self.is_divergent_in(condition, block));
            let found_divergent = self.lanes.leave(id, diverges)?.is_some();
            self.has_divergent_loop |= found_divergent;
            position += 1;
            if let Some(&header) = shape.succs(id).iter().find(|&&succ| shape.is_back_edge(id, succ))
                && (self.close_loop(header, &mut sweeps[header as usize]) || found_divergent)
            {
                position = shape.position(header);
            }
        }
        Ok(())
    }

    /// Whether the back edge has made a phi divergent, so that the loop needs another sweep.
    fn close_loop(&mut self, header: Node, sweeps: &mut u8) -> bool {
        let header = Block::new(header as usize);
        let changed = self.visit_phis(header);
        *sweeps += u8::from(changed);
        if *sweeps == MAX_SWEEPS {
            for &phi in self.function.phis(header) {
                self.divergent[self.function.result(phi)] = true;
            }
        }
        changed
    }

    /// Whether any became divergent.
    fn visit_phis(&mut self, block: Block) -> bool {
        let (function, mut changed) = (self.function, false);
        let is_join = self.lanes.is_divergent_join(node(block));
        for &phi in function.phis(block) {
            let result = function.result(phi);
            let mut inputs = function.operands(phi).iter();
            if !self.divergent[result] && (is_join || inputs.any(|&input| self.is_divergent_in(input, block)))
            {
                self.divergent[result] = true;
                changed = true;
            }
        }
        changed
    }

    #[inline]
    fn visit(&mut self, inst: Inst, block: Block) {
        let is_divergent = match Nature::of(self.function.op(inst)) {
            Nature::Uniform => false,
            Nature::Divergent => true,
            Nature::AsOperands => {
                self.function.operands(inst).iter().any(|&x| self.is_divergent_in(x, block))
            }
        };
        if is_divergent {
            self.function.results(inst).for_each(|result| self.divergent[result] = true);
        }
    }

    #[inline]
    fn is_divergent_in(&self, value: Value, user: Block) -> bool {
        self.divergent[value] || self.has_divergent_loop && self.leaves_divergent_loop(value, user)
    }

    fn leaves_divergent_loop(&self, value: Value, user: Block) -> bool {
        let Some(inst) = self.function.def_inst(value) else { return false };
        let around = self.shape.loops_around(node(self.function.block_of(inst)));
        let mut left = around.take_while(|&header| !self.shape.loop_contains(header, node(user)));
        left.any(|header| self.lanes.is_divergent_loop(header))
    }
}

//! The loops that can be unrolled: one straight path with one way out, which is taken after a known number of trips.

use amdgcn_ir::{Block, Function, Inst, Op, Terminator, Value};
use smallvec::SmallVec;

use crate::fold::evaluate;

/// The most blocks of a loop. It has several where inner loops have been unrolled.
const MOST_BLOCKS: usize = 16;
/// The most instructions that decide when it ends, and the most trips that they are followed for.
const LONGEST_COUNTER: usize = 8;
const MOST_TRIPS: usize = 256;

/// A loop whose blocks follow each other.
pub struct Chain {
    /// From the header to the latch.
    pub blocks: SmallVec<[Block; 4]>,
    /// The place among those of the block that ends in the test.
    pub test: usize,
    pub exit: Block,
    /// The block that enters the loop.
    pub entry: Block,
}

impl Chain {
    /// The loop that starts at `header`, in a function whose blocks are in reverse postorder.
    pub fn at(function: &Function, header: Block) -> Option<Self> {
        let &[a, b] = function.preds(header) else { return None };
        let (entry, latch) = (a.min(b), a.max(b));
        (entry < header && header <= latch).then_some(())?;
        let mut blocks = SmallVec::<[Block; 4]>::from_slice(&[latch]);
        while let Some(&block) = blocks.last().filter(|&&block| block != header) {
            let &[pred] = function.preds(block) else { return None };
            (blocks.len() < MOST_BLOCKS && function.phis(block).is_empty()).then_some(())?;
            blocks.push(pred);
        }
        blocks.reverse();
        let mut tests = (0..blocks.len()).filter(|&place| function.succs(blocks[place]).len() > 1);
        let (Some(test), None) = (tests.next(), tests.next()) else { return None };
        let exit = *function.succs(blocks[test]).iter().find(|succ| !blocks.contains(succ))?;
        Some(Self { blocks, test, exit, entry })
    }

    pub fn header(&self) -> Block {
        self.blocks[0]
    }

    pub fn latch(&self) -> Block {
        self.blocks[self.blocks.len() - 1]
    }

    /// What each phi of the header takes from `pred`.
    pub fn inputs(&self, function: &Function, pred: Block) -> Vec<Value> {
        let edge = usize::from(function.preds(self.header())[1] == pred);
        function.phis(self.header()).iter().map(|&phi| function.operands(phi)[edge]).collect()
    }

    /// How often the test sends the lanes round again. The counter is run on constants, as in LLVM's
    /// `computeExitCountExhaustively`, so it may be a float, or be doubled.
    pub fn trips(&self, function: &mut Function) -> Option<usize> {
        let &Terminator::Branch { condition, targets } = function.terminator(self.blocks[self.test]) else {
            return None;
        };
        let counter = self.counter(function, condition)?;
        let edges = [self.entry, self.latch()].map(|pred| function.pred_index(self.header(), pred));
        // The value of each of the counter's instructions in the previous trip, and in this one.
        let mut previous = SmallVec::<[Value; LONGEST_COUNTER]>::new();
        for trip in 0..=MOST_TRIPS {
            let mut current = SmallVec::<[Value; LONGEST_COUNTER]>::new();
            let known = |function: &Function, values: &[Value], value: Value| {
                let place = counter.iter().position(|&inst| function.result(inst) == value);
                place.and_then(|place| values.get(place).copied()).unwrap_or(value)
            };
            for &inst in &counter {
                let (op, operands) = (function.op(inst), function.operands(inst));
                let ty = function.ty(function.result(inst));
                let bits = if op == Op::Phi {
                    function.as_const(known(function, &previous, operands[edges[trip.min(1)]?]))?
                } else {
                    let operands: SmallVec<[Value; 3]> =
                        operands.iter().map(|&it| known(function, &current, it)).collect();
                    evaluate(function, op, &operands, ty)?
                };
                current.push(function.constant(ty, bits));
            }
            let holds = function.as_const(known(function, &current, condition))? != 0;
            if targets[usize::from(!holds)] == self.exit {
                return Some(trip);
            }
            previous = current;
        }
        None
    }

    /// The phis and instructions of the loop that `condition` depends on, in order.
    fn counter(&self, function: &Function, condition: Value) -> Option<SmallVec<[Inst; LONGEST_COUNTER]>> {
        let (mut members, mut work) = (SmallVec::<[Inst; LONGEST_COUNTER]>::new(), vec![condition]);
        while let Some(value) = work.pop() {
            if function.as_const(value).is_some() {
                continue;
            }
            let inst =
                function.def_inst(value).filter(|&inst| self.blocks.contains(&function.block_of(inst)))?;
            if !members.contains(&inst) {
                let is_simple = function.op(inst).effects().is_pure() && !function.operands(inst).is_empty();
                (is_simple && members.len() < LONGEST_COUNTER).then_some(())?;
                members.push(inst);
                work.extend(function.operands(inst));
            }
        }
        let all = self.blocks.iter().flat_map(|&block| function.phis_and_insts(block));
        Some(all.filter(|inst| members.contains(inst)).collect())
    }
}

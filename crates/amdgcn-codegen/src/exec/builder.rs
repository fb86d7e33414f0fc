//! Appends blocks and mask arithmetic to the linear CFG.

use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{ExportMods, Generation, Mods, Target};
use smallvec::{SmallVec, smallvec};

use super::state::{Arrival, Edge};
use crate::mir::{Block, BlockId, Inst, Op, Operand, Phi, RegFile, Test, Value, Values};

/// A scalar instruction on lane masks, in its forms for wave32 and wave64.
pub type MaskOp = [Opcode; 2];

pub const MOV: MaskOp = [SMovB32, SMovB64];
pub const AND: MaskOp = [SAndB32, SAndB64];
pub const AND_NOT: MaskOp = [SAndn2B32, SAndn2B64];
pub const OR: MaskOp = [SOrB32, SOrB64];
pub const WQM: MaskOp = [SWqmB32, SWqmB64];

pub const NO_LANES: Operand = Operand::constant(0);
pub const ALL_LANES: Operand = Operand::constant(u32::MAX);

/// The target of an edge until its block is made.
const OPEN: BlockId = BlockId::MAX;

pub struct Builder<'a> {
    pub blocks: Vec<Block>,
    pub values: &'a mut Values,
    pub target: Target,
    pub exec: Operand,
}

impl<'a> Builder<'a> {
    pub fn new(values: &'a mut Values, target: Target) -> Self {
        Self { blocks: Vec::new(), values, target, exec: target.exec().into() }
    }

    pub fn start_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.current()
    }

    pub fn current(&self) -> BlockId {
        self.blocks.len() as BlockId - 1
    }

    fn last(&mut self) -> &mut Block {
        let current = self.current();
        &mut self.blocks[current as usize]
    }

    /// Where the next instruction goes.
    pub fn here(&mut self) -> (BlockId, usize) {
        (self.current(), self.last().insts.len())
    }

    pub fn reserve(&mut self, insts: usize) {
        self.last().insts.reserve(insts);
    }

    #[inline]
    pub fn push(&mut self, inst: Inst) {
        self.last().insts.push(inst);
    }

    pub fn fresh_mask(&mut self) -> Operand {
        self.values.fresh_operand(RegFile::Sgpr, self.target.mask_dwords().into())
    }

    fn mask_inst(&self, [wave32, wave64]: MaskOp, def: Operand, srcs: &[Operand]) -> Inst {
        Inst::machine(self.target.mask_op(wave32, wave64), &[def], srcs)
    }

    pub fn mask_into(&mut self, op: MaskOp, def: Operand, srcs: &[Operand]) {
        self.push(self.mask_inst(op, def, srcs));
    }

    pub fn mask(&mut self, op: MaskOp, srcs: &[Operand]) -> Operand {
        let def = self.fresh_mask();
        self.mask_into(op, def, srcs);
        def
    }

    pub fn copy_mask(&mut self, def: Operand, src: Operand) {
        self.mask_into(MOV, def, &[src]);
    }

    pub fn set_exec(&mut self, mask: Operand) {
        self.copy_mask(self.exec, mask);
    }

    /// `exec = op(exec, mask)`.
    pub fn update_exec(&mut self, op: MaskOp, mask: Operand) {
        self.mask_into(op, self.exec, &[self.exec, mask]);
    }

    pub fn clear_exec_at_end(&mut self, block: BlockId) {
        let clear = self.mask_inst(MOV, self.exec, &[NO_LANES]);
        self.blocks[block as usize].insert_at_end([clear]);
    }

    /// Saves `exec` before the instructions at these indices.
    pub fn insert_saves(&mut self, block: BlockId, saves: impl Iterator<Item = (usize, Operand)>) {
        let saves: Vec<_> =
            saves.map(|(index, saved)| (index, self.mask_inst(MOV, saved, &[self.exec]))).collect();
        self.blocks[block as usize].insert_before(saves);
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self) -> Edge {
        self.push(Inst::new(Op::Jump, &[], &[]));
        self.last().succs = smallvec![OPEN];
        (self.current(), 0)
    }

    /// Ends the block with an `s_cbranch`. Returns the edge that it takes, and then the other.
    pub fn branch(&mut self, op: Opcode) -> [Edge; 2] {
        self.push(Inst::new(Op::Branch(Test::Flag(op)), &[], &[]));
        self.last().succs = smallvec![OPEN; 2];
        [0, 1].map(|index| (self.current(), index))
    }

    pub fn connect(&mut self, (from, index): Edge, to: BlockId) {
        self.blocks[from as usize].succs[index] = to;
    }

    /// Starts the block that `edge` leads to.
    pub fn follow(&mut self, edge: Edge) -> BlockId {
        let block = self.start_block();
        self.connect(edge, block);
        block
    }

    /// Starts the block that all of `arrivals` lead to.
    pub fn join(&mut self, arrivals: &[Arrival]) {
        let block = self.start_block();
        arrivals.iter().for_each(|arrival| self.connect(arrival.edge, block));
    }

    /// Goes on in the current block, if `edge` is the jump that ends it.
    pub fn resume(&mut self, edge: Edge) -> bool {
        let is_own_jump = edge.0 == self.current() && self.last().succs.len() == 1;
        if is_own_jump {
            self.last().succs.clear();
            self.last().insts.pop();
        }
        is_own_jump
    }

    /// One register of a mask or a value. A constant mask has the same bits in each, and `off` is undefined.
    fn part(&self, operand: Operand, part: usize) -> Operand {
        match self.values.of(&operand).get(part) {
            Some(&value) => value.into(),
            None if operand == Operand::OFF => Value::undef(RegFile::Sgpr).into(),
            None => operand,
        }
    }

    /// Gives the current block a phi for each register of `def`.
    pub fn add_phis(&mut self, def: Operand, incoming: &[(BlockId, Operand)]) {
        for part in 0..def.width() {
            let incoming = incoming.iter().map(|&(pred, operand)| (pred, self.part(operand, part))).collect();
            let phi = Phi { def: self.part(def, part), is_lane_mask: false, incoming };
            self.last().phis.push(phi);
        }
    }

    /// Gives a header's phis their operands from the latch, in the order in which they were added.
    pub fn close_phis(&mut self, header: BlockId, latch: BlockId, operands: &[(usize, Operand)]) {
        let parts = operands.iter().flat_map(|&(width, operand)| (0..width).map(move |part| (operand, part)));
        let parts: SmallVec<[Operand; 8]> = parts.map(|(operand, part)| self.part(operand, part)).collect();
        self.blocks[header as usize]
            .phis
            .iter_mut()
            .zip(parts)
            .for_each(|(phi, part)| phi.incoming.push((latch, part)));
    }

    /// The last export of a pixel shader that has no pixel left.
    pub fn export_nothing(&mut self, has_color: bool) {
        const COLOR: u8 = 0;
        const DEPTH: u8 = 8;
        const NULL: u8 = 9;
        let valid_mask = self.target.generation() < Generation::Gfx11;
        let target = if valid_mask {
            NULL
        } else if has_color {
            COLOR
        } else {
            DEPTH
        };
        self.set_exec(NO_LANES);
        let mods = ExportMods { target, done: true, valid_mask, ..ExportMods::default() };
        self.push(Inst::machine(Exp, &[], &[Operand::OFF; 4]).with_mods(Mods::Export(mods)));
    }
}

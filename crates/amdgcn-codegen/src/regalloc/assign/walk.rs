//! The walk that gives every value a register, block by block.

use amdgcn_isa::Unit;
use smallvec::SmallVec;

use super::assigner::Assigner;
use super::reg_set::RegSet;
use crate::liveness::Constraints;
use crate::mir::{Block, Inst, Operand, RegFile};
use crate::regalloc::pool::MAX_REGS;

impl Assigner<'_> {
    /// Makes the block's operands and phi results of the pool's file physical. Fails if the pool
    /// is too small for what stands at [`Assigner::position`].
    pub fn assign_block(&mut self, id: usize, block: &mut Block) -> Option<()> {
        self.enter(id)?;
        self.place_phis(block)?;
        self.place_insts(block)?;
        self.assignment.add_list(self.reg_map.of_all(self.liveness.live_out(id))?);
        Some(())
    }

    /// Starts from the registers of the first predecessor. For a join that is the block before the
    /// branch, so the copies that undo a move fall within the arm that made it.
    fn enter(&mut self, block: usize) -> Option<()> {
        self.position = self.liveness.enter(block);
        self.available.clear();
        let live_in = self.liveness.live_in(block);
        let mut entry: SmallVec<[u8; MAX_REGS]> = SmallVec::new();
        if let Some(&pred) = self.liveness.preds[block].first() {
            entry.extend(self.assignment.all_at_exit(pred as usize, live_in, self.liveness));
            (entry.len() == live_in.len()).then(|| self.reg_map.reset(live_in, &entry))?;
        }
        self.assignment.add_list(entry.iter().copied());
        Some(())
    }

    fn place_phis(&mut self, block: &mut Block) -> Option<()> {
        let file = self.pool.file;
        // Those that can stay where an operand is go first, before another takes the register.
        for phi in &mut block.phis {
            let Some(def) = phi.value_in(file).filter(|&def| !self.dies(def)) else { continue };
            let arrivals = phi.incoming.iter().filter_map(|&(pred, operand)| match operand {
                Operand::Value(value) => self.assignment.at_exit(pred as usize, value, self.liveness),
                _ => None,
            });
            let free = arrivals.filter(|&reg| self.reg_map.owner(reg).is_none());
            if let Some(reg) = free.min_by_key(|&reg| Some(reg) != self.hints.affinity(def)) {
                self.define(def, reg);
                phi.def = self.pool.operand(reg, 1);
            }
        }
        for phi in &mut block.phis {
            let Some(def) = phi.value_in(file).filter(|&def| !self.dies(def)) else { continue };
            phi.def = self.define_anywhere(def, None)?;
        }
        Some(())
    }

    fn place_insts(&mut self, block: &mut Block) -> Option<()> {
        let mut copies: Vec<Inst> = Vec::new();
        let mut before: Vec<usize> = Vec::new();
        for (index, inst) in block.insts.iter_mut().enumerate() {
            self.position += 1;
            match self.liveness.constraints(self.position) {
                Constraints::Unused => continue,
                Constraints::AnyRegister => self.place_plain(inst)?,
                Constraints::Ranges => {
                    self.place(inst, &mut copies)?;
                    before.resize(copies.len(), index);
                }
            }
            if self.pool.file == RegFile::Vgpr {
                self.follow_loads(inst);
            }
        }
        block.insert_before(before.into_iter().zip(copies));
        Some(())
    }

    fn follow_loads(&mut self, inst: &Inst) {
        let regs = |&operand: &Operand| self.pool.regs(operand).unwrap_or_default();
        inst.srcs.iter().flat_map(regs).for_each(|reg| self.in_flight.touch(reg));
        if inst.opcode().is_some_and(|op| op.info().unit() == Unit::Vmem) {
            self.in_flight.issue(inst.defs.iter().flat_map(regs));
        }
    }

    /// Most instructions read their sources where they are, and take any register for their result.
    #[inline]
    fn place_plain(&mut self, inst: &mut Inst) -> Option<()> {
        let (file, preferred) = (self.pool.file, self.accumulator(inst));
        let mut dying = RegSet::default();
        for src in &mut inst.srcs {
            let Operand::Value(value) = *src else { continue };
            if value.is_in(file) {
                let reg = if value.is_placeholder() {
                    self.any_register(RegSet::default())
                } else {
                    self.reg_map.of(value)?
                };
                if self.dies(value) && !value.is_placeholder() {
                    dying.insert(reg);
                }
                *src = self.pool.operand(reg, 1);
            }
        }
        self.reg_map.release_all(dying);
        for def in &mut inst.defs {
            if let Operand::Value(value) = *def
                && value.is_in(file)
            {
                *def = self.define_anywhere(value, preferred)?;
            }
        }
        Some(())
    }
}

//! Turns copies that happen at once into moves that happen one after another.
//!
//! This is the sequentialisation of Boissinot et al., "Revisiting Out-of-SSA Translation", 2009.

use smallvec::SmallVec;

use super::reg_set::RegSet;
use crate::mir::{ExecMode, Inst, Op, Operand, RegFile};
use crate::regalloc::pool::{MAX_REGS, PhysReg, RegPool};

/// Copies that all read their sources before any writes. No two write one register.
#[derive(Clone, Debug, Default)]
pub struct ParallelCopy {
    /// The destination, then the source.
    moves: SmallVec<[(u8, u8); 16]>,
    constants: SmallVec<[(u8, Operand); 1]>,
}

impl ParallelCopy {
    pub fn add(&mut self, to: PhysReg, from: PhysReg) {
        if to != from {
            self.moves.push((to as u8, from as u8));
        }
    }

    pub fn add_constant(&mut self, to: PhysReg, constant: Operand) {
        self.constants.push((to as u8, constant));
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.constants.is_empty()
    }

    pub fn destinations(&self) -> RegSet {
        let constants = self.constants.iter().map(|&(to, _)| to);
        self.moves.iter().map(|&(to, _)| to).chain(constants).map(PhysReg::from).collect()
    }

    /// Appends the moves. VGPR cycles are broken by swaps. A scalar swap would clobber SCC, so SGPR
    /// cycles go through a register outside `live`, which is then returned.
    pub fn emit(mut self, pool: &RegPool, live: RegSet, out: &mut Vec<Inst>) -> Option<PhysReg> {
        if self.is_empty() {
            return None;
        }
        let exec_mode = if pool.file == RegFile::WholeWave { ExecMode::Wwm } else { ExecMode::Any };
        let register = |reg: u8| pool.operand(reg.into(), 1);
        let copy =
            |to: u8, from: Operand| Inst::new(Op::Move, &[register(to)], &[from]).with_exec_mode(exec_mode);
        let sources: RegSet = self.moves.iter().map(|&(_, from)| PhysReg::from(from)).collect();
        let spare = (!(live | sources | self.destinations())).next().filter(|_| pool.file == RegFile::Sgpr);
        let mut spare_used = None;
        let mut readers = [0u16; MAX_REGS];
        self.moves.iter().for_each(|&(_, from)| readers[usize::from(from)] += 1);
        // In this order neighbouring SGPR moves can merge into 64-bit ones.
        self.moves.sort_unstable();
        while !self.moves.is_empty() {
            if let Some(ready) = self.moves.iter().position(|&(to, _)| readers[usize::from(to)] == 0) {
                let (to, from) = self.moves.remove(ready);
                readers[usize::from(from)] -= 1;
                out.push(copy(to, register(from)));
                continue;
            }
            // Only cycles are left. Take one value out of the way, and tell its reader where it went.
            let (to, from) = self.moves[0];
            let temporary = if let Some(spare) = spare {
                out.push(copy(spare as u8, register(to)));
                spare_used = Some(spare);
                readers[spare] = 1;
                spare as u8
            } else {
                out.push(Inst::new(Op::Swap, &[register(to), register(from)], &[]).with_exec_mode(exec_mode));
                self.moves.remove(0);
                from
            };
            readers[usize::from(to)] = 0;
            self.moves
                .iter_mut()
                .filter(|(_, source)| *source == to)
                .for_each(|(_, source)| *source = temporary);
            self.moves.retain(|(to, from)| to != from);
        }
        out.extend(self.constants.iter().map(|&(to, constant)| copy(to, constant)));
        spare_used
    }
}

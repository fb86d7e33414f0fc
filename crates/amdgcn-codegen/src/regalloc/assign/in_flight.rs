//! The VGPRs that vector loads have yet to write. Copying or overwriting one makes the wave wait for
//! that load, and for all that were issued before it.

use super::reg_set::RegSet;
use crate::regalloc::pool::{MAX_REGS, PhysReg};

pub struct LoadsInFlight {
    /// By register: the number of the last load into it, counted from 1.
    loads: [u32; MAX_REGS],
    issued: u32,
    awaited: u32,
    /// The registers of the loads after that.
    pub regs: RegSet,
}

impl LoadsInFlight {
    pub fn new() -> Self {
        Self { loads: [0; MAX_REGS], issued: 0, awaited: 0, regs: RegSet::default() }
    }

    pub fn issue(&mut self, results: impl Iterator<Item = PhysReg>) {
        self.issued += 1;
        for reg in results {
            self.loads[reg] = self.issued;
            self.regs.insert(reg);
        }
    }

    /// Notes that an instruction reads the register.
    pub fn touch(&mut self, reg: PhysReg) {
        if self.loads[reg] > self.awaited {
            self.awaited = self.loads[reg];
            self.regs = self.regs.filter(|&reg| self.loads[reg] > self.awaited).collect();
        }
    }

    /// How many loads the wave would wait for if it touched the register.
    pub fn pending(&self, reg: PhysReg) -> usize {
        self.loads[reg].saturating_sub(self.awaited) as usize
    }
}

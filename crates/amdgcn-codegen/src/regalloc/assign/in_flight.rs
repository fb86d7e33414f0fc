//! The VGPRs that vector loads have yet to write. Copying or overwriting one makes the wave wait for
//! that load, and for all that were issued before it.

use crate::regalloc::pool::{MAX_REGS, PhysReg};

pub struct LoadsInFlight {
    /// By register: the number of the last load into it, counted from 1.
    loads: [u32; MAX_REGS],
    issued: u32,
    awaited: u32,
}

impl LoadsInFlight {
    pub fn new() -> Self {
        Self { loads: [0; MAX_REGS], issued: 0, awaited: 0 }
    }

    pub fn issue(&mut self, results: impl Iterator<Item = PhysReg>) {
        self.issued += 1;
        results.for_each(|reg| self.loads[reg] = self.issued);
    }

    /// Notes that an instruction reads the register.
    pub fn touch(&mut self, reg: PhysReg) {
        self.awaited = self.awaited.max(self.loads[reg]);
    }

    /// How many loads the wave would wait for if it touched the register.
    pub fn pending(&self, reg: PhysReg) -> usize {
        self.loads[reg].saturating_sub(self.awaited) as usize
    }
}

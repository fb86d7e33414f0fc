//! The hardware's counters of outstanding memory operations, and the instructions that wait for them.

use amdgcn_isa::Generation::{self, Gfx9, Gfx12};
use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Inst, Waitcnt};

/// GFX12's counters. Older chips have fewer, and count in `Load` as `vmcnt` and in `Lds` as `lgkmcnt`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    Load,
    Lds,
    Store,
    Sample,
    Bvh,
    Export,
    Scalar,
}

impl Counter {
    pub const ALL: [Self; 7] =
        [Self::Load, Self::Lds, Self::Store, Self::Sample, Self::Bvh, Self::Export, Self::Scalar];

    /// The counter that does this one's job on a generation.
    pub fn on(self, generation: Generation) -> Self {
        match self {
            _ if generation == Gfx12 => self,
            Self::Store if generation > Gfx9 => self,
            Self::Store | Self::Sample | Self::Bvh => Self::Load,
            Self::Scalar => Self::Lds,
            _ => self,
        }
    }

    /// The largest count that a wait can ask for: the one above means no wait.
    pub fn max_wait(self, generation: Generation) -> u8 {
        let none = Waitcnt::none(generation);
        [none.vm, none.lgkm, 63, 63, 7, none.exp, 31][self as usize] - 1
    }
}

/// For each counter, how many operations may stay outstanding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wait([u8; 7]);

impl Wait {
    pub const NONE: Self = Self([u8::MAX; 7]);
    pub const ALL: Self = Self([0; 7]);

    pub fn count(&self, counter: Counter) -> u8 {
        self.0[counter as usize]
    }

    pub fn require(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = self.count(counter).min(count);
    }

    pub fn waive(&mut self, counter: Counter) {
        self.0[counter as usize] = u8::MAX;
    }

    pub fn awaits(&self, counter: Counter) -> bool {
        self.count(counter) != u8::MAX
    }

    pub fn combine(&mut self, other: Self) {
        Counter::ALL.into_iter().for_each(|counter| self.require(counter, other.count(counter)));
    }

    /// What a wait instruction waits for.
    pub fn of(inst: &Inst, generation: Generation) -> Self {
        let [low, high] = inst.imm().to_le_bytes();
        let old = Waitcnt::from_imm(inst.imm(), generation);
        let counts: &[_] = match inst.op {
            SWaitcnt => &[(Counter::Load, old.vm), (Counter::Export, old.exp), (Counter::Lds, old.lgkm)],
            SWaitLoadcntDscnt => &[(Counter::Load, high), (Counter::Lds, low)],
            SWaitStorecntDscnt => &[(Counter::Store, high), (Counter::Lds, low)],
            SWaitcntVmcnt | SWaitLoadcnt => &[(Counter::Load, low)],
            SWaitcntLgkmcnt | SWaitDscnt => &[(Counter::Lds, low)],
            SWaitcntVscnt | SWaitStorecnt => &[(Counter::Store, low)],
            SWaitcntExpcnt | SWaitExpcnt => &[(Counter::Export, low)],
            SWaitSamplecnt => &[(Counter::Sample, low)],
            SWaitBvhcnt => &[(Counter::Bvh, low)],
            SWaitKmcnt => &[(Counter::Scalar, low)],
            _ => &[],
        };
        let mut wait = Self::NONE;
        for &(counter, count) in
            counts.iter().filter(|(counter, count)| *count <= counter.max_wait(generation))
        {
            wait.require(counter, count);
        }
        wait
    }

    /// The fewest instructions that wait so.
    pub fn emit(mut self, generation: Generation, mut emit: impl FnMut(Inst)) {
        let [vm, lgkm, store, .., exp, _] = self.0;
        if generation < Gfx12 {
            if vm & lgkm & exp != u8::MAX {
                emit(Inst::with_imm(SWaitcnt, Waitcnt { vm, exp, lgkm }.imm(generation)));
            }
            if store != u8::MAX {
                emit(Inst::with_imm(SWaitcntVscnt, store.into()));
            }
            return;
        }
        let joint = [(Counter::Load, SWaitLoadcntDscnt), (Counter::Store, SWaitStorecntDscnt)];
        if let Some((other, op)) = joint.into_iter().find(|row| lgkm.max(self.count(row.0)) != u8::MAX) {
            emit(Inst::with_imm(op, u16::from_le_bytes([lgkm, self.count(other)])));
            self.waive(other);
            self.waive(Counter::Lds);
        }
        let ops =
            [SWaitLoadcnt, SWaitDscnt, SWaitStorecnt, SWaitSamplecnt, SWaitBvhcnt, SWaitExpcnt, SWaitKmcnt];
        for (op, count) in ops.into_iter().zip(self.0).filter(|&(_, count)| count != u8::MAX) {
            emit(Inst::with_imm(op, count.into()));
        }
    }
}

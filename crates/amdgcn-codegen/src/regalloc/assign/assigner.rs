//! The state of the walk, and how a single result gets its register.

use super::assignment::Assignment;
use super::hints::{Cursor, Hints};
use super::in_flight::LoadsInFlight;
use super::parity::ParityHints;
use super::reg_map::{AvailableCopies, RegMap};
use super::reg_set::RegSet;
use crate::liveness::{Liveness, Position};
use crate::mir::{Inst, Operand, Value, Values};
use crate::regalloc::pool::{PhysReg, RegPool};

pub struct Assigner<'a> {
    pub pool: RegPool,
    pub values: &'a Values,
    pub liveness: &'a mut Liveness,
    pub hints: Hints,
    pub parity: Option<ParityHints>,
    pub reg_map: RegMap,
    pub available: AvailableCopies,
    pub in_flight: LoadsInFlight,
    pub position: Position,
    /// Registers below this cost nothing more: the function needs that many anyway, or loses no wave.
    pub soft_limit: PhysReg,
    /// The highest register pressure.
    pub peak: usize,
    pub assignment: Assignment,
}

impl Assigner<'_> {
    /// Adds a register to the pool, unless it is at its limit.
    pub fn grow(&mut self) -> Option<()> {
        (self.pool.size < self.pool.max_size).then(|| self.pool.size += 1)
    }

    #[inline]
    pub fn define_anywhere(&mut self, value: Value, preferred: Option<PhysReg>) -> Option<Operand> {
        let mut free = !self.reg_map.occupied();
        let below_limit = self.choose(&[value], free & RegSet::below(self.soft_limit), preferred);
        let reg = below_limit.or_else(|| free.next())?;
        while reg >= self.pool.size {
            self.grow()?;
        }
        self.define(value, reg);
        Some(self.pool.operand(reg, 1))
    }

    /// The register of a multiply-add's addend, where the result allows the short `v_fmac` form.
    #[inline]
    pub fn accumulator(&self, inst: &Inst) -> Option<PhysReg> {
        match inst.srcs[..] {
            [_, _, Operand::Value(value)] if value.is_in(self.pool.file) => self.reg_map.of(value),
            _ => None,
        }
    }

    /// A register for an undefined source. It stays clear of the results, which may be early clobbers.
    pub fn any_register(&mut self, written: RegSet) -> PhysReg {
        let reg = (!written).next().unwrap_or_default();
        self.occupy(reg + 1);
        reg
    }

    #[inline]
    pub fn dies(&self, value: Value) -> bool {
        self.liveness.dies_at(value, self.position)
    }

    #[inline]
    pub fn choose(&mut self, defs: &[Value], starts: RegSet, preferred: Option<PhysReg>) -> Option<PhysReg> {
        let Self { values, position, soft_limit, .. } = *self;
        // A result that nothing reads is free, but writing its register would wait for the load.
        let settled = starts & (!self.in_flight.regs).runs(defs.len(), 1);
        let starts = if settled.is_empty() { starts } else { settled };
        // A pair is not worth another register.
        let parity = self.parity.as_ref().and_then(|hints| hints.prefers_odd(defs[0]));
        let paired = parity
            .map(|is_odd| RegSet::of_parity(is_odd) & RegSet::below(self.peak.max(self.assignment.used)));
        let now = Cursor {
            paired,
            values,
            liveness: self.liveness,
            reg_map: &self.reg_map,
            available: &self.available,
            position,
            soft_limit,
        };
        self.hints.choose(defs, starts, preferred, now)
    }

    #[inline]
    pub fn define(&mut self, value: Value, reg: PhysReg) {
        self.available.forget(reg);
        self.occupy(reg + 1);
        self.hints.note_assigned(value, reg, self.liveness);
        self.parity.iter_mut().for_each(|hints| hints.note_assigned(value, reg));
        if !self.dies(value) {
            self.reg_map.assign(value, reg);
        }
    }

    /// Notes that the function uses the registers below `end`.
    pub fn occupy(&mut self, end: PhysReg) {
        self.assignment.used = self.assignment.used.max(end);
        self.soft_limit = self.soft_limit.max(end.min(self.pool.size));
    }
}

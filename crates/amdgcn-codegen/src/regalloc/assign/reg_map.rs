//! Which value is in which register.

use super::reg_set::RegSet;
use crate::mir::{RegFile, Value};
use crate::regalloc::pool::{MAX_REGS, PhysReg};

/// The register of each live value. A value has one; ACO calls this `RegisterFile`.
pub struct RegMap {
    /// By value. An entry counts only if that register's owner agrees, so none is ever cleared.
    regs: Vec<u8>,
    /// Only those of the occupied registers count.
    owners: [Value; MAX_REGS],
    occupied: RegSet,
}

impl RegMap {
    pub fn new(values: usize, file: RegFile) -> Self {
        Self { regs: vec![0; values], owners: [Value::undef(file); MAX_REGS], occupied: RegSet::default() }
    }

    #[inline]
    pub fn of(&self, value: Value) -> Option<PhysReg> {
        let reg = PhysReg::from(self.regs[value.index()]);
        ((self.owners[reg] == value) & self.occupied.contains(reg)).then_some(reg)
    }

    pub fn of_all(&self, values: &[Value]) -> Option<impl Iterator<Item = u8>> {
        let regs = values.iter().map(|value| self.regs[value.index()]);
        let are_assigned =
            regs.clone().zip(values).all(|(reg, &value)| self.owners[usize::from(reg)] == value);
        are_assigned.then_some(regs)
    }

    #[inline]
    pub fn owner(&self, reg: PhysReg) -> Option<Value> {
        self.occupied.contains(reg).then(|| self.owners[reg])
    }

    pub fn occupied(&self) -> RegSet {
        self.occupied
    }

    #[inline]
    pub fn assign(&mut self, value: Value, reg: PhysReg) {
        debug_assert!(self.owner(reg).is_none() && self.of(value).is_none());
        self.regs[value.index()] = reg as u8;
        self.owners[reg] = value;
        self.occupied.insert(reg);
    }

    /// Frees the value's register, if it has one, and returns it.
    pub fn release(&mut self, value: Value) -> Option<PhysReg> {
        self.of(value).inspect(|&reg| self.occupied.remove(reg))
    }

    pub fn release_all(&mut self, regs: RegSet) {
        self.occupied = self.occupied & !regs;
    }

    /// Leaves only these values, in these registers.
    pub fn reset(&mut self, values: &[Value], regs: &[u8]) {
        self.occupied = RegSet::default();
        values.iter().zip(regs).for_each(|(&value, &reg)| self.assign(value, reg.into()));
    }
}

/// Free registers that still hold a copy of a value, which a later tuple may find in its place.
pub struct AvailableCopies {
    values: [Value; MAX_REGS],
    regs: RegSet,
}

impl AvailableCopies {
    pub fn new(file: RegFile) -> Self {
        Self { values: [Value::undef(file); MAX_REGS], regs: RegSet::default() }
    }

    pub fn clear(&mut self) {
        self.regs = RegSet::default();
    }

    pub fn regs(&self) -> RegSet {
        self.regs
    }

    pub fn retain(&mut self, keeps: impl Fn(Value) -> bool) {
        self.regs = self.regs.filter(|&reg| keeps(self.values[reg])).collect();
    }

    pub fn note(&mut self, value: Value, reg: PhysReg) {
        self.values[reg] = value;
        self.regs.insert(reg);
    }

    #[inline]
    pub fn forget(&mut self, reg: PhysReg) {
        self.regs.remove(reg);
    }

    #[inline]
    pub fn at(&self, reg: PhysReg) -> Option<Value> {
        self.regs.contains(reg).then(|| self.values[reg])
    }

    pub fn of(&self, value: Value) -> impl Iterator<Item = PhysReg> + '_ {
        self.regs.filter(move |&reg| self.values[reg] == value)
    }

    /// The registers of the values that have a copy.
    pub fn originals(&self, reg_map: &RegMap) -> RegSet {
        self.regs.filter_map(|reg| reg_map.of(self.values[reg])).collect()
    }
}

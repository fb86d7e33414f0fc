//! Follows the registers through a stretch, and makes the copies that its windows need.
//!
//! A value may be in several registers at once. It is copied where a window lacks it, and *rescued*
//! when its last register is overwritten. All copies before a step happen at once.

use super::super::bank::Slot;
use super::ahead::Ahead;
use super::contents::{Contents, REGISTERS, below, slots};
use super::stretch::{Name, Step, Stretch, Time};
use crate::mir::Value;

#[derive(Default)]
pub struct Registers {
    pub now: Contents,
    pub ahead: Ahead,
    /// The registers with a value that is still needed, constants aside.
    pub live: u64,
    /// The registers that the current step reads.
    pub read: u64,
    pub copies: usize,
    touched: u64,
    time: Time,
    /// The values whose last register the current step's copies took.
    lost: Vec<Name>,
}

impl Registers {
    pub fn restart(&mut self, stretch: &Stretch, are_placed: bool) {
        self.now.clear(stretch.name_count());
        self.ahead.restart(stretch, are_placed);
        self.lost.clear();
        (self.live, self.copies, self.touched) = (0, 0, 1);
        for cell in stretch.entry() {
            self.put(cell.offset.into(), cell.name, stretch);
        }
    }

    #[inline]
    fn put(&mut self, slot: Slot, name: Name, stretch: &Stretch) -> Name {
        self.live = self.live & !(1 << slot) | u64::from(stretch.last_read(name) > 0) << slot;
        self.touched |= 1 << slot;
        self.now.put(slot % REGISTERS, name)
    }

    #[inline]
    pub fn begin(&mut self, step: &Step) {
        (self.time, self.read) = (step.time, 0);
        self.ahead.pass(step.time);
    }

    /// Fills a source's window. Fails if another source of the step needs other values there.
    #[inline]
    pub fn gather(&mut self, stretch: &Stretch, number: usize) -> Option<()> {
        let window = &stretch.windows[number];
        self.touched |= window.mask();
        for cell in stretch.reads(window) {
            let slot = window.slot(cell);
            let old = self.put(slot, cell.name, stretch);
            if (old != cell.name) & (self.read >> slot & 1 == 1) {
                return None;
            }
            self.copies += usize::from(old != cell.name);
            self.read |= 1 << slot;
            if self.is_lost(old, 0, 0, stretch) {
                self.lost.push(old);
            }
        }
        Some(())
    }

    /// Finds room for all that the step needs or would destroy, once its sources are gathered.
    #[inline]
    pub fn rescue_all(&mut self, stretch: &Stretch, step: &Step) -> Option<()> {
        let (written, constants) = (stretch.windows[step.result].mask(), stretch.loose_constants(step));
        constants.iter().for_each(|&name| self.read |= self.now.holders(name));
        self.lost.extend(slots(written & self.live).map(|slot| self.now.row()[slot]));
        while let Some(name) = self.lost.pop() {
            if self.is_lost(name, 0, written, stretch) {
                self.rescue(name, written, stretch)?;
            }
        }
        for &name in constants {
            if self.now.holders(name) == 0 {
                self.rescue(name, written, stretch)?;
            }
        }
        Some(())
    }

    /// Runs the step itself.
    #[inline]
    pub fn finish(&mut self, stretch: &Stretch, step: &Step) {
        let window = &stretch.windows[step.result];
        for cell in stretch.writes(window) {
            self.put(window.slot(cell), cell.name, stretch);
        }
        stretch.dying(step).iter().for_each(|&name| self.live &= !self.now.holders(name));
    }

    /// Whether the value would be missed if a copy took the registers `taken` and the step wrote `written`.
    #[inline]
    fn is_lost(&self, name: Name, taken: u64, written: u64, stretch: &Stretch) -> bool {
        let last_read = stretch.last_read(name);
        let gone = taken | if last_read > self.time { written } else { 0 };
        (last_read >= self.time) & (self.now.holders(name) & !gone == 0)
    }

    /// Copies a value to where a later window wants it, or else to where it can stay longest.
    fn rescue(&mut self, name: Name, written: u64, stretch: &Stretch) -> Option<()> {
        let last_read = stretch.last_read(name);
        let allowed = below(stretch.size) & !self.read & !(if last_read > self.time { written } else { 0 });
        let is_spare = |&slot: &Slot| !self.is_lost(self.now.row()[slot], 1 << slot, written, stretch);
        let stay = |slot: Slot| {
            let is_awaited = self.ahead.wanted.holders(self.now.row()[slot]) >> slot & 1 == 1;
            let until = self.ahead.deadlines[slot].min(last_read.saturating_add(1));
            u32::from_be_bytes([0, until, u8::from(!is_awaited), !(slot as u8)])
        };
        let slot = slots(self.ahead.wanted.holders(name) & allowed & !written)
            .find(is_spare)
            .or_else(|| slots(allowed & !self.live & below(self.used() + 1)).max_by_key(|&slot| stay(slot)))
            .or_else(|| slots(allowed).find(is_spare))?;
        self.put(slot, name, stretch);
        self.copies += 1;
        self.read |= 1 << slot;
        Some(())
    }

    /// One more than the highest register in use.
    pub fn used(&self) -> usize {
        REGISTERS - self.touched.leading_zeros() as usize
    }

    /// The values that are still needed and the constants, with their registers.
    pub fn survivors(&self, stretch: &Stretch) -> Vec<(Slot, Value)> {
        let all = self.now.row()[..self.used()].iter().map(|&name| stretch.value(name)).enumerate();
        all.filter(|&(slot, value)| self.live >> slot & 1 == 1 || value.constant_number().is_some()).collect()
    }
}

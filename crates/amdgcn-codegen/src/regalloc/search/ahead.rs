//! What the windows after the current step will do with each register.

use super::super::bank::Slot;
use super::contents::{Contents, LANES, REGISTERS};
use super::stretch::{Name, Stretch, Time, UNDEFINED};

pub struct Ahead {
    /// What the next window over each register reads from it; undefined if it only writes.
    pub wanted: Contents,
    /// The first step at which each register cannot hold some other value.
    pub deadlines: [Time; REGISTERS + LANES],
    /// What each cell replaced on the way back from the end, to be restored as the steps pass.
    replaced: Vec<(Time, u8, Name, Time)>,
}

impl Default for Ahead {
    fn default() -> Self {
        Self { wanted: Contents::default(), deadlines: [Time::MAX; _], replaced: Vec::new() }
    }
}

impl Ahead {
    /// Looks at the stretch from before its first step. Unless `are_placed`, only fixed windows count.
    pub fn restart(&mut self, stretch: &Stretch, are_placed: bool) {
        self.wanted.clear(stretch.name_count());
        self.deadlines = [Time::MAX; _];
        self.replaced.clear();
        for window in stretch.windows[1..].iter().rev().filter(|window| are_placed || window.is_fixed) {
            for cell in stretch.writes(window) {
                self.note(window.time, window.slot(cell), UNDEFINED, window.time + 1);
            }
            for cell in stretch.reads(window) {
                self.note(window.time, window.slot(cell), cell.name, window.time);
            }
        }
    }

    #[inline]
    fn note(&mut self, time: Time, slot: Slot, name: Name, deadline: Time) {
        let later = std::mem::replace(&mut self.deadlines[slot], deadline);
        self.replaced.push((time, slot as u8, self.wanted.put(slot, name), later));
    }

    /// Forgets the windows of the step at `now`.
    #[inline]
    pub fn pass(&mut self, now: Time) {
        while let Some((_, slot, name, deadline)) = self.replaced.pop_if(|(time, ..)| *time == now) {
            let slot = usize::from(slot) % REGISTERS;
            self.wanted.put(slot, name);
            self.deadlines[slot] = deadline;
        }
    }
}

//! A run of instructions, reduced to what decides its copies.

use std::ops::Range;

use super::super::bank::{Bank, Slot};
use super::super::liveness::{Demand, Liveness};
use super::contents::{REGISTERS, below};
use crate::mir::{Inst, Op, Operand, Value, Values};

/// Short enough for a byte to number its steps and its values.
const MOST_STEPS: usize = 32;

/// A value's number within a stretch.
pub type Name = u8;
pub const UNDEFINED: Name = 0;
pub const NAMES: usize = 1 << Name::BITS;

/// The number of a step, from 1. Step 0 stands for all that came before.
pub type Time = u8;

/// Consecutive registers that an instruction reads, writes or, when tied, both.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// What the search chooses.
    pub start: u8,
    pub width: u8,
    pub alignment: u8,
    pub is_fixed: bool,
    pub time: Time,
    /// For a source, its index in the instruction.
    pub operand: u8,
    /// Within [`Stretch::cells`]: where those that it reads start, those that it writes, and their end.
    cells: [u16; 3],
}

impl Window {
    pub fn first(&self) -> Slot {
        self.start.into()
    }

    #[inline]
    pub fn slot(&self, cell: &Cell) -> Slot {
        usize::from(self.start + cell.offset) % REGISTERS
    }

    /// Its registers, as a set.
    pub fn mask(&self) -> u64 {
        below(self.width.into()) << self.start
    }
}

/// A register of a window, and the value that is read from it or written to it.
#[derive(Clone, Copy)]
pub struct Cell {
    pub offset: u8,
    pub name: Name,
}

/// One instruction.
#[derive(Clone)]
pub struct Step {
    pub inst: usize,
    pub time: Time,
    /// Within [`Stretch::windows`].
    pub sources: Range<usize>,
    /// The window of the results; the empty one if there are none.
    pub result: usize,
    /// Within [`Stretch::lists`]: where its loose constants start, its dying values, and their end.
    lists: [usize; 3],
}

impl Step {
    /// Whether it has results that are not tied to a source.
    pub fn has_own_result(&self) -> bool {
        self.result == self.sources.end
    }
}

pub struct Stretch {
    pub steps: Vec<Step>,
    /// In the order of the steps. The first is the empty one.
    pub windows: Vec<Window>,
    /// The first ones say what the registers hold at the start.
    cells: Vec<Cell>,
    entry_cells: usize,
    lists: Vec<Name>,
    /// By name.
    values: Vec<Value>,
    last_reads: [Time; NAMES],
    last_gathered: [Time; NAMES],
    /// How many registers there are to choose from.
    pub size: usize,
    /// The instruction after the last.
    pub end: usize,
}

impl Stretch {
    /// Reads instructions from `start` on, with `contents` in the registers. Fails at one that the
    /// search cannot place.
    pub fn read(
        insts: &[Inst],
        start: usize,
        contents: &[(Slot, Value)],
        (values, bank, liveness): (&Values, &Bank, &Liveness),
    ) -> Option<Self> {
        let mut stretch = Self {
            steps: Vec::with_capacity(MOST_STEPS),
            windows: Vec::with_capacity(2 * MOST_STEPS),
            cells: Vec::with_capacity(4 * MOST_STEPS),
            entry_cells: contents.len(),
            lists: Vec::with_capacity(2 * MOST_STEPS),
            last_reads: [0; NAMES],
            last_gathered: [0; NAMES],
            values: Vec::with_capacity(2 * MOST_STEPS),
            size: bank.size.min(REGISTERS),
            end: insts.len(),
        };
        stretch.values.push(Value::undef(bank.file));
        stretch.windows.push(Window::default());
        for &(slot, value) in contents {
            stretch.add_cell(slot, value)?;
        }
        for (index, inst) in insts.iter().enumerate().skip(start) {
            // An instruction's position follows that of the block's phis.
            let position = index as u32 + 1;
            if liveness.demands[position as usize] == Demand::Nothing {
                continue;
            }
            if stretch.steps.len() == MOST_STEPS {
                stretch.end = index;
                break;
            }
            stretch.add_step(index, inst, (values, bank), |value| liveness.dies_at(value, position))?;
        }
        Some(stretch)
    }

    fn add_step(
        &mut self,
        index: usize,
        inst: &Inst,
        (values, bank): (&Values, &Bank),
        dies: impl Fn(Value) -> bool,
    ) -> Option<()> {
        let mut defs = inst.defs.iter().enumerate().filter(|(_, def)| bank.holds(def));
        let def = defs.next();
        if inst.early_clobber || defs.next().is_some() {
            return None;
        }
        let time = self.steps.len() as Time + 1;
        let window = |operand: Operand, index: usize| Window {
            width: operand.width() as u8,
            alignment: bank.alignment(inst, operand) as u8,
            is_fixed: matches!(inst.op, Op::Entry | Op::Return),
            time,
            operand: index as u8,
            ..Window::default()
        };
        let results = def.map_or(&[][..], |(_, operand)| values.of(operand));
        let (first_window, first_constant, mut result) = (self.windows.len(), self.lists.len(), 0);
        for (index, operand) in inst.srcs.iter().enumerate().filter(|(_, src)| bank.holds(src)) {
            let members = values.of(operand);
            if inst.is_tied_source(index) {
                result = self.add_window(window(*operand, index), members, results)?;
            } else if bank.needs_window(inst, index) {
                self.add_window(window(*operand, index), members, &[])?;
            } else if members[0].constant_number().is_some() {
                self.list(members[0])?;
            }
        }
        let (sources, first_dying) = (first_window..self.windows.len(), self.lists.len());
        if let (0, Some((_, &operand))) = (result, def) {
            result = self.add_window(window(operand, 0), &[], results)?;
        }
        for value in
            values.in_file(&inst.srcs, bank.file).chain(results.iter().copied()).filter(|&it| dies(it))
        {
            let name = self.list(value)?;
            self.last_reads[usize::from(name)] = time;
        }
        let lists = [first_constant, first_dying, self.lists.len()];
        self.steps.push(Step { inst: index, time, sources, result, lists });
        Some(())
    }

    /// Returns the window's number.
    fn add_window(&mut self, mut window: Window, read: &[Value], written: &[Value]) -> Option<usize> {
        window.cells[0] = self.cells.len() as u16;
        for (offset, &value) in read.iter().enumerate().filter(|(_, value)| !value.is_undef()) {
            let name = self.add_cell(offset, value)?;
            self.last_gathered[usize::from(name)] = window.time;
        }
        window.cells[1] = self.cells.len() as u16;
        written.iter().enumerate().try_for_each(|(offset, &value)| self.add_cell(offset, value).map(drop))?;
        window.cells[2] = self.cells.len() as u16;
        self.windows.push(window);
        (usize::from(window.width) <= self.size).then_some(self.windows.len() - 1)
    }

    fn add_cell(&mut self, offset: usize, value: Value) -> Option<Name> {
        self.name_of(value).inspect(|&name| self.cells.push(Cell { offset: offset as u8, name }))
    }

    fn list(&mut self, value: Value) -> Option<Name> {
        self.name_of(value).inspect(|&name| self.lists.push(name))
    }

    /// The value's name, which it is given if it has none.
    fn name_of(&mut self, value: Value) -> Option<Name> {
        self.name(value).or_else(|| {
            let name = Name::try_from(self.values.len()).ok()?;
            self.values.push(value);
            self.last_reads[usize::from(name)] = if value.is_placeholder() { 0 } else { Time::MAX };
            Some(name)
        })
    }

    pub fn name(&self, value: Value) -> Option<Name> {
        self.values.iter().rposition(|&known| known == value).map(|name| name as Name)
    }

    pub fn value(&self, name: Name) -> Value {
        self.values[usize::from(name)]
    }

    pub fn name_count(&self) -> usize {
        self.values.len()
    }

    /// What the registers hold at the start. A cell's offset is its register.
    pub fn entry(&self) -> &[Cell] {
        &self.cells[..self.entry_cells]
    }

    #[inline]
    pub fn reads(&self, window: &Window) -> &[Cell] {
        &self.cells[window.cells[0].into()..window.cells[1].into()]
    }

    #[inline]
    pub fn writes(&self, window: &Window) -> &[Cell] {
        &self.cells[window.cells[1].into()..window.cells[2].into()]
    }

    /// The constants that the step takes in any register.
    #[inline]
    pub fn loose_constants(&self, step: &Step) -> &[Name] {
        &self.lists[step.lists[0]..step.lists[1]]
    }

    /// The values that nothing needs after the step.
    #[inline]
    pub fn dying(&self, step: &Step) -> &[Name] {
        &self.lists[step.lists[1]..step.lists[2]]
    }

    /// The step at which a value dies, or the maximum if it lives on. A constant is never needed: 0.
    #[inline]
    pub fn last_read(&self, name: Name) -> Time {
        self.last_reads[usize::from(name)]
    }

    /// Whether the last step to read the value has it in a window.
    #[inline]
    pub fn ends_in_window(&self, name: Name) -> bool {
        self.last_gathered[usize::from(name)] == self.last_read(name)
    }
}

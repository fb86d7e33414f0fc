//! The registers that one run of the allocator hands out, and what operands demand of them.

use amdgcn_isa::{self as isa, Opcode, Reg, RegRange, Target};
use smallvec::SmallVec;

use crate::mir::{File, Inst, Op, Operand, Value, Values};

/// A register's number within its [`Bank`].
pub type Slot = usize;

/// No file has more registers.
pub const MAX_SLOTS: usize = 256;

/// Consecutive registers of one file.
#[derive(Clone, Copy, Debug)]
pub struct Bank {
    pub file: File,
    /// The hardware number of slot 0. It is even where tuples must be aligned.
    pub first: usize,
    /// How many registers may hold values. An SGPR bank has one more, to break cycles of copies.
    pub size: usize,
    /// The alignment of the widest tuples.
    tuple_alignment: usize,
}

impl Bank {
    pub fn new(file: File, first: usize, size: usize, target: &Target) -> Self {
        let tuple_alignment = match file {
            File::Sgpr => 4,
            File::Vgpr | File::WholeWave if target.needs_aligned_vgprs() => 2,
            File::Vgpr | File::WholeWave => 1,
        };
        Self { file, first, size, tuple_alignment }
    }

    /// The physical operand for `width` registers from `slot`.
    pub fn operand(&self, slot: Slot, width: usize) -> Operand {
        RegRange::new(self.register(slot), width as u8).into()
    }

    fn register(&self, slot: Slot) -> Reg {
        let number = (self.first + slot) as u16;
        if self.file == File::Sgpr { Reg::sgpr(number) } else { Reg::vgpr(number) }
    }

    /// The slots of a physical operand that starts in this bank.
    pub fn slots(&self, operand: Operand) -> Option<std::ops::Range<Slot>> {
        let Operand::Fixed(isa::Operand::Reg(range)) = operand else { return None };
        let slot = usize::from(range.first.0.checked_sub(self.register(0).0)?);
        let spare = usize::from(self.file == File::Sgpr);
        (slot < self.size + spare).then(|| slot..slot + usize::from(range.count))
    }

    pub fn holds(&self, operand: &Operand) -> bool {
        operand.file() == Some(self.file)
    }

    /// What the first register of an operand must be a multiple of.
    pub fn alignment(&self, inst: &Inst, operand: Operand) -> usize {
        match operand.width() {
            // gfx90a aligns even a one-register image address.
            1 if self.tuple_alignment == 2 && inst.op == Op::Machine(Opcode::Image) => 2,
            width => width.next_power_of_two().min(self.tuple_alignment),
        }
    }

    /// Whether source `index` takes more than finding the register that its value is in.
    pub fn is_constrained(&self, inst: &Inst, index: usize) -> bool {
        self.needs_window(inst, index)
            || matches!(inst.srcs[index], Operand::Value(value) if value.file() == self.file && value.constant_number().is_some())
    }

    /// Whether source `index` cannot be read from just any register.
    pub fn needs_window(&self, inst: &Inst, index: usize) -> bool {
        let operand = inst.srcs[index];
        self.holds(&operand)
            && (operand.width() > 1
                || self.alignment(inst, operand) > 1
                || inst.is_tied_source(index)
                || inst.op == Op::Return)
    }

    /// The registers that an operand takes when all are packed side by side.
    pub fn packed_width(&self, inst: &Inst, operand: Operand) -> usize {
        match self.alignment(inst, operand) {
            1 => operand.width(),
            _ => operand.width().next_multiple_of(self.tuple_alignment),
        }
    }

    /// How many registers, beyond one for each value that is live before it, are always enough to
    /// place an instruction's operands.
    pub fn headroom(&self, inst: &Inst, values: &Values) -> usize {
        let mut housed: SmallVec<[Value; 16]> = SmallVec::new();
        let mut slots = 0;
        for index in (0..inst.srcs.len()).filter(|&index| self.is_constrained(inst, index)) {
            slots += self.packed_width(inst, inst.srcs[index]);
            if !inst.is_tied_source(index) {
                housed.extend(values.in_file(&inst.srcs[index..=index], self.file));
            }
        }
        housed.sort_unstable();
        housed.dedup();
        let untied = inst.defs.iter().enumerate().filter(|&(index, _)| inst.tied_source(index).is_none());
        let results: usize =
            untied.filter(|(_, def)| self.holds(def)).map(|(_, &def)| self.packed_width(inst, def)).sum();
        // Packing can leave a gap between a single register and the next tuple.
        slots - housed.len() + results + (self.tuple_alignment - 1)
    }
}

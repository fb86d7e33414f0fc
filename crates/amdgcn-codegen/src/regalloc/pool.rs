//! The registers of one file that values may take, and what an instruction's operands ask of them.

use amdgcn_ir::Context;
use amdgcn_isa::{self as isa, Opcode, Reg, RegRange};
use smallvec::SmallVec;

use crate::limits::RegisterLimit;
use crate::mir::{Function, Inst, Op, Operand, RegFile, Value, Values};

/// A register's number within its [`RegPool`].
pub type PhysReg = usize;

/// No file has more registers.
pub const MAX_REGS: usize = 256;

/// Consecutive registers of one file.
#[derive(Clone, Copy, Debug)]
pub struct RegPool {
    pub file: RegFile,
    /// The hardware number of register 0. It is even where tuples must be aligned.
    pub first: usize,
    /// How many registers may hold values. Spilling aims at this.
    pub size: usize,
    /// How far the pool may grow for an instruction whose own operands do not fit.
    pub max_size: usize,
    /// The alignment of the widest tuples.
    tuple_alignment: usize,
}

impl RegPool {
    pub fn new(function: &Function, file: RegFile, cx: &Context<'_>) -> Self {
        let RegisterLimit { target, max, .. } = RegisterLimit::of(&function.info, file, cx);
        let vgpr_alignment = if cx.target.needs_aligned_vgprs() { 2 } else { 1 };
        let (first, end, tuple_alignment) = match file {
            // One is kept to break cycles of copies.
            RegFile::Sgpr => (0, target.saturating_sub(1), 4),
            RegFile::Vgpr => (0, target.saturating_sub(function.reserved_vgprs), vgpr_alignment),
            RegFile::WholeWave => (function.vgprs.next_multiple_of(vgpr_alignment), max, vgpr_alignment),
        };
        let [size, max_size] = [end, max].map(|end| end.saturating_sub(first).into());
        Self { file, first: first.into(), size, max_size, tuple_alignment: tuple_alignment.into() }
    }

    /// The physical operand for `width` registers from `reg`.
    pub fn operand(&self, reg: PhysReg, width: usize) -> Operand {
        RegRange::new(self.register(reg), width as u8).into()
    }

    fn register(&self, reg: PhysReg) -> Reg {
        let number = (self.first + reg) as u16;
        if self.file == RegFile::Sgpr { Reg::sgpr(number) } else { Reg::vgpr(number) }
    }

    /// The regs of a physical operand that starts in this pool.
    pub fn regs(&self, operand: Operand) -> Option<std::ops::Range<PhysReg>> {
        let Operand::Fixed(isa::Operand::Reg(range)) = operand else { return None };
        let reg = usize::from(range.first.0.checked_sub(self.register(0).0)?);
        (reg < self.max_size).then(|| reg..reg + usize::from(range.count))
    }

    /// Whether the operand is virtual and of this file.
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
        self.needs_range(inst, index)
            || matches!(inst.srcs[index], Operand::Value(value) if value.file() == self.file && value.constant_number().is_some())
    }

    /// Whether source `index` cannot be read from just any register.
    fn needs_range(&self, inst: &Inst, index: usize) -> bool {
        let operand = inst.srcs[index];
        self.holds(&operand)
            && (operand.width() > 1
                || self.alignment(inst, operand) > 1
                || inst.is_tied_source(index)
                || inst.op == Op::Return)
    }

    /// The registers that an operand takes when all are packed side by side.
    fn packed_width(&self, inst: &Inst, operand: Operand) -> usize {
        match self.alignment(inst, operand) {
            1 => operand.width(),
            _ => operand.width().next_multiple_of(self.tuple_alignment),
        }
    }

    /// How many registers, beyond one for each value that is live before it, are always enough to
    /// place an instruction's operands.
    pub fn headroom(&self, inst: &Inst, values: &Values) -> usize {
        let mut in_ranges: SmallVec<[Value; 16]> = SmallVec::new();
        let mut regs = 0;
        for index in (0..inst.srcs.len()).filter(|&index| self.is_constrained(inst, index)) {
            regs += self.packed_width(inst, inst.srcs[index]);
            if !inst.is_tied_source(index) {
                in_ranges.extend(values.in_file(&inst.srcs[index..=index], self.file));
            }
        }
        in_ranges.sort_unstable();
        in_ranges.dedup();
        let untied = inst.defs.iter().enumerate().filter(|&(index, _)| inst.tied_source(index).is_none());
        let results: usize =
            untied.filter(|(_, def)| self.holds(def)).map(|(_, &def)| self.packed_width(inst, def)).sum();
        regs - in_ranges.len() + results + self.alignment_gap()
    }

    /// The registers that packing can leave unused between a single register and the next tuple.
    pub fn alignment_gap(&self) -> usize {
        self.tuple_alignment - 1
    }
}

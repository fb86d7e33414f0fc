//! How often each virtual register is read, and where it is written.

use crate::float_op::FloatOp;
use crate::mir::{Function, Inst, Operand, RegFile, Value, Values};

#[derive(Clone, Copy, Default)]
pub struct ValueUses {
    pub count: u32,
    /// How many of the readers are floating-point sums and differences.
    pub sums: u32,
    /// How many of the reads that the walk has passed give the same for both zeros of an f32.
    pub hiding_sign: u32,
    /// The position in its block of a definition that may be changed or dropped.
    pub position: Option<usize>,
}

pub struct Uses([Vec<ValueUses>; 3]);

impl Uses {
    pub fn new(function: &Function) -> Self {
        let values = &function.values;
        let table = |file| vec![ValueUses::default(); values.count(file)];
        let mut uses = Self([RegFile::Sgpr, RegFile::Vgpr, RegFile::WholeWave].map(table));
        for block in &function.blocks {
            let inputs = block.phis.iter().flat_map(|phi| &phi.incoming);
            inputs.flat_map(|(_, input)| values.of(input)).for_each(|&value| uses.entry(value).count += 1);
            block.insts.iter().for_each(|inst| uses.count(values, inst, 1));
        }
        uses
    }

    /// Of a tuple, those of the member that is read most.
    #[inline]
    pub fn of(&self, values: &Values, operand: Operand) -> Option<ValueUses> {
        let of_value = |value: &Value| self.0[value.file() as usize].get(value.index()).copied();
        match values.of(&operand) {
            [only] => of_value(only),
            members => members.iter().filter_map(of_value).max_by_key(|uses| uses.count),
        }
    }

    /// Counts the reads of an instruction that comes (1) or goes (-1).
    pub fn count(&mut self, values: &Values, inst: &Inst, change: i32) {
        let op = inst.opcode().and_then(FloatOp::of);
        let is_sum = matches!(op, Some((FloatOp::Add | FloatOp::Sub | FloatOp::Subrev, _)));
        for &value in inst.srcs.iter().flat_map(|src| values.of(src)) {
            let uses = self.entry(value);
            uses.count = uses.count.wrapping_add_signed(change);
            uses.sums = uses.sums.wrapping_add_signed(change * i32::from(is_sum));
        }
    }

    /// Notes that one read of an operand gives the same for both zeros.
    pub fn note_hidden_sign(&mut self, operand: Operand) {
        if let Operand::Value(value) = operand {
            self.entry(value).hiding_sign += 1;
        }
    }

    pub fn set_position(&mut self, values: &Values, result: Operand, position: Option<usize>) {
        values.of(&result).iter().for_each(|&value| self.entry(value).position = position);
    }

    #[inline]
    fn entry(&mut self, value: Value) -> &mut ValueUses {
        let table = &mut self.0[value.file() as usize];
        if table.len() <= value.index() {
            table.resize(value.index() + 1, ValueUses::default());
        }
        &mut table[value.index()]
    }
}

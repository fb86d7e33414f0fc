//! Moves the constant part of an address outermost, where the instruction's offset field can take it.

use crate::combine::Combiner;
use amdgcn_ir::BinaryOp::{Add, Mul, Shl};
use amdgcn_ir::{AddressSpace, BufferOperands, Inst, Op, Type, Value};

/// How many instructions deep a constant is looked for.
const DEPTH: u32 = 4;

impl Combiner<'_> {
    pub fn fold_address(&mut self, inst: Inst) {
        // A buffer's range check sees the sum without wrapping, so there the variable part must stay small.
        let (position, may_wrap) = match self.function.op(inst) {
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access)
                if access.space == AddressSpace::Lds =>
            {
                (0, true)
            }
            Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..) => (BufferOperands::OFFSET, false),
            Op::ScalarBufferLoad { .. } => (4, false),
            _ => return,
        };
        let address = self.function.operands(inst)[position];
        let inner = self.function.constant_term(address).map_or(address, |(variable, _)| variable);
        if !self.holds_constant(inner, DEPTH) {
            return;
        }
        let (variable, offset) = self.peel(address, DEPTH + 1);
        let cannot_wrap = self.function.possible_bits(variable) + u64::from(offset) <= Type::I32.mask();
        if offset <= u16::MAX.into() && (may_wrap || cannot_wrap) {
            self.function.operands_mut(inst)[position] = self.binary_const(Add, variable, offset.into());
        }
    }

    fn holds_constant(&self, value: Value, depth: u32) -> bool {
        depth > 0
            && match self.function.def_op(value) {
                _ if self.function.constant_term(value).is_some() => true,
                Some((Op::Binary(Add), &[a, b])) => {
                    self.holds_constant(a, depth - 1) || self.holds_constant(b, depth - 1)
                }
                Some((Op::Binary(Shl | Mul), &[a, by])) => {
                    self.constant(by).is_some() && self.holds_constant(a, depth - 1)
                }
                _ => false,
            }
    }

    /// A variable and a constant whose sum is `value`, modulo 2³².
    fn peel(&mut self, value: Value, depth: u32) -> (Value, u32) {
        if !self.holds_constant(value, depth) {
            return (value, 0);
        }
        if let Some((x, bits)) = self.function.constant_term(value) {
            let (variable, offset) = self.peel(x, depth - 1);
            return (variable, offset.wrapping_add(bits as u32));
        }
        let Some((Op::Binary(op), &[a, b])) = self.function.def_op(value) else { return (value, 0) };
        let ((a, offset), by) = (self.peel(a, depth - 1), self.constant(b).unwrap_or_default() as u32);
        let (b, offset) = match op {
            Shl => (b, offset.wrapping_shl(by)),
            Mul => (b, offset.wrapping_mul(by)),
            _ => {
                let (b, more) = self.peel(b, depth - 1);
                (b, offset.wrapping_add(more))
            }
        };
        (self.binary(op, a, b), offset)
    }
}

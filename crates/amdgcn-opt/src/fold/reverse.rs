//! Finds a reversal of bits or bytes that is spelled out in shifts and masks, as every Hammersley sequence has it.
//! LLVM's counterpart is `recognizeBSwapOrBitReverseIdiom`.
//!
//! Each step swaps neighbouring fields of 1, 2, 4, 8 or 16 bits, which flips one bit of each bit's position.

use amdgcn_ir::BinaryOp::{And, LShr, Or, Shl};
use amdgcn_ir::{Flags, Op, TernaryOp, Type, UnaryOp, Value};

use crate::combine::Combiner;

/// The bits of positions that a reversal of the bytes flips, and one of the bits.
const BYTES: u32 = 24;
const BITS: u32 = 31;

impl Combiner<'_> {
    /// For the `Or` of `a` and `b`.
    pub(super) fn fold_reversal(&mut self, a: Value, b: Value) -> Option<Value> {
        let (mut source, mut flipped) = self.swapped_fields(a, b).filter(|_| self.ty(a) == Type::I32)?;
        while let Some((earlier, more)) = self.swap_step(source).filter(|&(_, more)| more & flipped == 0) {
            (source, flipped) = (earlier, flipped | more);
        }
        let op = match flipped {
            BITS => UnaryOp::BitReverse,
            BYTES => UnaryOp::ByteSwap,
            _ => return None,
        };
        Some(self.make(Op::Unary(op), &[source], Type::I32, Flags::empty()))
    }

    /// The value whose bits `value` holds, and the bits of their positions that are flipped.
    fn swap_step(&self, value: Value) -> Option<(Value, u32)> {
        match self.function.def_op(value)? {
            (Op::Binary(Or), &[a, b]) => self.swapped_fields(a, b),
            (Op::Unary(UnaryOp::ByteSwap), &[x]) => Some((x, BYTES)),
            (Op::Ternary(TernaryOp::AlignBit), &[x, y, by]) if x == y && self.constant(by) == Some(16) => {
                Some((x, 16))
            }
            _ => None,
        }
    }

    fn swapped_fields(&self, a: Value, b: Value) -> Option<(Value, u32)> {
        let (a, b) = (self.masked_shift(a)?, self.masked_shift(b)?);
        let ((x, up, high), (y, down, low)) = if a.1 > b.1 { (a, b) } else { (b, a) };
        let width = u32::try_from(up).ok().filter(|width| width.is_power_of_two())?;
        let low_fields = u32::MAX / ((1 << width) + 1);
        (x == y && down == -up && low == low_fields && high == !low_fields).then_some((x, width))
    }

    /// `value` as some other one, moved so many bits up, of which a mask is left.
    fn masked_shift(&self, value: Value) -> Option<(Value, i32, u32)> {
        let masked =
            |value| self.with_constant(And, value).map_or((value, u32::MAX), |(x, mask)| (x, mask as u32));
        let (shifted, after) = masked(value);
        let (Op::Binary(op @ (Shl | LShr)), &[x, by]) = self.function.def_op(shifted)? else { return None };
        let (by, (x, before)) = (self.constant(by).filter(|&by| by < 32)? as i32, masked(x));
        Some(if op == Shl { (x, by, before << by & after) } else { (x, -by, before >> by & after) })
    }
}

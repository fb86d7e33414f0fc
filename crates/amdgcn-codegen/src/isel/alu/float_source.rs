//! Floats of any width as the sources of instructions, and their signs as bits.

use amdgcn_ir::BinaryOp::{And, Or, Xor};
use amdgcn_ir::{self as ir, Op, Type, UnaryOp};
use amdgcn_isa as isa;

use crate::isel::location::ValueLocation;
use crate::isel::selector::Selector;
use crate::isel::word::{Word, all_scalar, pair_as_const};
use crate::mir::Operand;
use crate::modifiers::Src;

/// How many negations and absolute values a source looks through.
const DEPTH: usize = 4;

/// The sign bits in the last word of a float.
fn sign_bits(ty: Type) -> u32 {
    match ty {
        Type::F16 => 0x8000,
        Type::F16x2 => 0x8000_8000,
        _ => 0x8000_0000,
    }
}

impl Selector<'_> {
    /// A half, f32 or double, with the negations and absolute values that made it folded in.
    pub(in crate::isel) fn float_source(&mut self, value: ir::Value) -> Src {
        let (value, neg, abs) = self.without_signs(value);
        let src = match self.ir.ty(value).bits() {
            16 => self.half_source(value),
            64 => self.double_operand(value).into(),
            _ => self.word(value).into(),
        };
        Src { neg, abs, ..src }
    }

    /// What a value is made of, whether that is negated, and whether its sign is cleared before.
    fn without_signs(&self, mut value: ir::Value) -> (ir::Value, bool, bool) {
        let (mut neg, mut abs) = (false, false);
        for _ in 0..DEPTH {
            match self.ir.def_op(value) {
                Some((Op::Unary(UnaryOp::FNeg), &[x])) => (neg, value) = (neg ^ !abs, x),
                Some((Op::Unary(UnaryOp::FAbs), &[x])) => (abs, value) = (true, x),
                _ => break,
            }
        }
        (value, neg, abs)
    }

    /// A 16-bit value as a source, in whichever half of a register holds it.
    pub(in crate::isel) fn half_source(&self, value: ir::Value) -> Src {
        match self.locations[value] {
            ValueLocation::HighHalf { whole, .. } => Src { high: true, ..whole.into() },
            _ => self.word(value).into(),
        }
    }

    fn double_operand(&mut self, value: ir::Value) -> Operand {
        let pair = self.pair(value);
        match pair_as_const(pair).and_then(isa::Operand::double) {
            Some(constant) => Operand::Fixed(constant),
            None if all_scalar(&pair) => self.sgpr_tuple(&pair),
            None => self.vgpr_tuple(&pair),
        }
    }

    /// The result of an `FNeg` or `FAbs`, for the users that cannot fold it.
    pub(super) fn change_sign(&mut self, result: ir::Value) {
        let (x, neg, abs) = self.without_signs(result);
        let (word, sign) = (self.sign_word(x), sign_bits(self.ir.ty(x)));
        let word = match (neg, abs) {
            (false, false) => word,
            (true, false) => self.int_op_by(Xor, word, sign),
            (false, true) => self.int_op_by(And, word, !sign),
            (true, true) => self.int_op_by(Or, word, sign),
        };
        self.define_with_sign_word(result, x, word);
    }

    pub(super) fn copy_sign(&mut self, result: ir::Value, magnitude: ir::Value, sign: ir::Value) {
        let (magnitude, ..) = self.without_signs(magnitude);
        let mask = Word::Const(!sign_bits(self.ir.ty(result)));
        let word = self.insert_bits(mask, self.sign_word(magnitude), self.sign_word(sign));
        self.define_with_sign_word(result, magnitude, word);
    }

    /// The word of a float that has its sign.
    fn sign_word(&self, value: ir::Value) -> Word {
        if self.ir.ty(value) == Type::F64 { self.pair(value)[1] } else { self.word(value) }
    }

    /// Defines `result` as `x` with another [`Self::sign_word`].
    fn define_with_sign_word(&mut self, result: ir::Value, x: ir::Value, word: Word) {
        match self.ir.ty(result) {
            Type::F64 => self.define_pair(result, [self.word(x), word]),
            _ => self.define(result, word),
        }
    }
}

//! Which bits of an integer are zero, or equal to its sign, whatever the inputs are.
//!
//! A query looks a few definitions deep and keeps nothing, as LLVM's `computeKnownBits` and
//! `ComputeNumSignBits` do, so it stays valid while a pass changes the function.

use crate::{BinaryOp, ConvertOp, Function, LaneOp, Op, SystemValue, TernaryOp, UnaryOp, Value, ValueDef};

/// How many instructions deep a query looks.
const DEPTH: u32 = 5;

/// Every bit up to the highest one of `bits`.
fn smear(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

/// The position of the highest bit of `bits`, counted from 1.
fn width_of(bits: u64) -> u32 {
    u64::BITS - bits.leading_zeros()
}

/// The bits that a multiple of `1 << zeros` can have if it is at most `largest`, which `None` leaves open.
fn bounded(largest: Option<u64>, zeros: u32) -> u64 {
    largest.map_or(u64::MAX, smear) & u64::MAX.checked_shl(zeros).unwrap_or(0)
}

impl Function {
    /// The bits of `value` that can be set. This is also a bound on it as an unsigned number.
    pub fn possible_bits(&self, value: Value) -> u64 {
        self.possible_bits_within(value, DEPTH)
    }

    /// `value` is the zero extension of this many low bits.
    pub fn unsigned_bits(&self, value: Value) -> u32 {
        width_of(self.possible_bits(value))
    }

    /// `value` is the sign extension of this many low bits, at least one.
    pub fn signed_bits(&self, value: Value) -> u32 {
        self.signed_bits_within(value, DEPTH)
    }

    /// The amount of a shift by a constant that is less than the width.
    fn shift_amount(&self, amount: Value) -> Option<u32> {
        self.as_const(amount).filter(|&by| by < self.ty(amount).bits().into()).map(|by| by as u32)
    }

    fn signed_bits_within(&self, value: Value, depth: u32) -> u32 {
        use BinaryOp::*;
        let ty = self.ty(value);
        if let Some(number) = self.as_const(value).map(|bits| ty.sign_extend(bits)) {
            return width_of((number ^ number >> 63) as u64) + 1;
        }
        let Some((op, operands)) = self.def_op(value).filter(|_| depth > 0) else { return ty.bits() };
        let of = |operand| self.signed_bits_within(operand, depth - 1);
        let by_sign = match (op, operands) {
            (Op::Binary(And | Or | Xor | SMin | SMax), &[a, b]) | (Op::Select, &[_, a, b]) => {
                of(a).max(of(b))
            }
            (Op::Binary(Add | Sub), &[a, b]) => of(a).max(of(b)) + 1,
            (Op::Binary(Mul), &[a, b]) => of(a) + of(b),
            (Op::Binary(Shl), &[a, by]) if let Some(by) = self.shift_amount(by) => of(a) + by,
            (Op::Binary(AShr), &[a, by]) => of(a).saturating_sub(self.shift_amount(by).unwrap_or(0)),
            (Op::Ternary(TernaryOp::SBfe), &[_, _, count]) => self.shift_amount(count).unwrap_or(31),
            (Op::Convert(ConvertOp::SExt | ConvertOp::Trunc), &[x]) => of(x),
            _ => ty.bits(),
        };
        by_sign.min(width_of(self.possible_bits_within(value, depth)) + 1).clamp(1, ty.bits())
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u64 {
        let mask = self.ty(value).mask();
        match self.def(value) {
            ValueDef::Const(bits) => bits,
            ValueDef::Inst(inst) if depth > 0 => {
                mask & self.possible_result_bits(self.op(inst), self.operands(inst), depth - 1)
            }
            _ => mask,
        }
    }

    fn possible_result_bits(&self, op: Op, operands: &[Value], depth: u32) -> u64 {
        use BinaryOp::*;
        let bits = |index: usize| self.possible_bits_within(operands[index], depth);
        let ty = || self.ty(operands[0]);
        let shift = |index: usize| self.shift_amount(operands[index]);
        let is_signed = |bits: u64| ty().sign_extend(bits) < 0;
        match op {
            Op::Binary(And) => bits(0) & bits(1),
            Op::Binary(Or | Xor | UMax) => bits(0) | bits(1),
            Op::Binary(UMin) => smear(bits(0).min(bits(1))),
            Op::Binary(SMin | SMax) => match (bits(0), bits(1)) {
                (a, b) if is_signed(a | b) && op == Op::Binary(SMax) && !is_signed(a.min(b)) => {
                    ty().mask() >> 1
                }
                (a, b) if !is_signed(a | b) && op == Op::Binary(SMin) => smear(a.min(b)),
                (a, b) => a | b,
            },
            Op::Binary(Add) => match (bits(0), bits(1)) {
                (a, b) if a & b == 0 => a | b,
                (a, b) => bounded(a.checked_add(b), (a | b).trailing_zeros()),
            },
            Op::Binary(Sub) => bounded(None, (bits(0) | bits(1)).trailing_zeros()),
            Op::Binary(Mul | UMul24) => {
                let (a, b) = (bits(0), bits(1));
                bounded(a.checked_mul(b), a.trailing_zeros() + b.trailing_zeros())
            }
            Op::Binary(UMulHigh) => smear((bits(0) * bits(1)) >> 32),
            Op::Binary(Shl) if let Some(by) = shift(1) => bits(0) << by,
            Op::Binary(LShr) if let Some(by) = shift(1) => bits(0) >> by,
            Op::Binary(AShr) if let Some(by) = shift(1) => (ty().sign_extend(bits(0)) >> by) as u64,
            Op::Binary(LShr) if ty().bits() >= 32 => smear(bits(0)),
            Op::Binary(UDiv) if let Some(by @ 1..) = self.as_const(operands[1]) => smear(bits(0) / by),
            Op::Binary(URem) if let Some(by @ 1..) = self.as_const(operands[1]) => smear(by - 1),
            // Nothing is known of any other division: a zero divisor gives whatever its expansion leaves.
            Op::Binary(USubSat) => smear(bits(0)),
            Op::Ternary(TernaryOp::UBfe) if let Some(width) = shift(2) => {
                shift(1).map_or(u64::MAX, |by| bits(0) >> by) & ((1 << width) - 1)
            }
            Op::Ternary(TernaryOp::UBfe) => ty().mask() >> 1,
            Op::Unary(UnaryOp::PopCount) => smear(ty().bits().into()),
            Op::Convert(ConvertOp::ZExt | ConvertOp::Trunc | ConvertOp::LowHalf) => bits(0),
            Op::Convert(ConvertOp::SExt) => ty().sign_extend(bits(0)) as u64,
            Op::Convert(ConvertOp::HighHalf) => bits(0) >> (ty().bits() / 2),
            Op::PACK => bits(0) | bits(1) << ty().bits(),
            Op::Select => bits(1) | bits(2),
            Op::Lane(LaneOp::MbcntLo | LaneOp::MbcntHi) => smear(bits(1) + 32),
            Op::System(SystemValue::WorkitemId(axis)) => {
                smear(u64::from(self.attributes.workgroup_extent(axis)) - 1)
            }
            _ => u64::MAX,
        }
    }
}

//! Which bits of an integer are zero whatever the inputs are.

use crate::{BinaryOp, ConvertOp, Function, LaneOp, Op, SystemValue, TernaryOp, UnaryOp, Value, ValueDef};

/// How many instructions deep a query looks.
const DEPTH: u32 = 5;

/// Every bit up to the highest one of `bits`.
fn smear(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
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
        let shift = |index: usize| self.as_const(operands[index]).filter(|&by| by < ty().bits().into());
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
            Op::Binary(Shl) if let Some(by) = shift(1) => bits(0) << by,
            Op::Binary(LShr) if let Some(by) = shift(1) => bits(0) >> by,
            Op::Binary(AShr) if let Some(by) = shift(1) => (ty().sign_extend(bits(0)) >> by) as u64,
            Op::Binary(LShr) if ty().bits() >= 32 => smear(bits(0)),
            Op::Binary(USubSat) => smear(bits(0)),
            Op::Binary(UDiv) if let Some(by @ 1..) = self.as_const(operands[1]) => smear(bits(0) / by),
            Op::Binary(URem) if let Some(by @ 1..) = self.as_const(operands[1]) => smear(by - 1),
            Op::Ternary(TernaryOp::UBfe) if let Some(width) = shift(2) => {
                shift(1).map_or(u64::MAX, |by| bits(0) >> by) & ((1 << width) - 1)
            }
            Op::Unary(UnaryOp::PopCount) => smear(ty().bits().into()),
            Op::Convert(ConvertOp::ZExt | ConvertOp::Trunc | ConvertOp::LowHalf) => bits(0),
            Op::Convert(ConvertOp::SExt) => ty().sign_extend(bits(0)) as u64,
            Op::Convert(ConvertOp::HighHalf) => bits(0) >> (ty().bits() / 2),
            Op::PACK => bits(0) | bits(1) << ty().bits(),
            Op::Select => bits(1) | bits(2),
            Op::Lane(LaneOp::CountBelowLow | LaneOp::CountBelowHigh) => smear(bits(1) + 32),
            Op::System(SystemValue::WorkitemId(_)) => 1023,
            _ => u64::MAX,
        }
    }
}

//! Conversions between the types of numbers.

use amdgcn_ir::{self as ir, ApIntOp, ConvertOp, FloatPredicate, IntPredicate, Op};

use super::builder::Builder;
use super::types::{Class, Type, Value};

impl Builder {
    /// The same number as another type. Integers wrap. A float is rounded towards zero to an integer, which
    /// saturates, and a NaN gives 0. A condition is 0 or 1, and any number but zero is true.
    pub fn convert(&mut self, x: Value, ty: Type) -> Value {
        self.begin("convert");
        let id = self.own(x);
        if x.ty.ir() == ty.ir() {
            return Value { ty, ..x };
        }
        self.build(ty, |b| convert(b, id, x.ty, ty))
    }

    /// The same bits as another type of the same width.
    pub fn bitcast(&mut self, x: Value, ty: Type) -> Value {
        self.begin("bitcast");
        let id = self.expect_width(x, ty, "the value");
        if x.ty.ir() == ty.ir() {
            return Value { ty, ..x };
        }
        self.build(ty, |b| b.bitcast(id, ty.ir()))
    }
}

pub(super) fn convert(b: &mut ir::Builder<'_>, x: ir::Value, from: Type, to: Type) -> ir::Value {
    use Class::*;
    let zero = b.constant(from.ir(), 0);
    let op = match (from.class(), to.class()) {
        _ if from.ir() == to.ir() => return x,
        (Float, Bool) => return b.fcmp(FloatPredicate::Une, x, zero),
        (_, Bool) => return b.icmp(IntPredicate::Ne, x, zero),
        (Bool, Float) => {
            let [one, zero] =
                [1.0, 0.0].map(|number| b.constant(to.ir(), to.ir().encode(number).unwrap_or(0)));
            return b.select(x, one, zero);
        }
        (Float, Float) if to.bits() > from.bits() => ConvertOp::FpExt,
        (Float, Float) => ConvertOp::FpTrunc,
        (Float, _) if to.bits() != 32 => return saturate(b, x, to),
        (Float, Signed) => ConvertOp::FpToSi,
        (Float, Unsigned) => ConvertOp::FpToUi,
        (Signed, Float) => ConvertOp::SiToFp,
        (Unsigned, Float) => ConvertOp::UiToFp,
        _ => return b.resize(x, to.ir(), from.is_signed()),
    };
    b.convert(op, x, to.ir())
}

/// The plain conversions saturate only at 32 bits.
fn saturate(b: &mut ir::Builder<'_>, x: ir::Value, to: Type) -> ir::Value {
    let op = Op::ApInt {
        op: ApIntOp::FromFloat { signed: to.is_signed(), saturate: true },
        bits: to.bits() as u16,
    };
    if to.bits() == 64 {
        let limbs = b.values(op, &[x], &[ir::Type::I32; 2]);
        return b.pack(limbs.at(0), limbs.at(1), to.ir());
    }
    let limb = b.value(op, &[x], ir::Type::I32);
    b.resize(limb, to.ir(), false)
}

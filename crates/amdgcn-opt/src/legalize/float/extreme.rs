//! Minima and maxima whose rule for NaNs is not the instruction's.

use amdgcn_ir::{BinaryOp, Flags, FloatPredicate, UnaryOp, Value};

use super::builder::FloatBuilder;
use crate::known_float::is_quiet;

/// In IEEE mode `v_min` and `v_max` let a signalling NaN win. `None` if neither operand can be one.
pub fn with_quiet_operands(
    b: &mut FloatBuilder<'_, '_>,
    op: BinaryOp,
    operands: [Value; 2],
    flags: Flags,
) -> Option<Value> {
    if flags.contains(Flags::NO_NANS) {
        return None;
    }
    let quiet = operands.map(|x| if is_quiet(b.function, x) { x } else { b.unary(UnaryOp::Canonicalize, x) });
    (quiet != operands).then(|| b.with_flags(flags, |b| b.binary(op, quiet[0], quiet[1])))
}

/// `op`, but a NaN wins.
pub fn or_nan(b: &mut FloatBuilder<'_, '_>, op: BinaryOp, [x, y]: [Value; 2], flags: Flags) -> Value {
    let extreme = b.with_flags(flags | Flags::NO_NANS, |b| b.binary(op, x, y));
    if flags.contains(Flags::NO_NANS) {
        return extreme;
    }
    let (is_ordered, ty) = (b.compare(FloatPredicate::Ord, x, y), b.ty(x));
    b.choose(ty, is_ordered, extreme, f64::NAN)
}

//! Operators and conversions, with WGSL's results where the hardware has others.

use amdgcn_lower::shader::Type;
use naga::BinaryOperator;

use super::data::Data;
use super::emitter::Num;

pub fn binary<'a>(op: BinaryOperator, left: &Data<'a>, right: &Data<'a>) -> Data<'a> {
    let is_product = op == BinaryOperator::Multiply && left.members().len() > 1;
    if is_product && right.is_matrix() {
        Data::list(right.members().iter().map(|column| left.dot(column)))
    } else if is_product && left.is_matrix() && right.members().len() > 1 {
        left.dot(right)
    } else {
        Data::zip([left, right], |[a, b]| scalar(op, a, b))
    }
}

/// A float becomes the nearest integer that both types can hold, once it has lost its fraction.
pub fn convert(x: Num<'_>, ty: Type) -> Num<'_> {
    let is_signed = matches!(ty, Type::I16 | Type::I32 | Type::I64);
    let is_integer = is_signed || matches!(ty, Type::U16 | Type::U32 | Type::U64);
    let (digits, largest) = match x.ty() {
        Type::F16 if is_integer => (11, 65504.0),
        Type::F32 if is_integer => (f32::MANTISSA_DIGITS, f64::MAX),
        Type::F64 if is_integer => (f64::MANTISSA_DIGITS, f64::MAX),
        _ => return x.convert(ty),
    };
    // The builder saturates at the ends of the integer type, which the float may not hold.
    let bits = ty.bits() - u32::from(is_signed);
    let end = f64::from(bits).exp2();
    let x = if is_signed && end > largest { x.max(-largest) } else { x };
    let x = if bits > digits { x.min((end - f64::from(bits - digits).exp2()).min(largest)) } else { x };
    x.convert(ty)
}

/// The first component has the lowest bits.
pub fn bitcast<'a>(x: &Data<'a>, ty: Type) -> Data<'a> {
    let unsigned = |bits| match bits {
        16 => Type::U16,
        32 => Type::U32,
        _ => Type::U64,
    };
    let mut parts = x.scalars();
    loop {
        parts = match parts[0].ty().bits() {
            bits if bits < ty.bits() => {
                parts.chunks(2).map(|it| it[0].join(it[1], unsigned(bits * 2))).collect()
            }
            bits if bits > ty.bits() => parts.iter().flat_map(|it| it.split(unsigned(bits / 2))).collect(),
            _ => return Data::of(parts.into_iter().map(|part| part.bitcast(ty))),
        };
    }
}

fn scalar<'a>(op: BinaryOperator, a: Num<'a>, b: Num<'a>) -> Num<'a> {
    use BinaryOperator::*;
    match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide if a.is_float() => a / b,
        Modulo if a.is_float() => a - b * (a / b).trunc(),
        Divide => a / safe_divisor(a, b),
        Modulo => a % safe_divisor(a, b),
        Equal => a.eq(b),
        NotEqual => a.ne(b),
        Less => a.lt(b),
        LessEqual => a.le(b),
        Greater => a.gt(b),
        GreaterEqual => a.ge(b),
        // naga has made a branch of each `&&` and `||` whose right side matters.
        And | LogicalAnd => a & b,
        InclusiveOr | LogicalOr => a | b,
        ExclusiveOr => a ^ b,
        // The builder takes the count modulo the width, as WGSL does.
        ShiftLeft => a << b,
        ShiftRight => a >> b,
    }
}

/// Where the quotient does not exist or does not fit, WGSL divides by 1.
fn safe_divisor<'a>(dividend: Num<'a>, divisor: Num<'a>) -> Num<'a> {
    if !divisor.is_signed() {
        return divisor.max(1);
    }
    let overflows = dividend.eq(i64::MIN >> (64 - dividend.ty().bits())) & divisor.eq(-1);
    (divisor.eq(0) | overflows).select(divisor.like(1), divisor)
}

//! The value of an operation on constants. What the hardware only approximates is left to the hardware.

use amdgcn_ir::{BinaryOp, ConvertOp, Function, IntPredicate, Op, PackOp, TernaryOp, Type, UnaryOp, Value};

/// The bits of the result, of type `ty`. Bits above its width are arbitrary.
pub(crate) fn evaluate(function: &Function, op: Op, operands: &[Value], ty: Type) -> Option<u64> {
    let from = function.ty(operands[0]);
    let bits = |index: usize| function.as_const(operands[index]);
    let real = |index: usize| decode(from, bits(index)?);
    match op {
        Op::Unary(UnaryOp::FNeg) => Some(bits(0)? ^ sign_bits(ty)),
        Op::Unary(UnaryOp::FAbs) => Some(bits(0)? & !sign_bits(ty)),
        Op::Unary(op) if op.is_float() => encode(ty, float_unary(op, real(0)?)?),
        Op::Unary(op) => int_unary(op, ty, bits(0)?),
        Op::Binary(BinaryOp::Ldexp) => {
            encode(ty, real(0)? * 2f64.powi(i8::try_from(bits(1)? as i32).ok()?.into()))
        }
        Op::Binary(op) if op.mixes_types() => None,
        Op::Binary(op) if op.is_float() => encode(ty, float_binary(op, real(0)?, real(1)?)?),
        Op::Binary(op) => int_binary(op, ty, bits(0)?, bits(1)?),
        Op::Ternary(TernaryOp::Fma) if ty == Type::F64 => encode(ty, real(0)?.mul_add(real(1)?, real(2)?)),
        Op::Ternary(TernaryOp::Fma) if ty == Type::F32 => {
            encode(ty, (real(0)? as f32).mul_add(real(1)? as f32, real(2)? as f32).into())
        }
        Op::Ternary(op) if !op.is_float() => int_ternary(op, bits(0)?, bits(1)?, bits(2)?),
        Op::Convert(op) => convert(op, from, ty, bits(0)?),
        Op::PACK => Some(bits(0)? | bits(1)? << from.bits()),
        Op::Pack(PackOp::HalfTowardZero) => Some(exact_half(real(0)?)? | exact_half(real(1)?)? << 16),
        Op::ICmp(predicate) => Some(compare(predicate, from, bits(0)?, bits(1)?).into()),
        Op::FCmp(predicate) => Some(predicate.holds(real(0)?.partial_cmp(&real(1)?)).into()),
        _ => None,
    }
}

pub(super) fn sign_bits(ty: Type) -> u64 {
    if ty == Type::F16x2 { 0x8000_8000 } else { 1 << (ty.bits() - 1) }
}

/// A float that means the same in every denormal mode: neither a denormal nor a NaN.
pub(super) fn decode(ty: Type, bits: u64) -> Option<f64> {
    let least_normal = match ty {
        Type::F16 => half::f16::MIN_POSITIVE.to_f64(),
        Type::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    ty.decode(bits).filter(|value| *value == 0.0 || value.abs() >= least_normal)
}

/// Each type has more than twice the bits of the next smaller one, so rounding a sum, a product, a quotient or a
/// root by way of it does no harm.
pub(super) fn encode(ty: Type, value: f64) -> Option<u64> {
    ty.encode(value).filter(|&bits| decode(ty, bits).is_some())
}

/// The mantissa in [0.5, 1) and the exponent of a normal number.
fn frexp(x: f64) -> Option<(f64, i32)> {
    let exponent = (x.to_bits() >> 52 & 0x7ff) as i32 - 1022;
    x.is_normal().then(|| (f64::from_bits(x.to_bits() & !(0x7ff << 52) | 0.5f64.to_bits()), exponent))
}

fn exact_half(value: f64) -> Option<u64> {
    encode(Type::F16, value).filter(|&bits| decode(Type::F16, bits) == Some(value))
}

fn float_unary(op: UnaryOp, x: f64) -> Option<f64> {
    Some(match op {
        UnaryOp::Canonicalize => x,
        UnaryOp::Floor => x.floor(),
        UnaryOp::Ceil => x.ceil(),
        UnaryOp::Trunc => x.trunc(),
        UnaryOp::RoundEven => x.round_ties_even(),
        UnaryOp::Round => x.round(),
        UnaryOp::Sqrt => x.sqrt(),
        UnaryOp::Rcp if x.to_bits() << 12 == 0 => x.recip(),
        UnaryOp::FrexpMant => frexp(x)?.0,
        _ => return None,
    })
}

fn float_binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        BinaryOp::FMin | BinaryOp::FMinimumNum | BinaryOp::FMinimum => std::cmp::min_by(a, b, f64::total_cmp),
        BinaryOp::FMax | BinaryOp::FMaximumNum | BinaryOp::FMaximum => std::cmp::max_by(a, b, f64::total_cmp),
        BinaryOp::CopySign => a.copysign(b),
        _ => return None,
    })
}

fn int_unary(op: UnaryOp, ty: Type, x: u64) -> Option<u64> {
    let spare = 64 - ty.bits();
    Some(match op {
        UnaryOp::Abs => ty.sign_extend(x).unsigned_abs(),
        UnaryOp::BitReverse => x.reverse_bits() >> spare,
        UnaryOp::ByteSwap => x.swap_bytes() >> spare,
        UnaryOp::PopCount => x.count_ones().into(),
        UnaryOp::LeadingZeros => (x.leading_zeros() - spare).into(),
        UnaryOp::TrailingZeros => x.trailing_zeros().min(ty.bits()).into(),
        _ => return None,
    })
}

pub(super) fn int_binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let (signed_a, signed_b) = (ty.sign_extend(a), ty.sign_extend(b));
    let shift = b % u64::from(ty.bits());
    let largest = (ty.mask() >> 1) as i64;
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UMulHigh => (a * b) >> 32,
        SMulHigh => ((signed_a * signed_b) >> 32) as u64,
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv => signed_a.checked_div(signed_b)? as u64,
        SRem => signed_a.checked_rem(signed_b)? as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << shift,
        LShr => a >> shift,
        AShr => (signed_a >> shift) as u64,
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        UAddSat => a.saturating_add(b).min(ty.mask()),
        USubSat => a.saturating_sub(b),
        SAddSat => signed_a.saturating_add(signed_b).clamp(!largest, largest) as u64,
        SSubSat => signed_a.saturating_sub(signed_b).clamp(!largest, largest) as u64,
        _ => return None,
    })
}

fn int_ternary(op: TernaryOp, a: u64, b: u64, c: u64) -> Option<u64> {
    match op {
        TernaryOp::UBfe => Some(a >> (b & 31) & ((1 << (c & 31)) - 1)),
        TernaryOp::AlignBit => Some((a << 32 | b) >> (c & 31)),
        _ => None,
    }
}

fn convert(op: ConvertOp, from: Type, to: Type, x: u64) -> Option<u64> {
    use ConvertOp::*;
    match op {
        Bitcast | LowHalf | Trunc | ZExt => Some(x),
        HighHalf => Some(x >> to.bits()),
        SExt => Some(from.sign_extend(x) as u64),
        FpTrunc if (from, to) == (Type::F64, Type::F16) => exact_half(decode(from, x)?),
        FrexpExp => Some(frexp(decode(from, x)?)?.1 as u64),
        FpExt | FpTrunc => encode(to, decode(from, x)?),
        FpToSi if to == Type::I32 => Some(decode(from, x)? as i32 as u64),
        FpToUi if to == Type::I32 => Some((decode(from, x)? as u32).into()),
        SiToFp if to == Type::F64 => encode(to, from.sign_extend(x) as f64),
        UiToFp if to == Type::F64 => encode(to, x as f64),
        SiToFp => encode(to, (from.sign_extend(x) as f32).into()),
        UiToFp => encode(to, (x as f32).into()),
        _ => None,
    }
}

pub(super) fn compare(predicate: IntPredicate, ty: Type, a: u64, b: u64) -> bool {
    use IntPredicate::*;
    let order = if predicate.is_signed() { ty.sign_extend(a).cmp(&ty.sign_extend(b)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

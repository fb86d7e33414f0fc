//! Integer arithmetic on one lane's values.

use std::cmp::Ordering;

use amdgcn_ir::{BinaryOp, DotOp, Flags, IntPredicate, TernaryOp, Type, UnaryOp};

use super::datum::Datum;
use crate::math::{
    extract_signed, extract_unsigned, leading_sign_bits, low_bits, permute_bytes, sign_extend,
};

/// `bits` as a value of type `ty`, or any value if there are none.
fn or_any(bits: Option<u64>, ty: Type) -> Datum {
    bits.map_or(Datum::any(ty), |bits| Datum::exact(bits & ty.mask()))
}

pub fn unary(op: UnaryOp, ty: Type, flags: Flags, x: Datum) -> Datum {
    let spare = 64 - ty.bits();
    let compute = |x: u64| match op {
        UnaryOp::Abs => Some(ty.sign_extend(x).unsigned_abs()),
        UnaryOp::BitReverse => Some(x.reverse_bits() >> spare),
        UnaryOp::ByteSwap => Some(x.swap_bytes() >> spare),
        UnaryOp::PopCount => Some(x.count_ones().into()),
        UnaryOp::LeadingSignBits => Some(leading_sign_bits(x as u32).into()),
        UnaryOp::RoughInverse => None,
        _ if x == 0 && flags.contains(Flags::ZERO_UNDEFINED) => None,
        UnaryOp::LeadingZeros => Some((x.leading_zeros() - spare).into()),
        _ => Some(x.trailing_zeros().min(ty.bits()).into()),
    };
    or_any(x.known().and_then(compute), ty)
}

#[inline]
pub fn binary(op: BinaryOp, ty: Type, flags: Flags, a: Datum, b: Datum) -> Datum {
    match (a.known(), b.known()) {
        (Some(a), Some(b)) if flags.is_empty() || keeps_promises(op, ty, flags, a, b) => {
            or_any(exact_binary(op, ty, a, b), ty)
        }
        (Some(_), Some(_)) => Datum::any(ty),
        _ if let Some(chosen) = extreme(op, ty, a, b) => chosen,
        _ => partly_undef_binary(op, ty, flags, a.as_bits(), b.as_bits()),
    }
}

#[inline]
fn exact_binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let (signed_a, signed_b) = (ty.sign_extend(a), ty.sign_extend(b));
    let most = i128::from(ty.mask() >> 1);
    let saturate = |value: i128| value.clamp(-most - 1, most) as u64;
    let amount = || (ty.bits() >= 32 || b < ty.bits().into()).then(|| b % u64::from(ty.bits()));
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UMulHigh => (a * b) >> 32,
        SMulHigh => ((signed_a * signed_b) >> 32) as u64,
        UMul24 => (a & low_bits(24)) * (b & low_bits(24)),
        SMul24 => (sign_extend(a, 24) * sign_extend(b, 24)) as u64,
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv | SRem if signed_b == -1 && i128::from(signed_a) < -most => return None,
        SDiv => signed_a.checked_div(signed_b)? as u64,
        SRem => signed_a.checked_rem(signed_b)? as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << amount()?,
        LShr => a >> amount()?,
        AShr => (signed_a >> amount()?) as u64,
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        UAddSat => a.saturating_add(b).min(ty.mask()),
        USubSat => a.saturating_sub(b),
        SAddSat => saturate(i128::from(signed_a) + i128::from(signed_b)),
        SSubSat => saturate(i128::from(signed_a) - i128::from(signed_b)),
        _ => return None,
    })
}

/// Whether the operands do what the flags claim. If not, the result is poison.
fn keeps_promises(op: BinaryOp, ty: Type, flags: Flags, a: u64, b: u64) -> bool {
    let fits = |read: &dyn Fn(u64) -> i128| {
        let exact = match op {
            BinaryOp::Add => Some(read(a) + read(b)),
            BinaryOp::Sub => Some(read(a) - read(b)),
            BinaryOp::Mul => read(a).checked_mul(read(b)),
            BinaryOp::Shl => read(a).checked_mul(1 << (b % 64)),
            _ => return true,
        };
        exact.is_some_and(|exact| read(exact as u64 & ty.mask()) == exact)
    };
    (!flags.contains(Flags::DISJOINT) || a & b == 0)
        && (!flags.contains(Flags::NO_UNSIGNED_WRAP) || fits(&i128::from))
        && (!flags.contains(Flags::NO_SIGNED_WRAP) || fits(&|bits| ty.sign_extend(bits).into()))
}

/// How two values compare, if a tolerance is all that is open about them and it does not decide this. Shaders take the
/// sign of a float by clamping its bits.
fn order(is_signed: bool, ty: Type, a: Datum, b: Datum) -> Option<Ordering> {
    let read = |x: Datum| if is_signed { i128::from(ty.sign_extend(x.bits)) } else { x.bits.into() };
    let is_apart = read(a).abs_diff(read(b)) > u128::from(a.ulps) + u128::from(b.ulps);
    (a.unknown | b.unknown == 0 && (a.ulps | b.ulps == 0 || is_apart)).then(|| read(a).cmp(&read(b)))
}

/// The operand that a minimum or a maximum is sure to choose.
fn extreme(op: BinaryOp, ty: Type, a: Datum, b: Datum) -> Option<Datum> {
    let (is_signed, wanted) = match op {
        BinaryOp::SMin => (true, Ordering::Less),
        BinaryOp::SMax => (true, Ordering::Greater),
        BinaryOp::UMin => (false, Ordering::Less),
        BinaryOp::UMax => (false, Ordering::Greater),
        _ => return None,
    };
    Some(if order(is_signed, ty, a, b)? == wanted { a } else { b })
}

/// Follows single bits where that is simple: packed halves and masks live on such results.
fn partly_undef_binary(op: BinaryOp, ty: Type, flags: Flags, a: Datum, b: Datum) -> Datum {
    let either = a.unknown | b.unknown;
    let unknown = match op {
        _ if flags.intersects(Flags::NO_UNSIGNED_WRAP | Flags::NO_SIGNED_WRAP) => None,
        BinaryOp::And => Some(either & (a.bits | a.unknown) & (b.bits | b.unknown)),
        BinaryOp::Or => Some(either & (!a.bits | a.unknown) & (!b.bits | b.unknown)),
        BinaryOp::Xor => Some(either),
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => Some(either | either.wrapping_neg()),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b.is_exact() => {
            exact_binary(op, ty, a.unknown, b.bits)
        }
        _ => None,
    };
    match unknown.zip(exact_binary(op, ty, a.bits, b.bits)) {
        Some((unknown, bits)) => Datum::partly(bits, unknown).truncate(ty),
        None => Datum::any(ty),
    }
}

/// The sum of `term` over the fields of two dwords.
fn sum_fields(a: u32, b: u32, width: u32, term: impl Fn(u64, u64) -> i64) -> i64 {
    let field = |dword: u32, at: u32| u64::from(dword >> at) & low_bits(width);
    (0..32).step_by(width as usize).map(|at| term(field(a, at), field(b, at))).sum()
}

pub fn ternary(op: TernaryOp, operands: [Datum; 3]) -> Datum {
    let [a, b, c] = operands.map(|operand| operand.bits as u32);
    let [_, known_b, known_c] = operands.map(Datum::is_exact);
    let both = u64::from(a) << 32 | u64::from(b);
    let distance = |a: u64, b: u64| a.abs_diff(b) as i64;
    let field = |extract: fn(u32, u32, u32) -> u32| operands[0].map_bits(|a| extract(a as u32, b, c).into());
    Datum::from(match op {
        TernaryOp::UBfe if known_b && known_c => return field(extract_unsigned),
        TernaryOp::SBfe if known_b && known_c => return field(extract_signed),
        _ if !operands.into_iter().all(Datum::is_exact) => return Datum::any(Type::I32),
        TernaryOp::AlignBit => (both >> (c % 32)) as u32,
        TernaryOp::AlignByte => (both >> (c % 4 * 8)) as u32,
        TernaryOp::Perm => permute_bytes(a, b, c),
        TernaryOp::Lerp => u32::from_le_bytes(
            [0, 8, 16, 24].map(|at| (((a >> at & 0xff) + (b >> at & 0xff) + (c >> at & 1)) >> 1) as u8),
        ),
        TernaryOp::SadU8 => c.wrapping_add(sum_fields(a, b, 8, distance) as u32),
        TernaryOp::MsadU8 => {
            c.wrapping_add(sum_fields(a, b, 8, |a, b| if b == 0 { 0 } else { distance(a, b) }) as u32)
        }
        TernaryOp::SadU16 => c.wrapping_add(sum_fields(a, b, 16, distance) as u32),
        _ => unreachable!("{op:?} has no meaning on integers"),
    })
}

pub fn dot(op: DotOp, clamp: bool, operands: [Datum; 3]) -> Datum {
    let [Some(a), Some(b), Some(c)] = operands.map(Datum::known) else { return Datum::any(Type::I32) };
    let width = match op {
        DotOp::I4 | DotOp::U4 | DotOp::I4U4 => 4,
        DotOp::I8 | DotOp::U8 | DotOp::I8U8 => 8,
        _ => 16,
    };
    let is_signed = matches!(op, DotOp::I4 | DotOp::I8 | DotOp::I16 | DotOp::I8U8 | DotOp::I4U4);
    let read = |bits, width, signed| if signed { sign_extend(bits, width) } else { bits as i64 };
    let product = |a, b| {
        read(a, width, is_signed) * read(b, width, is_signed && !matches!(op, DotOp::I8U8 | DotOp::I4U4))
    };
    let sum = sum_fields(a as u32, b as u32, width, product) + read(c, 32, is_signed);
    Datum::from(match (clamp, is_signed) {
        (false, _) => sum,
        (true, true) => sum.clamp(i32::MIN.into(), i32::MAX.into()),
        (true, false) => sum.min(u32::MAX.into()),
    } as u32)
}

#[inline]
pub fn compare(predicate: IntPredicate, ty: Type, a: Datum, b: Datum) -> Datum {
    order(predicate.is_signed(), ty, a, b)
        .map_or(Datum::any(Type::I1), |order| holds(predicate, order).into())
}

pub fn holds(predicate: IntPredicate, order: Ordering) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

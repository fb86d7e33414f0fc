//! Runs arithmetic backwards: which value of one operand would give a wanted result, with the others as they are.
//!
//! The answers only steer the search, so a near one will do.

use std::f64::consts::{LN_2, LN_10, TAU};

use amdgcn_ir::{BinaryOp, ConvertOp, Op, PackOp, TernaryOp, UnaryOp};

/// Whether [`real`] knows an operation: its result is a plain function of its operands' sizes.
pub fn is_real(op: Op) -> bool {
    use {BinaryOp::*, ConvertOp::*, TernaryOp::*};
    match op {
        Op::Unary(op) => op.is_float() || op == UnaryOp::Abs,
        Op::Binary(op) => op.is_float() || matches!(op, Add | Sub | SMin | SMax),
        Op::Ternary(op) => matches!(op, Fma | FMulAdd | FmaLegacy | FMed3),
        Op::Convert(op) => matches!(op, FpExt | FpTrunc | FpToSi | FpToUi | SiToFp | UiToFp),
        _ => false,
    }
}

/// Whether the result is one of the operands, chosen by size.
pub fn is_min_or_max(op: Op) -> bool {
    use BinaryOp::*;
    matches!(
        op,
        Op::Binary(FMin | FMax | FMinimum | FMaximum | SMin | SMax | UMin | UMax)
            | Op::Ternary(TernaryOp::FMed3)
    )
}

/// The operand at `index` for which `op` gives `wanted`, where `operands` now give `result`.
#[inline(always)]
pub fn real(op: Op, operands: [f64; 3], result: f64, index: usize, wanted: f64) -> Option<f64> {
    let (x, other, addend) = (operands[index], operands[usize::from(index == 0)], operands[2]);
    let operand = match op {
        Op::Unary(op) => unary(op, x, result, wanted)?,
        Op::Binary(op) => binary(op, x, other, index == 0, wanted)?,
        Op::Ternary(TernaryOp::FMed3) => {
            let [a, b] = [1, 2].map(|step| operands[(index + step) % 3]);
            (a.min(b) <= wanted && wanted <= a.max(b)).then_some(wanted)?
        }
        Op::Ternary(_) if index == 2 => wanted - operands[0] * operands[1],
        Op::Ternary(_) => (wanted - addend) / other,
        Op::Convert(ConvertOp::FpToUi) if wanted < 0.0 => return None,
        Op::Convert(ConvertOp::FpToSi | ConvertOp::FpToUi) if wanted.abs() > 4e9 => return None,
        Op::Convert(ConvertOp::FpToSi | ConvertOp::FpToUi) => wanted.round() + 0.25f64.copysign(wanted),
        Op::Convert(ConvertOp::UiToFp) if x < 0.0 && result > 2.0 * wanted => wanted,
        Op::Convert(ConvertOp::UiToFp) if x < 0.0 => x + (wanted - result),
        _ => wanted,
    };
    operand.is_finite().then_some(operand)
}

fn unary(op: UnaryOp, x: f64, result: f64, wanted: f64) -> Option<f64> {
    use UnaryOp::*;
    let whole = if wanted > result { wanted.ceil() } else { wanted.floor() };
    let positive = (wanted >= 0.0).then_some(wanted);
    Some(match op {
        FNeg => -wanted,
        FAbs | Abs => positive?.copysign(x),
        Floor | Ceil | Trunc | RoundEven | Round if x.is_finite() => x + (whole - result),
        Sqrt | HwSqrt => positive?.powi(2),
        Rsq => positive?.powi(-2),
        Rcp => wanted.recip(),
        Exp2 | HwExp2 => wanted.log2(),
        Exp => wanted.ln(),
        Exp10 => wanted.log10(),
        Log2 | HwLog2 => (wanted * LN_2).exp(),
        Log => wanted.exp(),
        Log10 => (wanted * LN_10).exp(),
        HwSin => angle(x, 0.0, wanted)?,
        HwCos => angle(x, 0.25, wanted)?,
        Sin => angle(x / TAU, 0.0, wanted)? * TAU,
        Cos => angle(x / TAU, 0.25, wanted)? * TAU,
        // A float that is too large has no fraction left.
        Fract if x.abs() < 1e5 => x.floor() + (0.0..1.0).contains(&wanted).then_some(wanted)?,
        Fract => (0.0..1.0).contains(&wanted).then_some(wanted)?,
        FrexpMant => x * wanted / result,
        _ => wanted,
    })
}

/// The angle nearest to `turns` whose sine, `phase` turns further on, is `wanted`.
fn angle(turns: f64, phase: f64, wanted: f64) -> Option<f64> {
    let (near, rising) = (if turns.abs() < 1e5 { turns } else { 0.0 }, wanted.asin() / TAU);
    let solutions = [rising - phase, 0.5 - rising - phase].map(|first| first + (near - first).round());
    solutions.into_iter().min_by(|a, b| (a - near).abs().total_cmp(&(b - near).abs()))
}

fn binary(op: BinaryOp, x: f64, other: f64, is_first: bool, wanted: f64) -> Option<f64> {
    use BinaryOp::*;
    Some(match (op, is_first) {
        (FAdd | Add, _) => wanted - other,
        (FSub | Sub, true) => wanted + other,
        (FSub | Sub, false) => other - wanted,
        (FMul | FMulLegacy, _) => wanted / other,
        (FDiv, true) => wanted * other,
        (FDiv, false) => other / wanted,
        (FRem, true) => (wanted.abs() < other.abs()).then(|| x - x % other + wanted)?,
        (FRem, false) => x + (other % x - wanted) / (other / x).trunc(),
        (FMin | FMinimum | SMin, _) => (wanted <= other || other.is_nan()).then_some(wanted)?,
        (FMax | FMaximum | SMax, _) => (wanted >= other || other.is_nan()).then_some(wanted)?,
        (CopySign, true) => (wanted.signum() == other.signum()).then_some(wanted.copysign(x))?,
        (CopySign, false) => (wanted.signum() != x.signum()).then_some(-x)?,
        (Pow, true) => wanted.powf(other.recip()),
        (Pow, false) => wanted.ln() / other.ln(),
        (Ldexp, true) => wanted * (-other).exp2(),
        (Ldexp, false) => (wanted / other).log2(),
        _ => return None,
    })
}

/// As [`real`], for an operation on bits. `width` is that of the operand.
pub fn bits(op: Op, operands: [u64; 3], width: u32, index: usize, wanted: u64) -> Option<u64> {
    use BinaryOp::*;
    let (x, other) = (operands[index], operands[usize::from(index == 0)]);
    let replace = |mask: u64, new: u64| x & !mask | new & mask;
    let all = crate::math::low_bits(width);
    let amount = operands[1] % u64::from(width);
    let operand = match (op, index) {
        (Op::Binary(And), _) => (wanted & other != 0 || wanted == 0).then(|| replace(other, wanted))?,
        (Op::Binary(Or), _) => replace(!other, wanted),
        (Op::Binary(Xor), _) => wanted ^ other,
        (Op::Binary(Mul | UMul24 | SMul24), _) => wanted.wrapping_add(other / 2).checked_div(other)?,
        (Op::Binary(UDiv | SDiv), 0) => wanted.wrapping_mul(other),
        (Op::Binary(UDiv | SDiv), _) => other.checked_div(wanted).unwrap_or(other.wrapping_add(1)).max(1),
        (Op::Binary(URem | SRem), 0) => (wanted < other).then_some(wanted)?,
        (Op::Binary(URem | SRem), _) => other.checked_sub(wanted)?.max(wanted.wrapping_add(1)),
        (Op::Binary(Shl), 0) => wanted.div_ceil(1 << amount),
        (Op::Binary(Shl), _) => wanted.checked_div(other)?.checked_ilog2()?.into(),
        (Op::Binary(LShr | AShr), 0) => replace(all << amount, wanted << amount),
        (Op::Binary(LShr | AShr), _) => other.checked_div(wanted)?.checked_ilog2()?.into(),
        (Op::Binary(UMin), _) => (wanted <= other).then_some(wanted)?,
        (Op::Binary(UMax), _) => (wanted >= other).then_some(wanted)?,
        (Op::Binary(UAddSat | SAddSat), _) => wanted.wrapping_sub(other),
        (Op::Binary(USubSat | SSubSat), 0) => wanted.wrapping_add(other),
        (Op::Binary(USubSat | SSubSat), _) => other.wrapping_sub(wanted),
        (Op::Ternary(TernaryOp::UBfe | TernaryOp::SBfe), 0) => {
            replace(crate::math::low_bits(operands[2] as u32 % 32) << amount, wanted << amount)
        }
        (Op::Convert(ConvertOp::Trunc | ConvertOp::LowHalf | ConvertOp::ZExt | ConvertOp::SExt), _) => wanted,
        (Op::Convert(ConvertOp::HighHalf), _) => replace(all << (width / 2), wanted << (width / 2)),
        (Op::Pack(PackOp::Bits), _) => wanted >> (width * index as u32),
        _ => return None,
    };
    Some(operand & all).filter(|&operand| operand != x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inverse_gives_the_wanted_result() {
        let fma = Op::Ternary(TernaryOp::Fma);
        assert_eq!(real(fma, [2.0, 3.0, 1.0], 7.0, 1, 11.0), Some(5.0));
        assert_eq!(real(fma, [0.0, 3.0, 1.0], 1.0, 1, 11.0), None);
        let turns = real(Op::Unary(UnaryOp::HwCos), [7.1, 0.0, 0.0], 0.8, 0, 0.5).unwrap();
        assert!((turns - (7.0 + 1.0 / 6.0)).abs() < 1e-9, "{turns}");
        assert_eq!(bits(Op::Ternary(TernaryOp::UBfe), [0xffff, 4, 8], 32, 0, 0x12), Some(0xf12f));
    }
}

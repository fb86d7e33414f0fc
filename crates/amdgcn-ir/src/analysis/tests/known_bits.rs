use super::dice::{Dice, check};
use crate::BinaryOp::*;
use crate::{BinaryOp, Builder, CallingConvention, ConvertOp, Function, TernaryOp, Type, UnaryOp, Value};

const BINARY: [BinaryOp; 16] =
    [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, SMin, SMax, UMin, UMax, USubSat, UDiv, URem];

/// `None` where the result is undefined.
fn binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    let shift = (b < ty.bits().into() || ty.bits() >= 32).then(|| b % u64::from(ty.bits()));
    let [signed_a, signed_b] = [a, b].map(|bits| ty.sign_extend(bits));
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UMul24 => (a & 0xff_ffff) * (b & 0xff_ffff),
        UMulHigh => (a * b) >> 32,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << shift?,
        LShr => a >> shift?,
        AShr => (signed_a >> shift?) as u64,
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        USubSat => a.saturating_sub(b),
        UDiv => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    })
}

/// A random expression, and what it is for random parameters. Each part is checked as it is made.
fn expression(dice: &mut Dice, build: &mut Builder<'_>, ty: Type, depth: u32) -> (Value, u64) {
    let mut operand = |dice: &mut Dice, ty| expression(dice, build, ty, depth - 1);
    let (value, bits) = match if depth == 0 { dice.below(3) } else { dice.below(14) } {
        0 => (build.function.add_param(ty, 1, false).at(0), dice.bits()),
        kind @ (1 | 2) => {
            let bits = if kind == 1 { dice.bits() } else { dice.below(33) as u64 };
            (build.constant(ty, bits), bits)
        }
        3 | 4 => {
            let (from, is_signed) =
                (dice.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]), dice.below(2) == 1);
            let (x, bits) = operand(dice, from);
            (build.resize(x, ty, is_signed), if is_signed { from.sign_extend(bits) as u64 } else { bits })
        }
        5 => {
            let (arms, holds) = ([operand(dice, ty), operand(dice, ty)], dice.below(2));
            let condition = build.function.add_param(Type::I1, 1, false).at(0);
            (build.select(condition, arms[1].0, arms[0].0), arms[holds].1)
        }
        6 => {
            let (x, bits) = operand(dice, ty);
            (build.unary(UnaryOp::PopCount, x), bits.count_ones().into())
        }
        7 if ty == Type::I32 => {
            let [(x, bits), (at, offset), (count, width)] = [(); 3].map(|()| operand(dice, ty));
            let (offset, spare) = (offset & 31, 64 - (width & 31) as u32);
            match dice.pick(&[TernaryOp::UBfe, TernaryOp::SBfe]) {
                op @ TernaryOp::UBfe => {
                    (build.ternary(op, x, at, count), bits >> offset & u64::MAX.unbounded_shr(spare))
                }
                op => {
                    let field = (ty.sign_extend(bits) >> offset).unbounded_shl(spare).unbounded_shr(spare);
                    (build.ternary(op, x, at, count), field as u64)
                }
            }
        }
        8 if ty == Type::I32 => {
            let (whole, bits) = operand(dice, Type::I64);
            let (op, shift) = dice.pick(&[(ConvertOp::LowHalf, 0), (ConvertOp::HighHalf, 32)]);
            (build.convert(op, whole, ty), bits >> shift)
        }
        8 if ty == Type::I64 => {
            let [low, high] = [(); 2].map(|()| operand(dice, Type::I32));
            (build.pack(low.0, high.0, ty), low.1 | high.1 << 32)
        }
        kind => {
            let op = if kind == 9 && ty == Type::I32 {
                dice.pick(&[UMul24, UMulHigh])
            } else {
                dice.pick(&BINARY)
            };
            let [a, b] = [(); 2].map(|()| operand(dice, ty));
            binary(op, ty, a.1, b.1).map_or(a, |bits| (build.binary(op, a.0, b.0), bits))
        }
    };
    let (function, bits) = (&*build.function, bits & ty.mask());
    assert_eq!(bits & !function.possible_bits(value), 0, "{value} = {bits:#x} in {function}");
    let sign = ty.sign_extend(bits) >> (function.signed_bits(value) - 1);
    assert!(sign == 0 || sign == -1, "{value} = {bits:#x} in {function}");
    (value, bits)
}

/// Returns the results of several random expressions.
fn expressions(dice: &mut Dice) -> (Function, Vec<Value>) {
    let mut function = Function::new("f", CallingConvention::Compute);
    let mut build = Builder::new(&mut function, Function::ENTRY);
    let root = |_| {
        let ty = dice.pick(&[Type::I32, Type::I32, Type::I16, Type::I64]);
        expression(dice, &mut build, ty, 3).0
    };
    let roots = (0..12).map(root).collect();
    (function, roots)
}

#[test]
fn no_value_has_a_bit_that_is_known_to_be_zero() {
    check(2, |dice| {
        let (function, roots) = expressions(dice);
        let is_narrow = |&root: &Value| function.unsigned_bits(root) < function.ty(root).bits();
        roots.iter().filter(|&&root| function.as_const(root).is_none()).any(is_narrow)
    });
}

#[test]
fn no_value_needs_more_bits_than_it_is_known_to_be_the_sign_extension_of() {
    check(4, |dice| {
        let (function, roots) = expressions(dice);
        let is_narrow = |&root: &Value| function.signed_bits(root) < function.unsigned_bits(root);
        roots.iter().filter(|&&root| function.as_const(root).is_none()).any(is_narrow)
    });
}

//! The exponential, hyperbolic and inverse trigonometric functions, from the hardware's `exp2`, `log2` and `sqrt`.
//!
//! The polynomials are 4.4.46 and 4.4.49 of Abramowitz and Stegun's Handbook of Mathematical Functions. Both are
//! good to 2e-8 on [0, 1].

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use amdgcn_lower::shader::{Type, UnaryOp};
use naga::MathFunction::{self, *};

use crate::translate::data::Data;
use crate::translate::emitter::Num;

/// `acos(x) / sqrt(1 - x)` in powers of `x`.
const ACOS: [f64; 8] = [
    FRAC_PI_2,
    -0.2145988016,
    0.0889789874,
    -0.0501743046,
    0.0308918810,
    -0.0170881256,
    0.0066700901,
    -0.0012624911,
];
/// `atan(x) / x` in powers of `x * x`.
const ATAN: [f64; 9] = [
    1.0,
    -0.3333314528,
    0.1999355085,
    -0.1420889944,
    0.1065626393,
    -0.0752896400,
    0.0429096138,
    -0.0161657367,
    0.0028662257,
];

pub fn call<'a>(function: MathFunction, arguments: &[Data<'a>]) -> Option<Data<'a>> {
    // A half is too narrow for the steps in between.
    let ty = arguments[0].scalar().ty();
    let widen = |x: Num<'a>| if ty == Type::F16 { x.convert(Type::F32) } else { x };
    Some(match (function, arguments) {
        (_, [x]) if let Some(function) = of_one(function) => x.map(|x| function(widen(x)).convert(ty)),
        (Atan2, [y, x]) => Data::zip([y, x], |[y, x]| atan2(widen(y), widen(x)).convert(ty)),
        (Pow, [x, y]) => Data::zip([x, y], |[x, y]| pow(widen(x), widen(y)).convert(ty)),
        _ => return None,
    })
}

fn of_one(function: MathFunction) -> Option<fn(Num<'_>) -> Num<'_>> {
    Some(match function {
        Exp => exp,
        Log => log,
        Tan => |x| x.unary(UnaryOp::Sin) / x.unary(UnaryOp::Cos),
        Sinh => |x| half_exp(x) - half_exp(-x),
        Cosh => |x| half_exp(x) + half_exp(-x),
        // This form is 1, and not NaN, where the exponential overflows.
        Tanh => |x| (1.0 - 2.0 / ((x.abs() * (2.0 * LOG2_E)).exp2() + 1.0)).with_sign_of(x),
        Asinh => |x| log(x.abs() + (x * x + 1.0).sqrt()).with_sign_of(x),
        Acosh => |x| log(x + ((x - 1.0) * (x + 1.0)).sqrt()),
        Atanh => |x| ((x + 1.0) / (1.0 - x)).log2() * (LN_2 / 2.0),
        Asin => |x| (FRAC_PI_2 - acos_of_magnitude(x)).with_sign_of(x),
        Acos => |x| mirrored(acos_of_magnitude(x), x.lt(0), PI),
        Atan => |x| atan_of_magnitudes(x.abs(), x.like(1)).with_sign_of(x),
        _ => return None,
    })
}

fn exp(x: Num<'_>) -> Num<'_> {
    (x * LOG2_E).exp2()
}

fn half_exp(x: Num<'_>) -> Num<'_> {
    (x * LOG2_E - 1.0).exp2()
}

fn log(x: Num<'_>) -> Num<'_> {
    x.log2() * LN_2
}

/// WGSL leaves a negative base undefined. Shaders square one all the same, and a product is cheaper too.
fn pow<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    let is = |exponent: i32| y.as_constant() == y.like(exponent).as_constant();
    match (0..=4).find(|&exponent| is(exponent)) {
        Some(0) => x.like(1),
        Some(exponent) => (1..exponent).fold(x, |power, _| power * x),
        None => (y * x.log2()).exp2(),
    }
}

fn atan2<'a>(y: Num<'a>, x: Num<'a>) -> Num<'a> {
    let angle = (x.eq(0) & y.eq(0)).select(x.like(0), atan_of_magnitudes(y.abs(), x.abs()));
    mirrored(angle, x.lt(0), PI).with_sign_of(y)
}

fn atan_of_magnitudes<'a>(y: Num<'a>, x: Num<'a>) -> Num<'a> {
    let slope = y.min(x) / y.max(x);
    mirrored(slope * polynomial(slope * slope, &ATAN), y.gt(x), FRAC_PI_2)
}

fn acos_of_magnitude(x: Num<'_>) -> Num<'_> {
    (1.0 - x.abs()).sqrt() * polynomial(x.abs(), &ACOS)
}

/// `whole - angle` where the condition holds.
fn mirrored<'a>(angle: Num<'a>, condition: Num<'a>, whole: f64) -> Num<'a> {
    condition.select(whole - angle, angle)
}

/// By Horner's rule. The constant term is first.
fn polynomial<'a>(x: Num<'a>, coefficients: &[f64]) -> Num<'a> {
    let last = coefficients.len() - 1;
    coefficients[..last].iter().rfold(x.like(coefficients[last]), |sum, &coefficient| sum * x + coefficient)
}

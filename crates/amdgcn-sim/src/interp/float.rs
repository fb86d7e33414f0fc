//! Floating-point arithmetic on one lane's values.
//!
//! Where the IR fixes a result, it is exact. Where it allows a choice (a NaN's payload, the sign of
//! `min(0, -0)`, fusing, an approximation), the result may vary by just that much.

use std::f64::consts::TAU;

use amdgcn_ir::{BinaryOp, Flags, FloatPredicate, TernaryOp, Type, UnaryOp};

use super::datum::Datum;
use super::tolerance::{any, apply, computed, loosen, loosen_above, span};
use crate::math::{Float, Format, cube, div_fixup, trig_preop};

/// What a float instruction is evaluated under.
#[derive(Clone, Copy)]
pub struct Context {
    pub float: Float,
    pub flags: Flags,
    /// The chip has no instructions for this type, so each operation is rounded twice.
    pub is_promoted: bool,
    /// The chip takes the fraction of an angle before `sin` and `cos`.
    pub reduces_angles: bool,
    /// All operands are constants, so a compiler may work out the true value of a library function.
    pub is_constant: bool,
}

const APPROXIMATING: Flags = Flags::APPROXIMATE.union(Flags::ULP_1).union(Flags::RECIPROCAL);

impl Context {
    fn format(self) -> Format {
        self.float.format
    }

    fn result(self, bits: u64) -> Datum {
        computed(self.format(), bits)
    }

    fn within(self, ulps: u32, bits: u64) -> Datum {
        let least = if self.float.flushes_any() { self.format().least_normal() } else { 1 };
        loosen_above(self.format(), self.result(bits), ulps, least)
    }

    /// A result that another rounding on the way may move by one step.
    fn rounded_again(self, condition: bool, bits: u64) -> Datum {
        self.within(condition.into(), bits)
    }

    fn either_sign(self, value: Datum) -> Datum {
        Datum { unknown: value.unknown | self.format().sign_bit(), ..value.as_bits() }
    }

    /// Runs `operation` and applies the freedom that the flags and the denormal mode give.
    #[inline]
    fn run<const N: usize>(self, operands: [Datum; N], operation: impl Fn(Self, [u64; N]) -> Datum) -> Datum {
        let format = self.format();
        apply(self.float, operands, format.ty(), |operands| {
            let mut result = operation(self, operands);
            // Flushing is allowed, not promised: a compiler may drop a multiplication by one.
            if self.float.flushes_any() && operands.iter().any(|&bits| format.is_denormal(bits)) {
                let kept = operation(Self { float: self.float.with_flushing(false), ..self }, operands);
                result = if format.is_denormal(kept.bits) { result.or(kept) } else { result };
            }
            if self.flags.is_empty() { result } else { self.assume(&operands, result) }
        })
    }

    /// Whether a value breaks the promise of `nnan` or `ninf`.
    fn is_excluded(self, bits: u64) -> bool {
        let format = self.format();
        self.flags.contains(Flags::NO_NANS) && format.is_nan(bits)
            || self.flags.contains(Flags::NO_INFS) && format.magnitude(bits) == format.infinity()
    }

    fn assume(self, operands: &[u64], result: Datum) -> Datum {
        let (format, bits) = (self.format(), result.bits);
        let is_zero = |bits| self.float.read(bits) == 0.0;
        let sign_is_free = is_zero(bits)
            || format.magnitude(bits) == format.infinity() && operands.iter().any(|&x| is_zero(x));
        if operands.iter().chain([&bits]).any(|&bits| self.is_excluded(bits)) {
            any(format)
        } else if self.flags.contains(Flags::NO_SIGNED_ZEROS) && sign_is_free {
            self.either_sign(result)
        } else if self.flags.contains(Flags::REASSOCIATE) && !is_zero(bits) {
            loosen(format, result, 4)
        } else {
            result
        }
    }

    /// A value that is passed on as it is, unless the flags make it poison or free its sign.
    pub fn pass(self, value: Datum) -> Datum {
        let relaxed = Self { flags: self.flags - Flags::REASSOCIATE, ..self };
        match value.unknown {
            _ if relaxed.flags.is_empty() => value,
            0 => relaxed.assume(&[], value),
            _ => any(self.format()),
        }
    }

    pub fn unary(self, op: UnaryOp, x: Datum) -> Datum {
        let sign = self.format().sign_bit();
        match op {
            UnaryOp::FNeg => self.pass(Datum { bits: x.bits ^ sign, ..x }),
            UnaryOp::FAbs => self.pass(Datum { bits: x.bits & !sign, unknown: x.unknown & !sign, ..x }),
            UnaryOp::Canonicalize => Self { flags: Flags::empty(), ..self }
                .run([self.pass(x)], |_, [x]| self.result(self.float.canonicalize(x))),
            // These turn around, so the ends of a range do not bound them.
            UnaryOp::Sin | UnaryOp::Cos | UnaryOp::HwSin | UnaryOp::HwCos | UnaryOp::Fract
                if x.ulps > 0 && self.float.read(x.bits).abs() > 4.0 =>
            {
                any(self.format())
            }
            // Nor do they bound the last bit of a double's estimate.
            UnaryOp::Rcp | UnaryOp::Rsq | UnaryOp::RsqClamp | UnaryOp::HwSqrt
                if x.ulps > 0 && self.format() == Format::Double =>
            {
                any(Format::Double)
            }
            _ => self.run([x], |context, [x]| context.exact_unary(op, x)),
        }
    }

    fn exact_unary(self, op: UnaryOp, x: u64) -> Datum {
        use UnaryOp::*;
        let float = self.float;
        let hardware = |bits| self.rounded_again(self.is_promoted, bits);
        let magnitude = float.read(x).abs().min(200.0) as u32;
        let exponential_ulps = if self.flags.contains(Flags::APPROXIMATE) { 4 + 6 * magnitude } else { 3 };
        match op {
            Floor => self.result(float.map(x, f64::floor)),
            Ceil => self.result(float.map(x, f64::ceil)),
            Trunc => self.result(float.map(x, f64::trunc)),
            RoundEven => self.result(float.map(x, f64::round_ties_even)),
            Round => self.result(float.map(x, f64::round)),
            Fract if self.is_promoted && float.read(x) < 0.0 => self.within(1, float.fract(x)),
            Fract => self.result(float.fract(x)),
            FrexpMant => self.result(float.frexp(x).0),
            Sqrt if self.flags.contains(Flags::APPROXIMATE) && float.format.is_denormal(x) => {
                any(float.format)
            }
            Sqrt if self.flags.intersects(APPROXIMATING | Flags::CONTRACT) => self.library(x, 2, f64::sqrt),
            Sqrt => self.result(float.map(x, f64::sqrt)),
            Exp2 => self.library(x, self.is_promoted.into(), f64::exp2),
            Log2 => self.library(x, self.is_promoted.into(), f64::log2),
            Exp => self.library(x, exponential_ulps, f64::exp),
            Exp10 => self.library(x, exponential_ulps, |x| 10f64.powf(x)),
            Log => self.library(x, 3, f64::ln),
            Log10 => self.library(x, 3, f64::log10),
            Sin => self.of_radians(x, Float::sin, f64::sin),
            Cos => self.of_radians(x, Float::cos, f64::cos),
            Rcp if self.is_constant => self.result(float.rcp(x)).or(self.result(float.map(x, f64::recip))),
            Rcp => hardware(float.rcp(x)),
            Rsq => hardware(float.rsq(x)),
            RsqClamp => match float.rsq(x) {
                root if float.format.is_nan(root) => any(float.format),
                root => hardware(root - u64::from(float.format.magnitude(root) == float.format.infinity())),
            },
            // The tolerance covers an `rsq` in place of the root and a reciprocal.
            HwSqrt if self.flags.contains(Flags::CONTRACT) => self.within(1, float.sqrt(x)),
            HwSqrt => hardware(float.sqrt(x)),
            HwExp2 => hardware(float.exp2(x)),
            HwLog2 => hardware(float.log2(x)),
            HwSin => hardware(float.sin(x)),
            HwCos => hardware(float.cos(x)),
            _ => unreachable!("{op:?} only moves bits, or is for integers"),
        }
    }

    /// A function that the hardware has for normal numbers. Scaling a denormal costs another rounding.
    fn library(self, x: u64, ulps: u32, function: fn(f64) -> f64) -> Datum {
        let (format, bits) = (self.format(), self.float.map(x, function));
        let is_scaled = format.is_denormal(x) && !self.float.flush_inputs || format.is_denormal(bits);
        match self.float.read(x) {
            _ if is_scaled => self.within(ulps + 1, bits),
            x if x == 0.0 && self.float.read(bits).abs() != 1.0 || !x.is_finite() => self.result(bits),
            _ => self.within(ulps, bits),
        }
    }

    /// LLVM promises no precision for `sin` and `cos`; on this target they mean the instruction, fed with turns.
    fn of_radians(self, x: u64, instruction: fn(Float, u64) -> u64, function: fn(f64) -> f64) -> Datum {
        let float = self.float;
        if self.is_promoted || self.flags.contains(Flags::REASSOCIATE) {
            return any(float.format);
        }
        let turns = float.mul(x, float.round(TAU.recip()));
        // Chips with a small input range take the fraction first.
        let [direct, reduced] =
            [turns, float.fract(turns)].map(|turns| self.result(instruction(float, turns)));
        let mut on_chip = if self.reduces_angles { reduced } else { direct };
        if float.format == Format::Half {
            // A compiler may work in f32s, which comes near the true value.
            on_chip = span(Format::Half, self.within(1, float.map(x, function)), on_chip);
        }
        if self.is_constant {
            span(float.format, on_chip, self.result(float.map(x, function)))
        } else {
            on_chip
        }
    }

    #[inline]
    pub fn binary(self, op: BinaryOp, a: Datum, b: Datum) -> Datum {
        let sign = self.format().sign_bit();
        match op {
            // The simulator carries no single undefined bit through arithmetic.
            BinaryOp::CopySign if b.unknown & sign != 0 => any(self.format()),
            BinaryOp::CopySign => {
                let (sign_of_b, a) =
                    (b.map_bits(|bits| bits & sign), if b.unknown & sign == 0 { a } else { a.as_bits() });
                let (bits, unknown) =
                    (a.bits & !sign | sign_of_b.bits, a.unknown & !sign | sign_of_b.unknown);
                let may_ignore_sign = !self.flags.is_empty() && self.pass(b) != b;
                if may_ignore_sign { any(self.format()) } else { self.pass(Datum { bits, unknown, ..a }) }
            }
            BinaryOp::TrigPreop if !a.is_exact() => any(self.format()),
            _ if op.mixes_types() => match b.known() {
                Some(b) => self.run([a], |context, [a]| context.exact_binary(op, a, b)),
                None => any(self.format()),
            },
            BinaryOp::FRem | BinaryOp::Pow if a.ulps | b.ulps != 0 => any(self.format()),
            _ => self.run([a, b], |context, [a, b]| context.exact_binary(op, a, b)),
        }
    }

    #[inline]
    fn exact_binary(self, op: BinaryOp, a: u64, b: u64) -> Datum {
        use BinaryOp::*;
        let float = self.float;
        match op {
            FAdd => self.result(float.add(a, b)),
            FSub => self.result(float.sub(a, b)),
            FMul => self.product(a, b, float.mul(a, b)),
            FMulLegacy => self.product(a, b, float.mul_legacy(a, b)),
            FDiv => self.quotient(a, b),
            FRem if self.flags.intersects(APPROXIMATING) => any(float.format),
            FRem => self.result(float.round(float.read(a) % float.read(b))),
            FMin => self.picked(&[a, b], float.min(a, b)),
            FMax => self.picked(&[a, b], float.max(a, b)),
            FMinimum => self.result(float.minimum(a, b)),
            FMaximum => self.result(float.maximum(a, b)),
            FMinimumNum => self.result(float.min(a, b)),
            FMaximumNum => self.result(float.max(a, b)),
            Pow => self.power(a, b),
            PowI => self.whole_power(a, b as i32),
            Ldexp => self.result(float.ldexp(a, b as i32)),
            TrigPreop => self.result(trig_preop(float, a, b)),
            _ => unreachable!("{op:?} only moves bits, or is for integers"),
        }
    }

    /// A product that may be fused goes on unrounded, which is less than one step away.
    fn product(self, a: u64, b: u64, rounded: u64) -> Datum {
        let may_fuse = self.flags.contains(Flags::CONTRACT);
        let (a, b, product) = (self.float.read(a), self.float.read(b), self.float.read(rounded));
        // The residual of so small a double may underflow.
        let is_tiny = a != 0.0 && b != 0.0 && product.abs() < f64::MIN_POSITIVE / f64::EPSILON.powi(2);
        // That of a double which overflows is infinite.
        let has_residual = is_tiny || a.is_finite() && b.is_finite() && a.mul_add(b, -product) != 0.0;
        self.rounded_again(may_fuse && (a * b != product || has_residual), rounded)
    }

    fn quotient(self, a: u64, b: u64) -> Datum {
        let (float, format) = (self.float, self.format());
        let exact = float.div(a, b);
        let is_special = |bits| float.read(bits) == 0.0 || !float.read(bits).is_finite();
        let is_extreme =
            |bits| !is_special(bits) && (format.is_denormal(bits) || is_special(float.flushing().rcp(bits)));
        if !self.flags.intersects(APPROXIMATING | Flags::CONTRACT) {
            self.result(exact)
        } else if (self.flags & (APPROXIMATING | Flags::CONTRACT)) != Flags::ULP_1
            && (is_extreme(a) || is_extreme(b))
        {
            any(format)
        } else {
            self.within(if is_special(a) || is_special(b) { 0 } else { 3 }, exact)
        }
    }

    /// The result of `minnum` and its kin, which need not order the zeros or pass over a signalling NaN.
    fn picked(self, operands: &[u64], result: u64) -> Datum {
        let format = self.format();
        let is_other_zero =
            |&bits: &u64| self.float.read(bits) == 0.0 && (bits ^ result) & format.sign_bit() != 0;
        if operands.iter().any(|&bits| format.is_signaling(bits)) {
            return any(format);
        } else if format.magnitude(result) != 0 {
            return self.result(result);
        }
        let zero = Datum::exact(result);
        let zero = if operands.iter().any(is_other_zero) { self.either_sign(zero) } else { zero };
        // A denormal that counts as zero may be passed on as it is, though the other operand is flushed.
        let flushed = operands.iter().filter(|&&bits| self.float.flush_inputs && format.is_denormal(bits));
        flushed.fold(zero, |zero, &bits| zero.or(Datum::exact(bits)))
    }

    /// C's special cases are exact. Otherwise the error of a logarithm grows with the result's exponent.
    fn power(self, a: u64, b: u64) -> Datum {
        let (x, y) = (self.float.read(a), self.float.read(b));
        let (exact, exponent) = (self.float.round(pow(x, y)), (y * x.abs().log2()).abs());
        match self.format() {
            _ if !(f64::MIN_POSITIVE..200.0).contains(&exponent) => self.result(exact),
            Format::Half => self.within(1, exact),
            _ => self.within(4 + 4 * exponent as u32, exact),
        }
    }

    /// Each factor may cost a rounding, and the reciprocal is taken of a product that must not overflow.
    fn whole_power(self, a: u64, n: i32) -> Datum {
        let (x, format) = (self.float.read(a), self.format());
        let [product, exact] = [f64::from(n).abs(), n.into()].map(|n| self.float.round(pow(x, n)));
        match format.magnitude(product) {
            _ if n == 0 => self.result(exact),
            _ if x.is_nan() || format.is_denormal(a) => any(format),
            _ if x == 0.0 || x.abs() == 1.0 || x.is_infinite() => self.result(exact),
            size if (2 * format.least_normal()..format.infinity() - format.least_normal())
                .contains(&size) =>
            {
                self.within(n.unsigned_abs().saturating_add(2), exact)
            }
            _ => any(format),
        }
    }

    pub fn ternary(self, op: TernaryOp, operands: [Datum; 3]) -> Datum {
        let jumps = || match op {
            TernaryOp::Fma | TernaryOp::FMulAdd | TernaryOp::FmaLegacy | TernaryOp::FMed3 => false,
            TernaryOp::DivFixup => true,
            _ => !has_clear_major_axis(self.format(), operands),
        };
        if operands.iter().any(|operand| operand.ulps > 0) && jumps() {
            return any(self.format());
        }
        self.run(operands, |context, [a, b, c]| {
            let float = context.float;
            match op {
                TernaryOp::Fma => context.rounded_again(context.is_promoted, float.fma(a, b, c)),
                TernaryOp::FMulAdd => {
                    let [fused, split] = [float.fma(a, b, c), float.add(float.mul(a, b), c)];
                    span(
                        float.format,
                        context.rounded_again(context.is_promoted, fused),
                        context.result(split),
                    )
                }
                TernaryOp::FmaLegacy => context.result(float.fma_legacy(a, b, c)),
                TernaryOp::FMed3 => context.picked(&[a, b, c], float.med3(a, b, c)),
                TernaryOp::CubeId => context.result(cube(float, a, b, c).id),
                TernaryOp::CubeSc => context.result(cube(float, a, b, c).sc),
                TernaryOp::CubeTc => context.result(cube(float, a, b, c).tc),
                TernaryOp::CubeMa => context.result(cube(float, a, b, c).ma),
                TernaryOp::DivFixup => context.result(div_fixup(float, a, b, c)),
                _ => unreachable!("{op:?} is for integers"),
            }
        })
    }

    #[inline]
    pub fn compare(self, predicate: FloatPredicate, a: Datum, b: Datum) -> Datum {
        // Two ranges that overlap may hold equal values although no ends are equal.
        let overlap = a.ulps | b.ulps != 0 && a.bits.abs_diff(b.bits) <= u64::from(a.ulps + b.ulps);
        apply(self.float, [a, b], Type::I1, |[a, b]| {
            if overlap || !self.flags.is_empty() && (self.is_excluded(a) || self.is_excluded(b)) {
                return Datum::any(Type::I1);
            }
            predicate.holds(self.float.compare(a, b)).into()
        })
    }

    pub fn is_class(self, x: Datum, mask: Datum) -> Datum {
        let format = self.format();
        let Some(mask) = mask.known() else { return Datum::any(Type::I1) };
        let has_class = |bits| Datum::from(format.class(bits) & mask as u32 != 0);
        apply(self.float, [x], Type::I1, |[bits]| match x.unknown {
            1.. if format.is_nan(bits) => has_class(bits).or(has_class(format.infinity() + 1)),
            _ => has_class(bits),
        })
    }
}

/// Whether a direction points at one face of a cube, wherever in their tolerances its parts lie.
fn has_clear_major_axis(format: Format, direction: [Datum; 3]) -> bool {
    let mut sizes = direction.map(|part| (format.magnitude(part.bits | part.unknown), u64::from(part.ulps)));
    sizes.sort_unstable();
    let [minors @ .., (major, slack)] = sizes;
    minors.iter().all(|&(minor, ulps)| minor + ulps + slack < major)
}

/// C's `pow` with every NaN taken as quiet, as LLVM folds it. The host's library gives a NaN for a signalling one.
fn pow(x: f64, y: f64) -> f64 {
    if x == 1.0 || y == 0.0 { 1.0 } else { x.powf(y) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELAXED: Context = Context {
        float: Float::new(Format::Single),
        flags: Flags::NO_SIGNED_ZEROS,
        is_promoted: false,
        reduces_angles: false,
        is_constant: false,
    };

    fn near(value: f32) -> Datum {
        loosen(Format::Single, value.to_bits().into(), 2)
    }

    #[test]
    fn an_inexact_value_times_either_zero_is_a_zero() {
        let zero = RELAXED.either_sign(Datum::ZERO);
        assert_eq!(RELAXED.binary(BinaryOp::FMul, near(1.5), zero).unknown, 1 << 31);
    }

    #[test]
    fn a_power_that_is_always_one_passes_over_a_signalling_nan() {
        for format in [Format::Half, Format::Single, Format::Double] {
            let context = Context { float: Float::new(format), flags: Flags::empty(), ..RELAXED };
            let [nan, one] = [format.infinity() | 1, format.encode(1.0)].map(Datum::exact);
            assert_eq!(context.binary(BinaryOp::PowI, nan, Datum::ZERO), one, "{format:?}");
            assert_eq!(context.binary(BinaryOp::Pow, nan, Datum::ZERO), one, "{format:?}");
            assert_eq!(context.binary(BinaryOp::Pow, one, nan), one, "{format:?}");
        }
    }

    #[test]
    fn an_inexact_direction_has_a_face_unless_it_points_at_an_edge() {
        let face = |direction: [f32; 3]| RELAXED.ternary(TernaryOp::CubeId, direction.map(near)).known();
        assert_eq!(face([0.5, -2.0, 1.0]), Some(3f32.to_bits().into()));
        assert_eq!(face([0.5, -2.0, 2.0]), None);
    }
}

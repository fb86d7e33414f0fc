//! Integer division, for which there is no instruction.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{self as ir, IntPredicate};
use amdgcn_isa::Opcode::*;

use super::integer::is_signed;
use super::rounded::power_of_two;
use crate::isel::value::{Pair, all_scalar, pair_as_const};
use crate::isel::{Selector, Word};

/// A factor and a shift such that `mulhi(n, factor) >> shift` is `n / divisor` for every `n` below
/// `2^bits`, if a 32-bit factor is exact enough. `divisor` is no power of two.
fn unsigned_magic(divisor: u32, bits: u32) -> Option<(u32, u32)> {
    let divisor = u128::from(divisor);
    (0..=divisor.ilog2()).find_map(|shift| {
        let scale = 1u128 << (32 + shift);
        let factor = scale.div_ceil(divisor);
        ((factor * divisor - scale) << bits <= scale).then_some((factor as u32, shift))
    })
}

/// The low dword of the 33-bit factor that suits every dividend of `bits` bits, with its shift.
fn wide_magic(divisor: u32, bits: u32) -> (u32, u32) {
    let shift = divisor.ilog2();
    ((1u128 << (bits + shift + 1)).div_ceil(divisor.into()) as u32, shift)
}

impl Selector<'_> {
    /// A quotient or remainder of up to 32 bits.
    pub(super) fn division(&mut self, op: BinaryOp, a: ir::Value, b: ir::Value) -> Word {
        let [n, d] = [a, b].map(|value| self.extended(value, is_signed(op)));
        let width = self.ir.ty(a).bits();
        let bits = self.unsigned_bits(a);
        let is_signed = is_signed(op) && (bits == width || self.unsigned_bits(b) == width);
        let wants_quotient = matches!(op, UDiv | SDiv);
        let quotient = match d {
            Word::ZERO => return Word::ZERO,
            Word::Const(d) if is_signed => self.signed_by_constant(n, d as i32),
            Word::Const(d) if d.is_power_of_two() && !wants_quotient => return self.int_op_by(And, n, d - 1),
            Word::Const(d) => self.unsigned_by_constant(n, d, bits),
            _ if is_signed => return self.signed_division(n, d, wants_quotient),
            _ => return self.unsigned_division(n, d)[usize::from(!wants_quotient)],
        };
        if wants_quotient {
            return quotient;
        }
        let multiple = self.int_op(Mul, quotient, d);
        self.int_sub(n, multiple)
    }

    fn unsigned_by_constant(&mut self, n: Word, d: u32, bits: u32) -> Word {
        if d.is_power_of_two() {
            return self.int_op_by(LShr, n, d.ilog2());
        }
        if let Some((factor, shift)) = unsigned_magic(d, bits) {
            let scaled = self.int_op_by(UMulHigh, n, factor);
            return self.int_op_by(LShr, scaled, shift);
        }
        // The factor's 33rd bit adds `n`. Halving first keeps the sum in 32 bits.
        let (factor, shift) = wide_magic(d, 32);
        let part = self.int_op_by(UMulHigh, n, factor);
        let gap = self.int_sub(n, part);
        let half_gap = self.int_op_by(LShr, gap, 1);
        let mean = self.int_add(half_gap, part);
        self.int_op_by(LShr, mean, shift)
    }

    fn signed_by_constant(&mut self, n: Word, d: i32) -> Word {
        let size = d.unsigned_abs();
        let sign = self.int_op_by(AShr, n, 31);
        let quotient = if size.is_power_of_two() {
            let bias = self.int_op_by(And, sign, size - 1);
            let biased = self.int_add(n, bias);
            self.int_op_by(AShr, biased, size.ilog2())
        } else {
            // The factor has its top bit set, so a signed product lacks one `n`.
            let (factor, shift) = wide_magic(size, 31);
            let part = self.int_op_by(SMulHigh, n, factor);
            let scaled = self.int_add(part, n);
            let floor = self.int_op_by(AShr, scaled, shift);
            self.int_sub(floor, sign)
        };
        if d < 0 { self.int_sub(Word::ZERO, quotient) } else { quotient }
    }

    fn signed_division(&mut self, n: Word, d: Word, wants_quotient: bool) -> Word {
        let signs = if wants_quotient { self.int_op(Xor, n, d) } else { n };
        let [n, d] = [n, d].map(|word| self.int_abs(word));
        let size = self.unsigned_division(n, d)[usize::from(!wants_quotient)];
        let sign = self.int_op_by(AShr, signs, 31);
        let flipped = self.int_op(Xor, size, sign);
        self.int_sub(flipped, sign)
    }

    /// The quotient and the remainder. A float reciprocal that errs low, refined once, leaves the
    /// quotient at most two short.
    fn unsigned_division(&mut self, n: Word, d: Word) -> [Word; 2] {
        let float = self.single(VCvtF32U32, [d]);
        let reciprocal = self.valu(VRcpIflagF32, [float]);
        let scaled = self.times(Word::Const(0x4f7f_fffe), reciprocal);
        let mut rough = self.valu(VCvtU32F32, [scaled]);
        if d.is_scalar() && self.target.has(SMulHiU32) {
            rough = self.scalar(rough);
        }
        let negated = self.int_sub(Word::ZERO, d);
        let error = self.int_op(Mul, negated, rough);
        let correction = self.int_op(UMulHigh, rough, error);
        let inverse = self.int_add(rough, correction);
        let mut quotient = self.int_op(UMulHigh, n, inverse);
        let multiple = self.int_op(Mul, quotient, d);
        let mut rest = self.int_sub(n, multiple);
        for _ in 0..2 {
            let (more, less) = (self.int_add(quotient, Word::Const(1)), self.int_sub(rest, d));
            let is_short = self.compare(IntPredicate::Uge, rest, d);
            (quotient, rest) = (self.choose(is_short, more, quotient), self.choose(is_short, less, rest));
        }
        [quotient, rest]
    }

    /// A 64-bit quotient or remainder.
    pub(super) fn wide_division(&mut self, op: BinaryOp, n: Pair, d: Pair) -> Pair {
        let wants_quotient = matches!(op, UDiv | SDiv);
        if !is_signed(op) {
            return self.wide_unsigned_division(n, d)[usize::from(!wants_quotient)];
        }
        let [n_sign, d_sign] = [n, d].map(|pair| self.int_op_by(AShr, pair[1], 31));
        let (n, d) = (self.wide_negated_if(n_sign, n), self.wide_negated_if(d_sign, d));
        let size = self.wide_unsigned_division(n, d)[usize::from(!wants_quotient)];
        let sign = if wants_quotient { self.int_op(Xor, n_sign, d_sign) } else { n_sign };
        self.wide_negated_if(sign, size)
    }

    fn wide_unsigned_division(&mut self, n: Pair, d: Pair) -> [Pair; 2] {
        let inverse = match pair_as_const(d) {
            Some(d) if d.is_power_of_two() => {
                let rest = Word::pair(d - 1);
                let rest = [0, 1].map(|part| self.int_op(And, n[part], rest[part]));
                return [self.wide_shift(LShr, n, Word::Const(d.ilog2())), rest];
            }
            Some(d) => Word::pair(u64::MAX / d.max(1)),
            None => self.wide_inverse(d),
        };
        let mut quotient = self.wide_product_high(n, inverse);
        let multiple = self.wide_product(quotient, d);
        let mut rest = self.wide_sub(n, multiple);
        for _ in 0..2 {
            let (more, less) = (self.wide_add(quotient, Word::pair(1)), self.wide_sub(rest, d));
            let is_short = self.wide_compare(IntPredicate::Uge, rest, d);
            (quotient, rest) =
                (self.wide_choose(is_short, more, quotient), self.wide_choose(is_short, less, rest));
        }
        [quotient, rest]
    }

    /// A little less than `2^64 / d`.
    fn wide_inverse(&mut self, d: Pair) -> Pair {
        let [low, high] = d.map(|word| self.valu(VCvtF32U32, [word]));
        let float = self.fma(high, power_of_two(32), low);
        let reciprocal = self.valu(VRcpF32, [float]);
        let scaled = self.times(Word::Const(0x5f7f_fffc), reciprocal);
        let mut inverse = self.split_whole_float(scaled.into());
        if all_scalar(&d) && self.target.has(SMulHiU32) {
            inverse = inverse.map(|word| self.scalar(word));
        }
        let negated = self.wide_sub(Word::pair(0), d);
        for _ in 0..2 {
            let error = self.wide_product(negated, inverse);
            let correction = self.wide_product_high(inverse, error);
            inverse = self.wide_add(inverse, correction);
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn magic_factors_divide(d in prop_oneof![3..1000u32, 3..u32::MAX], n: u32, bits in 1..=32u32) {
            prop_assume!(!d.is_power_of_two());
            let n = u64::from(n >> (32 - bits));
            for n in [n, (n / u64::from(d) * u64::from(d)).saturating_sub(1)] {
                if let Some((factor, shift)) = unsigned_magic(d, bits) {
                    prop_assert_eq!((n * u64::from(factor)) >> (32 + shift), n / u64::from(d));
                }
                let (factor, shift) = wide_magic(d, 32);
                prop_assert_eq!((((n * u64::from(factor)) >> 32) + n) >> (shift + 1), n / u64::from(d));
            }
        }
    }
}

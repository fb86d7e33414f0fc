//! The exact remainder of floats, without a loop.
//!
//! With `a = m * 2^e` and `b = n * 2^f` for integers `m` and `n` of 24 bits, it is `2^f` times
//! `m * 2^(e - f) mod n`. The power comes from squaring, modulo `n`.

use amdgcn_ir::BinaryOp::{And, LShr, Mul, Shl, UMin};
use amdgcn_ir::{Flags, Type};
use amdgcn_isa::Cond;
use amdgcn_isa::Opcode::*;

use crate::isel::{Output, Selector, Src, Word};

const PRECISION: u32 = 24;
/// `e - f` is below 2^9. Its low bits take a squaring each, and the others one shift.
const SQUARINGS: u32 = 4;

/// `n`, and about its reciprocal.
#[derive(Clone, Copy)]
struct Modulus {
    integer: Word,
    inverse: Word,
}

impl Selector<'_> {
    pub(super) fn remainder(&mut self, ty: Type, a: Src, b: Src, flags: Flags) -> Word {
        if flags.contains(Flags::APPROXIMATE) {
            let quotient = self.quotient(ty, a, b, flags);
            let whole = self.float_op(ty, VTruncF32, &[quotient.into()], Output::PLAIN);
            return self.float_op(ty, VFmaF32, &[Src::from(whole).negated(), b, a], Output::PLAIN);
        }
        let [a, b] = [a, b].map(|src| self.widened(ty, src));
        let rest = self.rest_of_magnitudes(a.absolute(), b.absolute());
        let dividend = self.applied(Type::F32, a);
        let rest = self.copy_sign(Type::F32, rest, dividend);
        let is_below = self.float_mask(Type::F32, Cond::Lt, a.absolute(), b.absolute());
        let rest = self.blend(is_below, dividend, rest);
        let has_divisor = self.float_mask(Type::F32, Cond::Gt, b.absolute(), Word::ZERO);
        let rest = self.blend(has_divisor, rest, Word::float(f32::NAN));
        let is_finite = self.float_mask(Type::F32, Cond::Lt, a.absolute(), Word::float(f32::INFINITY));
        let rest = self.blend(is_finite, rest, Word::float(f32::NAN));
        self.narrowed(ty, rest)
    }

    /// For finite `a >= b > 0`.
    fn rest_of_magnitudes(&mut self, a: Src, b: Src) -> Word {
        let [(m, e), (n, f)] = [a, b].map(|x| {
            let fraction = self.valu(VFrexpMantF32, [x]);
            (self.valu(VLdexpF32, [fraction, Word::Const(PRECISION)]), self.valu(VFrexpExpI32F32, [x]))
        });
        let modulus = Modulus { integer: self.valu(VCvtI32F32, [n]), inverse: self.valu(VRcpF32, [n]) };
        let distance = self.int_op(amdgcn_ir::BinaryOp::Sub, e, f);
        let high_bits = self.int_op_by(LShr, distance, SQUARINGS);
        let mut power = self.int_op(Shl, Word::Const(1), high_bits);
        for position in (0..SQUARINGS).rev() {
            let shifted = self.int_op_by(LShr, distance, position);
            let bit = self.int_op_by(And, shifted, 1);
            let factor = self.int_op(Shl, power, bit);
            power = self.product_modulo(power, factor, modulus);
        }
        let m = self.valu(VCvtI32F32, [m]);
        let signed = self.product_modulo(power, m, modulus);
        let raised = self.int_add(signed, modulus.integer);
        let rest = self.int_op(UMin, signed, raised);
        let scaled =
            [self.valu(VCvtF32I32, [rest]), self.int_op(amdgcn_ir::BinaryOp::Sub, f, Word::Const(PRECISION))];
        self.valu(VLdexpF32, scaled)
    }

    /// A number congruent to `x * y`, at most about half the modulus from zero.
    fn product_modulo(&mut self, x: Word, y: Word, modulus: Modulus) -> Word {
        let low = self.int_op(Mul, x, y);
        let [x, y] = [x, y].map(|factor| self.valu(VCvtF32I32, [factor]));
        let estimate = self.times(x, y);
        // The first quotient is off by a few, which leaves a rest that 32 bits hold.
        let near = self.less_multiple(low, estimate, modulus);
        let estimate = self.valu(VCvtF32I32, [near]);
        self.less_multiple(near, estimate, modulus)
    }

    /// `low` less the multiple of the modulus that is nearest to `estimate`.
    fn less_multiple(&mut self, low: Word, estimate: Word, modulus: Modulus) -> Word {
        let quotient = self.times(estimate, modulus.inverse);
        let quotient = self.valu(VRndneF32, [quotient]);
        let quotient = self.valu(VCvtI32F32, [quotient]);
        let multiple = self.int_op(Mul, quotient, modulus.integer);
        self.int_op(amdgcn_ir::BinaryOp::Sub, low, multiple)
    }
}

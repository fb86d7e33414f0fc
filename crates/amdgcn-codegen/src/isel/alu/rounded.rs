//! Operations that must be correctly rounded and have no instruction: quotients, roots and the like.

use amdgcn_ir::{BinaryOp, Flags, Type};
use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Cond, OperandType};

use super::float_op::float_constant;
use crate::isel::{Output, Selector, Src, Word};

/// 2 to the power of `exponent`, which is that of a normal float.
pub(super) const fn power_of_two(exponent: i32) -> Word {
    Word::Const(((exponent + 127) as u32) << 23)
}

fn minus(word: impl Into<Src>) -> Src {
    word.into().negated()
}

impl Selector<'_> {
    pub(super) fn fma(&mut self, a: impl Into<Src>, b: impl Into<Src>, c: impl Into<Src>) -> Word {
        self.valu(VFmaF32, [a.into(), b.into(), c.into()])
    }

    pub(super) fn times(&mut self, a: impl Into<Src>, b: impl Into<Src>) -> Word {
        self.valu(VMulF32, [a.into(), b.into()])
    }

    /// `a / b`, as exactly as the flags demand.
    pub(super) fn quotient(&mut self, ty: Type, a: Src, b: Src, flags: Flags) -> Word {
        let is_unit = Src { neg: false, ..a }.word() == float_constant(ty, 1.0) && !a.high;
        let allows_rcp = ty == Type::F16 || self.flushes(ty) && flags.contains(Flags::ULP_1);
        let allows_product =
            flags.contains(Flags::APPROXIMATE) || allows_rcp && flags.contains(Flags::RECIPROCAL);
        if is_unit && (allows_rcp || allows_product) {
            return self.float_op(ty, VRcpF32, &[if a.neg { b.negated() } else { b }], Output::PLAIN);
        }
        if allows_product {
            let reciprocal = self.float_op(ty, VRcpF32, &[b], Output::PLAIN);
            return self.float_op(ty, VMulF32, &[a, reciprocal.into()], Output::PLAIN);
        }
        match ty {
            Type::F16 => self.half_quotient(a, b),
            _ if self.flushes(ty) => self.flushed_quotient(a, b),
            _ => self.denormal_quotient(a, b),
        }
    }

    /// One step of refinement puts a float nearer to the quotient than any tie between halves.
    fn half_quotient(&mut self, a: Src, b: Src) -> Word {
        let [a, b] = [a, b].map(|src| self.widened(Type::F16, src));
        let reciprocal = self.valu(VRcpF32, [b]);
        let rough = self.times(a, reciprocal);
        let rest = self.fma(minus(b), rough, a);
        let refined = self.fma(rest, reciprocal, rough);
        let quotient = self.valu(VDivFixupF32, [refined.into(), b, a]);
        self.narrowed(Type::F16, quotient)
    }

    /// The rest, the reciprocal and the quotient whose multiply-add is `a / b`, correctly rounded.
    fn refine_quotient(&mut self, a: Word, b: Word) -> [Word; 3] {
        let rough = self.valu(VRcpF32, [b]);
        let error = self.fma(minus(b), rough, Word::float(1.0));
        let reciprocal = self.fma(error, rough, rough);
        let first = self.times(a, reciprocal);
        let rest = self.fma(minus(b), first, a);
        let second = self.fma(rest, reciprocal, first);
        [self.fma(minus(b), second, a), reciprocal, second]
    }

    /// Divides the mantissas, whose rests are never denormal, so the denormal mode can stay as it is.
    fn flushed_quotient(&mut self, a: Src, b: Src) -> Word {
        let [(a_mantissa, a_exponent), (b_mantissa, b_exponent)] = [a, b].map(|src| self.frexp(src));
        let [rest, reciprocal, rough] = self.refine_quotient(a_mantissa, b_mantissa);
        let mantissa = self.fma(rest, reciprocal, rough);
        let exponent = self.int_op(BinaryOp::Sub, a_exponent, b_exponent);
        let quotient = self.valu(VLdexpF32, [mantissa, exponent]);
        self.valu(VDivFixupF32, [quotient.into(), b, a])
    }

    fn frexp(&mut self, x: Src) -> (Word, Word) {
        match x.folded(OperandType::F32).word() {
            Word::Const(bits) if f32::from_bits(bits).is_normal() => {
                let mantissa = bits & 0x807f_ffff | 0.5f32.to_bits();
                (Word::Const(mantissa), Word::Const((bits >> 23 & 0xff).wrapping_sub(126)))
            }
            _ => (self.valu(VFrexpMantF32, [x]), self.valu(VFrexpExpI32F32, [x])),
        }
    }

    fn denormal_quotient(&mut self, a: Src, b: Src) -> Word {
        // `v_div_scale` has no `abs`, and must name one register twice.
        let [a, b] = [a, b].map(|src| {
            let word = self.applied(Type::F32, src);
            Src::from(self.vgpr(word))
        });
        let vcc = self.target.vcc().into();
        let [scaled_b, scaled_a] = [(b, self.unused_carry()), (a, vcc)].map(|(operand, flag)| {
            let scaled = self.fresh_vgpr();
            self.valu_into(VDivScaleF32, &[scaled.into(), flag], &[operand, b, a], Output::PLAIN);
            Word::from(scaled)
        });
        let [rest, reciprocal, rough] = self.refine_quotient(scaled_a, scaled_b).map(Src::from);
        let quotient = self.valu(VDivFmasF32, [rest, reciprocal, rough, vcc.into()]);
        self.valu(VDivFixupF32, [quotient.into(), b, a])
    }

    /// The square root of a float. A tiny one is scaled up first, so that no rest is denormal.
    pub(super) fn square_root(&mut self, x: Src, flags: Flags) -> Word {
        let is_tiny = self.float_mask(Type::F32, Cond::Lt, x, power_of_two(-96));
        let shift = self.blend(is_tiny, Word::Const(32), Word::ZERO);
        let x = self.valu(VLdexpF32, [x, shift.into()]);
        let root = if flags.contains(Flags::ULP_1) { self.valu(VSqrtF32, [x]) } else { self.refined_root(x) };
        let back = self.blend(is_tiny, Word::Const(-16i32 as u32), Word::ZERO);
        self.valu(VLdexpF32, [root, back])
    }

    fn refined_root(&mut self, x: Word) -> Word {
        const ZEROS_AND_INFINITY: u32 = 0x260;
        let half = Word::float(0.5);
        let inverse = self.valu(VRsqF32, [x]);
        let (root, half_inverse) = (self.times(x, inverse), self.times(half, inverse));
        let error = self.fma(minus(half_inverse), root, half);
        let (root, half_inverse) = (self.fma(root, error, root), self.fma(half_inverse, error, half_inverse));
        let rest = self.fma(minus(root), root, x);
        let root = self.fma(rest, half_inverse, root);
        let is_own_root = self.valu_mask(VCmpClassF32, [x, Word::Const(ZEROS_AND_INFINITY)]);
        self.blend(is_own_root, x, root)
    }

    /// Rounds to the nearest integer, ties away from zero.
    pub(super) fn round_away(&mut self, ty: Type, x: Src) -> Word {
        let whole = self.float_op(ty, VTruncF32, &[x], Output::PLAIN);
        let fraction = self.float_op(ty, VSubF32, &[x, whole.into()], Output::PLAIN);
        let rounds_up =
            self.float_mask(ty, Cond::Ge, Src::from(fraction).absolute(), float_constant(ty, 0.5));
        let step = self.blend(rounds_up, float_constant(ty, 1.0), Word::ZERO);
        let step = self.copy_sign(ty, step, whole);
        self.float_op(ty, VAddF32, &[whole.into(), step.into()], Output::PLAIN)
    }

    /// A fused multiply-add of halves, in floats. The product is exact, and an inexact sum is made odd,
    /// so that rounding it again does no harm.
    pub(super) fn half_fma(&mut self, srcs: [Src; 3]) -> Word {
        let [a, b, c] = srcs.map(|src| self.widened(Type::F16, src));
        let product = self.times(a, b);
        let sum = self.valu(VAddF32, [c, product.into()]);
        let c_part = self.valu(VSubF32, [sum, product]);
        let product_part = self.valu(VSubF32, [sum, c_part]);
        let errors = [self.valu(VSubF32, [product, product_part]), self.valu(VSubF32, [c, c_part.into()])];
        let error = self.valu(VAddF32, errors);
        let signs = self.int_op(BinaryOp::Xor, sum, error);
        let minus_one_if_beyond = self.int_op(BinaryOp::AShr, signs, Word::Const(31));
        let truncated = self.int_add(sum, minus_one_if_beyond);
        let odd = self.int_op(BinaryOp::Or, truncated, Word::Const(1));
        let is_inexact = self.float_mask(Type::F32, Cond::Lg, error, Word::ZERO);
        let sum = self.blend(is_inexact, odd, sum);
        self.narrowed(Type::F16, sum)
    }
}

//! Exponentials, logarithms and sines, from the hardware's functions of base 2 and of turns.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use amdgcn_ir::{Flags, Type, UnaryOp};
use amdgcn_isa::Cond;
use amdgcn_isa::Opcode::*;

use super::rounded::power_of_two;
use crate::isel::{Selector, Src, Word};

/// A number as a float and the float nearest to what that leaves out.
fn in_two_floats(number: f64) -> [Word; 2] {
    let head = number as f32;
    [head, (number - f64::from(head)) as f32].map(Word::float)
}

impl Selector<'_> {
    pub(super) fn elementary(&mut self, op: UnaryOp, ty: Type, x: Src, flags: Flags) -> Word {
        // A float has digits and range to spare for a half.
        let is_rough = ty == Type::F16 || flags.contains(Flags::APPROXIMATE);
        let x = self.widened(ty, x);
        let result = match op {
            UnaryOp::Exp2 => self.exp2(x, is_rough),
            UnaryOp::Log2 => self.log2(x, is_rough),
            UnaryOp::Exp => self.exp(x, LOG2_E, is_rough),
            UnaryOp::Exp10 => self.exp(x, LOG2_10, is_rough),
            UnaryOp::Log => self.log(x, LN_2, is_rough),
            UnaryOp::Log10 => self.log(x, LOG10_2, is_rough),
            _ => {
                let mut turns = self.times(Word::float(TAU.recip() as f32), x);
                if self.target.has_trig_reduced_range() {
                    turns = self.valu(VFractF32, [turns]);
                }
                self.valu(if op == UnaryOp::Sin { VSinF32 } else { VCosF32 }, [turns])
            }
        };
        self.narrowed(ty, result)
    }

    pub(super) fn power(&mut self, ty: Type, base: Src, exponent: Src, flags: Flags) -> Word {
        let is_rough = ty == Type::F16 || flags.contains(Flags::APPROXIMATE);
        let [base, exponent] = [base, exponent].map(|src| self.widened(ty, src));
        let logarithm = self.log2(base, is_rough);
        let product = self.valu(VMulLegacyF32, [exponent, logarithm.into()]);
        let result = self.exp2(product.into(), is_rough);
        self.narrowed(ty, result)
    }

    /// `v_exp` yields no denormal, so such a result is computed larger and then scaled.
    fn exp2(&mut self, x: Src, is_rough: bool) -> Word {
        if is_rough || self.flushes(Type::F32) {
            return self.valu(VExpF32, [x]);
        }
        let is_tiny = self.float_mask(Type::F32, Cond::Lt, x, Word::float(-126.0));
        let offset = self.blend(is_tiny, Word::float(64.0), Word::ZERO);
        let raised = self.valu(VAddF32, [x, offset.into()]);
        let large = self.valu(VExpF32, [raised]);
        let scale = self.blend(is_tiny, power_of_two(-64), Word::float(1.0));
        self.times(large, scale)
    }

    /// `v_log` takes no denormal, so such an operand is scaled first.
    fn log2(&mut self, x: Src, is_rough: bool) -> Word {
        if is_rough || self.flushes(Type::F32) {
            return self.valu(VLogF32, [x]);
        }
        let is_tiny = self.float_mask(Type::F32, Cond::Lt, x, power_of_two(-126));
        let shift = self.blend(is_tiny, Word::Const(32), Word::ZERO);
        let scaled = self.valu(VLdexpF32, [x, shift.into()]);
        let large = self.valu(VLogF32, [scaled]);
        let offset = self.valu(VCvtF32U32, [shift]);
        self.valu(VSubF32, [large, offset])
    }

    /// `x * factor` as a rounded product and what that leaves out.
    fn exact_product(&mut self, x: Src, factor: f64) -> [Word; 2] {
        let [head, tail] = in_two_floats(factor);
        let product = self.times(head, x);
        let error = self.fma(x, head, Src::from(product).negated());
        [product, self.fma(x, tail, error)]
    }

    /// 2 to the power of `x * factor`.
    fn exp(&mut self, x: Src, factor: f64, is_rough: bool) -> Word {
        if is_rough {
            let product = self.times(Word::float(factor as f32), x);
            return self.valu(VExpF32, [product]);
        }
        let [product, error] = self.exact_product(x, factor);
        let whole = self.valu(VRndneF32, [product]);
        let fraction = self.valu(VSubF32, [product, whole]);
        let fraction = self.valu(VAddF32, [fraction, error]);
        // Far beyond the range of floats the fraction is large or a NaN, and the scaling alone decides.
        let is_far = self.float_mask(Type::F32, Cond::Gt, Src::from(product).absolute(), Word::float(256.0));
        let fraction = self.blend(is_far, Word::ZERO, fraction);
        let parts = [self.valu(VExpF32, [fraction]), self.valu(VCvtI32F32, [whole])];
        self.valu(VLdexpF32, parts)
    }

    /// `log2(x) * factor`.
    fn log(&mut self, x: Src, factor: f64, is_rough: bool) -> Word {
        let binary = self.log2(x, is_rough);
        if is_rough {
            return self.times(Word::float(factor as f32), binary);
        }
        let parts = self.exact_product(binary.into(), factor);
        let product = self.valu(VAddF32, parts);
        let magnitude = Src::from(binary).absolute();
        let is_finite = self.float_mask(Type::F32, Cond::Lt, magnitude, Word::float(f32::INFINITY));
        self.blend(is_finite, product, binary)
    }
}

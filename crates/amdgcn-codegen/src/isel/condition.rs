//! Conditions, as a test of the scalar unit or as a lane mask, and the choices that they make.

use amdgcn_ir::{self as ir, BinaryOp, IntPredicate, Op, Type};
use amdgcn_isa::{CmpType, Cond, Opcode};

use super::location::{Condition, ScalarTest, ValueLocation};
use super::selector::Selector;
use super::word::{Word, all_scalar};
use crate::mir::Operand;
use crate::modifiers::Src;

pub(super) fn int_cond(predicate: IntPredicate) -> Cond {
    use IntPredicate::*;
    match predicate {
        Eq => Cond::Eq,
        Ne => Cond::Lg,
        Ugt | Sgt => Cond::Gt,
        Uge | Sge => Cond::Ge,
        Ult | Slt => Cond::Lt,
        Ule | Sle => Cond::Le,
    }
}

impl Selector<'_> {
    /// An `I1` as a scalar test if the scalar unit can decide it in one instruction, or else as its mask.
    pub(super) fn condition(&mut self, value: ir::Value) -> Condition {
        let scalar = match (self.locations[value], self.ir.def_op(value)) {
            (ValueLocation::Flag(_, flag), _) => {
                Some(self.compare(IntPredicate::Ne, flag.into(), Word::ZERO))
            }
            _ if self.uniformity.is_divergent(value) => None,
            (_, Some((Op::ICmp(predicate), &[a, b]))) if let Some(test) = self.bit_test(predicate, a, b) => {
                Some(Condition::Scalar(test))
            }
            (_, Some((Op::ICmp(predicate), &[a, b]))) if self.ir.ty(a) == Type::I32 => {
                let (a, b) = (self.word(a), self.word(b));
                all_scalar(&[a, b]).then(|| self.compare(predicate, a, b))
            }
            _ => None,
        };
        scalar.unwrap_or_else(|| Condition::of_mask(self.mask(value)))
    }

    /// `x & bit` against zero, for a scalar `x`.
    fn bit_test(&self, predicate: IntPredicate, masked: ir::Value, zero: ir::Value) -> Option<ScalarTest> {
        let (Op::Binary(BinaryOp::And), &[x, bit]) = self.ir.def_op(masked)? else { return None };
        let bit = self.ir.as_const(bit).filter(|bit| bit.is_power_of_two())?;
        let op = match predicate {
            _ if self.ir.as_const(zero) != Some(0) || self.ir.ty(x) != Type::I32 => return None,
            IntPredicate::Eq => Opcode::SBitcmp0B32,
            IntPredicate::Ne => Opcode::SBitcmp1B32,
            _ => return None,
        };
        let srcs = [self.word(x).into(), Operand::constant(bit.trailing_zeros())];
        (self.uses[masked] == 1 && self.word(x).is_scalar()).then_some(ScalarTest { op, srcs })
    }

    /// Compares two 32-bit integers.
    pub(super) fn compare(&mut self, predicate: IntPredicate, a: Word, b: Word) -> Condition {
        let (cond, is_signed) = (int_cond(predicate), predicate.is_signed());
        let ty = if is_signed { CmpType::I32 } else { CmpType::U32 };
        match (a, b) {
            (Word::Const(a), Word::Const(b)) => {
                let order = if is_signed { (a as i32).cmp(&(b as i32)) } else { a.cmp(&b) };
                Condition::Known(cond.holds(Some(order)))
            }
            _ if all_scalar(&[a, b]) => {
                Condition::Scalar(ScalarTest { op: Opcode::SCmp(cond, ty), srcs: [a.into(), b.into()] })
            }
            _ => Condition::Mask(self.valu_mask(Opcode::VCmp(cond, ty), [a, b])),
        }
    }

    /// A condition as a lane mask, or the constant 0 or -1.
    pub(super) fn as_mask(&mut self, condition: Condition) -> Operand {
        match condition {
            Condition::Known(holds) => if holds { Word::ONES } else { Word::ZERO }.into(),
            Condition::Mask(mask) => mask,
            Condition::Scalar(ScalarTest { op: Opcode::SCmp(cond, ty), srcs })
                if self.fits_vector_compare(srcs) =>
            {
                self.valu_mask(Opcode::VCmp(cond, ty), srcs)
            }
            Condition::Scalar(test) => {
                self.set_scc(test);
                self.mask_op(
                    [Opcode::SCselectB32, Opcode::SCselectB64],
                    &[Word::ONES.into(), Word::ZERO.into()],
                )
            }
        }
    }

    /// Whether one vector instruction can compare these scalar sources.
    fn fits_vector_compare(&self, srcs: [Operand; 2]) -> bool {
        let is_inline = |src| Word::of(src).is_some_and(|word| self.is_inline(word));
        self.target.has_vop3_literal() || srcs.into_iter().any(is_inline)
    }

    /// A mask on which the active lanes agree, as a test of the scalar unit.
    pub(super) fn uniform_test(&self, mask: Operand) -> Condition {
        let op = self.target.mask_op(Opcode::SAndB32, Opcode::SAndB64);
        Condition::Scalar(ScalarTest { op, srcs: [mask, self.target.exec().into()] })
    }

    fn set_scc(&mut self, test: ScalarTest) {
        if self.scc != Some(test) {
            let unread = (!test.op.info().defs.is_empty()).then(|| self.fresh_mask());
            self.salu_into(test.op, unread.as_slice(), &test.srcs);
        }
    }

    /// `if_true` where the condition holds, and `if_false` elsewhere.
    pub(super) fn choose(&mut self, condition: Condition, if_true: Word, if_false: Word) -> Word {
        match condition {
            Condition::Known(true) => if_true,
            Condition::Known(false) => if_false,
            _ if if_true == if_false || if_false.is_undef() => if_true,
            _ if if_true.is_undef() => if_false,
            Condition::Scalar(test) if all_scalar(&[if_true, if_false]) => {
                let srcs = self.with_one_literal(Opcode::SCselectB32, &[if_true.into(), if_false.into()]);
                self.set_scc(test);
                let result = self.salu(Opcode::SCselectB32, [srcs[0], srcs[1]]);
                self.scc = Some(test);
                result
            }
            _ => {
                let mask = self.as_mask(condition);
                self.blend(mask, if_true, if_false)
            }
        }
    }

    /// `v_cndmask` on a mask that is no constant.
    pub(super) fn blend(&mut self, mask: Operand, if_true: impl Into<Src>, if_false: impl Into<Src>) -> Word {
        self.valu(Opcode::VCndmaskB32, [if_false.into(), if_true.into(), mask.into()])
    }

    /// An `I1` as one of two scalar words, on the scalar unit if it is uniform.
    pub(super) fn choose_by(&mut self, value: ir::Value, if_true: Word, if_false: Word) -> Word {
        let condition = match self.condition(value) {
            Condition::Mask(mask) if !self.uniformity.is_divergent(value) => self.uniform_test(mask),
            condition => condition,
        };
        self.choose(condition, if_true, if_false)
    }
}

//! 64-bit integer arithmetic, on pairs of words.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{self as ir, IntPredicate, Op, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use super::Condition;
use crate::isel::value::{Pair, all_scalar, pair_as_const};
use crate::isel::{Output, Selector, Word};

impl Selector<'_> {
    /// An `I64` instruction.
    pub(super) fn wide(&mut self, inst: ir::Inst) {
        let operands = self.ir.operands(inst);
        let a = self.pair(operands[0]);
        let result = match self.ir.op(inst) {
            Op::Binary(Mul) if operands.iter().all(|&value| self.signed_bits(value) <= 32) => {
                let b = self.word(operands[1]);
                [self.int_op(Mul, a[0], b), self.int_op(SMulHigh, a[0], b)]
            }
            Op::Binary(op) => self.wide_binary(op, a, self.pair(operands[1])),
            Op::Unary(op) => self.wide_unary(op, a),
            _ => a,
        };
        self.define_pair(self.ir.result(inst), result);
    }

    fn wide_unary(&mut self, op: UnaryOp, x @ [low, high]: Pair) -> Pair {
        match op {
            UnaryOp::Abs => {
                let sign = self.int_op_by(AShr, high, 31);
                self.wide_negated_if(sign, x)
            }
            UnaryOp::BitReverse => [high, low].map(|word| self.on_bits([SBrevB32, VBfrevB32], word)),
            UnaryOp::ByteSwap => [high, low].map(|word| self.swap_bytes(word)),
            UnaryOp::PopCount if all_scalar(&x) => {
                let both = self.sgpr_tuple(&x);
                [self.salu(SBcnt1I32B64, [both]), Word::ZERO]
            }
            UnaryOp::PopCount => {
                let in_low = self.count_ones(low, Word::ZERO);
                [self.count_ones(high, in_low), Word::ZERO]
            }
            _ => {
                let [near, far] = if op == UnaryOp::LeadingZeros { [high, low] } else { x };
                let [in_near, in_far] = [near, far].map(|word| self.find_bit(op, word));
                let beyond = self.int_op_by(Or, in_far, 32);
                let first = self.int_op(UMin, in_near, beyond);
                [self.int_op_by(UMin, first, 64), Word::ZERO]
            }
        }
    }

    fn wide_binary(&mut self, op: BinaryOp, a: Pair, b: Pair) -> Pair {
        use IntPredicate::{Sgt, Slt, Ugt, Ult};
        let (predicate, if_true, if_false) = match op {
            Add => return self.wide_add(a, b),
            Sub => return self.wide_sub(a, b),
            Mul => return self.wide_product(a, b),
            And | Or | Xor => return [0, 1].map(|part| self.int_op(op, a[part], b[part])),
            Shl | LShr | AShr => return self.wide_shift(op, a, b[0]),
            UDiv | SDiv | URem | SRem => return self.wide_division(op, a, b),
            SAddSat | SSubSat => return self.wide_signed_saturating(op == SAddSat, a, b),
            UAddSat => {
                let sum = self.wide_add(a, b);
                let wraps = self.wide_compare(Ult, sum, a);
                return self.wide_choose(wraps, [Word::ONES; 2], sum);
            }
            USubSat => (Ugt, self.wide_sub(a, b), Word::pair(0)),
            SMin => (Slt, a, b),
            SMax => (Sgt, a, b),
            UMin => (Ult, a, b),
            _ => (Ugt, a, b),
        };
        let holds = self.wide_compare(predicate, a, b);
        self.wide_choose(holds, if_true, if_false)
    }

    fn wide_signed_saturating(&mut self, adds: bool, a: Pair, b: Pair) -> Pair {
        let wrapped = if adds { self.wide_add(a, b) } else { self.wide_sub(a, b) };
        let (overflows, high) = self.signed_overflow(adds, [a[1], b[1], wrapped[1]]);
        let low = self.int_op_by(AShr, wrapped[1], 31);
        self.wide_choose(overflows, [low, high], wrapped)
    }

    pub(super) fn wide_choose(&mut self, condition: Condition, if_true: Pair, if_false: Pair) -> Pair {
        let is_scalar = all_scalar(&if_true) && all_scalar(&if_false);
        let condition = if is_scalar { condition } else { Condition::of_mask(self.as_mask(condition)) };
        [0, 1].map(|part| self.choose(condition, if_true[part], if_false[part]))
    }

    pub(in crate::isel) fn wide_add(&mut self, a: Pair, b: Pair) -> Pair {
        match (pair_as_const(a), pair_as_const(b)) {
            (Some(a), Some(b)) => Word::pair(a.wrapping_add(b)),
            _ if a[0] == Word::ZERO || b[0] == Word::ZERO => {
                [0, 1].map(|part| self.int_add(a[part], b[part]))
            }
            _ => self.with_carry([SAddU32, SAddcU32], [VAddCoU32, VAddcCoU32], a, b),
        }
    }

    pub(super) fn wide_sub(&mut self, a: Pair, b: Pair) -> Pair {
        match pair_as_const(b) {
            Some(b) => self.wide_add(a, Word::pair(b.wrapping_neg())),
            None => self.with_carry([SSubU32, SSubbU32], [VSubCoU32, VSubbCoU32], a, b),
        }
    }

    fn with_carry(&mut self, scalar: [Opcode; 2], vector: [Opcode; 2], a: Pair, b: Pair) -> Pair {
        if all_scalar(&a) && all_scalar(&b) {
            return [0, 1].map(|part| self.salu(scalar[part], [a[part], b[part]]));
        }
        let (low, carry) = (self.fresh_vgpr(), self.fresh_mask());
        self.valu_into(vector[0], &[low.into(), carry], &[a[0].into(), b[0].into()], Output::PLAIN);
        [low.into(), self.valu(vector[1], [a[1].into(), b[1].into(), carry])]
    }

    /// `-x` where `sign` is all ones, and `x` where it is zero.
    pub(super) fn wide_negated_if(&mut self, sign: Word, x: Pair) -> Pair {
        let flipped = x.map(|word| self.int_op(Xor, word, sign));
        self.wide_sub(flipped, [sign; 2])
    }

    fn full_product(&mut self, a: Word, b: Word) -> Pair {
        let is_trivial = [a, b].iter().any(|word| matches!(word, Word::Const(0 | 1)));
        if is_trivial || all_scalar(&[a, b]) || !self.target.has(VMadU64U32) {
            return [self.int_op(Mul, a, b), self.int_op(UMulHigh, a, b)];
        }
        let product = self.fresh_vgprs(2);
        self.valu_into(
            VMadU64U32,
            &[product, self.unused_carry()],
            &[a, b, Word::ZERO].map(Into::into),
            Output::PLAIN,
        );
        // GFX11.0 may forward the low half of the result to the sources of the high half.
        let forwards_early = self.target.has_feature(amdgcn_isa::Features::GFX11_0_BUGS);
        self.edit_last(|inst| inst.early_clobber = forwards_early);
        self.split(product)
    }

    pub(super) fn wide_product(&mut self, a: Pair, b: Pair) -> Pair {
        if let Some(factor) = pair_as_const(b).filter(|factor| factor.is_power_of_two()) {
            return self.wide_shift(Shl, a, Word::Const(factor.ilog2()));
        }
        let [low, mut high] = self.full_product(a[0], b[0]);
        for (x, y) in [(a[0], b[1]), (a[1], b[0])] {
            let cross = self.int_op(Mul, x, y);
            high = self.int_add(high, cross);
        }
        [low, high]
    }

    /// The upper half of the 128-bit unsigned product.
    pub(super) fn wide_product_high(&mut self, a: Pair, b: Pair) -> Pair {
        let lowest = self.int_op(UMulHigh, a[0], b[0]);
        let [first, second, top] = [(0, 1), (1, 0), (1, 1)].map(|(i, j)| self.full_product(a[i], b[j]));
        let first = self.wide_add(first, [lowest, Word::ZERO]);
        let second = self.wide_add(second, [first[0], Word::ZERO]);
        let top = self.wide_add(top, [first[1], Word::ZERO]);
        self.wide_add(top, [second[1], Word::ZERO])
    }

    pub(super) fn wide_shift(&mut self, op: BinaryOp, x @ [low, high]: Pair, amount: Word) -> Pair {
        let amount = amount.as_const().map_or(amount, |bits| Word::Const(bits & 63));
        match (op, amount) {
            (_, Word::ZERO) => return x,
            (Shl, Word::Const(bits @ 32..)) => return [Word::ZERO, self.int_op_by(Shl, low, bits - 32)],
            (LShr, Word::Const(bits @ 32..)) => return [self.int_op_by(LShr, high, bits - 32), Word::ZERO],
            (_, Word::Const(bits @ 32..)) => {
                return [bits - 32, 31].map(|bits| self.int_op_by(AShr, high, bits));
            }
            (Shl, Word::Const(bits)) if high == Word::ZERO => {
                return [self.int_op_by(Shl, low, bits), self.int_op_by(LShr, low, 32 - bits)];
            }
            _ => {}
        }
        let [scalar, reversed, plain] = match op {
            Shl => [SLshlB64, VLshlrevB64, VLshlB64],
            LShr => [SLshrB64, VLshrrevB64, VLshrB64],
            _ => [SAshrI64, VAshrrevI64, VAshrI64],
        };
        let source = self.pair_operand(x);
        let result;
        if all_scalar(&[low, high, amount]) {
            result = self.fresh_sgprs(2);
            self.salu_into(scalar, &[result], &[source, amount.into()]);
        } else {
            result = self.fresh_vgprs(2);
            match self.target.has(reversed) {
                true => self.valu_into(reversed, &[result], &[amount.into(), source.into()], Output::PLAIN),
                false => self.valu_into(plain, &[result], &[source.into(), amount.into()], Output::PLAIN),
            }
        }
        self.split(result)
    }
}

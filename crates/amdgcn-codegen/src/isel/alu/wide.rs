//! 64-bit integer arithmetic, on pairs of words.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{self as ir, Op, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use crate::Error;
use crate::isel::selector::Selector;
use crate::isel::word::{Pair, Word, all_scalar, pair_as_const};
use crate::modifiers::Output;

impl Selector<'_> {
    /// An `I64` instruction.
    pub(super) fn wide(&mut self, inst: ir::Inst) -> Result<(), Error> {
        let result = match (self.ir.op(inst), self.ir.operands(inst)) {
            (Op::Binary(Add), &[a, b]) => self.wide_sum(a, b),
            (Op::Binary(Sub), &[a, b]) => self.wide_sub(self.pair(a), self.pair(b)),
            (Op::Binary(Mul), &[a, b]) => self.wide_product(a, b, Word::pair(0)),
            (Op::Binary(op @ (And | Or | Xor)), &[a, b]) => {
                [0, 1].map(|part| self.int_op(op, self.pair(a)[part], self.pair(b)[part]))
            }
            (Op::Binary(op @ (Shl | LShr | AShr)), &[a, b]) => {
                self.wide_shift(op, self.operand_pair(a), self.word(b))
            }
            (Op::Unary(UnaryOp::PopCount), &[x]) => [self.wide_count_ones(self.pair(x)), Word::ZERO],
            (Op::Unary(op @ (UnaryOp::LeadingZeros | UnaryOp::TrailingZeros)), &[x]) => {
                let found = self.wide_find_bit(op, self.pair(x));
                [self.count_zeros(found, 64, self.ir.flags(inst)), Word::ZERO]
            }
            _ => return Err(self.illegal(inst)),
        };
        self.define_pair(self.ir.result(inst), result);
        Ok(())
    }

    /// As [`Self::pair`], with a constant for a high word that is known to be zero.
    fn operand_pair(&self, value: ir::Value) -> Pair {
        let [low, high] = self.pair(value);
        [low, if self.ir.unsigned_bits(value) <= 32 { Word::ZERO } else { high }]
    }

    fn wide_count_ones(&mut self, x @ [low, high]: Pair) -> Word {
        if all_scalar(&x) {
            let both = self.sgpr_tuple(&x);
            return self.salu(SBcnt1I32B64, [both]);
        }
        let in_low = self.count_ones(low, Word::ZERO);
        self.count_ones(high, in_low)
    }

    /// As [`Self::find_bit`].
    fn wide_find_bit(&mut self, op: UnaryOp, x @ [low, high]: Pair) -> Word {
        let (scalar, [near, far]) =
            if op == UnaryOp::LeadingZeros { (SFlbitI32B64, [high, low]) } else { (SFf1I32B64, x) };
        if all_scalar(&x) {
            let both = self.sgpr_tuple(&x);
            return self.salu(scalar, [both]);
        }
        let [in_near, in_far] = [near, far].map(|word| self.find_bit(op, word));
        let beyond = self.int_op_by(Or, in_far, 32);
        self.int_op(UMin, in_near, beyond)
    }

    /// The two factors of an index that a shift has scaled, if it is a VGPR with its extension, and whether
    /// that is by the sign.
    fn scaled_word(&self, value: ir::Value) -> Option<(Pair, bool)> {
        let (Op::Binary(Shl), &[index, amount]) = self.ir.def_op(value)? else { return None };
        let scale = Word::Const(1 << self.ir.as_const(amount).filter(|amount| (1..31).contains(amount))?);
        let (word, is_signed) = (self.word(index), self.ir.unsigned_bits(index) > 32);
        (!word.is_scalar() && (!is_signed || self.ir.signed_bits(index) <= 32))
            .then_some(([word, scale], is_signed))
    }

    /// The vector unit's 64-bit product comes with a sum.
    fn wide_sum(&mut self, a: ir::Value, b: ir::Value) -> Pair {
        let scaled =
            [(a, b), (b, a)].into_iter().find_map(|(term, addend)| Some((self.scaled_word(term)?, addend)));
        if let Some(((factors, is_signed), addend)) = scaled.filter(|_| self.target.has(VMadU64U32)) {
            return self.full_product(factors, is_signed, self.pair(addend));
        }
        let with_product = [(a, b), (b, a)].into_iter().find_map(|(product, addend)| {
            let (Op::Binary(Mul), &[x, y]) = self.foldable(product)? else { return None };
            let factors = [x, y];
            (!all_scalar(&factors.map(|factor| self.word(factor)))).then_some((factors, addend))
        });
        match with_product {
            Some(([x, y], addend)) if self.target.has(VMadU64U32) => {
                self.wide_product(x, y, self.pair(addend))
            }
            _ => self.wide_add(self.pair(a), self.pair(b)),
        }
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

    fn wide_sub(&mut self, a: Pair, b: Pair) -> Pair {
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

    /// All 64 bits of the product of two words, plus `addend`.
    fn full_product(&mut self, [a, b]: Pair, is_signed: bool, addend: Pair) -> Pair {
        let (mad, mul_high) = if is_signed { (VMadI64I32, SMulHigh) } else { (VMadU64U32, UMulHigh) };
        let is_trivial = [a, b].iter().any(|word| matches!(word, Word::Const(0 | 1)));
        if is_trivial || all_scalar(&[a, b]) || !self.target.has(mad) {
            let product = [self.int_op(Mul, a, b), self.int_op(mul_high, a, b)];
            return self.wide_add(product, addend);
        }
        let (product, addend) = (self.fresh_vgprs(2), self.pair_operand(addend));
        self.valu_into(
            mad,
            &[product, self.unused_carry()],
            &[a.into(), b.into(), addend.into()],
            Output::PLAIN,
        );
        // GFX11.0 may forward the low half of the result to the sources of the high half.
        let forwards_early = self.target.has_feature(amdgcn_isa::Features::GFX11_0_BUGS);
        self.edit_last(|inst| inst.early_clobber = forwards_early);
        self.split(product)
    }

    /// `a * b + addend`
    fn wide_product(&mut self, a: ir::Value, b: ir::Value, addend: Pair) -> Pair {
        let are_signed_words = [a, b].iter().all(|&factor| self.ir.signed_bits(factor) <= 32);
        let [a, b] = [a, b].map(|factor| self.operand_pair(factor));
        if are_signed_words && [a[1], b[1]] != [Word::ZERO; 2] {
            return self.full_product([a[0], b[0]], true, addend);
        }
        let [low, mut high] = self.full_product([a[0], b[0]], false, addend);
        for (x, y) in [(a[0], b[1]), (a[1], b[0])] {
            let cross = self.int_op(Mul, x, y);
            high = self.int_add(high, cross);
        }
        [low, high]
    }

    fn wide_shift(&mut self, op: BinaryOp, x @ [low, high]: Pair, amount: Word) -> Pair {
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

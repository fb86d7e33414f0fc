//! Integer arithmetic of up to 32 bits. Narrower values are extended only where their upper bits matter.

use amdgcn_ir::{self as ir, BinaryOp, IntPredicate, Op, Type, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use crate::isel::value::all_scalar;
use crate::isel::{Output, Selector, Word};

/// The result, where constants decide it or leave an operand as it is.
fn simplified(op: BinaryOp, a: Word, b: Word) -> Option<Word> {
    use BinaryOp::*;
    Some(match (op, a, b) {
        (_, Word::Const(a), Word::Const(b)) => Word::Const(match op {
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            UMulHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Shl => a.wrapping_shl(b),
            LShr => a.wrapping_shr(b),
            AShr => (a as i32).wrapping_shr(b) as u32,
            _ => return None,
        }),
        (_, Word::Const(_), _) if op.commutes() => return simplified(op, b, a),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Word::ZERO)
        | (And, _, Word::ONES)
        | (Mul, _, Word::Const(1)) => a,
        (And | Mul | UMulHigh, _, Word::ZERO) | (UMulHigh, _, Word::Const(1)) => Word::ZERO,
        _ => return None,
    })
}

/// The scalar and the vector opcode. Vector shifts take their operands reversed.
fn opcodes(op: BinaryOp) -> (Option<Opcode>, Opcode) {
    use BinaryOp::*;
    match op {
        Add => (Some(SAddI32), VAddU32),
        Sub => (Some(SSubI32), VSubU32),
        Mul => (Some(SMulI32), VMulLoU32),
        UMulHigh => (Some(SMulHiU32), VMulHiU32),
        SMulHigh => (Some(SMulHiI32), VMulHiI32),
        UMul24 => (None, VMulU32U24),
        SMul24 => (None, VMulI32I24),
        And => (Some(SAndB32), VAndB32),
        Or => (Some(SOrB32), VOrB32),
        Shl => (Some(SLshlB32), VLshlrevB32),
        LShr => (Some(SLshrB32), VLshrrevB32),
        AShr => (Some(SAshrI32), VAshrrevI32),
        SMin => (Some(SMinI32), VMinI32),
        SMax => (Some(SMaxI32), VMaxI32),
        UMin => (Some(SMinU32), VMinU32),
        UMax => (Some(SMaxU32), VMaxU32),
        _ => {
            debug_assert_eq!(op, Xor);
            (Some(SXorB32), VXorB32)
        }
    }
}

/// The 16-bit instruction for an operation that a 32-bit one could only do on extended operands.
fn half_opcode(op: BinaryOp) -> Option<(Opcode, Output)> {
    use BinaryOp::*;
    Some(match op {
        Mul => (VMulLoU16, Output::PLAIN),
        LShr => (VLshrrevB16, Output::PLAIN),
        AShr => (VAshrrevI16, Output::PLAIN),
        SMin => (VMinI16, Output::PLAIN),
        SMax => (VMaxI16, Output::PLAIN),
        UMin => (VMinU16, Output::PLAIN),
        UMax => (VMaxU16, Output::PLAIN),
        UAddSat => (VAddU16, Output::CLAMP),
        USubSat => (VSubU16, Output::CLAMP),
        SAddSat => (VAddI16, Output::CLAMP),
        SSubSat => (VSubI16, Output::CLAMP),
        _ => return None,
    })
}

pub(super) fn is_signed(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, SDiv | SRem | AShr | SMin | SMax | SAddSat | SSubSat)
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
}

impl Selector<'_> {
    /// An `I8`, `I16` or `I32` instruction, unless the chip lacks it.
    pub(super) fn integer(&mut self, inst: ir::Inst) -> Option<Word> {
        let ty = self.ir.ty(self.ir.result(inst));
        match (self.ir.op(inst), self.ir.operands(inst)) {
            (Op::Unary(UnaryOp::Abs), &[x]) => {
                let x = self.extended(x, true);
                Some(self.int_abs(x))
            }
            (Op::Unary(op), &[x]) => Some(self.bit_function(op, x, self.ir.flags(inst))),
            (Op::Binary(op), &[a, b]) => {
                Some(self.fused(op, a, b).unwrap_or_else(|| self.int_binary(op, ty, a, b)))
            }
            (Op::Ternary(op), &[a, b, c]) => self.bit_field_op(op, [a, b, c].map(|value| self.word(value))),
            _ => None,
        }
    }

    fn int_binary(&mut self, op: BinaryOp, ty: Type, a: ir::Value, b: ir::Value) -> Word {
        use BinaryOp::*;
        let words = [self.word(a), self.word(b)];
        if ty == Type::I16
            && !all_scalar(&words)
            && let Some((half, output)) = half_opcode(op).filter(|&(half, _)| self.target.has(half))
        {
            let srcs = if is_shift(op) { [b, a] } else { [a, b] }.map(|value| self.half_source(value));
            return self.valu_with(half, &srcs, output);
        }
        match op {
            Mul => self.product(a, b),
            Add | Sub | And | Or | Xor | Shl => {
                // A small negative constant is inline only with its sign extended.
                let [a, b] = words.map(|word| match word {
                    Word::Const(bits) => Word::Const(ty.sign_extend(bits.into()) as u32),
                    register => register,
                });
                self.int_op(op, a, b)
            }
            UDiv | SDiv | URem | SRem => self.division(op, a, b),
            LShr | AShr => {
                let a = self.extended(a, op == AShr);
                self.int_op(op, a, words[1])
            }
            _ => {
                let [a, b] = [a, b].map(|value| self.extended(value, is_signed(op)));
                match op {
                    UAddSat | USubSat | SAddSat | SSubSat => self.saturating(op, ty, a, b),
                    _ => self.int_op(op, a, b),
                }
            }
        }
    }

    /// The 24-bit multiplication, which is four times as fast, if it gives the product of `a` and `b`.
    pub(super) fn narrow_product(&self, a: ir::Value, b: ir::Value) -> Option<BinaryOp> {
        if self.unsigned_bits(a) <= 24 && self.unsigned_bits(b) <= 24 {
            return Some(BinaryOp::UMul24);
        }
        (self.signed_bits(a) <= 24 && self.signed_bits(b) <= 24).then_some(BinaryOp::SMul24)
    }

    fn product(&mut self, a: ir::Value, b: ir::Value) -> Word {
        let words = [self.word(a), self.word(b)];
        let is_cheap = all_scalar(&words) || words[1].as_const().is_some_and(u32::is_power_of_two);
        let op = if is_cheap { None } else { self.narrow_product(a, b) };
        self.int_op(op.unwrap_or(BinaryOp::Mul), words[0], words[1])
    }

    /// A 32-bit operation that is one instruction, on whichever unit suits its operands.
    pub(in crate::isel) fn int_op(&mut self, op: BinaryOp, a: Word, b: Word) -> Word {
        if let Some(word) = simplified(op, a, b) {
            return word;
        }
        let (op, b) = match b {
            Word::Const(amount) if is_shift(op) => (op, Word::Const(amount & 31)),
            Word::Const(factor) if op == BinaryOp::Mul && factor.is_power_of_two() => {
                (BinaryOp::Shl, Word::Const(factor.ilog2()))
            }
            _ => (op, b),
        };
        match opcodes(op) {
            (Some(scalar), _) if all_scalar(&[a, b]) && self.target.has(scalar) => self.salu(scalar, [a, b]),
            (_, vector) if is_shift(op) => self.valu(vector, [b, a]),
            (_, vector) => self.valu(self.with_or_without_carry(vector), [a, b]),
        }
    }

    /// Before GFX9 every vector sum and difference has a carry.
    fn with_or_without_carry(&self, op: Opcode) -> Opcode {
        match op {
            VAddU32 if !self.target.has(op) => VAddCoU32,
            VSubU32 if !self.target.has(op) => VSubCoU32,
            _ => op,
        }
    }

    pub(in crate::isel) fn int_add(&mut self, a: Word, b: Word) -> Word {
        self.int_op(BinaryOp::Add, a, b)
    }

    pub(super) fn int_sub(&mut self, a: Word, b: Word) -> Word {
        self.int_op(BinaryOp::Sub, a, b)
    }

    /// `op` with a constant.
    pub(in crate::isel) fn int_op_by(&mut self, op: BinaryOp, a: Word, constant: u32) -> Word {
        self.int_op(op, a, Word::Const(constant))
    }

    pub(super) fn int_abs(&mut self, x: Word) -> Word {
        if x.is_scalar() {
            return self.salu(SAbsI32, [x]);
        }
        let negated = self.int_sub(Word::ZERO, x);
        self.int_op(BinaryOp::SMax, x, negated)
    }

    /// A saturating sum or difference of extended operands.
    fn saturating(&mut self, op: BinaryOp, ty: Type, a: Word, b: Word) -> Word {
        use BinaryOp::*;
        let adds = matches!(op, UAddSat | SAddSat);
        let wrapping = if adds { Add } else { Sub };
        if ty != Type::I32 {
            let top = ty.mask() as u32 >> u32::from(is_signed(op));
            let exact = self.int_op(wrapping, a, b);
            let raised = self.int_op_by(SMax, exact, if is_signed(op) { !top } else { 0 });
            return self.int_op_by(SMin, raised, top);
        }
        let clamping = match op {
            SAddSat => VAddI32,
            SSubSat => VSubI32,
            _ => self.with_or_without_carry(opcodes(wrapping).1),
        };
        if !all_scalar(&[a, b]) && self.target.has_int_clamp() && self.target.has(clamping) {
            return self.valu_with(clamping, &[a.into(), b.into()], Output::CLAMP);
        }
        if !is_signed(op) {
            let bound = if adds { self.int_op(Xor, b, Word::ONES) } else { b };
            let limited = self.int_op(if adds { UMin } else { UMax }, a, bound);
            return self.int_op(wrapping, limited, b);
        }
        let wrapped = self.int_op(wrapping, a, b);
        let (overflows, limit) = self.signed_overflow(adds, [a, b, wrapped]);
        self.choose(overflows, limit, wrapped)
    }

    /// Whether a signed sum or difference wrapped, from the top words of its operands and its result;
    /// and the top word of the limit that it passed.
    pub(super) fn signed_overflow(
        &mut self,
        adds: bool,
        [a, b, result]: [Word; 3],
    ) -> (super::Condition, Word) {
        use BinaryOp::{AShr, And, Xor};
        let changed_sign = self.int_op(Xor, a, result);
        let could_wrap = self.int_op(Xor, b, if adds { result } else { a });
        let both = self.int_op(And, changed_sign, could_wrap);
        let sign = self.int_op_by(AShr, result, 31);
        let limit = self.int_op_by(Xor, sign, 1 << 31);
        (self.compare(IntPredicate::Slt, both, Word::ZERO), limit)
    }
}

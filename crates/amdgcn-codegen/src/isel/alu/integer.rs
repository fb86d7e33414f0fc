//! Integer arithmetic of up to 32 bits. Narrower values are extended only where their upper bits matter.

use amdgcn_ir::{self as ir, BinaryOp, Flags, Op, Type, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use crate::Error;
use crate::isel::selector::Selector;
use crate::isel::word::{Word, all_scalar};
use crate::modifiers::Output;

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

/// The scalar and the vector opcode, if one instruction does it. Vector shifts take their operands reversed.
fn opcodes(op: BinaryOp) -> Option<(Option<Opcode>, Opcode)> {
    use BinaryOp::*;
    Some(match op {
        Add => (Some(SAddI32), VAddU32),
        Sub => (Some(SSubI32), VSubU32),
        Mul => (Some(SMulI32), VMulLoU32),
        UMulHigh => (Some(SMulHiU32), VMulHiU32),
        SMulHigh => (Some(SMulHiI32), VMulHiI32),
        UMul24 => (None, VMulU32U24),
        SMul24 => (None, VMulI32I24),
        And => (Some(SAndB32), VAndB32),
        Or => (Some(SOrB32), VOrB32),
        Xor => (Some(SXorB32), VXorB32),
        Shl => (Some(SLshlB32), VLshlrevB32),
        LShr => (Some(SLshrB32), VLshrrevB32),
        AShr => (Some(SAshrI32), VAshrrevI32),
        SMin => (Some(SMinI32), VMinI32),
        SMax => (Some(SMaxI32), VMaxI32),
        UMin => (Some(SMinU32), VMinU32),
        UMax => (Some(SMaxU32), VMaxU32),
        _ => return None,
    })
}

/// The vector instruction that saturates with `clamp`.
fn saturating_opcode(op: BinaryOp, ty: Type) -> Option<Opcode> {
    use BinaryOp::*;
    Some(match (op, ty) {
        (UAddSat, Type::I16) => VAddU16,
        (USubSat, Type::I16) => VSubU16,
        (SAddSat, Type::I16) => VAddI16,
        (SSubSat, Type::I16) => VSubI16,
        (UAddSat, Type::I32) => VAddU32,
        (USubSat, Type::I32) => VSubU32,
        (SAddSat, Type::I32) => VAddI32,
        (SSubSat, Type::I32) => VSubI32,
        _ => return None,
    })
}

/// The 16-bit instruction for an operation that a 32-bit one could only do on extended operands.
fn half_opcode(op: BinaryOp) -> Option<Opcode> {
    use BinaryOp::*;
    Some(match op {
        Mul => VMulLoU16,
        LShr => VLshrrevB16,
        AShr => VAshrrevI16,
        SMin => VMinI16,
        SMax => VMaxI16,
        UMin => VMinU16,
        UMax => VMaxU16,
        _ => return None,
    })
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
}

impl Selector<'_> {
    /// An `I8`, `I16` or `I32` instruction.
    pub(super) fn integer(&mut self, inst: ir::Inst) -> Result<Word, Error> {
        let ty = self.ir.ty(self.ir.result(inst));
        let word = match (self.ir.op(inst), self.ir.operands(inst), ty) {
            (Op::Unary(op), &[x], Type::I32) => self.int_unary(op, self.word(x), self.ir.flags(inst)),
            (Op::Binary(op), &[a, b], _) => self.int_binary(op, ty, a, b),
            (Op::Ternary(op), &[a, b, c], Type::I32) => {
                if op == ir::TernaryOp::Perm {
                    self.require(inst, VPermB32, "`v_perm_b32`")?;
                }
                self.bit_field_op(op, [a, b, c].map(|value| self.word(value)))
            }
            _ => None,
        };
        word.ok_or_else(|| self.illegal(inst))
    }

    fn int_unary(&mut self, op: UnaryOp, x: Word, flags: Flags) -> Option<Word> {
        Some(match op {
            UnaryOp::Abs if x.is_scalar() => self.salu(SAbsI32, [x]),
            UnaryOp::Abs => {
                let negated = self.int_op(BinaryOp::Sub, Word::ZERO, x);
                self.int_op(BinaryOp::SMax, x, negated)
            }
            UnaryOp::BitReverse => self.on_bits([SBrevB32, VBfrevB32], x),
            UnaryOp::PopCount => self.count_ones(x, Word::ZERO),
            UnaryOp::LeadingZeros | UnaryOp::TrailingZeros => {
                let found = self.find_bit(op, x);
                self.count_zeros(found, 32, flags)
            }
            UnaryOp::LeadingSignBits => self.on_bits([SFlbitI32, VFfbhI32], x),
            UnaryOp::RoughInverse => self.rough_inverse(x),
            _ => return None,
        })
    }

    fn rough_inverse(&mut self, x: Word) -> Word {
        /// The second float below 2³², which outweighs the error of the reciprocal.
        const SCALE: Word = Word::Const(0x4f7f_fffe);
        let float = self.valu(VCvtF32U32, [x]);
        let reciprocal = self.valu(VRcpIflagF32, [float]);
        let scaled = self.valu(VMulF32, [SCALE, reciprocal]);
        let inverse = self.valu(VCvtU32F32, [scaled]);
        // The scalar unit can do the rest of the division.
        if x.is_scalar() && self.target.has(SMulHiU32) { self.scalar(inverse) } else { inverse }
    }

    fn int_binary(&mut self, op: BinaryOp, ty: Type, a: ir::Value, b: ir::Value) -> Option<Word> {
        use BinaryOp::*;
        if let Some(saturating) = saturating_opcode(op, ty) {
            let srcs = [a, b].map(|value| self.half_source(value));
            return Some(self.valu_with(self.with_or_without_carry(saturating), &srcs, Output::CLAMP));
        }
        let words = [self.word(a), self.word(b)];
        if ty == Type::I16
            && !all_scalar(&words)
            && let Some(half) = half_opcode(op).filter(|&half| self.target.has(half))
        {
            let srcs = if is_shift(op) { [b, a] } else { [a, b] }.map(|value| self.half_source(value));
            return Some(self.valu(half, srcs));
        }
        let [a, b] = match op {
            Mul => return Some(self.product(a, b)),
            // A small negative constant is inline only with its sign extended.
            Add | Sub | And | Or | Xor | Shl => words.map(|word| match word {
                Word::Const(bits) => Word::Const(ty.sign_extend(bits.into()) as u32),
                register => register,
            }),
            LShr | AShr => [self.extended(a, op == AShr), words[1]],
            _ => [a, b].map(|value| self.extended(value, op.is_signed())),
        };
        opcodes(op).map(|_| self.int_op(op, a, b))
    }

    /// The 24-bit multiplication, which is four times as fast, if it gives the product of `a` and `b`.
    pub(super) fn narrow_product(&self, a: ir::Value, b: ir::Value) -> Option<BinaryOp> {
        if self.ir.unsigned_bits(a) <= 24 && self.ir.unsigned_bits(b) <= 24 {
            return Some(BinaryOp::UMul24);
        }
        (self.ir.signed_bits(a) <= 24 && self.ir.signed_bits(b) <= 24).then_some(BinaryOp::SMul24)
    }

    fn product(&mut self, a: ir::Value, b: ir::Value) -> Word {
        let words = [self.word(a), self.word(b)];
        let is_cheap = all_scalar(&words) || words[1].as_const().is_some_and(u32::is_power_of_two);
        match if is_cheap { None } else { self.narrow_product(a, b) } {
            Some(op) => self.int_op(op, self.low_24_bits(a), self.low_24_bits(b)),
            None => self.int_op(BinaryOp::Mul, words[0], words[1]),
        }
    }

    /// A word with the same low 24 bits as a value, without the extension that a 24-bit product does itself.
    fn low_24_bits(&self, value: ir::Value) -> Word {
        use BinaryOp::{AShr, And, LShr, Shl};
        let with_constant = |value| match self.ir.def_op(value)? {
            (Op::Binary(op), &[x, constant]) => Some((op, x, self.ir.as_const(constant)?)),
            _ => None,
        };
        self.word(match with_constant(value) {
            Some((And, x, mask)) if mask & 0xff_ffff == 0xff_ffff => x,
            Some((AShr | LShr, raised, 8))
                if let Some((Shl, x, 8)) = with_constant(raised)
                    && self.ir.ty(x) == Type::I32 =>
            {
                x
            }
            _ => value,
        })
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
        match opcodes(op).expect("the operation is one instruction") {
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

    /// `op` with a constant.
    pub(in crate::isel) fn int_op_by(&mut self, op: BinaryOp, a: Word, constant: u32) -> Word {
        self.int_op(op, a, Word::Const(constant))
    }
}

//! Two 32-bit integer operations that one instruction does.

use amdgcn_ir::{self as ir, BinaryOp, Op, Type};
use amdgcn_isa::Opcode::{self, *};

use crate::isel::value::all_scalar;
use crate::isel::{Selector, Word};

/// The instruction for `outer(inner(x, y), z)`.
fn three_operand_form(outer: BinaryOp, inner: BinaryOp) -> Option<Opcode> {
    use BinaryOp::*;
    Some(match (outer, inner) {
        (Add, Add) => VAdd3U32,
        (Add, Shl) => VLshlAddU32,
        (Add, Xor) => VXadU32,
        (Add, UMul24) => VMadU32U24,
        (Add, SMul24) => VMadI32I24,
        (Shl, Add) => VAddLshlU32,
        (Or, Or) => VOr3B32,
        (Or, Shl) => VLshlOrB32,
        (Or, And) => VAndOrB32,
        (Xor, Xor) => VXor3B32,
        (SMin, SMin) => VMin3I32,
        (SMax, SMax) => VMax3I32,
        (UMin, UMin) => VMin3U32,
        (UMax, UMax) => VMax3U32,
        (SMin, SMax) => VMaxminI32,
        (SMax, SMin) => VMinmaxI32,
        (UMin, UMax) => VMaxminU32,
        (UMax, UMin) => VMinmaxU32,
        _ => return None,
    })
}

impl Selector<'_> {
    /// `op` of `a` and `b` together with the definition of one of them, if an instruction does both.
    pub(super) fn fused(&mut self, op: BinaryOp, a: ir::Value, b: ir::Value) -> Option<Word> {
        if self.ir.ty(a) != Type::I32 {
            return None;
        }
        let orders = [(a, b), (b, a)];
        orders[..1 + usize::from(op.commutes())].iter().find_map(|&(inner, other)| {
            match self.foldable(inner)? {
                (Op::Binary(inner_op), &[x, y]) => self.fused_pair(op, inner_op, [x, y, other]),
                _ => None,
            }
        })
    }

    fn fused_pair(&mut self, outer: BinaryOp, inner: BinaryOp, values: [ir::Value; 3]) -> Option<Word> {
        use BinaryOp::*;
        let words @ [x, y, z] = values.map(|value| self.word(value));
        match (outer, inner, y, z) {
            (And, LShr, Word::Const(shift @ 1..32), Word::Const(mask @ 1..0x8000_0000))
                if (mask + 1).is_power_of_two() =>
            {
                return Some(self.field(x, shift, mask.count_ones(), false));
            }
            (LShr | AShr, Shl, Word::Const(up @ 1..32), Word::Const(down @ 1..32)) if up <= down => {
                return Some(self.field(x, down - up, 32 - down, outer == AShr));
            }
            _ => {}
        }
        if (outer, z) == (Add, Word::ZERO) || inner == Add && [x, y].contains(&Word::ZERO) {
            return None;
        }
        if all_scalar(&words) {
            return self.fused_scalar(outer, inner, words);
        }
        if !self.fits_one_instruction(words) {
            return None;
        }
        let inner = if inner == Mul { self.narrow_product(values[0], values[1])? } else { inner };
        let op = match (outer, inner, y, z) {
            (And, Xor, Word::ONES, _) => return Some(self.valu(VBfiB32, [x, Word::ZERO, z])),
            (SMin, SMax, Word::Const(low), Word::Const(high))
            | (SMax, SMin, Word::Const(high), Word::Const(low))
                if low as i32 <= high as i32 =>
            {
                VMed3I32
            }
            (UMin, UMax, Word::Const(low), Word::Const(high))
            | (UMax, UMin, Word::Const(high), Word::Const(low))
                if low <= high =>
            {
                VMed3U32
            }
            _ => three_operand_form(outer, inner).filter(|&op| self.target.has(op))?,
        };
        Some(self.valu(op, words))
    }

    fn fused_scalar(&mut self, outer: BinaryOp, inner: BinaryOp, [x, y, z]: [Word; 3]) -> Option<Word> {
        use BinaryOp::*;
        let (op, srcs) = match (outer, inner, y, z) {
            (Add, Shl, Word::Const(shift @ 1..=4), _) => {
                ([SLshl1AddU32, SLshl2AddU32, SLshl3AddU32, SLshl4AddU32][shift as usize - 1], [x, z])
            }
            (And, Xor, Word::ONES, _) => (SAndn2B32, [z, x]),
            (Or, Xor, Word::ONES, _) => (SOrn2B32, [z, x]),
            (Xor, And, _, Word::ONES) => (SNandB32, [x, y]),
            (Xor, Or, _, Word::ONES) => (SNorB32, [x, y]),
            (Xor, Xor, _, Word::ONES) => (SXnorB32, [x, y]),
            _ => return None,
        };
        self.target.has(op).then(|| self.salu(op, srcs))
    }

    /// Whether a three-operand instruction takes these sources without a move.
    pub(super) fn fits_one_instruction(&self, words: [Word; 3]) -> bool {
        let (mut on_bus, mut literals) = (0, 0);
        for (index, &word) in words.iter().enumerate() {
            if word.is_scalar() && !self.is_inline(word) && !words[..index].contains(&word) {
                on_bus += 1;
                literals += usize::from(word.as_const().is_some());
            }
        }
        on_bus <= amdgcn_isa::constant_bus_limit(VFmaF32, self.target)
            && literals <= usize::from(self.target.has_vop3_literal())
    }
}

//! Bit fields, bit counts and byte shuffles.

use amdgcn_ir::{self as ir, BinaryOp, Flags, TernaryOp, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use crate::isel::value::all_scalar;
use crate::isel::{Selector, Word};

impl Selector<'_> {
    /// `count` bits of `x` from `first` on, extended. `count` is from 1 to 31.
    pub(in crate::isel) fn field(&mut self, x: Word, first: u32, count: u32, is_signed: bool) -> Word {
        use BinaryOp::{AShr, And, LShr, Shl};
        let down = if is_signed { AShr } else { LShr };
        match x {
            _ if first + count >= 32 => self.int_op_by(down, x, first),
            _ if first == 0 && !is_signed => self.int_op_by(And, x, (1 << count) - 1),
            Word::Const(_) => {
                let at_top = self.int_op_by(Shl, x, 32 - first - count);
                self.int_op_by(down, at_top, 32 - count)
            }
            _ if x.is_scalar() => match (first, count) {
                (0, 8) => self.salu(SSextI32I8, [x]),
                (0, 16) => self.salu(SSextI32I16, [x]),
                _ => self
                    .salu(if is_signed { SBfeI32 } else { SBfeU32 }, [x, Word::Const(count << 16 | first)]),
            },
            _ => self
                .valu(if is_signed { VBfeI32 } else { VBfeU32 }, [x, Word::Const(first), Word::Const(count)]),
        }
    }

    /// The bits of `chosen` where `mask` has ones, and those of `other` elsewhere.
    pub(super) fn insert_bits(&mut self, mask: Word, chosen: Word, other: Word) -> Word {
        use BinaryOp::{And, Or, Xor};
        if !all_scalar(&[mask, chosen, other]) {
            return self.valu(VBfiB32, [mask, chosen, other]);
        }
        let inverse = self.int_op(Xor, mask, Word::ONES);
        let parts = [self.int_op(And, chosen, mask), self.int_op(And, other, inverse)];
        self.int_op(Or, parts[0], parts[1])
    }

    pub(super) fn on_bits(&mut self, [scalar, vector]: [Opcode; 2], x: Word) -> Word {
        if x.is_scalar() { self.salu(scalar, [x]) } else { self.valu(vector, [x]) }
    }

    /// The number of set bits in `x`, plus `base`.
    pub(super) fn count_ones(&mut self, x: Word, base: Word) -> Word {
        if !x.is_scalar() {
            return self.valu(VBcntU32B32, [x, base]);
        }
        let count = self.salu(SBcnt1I32B32, [x]);
        self.int_add(count, base)
    }

    /// The leading or trailing zeros of a word; all ones for zero.
    pub(super) fn find_bit(&mut self, op: UnaryOp, x: Word) -> Word {
        self.on_bits(
            if op == UnaryOp::LeadingZeros { [SFlbitI32B32, VFfbhU32] } else { [SFf1I32B32, VFfblB32] },
            x,
        )
    }

    pub(super) fn swap_bytes(&mut self, x: Word) -> Word {
        if self.target.has(VPermB32) {
            return self.valu(VPermB32, [Word::ZERO, x, Word::Const(0x0001_0203)]);
        }
        let [even, odd] = [24, 8].map(|shift| self.valu(VAlignbitB32, [x, x, Word::Const(shift)]));
        self.insert_bits(Word::Const(0x00ff_00ff), even, odd)
    }

    /// A unary operation on the bits of an integer of up to 32 bits.
    pub(super) fn bit_function(&mut self, op: UnaryOp, value: ir::Value, flags: Flags) -> Word {
        use BinaryOp::{LShr, Shl, UMin};
        let (x, width) = (self.word(value), self.ir.ty(value).bits());
        match op {
            UnaryOp::BitReverse | UnaryOp::ByteSwap => {
                let reversed = if op == UnaryOp::ByteSwap {
                    self.swap_bytes(x)
                } else {
                    self.on_bits([SBrevB32, VBfrevB32], x)
                };
                self.int_op_by(LShr, reversed, 32 - width)
            }
            UnaryOp::PopCount => {
                let x = self.extended(value, false);
                self.count_ones(x, Word::ZERO)
            }
            UnaryOp::TrailingZeros if width < 32 => {
                let bounded = self.int_op_by(BinaryOp::Or, x, 1 << width);
                self.find_bit(op, bounded)
            }
            UnaryOp::LeadingZeros | UnaryOp::TrailingZeros => {
                let x = if op == UnaryOp::LeadingZeros { self.int_op_by(Shl, x, 32 - width) } else { x };
                let count = self.find_bit(op, x);
                if flags.contains(Flags::ZERO_UNDEFINED) { count } else { self.int_op_by(UMin, count, width) }
            }
            _ => self.on_bits([SFlbitI32, VFfbhI32], x),
        }
    }

    /// A three-operand integer operation, unless the chip lacks it.
    pub(super) fn bit_field_op(&mut self, op: TernaryOp, words: [Word; 3]) -> Option<Word> {
        use TernaryOp::*;
        if let (UBfe | SBfe, [x, Word::Const(first), Word::Const(count)]) = (op, words) {
            return Some(if count & 31 == 0 {
                Word::ZERO
            } else {
                self.field(x, first & 31, count & 31, op == SBfe)
            });
        }
        let opcode = match op {
            UBfe => VBfeU32,
            SBfe => VBfeI32,
            AlignBit => VAlignbitB32,
            AlignByte => VAlignbyteB32,
            Perm => VPermB32,
            Lerp => VLerpU8,
            SadU8 => VSadU8,
            MsadU8 => VMsadU8,
            _ => VSadU16,
        };
        // From GFX11 on, the shift amount is an operand of 16 bits.
        let words = match (op, words) {
            (AlignBit | AlignByte, [high, low, Word::Const(amount)]) => [high, low, Word::Const(amount & 31)],
            _ => words,
        };
        self.target.has(opcode).then(|| self.valu(opcode, words))
    }
}

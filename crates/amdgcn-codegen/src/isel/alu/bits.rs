//! Bit fields, bit counts and byte shuffles.

use amdgcn_ir::{BinaryOp, Flags, TernaryOp, UnaryOp};
use amdgcn_isa::Opcode::{self, *};

use crate::isel::selector::Selector;
use crate::isel::word::{Word, all_scalar};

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

    /// A count of zeros among `width` bits, given what the search for a set bit has found.
    pub(super) fn count_zeros(&mut self, found: Word, width: u32, flags: Flags) -> Word {
        if flags.contains(Flags::ZERO_UNDEFINED) {
            found
        } else {
            self.int_op_by(BinaryOp::UMin, found, width)
        }
    }

    /// A three-operand integer operation.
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
            SadU16 => VSadU16,
            _ => return None,
        };
        // From GFX11 on, the shift amount is an operand of 16 bits.
        let words = match (op, words) {
            (AlignBit | AlignByte, [high, low, Word::Const(amount)]) => [high, low, Word::Const(amount & 31)],
            _ => words,
        };
        Some(self.valu(opcode, words))
    }
}

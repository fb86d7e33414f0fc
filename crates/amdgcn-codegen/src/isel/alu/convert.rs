//! Conversions that move bits, and joining halves into wholes.

use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{self as ir, BufferFormat, ConvertOp, IntPredicate, Op, PackOp, Type};
use amdgcn_isa::Generation;
use amdgcn_isa::Opcode::*;

use crate::isel::location::ValueLocation;
use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::Operand;
use crate::modifiers::Src;

impl Selector<'_> {
    /// `None` if the chip has no instruction for it.
    pub(super) fn convert(&mut self, op: ConvertOp, x: ir::Value, result: ir::Value) -> Option<()> {
        use ConvertOp::*;
        let (from, to) = (self.ir.ty(x), self.ir.ty(result));
        self.locations[result] = match op {
            FpExt | FpTrunc | FpToSi | FpToUi | FrexpExp => return self.convert_float(op, x, result),
            SiToFp | UiToFp => return self.convert_to_float(x, op == SiToFp, result),
            Bitcast if to == Type::I1 => ValueLocation::Mask(self.mask(x)),
            Bitcast if to.bits() == 64 => ValueLocation::Pair(self.pair(x)),
            Bitcast if matches!(self.locations[x], ValueLocation::HighHalf { .. }) => self.locations[x],
            Trunc if to == Type::I1 => ValueLocation::Mask(self.low_bit(self.word(x))),
            Bitcast | LowHalf | Trunc => ValueLocation::Word(self.word(x)),
            HighHalf if from.bits() == 64 => ValueLocation::Word(self.pair(x)[1]),
            HighHalf if from.bits() == 16 => ValueLocation::Word(self.int_op_by(LShr, self.word(x), 8)),
            HighHalf => self.in_high_half(self.word(x)),
            ZExt | SExt if to == Type::I64 => {
                let low = self.extended(x, op == SExt);
                ValueLocation::Pair([
                    low,
                    if op == SExt { self.int_op_by(AShr, low, 31) } else { Word::ZERO },
                ])
            }
            ZExt | SExt => ValueLocation::Word(self.extended(x, op == SExt)),
        };
        Some(())
    }

    /// The mask of the lanes where bit 0 is set.
    pub(in crate::isel) fn low_bit(&mut self, word: Word) -> Operand {
        let bit = self.int_op_by(And, word, 1);
        let is_set = self.compare(IntPredicate::Ne, bit, Word::ZERO);
        self.as_mask(is_set)
    }

    /// An integer of up to 32 bits with its upper bits filled.
    pub(in crate::isel) fn extended(&mut self, value: ir::Value, is_signed: bool) -> Word {
        let width = self.ir.ty(value).bits();
        if width == 1 {
            let (value, is_negated) = self.without_negation(value);
            let one = if is_signed { Word::ONES } else { Word::Const(1) };
            let [a, b] = if is_negated { [Word::ZERO, one] } else { [one, Word::ZERO] };
            return self.select_word(value, a, b);
        }
        match self.locations[value] {
            _ if width >= 32 || !is_signed && self.is_loaded_with_zeros(value) => self.word(value),
            ValueLocation::HighHalf { shifted, .. } if !is_signed => shifted,
            ValueLocation::HighHalf { whole, .. } => self.int_op_by(AShr, whole, 16),
            _ => self.field(self.word(value), 0, width, is_signed),
        }
    }

    fn is_loaded_with_zeros(&self, value: ir::Value) -> bool {
        match self.ir.def_op(value) {
            Some((Op::BufferLoad(access), _)) => access.format == BufferFormat::Untyped,
            Some((op, _)) => matches!(op, Op::Load(_) | Op::ScalarBufferLoad { .. }),
            None => false,
        }
    }

    pub(super) fn pack(&mut self, op: PackOp, low: ir::Value, high: ir::Value, result: ir::Value) {
        let words = [self.word(low), self.word(high)];
        let floats = [low, high].map(|value| self.float_source(value));
        let word = match (op, self.ir.ty(low).bits()) {
            (PackOp::Bits, 32) => return self.define_pair(result, words),
            (PackOp::Bits, 16) => self.join_values(low, high),
            (PackOp::Bits, _) => self.join_fields(8, words),
            (PackOp::HalfTowardZero, _) => {
                return self.compute(result, Some(SCvtPkrtzF16F32), VCvtPkrtzF16F32, &floats);
            }
            (PackOp::SNorm16, 16) => self.valu(VCvtPknormI16F16, floats),
            (PackOp::UNorm16, 16) => self.valu(VCvtPknormU16F16, floats),
            (PackOp::SNorm16, _) => self.valu(VCvtPknormI16F32, floats),
            (PackOp::UNorm16, _) => self.valu(VCvtPknormU16F32, floats),
            (PackOp::SInt16, _) => self.valu(VCvtPkI16I32, words),
            (PackOp::UInt16, _) => self.valu(VCvtPkU16U32, words),
        };
        self.define(result, word);
    }

    /// Two 16-bit values in one word.
    pub(in crate::isel) fn join_values(&mut self, low: ir::Value, high: ir::Value) -> Word {
        let halves @ [low, high] = [low, high].map(|value| match self.locations[value] {
            ValueLocation::HighHalf { whole, .. } => (whole, true),
            _ => (self.word(value), false),
        });
        self.copies.find_joined(halves, self.insts.len()).unwrap_or_else(|| {
            let joined = self.join_halves(low, high);
            if let Word::Reg(value) = joined {
                self.copies.note_joined(halves, value, self.insts.len());
            }
            joined
        })
    }

    /// Two 16-bit values in one word. Each comes with whether it is in the high half of its own.
    pub(super) fn join_halves(
        &mut self,
        (low, low_is_up): (Word, bool),
        (high, high_is_up): (Word, bool),
    ) -> Word {
        let scalar = match (low_is_up, high_is_up) {
            (false, _) if high.is_undef() => return low,
            (_, true) if low.is_undef() => return high,
            (false, true) if low == high => return low,
            (false, false) => SPackLlB32B16,
            (false, true) => SPackLhB32B16,
            (true, false) => SPackHlB32B16,
            (true, true) => SPackHhB32B16,
        };
        let is_trivial = |word: Word| word.is_undef() || word == Word::ZERO;
        let is_constant = low.as_const().is_some() && high.as_const().is_some();
        if !(is_trivial(low) || is_trivial(high) || is_constant) {
            if low.is_scalar() && high.is_scalar() {
                if self.target.has(scalar) {
                    return self.salu(scalar, [low, high]);
                }
            } else if low_is_up && !high_is_up {
                return self.valu(VAlignbitB32, [high, low, Word::Const(16)]);
            } else if let (Word::Const(bits), false) = (high, high_is_up || self.is_inline(high))
                && self.target.has_vop3_literal()
            {
                // `v_perm` would take two literals.
                return self.valu(VMadU32U16, [low, Word::Const(1), Word::Const(bits << 16)]);
            } else if self.packs_exactly() {
                // The selector of `v_perm` would take a move.
                let halves = [(low, low_is_up), (high, high_is_up)];
                return self.valu(VPackB32F16, halves.map(|(word, high)| Src { high, ..word.into() }));
            } else if self.target.has(VPermB32) && !self.lacks_bus_for_selector([low, high]) {
                let selector =
                    0x0504_0100 + 0x0202 * u32::from(low_is_up) + 0x0202_0000 * u32::from(high_is_up);
                return self.valu(VPermB32, [high, low, Word::Const(selector)]);
            }
        }
        let [low, high] = [(low, low_is_up), (high, high_is_up)]
            .map(|(word, is_up)| if is_up { self.high_half(word) } else { word });
        self.join_fields(16, [low, high])
    }

    /// Whether `v_pack_b32_f16` is of use and keeps all bits. In other modes it flushes denormals or quiets NaNs.
    fn packs_exactly(&self) -> bool {
        let attributes = &self.ir.attributes;
        self.target.generation() == Generation::Gfx9
            && attributes.float_mode.denormals_f16 == ir::DenormalMode::IEEE
            && !attributes.float_mode.ieee
    }

    /// Whether a shift takes fewer instructions than `v_perm` with the moves that its selector forces.
    fn lacks_bus_for_selector(&self, words: [Word; 2]) -> bool {
        let is_taken = |word: Word| word.is_scalar() && !self.is_inline(word);

        let has_shorter_form = words[0].as_const().is_some() && self.target.has(VLshlOrB32);
        has_shorter_form && self.target.has_vop3_literal() && is_taken(words[0])
            || words.iter().all(|&word| word.is_scalar())
    }

    /// The low `width` bits of the first word, below the second.
    fn join_fields(&mut self, width: u32, [low, high]: [Word; 2]) -> Word {
        let low = if low.is_undef() { Word::ZERO } else { self.field(low, 0, width, false) };
        match high {
            _ if high.is_undef() => low,
            _ if low != Word::ZERO && !high.is_scalar() && self.target.has(VLshlOrB32) => {
                self.valu(VLshlOrB32, [high, Word::Const(width), low])
            }
            _ => {
                let high = self.int_op_by(Shl, high, width);
                self.int_op(Or, high, low)
            }
        }
    }
}

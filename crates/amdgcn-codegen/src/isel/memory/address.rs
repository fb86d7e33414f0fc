//! Takes an address apart into what an instruction can add by itself.

use amdgcn_ir::{self as ir, AddressSpace, BinaryOp, ConvertOp, Flags, Op, Type};

use crate::isel::selector::Selector;
use crate::isel::word::{Pair, Word, all_scalar};

/// `base + index + offset`, where the 32-bit `index` is unsigned.
#[derive(Clone, Copy)]
pub(super) struct WideAddress {
    pub base: Pair,
    pub index: Option<Word>,
    pub offset: i64,
}

impl Selector<'_> {
    /// The operands of a sum. An `or` of operands that share no bit is one.
    fn summands(&self, value: ir::Value) -> Option<[ir::Value; 2]> {
        match self.ir.def_op(value)? {
            (Op::Binary(BinaryOp::Add), &[a, b]) => Some([a, b]),
            (Op::Binary(BinaryOp::Or), &[a, b]) if self.flags_of(value).contains(Flags::DISJOINT) => {
                Some([a, b])
            }
            _ => None,
        }
    }

    /// A value and a constant whose sum `value` is.
    fn plus_constant(&self, value: ir::Value) -> Option<(ir::Value, i64)> {
        let (base, offset) = self.constant_last(self.summands(value)?)?;
        Some((base, self.ir.ty(value).sign_extend(self.ir.as_const(offset)?)))
    }

    /// A 32-bit address as a word and a constant of at most `limit`.
    ///
    /// The hardware's sum does not wrap. `may_wrap` is for where that makes no difference.
    pub(super) fn narrow_address(&self, address: ir::Value, limit: u32, may_wrap: bool) -> (Word, u32) {
        if let Some(bits) = self.word(address).as_const() {
            // Neighbours share the part that does not fit.
            let low_bits = (u64::from(limit) + 1).ilog2();
            let offset = bits & ((1u64 << low_bits) - 1) as u32;
            return if bits <= limit { (Word::ZERO, bits) } else { (Word::Const(bits - offset), offset) };
        }
        let is_safe = |base| {
            may_wrap
                || self.flags_of(address).intersects(Flags::NO_UNSIGNED_WRAP | Flags::DISJOINT)
                || self.ir.unsigned_bits(base) < 32
        };
        match self.plus_constant(address) {
            Some((base, offset)) if (0..=i64::from(limit)).contains(&offset) && is_safe(base) => {
                (self.word(base), offset as u32)
            }
            _ => (self.word(address), 0),
        }
    }

    /// A 64-bit address, or a 32-bit constant one, with an offset within `offsets`. An index is split
    /// off only from a scalar base, and only if `takes_index` says that the instruction can add it.
    pub(super) fn wide_address(
        &self,
        address: ir::Value,
        space: AddressSpace,
        offsets: std::ops::RangeInclusive<i64>,
        takes_index: impl Fn(Word, i64) -> bool,
    ) -> WideAddress {
        if space == AddressSpace::Constant32 {
            let stays_inside = self.flags_of(address).contains(Flags::IN_BOUNDS);
            let (low, offset) = self.narrow_address(address, (*offsets.end()).max(0) as u32, stays_inside);
            let base = [low, Word::Const(self.ir.attributes.address_high_bits)];
            return WideAddress { base, index: None, offset: offset.into() };
        }
        let (base, offset) = self
            .plus_constant(address)
            .filter(|(_, offset)| offsets.contains(offset))
            .unwrap_or((address, 0));
        let indexed =
            self.summands(base).into_iter().flat_map(|[a, b]| [(a, b), (b, a)]).find_map(|(base, index)| {
                let (base, index) = (self.pair(base), self.zero_extended_word(index)?);
                (all_scalar(&base) && takes_index(index, offset)).then_some(WideAddress {
                    base,
                    index: Some(index),
                    offset,
                })
            });
        indexed.unwrap_or(WideAddress { base: self.pair(base), index: None, offset })
    }

    fn zero_extended_word(&self, value: ir::Value) -> Option<Word> {
        let is_extension = matches!(self.ir.def_op(value), Some((Op::Convert(ConvertOp::ZExt), _)));
        debug_assert_eq!(self.ir.ty(value), Type::I64);
        let [low, high] = self.pair(value);
        (is_extension || high == Word::ZERO || self.ir.unsigned_bits(value) <= 32).then_some(low)
    }
}

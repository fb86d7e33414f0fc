//! Loads, stores and atomics.

mod address;
mod buffer;
mod order;
mod pointer;
mod scalar;
mod variable;

use amdgcn_ir::{self as ir, Type};
use amdgcn_isa::{Access, Atomic, MemOp};

use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::Operand;

/// The access for one value of 8 or 16 bits. A load extends it with zeros.
fn narrow_access(ty: Type) -> Option<Access> {
    match ty.bits() {
        8 => Some(Access::U8),
        16 => Some(Access::U16),
        _ => None,
    }
}

/// The access for `count` values of type `ty`.
fn access_of(ty: Type, count: usize) -> Access {
    narrow_access(ty).or(Access::of_dwords(count as u8)).unwrap_or(Access::B32)
}

/// Whether an atomic has no form without a result.
fn always_returns(op: MemOp, is_lds: bool) -> bool {
    match op.atomic() {
        Some(Atomic::Swap) => is_lds,
        Some(Atomic::SubClamp | Atomic::SubCond | Atomic::OrderedAdd) => !is_lds,
        _ => false,
    }
}

/// Cuts `range` into pieces, each as long as `longest` allows for its start and what is left.
fn pieces(
    mut range: std::ops::Range<usize>,
    longest: impl Fn(usize, usize) -> usize,
) -> smallvec::SmallVec<[std::ops::Range<usize>; 4]> {
    let mut pieces = smallvec::SmallVec::new();
    while !range.is_empty() {
        let end = range.start + longest(range.start, range.len());
        pieces.push(range.start..end);
        range.start = end;
    }
    pieces
}

impl Selector<'_> {
    /// From the first to the last result that something uses.
    fn used_range(&self, results: ir::Values) -> std::ops::Range<usize> {
        let is_used = |index: &usize| self.is_used(results.at(*index));
        let first = (0..results.len()).find(is_used).unwrap_or(0);
        first..(0..results.len()).rfind(is_used).map_or(first, |last| last + 1)
    }

    /// Makes the registers of `loaded` the locations of the results from `first` on.
    fn define_loaded(&mut self, results: ir::Values, first: usize, loaded: Operand) {
        for (index, result) in results.skip(first).take(loaded.width()).enumerate() {
            self.define(result, self.out.values.of(&loaded)[index]);
        }
    }

    fn define_old_value(&mut self, result: ir::Value, old: Operand) {
        match self.ir.ty(result).bits() {
            64 => self.define_pair(result, self.split(old)),
            _ => self.define(result, self.out.values.of(&old)[0]),
        }
    }

    /// The words of values that may have 64 bits.
    fn data_words(&self, values: &[ir::Value]) -> smallvec::SmallVec<[Word; 16]> {
        match values.first() {
            Some(&first) if self.ir.ty(first).bits() == 64 => {
                values.iter().flat_map(|&value| self.pair(value)).collect()
            }
            _ => self.words(values),
        }
    }
}

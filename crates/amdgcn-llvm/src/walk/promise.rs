//! The attributes and metadata that bound an argument, a loaded value or a call's result.

use amdgcn_ir::{Promise, Type, Value};
use smallvec::SmallVec;

use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Opcode, RESULT};

type Promises = SmallVec<[Promise; 2]>;

const NON_NULL: Promise = Promise::Range { first: 1, last: u64::MAX };

fn range([first, end]: [u64; 2]) -> Promise {
    Promise::Range { first, last: end.wrapping_sub(1) }
}

impl<'m> Walker<'_, 'm> {
    /// `values` are the lanes of the parameter at `position`, each of `lane_bits` bits or a part of one.
    pub(super) fn note_param_promises(&mut self, position: u32, values: &[Value], lane_bits: u32) {
        let (source, kinds) = (self.source.function, &self.shared.kinds);
        let number = |kind| source.attribute(position, kind);
        let promises = [
            source.range_attribute(position, kinds.promises.range).map(range),
            number(kinds.promises.non_null).map(|_| NON_NULL),
            number(kinds.align).map(Promise::Aligned),
            number(kinds.promises.no_class).map(|mask| Promise::NotOfClass(mask as u16)),
            number(kinds.sign_extend).map(|_| Promise::SignExtended),
            number(kinds.zero_extend).map(|_| Promise::ZeroExtended),
        ];
        self.note_promises(values, lane_bits, promises.into_iter().flatten().collect());
    }

    /// For an instruction that has just been translated. Values below `first_new` were there before.
    pub(super) fn note_result_promises(&mut self, inst: Node<'m>, opcode: Opcode, first_new: usize) {
        let (kinds, mut promises) = (&self.shared.kinds, Promises::new());
        if matches!(opcode, Opcode::LLVMLoad | Opcode::LLVMCall) && inst.llvm.has_metadata() {
            let [bounds, non_null, align, no_class] = kinds.promises.metadata.map(|kind| {
                let operands = inst.llvm.metadata(kind)?.node_operands();
                operands.iter().take(2).map(|&operand| operand?.constant_bits()).collect::<Option<Vec<u64>>>()
            });
            let first = |numbers: Option<Vec<u64>>| numbers?.first().copied();
            promises.extend(bounds.and_then(|bounds| bounds.try_into().ok()).map(range));
            promises.extend(non_null.map(|_| NON_NULL));
            promises.extend(first(align).map(Promise::Aligned));
            promises.extend(first(no_class).map(|mask| Promise::NotOfClass(mask as u16)));
        }
        if opcode == Opcode::LLVMCall {
            promises.extend(inst.llvm.range_attribute(RESULT, kinds.promises.range).map(range));
            let no_class = inst.llvm.call_attribute(RESULT, kinds.promises.no_class);
            promises.extend(no_class.map(|mask| Promise::NotOfClass(mask as u16)));
        }
        if !promises.is_empty()
            && let (Ok(info), Ok(bits)) = (self.type_info(inst.ty()), self.bits(inst))
            && self.parts(bits).iter().all(|part| part.index() >= first_new)
        {
            let parts = self.parts(bits).to_vec();
            self.note_promises(&parts, info.lane_bits, promises);
        }
    }

    fn note_promises(&mut self, values: &[Value], lane_bits: u32, promises: Promises) {
        let function = &mut *self.build.function;
        let are_all = |bits| values.iter().all(|&value| function.ty(value).bits() == bits);
        let (are_lanes, are_dwords) = (are_all(lane_bits), lane_bits == 64 && are_all(32));
        for promise in promises {
            for (index, &value) in values.iter().enumerate() {
                let own = match promise {
                    Promise::Range { first, last } if are_lanes => {
                        let mask = function.ty(value).mask();
                        Some(Promise::Range { first: first & mask, last: last & mask })
                    }
                    Promise::NotOfClass(_) if !function.ty(value).is_float() => None,
                    _ if are_lanes => Some(promise),
                    _ if are_dwords => for_dwords(promise)[index % 2],
                    _ => None,
                };
                function.promises.extend(own.map(|own| (value, own)));
            }
        }
    }
}

/// Promises for the low and the high dword of a 64-bit value that together keep one for the whole.
fn for_dwords(promise: Promise) -> [Option<Promise>; 2] {
    let mask = Type::I32.mask();
    let range = |first, last| Some(Promise::Range { first, last });
    match promise {
        Promise::Range { first, last } => {
            let first = if first > last { 0 } else { first };
            let whole_blocks =
                (first.div_ceil(1 << 32), (last >> 32).checked_sub(u64::from(last & mask != mask)));
            match whole_blocks {
                (lowest, Some(highest)) if lowest <= highest => [None, range(lowest, highest)],
                _ => [range(first & mask, last.min(first | mask) & mask), range(first >> 32, first >> 32)],
            }
        }
        Promise::Aligned(align) => [Some(Promise::Aligned(align.min(1 << 32))), None],
        _ => [None; 2],
    }
}

//! Which lanes of each value a function depends on.
//!
//! Nothing is needed until an effect, a branch or a return needs it, so lanes that only go round a loop stay
//! unused. A lane that is not needed may become poison; an instruction to which that matters needs all.

use amdgcn_image::rewrite::Usage;
use inkwell::attributes::Attribute;
use rustc_hash::FxHashMap;

use super::callee::callee;
use super::found::Found;
use super::lane::{rounds_to_half, shuffled_from, slots};
use crate::ffi::{FUNCTION, Opcode, Val, ValueKind};

/// The intrinsics that compute each lane from the same lane of their operands.
const LANEWISE: &str = "abs canonicalize ceil copysign cos exp exp2 fabs floor fma fmuladd log log2 maximum \
    maxnum minimum minnum nearbyint pow rint round roundeven sin smax smin sqrt trunc umax umin";

/// Sets of slots. A value that has none is needed whole if any bit is set.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Need {
    /// All that are used.
    any: u64,
    /// Those that are used otherwise than by rounding them to halves.
    whole: u64,
}

impl Need {
    const ALL: Self = Self::whole(u64::MAX);

    const fn whole(slots: u64) -> Self {
        Self { any: slots, whole: slots }
    }
}

pub(super) struct Demand<'m> {
    needs: FxHashMap<Val<'m>, Need>,
    /// Instructions whose need has grown since their operands heard of it.
    pending: Vec<Val<'m>>,
}

impl<'m> Demand<'m> {
    pub fn new(function: Val<'m>, found: &[Found<'m>]) -> Self {
        let images: FxHashMap<_, _> = found.iter().map(|found| (found.call, found)).collect();
        let kinds = ["speculatable", "noundef"].map(Attribute::get_named_enum_kind_id);
        let mut demand = Self { needs: FxHashMap::default(), pending: Vec::new() };
        for inst in function.blocks().flat_map(|block| block.instructions()) {
            match images.get(&inst) {
                Some(image) if image.described.desc.has_side_effects() => {
                    demand.needs.insert(inst, Need::ALL);
                    demand.need_arguments(image);
                }
                None if !is_harmless(inst, kinds) => demand.need_operands(inst),
                _ => {}
            }
        }
        while let Some(inst) = demand.pending.pop() {
            let need = demand.needs[&inst];
            match images.get(&inst) {
                Some(image) if image.is_needed(need) => demand.need_arguments(image),
                Some(_) => {}
                None => demand.pass_on(inst, need),
            }
        }
        demand
    }

    pub fn usage(&self, value: Val<'m>, slot: u32) -> Usage {
        let need = self.needs.get(&value).copied().unwrap_or_default();
        match (has(need.any, slot), has(need.whole, slot)) {
            (_, true) => Usage::Whole,
            (true, false) => Usage::AsHalf,
            (false, false) => Usage::Unused,
        }
    }

    fn add(&mut self, value: Val<'m>, more: Need) {
        if more.any != 0 && value.kind() == ValueKind::LLVMInstructionValueKind {
            let need = self.needs.entry(value).or_default();
            let grown = Need { any: need.any | more.any, whole: need.whole | more.whole };
            if std::mem::replace(need, grown) != grown {
                self.pending.push(value);
            }
        }
    }

    fn need_operands(&mut self, inst: Val<'m>) {
        (0..inst.operand_count()).for_each(|index| self.add(inst.operand(index), Need::ALL));
    }

    fn need_arguments(&mut self, image: &Found<'m>) {
        let desc = image.described.desc;
        for index in 0..image.call.argument_count() {
            let is_stored = desc.base.is_store() && index == 0;
            let need = if is_stored { Need::whole((1 << desc.data_range().len()) - 1) } else { Need::ALL };
            self.add(image.call.operand(index), need);
        }
    }

    /// Tells the operands of an instruction what is needed of it.
    fn pass_on(&mut self, inst: Val<'m>, need: Need) {
        let Some(count) = slots(inst.ty()) else { return self.need_operands(inst) };
        let needed = (0..count).filter(|&slot| has(need.any, slot));
        if shuffled_from(inst, 0).is_some() {
            for slot in needed {
                if let Some((operand, from)) = shuffled_from(inst, slot).flatten() {
                    let whole = u64::from(has(need.whole, slot)) << from;
                    self.add(inst.operand(operand), Need { any: 1 << from, whole });
                }
            }
        } else if rounds_to_half(inst) {
            self.add(inst.operand(0), Need { any: need.any, whole: 0 });
        } else if is_lanewise(inst) {
            for operand in (0..inst.operand_count()).map(|index| inst.operand(index)) {
                let need = slots(operand.ty())
                    .map_or(Need::ALL, |from| Need::whole(overlap(needed.clone(), count, from)));
                self.add(operand, need);
            }
        } else {
            self.need_operands(inst);
        }
    }
}

impl Found<'_> {
    /// Whether any slot is needed that the operation writes.
    fn is_needed(&self, need: Need) -> bool {
        (0..self.described.desc.result_count())
            .filter_map(|result| self.slot(result))
            .any(|slot| has(need.any, slot))
    }
}

fn has(slots: u64, slot: u32) -> bool {
    slots.checked_shr(slot).is_some_and(|rest| rest & 1 == 1)
}

/// When a value is cut into `from` equal parts and into `count`, those of the first cut that share bits
/// with the `needed` ones of the second.
fn overlap(needed: impl Iterator<Item = u32>, count: u32, from: u32) -> u64 {
    let parts = needed.flat_map(|slot| slot * from / count..((slot + 1) * from).div_ceil(count));
    parts.fold(0, |set, part| set | 1 << part)
}

/// Whether each part of the result depends only on the same part of each operand.
fn is_lanewise(inst: Val<'_>) -> bool {
    match callee(inst) {
        Some(callee) => {
            let name = callee.name();
            let stem = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
            LANEWISE.split_whitespace().any(|known| Some(known) == stem)
        }
        None => is_arithmetic(inst.opcode()),
    }
}

/// Whether an instruction does nothing but give a result, even with poison for operands.
fn is_harmless(inst: Val<'_>, [speculatable, no_undef]: [u32; 2]) -> bool {
    use Opcode::*;
    match callee(inst) {
        Some(callee) => {
            let refuses_poison =
                |at| callee.has_attribute(at, no_undef) || inst.call_attribute(at, no_undef).is_some();
            callee.has_attribute(FUNCTION, speculatable) && !(0..=inst.argument_count()).any(refuses_poison)
        }
        None => {
            let opcode = inst.opcode();
            is_arithmetic(opcode)
                || matches!(opcode, LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector)
                || matches!(opcode, LLVMExtractValue | LLVMInsertValue | LLVMGetElementPtr)
        }
    }
}

/// Integer division is left out: a poison divisor is undefined behaviour.
fn is_arithmetic(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, LLVMFNeg | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMFCmp | LLVMICmp)
        || matches!(
            opcode,
            LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMLShr | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor
        )
        || matches!(opcode, LLVMTrunc | LLVMZExt | LLVMSExt | LLVMFPTrunc | LLVMFPExt | LLVMBitCast)
        || matches!(opcode, LLVMFPToUI | LLVMFPToSI | LLVMUIToFP | LLVMSIToFP)
        || matches!(opcode, LLVMSelect | LLVMPHI | LLVMFreeze)
}

//! What a kernel gets from the runtime: its arguments, its ids and pointers, and the trap handler.
//!
//! The arguments that the code reads are loaded when it starts, in as few scalar loads as cover them
//! (LLVM's `AMDGPULowerKernelArguments`, and the merging that follows it).

use std::collections::BTreeMap;
use std::ops::Range;

use amdgcn_ir::{self as ir, Os, SystemValue, Type};
use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Generation, Mods, Reg, RegRange};

use super::selector::Selector;
use super::word::{Pair, Word};
use crate::abi::{HIDDEN_LDS_APERTURE, HIDDEN_PRIVATE_APERTURE, Home, Preload};
use crate::mir::{Inst, Motion, RegFile};

/// The immediates of `s_trap` that the HSA runtime's handler knows.
const TRAP_ABORT: u16 = 2;
const TRAP_DEBUG: u16 = 3;

/// The bits of each id in a packed `v0`.
const WORKITEM_ID_BITS: u32 = 10;

/// Covers the sorted dwords with loads of 1, 2, 4, 8 or 16 that end by `end`. Half of each at least is wanted.
fn cover(mut wanted: &[u32], end: u32) -> Vec<Range<u32>> {
    let mut loads = Vec::new();
    while let Some(&first) = wanted.first() {
        let covered = |size: u32| wanted.partition_point(|&dword| dword < first + size);
        let pays = |&size: &u32| {
            size <= end && covered(size) > covered(size / 2) && 2 * covered(size) >= size as usize
        };
        let size = [16, 8, 4, 2].into_iter().find(pays).unwrap_or(1);
        let start = if size > 1 { first.min(end - size) } else { first };
        loads.push(start..start + size);
        wanted = &wanted[wanted.partition_point(|&dword| dword < start + size).max(1)..];
    }
    loads
}

impl Selector<'_> {
    pub(super) fn load_kernel_arguments(&mut self) {
        let (function, abi) = (self.ir, self.abi);
        let (Some(segment), Some(address)) = (abi.kernarg, self.preloaded(Preload::KernargSegment)) else {
            return;
        };
        let bytes = |value: ir::Value| function.ty(value).bits().div_ceil(8);
        let mut lanes = Vec::new();
        for (param, &home) in function.params.iter().zip(&abi.inputs.params) {
            let Home::Kernarg(start) = home else { continue };
            let placed =
                param.values.iter().zip(0..).map(|(&value, lane)| (value, start + lane * bytes(value)));
            lanes.extend(placed.filter(|&(value, _)| self.is_used(value)));
        }
        let mut wanted: Vec<u32> =
            lanes.iter().flat_map(|&(value, at)| at / 4..(at + bytes(value)).div_ceil(4)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut dwords = BTreeMap::new();
        for load in cover(&wanted, wanted.last().map_or(0, |last| last + 1).max(segment.bytes / 4)) {
            let loaded = self.load_dwords(address, 4 * load.start, load.len());
            dwords.extend(load.zip(self.out.values.of(&loaded).iter().map(|&value| Word::Reg(value))));
        }
        for (value, at) in lanes {
            match function.ty(value) {
                ty if ty.bits() == 64 => {
                    let pair = [at, at + 4].map(|at| self.bytes_at(&dwords, at, 4));
                    self.define_pair(value, pair);
                }
                ty if ty.bits() == 16 && at % 4 == 2 => self.define_high_half(value, dwords[&(at / 4)]),
                Type::I1 => {
                    let byte = self.bytes_at(&dwords, at, 1);
                    let mask = self.low_bit(byte);
                    self.define_mask(value, mask);
                }
                _ => {
                    let word = self.bytes_at(&dwords, at, bytes(value));
                    self.define(value, word);
                }
            }
        }
    }

    /// A word that starts with `count` bytes from byte `at` on. Only a packed struct has them in two dwords.
    fn bytes_at(&mut self, dwords: &BTreeMap<u32, Word>, at: u32, count: u32) -> Word {
        let (first, skipped) = (dwords[&(at / 4)], 8 * (at % 4));
        let low = if skipped == 0 { first } else { self.salu(SLshrB32, [first, Word::Const(skipped)]) };
        if at % 4 + count <= 4 {
            return low;
        }
        let high = self.salu(SLshlB32, [dwords[&(at / 4 + 1)], Word::Const(32 - skipped)]);
        self.salu(SOrB32, [low, high])
    }

    /// A value that the ABI provides; `None` if it does not for this function.
    pub(super) fn abi_value(&mut self, value: SystemValue) -> Option<Pair> {
        let word = match value {
            SystemValue::KernargSegment => return self.preloaded(Preload::KernargSegment),
            SystemValue::DispatchPacket => return self.preloaded(Preload::DispatchPacket),
            SystemValue::Queue => return self.preloaded(Preload::Queue),
            SystemValue::DispatchId => return self.preloaded(Preload::DispatchId),
            SystemValue::ImplicitBuffer => return self.preloaded(Preload::ImplicitBuffer),
            SystemValue::HiddenArguments => {
                let (segment, offset) = (self.preloaded(Preload::KernargSegment)?, self.abi.kernarg?.hidden?);
                return Some(self.wide_add(segment, Word::pair(offset.into())));
            }
            SystemValue::StaticLdsSize => Word::Const(self.abi.lds.bytes),
            SystemValue::WorkgroupId(axis) => self.workgroup_id(axis)?,
            SystemValue::WorkitemId(axis) if self.abi.inputs.workitem_ids > 0 => self.workitem_id(axis),
            SystemValue::LdsAperture => self.aperture(Reg::SHARED_BASE, HIDDEN_LDS_APERTURE)?,
            SystemValue::PrivateAperture => self.aperture(Reg::PRIVATE_BASE, HIDDEN_PRIVATE_APERTURE)?,
            _ => return None,
        };
        Some([word, Word::ZERO])
    }

    pub(super) fn lacks_abi_value(&self, inst: ir::Inst, value: SystemValue) -> ir::Error {
        let cause = match value {
            SystemValue::LdsAperture | SystemValue::PrivateAperture => {
                return self.unsupported(inst, "a flat pointer to LDS or private memory");
            }
            SystemValue::WorkgroupId(_) | SystemValue::WorkitemId(_) => {
                "a shader gets its workgroup and work-item ids as arguments, not from this intrinsic"
            }
            SystemValue::ImplicitBuffer => {
                "only a shader for the triple amdgcn-mesa-mesa3d has an implicit buffer"
            }
            _ => "only a kernel (`amdgpu_kernel`) gets this value from the runtime",
        };
        ir::Error::at(self.ir.location(inst), cause)
    }

    fn preloaded(&self, value: Preload) -> Option<Pair> {
        let first = self.abi.inputs.sgpr_of(value)?;
        Some([first, first + 1].map(|register| self.input(RegFile::Sgpr, register)))
    }

    fn workgroup_id(&mut self, axis: u8) -> Option<Word> {
        let inputs = &self.abi.inputs;
        if self.target.generation() < Generation::Gfx12 {
            return Some(self.input(RegFile::Sgpr, inputs.sgpr_of(Preload::WorkgroupId(axis))?));
        }
        inputs.workgroup_ids[usize::from(axis)].then(|| {
            let word = self.salu(SMovB32, [RegRange::from(Reg::ttmp(if axis == 0 { 9 } else { 7 }))]);
            // `ttmp7` holds y and z, and z is zero unless it was asked for.
            if axis == 0 || !inputs.workgroup_ids[2] {
                word
            } else {
                self.field(word, 16 * u32::from(axis - 1), 16, false)
            }
        })
    }

    /// The hardware leaves the fields of the axes that were not asked for zero.
    fn workitem_id(&mut self, axis: u8) -> Word {
        match self.abi.inputs.workitem_ids {
            axes if axis >= axes => self.vgpr(Word::ZERO).into(),
            2.. if self.target.packs_workitem_ids() => self.field(
                self.input(RegFile::Vgpr, 0),
                WORKITEM_ID_BITS * u32::from(axis),
                WORKITEM_ID_BITS,
                false,
            ),
            _ => self.input(RegFile::Vgpr, axis.into()),
        }
    }

    /// The high dword of a segment's flat addresses: from a register, or else from a hidden argument.
    fn aperture(&mut self, register: Reg, hidden: u32) -> Option<Word> {
        match self.target.generation() {
            Generation::Gfx6 => None,
            Generation::Gfx7 | Generation::Gfx8 => {
                let (segment, offset) = (self.preloaded(Preload::KernargSegment)?, self.abi.kernarg?.hidden?);
                Word::of(self.load_dwords(segment, offset + hidden, 1))
            }
            _ => Some(self.read_pair(SMovB64, &[RegRange::new(register, 2).into()])[1]),
        }
    }

    /// Only the HSA runtime has a trap handler. The wave ends even if that returns.
    pub(super) fn trap(&mut self) {
        let is_hsa = self.abi.os == Os::Hsa;
        let mut insts = Vec::new();
        if let Some(queue) =
            self.preloaded(Preload::Queue).filter(|_| self.target.generation() < Generation::Gfx9)
        {
            insts.push(Inst::machine(SMovB64, &[RegRange::sgprs(0, 2).into()], &[self.sgpr_tuple(&queue)]));
        }
        insts.extend(is_hsa.then(|| Inst::machine(STrap, &[], &[]).with_mods(Mods::Imm(TRAP_ABORT))));
        insts.push(Inst::machine(SEndpgm, &[], &[]));
        insts.into_iter().for_each(|inst| self.push(inst.with_motion(Motion::Barrier)));
    }

    pub(super) fn debug_trap(&mut self) {
        if self.abi.os == Os::Hsa {
            self.push(
                Inst::machine(STrap, &[], &[]).with_mods(Mods::Imm(TRAP_DEBUG)).with_motion(Motion::Barrier),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::cover;

    proptest! {
        #[test]
        fn loads_cover_what_is_wanted_within_the_segment(wanted in prop::collection::btree_set(0..60u32, 1..40), spare in 1..9u32) {
            let wanted: Vec<_> = wanted.into_iter().collect();
            let end = wanted[wanted.len() - 1] + spare;
            let loads = cover(&wanted, end);
            prop_assert!(wanted.iter().all(|dword| loads.iter().any(|load| load.contains(dword))));
            prop_assert!(loads.iter().all(|load| load.end <= end && load.len().is_power_of_two()));
            prop_assert!(loads.iter().map(ExactSizeIterator::len).sum::<usize>() <= 2 * wanted.len());
        }
    }
}

//! Image instructions: the registers of a [`Lowering`], as constraints for the allocator.

use amdgcn_image::{Dword, ImageDesc, Lowering};
use amdgcn_ir::{self as ir, CallingConvention};
use amdgcn_isa::{Features, ImageSrc, Mods, Opcode, SrcIndex};
use smallvec::SmallVec;

use super::selector::Selector;
use super::word::Word;
use crate::Error;
use crate::mir::{ExecMode, Inst, Motion, Operand};

impl Selector<'_> {
    pub(super) fn image(&mut self, source: ir::Inst, desc: ImageDesc) -> Result<(), Error> {
        let (operands, results) = (self.ir.operands(source), self.ir.results(source));
        let location = self.ir.location(source);
        let is_used = { results }.any(|result| self.is_used(result));
        let lowering =
            desc.lower(self.target, is_used).map_err(|error| Error::at(location, error.to_string()))?;
        if desc.is_empty_read() {
            return Ok(());
        }
        let mut inst = Inst::machine(Opcode::Image, &[], &[]).with_mods(Mods::Image(lowering.mods));
        inst.image_call = Some(location.0);
        let descriptors = [desc.resource_range(), desc.sampler_range()].map(|range| &operands[range]);
        self.add_descriptors(source, &mut inst, &descriptors)?;
        inst.srcs.push(self.incoming_data(&lowering, operands));
        for slot in lowering.slot_dwords() {
            inst.srcs.push(self.dword_tuple(slot, operands));
        }
        self.add_image_results(&mut inst, &lowering);
        let defs = inst.defs.clone();
        self.push_image(inst, desc, self.read_motion(source));
        self.define_image_results(&lowering, &defs, results);
        Ok(())
    }

    fn dword_tuple(&mut self, dwords: &[Dword], operands: &[ir::Value]) -> Operand {
        let operand = |index: u8| operands[usize::from(index)];
        let words = dwords.iter().map(|&dword| match dword {
            Dword::Whole(index) | Dword::Low(index) => self.word(operand(index)),
            Dword::Pair(low, high) => self.join_values(operand(low), operand(high)),
            Dword::Spare => Word::UNDEF,
        });
        let words: SmallVec<[Word; 12]> = words.collect();
        self.vgpr_tuple(&words)
    }

    /// The data of a store or an atomic, or what the result must hold beforehand.
    fn incoming_data(&mut self, lowering: &Lowering, operands: &[ir::Value]) -> Operand {
        if lowering.zeroed.is_empty() {
            return self.dword_tuple(&lowering.data, operands);
        }
        self.zeroed_result(lowering.result.len(), lowering.zeroed.start.into()..lowering.zeroed.end.into())
    }

    /// `count` registers of which `zeroed` hold zero, for a load to overwrite.
    pub(super) fn zeroed_result(&mut self, count: usize, zeroed: std::ops::Range<usize>) -> Operand {
        let words: SmallVec<[Word; 6]> =
            (0..count).map(|index| if zeroed.contains(&index) { Word::ZERO } else { Word::UNDEF }).collect();
        self.vgpr_tuple(&words)
    }

    fn add_image_results(&mut self, inst: &mut Inst, lowering: &Lowering) {
        if lowering.result.is_empty() {
            return;
        }
        let incoming = inst.src(ImageSrc::Data).width();
        inst.defs.push(self.fresh_vgprs(lowering.result.len().max(incoming)));
        if incoming > 0 {
            inst.tie(0, ImageSrc::Data);
        }
        for slot in lowering.updated_slots().map(|slot| ImageSrc::Address.index() + slot) {
            inst.tie(inst.defs.len(), slot);
            inst.defs.push(self.fresh_vgprs(inst.srcs[slot].width()));
            inst.early_clobber = true;
        }
    }

    fn push_image(&mut self, mut inst: Inst, desc: ImageDesc, read_motion: Motion) {
        let base = desc.base;
        let takes_derivatives = base.has_implicit_derivatives()
            && self.ir.convention == CallingConvention::Pixel
            && !self.target.has_feature(Features::GFX90A);
        // A sample without a result may run with the exact mask, as any other may.
        if takes_derivatives && (self.exec_mode != ExecMode::Any || base.writes_memory()) {
            self.need_helpers(&[]);
        } else if takes_derivatives {
            inst.exec_mode = ExecMode::Wqm;
        }
        if base.writes_memory() {
            self.push(inst.with_exec_mode(ExecMode::Exact).with_motion(Motion::Store));
        } else if desc.cache.volatile {
            self.push(inst.with_motion(Motion::Store));
        } else if self.options.optimize {
            self.push_side_effect_free(inst.with_motion(read_motion));
        } else {
            self.push(inst);
        }
        if desc.cache.volatile {
            self.wait_for_memory();
        }
    }

    fn define_image_results(&mut self, lowering: &Lowering, defs: &[Operand], mut results: ir::Values) {
        let Some((first, updated)) = defs.split_first() else { return };
        for (index, &dword) in lowering.result.iter().enumerate() {
            let register = self.out.values.of(first)[index];
            for (half, lane) in dword.operands().enumerate() {
                match half {
                    0 => self.define(results.at(lane), register),
                    _ => self.define_high_half(results.at(lane), register.into()),
                }
            }
        }
        results.nth(lowering.result.len() - 1);
        for (tuple, result) in
            updated.iter().flat_map(|tuple| (0..3).map(move |axis| (tuple, axis))).zip(results)
        {
            self.define(result, self.out.values.of(tuple.0)[tuple.1]);
        }
    }
}

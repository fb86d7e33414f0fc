//! Loads by the scalar unit.

use amdgcn_ir::{self as ir, BufferAccess, MemoryAccess};
use amdgcn_isa::Generation::{Gfx6, Gfx7, Gfx8, Gfx9, Gfx12};
use amdgcn_isa::{Access, Cache, Mods, Opcode, SmemMods};

use super::{access_of, narrow_access, pieces};
use crate::Error;
use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::{Inst, Motion, Operand};

impl Selector<'_> {
    /// The largest offset of the first of `bytes` that leaves room for the rest.
    fn scalar_offset_limit(&self, bytes: usize) -> u32 {
        let limit = match self.target.generation() {
            Gfx6 => 0x3fc,
            Gfx12 => 0x7f_fffc,
            _ => 0xf_fffc,
        };
        limit + 4 - bytes as u32
    }

    fn adds_register_and_offset(&self) -> bool {
        self.target.generation() >= Gfx9
    }

    /// Whether the scalar unit can do this load.
    pub(super) fn suits_scalar_unit(&self, inst: ir::Inst, access: MemoryAccess) -> bool {
        let result = self.ir.result(inst);
        let ty = self.ir.ty(result);
        access.may_be_scalar()
            && !self.uniformity.is_divergent(result)
            && access.align() >= ty.bytes()
            && self.target.has(Opcode::SLoad(access_of(ty, 1)))
    }

    pub(super) fn scalar_load(&mut self, inst: ir::Inst, access: MemoryAccess) {
        let results = self.ir.results(inst);
        let ty = self.ir.ty(results.at(0));
        let offsets = 0..=i64::from(self.scalar_offset_limit(4 * results.len()));
        let takes_index = |index: Word, _| index.is_scalar() && self.adds_register_and_offset();
        let mut address = self.wide_address(self.ir.operands(inst)[0], access.space, offsets, takes_index);
        // The unit drops the low bits of the offset, not of the sum.
        if address.offset % i64::from(ty.bytes()) != 0 {
            address = self.wide_address(self.ir.operands(inst)[0], access.space, 0..=0, |_, _| false);
        }
        let may_split = address.index.is_none() && self.adds_register_and_offset();
        let srcs = may_split.then(|| self.windowed_address(address.base)).flatten().unwrap_or_else(|| {
            let base = self.scalar_address(address.base);
            [base, address.index.map_or(Operand::OFF, |index| self.sgpr(index).into())]
        });
        let has_triple = self.target.has(Opcode::SLoad(Access::B96));
        let longest = |first: usize, left: usize| match left.next_power_of_two() {
            _ if left == 3 && has_triple => 3,
            // Reading on is harmless within what the source loads, or within an aligned block.
            padded
                if first + padded <= results.len()
                    || access.at_offset(4 * first as u32).align() as usize >= 4 * padded =>
            {
                padded
            }
            padded => padded / 2,
        };
        for piece in pieces(self.used_range(results), longest) {
            let mods =
                SmemMods { offset: address.offset as i32 + 4 * piece.start as i32, cache: Cache::NONE };
            let op = Opcode::SLoad(access_of(ty, piece.len()));
            let loaded = self.push_scalar_load(op, piece.len(), srcs, mods);
            if !access.is_invariant() {
                self.edit_last(|load| load.motion = Motion::Load);
            }
            self.define_loaded(results, piece.start, loaded);
        }
    }

    fn push_scalar_load(&mut self, op: Opcode, dwords: usize, srcs: [Operand; 2], mods: SmemMods) -> Operand {
        let loaded = self.fresh_sgprs(dwords);
        let mut inst = Inst::machine(op, &[loaded], &srcs).with_mods(Mods::Smem(mods));
        // A replay may come after some of the result has arrived.
        inst.early_clobber = self.target.may_replay() && dwords > 1;
        self.push_side_effect_free(inst);
        loaded
    }

    /// Loads 1, 2, 4, 8 or 16 dwords that never change, from `offset` bytes past a scalar address.
    pub(in crate::isel) fn load_dwords(&mut self, address: [Word; 2], offset: u32, dwords: usize) -> Operand {
        let fits = offset <= self.scalar_offset_limit(4 * dwords);
        let index = if fits { Operand::OFF } else { self.sgpr(Word::Const(offset)).into() };
        let mods = SmemMods { offset: if fits { offset as i32 } else { 0 }, cache: Cache::NONE };
        let srcs = [self.sgpr_tuple(&address), index];
        self.push_scalar_load(Opcode::SLoad(access_of(ir::Type::I32, dwords)), dwords, srcs, mods)
    }

    /// `s.buffer.load`, which the vector unit does where the scalar one cannot.
    pub(in crate::isel) fn scalar_buffer_load(
        &mut self,
        inst: ir::Inst,
        cache_policy: u8,
    ) -> Result<(), Error> {
        let (operands, results) = (self.ir.operands(inst), self.ir.results(inst));
        let (descriptor, offset, ty) = (&operands[..4], operands[4], self.ir.ty(results.at(0)));
        let lacks_size =
            narrow_access(ty).is_some_and(|access| !self.target.has(Opcode::SBufferLoad(access)));
        if lacks_size || self.uniformity.is_divergent(results.at(0)) {
            self.out.info.has_vectorized_scalar_load = true;
            return self.invariant_buffer_load(
                inst,
                BufferAccess { cache_policy, ..BufferAccess::RAW },
                descriptor,
                offset,
            );
        }
        let range = self.used_range(results);
        let first_byte = 4 * range.start as u32;
        let limit = self.scalar_offset_limit(4 * results.len());
        let (index, mut offset) = match self.narrow_address(offset, limit, false) {
            (index, constant)
                if constant % ty.bytes() == 0 && (index == Word::ZERO || self.adds_register_and_offset()) =>
            {
                (index, constant)
            }
            _ => (self.word(offset), 0),
        };
        offset += first_byte;
        let index = match self.scalar(index) {
            Word::ZERO => Operand::OFF,
            index if self.adds_register_and_offset() => self.sgpr(index).into(),
            index => {
                let sum = self.int_add(index, Word::Const(std::mem::take(&mut offset)));
                self.sgpr(sum).into()
            }
        };
        // Dwords out of range read as zero, so one longer load will do.
        let has_triple = self.target.has(Opcode::SBufferLoad(Access::B96));
        let dwords = if range.len() == 3 && has_triple { 3 } else { range.len().next_power_of_two() };
        let srcs = [self.sgpr_tuple(&self.words(descriptor)), index];
        let mods = SmemMods { offset: offset as i32, cache: self.scalar_cache(cache_policy) };
        let loaded = self.push_scalar_load(Opcode::SBufferLoad(access_of(ty, dwords)), dwords, srcs, mods);
        self.define_loaded(results, range.start, loaded);
        Ok(())
    }

    fn scalar_cache(&self, policy: u8) -> Cache {
        Cache(match self.target.generation() {
            Gfx6 | Gfx7 => 0,
            Gfx8 | Gfx9 => policy & Cache::GLC.0,
            Gfx12 => policy & 0x1b,
            _ => policy & (Cache::GLC | Cache::DLC).0,
        })
    }
}

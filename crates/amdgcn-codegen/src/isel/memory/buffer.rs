//! Accesses through a buffer descriptor.

use amdgcn_ir::{self as ir, AtomicOp, BufferAccess, BufferFormat, BufferOperands};
use amdgcn_isa::Generation::{Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Access, BufferMods, BufferSrc, Cache, Features, MemOp, Mods, Opcode};
use smallvec::SmallVec;

use super::{access_of, always_returns, pieces};
use crate::Error;
use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::{ExecMode, Inst, Motion, Operand};

/// The operands of the address. A scalar load that the vector unit does has no index or scalar offset.
#[derive(Clone, Copy)]
struct Place<'a> {
    descriptor: &'a [ir::Value],
    index: Option<ir::Value>,
    offset: ir::Value,
    scalar_offset: Option<ir::Value>,
}

impl<'a> Place<'a> {
    fn new(operands: BufferOperands<'a>, access: BufferAccess) -> Self {
        let BufferOperands { descriptor, index, offset, scalar_offset, .. } = operands;
        Self {
            descriptor,
            index: access.indexed.then_some(index),
            offset,
            scalar_offset: Some(scalar_offset),
        }
    }
}

impl Selector<'_> {
    fn buffer_cache(&self, access: BufferAccess, op: MemOp) -> Cache {
        let generation = self.target.generation();
        let known = match generation {
            Gfx12 => 0x1f,
            // On GFX10 `dlc` can hang a store or an atomic.
            Gfx10 if !op.is_load() => 0b011,
            Gfx10 | Gfx11 => 0b111,
            _ if self.target.has_feature(Features::GFX90A) => 0b1_0011,
            _ => 0b011,
        };
        let returns = u8::from(op.atomic().is_some());
        let volatile = if access.volatile { self.volatile_cache(op) } else { Cache::NONE };
        Cache(access.cache_policy & known & !returns) | volatile
    }

    /// The instruction with its address, `extra` bytes on, but without data or result.
    fn buffer_inst(
        &mut self,
        source: ir::Inst,
        op: MemOp,
        access: BufferAccess,
        place: Place,
        extra: u32,
    ) -> Result<Inst, Error> {
        let (opcode, format) = match access.format {
            BufferFormat::Typed(format) => (Opcode::TBuffer(op), format),
            _ => (Opcode::Buffer(op), 0),
        };
        self.require(source, opcode, "this buffer access")?;
        let mut inst = Inst::machine(opcode, &[], &[]);
        self.add_descriptors(source, &mut inst, &[place.descriptor])?;
        let limit = if self.target.generation() >= Gfx12 { 0x7f_ffff } else { 0xfff };
        // Before GFX9 the sum of the two offsets does not wrap in a swizzled buffer.
        let is_swizzled = access.cache_policy & BufferAccess::swizzle_bit(self.target) != 0;
        let may_wrap = !is_swizzled || self.target.generation() >= Gfx9;
        let (offset, constant) = self.narrow_address(place.offset, limit - extra, may_wrap);
        let offen = offset != Word::ZERO && !offset.is_undef();
        let index = place.index.map(|index| self.word(index));
        let address: SmallVec<[Word; 2]> = index.into_iter().chain(offen.then_some(offset)).collect();
        inst.srcs.push(self.vgpr_tuple(&address));
        match place.scalar_offset.map(|value| (value, self.word(value))) {
            Some((_, word)) if self.is_inline(word) && self.target.generation() < Gfx12 => {
                inst.srcs.push(word.into())
            }
            Some((value, word)) if word != Word::ZERO => {
                self.add_scalar_source(source, &mut inst, &[value])?
            }
            _ => inst.srcs.push(crate::scratch::no_scalar_offset(self.target)),
        }
        let cache = self.buffer_cache(access, op);
        let (idxen, tfe) = (index.is_some(), access.status);
        let mods = BufferMods { offset: constant + extra, offen, idxen, addr64: false, tfe, cache, format };
        Ok(inst.with_mods(Mods::Buffer(mods)))
    }

    /// The most dwords, up to `wanted`, that one vector instruction moves.
    pub(super) fn vector_dwords(&self, wanted: usize) -> usize {
        if wanted == 3 && !self.target.has(Opcode::Buffer(MemOp::Load(Access::B96))) {
            2
        } else {
            wanted.min(4)
        }
    }

    pub(in crate::isel) fn buffer_load(&mut self, inst: ir::Inst, access: BufferAccess) -> Result<(), Error> {
        let place = Place::new(BufferOperands::new(self.ir.operands(inst)), access);
        if access.format == BufferFormat::Untyped && !access.status {
            return self.untyped_load(inst, access, place, self.read_motion(inst));
        }
        let results = self.ir.results(inst);
        let (ty, all) = (self.ir.ty(results.at(0)), results.len() - usize::from(access.status));
        let count = if access.status || access.volatile { all } else { self.used_range(results).end };
        let size = self.buffer_size(access, ty, count);
        if access.status
            && (self.target.has_feature(Features::GFX90A) || matches!(access.format, BufferFormat::Typed(_)))
        {
            return Err(self.unsupported(inst, "a status word on this buffer load"));
        }
        let mut load = self.buffer_inst(inst, MemOp::Load(size), access, place, 0)?;
        let dwords = usize::from(size.dwords(self.target));
        let loaded = self.fresh_vgprs(dwords + usize::from(access.status));
        load.defs.push(loaded);
        if access.status {
            let first = if self.target.prt_strict_null() { 0 } else { dwords };
            load.srcs.push(self.zeroed_result(dwords + 1, first..dwords + 1));
            load.tie(0, BufferSrc::Data);
            self.define(results.at(all), self.out.values.of(&loaded)[dwords]);
        }
        self.push_buffer_load(load, access, self.read_motion(inst));
        let per_register = count.div_ceil(dwords);
        for (index, result) in results.take(count).enumerate() {
            let register = self.out.values.of(&loaded)[index / per_register];
            if index % per_register == 0 {
                self.define(result, register)
            } else {
                self.define_high_half(result, register.into())
            }
        }
        Ok(())
    }

    fn buffer_size(&self, access: BufferAccess, ty: ir::Type, count: usize) -> Access {
        match access.format {
            BufferFormat::Untyped => access_of(ty, count),
            _ => Access::of_channels(count as u8, ty.bits() == 16).unwrap_or(Access::FormatX),
        }
    }

    pub(super) fn invariant_buffer_load(
        &mut self,
        inst: ir::Inst,
        access: BufferAccess,
        descriptor: &[ir::Value],
        offset: ir::Value,
    ) -> Result<(), Error> {
        self.untyped_load(
            inst,
            access,
            Place { descriptor, index: None, offset, scalar_offset: None },
            Motion::Free,
        )
    }

    fn untyped_load(
        &mut self,
        inst: ir::Inst,
        access: BufferAccess,
        place: Place,
        motion: Motion,
    ) -> Result<(), Error> {
        let results = self.ir.results(inst);
        let mut range = if access.volatile { 0..results.len() } else { self.used_range(results) };
        // A swizzled buffer interleaves its elements, so only the last dwords can go.
        if !matches!(self.ir.op(inst), ir::Op::ScalarBufferLoad { .. }) {
            range.start = 0;
        }
        let longest = |_, left: usize| if left == 3 && self.vector_dwords(3) < 3 { 4 } else { left.min(4) };
        for piece in pieces(range, longest) {
            let size = access_of(self.ir.ty(results.at(0)), piece.len());
            let mut load =
                self.buffer_inst(inst, MemOp::Load(size), access, place, 4 * piece.start as u32)?;
            let loaded = self.fresh_vgprs(piece.len());
            load.defs.push(loaded);
            self.push_buffer_load(load, access, motion);
            self.define_loaded(results, piece.start, loaded);
        }
        Ok(())
    }

    fn push_buffer_load(&mut self, load: Inst, access: BufferAccess, motion: Motion) {
        if access.volatile {
            self.push(load.with_motion(Motion::Store));
            self.wait_for_memory();
        } else {
            self.push_side_effect_free(load.with_motion(motion));
        }
    }

    fn push_buffer_write(&mut self, inst: Inst, access: BufferAccess) {
        self.push(inst.with_exec_mode(ExecMode::Exact).with_motion(Motion::Store));
        if access.volatile {
            self.wait_for_memory();
        }
    }

    pub(in crate::isel) fn buffer_store(
        &mut self,
        inst: ir::Inst,
        access: BufferAccess,
    ) -> Result<(), Error> {
        let operands = BufferOperands::new(self.ir.operands(inst));
        let is_untyped = access.format == BufferFormat::Untyped;
        for piece in
            pieces(0..operands.data.len(), |_, left| if is_untyped { self.vector_dwords(left) } else { left })
        {
            let data = &operands.data[piece.clone()];
            let size = self.buffer_size(access, self.ir.ty(data[0]), data.len());
            let mut store = self.buffer_inst(
                inst,
                MemOp::Store(size),
                access,
                Place::new(operands, access),
                4 * piece.start as u32,
            )?;
            let words =
                data.chunks(data.len().div_ceil(size.dwords(self.target).into())).map(|lanes| match *lanes {
                    [low, high] => self.join_values(low, high),
                    _ => self.word(lanes[0]),
                });
            let words: SmallVec<[Word; 4]> = words.collect();
            store.srcs.push(self.vgpr_tuple(&words));
            self.push_buffer_write(store, access);
        }
        Ok(())
    }

    /// Drops the hints of GFX12 that an atomic with a result cannot have.
    fn returning(&self, access: BufferAccess) -> BufferAccess {
        const NON_TEMPORAL: u8 = 2;
        const CASCADE: u8 = 4;
        let is_system = access.volatile || Cache(access.cache_policy).contains(Cache::SCOPE_SYS);
        let dropped = match self.target.generation() {
            Gfx12 if is_system => CASCADE | NON_TEMPORAL,
            Gfx12 => CASCADE,
            _ => 0,
        };
        BufferAccess { cache_policy: access.cache_policy & !dropped, ..access }
    }

    pub(in crate::isel) fn buffer_atomic(
        &mut self,
        inst: ir::Inst,
        op: AtomicOp,
        access: BufferAccess,
    ) -> Result<(), Error> {
        let (operands, result) = (BufferOperands::new(self.ir.operands(inst)), self.ir.result(inst));
        let op = op.instruction(self.ir.ty(result)).ok_or_else(|| self.illegal(inst))?;
        let returns = self.is_used(result) || always_returns(op, false);
        let access = if returns { self.returning(access) } else { access };
        let mut atomic = self.buffer_inst(inst, op, access, Place::new(operands, access), 0)?;
        let data: Operand = self.vgpr_tuple(&self.data_words(operands.data));
        atomic.srcs.push(data);
        if returns {
            atomic.defs.push(self.fresh_vgprs(data.width()));
            atomic.tie(0, BufferSrc::Data);
            self.define_old_value(result, atomic.defs[0]);
        }
        self.push_buffer_write(atomic, access);
        Ok(())
    }
}

//! Vector accesses through a pointer: to global, flat, LDS and private memory.

use amdgcn_ir::{self as ir, AddressSpace, AtomicOp, MemoryAccess};
use amdgcn_isa::Generation::{Gfx6, Gfx7, Gfx8, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Access, BufferMods, Cache, DsMods, FlatMods, MemOp, Mods, Opcode};

use super::{access_of, always_returns, pieces};
use crate::isel::selector::Selector;
use crate::isel::word::{Word, all_scalar};
use crate::mir::{ExecMode, Inst, Motion, Operand};
use crate::{Error, scratch};

/// One instruction's share of an access.
struct Request<'a> {
    op: MemOp,
    access: MemoryAccess,
    address: ir::Value,
    /// Bytes beyond the address.
    extra: u32,
    data: &'a [Word],
    returns: bool,
}

/// The last dword of a descriptor that spans all memory, as GFX6 needs for a 64-bit address.
const ADDR64_DESCRIPTOR_FORMAT: u32 = 0xf000;

impl Selector<'_> {
    pub(in crate::isel) fn load(&mut self, inst: ir::Inst, access: MemoryAccess) -> Result<(), Error> {
        if self.suits_scalar_unit(inst, access) {
            self.scalar_load(inst, access);
            return Ok(());
        }
        self.out.info.has_vectorized_scalar_load |= access.space.is_constant();
        let (address, results) = (self.ir.operands(inst)[0], self.ir.results(inst));
        let range = if access.is_plain() { self.used_range(results) } else { 0..results.len() };
        self.before_access(access);
        for piece in pieces(range, |first, left| self.longest_piece(access, first, left)) {
            let op = MemOp::Load(access_of(self.ir.ty(results.at(0)), piece.len()));
            let extra = 4 * piece.start as u32;
            let load =
                self.memory_inst(inst, &Request { op, access, address, extra, data: &[], returns: true })?;
            self.define_loaded(results, piece.start, load.defs[0]);
            match access.is_plain() {
                true => self.push_side_effect_free(load.with_motion(if access.is_invariant() {
                    Motion::Free
                } else {
                    Motion::Load
                })),
                false => self.push(load.with_motion(Motion::Store)),
            }
        }
        self.after_access(access, true);
        Ok(())
    }

    pub(in crate::isel) fn store(&mut self, inst: ir::Inst, access: MemoryAccess) -> Result<(), Error> {
        let operands = self.ir.operands(inst);
        let (address, ty, words) = (operands[0], self.ir.ty(operands[1]), self.words(&operands[1..]));
        // Helper lanes need their own private memory.
        let exec_mode = if access.space == AddressSpace::Private { ExecMode::Any } else { ExecMode::Exact };
        self.before_access(access);
        for piece in pieces(0..words.len(), |first, left| self.longest_piece(access, first, left)) {
            let (op, extra) = (MemOp::Store(access_of(ty, piece.len())), 4 * piece.start as u32);
            let store = self.memory_inst(
                inst,
                &Request { op, access, address, extra, data: &words[piece], returns: false },
            )?;
            // A later store must not absorb one that is volatile or atomic.
            let is_kept = access.space == AddressSpace::Lds && !access.is_plain();
            self.push(store.with_exec_mode(exec_mode).with_motion(if is_kept {
                Motion::Barrier
            } else {
                Motion::Store
            }));
        }
        self.after_access(access, false);
        Ok(())
    }

    pub(in crate::isel) fn atomic(
        &mut self,
        inst: ir::Inst,
        op: AtomicOp,
        access: MemoryAccess,
    ) -> Result<(), Error> {
        let (operands, result) = (self.ir.operands(inst), self.ir.result(inst));
        let op = op.instruction(self.ir.ty(result)).ok_or_else(|| self.illegal(inst))?;
        let returns = self.is_used(result) || always_returns(op, access.space.is_data_share());
        let data = self.data_words(&operands[1..]);
        self.before_access(access);
        let atomic = self.memory_inst(
            inst,
            &Request { op, access, address: operands[0], extra: 0, data: &data, returns },
        )?;
        if let Some(&old) = atomic.defs.first() {
            self.define_old_value(result, old);
        }
        self.push(atomic.with_exec_mode(ExecMode::Exact).with_motion(Motion::Store));
        self.after_access(access, true);
        Ok(())
    }

    /// How many dwords, of the `left` from dword `first` on, one instruction moves.
    fn longest_piece(&self, access: MemoryAccess, first: usize, left: usize) -> usize {
        let align = access.at_offset(4 * first as u32).align();
        match access.space {
            // Each lane's dwords lie a whole wave apart, and only from GFX9 on does one access step over that, as in Mesa 21's ACO.
            AddressSpace::Private if self.target.generation() <= Gfx8 => 1,
            AddressSpace::Lds | AddressSpace::Flat if align >= 16 && self.target.generation() >= Gfx7 => {
                left.min(4)
            }
            AddressSpace::Lds if self.target.generation() == Gfx6 && align < 8 => 1,
            AddressSpace::Flat | AddressSpace::Gds if align < 8 => 1,
            AddressSpace::Lds | AddressSpace::Gds | AddressSpace::Flat => left.min(2),
            _ => self.vector_dwords(left),
        }
    }

    fn memory_inst(&mut self, source: ir::Inst, request: &Request) -> Result<Inst, Error> {
        let cache = self.access_cache(request.access, request.op);
        let mut inst = match (request.access.space, self.target.generation()) {
            (AddressSpace::Buffer | AddressSpace::StridedBuffer, _) => return Err(self.illegal(source)),
            (AddressSpace::Gds, _) if !self.target.has_gds() => return Err(self.unsupported(source, "GDS")),
            (AddressSpace::Lds | AddressSpace::Gds, _) => self.lds_inst(request),
            (AddressSpace::Private, _) => self.private_inst(request, cache),
            (AddressSpace::Flat, _) | (_, Gfx7 | Gfx8) => self.flat_inst(request, cache),
            (_, Gfx6) => self.addr64_inst(request, cache),
            _ => self.global_inst(request, cache),
        };
        self.require(source, inst.opcode().unwrap_or(Opcode::SNop), "this memory access")?;
        if request.returns {
            let is_in_place = request.op.atomic().is_some() && matches!(inst.mods, Mods::Buffer(_));
            let dwords =
                if is_in_place { request.data.len() } else { request.op.value_dwords(self.target).into() };
            inst.defs.push(self.fresh_vgprs(dwords));
            inst.tied[0] = is_in_place.then_some(inst.srcs.len() as u8 - 1);
        }
        Ok(inst)
    }

    fn global_inst(&mut self, request: &Request, cache: Cache) -> Inst {
        let reach = match self.target.generation() {
            Gfx10 => 1 << 11,
            Gfx12 => 1 << 23,
            _ => 1 << 12,
        };
        let offsets = -reach..=reach - 1 - i64::from(request.extra);
        let address = self.wide_address(request.address, request.access.space, offsets, |_, _| true);
        let [vector, scalar] = match all_scalar(&address.base) {
            true => {
                [self.vgpr(address.index.unwrap_or(Word::ZERO)).into(), self.scalar_address(address.base)]
            }
            false => [self.vgpr_tuple(&address.base), Operand::OFF],
        };
        let mods = FlatMods { offset: address.offset as i32 + request.extra as i32, cache };
        Inst::machine(Opcode::Global(request.op), &[], &[vector, scalar, self.vgpr_tuple(request.data)])
            .with_mods(Mods::Flat(mods))
    }

    /// No offset is folded: the base alone says which memory a flat address is in.
    fn flat_inst(&mut self, request: &Request, cache: Cache) -> Inst {
        let base = self.wide_address(request.address, request.access.space, 0..=0, |_, _| false).base;
        let address = self.wide_add(base, Word::pair(request.extra.into()));
        if request.access.space == AddressSpace::Flat && self.target.lds_needs_m0() {
            self.set_m0(Word::ONES);
        }
        let srcs = [self.vgpr_tuple(&address), Operand::OFF, self.vgpr_tuple(request.data)];
        Inst::machine(Opcode::Flat(request.op), &[], &srcs)
            .with_mods(Mods::Flat(FlatMods { offset: 0, cache }))
    }

    fn addr64_inst(&mut self, request: &Request, cache: Cache) -> Inst {
        let address = self.wide_address(
            request.address,
            request.access.space,
            0..=0xfff - i64::from(request.extra),
            |_, _| false,
        );
        let descriptor = self.sgpr_tuple(&[0, 0, 0, ADDR64_DESCRIPTOR_FORMAT].map(Word::Const));
        let srcs =
            [descriptor, self.vgpr_tuple(&address.base), Operand::constant(0), self.vgpr_tuple(request.data)];
        let mods = BufferMods {
            offset: address.offset as u32 + request.extra,
            addr64: true,
            cache,
            ..BufferMods::default()
        };
        Inst::machine(Opcode::Buffer(request.op), &[], &srcs).with_mods(Mods::Buffer(mods))
    }

    fn private_inst(&mut self, request: &Request, cache: Cache) -> Inst {
        let (base, offset) = self.narrow_address(request.address, scratch::MAX_OFFSET - request.extra, false);
        let (address, scalar) = match base {
            Word::ZERO => (Operand::OFF, None),
            _ if base.is_scalar() && self.target.generation() >= Gfx11 => {
                (Operand::OFF, Some(self.sgpr(base).into()))
            }
            _ => (self.vgpr(base).into(), None),
        };
        let place =
            scratch::Place { descriptor: self.scratch, address, scalar, offset: offset + request.extra };
        scratch::access(request.op, place, self.vgpr_tuple(request.data), cache, self.target)
    }

    fn lds_inst(&mut self, request: &Request) -> Inst {
        let is_pair = matches!(request.op, MemOp::Load(Access::B64) | MemOp::Store(Access::B64))
            && request.access.at_offset(request.extra).align() < 8;
        // GFX6 checks the base against the limit, before it adds the offset.
        let may_wrap = self.target.generation() > Gfx6;
        let limit = if is_pair { 4 * 254 } else { 0xffff };
        let (base, offset) = match self.narrow_address(request.address, limit - request.extra, may_wrap) {
            (_, offset) if is_pair && offset % 4 != 0 => (self.word(request.address), request.extra),
            (base, offset) => (base, offset + request.extra),
        };
        let (op, offset) = match (is_pair, request.op.is_load()) {
            (false, _) => (Opcode::Ds(request.op), offset),
            (true, is_load) => {
                (if is_load { Opcode::DsRead2B32 } else { Opcode::DsWrite2B32 }, offset / 4 * 0x101 + 0x100)
            }
        };
        let mut inst = Inst::machine(op, &[], &[self.vgpr(base).into()]);
        for data in request.data.chunks(if is_pair { 1 } else { request.op.value_dwords(self.target).into() })
        {
            inst.srcs.push(self.vgpr_tuple(data));
        }
        let gds = request.access.space == AddressSpace::Gds;
        if gds {
            // The base in the high half is zero.
            self.set_m0(Word::Const(self.ir.attributes.gds_size.min(0xffff)));
        } else if self.target.lds_needs_m0() {
            self.set_m0(Word::ONES);
        }
        inst.with_mods(Mods::Ds(DsMods { offset: offset as u16, gds }))
    }
}

//! Private memory, which holds stack variables and spilled VGPRs.
//!
//! From GFX11 on the hardware knows where it is. Earlier chips reach it as a swizzled buffer, whose
//! descriptor the function builds when it starts, and through flat addresses once `FLAT_SCRATCH` is set.

use amdgcn_isa::Generation::{Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{
    self as isa, Access, BufferMods, Cache, FlatMods, MemOp, Mods, Reg, RegRange, Reloc, SmemMods, SymbolRef,
    Target,
};
use smallvec::SmallVec;

use crate::abi::{DescriptorSource, SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1, ScratchSource};
use crate::mir::{Inst, Operand, RegFile, Value, Values};

/// The largest offset that an access holds on every chip.
pub const MAX_OFFSET: u32 = 0xfff;

/// The immediates of `s_setreg_b32` for all of GFX10's `FLAT_SCR_LO` and `FLAT_SCR_HI`.
const FLAT_SCRATCH_REGISTERS: [u16; 2] = [31 << 11 | 20, 31 << 11 | 21];

/// The descriptor's place among the results of `Op::Entry`.
const DESCRIPTOR: usize = 2;

/// The address of an access: the sum of a VGPR or `off`, perhaps an SGPR, and an offset.
#[derive(Clone, Copy)]
pub struct Place {
    pub descriptor: Operand,
    pub address: Operand,
    /// In units of [`scalar_unit`].
    pub scalar: Option<Operand>,
    pub offset: u32,
}

/// What a byte of each lane counts for in a scalar offset.
pub fn scalar_unit(target: Target) -> u32 {
    if target.generation() < Gfx11 { target.wave_size().lanes() } else { 1 }
}

/// A buffer instruction's scalar offset of zero.
pub fn no_scalar_offset(target: Target) -> Operand {
    if target.generation() >= Gfx12 { RegRange::from(Reg::NULL).into() } else { Operand::constant(0) }
}

/// A load without its result, or a store.
pub fn access(op: MemOp, place: Place, data: Operand, cache: Cache, target: Target) -> Inst {
    let Place { descriptor, address, scalar, offset } = place;
    if target.generation() >= Gfx11 {
        let mods = Mods::Flat(FlatMods { offset: offset as i32, cache });
        return Inst::machine(Scratch(op), &[], &[address, scalar.unwrap_or(Operand::OFF), data])
            .with_mods(mods);
    }
    let mods = BufferMods { offset, offen: address != Operand::OFF, cache, ..BufferMods::default() };
    let srcs = [descriptor, address, scalar.unwrap_or(no_scalar_offset(target)), data];
    Inst::machine(Buffer(op), &[], &srcs).with_mods(Mods::Buffer(mods))
}

/// The descriptor, which `entry` defines until [`prologue`] does; `off` where the chip needs none.
pub fn descriptor(entry: &mut Inst, values: &mut Values, target: Target) -> Operand {
    if target.generation() < Gfx11 && entry.defs.len() == DESCRIPTOR {
        entry.defs.push(values.fresh_operand(RegFile::Sgpr, 4));
    }
    entry.defs.get(DESCRIPTOR).copied().unwrap_or(Operand::OFF)
}

/// The last dword of the descriptor: dwords, swizzled with the lane number as the index.
fn format(target: Target) -> u32 {
    const ADD_LANE_ID: u32 = 1 << 23;
    let index_stride = if target.is_wave64() { 3 << 21 } else { 2 << 21 };
    let rest = match target.generation() {
        Gfx10 => 0x3101_6000,
        Gfx9 => 0,
        Gfx8 => 1 << 19,
        _ => 1 << 19 | 0xf000,
    };
    ADD_LANE_ID | index_stride | rest
}

/// The instructions that build the descriptor, if `entry` stood for one, and that set `FLAT_SCRATCH`.
pub fn prologue(entry: &mut Inst, values: &mut Values, source: ScratchSource, target: Target) -> Vec<Inst> {
    let descriptor = entry.defs.drain(DESCRIPTOR..).next();
    if descriptor.is_none() && source.flat_init.is_none() {
        return Vec::new();
    }
    let mut inputs: SmallVec<[Value; 32]> = values.of(&entry.defs[0]).into();
    let highest = match source.descriptor {
        DescriptorSource::Table { low, .. } => source.wave_offset.max(low),
        _ => source.wave_offset,
    };
    inputs.extend((inputs.len()..=highest.into()).map(|_| values.fresh(RegFile::Sgpr)));
    entry.defs[0] = values.operand(&inputs);

    let mut builder = Builder { values, insts: Vec::new() };
    let wave_offset = inputs[usize::from(source.wave_offset)].into();
    if let Some(first) = source.flat_init.map(usize::from) {
        builder.set_flat_scratch([inputs[first].into(), inputs[first + 1].into()], wave_offset, target);
    }
    if let Some(descriptor) = descriptor {
        let [low, high, size, format] = builder.unplaced_descriptor(source.descriptor, &inputs, target);
        let is_for_wave64 = matches!(source.descriptor, DescriptorSource::Table { .. });
        let steps: [(Opcode, &[Operand]); 4] = [
            (SAddU32, &[low, wave_offset]),
            (SAddcU32, &[high, Operand::constant(0)]),
            (SMovB32, &[size]),
            if is_for_wave64 && !target.is_wave64() {
                (SAndB32, &[format, Operand::constant(!(1 << 21))])
            } else {
                (SMovB32, &[format])
            },
        ];
        let defs = builder.values.of(&descriptor).iter();
        builder
            .insts
            .extend(defs.zip(steps).map(|(&def, (op, srcs))| Inst::machine(op, &[def.into()], srcs)));
    }
    builder.insts
}

struct Builder<'a> {
    values: &'a mut Values,
    insts: Vec<Inst>,
}

impl Builder<'_> {
    /// Follows "Kernel Prolog: Flat Scratch" in AMDGPUUsage.
    fn set_flat_scratch(&mut self, [first, second]: [Operand; 2], wave_offset: Operand, target: Target) {
        let zero = Operand::constant(0);
        let Some(register) = target.flat_scratch() else {
            let [low] = self.add(Inst::machine(SAddU32, &[], &[first, wave_offset]));
            let [high] = self.add(Inst::machine(SAddcU32, &[], &[second, zero]));
            let set = |(value, register): (Value, u16)| {
                Inst::machine(SSetregB32, &[], &[value.into()]).with_mods(Mods::Imm(register))
            };
            return self.insts.extend([low, high].into_iter().zip(FLAT_SCRATCH_REGISTERS).map(set));
        };
        let [low, high] = [register, register.offset(1)].map(|half| [Operand::from(RegRange::from(half))]);
        let insts = if target.generation() == Gfx9 {
            [
                Inst::machine(SAddU32, &low, &[first, wave_offset]),
                Inst::machine(SAddcU32, &high, &[second, zero]),
            ]
        } else {
            // The pair is an offset and each lane's size. The register takes them the other way round.
            let [offset] = self.add(Inst::machine(SAddU32, &[], &[first, wave_offset]));
            [
                Inst::machine(SMovB32, &low, &[second]),
                Inst::machine(SLshrB32, &high, &[offset.into(), Operand::constant(8)]),
            ]
        };
        self.insts.extend(insts);
    }

    /// The descriptor without the wave's offset.
    fn unplaced_descriptor(
        &mut self,
        source: DescriptorSource,
        inputs: &[Value],
        target: Target,
    ) -> [Operand; 4] {
        let symbol =
            |id| Operand::Fixed(isa::Operand::Symbol(SymbolRef { id, reloc: Reloc::Abs32Lo, addend: 0 }));
        let [low, high] = match source {
            DescriptorSource::Symbols => [SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1].map(symbol),
            DescriptorSource::Arguments => [inputs[0], inputs[1]].map(Operand::Value),
            DescriptorSource::BehindArguments => self.load(Access::B64, &inputs[..2], 0).map(Operand::Value),
            DescriptorSource::Preloaded => return std::array::from_fn(|index| inputs[index].into()),
            DescriptorSource::Table { low, high, offset } => {
                let high = match high {
                    Some(bits) => self.add::<1>(Inst::machine(SMovB32, &[], &[Operand::constant(bits)]))[0],
                    None => self.add::<2>(Inst::machine(SGetpcB64, &[], &[]))[1],
                };
                return self
                    .load(Access::B128, &[inputs[usize::from(low)], high], offset)
                    .map(Operand::Value);
            }
        };
        [low, high, Operand::constant(u32::MAX), Operand::constant(format(target))]
    }

    fn load<const N: usize>(&mut self, size: Access, address: &[Value], offset: i32) -> [Value; N] {
        let mut load = Inst::machine(SLoad(size), &[], &[self.values.operand(address), Operand::OFF]);
        load.early_clobber = true;
        self.add(load.with_mods(Mods::Smem(SmemMods { offset, cache: Cache::NONE })))
    }

    /// Adds `inst` with a result of `N` registers.
    fn add<const N: usize>(&mut self, mut inst: Inst) -> [Value; N] {
        let results = std::array::from_fn(|_| self.values.fresh(RegFile::Sgpr));
        inst.defs.push(self.values.operand(&results));
        self.insts.push(inst);
        results
    }
}

//! Flat, global and scratch instructions.

use super::operands::{Reader, Writer, def};
use super::policy::Policy;
use super::refusal::{Encoded, Result, ensure, mods_of};
use crate::Generation::{self, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::bits::{ABSENT, Bits, TAG, bit, bits};
use crate::{Cache, Features, FlatMods, FlatSrc, Format, Inst, Mods, Operand, Target};

struct Layout {
    dwords: usize,
    opcode: Bits,
    segment: Bits,
    offset: Bits,
    address: Bits,
    scalar_address: Bits,
    /// A scratch access has a VGPR address. Before GFX11 it has one exactly if it has no scalar one.
    has_address: Bits,
    data: Bits,
    result: Bits,
    policy: Policy,
}

const SEGMENTS: [Format; 3] = [Format::Flat, Format::Scratch, Format::Global];

/// As a scalar address: none on GFX9, and on GFX10.3 no address of either kind.
const OFF: u32 = 0x7f;

pub(super) fn tag(generation: Generation) -> u32 {
    if generation == Gfx12 { 0x3b } else { 0x37 }
}

fn layout(target: Target) -> Layout {
    let scc = if target.has_feature(Features::GFX90A) { bit(25) } else { ABSENT };
    let gfx9 = Layout {
        dwords: 2,
        opcode: bits(18, 7),
        segment: bits(14, 2),
        offset: bits(0, 13),
        address: bits(32, 8),
        scalar_address: bits(48, 7),
        has_address: ABSENT,
        data: bits(40, 8),
        result: bits(56, 8),
        policy: Policy::flags(bit(16), bit(17), ABSENT, scc),
    };
    match target.generation() {
        Gfx9 => gfx9,
        Gfx10 => {
            Layout { offset: bits(0, 12), policy: Policy::flags(bit(16), bit(17), bit(12), ABSENT), ..gfx9 }
        }
        Gfx11 => Layout {
            segment: bits(16, 2),
            has_address: bit(55),
            policy: Policy::flags(bit(14), bit(15), bit(13), ABSENT),
            ..gfx9
        },
        Gfx12 => Layout {
            dwords: 3,
            opcode: bits(14, 8),
            segment: bits(24, 2),
            offset: bits(72, 24),
            address: bits(64, 8),
            scalar_address: bits(0, 7),
            has_address: bit(49),
            data: bits(55, 8),
            result: bits(32, 8),
            policy: Policy::scope_and_hint(50, 3),
        },
        _ => Layout { segment: ABSENT, offset: ABSENT, scalar_address: ABSENT, ..gfx9 },
    }
}

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (target, format) = (writer.target, inst.op.info().format);
    let (layout, mods): (_, FlatMods) = (layout(target), mods_of!(inst, Flat)?);
    let segment = SEGMENTS.iter().position(|&other| other == format).unwrap_or_default();
    let mut words = TAG.place(tag(target.generation()))
        | layout.opcode.place(number)
        | layout.segment.place(segment as u32)
        | layout.policy.place(inst, mods.cache, target)?;
    let Some(op) = inst.op.mem_op() else {
        return Ok((words | layout.scalar_address.place(writer.null()), layout.dwords));
    };
    let offset = layout.offset.place(mods.offset as u32);
    let may_be_negative = format != Format::Flat || target.generation() == Gfx12;
    let fits = layout.offset.read_signed(offset) == mods.offset && (mods.offset >= 0 || may_be_negative);
    ensure(fits, "the offset is out of range")?;
    words |= offset | place_addresses(inst, &layout, writer)?;
    if op.is_load() || !inst.defs.is_empty() {
        words |= layout.result.place(writer.vgpr(def(inst, 0), op.value_dwords(target))?);
    }
    if !op.is_load() {
        words |= layout.data.place(writer.vgpr(inst.src(FlatSrc::Data), op.data_dwords(target))?);
    }
    Ok((words, layout.dwords))
}

fn place_addresses(inst: &Inst, layout: &Layout, writer: &Writer) -> Result<u128> {
    let (format, generation) = (inst.op.info().format, writer.target.generation());
    let (vector, scalar) = (inst.src(FlatSrc::VectorAddress), inst.src(FlatSrc::ScalarAddress));
    let is_scratch = format == Format::Scratch;
    let scalar_code = match format {
        Format::Flat => ensure(scalar.is_off(), "a flat address is in VGPRs").map(|()| writer.null())?,
        _ if !scalar.is_off() => writer.sgpr(scalar, if is_scratch { 1 } else { 2 })?,
        Format::Scratch if vector.is_off() && generation < Gfx11 => {
            ensure(writer.target.has_feature(Features::GFX10_3), "the access needs an address")?;
            OFF
        }
        _ if generation == Gfx9 => OFF,
        _ => writer.null(),
    };
    let has_both = !vector.is_off() && !scalar.is_off();
    ensure(!(is_scratch && has_both && generation < Gfx11), "the chip takes only one scratch address")?;
    let dwords = if is_scratch { (!vector.is_off()).into() } else { 1 + u8::from(scalar.is_off()) };
    Ok(layout.scalar_address.place(scalar_code)
        | layout.address.place(writer.optional_vgpr(vector, dwords)?)
        | layout.has_address.place(is_scratch && !vector.is_off()))
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    let (target, layout) = (reader.target, layout(reader.target));
    let words = reader.take(layout.dwords)?;
    let format = *SEGMENTS.get(layout.segment.read(words) as usize).ok_or("the segment is unknown")?;
    let opcode = reader.opcode(format, layout.opcode.read(words))?;
    let mods = FlatMods { offset: layout.offset.read_signed(words), cache: layout.policy.read(words) };
    let mut inst = Inst::new(opcode, &[], &[]).with_mods(Mods::Flat(mods));
    let Some(op) = opcode.mem_op() else { return Ok(inst) };

    let code = layout.scalar_address.read(words);
    let is_off = code == OFF || target.has_null_reg() && code == Writer::new(target).null();
    let scalar = match format {
        _ if is_off || format == Format::Flat => Operand::Off,
        _ => reader.reg(code, if format == Format::Scratch { 1 } else { 2 })?.into(),
    };
    let address_dwords = match (format, target.generation()) {
        (Format::Scratch, Gfx9) => is_off.into(),
        (Format::Scratch, Gfx10) => (is_off && code != OFF).into(),
        (Format::Scratch, _) => layout.has_address.read(words) as u8,
        _ => 1 + u8::from(scalar.is_off()),
    };
    let address = reader.optional_vgpr(layout.address.read(words), address_dwords)?;
    inst.srcs.extend([
        address,
        scalar,
        reader.optional_vgpr(layout.data.read(words), op.data_dwords(target))?,
    ]);
    if op.is_load() || op.atomic().is_some() && mods.cache.contains(Cache::GLC) {
        inst.defs.push(reader.vgpr(layout.result.read(words), op.value_dwords(target))?);
    }
    Ok(inst)
}

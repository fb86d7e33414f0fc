//! Buffer instructions: MUBUF and MTBUF, and GFX12's VBUFFER.

use super::operands::{Reader, Writer, def};
use super::policy::Policy;
use super::refusal::{Encoded, Result, ensure, mods_of};
use crate::Generation::{Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::bits::{ABSENT, Bits, TAG, bit, bits};
use crate::{
    BufferMods, BufferSrc, Cache, Features, Format, Inst, MemOp, Mods, Operand, OperandType, Target,
};

struct Layout {
    tag: u32,
    dwords: usize,
    opcode: Bits,
    /// The rest of the opcode, where that is elsewhere.
    opcode_high: Bits,
    offset: Bits,
    offen: Bits,
    idxen: Bits,
    addr64: Bits,
    /// Loads into LDS, which we do not use.
    lds: Bits,
    tfe: Bits,
    format: Bits,
    address: Bits,
    data: Bits,
    /// Without its two low bits.
    resource: Bits,
    scalar_offset: Bits,
    policy: Policy,
}

/// GFX12 tells the typed instructions by this bit.
const IS_TYPED: Bits = bit(21);

const VBUFFER: Layout = Layout {
    tag: 0x31,
    dwords: 3,
    opcode: bits(14, 7),
    opcode_high: ABSENT,
    offset: bits(72, 23),
    offen: bit(62),
    idxen: bit(63),
    addr64: ABSENT,
    lds: ABSENT,
    tfe: bit(22),
    format: bits(55, 7),
    address: bits(64, 8),
    data: bits(32, 8),
    resource: bits(43, 7),
    scalar_offset: bits(0, 7),
    policy: Policy::scope_and_hint(50, 3),
};

fn layout(is_typed: bool, target: Target) -> Layout {
    let pick = |untyped, typed| if is_typed { typed } else { untyped };
    let old = Layout {
        tag: if is_typed { 0x3a } else { 0x38 },
        dwords: 2,
        opcode: pick(bits(18, 8), bits(15, 4)),
        opcode_high: ABSENT,
        offset: bits(0, 12),
        offen: bit(12),
        idxen: bit(13),
        addr64: ABSENT,
        lds: pick(bit(16), ABSENT),
        tfe: pick(bit(55), ABSENT),
        format: pick(ABSENT, bits(19, 7)),
        address: bits(32, 8),
        data: bits(40, 8),
        resource: bits(48, 5),
        scalar_offset: bits(56, 8),
        policy: Policy::flags(bit(14), bit(54), ABSENT, ABSENT),
    };
    let narrow_opcode = pick(bits(18, 8), bits(16, 3));
    let gfx8_policy = |scc| Policy::flags(bit(14), pick(bit(17), bit(54)), ABSENT, scc);
    match target.generation() {
        Gfx6 | Gfx7 => Layout { opcode: narrow_opcode, addr64: bit(15), ..old },
        Gfx9 if target.has_feature(Features::GFX90A) => {
            Layout { policy: gfx8_policy(pick(bit(15), bit(53))), tfe: ABSENT, ..old }
        }
        Gfx8 | Gfx9 => Layout { policy: gfx8_policy(ABSENT), ..old },
        Gfx10 => Layout {
            opcode: narrow_opcode,
            opcode_high: pick(ABSENT, bit(53)),
            policy: Policy::flags(bit(14), bit(54), bit(15), ABSENT),
            ..old
        },
        Gfx11 => Layout {
            offen: bit(54),
            idxen: bit(55),
            lds: ABSENT,
            tfe: pick(bit(53), ABSENT),
            policy: Policy::flags(bit(14), bit(12), bit(13), ABSENT),
            ..old
        },
        Gfx12 => Layout { tfe: pick(VBUFFER.tfe, ABSENT), ..VBUFFER },
    }
}

fn address_dwords(mods: &BufferMods) -> u8 {
    u8::from(mods.offen) + u8::from(mods.idxen) + 2 * u8::from(mods.addr64)
}

fn data_dwords(op: MemOp, mods: &BufferMods, target: Target) -> u8 {
    if op.is_load() { op.value_dwords(target) + u8::from(mods.tfe) } else { op.data_dwords(target) }
}

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (target, is_typed) = (writer.target, inst.op.info().format == Format::Mtbuf);
    let (layout, mods): (_, BufferMods) = (layout(is_typed, target), mods_of!(inst, Buffer)?);
    let is_gfx12 = target.generation() == Gfx12;
    let mut words = TAG.place(layout.tag)
        | layout.opcode.place(number)
        | layout.opcode_high.place(number >> 3)
        | IS_TYPED.place(is_gfx12 && is_typed);
    let Some(op) = inst.op.mem_op() else { return Ok((words, layout.dwords)) };

    ensure(!mods.addr64 || !mods.offen && !mods.idxen, "addr64 excludes offen and idxen")?;
    ensure(!mods.tfe || op.is_load(), "only a load can have tfe")?;
    // An untyped instruction ignores the format, but tools show zero as invalid.
    let format = if is_typed { mods.format } else { is_gfx12.into() };
    for (field, value, cause) in [
        (layout.offset, mods.offset, "the offset is out of range"),
        (layout.addr64, mods.addr64.into(), "the chip has no addr64"),
        (layout.tfe, mods.tfe.into(), "the instruction has no tfe on this chip"),
        (layout.format, format.into(), "the format is out of range"),
    ] {
        ensure(value <= field.max(), cause)?;
        words |= field.place(value);
    }
    let data = if op.is_load() { def(inst, 0) } else { inst.src(BufferSrc::Data) };
    let first = |operand: Operand| operand.reg().map(|range| range.first);
    ensure(inst.defs.is_empty() || first(def(inst, 0)) == first(data), "the result must start at the data")?;
    words |= layout.offen.place(mods.offen)
        | layout.idxen.place(mods.idxen)
        | layout.policy.place(inst, mods.cache, target)?
        | layout.resource.place(writer.sgpr(inst.src(BufferSrc::Resource), 4)? >> 2)
        | layout.address.place(writer.optional_vgpr(inst.src(BufferSrc::Address), address_dwords(&mods))?)
        | layout.scalar_offset.place(scalar_offset(inst.src(BufferSrc::ScalarOffset), writer)?)
        | layout.data.place(writer.vgpr(data, data_dwords(op, &mods, target))?);
    Ok((words, layout.dwords))
}

fn scalar_offset(offset: Operand, writer: &mut Writer) -> Result<u32> {
    match (offset, writer.target.generation()) {
        (Operand::Off | Operand::Const(0), Gfx12) => Ok(writer.null()),
        (_, Gfx12) => writer.sgpr(offset, 1),
        (Operand::Off, _) => writer.source(Operand::Const(0), OperandType::B32),
        _ if offset.is_literal(OperandType::B32, writer.target) => {
            Err("the scalar offset cannot be a literal")
        }
        _ => writer.scalar_source(offset, OperandType::B32),
    }
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    let (target, word) = (reader.target, reader.take(1)?);
    let is_typed = if target.generation() == Gfx12 { IS_TYPED.is_set(word) } else { TAG.read(word) == 0x3a };
    let layout = layout(is_typed, target);
    let words = reader.take(layout.dwords)?;
    let number = layout.opcode.read(words) | layout.opcode_high.read(words) << 3;
    let opcode = reader.opcode(if is_typed { Format::Mtbuf } else { Format::Mubuf }, number)?;
    let Some(op) = opcode.mem_op() else { return Ok(Inst::new(opcode, &[], &[])) };
    ensure(!layout.lds.is_set(words), "loads into LDS are not supported")?;

    let mods = BufferMods {
        offset: layout.offset.read(words),
        offen: layout.offen.is_set(words),
        idxen: layout.idxen.is_set(words),
        addr64: layout.addr64.is_set(words),
        tfe: layout.tfe.is_set(words),
        cache: layout.policy.read(words),
        format: if is_typed { layout.format.read(words) as u8 } else { 0 },
    };
    let data = reader.vgpr(layout.data.read(words), data_dwords(op, &mods, target))?;
    let srcs = [
        reader.reg(layout.resource.read(words) << 2, 4)?.into(),
        reader.optional_vgpr(layout.address.read(words), address_dwords(&mods))?,
        reader.source(layout.scalar_offset.read(words), OperandType::B32)?,
        if op.is_load() { Operand::Off } else { data.into() },
    ];
    let mut inst = Inst::new(opcode, &[], &srcs).with_mods(Mods::Buffer(mods));
    if op.is_load() {
        inst.defs.push(data);
    } else if op.atomic().is_some() && mods.cache.contains(Cache::GLC) {
        inst.defs.push(crate::RegRange { count: op.value_dwords(target), ..data });
    }
    Ok(inst)
}

//! Scalar memory: SMRD on GFX6 and GFX7, SMEM later.

use super::operands::{LITERAL, Reader, Writer, def};
use super::policy::Policy;
use super::refusal::{Encoded, Result, ensure, mods_of};
use crate::Generation::{self, Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::bits::{ABSENT, Bits, TAG, bit, bits};
use crate::{Format, Inst, Mods, Opcode, Operand, OperandType, SmemMods, Target};

struct Layout {
    tag: u32,
    opcode: Bits,
    data: Bits,
    base: Bits,
    offset: Bits,
    /// Before GFX10: `offset` is a number, and not a register.
    is_immediate: Bits,
    policy: Policy,
}

const OFFSET_REGISTER: Bits = bits(57, 7);
/// GFX9: `OFFSET_REGISTER` counts.
const HAS_OFFSET_REGISTER: Bits = bit(14);

const fn layout(generation: Generation) -> Layout {
    let gfx8 = Layout {
        tag: 0x30,
        opcode: bits(18, 8),
        data: bits(6, 7),
        base: bits(0, 6),
        offset: bits(32, 21),
        is_immediate: bit(17),
        policy: Policy::flags(bit(16), ABSENT, ABSENT, ABSENT),
    };
    let gfx10 = Layout { tag: 0x3d, is_immediate: ABSENT, ..gfx8 };
    match generation {
        Gfx6 | Gfx7 => Layout {
            tag: 0x30,
            opcode: bits(22, 5),
            data: bits(15, 7),
            base: bits(9, 6),
            offset: bits(0, 8),
            is_immediate: bit(8),
            policy: Policy::NONE,
        },
        Gfx8 | Gfx9 => gfx8,
        Gfx10 => Layout { policy: Policy::flags(bit(16), ABSENT, bit(14), ABSENT), ..gfx10 },
        Gfx11 => Layout { policy: Policy::flags(bit(14), ABSENT, bit(13), ABSENT), ..gfx10 },
        Gfx12 => Layout {
            opcode: bits(13, 6),
            offset: bits(32, 24),
            policy: Policy::scope_and_hint(21, 2),
            ..gfx10
        },
    }
}

/// The registers of the result and of the base.
fn sizes(op: Opcode, target: Target) -> (u8, u8) {
    match op {
        Opcode::SLoad(access) => (access.dwords(target), 2),
        Opcode::SBufferLoad(access) => (access.dwords(target), 4),
        _ => (2 * op.info().defs.len() as u8, 0),
    }
}

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let generation = writer.target.generation();
    let (layout, mods): (_, SmemMods) = (layout(generation), mods_of!(inst, Smem)?);
    let (data_dwords, base_dwords) = sizes(inst.op, writer.target);
    let mut words = TAG.place(layout.tag)
        | layout.opcode.place(number)
        | layout.policy.place(inst, mods.cache, writer.target)?;
    if data_dwords > 0 {
        let is_special = |def: &crate::RegRange| (crate::Reg::M0..=crate::Reg::EXEC_HI).contains(&def.first);
        ensure(!inst.defs.iter().any(is_special), "a scalar load cannot write m0 or exec")?;
        words |= layout.data.place(writer.sgpr(def(inst, 0), data_dwords)?);
    }
    if base_dwords > 0 {
        words |= layout.base.place(writer.sgpr(inst.src(0), base_dwords)? >> 1);
        words |= place_offsets(inst, mods.offset, &layout, writer)?;
    }
    Ok((words, if generation < Gfx8 { 1 } else { 2 }))
}

fn place_offsets(inst: &Inst, offset: i32, layout: &Layout, writer: &mut Writer) -> Result<u128> {
    const OUT_OF_RANGE: &str = "the offset is out of range";
    let generation = writer.target.generation();
    let register = if inst.src(1).is_off() { None } else { Some(writer.sgpr(inst.src(1), 1)?) };
    if let Some(register) = register.filter(|_| generation < Gfx9 || generation == Gfx9 && offset == 0) {
        ensure(offset == 0, "the chip cannot add both a register and an offset")?;
        return Ok(layout.offset.place(register));
    }
    let immediate = layout.is_immediate.place(true);
    if generation < Gfx8 {
        ensure(offset % 4 == 0, "the offset must be whole dwords")?;
        return match offset as u32 / 4 {
            dwords @ ..256 => Ok(immediate | layout.offset.place(dwords)),
            _ if generation == Gfx6 => Err(OUT_OF_RANGE),
            dwords => Ok(writer.force_literal(Operand::Const(dwords), OperandType::B32)?.into()),
        };
    }
    let limit = 1 << (layout.offset.width() - 1);
    let may_be_negative = generation > Gfx8 && matches!(inst.op, Opcode::SLoad(_));
    ensure(offset < limit && offset >= if may_be_negative { -limit } else { 0 }, OUT_OF_RANGE)?;
    let register = match register {
        Some(register) => OFFSET_REGISTER.place(register) | HAS_OFFSET_REGISTER.place(generation == Gfx9),
        None => OFFSET_REGISTER.place(writer.null()),
    };
    Ok(immediate | layout.offset.place(offset as u32) | register)
}

pub(super) fn decode_smrd(reader: &mut Reader) -> Result<Inst> {
    let (word, layout) = (reader.take(1)?, layout(Gfx6));
    let (register, dwords) = match layout.offset.read(word) {
        dwords if layout.is_immediate.is_set(word) => (None, dwords),
        LITERAL if reader.target.generation() == Gfx7 => {
            (None, reader.source(LITERAL, OperandType::B32)?.value().unwrap_or_default() as u32)
        }
        register => (Some(register), 0),
    };
    assemble(word, register, dwords.wrapping_mul(4) as i32, reader)
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    let generation = reader.target.generation();
    let (words, layout) = (reader.take(2)?, layout(generation));
    let has_register = generation > Gfx9 || generation == Gfx9 && HAS_OFFSET_REGISTER.is_set(words);
    let register = has_register.then_some(OFFSET_REGISTER.read(words));
    if generation > Gfx9 || layout.is_immediate.is_set(words) {
        assemble(words, register, layout.offset.read_signed(words), reader)
    } else {
        assemble(words, register.or(Some(layout.offset.read(words) & 0x7f)), 0, reader)
    }
}

fn assemble(words: u128, register: Option<u32>, offset: i32, reader: &Reader) -> Result<Inst> {
    let layout = layout(reader.target.generation());
    let mut inst = Inst::new(reader.opcode(Format::Smem, layout.opcode.read(words))?, &[], &[]);
    let (data_dwords, base_dwords) = sizes(inst.op, reader.target);
    if data_dwords > 0 {
        inst.defs.push(reader.reg(layout.data.read(words), data_dwords)?);
    }
    if base_dwords > 0 {
        let register = register.map(|code| reader.reg(code, 1)).transpose()?.filter(|reg| !reg.is_null());
        inst.srcs.push(reader.reg(layout.base.read(words) << 1, base_dwords)?.into());
        inst.srcs.push(register.map_or(Operand::Off, Operand::Reg));
        inst.mods = Mods::Smem(SmemMods { offset, cache: layout.policy.read(words) });
    }
    Ok(inst)
}

//! The DS format.

use super::operands::{Reader, Writer, def};
use super::refusal::{Encoded, Result, ensure, mods_of};
use crate::Generation::{self, Gfx8, Gfx9, Gfx11, Gfx12};
use crate::bits::{ABSENT, Bits, TAG, bit, bits};
use crate::{Atomic, DsMods, Format, Inst, Mods, Opcode, Operand, Target};

const OFFSET: Bits = bits(0, 16);
const SOURCES: [Bits; 3] = [bits(32, 8), bits(40, 8), bits(48, 8)];
const RESULT: Bits = bits(56, 8);

/// The opcode and the GDS bit.
fn fields(generation: Generation) -> (Bits, Bits) {
    match generation {
        Gfx8 | Gfx9 => (bits(17, 8), bit(16)),
        Gfx12 => (bits(18, 8), ABSENT),
        _ => (bits(18, 8), bit(17)),
    }
}

/// The source in each of the three fields. Before GFX11 the value to compare with comes first.
pub(crate) fn data_order(op: Opcode, target: Target) -> [usize; 3] {
    let is_compare = op.mem_op().and_then(|op| op.atomic()) == Some(Atomic::CmpSwap);
    match op {
        // Data, but no address.
        Opcode::DsAddGsRegRtn | Opcode::DsSubGsRegRtn => [1, 0, 2],
        _ if is_compare && target.generation() < Gfx11 => [0, 2, 1],
        _ => [0, 1, 2],
    }
}

pub(crate) fn has_two_offsets(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, DsRead2B32 | DsRead2st64B32 | DsRead2B64 | DsRead2st64B64)
        || matches!(op, DsWrite2B32 | DsWrite2st64B32 | DsWrite2B64 | DsWrite2st64B64)
}

/// The registers of the result, if it is asked for, and of each source.
fn sizes(op: Opcode, target: Target) -> (u8, [u8; 3]) {
    let Some(op) = op.mem_op() else {
        let size = |types: &[crate::OperandType], index| {
            types.get(index).map_or(0, |ty: &crate::OperandType| ty.dwords(target))
        };
        return (size(op.info().defs, 0), [0, 1, 2].map(|index| size(op.info().srcs, index)));
    };
    let value = op.value_dwords(target);
    let values = op.data_dwords(target) / value;
    (if op.is_store() { 0 } else { value }, [1, value * values.min(1), value * (values / 2)])
}

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (target, mods): (_, DsMods) = (writer.target, mods_of!(inst, Ds)?);
    let ((opcode, gds), (result, sources)) = (fields(target.generation()), sizes(inst.op, target));
    ensure(target.has_gds() || !mods.gds, "the chip has no GDS")?;
    ensure(mods.gds || !inst.op.is_always_gds(), "the instruction works only on GDS")?;
    let returning = inst.op.returning_number(target);
    let is_silent = inst.defs.is_empty() && returning.is_some_and(|returning| returning != number);
    let mut words = TAG.place(0x36u32)
        | opcode.place(if is_silent { number } else { returning.unwrap_or(number) })
        | gds.place(mods.gds)
        | OFFSET.place(mods.offset)
        | RESULT.place(writer.optional_vgpr(def(inst, 0), if is_silent { 0 } else { result })?);
    for (field, index) in SOURCES.into_iter().zip(data_order(inst.op, target)) {
        if sources[index] > 0 {
            words |= field.place(writer.vgpr(inst.src(index), sources[index])?);
        }
    }
    Ok((words, 2))
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    let (target, words) = (reader.target, reader.take(2)?);
    let (opcode, gds) = fields(target.generation());
    let op = reader.opcode(Format::Ds, opcode.read(words))?;
    let mods = DsMods { offset: OFFSET.read(words) as u16, gds: gds.is_set(words) };
    let (mut inst, (result, sources)) =
        (Inst::new(op, &[], &[]).with_mods(Mods::Ds(mods)), sizes(op, target));
    if result > 0 && op.returning_number(target).is_none_or(|number| u32::from(number) == opcode.read(words))
    {
        inst.defs.push(reader.vgpr(RESULT.read(words), result)?);
    }
    for (dwords, field) in sources.into_iter().zip(data_order(op, target)).filter(|source| source.0 > 0) {
        inst.srcs.push(Operand::Reg(reader.vgpr(SOURCES[field].read(words), dwords)?));
    }
    Ok(inst)
}

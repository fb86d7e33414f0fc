//! VOPD: two VALU instructions that issue together.

use super::operands::{Reader, Writer, check_tie, def};
use super::refusal::{Encoded, Result, WRONG_MODIFIERS, ensure};
use super::valu::short_sources;
use super::valu_decode::Codes;
use crate::bits::{Bits, TAG, bits};
use crate::{Generation, Inst, Mods, Opcode, Operand, OperandType, Reg, Target};

const OPCODES: [Bits; 2] = [bits(22, 4), bits(17, 5)];
const FIRST_SOURCES: [Bits; 2] = [bits(0, 9), bits(32, 9)];
const SECOND_SOURCES: [Bits; 2] = [bits(9, 8), bits(41, 8)];
const X_RESULT: Bits = bits(56, 8);
/// Without its low bit, which is the opposite of X's.
const Y_RESULT: Bits = bits(49, 7);

/// The number that an opcode has in VOPD. Those from 16 on can only be the second half.
#[inline]
pub fn dual_number(op: Opcode) -> Option<u8> {
    use Opcode::*;
    Some(match op {
        VFmacF32 => 0,
        VFmaakF32 => 1,
        VFmamkF32 => 2,
        VMulF32 => 3,
        VAddF32 => 4,
        VSubF32 => 5,
        VSubrevF32 => 6,
        VMulLegacyF32 => 7,
        VMovB32 => 8,
        VCndmaskB32 => 9,
        VMaxF32 => 10,
        VMinF32 => 11,
        VDot2cF32F16 => 12,
        VAddU32 => 16,
        VLshlrevB32 => 17,
        VAndB32 => 18,
        _ => return None,
    })
}

/// Whether the encoding and the register ports allow `x` and `y` as the halves of one VOPD. Both must
/// fit their short encodings and have no modifiers. Dependencies are the caller's concern.
pub fn can_pair(x: &Inst, y: &Inst, target: Target) -> bool {
    let has_numbers = dual_number(x.op).is_some_and(|number| number < 16) && dual_number(y.op).is_some();
    let parity = |inst: &Inst| inst.defs.first().map(|def| def.first.0 & 1);
    has_numbers && parity(x) != parity(y) && banks_differ(x, y, target) && scalars_fit(x, y, target)
}

/// Each source slot reads four banks, one register from each. The third slot has two.
fn banks_differ(x: &Inst, y: &Inst, target: Target) -> bool {
    let is_gfx12 = target.generation() >= Generation::Gfx12;
    // GFX12 reads the second of two moves through the third slot.
    if is_gfx12 && x.op == Opcode::VMovB32 && y.op == Opcode::VMovB32 {
        return true;
    }
    let vgpr = |inst: &Inst, slot: usize| {
        inst.src(slot)
            .reg()
            .filter(|range| range.is_vgpr() && slot < inst.op.info().srcs.len())
            .map(|range| range.first.0)
    };
    [3, 3, 1].into_iter().enumerate().all(|(slot, mask)| match (vgpr(x, slot), vgpr(y, slot)) {
        (Some(a), Some(b)) => (a ^ b) & mask != 0,
        _ => true,
    })
}

/// The halves share one literal, and two slots for it and for scalar registers.
fn scalars_fit(x: &Inst, y: &Inst, target: Target) -> bool {
    let (mut literal, mut has_mask, mut registers) = (None, false, smallvec::SmallVec::<[Reg; 4]>::new());
    for inst in [x, y] {
        let info = inst.op.info();
        for (index, (&src, &ty)) in inst.srcs.iter().zip(info.srcs).enumerate() {
            match src {
                // The lane mask is fetched apart from `vcc_lo` as data.
                _ if ty == OperandType::Mask => has_mask = true,
                Operand::Reg(range) if range.is_vgpr() || registers.contains(&range.first) => {}
                Operand::Reg(range) => registers.push(range.first),
                _ if info.literal_src() != Some(index) && !src.is_literal(ty, target) => {}
                _ if *literal.get_or_insert(src) != src => return false,
                _ => {}
            }
        }
    }
    registers.len() + usize::from(literal.is_some()) + usize::from(has_mask) <= 2
}

pub(super) fn encode(inst: &Inst, writer: &mut Writer) -> Result<Encoded> {
    let halves = inst.split_dual().ok_or(WRONG_MODIFIERS)?;
    ensure(can_pair(&halves[0], &halves[1], writer.target), "the two instructions cannot issue together")?;
    let mut words = TAG.place(0x32u32)
        | X_RESULT.place(writer.vgpr(def(inst, 0), 1)?)
        | Y_RESULT.place(writer.vgpr(def(inst, 1), 1)? >> 1);
    for (index, half) in halves.iter().enumerate() {
        ensure(super::fits_short_encoding(half, writer.target), "a half does not fit VOPD")?;
        check_tie(half, half.op.info().tied_src())?;
        let [first, second] = short_sources(half, writer)?;
        words |= OPCODES[index].place(dual_number(half.op).unwrap_or_default())
            | FIRST_SOURCES[index].place(first)
            | SECOND_SOURCES[index].place(second);
    }
    Ok((words, 2))
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    static BY_NUMBER: std::sync::LazyLock<Vec<(u8, Opcode)>> =
        std::sync::LazyLock::new(|| Opcode::all().filter_map(|op| Some((dual_number(op)?, op))).collect());
    ensure(reader.target.has_vopd(), "VOPD needs wave32")?;
    let words = reader.take(2)?;
    let results = [X_RESULT.read(words), Y_RESULT.read(words) << 1 | !X_RESULT.read(words) & 1];
    let mut half = |index: usize| {
        let row = BY_NUMBER.iter().find(|row| u32::from(row.0) == OPCODES[index].read(words));
        let op = row.ok_or("the opcode is unknown")?.1;
        let second = super::operands::FIRST_VGPR + SECOND_SOURCES[index].read(words);
        Codes::short(op, results[index], FIRST_SOURCES[index].read(words), second).into_inst(
            op,
            Mods::None,
            reader,
        )
    };
    Ok(Inst::dual(&half(0)?, &half(1)?))
}

//! The instructions of gfx90a that work on two f32s at once.

use amdgcn_isa::{Inst, Mods, Opcode, Operand, RegRange, ValuMods};

use super::stop::Cause;

/// The two plain instructions that such an instruction stands for, if it is one.
pub fn halves(inst: &Inst) -> Option<Result<[Inst; 2], Cause>> {
    let op = match inst.op {
        Opcode::VPkAddF32 => Opcode::VAddF32,
        Opcode::VPkMulF32 => Opcode::VMulF32,
        Opcode::VPkFmaF32 => Opcode::VFmaF32,
        Opcode::VPkMovB32 => Opcode::VMovB32,
        _ => return None,
    };
    Some(half_of(inst, op, 0).and_then(|low| Ok([low, half_of(inst, op, 1)?])))
}

/// The plain instruction, with the opcode `op`, that gives result `half`.
fn half_of(inst: &Inst, op: Opcode, half: usize) -> Result<Inst, Cause> {
    let mods = inst.valu_mods();
    // A move takes each result from a source of its own.
    let (sources, picks) = match op {
        Opcode::VMovB32 => (half..half + 1, mods.op_sel),
        _ => (0..inst.srcs.len(), [mods.op_sel, mods.op_sel_hi][half]),
    };
    let neg = [mods.neg, mods.abs][half] >> sources.start;
    let dword = |range: RegRange, index: u16| RegRange::from(range.first.offset(index));
    let source = |index: usize| match (inst.src(index), picks >> index & 1) {
        (Operand::Reg(range), pick) => Ok(dword(range, pick.into()).into()),
        (constant, pick) if pick == 0 || constant == Operand::Const(0) => Ok(constant),
        _ => Err(Cause::Unsupported("the second single of a constant")),
    };
    let sources: Vec<Operand> = sources.map(source).collect::<Result<_, _>>()?;
    let plain = Inst::new(op, &[dword(inst.defs[0], half as u16)], &sources);
    Ok(plain.with_mods(Mods::Valu(ValuMods { neg, clamp: mods.clamp, ..ValuMods::NONE })))
}

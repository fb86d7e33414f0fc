//! Moves and swaps, as few instructions as may be.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Inst, Operand, Reg, RegRange, Target};

pub fn append_move(to: RegRange, from: Operand, out: &mut Vec<Inst>) {
    if from == to.into() {
        return;
    }
    let inst = Inst::new(if to.is_vgpr() { VMovB32 } else { SMovB32 }, &[to], &[from]);

    match out.last_mut().and_then(|last| Some((joined(last, &inst)?, last))) {
        Some((both, last)) => *last = both,
        None => {
            out.push(inst);
            merge_exec(out);
        }
    }
}

/// One `s_mov_b64` for two scalar moves that fill an aligned pair.
fn joined(first: &Inst, second: &Inst) -> Option<Inst> {
    if first.op != SMovB32 || second.op != SMovB32 {
        return None;
    }
    let [low, high] =
        if first.defs[0].first < second.defs[0].first { [first, second] } else { [second, first] };
    let pair = |low: RegRange, high: RegRange| {
        (low.first.is_sgpr() && low.first.0.is_multiple_of(2) && high.first == low.end())
            .then(|| RegRange::new(low.first, 2))
    };
    let source = match (low.src(0), high.src(0)) {
        (Operand::Reg(low), Operand::Reg(high)) => pair(low, high)?.into(),
        (Operand::Const(low), Operand::Const(high)) => {
            let value = (u64::from(high) << 32 | u64::from(low)) as i64;
            (-16..=0x7fff_ffff).contains(&value).then_some(Operand::Const(low))?
        }
        _ => return None,
    };
    Some(Inst::new(SMovB64, &[pair(low.defs[0], high.defs[0])?], &[source]))
}

pub fn append_swap(a: RegRange, b: RegRange, target: Target, out: &mut Vec<Inst>) {
    if target.has(VSwapB32) {
        out.push(Inst::new(VSwapB32, &[a, b], &[b.into(), a.into()]));
    } else {
        out.extend([a, b, a].map(|to| Inst::new(VXorB32, &[to], &[a.into(), b.into()])));
    }
}

/// If the last instruction replaces an `exec` that was only just set, that move goes.
#[inline]
pub fn merge_exec(out: &mut Vec<Inst>) {
    if let [.., before, last] = &mut out[..]
        && last.defs.first().is_some_and(|def| def.first == Reg::EXEC_LO)
        && before.defs[..] == last.defs[..]
        && matches!(before.op, SMovB32 | SMovB64)
        && before.src(0).reg().is_some()
    {
        let exec = Operand::from(before.defs[0]);
        last.srcs.iter_mut().filter(|src| **src == exec).for_each(|src| *src = before.src(0));
        out.swap_remove(out.len() - 2);
    }
}

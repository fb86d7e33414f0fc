//! Checks that an instruction's registers meet its constraints: widths, alignment, ties and early clobbers.

use std::ops::Range;

use smallvec::SmallVec;

use crate::mir::{Inst, Op, Operand};
use crate::regalloc::pool::{PhysReg, RegPool};

/// The index and the registers of each operand of the pool.
type Ranges = SmallVec<[(usize, Range<PhysReg>); 4]>;

pub fn check(old: &Inst, new: &Inst, pool: &RegPool) -> Result<(), String> {
    let sources = ranges(old, &old.srcs, &new.srcs, pool)?;
    let results = ranges(old, &old.defs, &new.defs, pool)?;
    for (index, range) in &results {
        let tied = old.tied_source(*index);
        if tied.is_some_and(|source| new.srcs[source] != new.defs[*index]) {
            return Err("a tie is broken".into());
        }
        let others = results.iter().filter(|(other, _)| other != index);
        let unread = sources.iter().filter(|&&(source, _)| old.early_clobber && Some(source) != tied);
        if others.chain(unread).any(|(_, other)| other.start < range.end && range.start < other.end) {
            return Err("a result overlaps another operand".into());
        }
    }
    Ok(())
}

fn ranges(inst: &Inst, old: &[Operand], new: &[Operand], pool: &RegPool) -> Result<Ranges, String> {
    let operands = old.iter().zip(new).enumerate().filter(|(_, (old, _))| pool.holds(old));
    let is_legal = |old: Operand, range: &Range<PhysReg>| {
        range.len() == old.width()
            && range.end <= pool.max_size
            && range.start.is_multiple_of(pool.alignment(inst, old))
            && (range.start == 0 || !matches!(inst.op, Op::Entry | Op::Return))
    };
    let range = |(index, (&old, &new))| match pool.regs(new).filter(|range| is_legal(old, range)) {
        Some(range) => Ok((index, range)),
        None => Err(format!("operand {index} has illegal registers")),
    };
    operands.map(range).collect()
}

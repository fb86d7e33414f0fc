//! Hints that let neighbouring instructions dual issue.
//!
//! The two halves of a VOPD must write VGPRs of different parity, and read different banks in each
//! source position; on GFX11 those must differ in parity too. Values that should differ are *rivals*.

use amdgcn_isa::{Opcode, Target};

use crate::buckets::Buckets;
use crate::dual_issue::may_dual_issue;
use crate::liveness::Liveness;
use crate::mir::{Function, Inst, Operand, RegFile, Value};
use crate::regalloc::pool::PhysReg;

pub struct ParityHints {
    /// By value: the first of the chain of accumulators that it ends, whose register it will get.
    leaders: Vec<u32>,
    /// By leader.
    rivals: Buckets<u32>,
    is_odd: Vec<Option<bool>>,
}

fn vgpr(operand: Option<&Operand>) -> Option<Value> {
    match operand {
        Some(&Operand::Value(value)) if value.is_in(RegFile::Vgpr) && !value.is_placeholder() => Some(value),
        _ => None,
    }
}

impl ParityHints {
    pub fn new(function: &Function, liveness: &mut Liveness, target: Target) -> Self {
        let count = function.values.count(RegFile::Vgpr);
        let (mut leaders, mut pairs): (Vec<u32>, _) = ((0..count as u32).collect(), Vec::new());
        for (id, block) in function.blocks.iter().enumerate() {
            let mut unpaired: Option<&Inst> = None;
            for (inst, position) in block.insts.iter().zip(liveness.enter(id) + 1..) {
                if inst.opcode() == Some(Opcode::VFmaF32)
                    && let (Some(def), Some(addend)) = (vgpr(inst.defs.first()), vgpr(inst.srcs.get(2)))
                    && liveness.dies_at(addend, position)
                {
                    leaders[def.index()] = leaders[addend.index()];
                }
                let candidate = may_dual_issue(inst, target).then_some(inst);
                unpaired = match (unpaired, candidate) {
                    (Some(first), Some(second)) if !second.srcs.contains(&first.defs[0]) => {
                        pairs.extend(rivals(first, second));
                        None
                    }
                    _ => candidate,
                };
            }
        }
        let leaders_of = |pair: &[Value; 2]| pair.map(|value| leaders[value.index()]);
        let both_ways: Vec<_> = pairs.iter().map(leaders_of).flat_map(|[a, b]| [(a, b), (b, a)]).collect();
        Self { rivals: Buckets::new(count, &both_ways), is_odd: vec![None; count], leaders }
    }

    pub fn note_assigned(&mut self, value: Value, reg: PhysReg) {
        self.is_odd[self.leaders[value.index()] as usize] = Some(reg % 2 == 1);
    }

    /// Whether the value had better be in an odd register, if its rivals make a difference.
    pub fn prefers_odd(&self, value: Value) -> Option<bool> {
        let rivals = self.rivals[self.leaders[value.index()] as usize].iter();
        let votes: i32 =
            rivals.filter_map(|&rival| self.is_odd[rival as usize]).map(|odd| if odd { -1 } else { 1 }).sum();
        (votes != 0).then_some(votes > 0)
    }
}

fn rivals(first: &Inst, second: &Inst) -> impl Iterator<Item = [Value; 2]> {
    // Only source 0 can be anything but a VGPR, so a lone VGPR ends up as source 1.
    let sources = |inst: &Inst| match [0, 1].map(|index| vgpr(inst.srcs.get(index))) {
        [lone, None] if inst.srcs.len() > 1 => [None, lone],
        both => both,
    };
    let ([a, b], [mut c, mut d]) = (sources(first), sources(second));
    if c.is_some() && (a == c || b == d) {
        (c, d) = (d, c);
    }
    let results = (vgpr(first.defs.first()), vgpr(second.defs.first()));
    [results, (a, c), (b, d)].into_iter().filter_map(|(x, y)| Some([x?, y?]))
}

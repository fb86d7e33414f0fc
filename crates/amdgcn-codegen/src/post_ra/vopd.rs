//! Pairs independent VALU instructions for dual issue (VOPD).
//!
//! The pairing is greedy: each candidate looks a few instructions back for a partner, and one of the two
//! moves to the other. The counterparts are LLVM's `GCNCreateVOPD` and ACO's `schedule_vopd`.

use amdgcn_ir::Context;
use amdgcn_isa::{
    Generation, Inst, Mods, OpFlags, RegRange, Target, Unit, can_pair, dual_number, fits_short_encoding,
};

use super::edits::Edits;
use super::regs::writes_exec;
use crate::machine::Program;

const WINDOW: usize = 10;

pub fn form_vopd(program: &mut Program, cx: &Context<'_>) {
    if cx.target.has_vopd() {
        let mut pairing = Pairing::default();
        program.blocks.iter_mut().for_each(|block| pairing.run(&mut block.insts, cx.target));
    }
}

/// The registers that instructions touch, folded into 128 bits. A false overlap only loses a pair.
#[derive(Clone, Copy, Default)]
struct Footprint {
    reads: u128,
    writes: u128,
}

impl Footprint {
    fn of(inst: &Inst) -> Self {
        let fold = |set: u128, range: RegRange| {
            // The low SGPRs and the low VGPRs are the busy ones, so they start far apart.
            let start = u32::from(range.first.0) + if range.is_vgpr() { 0 } else { 96 };
            set | (u128::MAX >> (128 - range.count.clamp(1, 128))).rotate_left(start)
        };
        Self { reads: inst.src_regs().fold(0, fold), writes: inst.defs.iter().copied().fold(0, fold) }
    }

    fn commutes_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) | self.reads & other.writes == 0
    }

    fn union(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    footprint: Footprint,
    is_candidate: bool,
    is_removed: bool,
}

#[derive(Default)]
struct Pairing {
    slots: Vec<Slot>,
    edits: Edits,
}

impl Pairing {
    fn run(&mut self, insts: &mut Vec<Inst>, target: Target) {
        self.slots.clear();
        let mut start = 0;
        for position in 0..insts.len() {
            let inst = &insts[position];
            let is_candidate = is_candidate(inst, target);
            self.slots.push(Slot { footprint: Footprint::of(inst), is_candidate, is_removed: false });
            if is_candidate {
                self.find_partner(insts, start.max(position.saturating_sub(WINDOW)), target);
            } else if is_barrier(inst) {
                start = position + 1;
            }
        }
        for (position, _) in self.slots.iter().enumerate().filter(|(_, slot)| slot.is_removed) {
            self.edits.remove(position);
        }
        self.edits.apply(insts);
    }

    /// Pairs the instruction of the last slot with one from `start` on.
    fn find_partner(&mut self, insts: &mut [Inst], start: usize, target: Target) {
        let late = self.slots.len() - 1;
        let (own, mut between) = (self.slots[late].footprint, Footprint::default());
        for early in (start..late).rev() {
            let Slot { footprint, is_candidate, .. } = self.slots[early];
            if is_candidate && footprint.writes & (own.reads | own.writes) == 0 {
                // Moving down is better: it cannot bring the wait for a load forward.
                let sinks = footprint.commutes_with(between);
                let keeps_order = footprint.reads & own.writes != 0;
                let may_move = sinks || own.commutes_with(between);
                if may_move && let Some(pair) = pair(&insts[early], &insts[late], keeps_order, target) {
                    let (kept, removed) = if sinks { (late, early) } else { (early, late) };
                    insts[kept] = pair;
                    self.slots[kept] = Slot { footprint: footprint.union(own), ..Slot::default() };
                    self.slots[removed] = Slot { is_removed: true, ..Slot::default() };
                    return;
                }
            }
            between = between.union(footprint);
        }
    }
}

fn is_candidate(inst: &Inst, target: Target) -> bool {
    dual_number(inst.op).is_some()
        && inst.mods == Mods::None
        && inst.srcs.len() == inst.op.info().srcs.len()
        && inst.defs.len() == 1
        && fits_short_encoding(inst, target)
}

/// Whether no VALU instruction may move across it.
fn is_barrier(inst: &Inst) -> bool {
    let info = inst.op.info();
    let is_relative = info.unit() != Unit::LdsDir && info.has(OpFlags::READS_M0);
    info.unit() == Unit::Control || info.has(OpFlags::SIDE_EFFECTS) || is_relative || writes_exec(inst)
}

/// With `keeps_order`, `late` overwrites a source of `early`, which must then be the first half.
fn pair(early: &Inst, late: &Inst, keeps_order: bool, target: Target) -> Option<Inst> {
    if (early.defs[0].first.0 ^ late.defs[0].first.0) & 1 == 0 {
        return None;
    }
    let (x, y) = if keeps_order || dual_number(early.op) < Some(16) { (early, late) } else { (late, early) };
    let join = |x: &Inst, y: &Inst| {
        (can_pair(x, y, target) && !loses_interlock(x, y, target)).then(|| Inst::dual(x, y))
    };
    join(x, y).or_else(|| join(x, &commuted(y)?)).or_else(|| join(&commuted(x)?, y))
}

/// LLVM's `GFX11VOPDInterlockHazard`: of two VGPRs of one parity in source 0, or in source 1, one may be read
/// before its value is there. The encoding allows such a pair.
fn loses_interlock(x: &Inst, y: &Inst, target: Target) -> bool {
    let parity = |inst: &Inst, slot| inst.src(slot).reg().filter(|it| it.is_vgpr()).map(|it| it.first.0 & 1);
    target.generation() == Generation::Gfx11
        && (0..2).any(|slot| parity(x, slot).is_some() && parity(x, slot) == parity(y, slot))
}

/// The same with its sources in each other's register banks.
fn commuted(inst: &Inst) -> Option<Inst> {
    let op = inst.op.swapped().filter(|_| inst.src(0).is_vgpr())?;
    let mut commuted = Inst::new(op, &inst.defs, &inst.srcs);
    commuted.srcs.swap(0, 1);
    Some(commuted)
}

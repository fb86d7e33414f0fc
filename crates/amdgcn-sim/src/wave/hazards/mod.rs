//! Sequences of instructions that the hardware gets wrong, watched for along the path that a wave takes.
//!
//! Where LLVM and Mesa both avoid a hazard but disagree on what ends it, either remedy is accepted.

mod clauses;
mod common;
mod gcn;
mod gfx10;
mod gfx11;
mod gfx12;
mod kind;
mod masks;

use amdgcn_isa::Generation::{Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Features, ImageSrc, Inst, Mods, Opcode, Operand, RegRange, Target, Unit};

use self::common::Previous;
pub use self::kind::{Found, Hazard};
use super::counters::Counters;
use super::footprint::writes_memory;
use super::program::Step;

const GS_DONE: u16 = 3;

/// What the instructions so far have left behind.
#[derive(Default)]
pub struct Hazards {
    /// Another shader part may have run on into this one.
    follows_part: bool,
    previous: Option<Previous>,
    /// No VALU instruction has run since a `v_cmpx`.
    after_cmpx: bool,
    clauses: clauses::State,
    gcn: gcn::State,
    gfx10: gfx10::State,
    gfx11: gfx11::State,
    gfx12: gfx12::State,
    /// The same, if the VALU has read every SGPR in the part before.
    gfx12_after_part: Option<gfx12::State>,
}

impl Hazards {
    pub fn follow_part(&mut self) {
        (self.follows_part, self.gfx12_after_part) = (true, Some(gfx12::State::with_all_read()));
    }

    /// The hazards that the first instructions of the next shader part could run into.
    pub fn left_open(&self, target: Target, counters: &Counters) -> Found {
        let mut found = Found::default();
        found.across_parts_when(self.after_cmpx, Hazard::VcmpxPermlane);
        self.clauses.left_open(&mut found);
        match target.generation() {
            Gfx10 => self.gfx10.left_open(self.previous, target, &mut found),
            Gfx11 | Gfx12 => self.gfx11.left_open(counters.vector_memory_pending(), &mut found),
            _ => self.gcn.left_open(target, &mut found),
        }
        let sgprs = self.gfx12_after_part.as_ref().unwrap_or(&self.gfx12);
        found.across_parts_when(sgprs.has_unsettled_writes(), Hazard::ValuReadSgpr);
        found
    }

    /// `counters` has seen the instruction already.
    pub fn issue(&mut self, step: &Step, target: Target, counters: &Counters) -> Found {
        let mut found = Found::default();
        let generation = target.generation();
        check_operands(&step.inst, target, &mut found);
        let is_gs_done = generation <= Gfx10
            && matches!(step.inst.op, Opcode::SSendmsg | Opcode::SSendmsghalt)
            && step.inst.imm() & 0xf == GS_DONE;
        found.when(is_gs_done && counters.vector_memory_pending(), Hazard::GsDoneBeforeStores);
        if self.follows_part {
            let is_first_nsa = generation == Gfx10 && self.previous.is_none() && gfx10::is_long_nsa(step);
            found.across_parts_when(is_first_nsa, Hazard::NsaAfterExecWrite);
            found.across_parts_when(generation < Gfx10 && self.gcn.is_early_dpp(step), Hazard::DppRead);
        }
        self.clauses.issue(step, target, &mut found);
        match generation {
            Gfx10 => self.gfx10.issue(step, self.previous, target, &mut found),
            Gfx11 | Gfx12 => self.gfx11.issue(step, self.previous, target, &mut found),
            _ => self.gcn.issue(step, target, counters.scalar_loads_pending(), &mut found),
        }
        if generation == Gfx12 {
            let is_early = self.gfx12.issue(step);
            let may_be_early = self.gfx12_after_part.as_mut().is_some_and(|state| state.issue(step));
            found.when(is_early, Hazard::ValuReadSgpr);
            found.across_parts_when(may_be_early && !is_early, Hazard::ValuReadSgpr);
        }
        let writes_exec = step.footprint.writes_exec();
        if step.footprint.unit == Unit::Valu
            && (generation >= Gfx11 || target.has_feature(Features::GFX10_1_BUGS))
        {
            found.when(self.after_cmpx && is_permlane(step.inst.op), Hazard::VcmpxPermlane);
            // GFX10 discards a `v_nop` before it can help.
            self.after_cmpx =
                writes_exec || self.after_cmpx && generation == Gfx10 && step.inst.op == Opcode::VNop;
        }
        self.previous = Some(Previous { op: step.inst.op, writes_exec });
        found
    }
}

/// The bugs that one instruction triggers alone.
fn check_operands(inst: &Inst, target: Target, found: &mut Found) {
    let needs_own_result = match inst.op {
        Opcode::VInterpP1F32 => target.has_feature(Features::LDS_16_BANKS),
        Opcode::VMadU64U32 | Opcode::VMadI64I32 => target.has_feature(Features::GFX11_0_BUGS),
        _ => false,
    };
    if let Some(&def) = inst.defs.first().filter(|_| needs_own_result) {
        found
            .when(inst.src_regs().any(|source| def.overlaps(source.first.into())), Hazard::OverlappingResult);
        found.when(inst.src_regs().any(|source| def.overlaps(source)), Hazard::OverlappingAddend);
    }
    if target.has_feature(Features::GFX90A) {
        let is_odd = |range: RegRange| range.is_vgpr() && range.count > 1 && range.first.0 % 2 == 1;
        let address = inst.src(ImageSrc::Address).reg().filter(|_| inst.op == Opcode::Image);
        let has_odd_address = address.is_some_and(|address| address.first.0 % 2 == 1);
        found.when(
            has_odd_address || inst.src_regs().chain(inst.defs.iter().copied()).any(is_odd),
            Hazard::OddTuple,
        );
    }
    if let Some([x, y]) = inst.split_dual().filter(|_| target.generation() == Gfx11) {
        let clash = |(a, b): (&Operand, &Operand)| match (a.reg(), b.reg()) {
            (Some(a), Some(b)) => a.is_vgpr() && b.is_vgpr() && a.first.0 % 2 == b.first.0 % 2,
            _ => false,
        };
        found.when(x.srcs.iter().zip(&y.srcs).take(2).any(clash), Hazard::VopdInterlock);
    }
    if let Mods::Image(mods) = inst.mods {
        let has_dlc = target.generation() == Gfx10 && mods.cache.has(amdgcn_isa::image::ImageCache::DLC);
        found.when(has_dlc && writes_memory(inst), Hazard::DlcOnWrite);
    }
}

fn is_permlane(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, VPermlane16B32 | VPermlanex16B32 | VPermlane64B32 | VPermlane16VarB32 | VPermlanex16VarB32)
}

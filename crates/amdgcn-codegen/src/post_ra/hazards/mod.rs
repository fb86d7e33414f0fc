//! The dependencies that the hardware does not check itself. `docs/hazards.md` lists them.

mod gcn;
mod gfx10;
mod gfx11;
mod priority;
mod recent;
mod replay;
mod sgpr_forwarding;

use amdgcn_isa::Generation::{Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Depctr, Features, Inst, Mods, Opcode, Target, Unit};

use super::dataflow::{Tracker, track};
use super::edits::Edits;
use crate::machine::Program;

pub fn mend(program: &mut Program, target: Target) {
    if target.has_feature(Features::EXPORT_PRIORITY) {
        priority::lower_after_exports(program);
    }
    if target.has_feature(Features::GFX90A) {
        gcn::pad_wide_shifts(program);
    }
    // Following every VGPR is the costly part, and only these instructions need it.
    let has = |test: fn(&Inst) -> bool| program.blocks.iter().flat_map(|block| &block.insts).any(test);
    match target.generation() {
        Gfx10 => run(program, target, gfx10::State::default()),
        Gfx11 | Gfx12 => {
            let state = gfx11::State::new(has(|inst| inst.unit() == Unit::LdsDir));
            run(program, target, state);
        }
        _ => {
            let state = gcn::State::new(has(|inst| matches!(inst.mods, Mods::Dpp(..))));
            run(program, target, state);
        }
    }
}

/// One generation's hazards.
trait Rules: Clone {
    /// Adds what another path has left open, and says whether that was news.
    fn join(&mut self, other: &Self) -> bool;

    /// Asks for what must come before `inst`.
    fn check(&self, inst: &mut Inst, target: Target, fixes: &mut Fixes);

    /// Notes the hazards that `inst` opens and closes. Fixes pass through here too.
    fn issue(&mut self, inst: &Inst, target: Target);

    /// Asks for what makes any first instruction of the next shader part safe.
    fn close(&self, target: Target, fixes: &mut Fixes);
}

/// What to put before an instruction.
#[derive(Default)]
struct Fixes {
    insts: Vec<Inst>,
    /// The fields of `s_waitcnt_depctr` that must be zero.
    drained: u16,
    wait_states: u8,
}

impl Fixes {
    fn drain(&mut self, counter: Depctr, is_needed: bool) {
        if is_needed {
            self.drained |= counter.mask();
        }
    }

    fn pad(&mut self, wait_states: u8) {
        self.wait_states = self.wait_states.max(wait_states);
    }
}

fn drains(inst: &Inst, counter: Depctr) -> bool {
    inst.op == Opcode::SWaitAlu && counter.count(inst.imm()) == 0
}

/// The wait states that pass while `inst` issues.
fn wait_states(inst: &Inst) -> u8 {
    if inst.op == Opcode::SNop { 1 + (inst.imm() & 7) as u8 } else { 1 }
}

#[derive(Clone)]
struct Mender<R> {
    target: Target,
    rules: R,
    replay: replay::Run,
}

fn run(program: &mut Program, target: Target, rules: impl Rules) {
    track(program, Mender { target, rules, replay: replay::Run::default() });
}

impl<R: Rules> Tracker for Mender<R> {
    fn join(&mut self, other: &Self) -> bool {
        self.rules.join(&other.rules) | self.replay.join(&other.replay)
    }

    fn run(&mut self, insts: &mut [Inst], returns: bool, edits: &mut Edits) {
        let mut fixes = Fixes::default();
        for (position, inst) in insts.iter_mut().enumerate() {
            self.rules.check(inst, self.target, &mut fixes);
            if self.target.may_replay() && self.replay.must_end_before(inst) {
                fixes.pad(1);
            }
            self.insert(&mut fixes, position, edits);
            self.issue(inst);
        }
        if returns {
            self.rules.close(self.target, &mut fixes);
            self.insert(&mut fixes, insts.len(), edits);
        }
    }
}

impl<R: Rules> Mender<R> {
    fn issue(&mut self, inst: &Inst) {
        self.rules.issue(inst, self.target);
        if self.target.may_replay() {
            self.replay.issue(inst);
        }
    }

    #[inline]
    fn insert(&mut self, fixes: &mut Fixes, position: usize, edits: &mut Edits) {
        if fixes.insts.is_empty() && fixes.drained == 0 && fixes.wait_states == 0 {
            return;
        }
        let Fixes { insts, drained, wait_states } = std::mem::take(fixes);
        let wait =
            (drained != 0).then(|| Inst::with_imm(Opcode::SWaitAlu, Depctr::none(self.target) & !drained));
        let missing = usize::from(wait_states).saturating_sub(insts.len() + wait.iter().len());
        let nop = (missing > 0).then(|| Inst::with_imm(Opcode::SNop, missing as u16 - 1));
        for inst in wait.into_iter().chain(insts).chain(nop) {
            self.issue(&inst);
            edits.insert(position, inst);
        }
    }
}

/// A `v_permlane*` as the first VALU instruction after a `v_cmpx` sees the old `exec`. A move of its
/// source onto itself comes between; a `v_nop` would be dropped too early.
fn permlane_spacer(inst: &Inst) -> Option<Inst> {
    use Opcode::*;
    let is_permlane = matches!(inst.op, VPermlane16B32 | VPermlanex16B32 | VPermlane64B32)
        || matches!(inst.op, VPermlane16VarB32 | VPermlanex16VarB32);
    let source = inst.src(0).reg().filter(|_| is_permlane)?;
    Some(Inst::new(VMovB32, &[source], &[source.into()]))
}

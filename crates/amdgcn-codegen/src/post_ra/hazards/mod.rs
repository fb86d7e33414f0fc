//! Mitigates hazards: the dependencies that the hardware does not check itself. `docs/hazards.md` lists them.
//!
//! A forward dataflow analysis follows the open hazards along every path, and each gets its remedy just before
//! the instruction that would run into it. The counterparts are LLVM's `GCNHazardRecognizer` and
//! `AMDGPUWaitSGPRHazards`, and ACO's `insert_NOPs`. The hazards have the names that they have there.

mod gcn;
mod gfx10;
mod gfx11;
mod recent;
mod rules;
mod sgpr_forwarding;
mod soft_clause;

use amdgcn_ir::Context;
use amdgcn_isa::Generation::{Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Inst, Mods, Target, Unit};

use self::rules::{Fixes, Rules};
use self::soft_clause::SoftClause;
use super::dataflow::{ForwardState, solve_and_edit};
use super::edits::Edits;
use crate::machine::Program;

pub fn mitigate_hazards(program: &mut Program, cx: &Context<'_>) {
    // Following every VGPR is the costly part, and only some instructions need it.
    match cx.target.generation() {
        Gfx10 => mitigate(program, cx.target, gfx10::State::default()),
        Gfx11 | Gfx12 => {
            let may_load_parameters =
                program.returns() || program.insts().any(|inst| inst.unit() == Unit::LdsDir);
            mitigate(program, cx.target, gfx11::State::new(may_load_parameters));
        }
        _ => {
            let has_dpp = program.insts().any(|inst| matches!(inst.mods, Mods::Dpp(..)));
            mitigate(program, cx.target, gcn::State::new(has_dpp));
        }
    }
}

fn mitigate(program: &mut Program, target: Target, mut rules: impl Rules) {
    if program.info.may_follow_a_part() {
        rules.follow_part(target);
    }
    solve_and_edit(program, OpenHazards { target, rules, soft_clause: SoftClause::default() });
}

#[derive(Clone)]
struct OpenHazards<R> {
    target: Target,
    rules: R,
    soft_clause: SoftClause,
}

impl<R: Rules> ForwardState for OpenHazards<R> {
    fn join(&mut self, other: &Self) -> bool {
        self.rules.join(&other.rules) | self.soft_clause.join(&other.soft_clause)
    }

    fn transfer(&mut self, insts: &mut [Inst], returns: bool, edits: &mut Edits) {
        let mut fixes = Fixes::default();
        for (position, inst) in insts.iter_mut().enumerate() {
            self.rules.check(inst, self.target, &mut fixes);
            fixes.pad(self.soft_clause.must_end_before(inst).into());
            self.insert(&mut fixes, position, edits);
            self.issue(inst);
        }
        if returns {
            self.rules.close(self.target, &mut fixes);
            fixes.pad(self.soft_clause.is_open().into());
            self.insert(&mut fixes, insts.len(), edits);
        }
    }
}

impl<R: Rules> OpenHazards<R> {
    fn issue(&mut self, inst: &Inst) {
        self.rules.issue(inst, self.target);
        if self.target.may_replay() {
            self.soft_clause.issue(inst);
        }
    }

    fn insert(&mut self, fixes: &mut Fixes, position: usize, edits: &mut Edits) {
        if !fixes.is_empty() {
            for inst in std::mem::take(fixes).into_insts(self.target) {
                self.issue(&inst);
                edits.insert(position, inst);
            }
        }
    }
}

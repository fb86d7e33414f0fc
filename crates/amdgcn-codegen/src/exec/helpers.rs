//! The lanes that a function starts with, its helper lanes, and the lanes that it ends.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{CmpType, Cond, Reg, RegRange};

use super::builder::{ALL_LANES, AND, AND_NOT, MOV, WQM};
use super::state::{Arrival, Exec, State, Waiting};
use super::{Linearizer, lift, quads};
use crate::cfg::Node;
use crate::mir::{File, Implicit, InitialExec, Inst, Lanes, Op, Operand};

/// Whole-quad mode within one block.
pub struct Mode {
    /// Whether each instruction, and then what follows the block, needs the helper lanes.
    pub needs: Vec<bool>,
    /// Whether SCC is live before each instruction. A change of mode would overwrite it.
    holds_scc: Vec<bool>,
    /// The index from which nothing does.
    end: usize,
    /// While the helper lanes pause for a store, `exec` with them.
    paused: Option<Operand>,
    stale: quads::Stale,
}

fn live_scc(insts: &[Inst]) -> Vec<bool> {
    let (mut is_live, mut before) = (false, vec![false; insts.len()]);
    for (inst, before) in insts.iter().zip(&mut before).rev() {
        is_live = inst.implicit_reads().contains(Implicit::SCC)
            || is_live && !inst.implicit_writes().contains(Implicit::SCC);
        *before = is_live;
    }
    before
}

impl Linearizer<'_> {
    /// What follows `Op::Entry`.
    pub(super) fn start(&mut self, initial: Option<InitialExec>, prologue: &mut Vec<Inst>) {
        if let Some(initial) = initial {
            self.set_initial_exec(initial);
        }
        prologue.drain(..).for_each(|inst| self.out.push(inst));
    }

    /// The mode at the start of a block, unless it has nothing to do with helper lanes.
    pub(super) fn begin_modes(&self, block: Node, insts: &mut [Inst]) -> Option<Mode> {
        let is_last = self.plan.last_with_helpers == Some(block);
        let may_change = is_last || insts.iter().any(|inst| inst.lanes == Lanes::Exact);
        if !(block == 0 && self.plan.needs_helpers || self.state.live.is_some() && may_change) {
            return None;
        }
        let mut needs = quads::needs_helpers(insts, !is_last);
        if self.optimize {
            lift::lift_over_stores(insts, &mut needs, self.out.values, self.target);
        }
        needs.push(!is_last);
        needs[0] |= block == 0 && !self.optimize;
        let holds_scc = live_scc(insts);
        (1..insts.len()).rev().for_each(|index| needs[index - 1] |= holds_scc[index] && needs[index]);
        let end = needs.iter().rposition(|&needs| needs).map_or(0, |last| last + 1);
        Some(Mode { needs, holds_scc, end, paused: None, stale: quads::Stale::NONE })
    }

    /// Sets the mode for an instruction of the block.
    pub(super) fn prepare_mode(&mut self, mode: &mut Mode, index: usize, inst: &Inst) {
        let is_misled = index < mode.end && !mode.needs[index] && mode.stale.misleads(inst);
        if !mode.holds_scc[index] {
            self.switch_mode(mode, index, inst.lanes == Lanes::Exact || is_misled);
        }
        if index < mode.end {
            mode.stale.follow(inst, self.state.live.is_some() && mode.paused.is_none());
        }
    }

    /// Starts, pauses, resumes or ends whole-quad mode for the instruction at `index`.
    pub(super) fn switch_mode(&mut self, mode: &mut Mode, index: usize, is_exact: bool) {
        let exec = self.out.exec;
        match (self.state.live, mode.paused) {
            _ if index >= mode.end => self.drop_helpers(),
            (None, _) if mode.needs[index] => {
                self.state.live = Some(self.out.mask(MOV, &[exec]));
                self.out.mask_into(WQM, exec, &[exec]);
            }
            (Some(_), Some(with_helpers)) if mode.needs[index] => {
                self.out.set_exec(with_helpers);
                mode.paused = None;
            }
            (Some(live), None) if is_exact => {
                mode.paused = Some(self.out.mask([SAndSaveexecB32, SAndSaveexecB64], &[live]))
            }
            _ => {}
        }
    }

    fn set_initial_exec(&mut self, initial: InitialExec) {
        match initial {
            InitialExec::Mask(u64::MAX) => self.out.set_exec(ALL_LANES),
            InitialExec::Mask(bits) => {
                let halves = [(Reg::EXEC_LO, bits as u32), (Reg::EXEC_HI, (bits >> 32) as u32)];
                for (half, bits) in halves.into_iter().take(self.target.mask_dwords().into()) {
                    self.out.push(Inst::machine(
                        SMovB32,
                        &[RegRange::from(half).into()],
                        &[Operand::constant(bits)],
                    ));
                }
            }
            InitialExec::Count { count, shift } => {
                let lanes = self.out.values.fresh(File::Sgpr).into();
                let field = Operand::constant(7 << 16 | u32::from(shift & 31));
                self.out.push(Inst::machine(SBfeU32, &[lanes], &[count.into(), field]));
                // `s_bfm` takes its count modulo the wave size.
                let some = self.out.mask([SBfmB32, SBfmB64], &[lanes, Operand::constant(0)]);
                let all = Operand::constant(self.target.wave_size().lanes());
                self.out.push(Inst::machine(SCmp(Cond::Ge, CmpType::U32), &[], &[lanes, all]));
                self.out.mask_into([SCselectB32, SCselectB64], self.out.exec, &[ALL_LANES, some]);
            }
        }
    }

    /// Leaves whole-quad mode for good.
    pub(super) fn drop_helpers(&mut self) {
        if let Some(live) = self.state.live.take() {
            self.out.update_exec(AND, live);
        }
    }

    /// `kill` or `demote`. They differ only while there are helper lanes.
    pub(super) fn end_lanes(&mut self, op: Op, survivors: Operand) {
        let Some(live) = self.state.live else {
            self.out.update_exec(AND, survivors);
            self.state.entry(self.plan.killed(), 0).waiting = Waiting::Somebody;
            return self.skip_if_empty();
        };
        let all_run = self.state.destinations.is_empty();
        let live = if all_run {
            self.out.mask(AND, &[live, survivors])
        } else {
            let ended = self.out.mask(AND_NOT, &[self.out.exec, survivors]);
            self.out.mask(AND_NOT, &[live, ended])
        };
        self.state.live = Some(live);
        let [edge, other] = self.out.branch(SCbranchScc0);
        self.arrivals[self.plan.killed() as usize].push(Arrival {
            edge,
            state: State::default(),
            exec: Exec::Stale,
        });
        self.out.follow(other);
        let running = if op == Op::Demote { self.out.mask(WQM, &[live]) } else { survivors };
        self.out.update_exec(AND, running);
        if !all_run {
            self.skip_if_empty();
        }
    }
}

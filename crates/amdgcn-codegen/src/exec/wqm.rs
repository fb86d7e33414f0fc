//! Whole-quad mode (WQM): turns the helper lanes on before the first instruction that needs them, off after
//! the last, and off for a moment around each store between.

use amdgcn_isa::Opcode::{SAndSaveexecB32, SAndSaveexecB64};

use super::builder::{AND, MOV, WQM};
use super::linearizer::Linearizer;
use super::wqm_analysis::{Stale, needs_helpers};
use crate::mir::{BlockId, ExecMode, Implicit, Inst, Operand};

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
    stale: Stale,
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
    /// The mode at the start of a block, unless it has nothing to do with helper lanes.
    pub(super) fn begin_modes(&self, block: BlockId, insts: &[Inst]) -> Option<Mode> {
        let is_last = self.plan.last_with_helpers == Some(block);
        let may_change = is_last || insts.iter().any(|inst| inst.exec_mode == ExecMode::Exact);
        if !(block == 0 && self.plan.needs_helpers || self.state.live.is_some() && may_change) {
            return None;
        }
        let mut needs = needs_helpers(insts, !is_last);
        needs.push(!is_last);
        let holds_scc = live_scc(insts);
        (1..insts.len()).rev().for_each(|index| needs[index - 1] |= holds_scc[index] && needs[index]);
        let end = needs.iter().rposition(|&needs| needs).map_or(0, |last| last + 1);
        Some(Mode { needs, holds_scc, end, paused: None, stale: Stale::NONE })
    }

    /// Sets the mode for an instruction of the block.
    pub(super) fn prepare_mode(&mut self, mode: &mut Mode, index: usize, inst: &Inst) {
        let is_misled = index < mode.end && !mode.needs[index] && mode.stale.misleads(inst);
        if !mode.holds_scc[index] {
            self.switch_mode(mode, index, inst.exec_mode == ExecMode::Exact || is_misled);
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

    /// Leaves whole-quad mode for good.
    pub(super) fn drop_helpers(&mut self) {
        if let Some(live) = self.state.live.take() {
            self.out.update_exec(AND, live);
        }
    }
}

//! Turns the logical CFG, which each lane follows, into the linear CFG, which the wave follows, and
//! switches `exec` wherever the running lanes change. It also lowers whole-quad mode (WQM), kills and
//! waterfall loops. VGPRs are allocated by now, and SGPRs are not.
//!
//! The wave visits the blocks in layout order, and always goes on to the first at which lanes wait. That
//! is the rule of thread frontiers (Diamos et al., "SIMD Re-Convergence at Thread Frontiers", 2011), and
//! it needs no structured CFG. Each linear edge carries a [`State`] that says which lanes wait where.
//! Where such edges meet, what differs gets a phi.
//!
//! The counterparts are ACO's `insert_exec_mask`, and LLVM's `SILowerControlFlow` and `SIWholeQuadMode`.

use amdgcn_ir::{CallingConvention, Context};
use amdgcn_isa::Generation;

use super::builder::{ALL_LANES, Builder};
use super::linearizer::{Linearizer, Marks};
use super::plan::Plan;
use super::state::State;
use crate::info::FunctionInfo;
use crate::mir::{BlockId, ExecMode, Function, Inst, Op, Operand};
use crate::{Error, scratch};
use amdgcn_ir::analysis::CfgInfo;

pub fn insert_exec_mask(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let target = cx.target;
    if function.info.attributes.wqm_outputs {
        keep_helpers_for_results(function);
    }
    let cfg = CfgInfo::new(function)
        .map_err(|_| Error::internal("insert-exec-mask", "the CFG has become irreducible"))?;
    let plan = Plan::new(function, &cfg, target)?;
    let count = function.blocks.len();
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut prologue =
        scratch::prologue(&mut blocks[0].insts[0], &mut function.values, function.info.abi.scratch, target);
    let mut linearizer = Linearizer {
        cfg: &cfg,
        plan,
        logical: blocks,
        out: Builder::new(&mut function.values, target),
        target,
        address_high_bits: function.info.attributes.address_high_bits,
        state: State::default(),
        may_be_empty: false,
        // Two more for the exits.
        arrivals: vec![Vec::new(); count + 2],
        marks: vec![Marks::default(); count],
    };
    linearizer.out.start_block();
    for &block in cfg.order() {
        if block == 0 || linearizer.enter(block) {
            let mut insts = std::mem::take(&mut linearizer.logical[block as usize].insts);
            if block == 0 {
                linearizer.out.push(insts[0].clone());
                linearizer.start(function.initial_exec, &mut prologue);
            }
            let terminator =
                insts.pop().ok_or_else(|| Error::internal("insert-exec-mask", "an empty block"))?;
            linearizer.run_body(block, insts);
            linearizer.leave(block, terminator)?;
        }
    }
    linearizer.add_exits(&function.info);
    function.blocks = linearizer.finish();
    Ok(())
}

/// The next shader part takes derivatives of the returned VGPRs, so the helper lanes must compute them.
fn keep_helpers_for_results(function: &mut Function) {
    for block in &mut function.blocks {
        if let Some(Inst { op: Op::Return, srcs, .. }) = block.insts.last()
            && let [_, vgprs] = srcs[..]
            && vgprs != Operand::OFF
        {
            block.insert_at_end([Inst::new(Op::NeedHelpers, &[], &[vgprs]).with_exec_mode(ExecMode::Wqm)]);
        }
    }
}

impl Linearizer<'_> {
    fn run_body(&mut self, block: BlockId, insts: Vec<Inst>) {
        let mut mode = self.begin_modes(block, &insts);
        self.out.reserve(insts.len() + 2);
        for (index, inst) in insts.into_iter().enumerate() {
            if let Some(mode) = &mut mode {
                self.prepare_mode(mode, index, &inst);
            }
            match inst.op {
                Op::Entry | Op::NeedHelpers | Op::SchedBarrier => {}
                Op::Kill | Op::Demote => self.end_lanes(inst.op, inst.srcs[0]),
                Op::LiveMask => self.out.copy_mask(inst.defs[0], self.state.live.unwrap_or(ALL_LANES)),
                _ if inst.waterfall != 0 => self.out.waterfall(inst, self.address_high_bits),
                _ => self.out.push(inst),
            }
        }
        if let Some(mode) = &mut mode {
            self.switch_mode(mode, mode.needs.len() - 1, false);
        }
        let marks = &mut self.marks[block as usize];
        (marks.end, marks.may_end_empty) = (self.out.here(), self.may_be_empty);
    }

    /// The blocks where a wave ends whose lanes have all returned, or have all been killed.
    fn add_exits(&mut self, source: &FunctionInfo) {
        let has_color = source.attributes.color_export.unwrap_or(true);
        let has_depth = source.attributes.depth_export.unwrap_or(false);
        // The hardware waits for a pixel shader's last export, if it expects any.
        let must_export = source.convention == CallingConvention::Pixel
            && self.target.has(amdgcn_isa::Opcode::Exp)
            && (has_color || has_depth || self.target.generation() < Generation::Gfx10);
        for exit in [self.plan.returned(), self.plan.killed()] {
            let arrivals = std::mem::take(&mut self.arrivals[exit as usize]);
            if !arrivals.is_empty() {
                self.out.join(&arrivals);
                if must_export && exit == self.plan.killed() {
                    self.out.export_nothing(has_color);
                }
                self.out.push(Inst::new(Op::End, &[], &[]));
            }
        }
    }
}

//! Finds the instructions that run with more than the active lanes, and whether helper lanes matter at all.
//!
//! It walks back from each `strict.wwm` and `strict.wqm` over all that computes its operand. LLVM's counterpart
//! is the marking phase of `SIWholeQuadMode`.

use amdgcn_ir::analysis::CfgInfo;
use amdgcn_ir::{self as ir, CallingConvention, Effects, EntityMap, InterpOp, LaneOp, Op, SystemValue};

use super::graphics::is_dual_source;
use crate::mir::ExecMode;

#[derive(Default)]
pub(super) struct WqmAnalysis {
    pub asks_initially_live: bool,
    /// Whether anything but `softwqm` needs helper lanes.
    pub needs_helpers: bool,
    /// The instructions that run with more than the active lanes. Empty if there are none.
    regions: EntityMap<ir::Inst, ExecMode>,
    /// The instructions that lead to a `wqm` by arithmetic alone. Empty if there are none.
    before_wqm: EntityMap<ir::Inst, bool>,
}

impl WqmAnalysis {
    pub fn new(function: &ir::Function, cfg: &CfgInfo) -> Self {
        let mut analysis = Self { needs_helpers: function.attributes.wqm_outputs, ..Self::default() };
        let (mut strict, mut blended) = (Vec::new(), Vec::new());
        for &block in cfg.order() {
            for &inst in function.insts(block) {
                analysis.visit(function, inst, &mut strict);
                if matches!(function.op(inst), Op::Export(export) if is_dual_source(export)) {
                    blended.extend(function.operands(inst).iter().map(|&value| (value, ExecMode::StrictWqm)));
                }
            }
        }
        analysis.spread(function, strict, Effects::empty());
        // A dual-source export only borrows the registers of inactive lanes, so these need not load anything.
        analysis.spread(function, blended, Effects::MAY_FAULT);
        analysis
    }

    fn visit(&mut self, function: &ir::Function, inst: ir::Inst, strict: &mut Vec<(ir::Value, ExecMode)>) {
        let operands = || function.operands(inst);
        match function.op(inst) {
            Op::System(SystemValue::InitiallyLive) => self.asks_initially_live = true,
            Op::Lane(LaneOp::StrictWwm | LaneOp::StrictWqm) if is_far_copy(function, operands()[0], inst) => {
            }
            Op::Lane(LaneOp::StrictWwm) => strict.push((operands()[0], ExecMode::Wwm)),
            Op::Lane(LaneOp::StrictWqm) => strict.push((operands()[0], ExecMode::StrictWqm)),
            Op::Lane(LaneOp::Wqm) => {
                self.needs_helpers = true;
                self.mark_before_wqm(function, operands()[0]);
            }
            op @ Op::Image(_) if function.convention == CallingConvention::Pixel => {
                self.needs_helpers |= op.effects().contains(Effects::NEEDS_HELPERS);
            }
            // In another block the allocator may have given the parameter's inactive lanes away.
            Op::Interp(
                InterpOp::InRegP10
                | InterpOp::InRegP2
                | InterpOp::InRegP10F16 { .. }
                | InterpOp::InRegP2F16 { .. },
            ) => {
                let is_far = |load: ir::Inst| function.block_of(load) != function.block_of(inst);
                let parameters = operands().iter().filter(|&&value| {
                    let load = function.def_inst(value);
                    load.is_some_and(|load| {
                        matches!(function.op(load), Op::Interp(InterpOp::ParamLoad(_))) && is_far(load)
                    })
                });
                strict.extend(parameters.map(|&value| (value, ExecMode::StrictWqm)));
            }
            _ => {}
        }
    }

    fn mark_before_wqm(&mut self, function: &ir::Function, operand: ir::Value) {
        if self.before_wqm.is_empty() {
            self.before_wqm = EntityMap::filled(function.inst_count(), false);
        }
        let mut work = vec![operand];
        while let Some(value) = work.pop() {
            if let Some(inst) = function.def_inst(value)
                && !std::mem::replace(&mut self.before_wqm[inst], true)
                && matches!(function.op(inst), Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) | Op::Convert(_))
            {
                work.extend(function.operands(inst));
            }
        }
    }

    /// Whether the instruction is sure to run in the helper lanes.
    pub fn is_before_wqm(&self, inst: ir::Inst) -> bool {
        self.before_wqm.get(inst) == Some(&true)
    }

    /// Marks all that computes the operands of `strict.wwm` and `strict.wqm`, up to what has one of the `spared` effects.
    fn spread(&mut self, function: &ir::Function, mut work: Vec<(ir::Value, ExecMode)>, spared: Effects) {
        if !work.is_empty() && self.regions.is_empty() {
            self.regions = EntityMap::filled(function.inst_count(), ExecMode::Any);
        }
        while let Some((value, exec_mode)) = work.pop() {
            let Some(inst) = function.def_inst(value) else { continue };
            let op = function.op(inst);
            let may_widen = match op {
                Op::Phi | Op::System(SystemValue::Live | SystemValue::InitiallyLive) => false,
                Op::Opaque(_) => true,
                _ => op.effects().is_removable() && !op.effects().intersects(spared),
            };
            if may_widen && self.regions[inst] != exec_mode && self.regions[inst] != ExecMode::Wwm {
                self.regions[inst] = exec_mode;
                let skipped = usize::from(op == Op::Lane(LaneOp::SetInactive));
                let operands = function.operands(inst)[skipped..].iter();
                work.extend(
                    operands.filter(|&&it| !is_far_copy(function, it, inst)).map(|&it| (it, exec_mode)),
                );
            }
        }
    }

    #[inline]
    pub fn exec_mode(&self, inst: ir::Inst) -> ExecMode {
        self.regions.get(inst).copied().unwrap_or_default()
    }
}

/// Whether `value` may be the copy that carries a value out of a loop. It must spare the lanes that have left.
fn is_far_copy(function: &ir::Function, value: ir::Value, user: ir::Inst) -> bool {
    function.def_inst(value).is_some_and(|def| {
        matches!(function.op(def), Op::Opaque(_)) && function.block_of(def) != function.block_of(user)
    })
}

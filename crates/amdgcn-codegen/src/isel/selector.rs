//! The state of selection, and how it makes values and adds instructions.

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{self as ir, EntityMap};
use amdgcn_isa::{Opcode, Target};

use super::copies::Copies;
use super::location::{ScalarTest, ValueLocation};
use super::word::Word;
use super::wqm::WqmAnalysis;
use crate::abi::Abi;
use crate::mir::{self, ExecMode, Motion, Operand, RegFile};
use crate::{Error, Options};

/// The state of selection. Its methods are spread over the files of this module, by subject.
pub(super) struct Selector<'a> {
    pub module: &'a ir::Module,
    pub ir: &'a ir::Function,
    pub cfg: &'a CfgInfo,
    pub uniformity: &'a Uniformity,
    pub target: Target,
    pub options: &'a Options,
    /// The finished blocks, and all values.
    pub out: mir::Function,
    /// The instructions of the current block so far.
    pub insts: Vec<mir::Inst>,
    pub block: ir::Block,
    /// What new instructions run with, unless they say so themselves.
    pub exec_mode: ExecMode,
    pub locations: EntityMap<ir::Value, ValueLocation>,
    pub uses: EntityMap<ir::Value, u32>,
    pub copies: Copies,
    /// The test whose outcome the last instruction left in SCC.
    pub scc: Option<ScalarTest>,
    /// What this block has last put in M0.
    pub m0: Option<Word>,
    pub abi: &'a Abi,
    pub wqm: WqmAnalysis,
    /// What the SGPRs and the VGPRs hold when the function starts.
    pub inputs: [Vec<mir::Value>; 2],
    /// The descriptor of private memory, where the chip needs one.
    pub scratch: Operand,
    pub initially_live: Operand,
    /// Whether a `kill` has been selected, after which a quad may lack lanes.
    pub has_killed: bool,
}

impl Selector<'_> {
    /// Refuses `inst`, which `what` names, if the chip lacks `op`.
    pub fn require(&self, inst: ir::Inst, op: Opcode, what: &str) -> Result<(), Error> {
        if self.target.has(op) { Ok(()) } else { Err(self.unsupported(inst, what)) }
    }

    /// The error for an instruction that this chip cannot run. `what` names it.
    pub fn unsupported(&self, inst: ir::Inst, what: impl std::fmt::Display) -> Error {
        Error::at(self.ir.location(inst), format!("{what} is not supported on {}", self.target.chip()))
    }

    /// The error for an instruction that the legaliser should have expanded.
    pub fn illegal(&self, inst: ir::Inst) -> Error {
        Error::internal("selection", format_args!("`{}` is not legal", self.ir.display_inst(inst)))
    }

    /// Adds an instruction that stays, and stays in its place, even if nothing reads its results.
    pub fn push(&mut self, mut inst: mir::Inst) {
        inst.motion = inst.motion.max(Motion::Fixed);
        self.append(inst);
    }

    #[inline]
    pub fn append(&mut self, mut inst: mir::Inst) {
        if inst.exec_mode == ExecMode::Any {
            inst.exec_mode = self.exec_mode;
        }
        self.scc = None;
        self.insts.push(inst);
    }

    /// Adds an instruction that only matters for its results, SCC, VCC and M0 among them.
    #[inline]
    pub fn push_side_effect_free(&mut self, inst: mir::Inst) {
        self.append(mir::Inst { side_effect_free: true, ..inst });
    }

    /// As [`Self::push_side_effect_free`], for an instruction with a one-register result.
    pub fn push_for_result(&mut self, inst: mir::Inst) -> Word {
        let result = Word::of(inst.defs[0]).unwrap_or(Word::UNDEF);
        self.push_side_effect_free(inst);
        result
    }

    /// An instruction with a new vector result, whose sources must all be VGPRs.
    pub fn on_vgprs(&mut self, op: Opcode, srcs: &[Word]) -> mir::Inst {
        let mut inst = mir::Inst::machine(op, &[self.fresh_vgpr().into()], &[]);
        for (index, &word) in srcs.iter().enumerate() {
            let is_tied = op.info().tied_src() == Some(index);
            inst.srcs.push(if is_tied { self.own_vgpr(word) } else { self.vgpr(word) }.into());
        }
        inst
    }

    pub fn edit_last(&mut self, edit: impl FnOnce(&mut mir::Inst)) {
        if let Some(last) = self.insts.last_mut() {
            edit(last);
        }
    }

    /// Keeps the last instruction from moving up, where other lanes may be active.
    pub fn pin_last(&mut self) {
        self.edit_last(|inst| inst.motion = Motion::Fixed);
    }

    /// Makes the following instructions run with `exec_mode`, as in a whole-wave region.
    pub fn set_exec_mode(&mut self, exec_mode: ExecMode) {
        if exec_mode != self.exec_mode {
            self.exec_mode = exec_mode;
            self.copies.forget();
        }
    }

    pub fn enter(&mut self, block: ir::Block) {
        self.block = block;
        self.exec_mode = ExecMode::Any;
        (self.scc, self.m0) = (None, None);
        self.copies.forget();
    }

    /// The file of the vector results of new instructions.
    #[inline]
    pub fn vector_file(&self) -> RegFile {
        if matches!(self.exec_mode, ExecMode::StrictWqm | ExecMode::Wwm) {
            RegFile::WholeWave
        } else {
            RegFile::Vgpr
        }
    }

    #[inline]
    pub fn fresh_vgpr(&mut self) -> mir::Value {
        self.out.values.fresh(self.vector_file())
    }

    #[inline]
    pub fn fresh_sgpr(&mut self) -> mir::Value {
        self.out.values.fresh(RegFile::Sgpr)
    }

    pub fn fresh_vgprs(&mut self, count: usize) -> Operand {
        self.out.values.fresh_operand(self.vector_file(), count)
    }

    pub fn fresh_sgprs(&mut self, count: usize) -> Operand {
        self.out.values.fresh_operand(RegFile::Sgpr, count)
    }

    pub fn fresh_mask(&mut self) -> Operand {
        self.fresh_sgprs(self.target.mask_dwords().into())
    }
}

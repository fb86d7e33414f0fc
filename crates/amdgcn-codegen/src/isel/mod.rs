//! Instruction selection: from the legal shader IR to the machine IR, block for block, in one forward walk.
//!
//! Each value gets a [`ValueLocation`] made of [`Word`]s: constants, SGPRs or VGPRs. An operation runs on the
//! scalar unit when no operand is in a VGPR. Selection folds only what is an operand to the hardware, such as a
//! sign, an offset or half a register; `machine-dce` drops what that leaves unread, and `peephole` joins
//! instructions. The counterpart is ACO's `select_program`.

mod abi;
mod alu;
mod condition;
mod control;
mod counter;
mod graphics;
mod image;
mod kernel;
mod lane;
mod m0;
mod memory;
mod pattern;
mod salu;
mod valu;
mod value;
mod wave;
mod wqm;

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{self as ir, EntityMap, Op};
use amdgcn_isa::{Opcode, Target};

use crate::abi::Abi;
use crate::info::FunctionInfo;
use crate::machine::Usage;
use crate::mir::{self, File, Lanes, Motion, Operand};
use crate::modifiers::{Output, Src};
use crate::{Error, Options};
use condition::{Condition, ScalarTest};
use value::{Copies, ValueLocation, Word};
use wqm::WqmAnalysis;

/// Selects the instructions of a function. Block `n` of the result is `cfg.order()[n]`.
pub fn select(function: ir::Function, cx: &ir::Context<'_>) -> Result<mir::Function, Error> {
    let cfg = &CfgInfo::of_function(&function)?;
    let uniformity = &Uniformity::new(&function, cfg)?;
    let (module, function, target, options) = (cx.module, &function, cx.target, &cx.options);
    let abi = &Abi::new(function, cx)?;
    let usage = Usage { scratch_bytes: abi.frame.bytes, ..Usage::default() };
    let mut selector = Selector {
        module,
        ir: function,
        cfg,
        uniformity,
        target,
        options,
        out: mir::Function { info: FunctionInfo::new(function, abi.clone()), usage, ..Default::default() },
        insts: Vec::new(),
        block: ir::Function::ENTRY,
        lanes: Lanes::Any,
        locations: EntityMap::filled(function.value_count(), ValueLocation::None),
        uses: function.use_counts(),
        copies: Copies::default(),
        scc: None,
        m0: None,
        abi,
        wqm: WqmAnalysis::new(function, cfg),
        inputs: Default::default(),
        scratch: Operand::OFF,
        initially_live: Operand::OFF,
        has_killed: false,
    };
    for &block in cfg.order() {
        selector.select_block(block)?;
    }
    selector.out.blocks[0].insert_before(selector.copies.into_initial().map(|set| (1, set)));
    Ok(selector.out)
}

/// The state of selection. Its methods are spread over the files of this module, by subject.
struct Selector<'a> {
    module: &'a ir::Module,
    ir: &'a ir::Function,
    cfg: &'a CfgInfo,
    uniformity: &'a Uniformity,
    target: Target,
    options: &'a Options,
    /// The finished blocks, and all values.
    out: mir::Function,
    /// The instructions of the current block so far.
    insts: Vec<mir::Inst>,
    block: ir::Block,
    /// What new instructions run with, unless they say so themselves.
    lanes: Lanes,
    locations: EntityMap<ir::Value, ValueLocation>,
    uses: EntityMap<ir::Value, u32>,
    copies: Copies,
    /// The test whose outcome the last instruction left in SCC.
    scc: Option<ScalarTest>,
    /// What this block has last put in M0.
    m0: Option<Word>,
    abi: &'a Abi,
    wqm: WqmAnalysis,
    /// What the SGPRs and the VGPRs hold when the function starts.
    inputs: [Vec<mir::Value>; 2],
    /// The descriptor of private memory, where the chip needs one.
    scratch: Operand,
    initially_live: Operand,
    /// Whether a `kill` has been selected, after which a quad may lack lanes.
    has_killed: bool,
}

impl Selector<'_> {
    fn select_block(&mut self, block: ir::Block) -> Result<(), Error> {
        let ir = self.ir;
        let phis = self.create_phis(block);
        self.enter(block);
        self.insts.reserve(ir.insts(block).len() * 5 / 4 + 2);
        if block == ir::Function::ENTRY {
            self.enter_function();
        }
        self.define_phis(block, &phis);
        for &inst in ir.insts(block) {
            if self.is_wanted(inst) {
                self.set_lanes(self.wqm.lanes(inst));
                self.select_inst(inst)?;
            }
        }
        self.finish_block(block, phis)
    }

    /// False for a dead instruction.
    fn is_wanted(&self, inst: ir::Inst) -> bool {
        self.ir.results(inst).any(|result| self.is_used(result))
            || !self.ir.op(inst).effects().is_removable()
            // Without optimisation every image call becomes its instruction.
            || !self.options.optimize && matches!(self.ir.op(inst), Op::Image(_))
    }

    fn select_inst(&mut self, inst: ir::Inst) -> Result<(), Error> {
        match self.ir.op(inst) {
            Op::Unary(_)
            | Op::Binary(_)
            | Op::Ternary(_)
            | Op::Convert(_)
            | Op::Pack(_)
            | Op::Dot { .. }
            | Op::DivScale { .. }
            | Op::DivFmas
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::FClass
            | Op::Select => self.arithmetic(inst),
            Op::GlobalAddress(global) => self.global_address(inst, global),
            Op::StackAddress(slot) => self.stack_address(inst, slot),
            Op::Load(access) => self.load(inst, access),
            Op::Store(access) => self.store(inst, access),
            Op::Atomic(op, access) => self.atomic(inst, op, access),
            Op::BufferLoad(access) => self.buffer_load(inst, access),
            Op::BufferStore(access) => self.buffer_store(inst, access),
            Op::BufferAtomic(op, access) => self.buffer_atomic(inst, op, access),
            Op::ScalarBufferLoad { cache_policy } => self.scalar_buffer_load(inst, cache_policy),
            Op::Fence(fence) => {
                self.fence(fence);
                Ok(())
            }
            Op::Image(desc) => self.image(inst, desc),
            Op::Counter(op) => self.counter(inst, op),
            Op::QuadMsad => self.quad_msad(inst),
            Op::Lane(op) => self.cross_lane(inst, op),
            Op::System(value) => self.system_value(inst, value),
            Op::Wave(op) => self.wave_op(inst, op),
            Op::Interp(op) => self.interpolate(inst, op),
            Op::Export(export) => self.export(inst, export),
            Op::Opaque(file) => {
                self.opaque(inst, file);
                Ok(())
            }
            Op::Call(_) => Err(Error::internal("selection", "a call has not been inlined")),
            Op::ApInt { .. }
            | Op::AddrSpaceCast { .. }
            | Op::FatAccess(..)
            | Op::MemCopy { .. }
            | Op::MemSet(_) => Err(self.illegal(inst)),
            Op::Phi => Err(Error::internal("selection", "a phi is among a block's other instructions")),
        }
    }

    /// Refuses `inst`, which `what` names, if the chip lacks `op`.
    fn require(&self, inst: ir::Inst, op: Opcode, what: &str) -> Result<(), Error> {
        if self.target.has(op) { Ok(()) } else { Err(self.unsupported(inst, what)) }
    }

    /// The error for an instruction that this chip cannot run. `what` names it.
    fn unsupported(&self, inst: ir::Inst, what: impl std::fmt::Display) -> Error {
        Error::at(self.ir.location(inst), format!("{what} is not supported on {}", self.target.chip()))
    }

    /// The error for an instruction that the legaliser should have expanded.
    fn illegal(&self, inst: ir::Inst) -> Error {
        Error::internal("selection", format_args!("`{}` is not legal", self.ir.display_inst(inst)))
    }

    /// Adds an instruction that stays, and stays in its place, even if nothing reads its results.
    fn push(&mut self, mut inst: mir::Inst) {
        inst.motion = inst.motion.max(Motion::Fixed);
        self.append(inst);
    }

    #[inline]
    fn append(&mut self, mut inst: mir::Inst) {
        if inst.lanes == Lanes::Any {
            inst.lanes = self.lanes;
        }
        self.scc = None;
        self.insts.push(inst);
    }

    /// Adds an instruction that only matters for its results, SCC, VCC and M0 among them.
    #[inline]
    fn push_optional(&mut self, inst: mir::Inst) {
        self.append(mir::Inst { optional: true, ..inst });
    }

    /// As [`Self::push_optional`], for an instruction with a one-register result.
    fn push_for_result(&mut self, inst: mir::Inst) -> Word {
        let result = Word::of(inst.defs[0]).unwrap_or(Word::UNDEF);
        self.push_optional(inst);
        result
    }

    /// An instruction with a new vector result, whose sources must all be VGPRs.
    fn on_vgprs(&mut self, op: Opcode, srcs: &[Word]) -> mir::Inst {
        let mut inst = mir::Inst::machine(op, &[self.fresh_vgpr().into()], &[]);
        for (index, &word) in srcs.iter().enumerate() {
            let is_tied = op.info().tied_src() == Some(index);
            inst.srcs.push(if is_tied { self.own_vgpr(word) } else { self.vgpr(word) }.into());
        }
        inst
    }

    fn edit_last(&mut self, edit: impl FnOnce(&mut mir::Inst)) {
        if let Some(last) = self.insts.last_mut() {
            edit(last);
        }
    }

    /// Keeps the last instruction from moving up, where other lanes may be active.
    fn pin_last(&mut self) {
        self.edit_last(|inst| inst.motion = Motion::Fixed);
    }

    /// Makes the following instructions run with `lanes`, as in a whole-wave region.
    fn set_lanes(&mut self, lanes: Lanes) {
        if lanes != self.lanes {
            self.lanes = lanes;
            self.copies.forget();
        }
    }

    fn enter(&mut self, block: ir::Block) {
        self.block = block;
        self.lanes = Lanes::Any;
        (self.scc, self.m0) = (None, None);
        self.copies.forget();
    }

    /// The file of the vector results of new instructions.
    #[inline]
    fn vector_file(&self) -> File {
        if matches!(self.lanes, Lanes::WholeQuad | Lanes::WholeWave) { File::WholeWave } else { File::Vgpr }
    }

    #[inline]
    fn fresh_vgpr(&mut self) -> mir::Value {
        self.out.values.fresh(self.vector_file())
    }

    #[inline]
    fn fresh_sgpr(&mut self) -> mir::Value {
        self.out.values.fresh(File::Sgpr)
    }

    fn fresh_vgprs(&mut self, count: usize) -> Operand {
        self.out.values.fresh_operand(self.vector_file(), count)
    }

    fn fresh_sgprs(&mut self, count: usize) -> Operand {
        self.out.values.fresh_operand(File::Sgpr, count)
    }

    fn fresh_mask(&mut self) -> Operand {
        self.fresh_sgprs(self.target.mask_dwords().into())
    }
}

//! Instruction selection: from the legal shader IR to the machine IR, block for block, in one forward walk.
//!
//! Each value gets a `ValueLocation` made of `Word`s: constants, SGPRs or VGPRs. An operation runs on the
//! scalar unit when no operand is in a VGPR. Selection folds only what is an operand to the hardware, such as a
//! sign, an offset or half a register; `machine-dce` drops what that leaves unread, and `peephole` joins
//! instructions. The counterpart is ACO's `select_program`.

mod abi;
mod alu;
mod condition;
mod control;
mod copies;
mod counter;
mod descriptor;
mod graphics;
mod image;
mod kernel;
mod lane;
mod location;
mod m0;
mod memory;
mod pattern;
mod quad;
mod salu;
mod selector;
mod valu;
mod value;
mod wave;
mod word;
mod wqm;

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{self as ir, EntityMap, Op};

use self::copies::Copies;
use self::location::ValueLocation;
use self::selector::Selector;
use self::wqm::WqmAnalysis;
use crate::Error;
use crate::abi::Abi;
use crate::info::FunctionInfo;
use crate::machine::Usage;
use crate::mir::{self, ExecMode, Operand};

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
        exec_mode: ExecMode::Any,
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
                self.set_exec_mode(self.wqm.exec_mode(inst));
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
            | Op::MemSet(_)
            | Op::Texture(_) => Err(self.illegal(inst)),
            Op::Phi => Err(Error::internal("selection", "a phi is among a block's other instructions")),
        }
    }
}

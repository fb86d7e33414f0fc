//! Which values may differ between the active lanes of a wave (LLVM's `UniformityInfo`).
//!
//! A value is divergent by its operation, through an operand, as a phi where lanes that arrive together
//! bring different values, or where it is read outside a loop that lanes leave in different iterations (temporal divergence).
//! See Rosemann, Moll and Hack, "An abstract interpretation for SPMD divergence on reducible control flow
//! graphs", 2021. The blocks are swept in the wave's order, and a loop again until nothing changes.

use super::cfg_info::CfgInfo;
use super::reconvergence::Reconvergence;
use crate::{
    AccessKind, AddressSpace, Block, EntityMap, Error, Function, Inst, LaneOp, MemoryFlags, Op, RegisterFile,
    SystemValue, Terminator, Type, Value,
};

/// How often a loop is swept again before all its phis count as divergent.
const MAX_SWEEPS: u8 = 8;

/// The divergent values and loops of a function.
#[derive(Clone, Debug)]
pub struct Uniformity {
    divergent: EntityMap<Value, bool>,
    /// By header; empty if no loop is divergent.
    divergent_loops: EntityMap<Block, bool>,
}

impl Uniformity {
    /// Analyses a function whose loops each have one latch.
    pub fn new(function: &Function, cfg: &CfgInfo) -> Result<Self, Error> {
        let _span = tracing::debug_span!("uniformity").entered();
        let mut divergent = EntityMap::filled(function.value_count(), false);
        for param in function.params.iter().filter(|param| !param.inreg) {
            param.values.iter().for_each(|&value| divergent[value] = true);
        }
        let found = Self { divergent, divergent_loops: EntityMap::default() };
        Sweep { function, cfg, lanes: Reconvergence::new(cfg), found }.run()
    }

    /// Whether lanes may disagree on `value` where it is defined.
    #[inline]
    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent[value]
    }

    /// Whether lanes may leave any loop in different iterations.
    pub fn has_divergent_loop(&self) -> bool {
        !self.divergent_loops.is_empty()
    }

    /// Whether a divergent loop holds `inner` and not `outer`.
    pub fn leaves_divergent_loop(&self, cfg: &CfgInfo, inner: Block, outer: Block) -> bool {
        let mut left = cfg.loops_around(inner).take_while(|&header| !cfg.loop_contains(header, outer));
        self.has_divergent_loop() && left.any(|header| self.divergent_loops[header])
    }
}

/// What an operation's results depend on.
enum InstructionUniformity {
    AlwaysUniform,
    NeverUniform,
    /// Divergent if any operand is.
    AsOperands,
}

fn instruction_uniformity(op: Op) -> InstructionUniformity {
    use InstructionUniformity::*;
    match op {
        // Each lane has its own private memory, and a flat address may point there.
        Op::Load(access) if matches!(access.space, AddressSpace::Private | AddressSpace::Flat) => {
            NeverUniform
        }
        Op::Load(access) if access.flags.contains(MemoryFlags::UNIFORM) => AlwaysUniform,
        Op::Image(desc) if desc.base.writes_memory() || desc.base.has_implicit_derivatives() => NeverUniform,
        Op::Texture(desc) if desc.kind.writes() || desc.has_implicit_derivatives() => NeverUniform,
        Op::Lane(LaneOp::Ballot | LaneOp::ReadFirstLane | LaneOp::Read)
        | Op::Opaque(RegisterFile::Scalar) => AlwaysUniform,
        Op::Lane(LaneOp::Reduce(_) | LaneOp::QuadMask | LaneOp::WqmMask | LaneOp::BitReplicate) => {
            AlwaysUniform
        }
        Op::Lane(LaneOp::WqmVote | LaneOp::Wqm | LaneOp::SoftWqm | LaneOp::StrictWqm | LaneOp::StrictWwm) => {
            AsOperands
        }
        Op::Lane(_)
        | Op::Atomic(..)
        | Op::Counter(_)
        | Op::FatAccess(AccessKind::Atomic(_), _)
        | Op::BufferAtomic(..)
        | Op::Interp(_)
        | Op::Opaque(RegisterFile::Vector)
        | Op::System(SystemValue::WorkitemId(_) | SystemValue::InitiallyLive | SystemValue::Live) => {
            NeverUniform
        }
        _ => AsOperands,
    }
}

struct Sweep<'a> {
    function: &'a Function,
    cfg: &'a CfgInfo,
    lanes: Reconvergence<'a, Block>,
    found: Uniformity,
}

impl Sweep<'_> {
    fn run(mut self) -> Result<Uniformity, Error> {
        let cfg = self.cfg;
        let mut sweeps = EntityMap::filled(cfg.block_count(), 0);
        let mut position = 0;
        while let Some(&block) = cfg.order().get(position as usize) {
            self.visit_phis(block);
            self.function.insts(block).iter().for_each(|&inst| self.visit(inst, block));
            let diverges = matches!(*self.function.terminator(block),
                Terminator::Branch { condition, .. } if self.is_divergent_in(condition, block));
            let divergent_loop = self.lanes.leave(block, diverges)?;
            if let Some(header) = divergent_loop {
                self.found.divergent_loops.grow(cfg.block_count(), false);
                self.found.divergent_loops[header] = true;
            }
            position += 1;
            if let Some(&header) = cfg.succs(block).iter().find(|&&succ| cfg.is_back_edge(block, succ))
                && (self.close_loop(header, &mut sweeps[header]) || divergent_loop.is_some())
            {
                position = cfg.position(header);
            }
        }
        Ok(self.found)
    }

    /// Whether the back edge has made a phi divergent, so that the loop needs another sweep.
    fn close_loop(&mut self, header: Block, sweeps: &mut u8) -> bool {
        let changed = self.visit_phis(header);
        *sweeps += u8::from(changed);
        if *sweeps == MAX_SWEEPS {
            for &phi in self.function.phis(header) {
                self.found.divergent[self.function.result(phi)] = true;
            }
        }
        changed
    }

    /// Whether any became divergent.
    fn visit_phis(&mut self, block: Block) -> bool {
        let (function, mut changed) = (self.function, false);
        let is_join = self.lanes.is_divergent_join(block);
        // What selection makes for a phi at the end of such a predecessor would not outlast the loop in an SGPR.
        let follows_loop = is_join
            && function
                .preds(block)
                .iter()
                .any(|&pred| self.found.leaves_divergent_loop(self.cfg, pred, block));
        for &phi in function.phis(block) {
            let result = function.result(phi);
            if !self.found.divergent[result]
                && (follows_loop
                    || is_join && self.mixes_inputs(phi, block)
                    || self.has_divergent_operand(phi, block))
            {
                self.found.divergent[result] = true;
                changed = true;
            }
        }
        changed
    }

    /// Whether the edges whose lanes meet at a join bring more than one value. An undefined integer may be any of
    /// the others, so selection must keep such a phi in an SGPR, where all lanes see it.
    fn mixes_inputs(&self, phi: Inst, join: Block) -> bool {
        let function = self.function;
        let is_free = |input| function.is_undef(input) && matches!(function.ty(input), Type::I32 | Type::I64);
        let edges = function.preds(join).iter().zip(function.operands(phi));
        let mut inputs = edges
            .filter(|&(&pred, &input)| !is_free(input) && !self.lanes.arrives_alone(pred, join))
            .map(|(_, input)| input);
        inputs.next().is_some_and(|first| inputs.any(|other| other != first))
    }

    fn visit(&mut self, inst: Inst, block: Block) {
        // A loop is swept several times, and what is divergent stays so.
        if self.function.results(inst).all(|result| self.found.divergent[result]) {
            return;
        }
        let is_divergent = match instruction_uniformity(self.function.op(inst)) {
            InstructionUniformity::AlwaysUniform => false,
            InstructionUniformity::NeverUniform => true,
            InstructionUniformity::AsOperands => self.has_divergent_operand(inst, block),
        };
        if is_divergent {
            self.function.results(inst).for_each(|result| self.found.divergent[result] = true);
        }
    }

    fn has_divergent_operand(&self, inst: Inst, block: Block) -> bool {
        self.function.operands(inst).iter().any(|&operand| self.is_divergent_in(operand, block))
    }

    #[inline]
    fn is_divergent_in(&self, value: Value, user: Block) -> bool {
        let escapes = |def| self.found.leaves_divergent_loop(self.cfg, self.function.block_of(def), user);
        self.found.divergent[value]
            || self.found.has_divergent_loop() && self.function.def_inst(value).is_some_and(escapes)
    }
}

//! Exec masks: from the CFG that each lane follows to the one that the wave follows.
//!
//! The wave visits the blocks in the order of the [`CfgInfo`], and always goes on to the first at which
//! lanes are *waiting*. Each edge of the new, linear CFG carries a [`State`] that says who waits where;
//! where such edges meet, what differs gets a phi. VGPRs are allocated by now, and SGPRs are not.

mod builder;
mod bypass;
mod edges;
mod enter;
mod helpers;
mod lift;
mod plan;
mod quads;
mod state;
mod waterfall;
mod whole_wave;

use amdgcn_ir::CallingConvention;
use amdgcn_isa::{Generation, Target};

pub use whole_wave::wrap_regions;

use crate::cfg::{CfgInfo, Node};
use crate::info::FunctionInfo;
use crate::mir::{BlockId, Function, Inst, Op, Operand};
use crate::{Error, scratch};
use builder::{ALL_LANES, Builder};
use plan::Plan;
use state::{Arrival, State};

/// Makes the CFG of `function` linear, and switches `exec` wherever its lanes change.
pub fn linearize(function: &mut Function, target: Target, optimize: bool) -> Result<(), Error> {
    let _span = tracing::debug_span!("linearize").entered();
    if optimize {
        bypass::bypass_empty_blocks(function);
    }
    let shape = CfgInfo::new(function)
        .map_err(|_| Error::internal("linearisation", "the CFG has become irreducible"))?;
    let plan = Plan::new(function, &shape)?;
    let count = function.blocks.len();
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut prologue =
        scratch::prologue(&mut blocks[0].insts[0], &mut function.values, function.scratch_source, target);
    let mut linearizer = Linearizer {
        shape: &shape,
        plan,
        logical: blocks,
        out: Builder::new(&mut function.values, target),
        target,
        state: State::default(),
        may_be_empty: false,
        optimize,
        // Two more for the exits.
        arrivals: vec![Vec::new(); count + 2],
        marks: vec![Marks::default(); count],
    };
    linearizer.out.start_block();
    for &block in shape.order() {
        if block == 0 || linearizer.enter(block) {
            let mut insts = std::mem::take(&mut linearizer.logical[block as usize].insts);
            if block == 0 {
                linearizer.out.push(insts[0].clone());
                linearizer.start(function.initial_exec, &mut prologue);
            }
            let terminator = insts.pop().ok_or_else(|| Error::internal("linearisation", "an empty block"))?;
            linearizer.run_body(block, insts);
            linearizer.leave(block, terminator)?;
        }
    }
    linearizer.add_exits(&function.info);
    function.blocks = linearizer.finish();
    Ok(())
}

/// What the walk has noted about a logical block.
#[derive(Clone, Default)]
struct Marks {
    /// Where its instructions end: the linear block and the index in it.
    end: (BlockId, usize),
    may_end_empty: bool,
    /// `exec` at that point, once a later block has asked for it.
    saved_exec: Option<Operand>,
    /// Whether its branch has defined `saved_exec` on the way.
    has_saved: bool,
    /// The lanes that its divergent branch sends to the first successor.
    condition: Option<Operand>,
    /// For a header, its linear block.
    header: Option<BlockId>,
}

struct Linearizer<'a> {
    shape: &'a CfgInfo,
    plan: Plan<'a>,
    logical: Vec<crate::mir::Block>,
    out: Builder<'a>,
    target: Target,
    optimize: bool,
    state: State,
    /// Whether `exec` may be zero here. If so, lanes wait somewhere.
    may_be_empty: bool,
    /// By position.
    arrivals: Vec<Vec<Arrival>>,
    marks: Vec<Marks>,
}

impl Linearizer<'_> {
    fn run_body(&mut self, block: Node, mut insts: Vec<Inst>) {
        let mut mode = self.begin_modes(block, &mut insts);
        self.out.reserve(insts.len() + 2);
        for (index, inst) in insts.into_iter().enumerate() {
            if let Some(mode) = &mut mode {
                self.prepare_mode(mode, index, &inst);
            }
            match inst.op {
                Op::Entry | Op::NeedHelpers | Op::Fence => {}
                Op::Kill | Op::Demote => self.end_lanes(inst.op, inst.srcs[0]),
                Op::LiveMask => self.out.copy_mask(inst.defs[0], self.state.live.unwrap_or(ALL_LANES)),
                _ if inst.waterfall != 0 => self.out.waterfall(inst),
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

    /// `exec` as it was at the end of `block`.
    fn saved_exec(&mut self, block: Node) -> Operand {
        *self.marks[block as usize].saved_exec.get_or_insert_with(|| self.out.fresh_mask())
    }

    fn finish(mut self) -> Vec<crate::mir::Block> {
        let unsaved = self.marks.iter().filter(|marks| !marks.has_saved);
        let mut saves: Vec<_> = unsaved.filter_map(|marks| Some((marks.end, marks.saved_exec?))).collect();
        saves.sort_unstable_by_key(|&(place, _)| place);
        for in_block in saves.chunk_by(|a, b| a.0.0 == b.0.0) {
            self.out
                .insert_saves(in_block[0].0.0, in_block.iter().map(|&((_, index), saved)| (index, saved)));
        }
        self.out.blocks
    }
}

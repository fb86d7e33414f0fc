//! What the interpreter knows of a function before any run.

use amdgcn_ir::{
    AddressSpace, Block, CallingConvention, EntityMap, Function, Inst, InterpOp, LaneOp, Module, Op, Value,
    WaveOp,
};
use amdgcn_isa::Target;

use super::objects::Objects;
use super::order::{Visit, loop_depths, visits};
use super::pure::Pure;
use crate::grid::MOST_ITEMS_IN_A_GROUP;
use crate::inputs::{Demand, Inputs, Quads, Trial};

/// The lanes in which an instruction is sure to run. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The active lanes that are no helpers. A compiler may run it in the helpers too.
    Live,
    Helpers,
    /// All four lanes of each quad with an active lane.
    Quads,
    Wave,
}

pub struct Plan<'a> {
    pub function: &'a Function,
    pub target: Target,
    pub objects: Objects,
    pub(super) visits: Vec<Visit>,
    pub(super) reach: EntityMap<Inst, Reach>,
    /// The instructions that reach further only for the sake of a result which may be dead, and that are
    /// needed for another too. A compiler may run them in just the live lanes.
    pub(super) may_be_narrow: EntityMap<Inst, bool>,
    /// The values that depend on where the compiler puts a variable.
    pub(super) is_placed: EntityMap<Value, bool>,
    /// Whether anything in it could turn helper lanes on.
    pub uses_quads: bool,
    /// Whether helpers that get the inputs of their quad's live lane compute just what that one does.
    helpers_can_be_copies: bool,
    /// Whether its accesses are held to their side of each clock reading.
    pub(super) is_timed: bool,
    /// Whether what it loads from global memory changes at each.
    pub(super) clock_changes_memory: bool,
    /// Whether it has samples that return nothing.
    pub has_feedback: bool,
    /// Whether it has a barrier, and a workgroup can have several waves.
    pub(super) meets_other_waves: bool,
    /// The operation that sets the first lanes, if there is one.
    pub(super) initial_exec: Option<Inst>,
    /// Whether it writes memory that other lanes see.
    pub(super) may_race: bool,
    /// Whether anything in it runs in all lanes of the wave.
    pub(super) uses_whole_wave: bool,
    /// The instructions of whose results the source promises something.
    pub(super) has_promises: EntityMap<Inst, bool>,
    /// The pure instructions, ready to run.
    pub(super) pure: EntityMap<Inst, Option<Pure>>,
}

impl<'a> Plan<'a> {
    /// `address_of` gives the address of a symbol of the machine code, where it has one.
    pub fn new(
        module: &Module,
        function: &'a Function,
        target: Target,
        address_of: impl Fn(&str) -> Option<u64>,
    ) -> Self {
        let (objects, visits) = (Objects::new(module, function, address_of), visits(function));
        let reach = reaches(function, &visits);
        let uses_whole_wave = reach.iter().any(|(_, &reach)| reach == Reach::Wave);
        let mut has_promises = EntityMap::filled(function.inst_count(), false);
        let promised = function.promises.iter().filter_map(|&(value, _)| function.def_inst(value));
        promised.for_each(|inst| has_promises[inst] = true);
        let ops = || function.all_insts().map(|inst| function.op(inst));
        let sets_exec = |op| matches!(op, Op::Wave(WaveOp::InitExec | WaveOp::InitExecFromInput { .. }));
        Self {
            function,
            target,
            may_be_narrow: needed_elsewhere(function, &reach),
            uses_whole_wave,
            has_promises,
            pure: Pure::all_of(function, target),
            reach,
            visits,
            is_placed: placed_values(function, &objects),
            objects,
            meets_other_waves: function.convention.is_compute()
                && most_items(function) > target.wave_size().lanes().into()
                && ops().any(|op| matches!(op, Op::Wave(WaveOp::Barrier | WaveOp::BarrierWait(_)))),
            is_timed: super::signals::is_timed(function),
            clock_changes_memory: super::signals::clock_changes_memory(function),
            uses_quads: function.attributes.wqm_outputs
                || ops().any(|op| asks_for_helpers(op, function.convention)),
            helpers_can_be_copies: function.convention == CallingConvention::Pixel
                && !function.attributes.wqm_outputs
                && !ops().any(tells_lanes_apart),
            initial_exec: function.all_insts().find(|&inst| sets_exec(function.op(inst))),
            has_feedback: ops().any(
                |op| matches!(op, Op::Image(desc) if desc.base.is_no_return() && desc.base.has_sampler()),
            ),
            may_race: ops().any(writes_shared_memory),
        }
    }

    pub fn is_pixel_shader(&self) -> bool {
        self.function.convention == CallingConvention::Pixel
    }

    /// Whether a driver may run another shader part on into this one.
    pub fn may_follow_part(&self) -> bool {
        !matches!(self.function.convention, CallingConvention::Compute | CallingConvention::Kernel)
    }

    pub fn inputs<'t>(&'t self, demand: &'t Demand, trial: &'t Trial) -> Inputs<'t> {
        let is_alone = trial.steering.as_ref().is_some_and(|steering| !steering.has_companions);
        let quads = match self.uses_quads {
            false => Quads::Unused,
            true if is_alone && self.helpers_can_be_copies => Quads::Copies,
            true => Quads::Spread,
        };
        Inputs::new(self.function, demand, self.target.wave_size().lanes(), quads, trial)
    }

    /// How many loops are around each block.
    pub fn loop_depths(&self) -> EntityMap<Block, usize> {
        loop_depths(self.function, &self.visits)
    }

    pub fn sets_exec(&self) -> bool {
        self.initial_exec.is_some()
    }

    /// Whether a run of all waves of a workgroup can show more than one of a single wave. What is held to an order
    /// within the wave, or leaves it in registers, is left to those.
    pub fn runs_as_group(&self) -> bool {
        let function = self.function;
        let is_per_wave = |inst| matches!(function.op(inst), Op::Counter(_) | Op::Export(_));
        self.meets_other_waves
            && most_items(function) <= MOST_ITEMS_IN_A_GROUP.into()
            && !(self.uses_quads || self.is_timed || self.has_feedback || self.sets_exec())
            && function.returns.is_empty()
            && !function.all_insts().any(is_per_wave)
    }
}

/// The most work-items that a workgroup can have.
fn most_items(function: &Function) -> u128 {
    let stated = function.attributes.workgroup_size.map_or(MOST_ITEMS_IN_A_GROUP, |(_, most)| most);
    function.attributes.required_size().unwrap_or([stated, 1, 1]).into_iter().map(u128::from).product()
}

fn asks_for_helpers(op: Op, convention: CallingConvention) -> bool {
    match op {
        Op::Image(desc) => convention == CallingConvention::Pixel && desc.base.has_implicit_derivatives(),
        Op::Lane(op) => matches!(op, LaneOp::Wqm | LaneOp::SoftWqm | LaneOp::StrictWqm),
        Op::Interp(op) => matches!(op, InterpOp::ParamLoad(_)),
        _ => is_dual_source(op),
    }
}

/// Whether lanes with the same inputs can get different results from it, or from what follows it.
fn tells_lanes_apart(op: Op) -> bool {
    match op {
        Op::Lane(op) => !matches!(op, LaneOp::Wqm | LaneOp::SoftWqm | LaneOp::ReadFirstLane),
        Op::Interp(op) => !matches!(op, InterpOp::Mov { .. } | InterpOp::P1(_) | InterpOp::P2(_)),
        Op::Wave(op) => !matches!(op, WaveOp::Kill),
        Op::System(_) => true,
        _ => is_dual_source(op) || writes_shared_memory(op),
    }
}

/// Such an export takes a pixel's two colours from two lanes of its quad, active or not.
fn is_dual_source(op: Op) -> bool {
    matches!(op, Op::Export(export) if matches!(export.target, 21 | 22))
}

fn writes_shared_memory(op: Op) -> bool {
    match op {
        Op::Store(access) | Op::Atomic(_, access) | Op::MemCopy { to: access, .. } | Op::MemSet(access) => {
            access.space != AddressSpace::Private
        }
        Op::FatAccess(kind, _) => kind != amdgcn_ir::AccessKind::Load,
        Op::Image(desc) => desc.base.writes_memory(),
        _ => matches!(op, Op::BufferStore(_) | Op::BufferAtomic(..) | Op::Counter(_)),
    }
}

/// Spreads each demand for more lanes from an operation to the arithmetic that feeds it.
fn reaches(function: &Function, visits: &[Visit]) -> EntityMap<Inst, Reach> {
    let depth = loop_depths(function, visits);
    let mut reach = EntityMap::filled(function.inst_count(), Reach::Live);
    let mut pending: Vec<(Value, Reach, Inst)> = Vec::new();
    for inst in function.all_insts() {
        let operands = function.operands(inst);
        match function.op(inst) {
            Op::Lane(LaneOp::Wqm) => pending.push((operands[0], Reach::Helpers, inst)),
            Op::Lane(LaneOp::StrictWqm) => pending.push((operands[0], Reach::Quads, inst)),
            Op::Lane(LaneOp::StrictWwm) => pending.push((operands[0], Reach::Wave, inst)),
            Op::Interp(InterpOp::ParamLoad(_)) => reach[inst] = Reach::Quads,
            op if is_dual_source(op) => pending.extend(operands.iter().map(|&it| (it, Reach::Quads, inst))),
            _ => {}
        }
    }
    while let Some((value, wanted, user)) = pending.pop() {
        let Some(inst) = function.def_inst(value).filter(|&inst| reach[inst] < wanted) else { continue };
        let home = function.block_of(inst);
        let feeding = match function.op(inst) {
            // That would overwrite the value in the lanes which have left the loop.
            _ if wanted > Reach::Helpers && depth[home] > 0 && home != function.block_of(user) => continue,
            Op::Lane(LaneOp::SetInactive) => &function.operands(inst)[1..],
            op if is_arithmetic(op)
                || matches!(op, Op::ApInt { .. } | Op::Lane(_) | Op::System(_) | Op::Opaque(_)) =>
            {
                function.operands(inst)
            }
            _ => continue,
        };
        reach[inst] = wanted;
        pending.extend(feeding.iter().map(|&operand| (operand, wanted, inst)));
    }
    reach
}

fn needed_elsewhere(function: &Function, reach: &EntityMap<Inst, Reach>) -> EntityMap<Inst, bool> {
    let is_border = |inst| match function.op(inst) {
        Op::Lane(op) => matches!(op, LaneOp::Wqm | LaneOp::StrictWqm | LaneOp::StrictWwm),
        op => is_dual_source(op),
    };
    let mut is_needed = EntityMap::filled(function.inst_count(), false);
    let mut pending: Vec<Value> = Vec::new();
    for block in function.blocks() {
        let plain =
            function.phis_and_insts(block).filter(|&inst| reach[inst] == Reach::Live && !is_border(inst));
        pending.extend(
            plain.flat_map(|inst| function.operands(inst)).chain(function.terminator(block).operands()),
        );
    }
    while let Some(value) = pending.pop() {
        if let Some(inst) =
            function.def_inst(value).filter(|&inst| reach[inst] > Reach::Live && !is_needed[inst])
        {
            is_needed[inst] = !matches!(function.op(inst), Op::Interp(_));
            pending.extend(if is_border(inst) { &[] } else { function.operands(inst) });
        }
    }
    is_needed
}

pub fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) | Op::Convert(_) | Op::Pack(_))
        || matches!(op, Op::Dot { .. } | Op::ICmp(_) | Op::FCmp(_) | Op::FClass | Op::Select)
}

fn placed_values(function: &Function, objects: &Objects) -> EntityMap<Value, bool> {
    let mut is_placed = EntityMap::filled(function.value_count(), false);
    let mut has_changed = !objects.is_empty();
    while std::mem::take(&mut has_changed) {
        for inst in function.blocks().flat_map(|block| function.phis_and_insts(block)) {
            let depends = match function.op(inst) {
                Op::GlobalAddress(_) | Op::StackAddress(_) => true,
                Op::Binary(_)
                | Op::Convert(_)
                | Op::Pack(_)
                | Op::ApInt { .. }
                | Op::Select
                | Op::AddrSpaceCast { .. }
                | Op::Phi
                | Op::Lane(_) => function.operands(inst).iter().any(|&operand| is_placed[operand]),
                _ => false,
            };
            for result in function.results(inst).filter(|_| depends) {
                has_changed |= !std::mem::replace(&mut is_placed[result], true);
            }
        }
    }
    is_placed
}

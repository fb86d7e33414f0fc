//! Loop-invariant code motion: moves to a loop's preheader what every iteration would compute alike.
//!
//! A hoisted value holds a register all through the loop, and registers cost waves. So an expression moves, with
//! all the invariant instructions below it, only if that frees as many registers as it takes, or if the loop needs
//! fewer than the rest of the function. LLVM's counterparts are `LICM` and `MachineLICM`.

use amdgcn_ir::analysis::{CfgInfo, MemorySsa, MemoryState, Uniformity};
use amdgcn_ir::{Block, Context, ConvertOp, Effects, EntityMap, Error, Function, Inst, Op, Type, Value};

use crate::cost::cost;
use crate::pressure::{self, Registers};

/// So many registers cost no wave on any chip.
const FREE: Registers = Registers { scalar: 64, vector: 24 };
/// An expression that costs this much is worth one of the free VGPRs.
const EXPENSIVE: u32 = 4;
/// The most instructions of one expression. A larger one moves in parts.
const LARGEST_EXPRESSION: usize = 64;

/// Runs the pass, on the loops that have a preheader.
pub fn hoist_invariants(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    if !function.has_cycles() || function.has_strict_regions() {
        return Ok(());
    }
    let cfg = &CfgInfo::of_function(function)?;
    let sizes = pressure::sizes(function, &Uniformity::new(function, cfg)?, cx.target);
    let peaks = pressure::peaks(function, cfg, &sizes);
    let mut mover = Mover {
        cfg,
        memory: MemorySsa::new(function, cx.module, cfg.dominators()),
        peak: peaks.iter().map(|(_, &peak)| peak).fold(Registers::default(), Registers::max),
        peaks,
        sizes,
        uses: function.use_counts(),
        states: EntityMap::filled(function.inst_count(), State::Variant),
    };
    for &header in cfg.order().iter().rev() {
        if cfg.is_header(header) && function.succs(cfg.idom(header)) == [header] {
            mover.visit_loop(function, header);
        }
    }
    function.drop_moved_insts();
    Ok(())
}

/// What an instruction is to the current loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Variant,
    Invariant,
    Hoisted,
}

struct Mover<'a> {
    cfg: &'a CfgInfo,
    memory: MemorySsa<'a>,
    sizes: EntityMap<Value, Registers>,
    /// The pressure in each block, with what has been hoisted over it, and in the function before this pass.
    peaks: EntityMap<Block, Registers>,
    peak: Registers,
    /// The uses of each value, but for those that are leaving the current loop.
    uses: EntityMap<Value, u32>,
    states: EntityMap<Inst, State>,
}

impl Mover<'_> {
    fn visit_loop(&mut self, function: &mut Function, header: Block) {
        let invariants = self.find_invariants(function, header);
        let blocks = self.cfg.loop_blocks(header);
        let mut live =
            blocks.iter().map(|&block| self.peaks[block]).fold(Registers::default(), Registers::max);
        for &inst in invariants.iter().rev() {
            if self.states[inst] == State::Invariant && !folds_into_users(function, inst) {
                self.try_expression(function, inst, &mut live);
            }
        }
        blocks.iter().for_each(|&block| self.peaks[block] = live);
        for inst in invariants {
            if std::mem::replace(&mut self.states[inst], State::Variant) == State::Hoisted {
                function.operands(inst).iter().for_each(|&operand| self.uses[operand] += 1);
                function.append(self.cfg.idom(header), inst);
            }
        }
    }

    /// Those that may move, in order. What has stayed in an inner loop stays there.
    fn find_invariants(&mut self, function: &Function, header: Block) -> Vec<Inst> {
        let cfg = self.cfg;
        let is_outside = |block| !cfg.loop_contains(header, block);
        let last_certain = last_certain_block(function, cfg, header);
        let mut invariants = Vec::new();
        for &block in
            cfg.loop_blocks(header).iter().filter(|&&block| cfg.innermost_loop(block) == Some(header))
        {
            let always_runs = last_certain.is_some_and(|last| cfg.dominators().dominates(block, last));
            for &inst in function.insts(block) {
                let effects = function.op(inst).effects();
                let is_invariant =
                    |def| is_outside(function.block_of(def)) || self.states[def] == State::Invariant;
                let finds_the_same = || match self.memory.clobber(function, inst) {
                    MemoryState::Entry => true,
                    MemoryState::Join(block) => is_outside(block),
                    MemoryState::Write(write) => is_outside(function.block_of(write)),
                };
                if function
                    .operands(inst)
                    .iter()
                    .filter_map(|&operand| function.def_inst(operand))
                    .all(is_invariant)
                    && (effects.is_pure()
                        || always_runs
                            && (Effects::MAY_FAULT | Effects::READS).contains(effects)
                            && finds_the_same())
                {
                    self.states[inst] = State::Invariant;
                    invariants.push(inst);
                }
            }
        }
        invariants
    }

    /// Marks `root` and the invariant instructions below it as hoisted, if the registers allow.
    fn try_expression(&mut self, function: &Function, root: Inst, live: &mut Registers) {
        self.states[root] = State::Hoisted;
        let (mut members, mut next) = (vec![root], 0);
        let mut added = Registers::default();
        while let Some(&inst) = members.get(next).filter(|_| next < LARGEST_EXPRESSION) {
            for result in function.results(inst).filter(|&result| self.uses[result] > 0) {
                added += self.sizes[result];
            }
            for &operand in function.operands(inst) {
                let def = function.def_inst(operand);
                if let Some(def) = def.filter(|&def| self.states[def] == State::Invariant) {
                    self.states[def] = State::Hoisted;
                    members.push(def);
                }
                self.uses[operand] -= 1;
                let is_counted = def.is_none_or(|def| !members[next..].contains(&def));
                if self.uses[operand] == 0 && is_counted {
                    added -= self.sizes[operand];
                }
            }
            next += 1;
        }
        let price = |&inst: &Inst| {
            if function.op(inst).effects().is_pure() { cost(function, inst) } else { EXPENSIVE }
        };
        let is_expensive = members.iter().map(price).sum::<u32>() >= EXPENSIVE;
        let vector_limit = if is_expensive { self.peak.vector.max(FREE.vector) } else { self.peak.vector };
        let fits = |added: i32, live: i32, limit: i32| added <= 0 || live + added <= limit;
        if next == members.len()
            && fits(added.vector, live.vector, vector_limit)
            && fits(added.scalar, live.scalar, FREE.scalar)
        {
            *live += added;
            return;
        }
        for &operand in members[..next].iter().flat_map(|&inst| function.operands(inst)) {
            self.uses[operand] += 1;
        }
        members.into_iter().for_each(|inst| self.states[inst] = State::Invariant);
    }
}

/// The last block that every lane which enters the loop is sure to run; `None` if the loop may end lanes.
fn last_certain_block(function: &Function, cfg: &CfgInfo, header: Block) -> Option<Block> {
    let blocks = cfg.loop_blocks(header).iter().copied();
    let mut insts = blocks.clone().flat_map(|block| function.insts(block));
    if insts.any(|&inst| function.op(inst).effects().contains(Effects::CHANGES_LANES)) {
        return None;
    }
    let ends_iteration = |&block: &Block| {
        function.succs(block).iter().any(|&succ| succ == header || !cfg.loop_contains(header, succ))
    };
    blocks.filter(ends_iteration).reduce(|a, b| cfg.dominators().common(a, b))
}

/// Whether selection makes a modifier, an offset or a plain use of an instruction that stands beside its user.
fn folds_into_users(function: &Function, inst: Inst) -> bool {
    let Some(result) = function.results(inst).next() else { return false };
    let op = function.op(inst);
    let moves_bits = matches!(op, Op::PACK | Op::Convert(ConvertOp::HighHalf | ConvertOp::ZExt));
    moves_bits
        || cost(function, inst) == 0
        || function.operands(inst).is_empty()
        || function.ty(result) == Type::I1
        || function.constant_term(result).is_some()
}

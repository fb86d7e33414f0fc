//! The order of memory accesses: for each read, the last write that may have changed what it finds.
//!
//! Each kind of memory counts as one SSA variable that every write redefines (Novillo, "Memory SSA", 2007;
//! LLVM's `MemorySSA`). A query walks up that chain, past the writes that do not alias, for a bounded number
//! of steps.

use smallvec::SmallVec;

use super::alias::{Memories, MemoryLocation};
use super::dominators::Dominators;
use crate::{Block, Effects, EntityMap, Function, Inst, Module, Op, WaveOp};

/// The most writes and joins that one query looks at.
const STEPS: u32 = 100;

/// What each chain of writes follows. The last is for flat accesses.
const CHAINS: [Memories; 4] = [Memories::GLOBAL, Memories::LDS, Memories::PRIVATE, Memories::all()];

/// One version of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryState {
    /// As the function found it.
    Entry,
    /// At the start of this block, where different versions may meet.
    Join(Block),
    /// After this instruction.
    Write(Inst),
}

type States = [MemoryState; CHAINS.len()];

struct Access {
    before: States,
    location: MemoryLocation,
}

/// The versions of memory in one function. It stays true while values are replaced with equal ones, and while
/// pure instructions and reads move or go.
pub struct MemorySsa<'a> {
    dominators: &'a Dominators,
    /// Each instruction's place in `accesses`. All three are empty if nothing writes.
    places: EntityMap<Inst, Option<u32>>,
    accesses: Vec<Access>,
    at_end: EntityMap<Block, States>,
}

impl<'a> MemorySsa<'a> {
    /// Analyses a function whose blocks are numbered in reverse postorder.
    pub fn new(function: &Function, module: &Module, dominators: &'a Dominators) -> Self {
        let mut ssa = Self {
            dominators,
            places: EntityMap::default(),
            accesses: Vec::new(),
            at_end: EntityMap::default(),
        };
        let written: Memories =
            function.all_insts().map(|inst| Memories::written_by(function.op(inst))).collect();
        if written.is_empty() {
            return ssa;
        }
        ssa.places.grow(function.inst_count(), None);
        for block in function.blocks() {
            let mut states = std::array::from_fn(|chain| match written.intersects(CHAINS[chain]) {
                true => ssa.at_start(function, block, chain),
                false => MemoryState::Entry,
            });
            for &inst in function.insts(block) {
                let effects = function.op(inst).effects();
                if effects.intersects(Effects::READS | Effects::WRITES) {
                    let location = MemoryLocation::of(function, module, inst);
                    ssa.places[inst] = Some(ssa.accesses.len() as u32);
                    ssa.accesses.push(Access { before: states, location });
                    for (state, memories) in states.iter_mut().zip(CHAINS) {
                        if effects.contains(Effects::WRITES) && location.memories.intersects(memories) {
                            *state = MemoryState::Write(inst);
                        }
                    }
                }
            }
            ssa.at_end.push(states);
        }
        ssa
    }

    fn at_start(&self, function: &Function, block: Block, chain: usize) -> MemoryState {
        let mut incoming = function.preds(block).iter().map(|&pred| Some(self.at_end.get(pred)?[chain]));
        match incoming.next() {
            None => MemoryState::Entry,
            Some(Some(first)) if incoming.all(|other| other == Some(first)) => first,
            Some(_) => MemoryState::Join(block),
        }
    }

    fn access(&self, inst: Inst) -> Option<&Access> {
        Some(&self.accesses[(*self.places.get(inst)?)? as usize])
    }

    /// Where an instruction accesses memory, unless nothing can change what it reads.
    pub fn location(&self, inst: Inst) -> Option<MemoryLocation> {
        self.access(inst).map(|access| access.location)
    }

    /// A version of memory that dominates `read`, and since which nothing has changed what that finds. Two
    /// equal reads of which one dominates the other find the same if they have the same clobber.
    pub fn clobber(&self, function: &Function, read: Inst) -> MemoryState {
        self.location(read).map_or(MemoryState::Entry, |location| self.clobber_of(function, read, location))
    }

    /// As [`clobber`](Self::clobber), for a part of the read's location.
    pub fn clobber_of(&self, function: &Function, read: Inst, part: MemoryLocation) -> MemoryState {
        Walk::new(self, function, part, false).up_from(read)
    }

    /// Whether no wave can have written what `read` finds, with an instruction on a path to it. Barriers and
    /// fences do not count: without a write or an atomic before them, they have nothing to make visible.
    pub fn is_unclobbered(&self, function: &Function, read: Inst) -> bool {
        self.location(read).is_none_or(|location| {
            Walk::new(self, function, location, true).up_from(read) == MemoryState::Entry
        })
    }
}

/// One query.
struct Walk<'a> {
    ssa: &'a MemorySsa<'a>,
    function: &'a Function,
    location: MemoryLocation,
    chain: usize,
    ignores_barriers: bool,
    steps: u32,
}

impl<'a> Walk<'a> {
    fn new(
        ssa: &'a MemorySsa<'a>,
        function: &'a Function,
        location: MemoryLocation,
        ignores_barriers: bool,
    ) -> Self {
        let chain = CHAINS.iter().take_while(|memories| !memories.contains(location.memories)).count();
        Self { ssa, function, location, chain, ignores_barriers, steps: 0 }
    }

    fn up_from(mut self, read: Inst) -> MemoryState {
        let access = self.ssa.access(read).filter(|_| !self.location.is_constant(self.function));
        let mut state = access.map_or(MemoryState::Entry, |access| access.before[self.chain]);
        loop {
            let earlier = match state {
                MemoryState::Entry => None,
                MemoryState::Write(inst) => self.before_write(inst),
                MemoryState::Join(block) => self.before_join(block),
            };
            let Some(earlier) = earlier else { return state };
            state = earlier;
        }
    }

    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= STEPS).then_some(())
    }

    /// The version before a write that leaves the location alone.
    fn before_write(&mut self, inst: Inst) -> Option<MemoryState> {
        self.step()?;
        let write = self.ssa.access(inst)?;
        let is_barrier = matches!(
            self.function.op(inst),
            Op::Fence(_) | Op::Wave(WaveOp::Barrier | WaveOp::SchedulingBarrier)
        );
        (is_barrier && self.ignores_barriers || !write.location.may_alias(&self.location))
            .then_some(write.before[self.chain])
    }

    /// The version at the end of the join's immediate dominator, if every path from there leaves the location
    /// alone.
    fn before_join(&mut self, join: Block) -> Option<MemoryState> {
        let (function, ssa) = (self.function, self.ssa);
        let dominator = ssa.dominators.parent(join)?;
        // Further up, a base that is defined below the dominator is that of an earlier iteration.
        let base = self.location.bytes.and_then(|bytes| function.def_inst(bytes.base?));
        if base.is_some_and(|base| !ssa.dominators.dominates(function.block_of(base), dominator)) {
            self.location.bytes = None;
        }
        let goal = ssa.at_end[dominator][self.chain];
        let mut seen = SmallVec::<[MemoryState; 16]>::from_slice(&[goal, MemoryState::Join(join)]);
        let mut next = 1;
        while let Some(&state) = seen.get(next) {
            let mut visit = |earlier| seen.extend((!seen.contains(&earlier)).then_some(earlier));
            match state {
                MemoryState::Entry => return None,
                MemoryState::Write(inst) => visit(self.before_write(inst)?),
                MemoryState::Join(block) => {
                    for &pred in function.preds(block) {
                        self.step()?;
                        visit(ssa.at_end[pred][self.chain]);
                    }
                }
            }
            next += 1;
        }
        Some(goal)
    }
}

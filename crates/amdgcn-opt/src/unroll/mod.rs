//! Unrolls short loops that read images, so that the reads of several trips overlap, and those that index a private
//! array, so that it fits in registers.
//!
//! A wave waits some hundred cycles for a read, and in a loop it does so in each trip. A loop of few trips becomes straight
//! code. A longer one, if its body is tiny, makes several trips at a time. The number of trips is known, so the copies need
//! no test, and no loop is left for a remainder: the one test stands where the last trip ends. The counterparts are LLVM's
//! `LoopUnroll` and NIR's `nir_opt_loop_unroll`, which go by size alone.

mod chain;

use amdgcn_image::rewrite::Rewrite;
use amdgcn_ir::{
    AddressSpace, Block, Context, Effects, Function, Inst, Op, Replacements, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::chain::Chain;
use crate::cost::cost;

/// What straight code may hold: its cost in simple instructions, and its reads.
const WHOLE: Size = Size { cost: 400, reads: 32 };
/// The same for one trip of a loop that stays. More work than this hides the wait behind other waves.
const TRIP: Size = Size { cost: 96, reads: 4 };
/// The most instructions of a loop, whatever they cost.
const LONGEST_LOOP: usize = 512;

#[derive(Clone, Copy)]
struct Size {
    cost: usize,
    reads: usize,
}

impl Size {
    /// How many copies of `part` fit.
    fn holds(self, part: Self) -> usize {
        (self.cost / part.cost.max(1)).min(self.reads / part.reads.max(1))
    }
}

/// Runs the pass on the loops that read images.
pub fn unroll_loops(function: &mut Function, cx: &mut Context<'_>) {
    if !cx.calls.is_empty() {
        unroll(function, cx, size_with_reads);
    }
}

/// Runs the pass on the loops that index a private array. Once the indices are constants, it can leave scratch memory.
pub fn unroll_array_loops(function: &mut Function, cx: &mut Context<'_>) {
    if function.stack_slots.iter().any(|(_, layout)| layout.size > 0) {
        unroll(function, cx, size_with_array);
    }
}

/// `measure` gives the size of a trip, for a loop that is worth it. Inner loops come first, and what is left of them may be
/// unrolled with the loop around.
fn unroll(function: &mut Function, cx: &mut Context<'_>, measure: fn(&Function, &[Inst]) -> Option<Size>) {
    if !function.has_cycles() || function.has_strict_regions() {
        return;
    }
    let (mut replacements, mut has_changed) = (Replacements::default(), false);
    for header in function.blocks().rev() {
        let Some(chain) = Chain::at(function, header) else { continue };
        let insts: Vec<Inst> =
            chain.blocks.iter().flat_map(|&block| function.insts(block)).copied().collect();
        let Some(size) = measure(function, &insts).filter(|_| insts.len() <= LONGEST_LOOP) else { continue };
        function
            .phis(header)
            .to_vec()
            .iter()
            .chain(&insts)
            .for_each(|&inst| replacements.apply_to(function, inst));
        chain.blocks.iter().for_each(|&block| replacements.apply_to_terminator(function, block));
        let Some(trips) = chain.trips(function) else { continue };
        let mut unroller = Unroller::new(function, cx, &chain, insts);
        match TRIP.holds(size) {
            _ if trips <= WHOLE.holds(size) => unroller.completely(trips, &mut replacements),
            factor @ 2.. if size.reads > 0 => unroller.by(factor, trips, &mut replacements),
            _ => continue,
        }
        has_changed = true;
    }
    if has_changed {
        replacements.apply(function);
        function.sort_blocks();
    }
}

/// `None` for a loop without image reads, or with something that would keep them apart.
fn size_with_reads(function: &Function, insts: &[Inst]) -> Option<Size> {
    let is_image = |&&inst: &&Inst| matches!(function.op(inst), Op::Image(_));
    let may_overlap = |inst: &Inst| {
        let effects = function.op(*inst).effects();
        effects.is_removable() && (is_image(&inst) || !effects.contains(Effects::CONVERGENT))
    };
    let reads = insts.iter().filter(is_image).count();
    let arithmetic = insts.iter().filter(|inst| function.op(**inst).effects().is_pure());
    (reads > 0 && insts.iter().all(may_overlap))
        .then(|| Size { cost: arithmetic.map(|&inst| cost(function, inst) as usize).sum(), reads })
}

/// `None` for a loop that computes no address in private memory, or that has more than arithmetic, loads and stores.
fn size_with_array(function: &Function, insts: &[Inst]) -> Option<Size> {
    let indexes_array = |&inst: &Inst| {
        matches!(function.op(inst), Op::Load(access) | Op::Store(access) if access.space == AddressSpace::Private)
            && function
                .def_inst(function.operands(inst)[0])
                .is_some_and(|def| function.block_of(def) == function.block_of(inst))
    };
    let is_plain = |&inst: &Inst| {
        !function.op(inst).effects().contains(Effects::CONVERGENT)
            && !matches!(function.op(inst), Op::Image(_) | Op::Export(_))
    };
    // About half of a trip computes addresses, or moves values through the array, and goes.
    (insts.iter().any(indexes_array) && insts.iter().all(is_plain)).then(|| Size {
        cost: insts.iter().map(|&inst| cost(function, inst).max(1) as usize).sum::<usize>() / 2,
        reads: 0,
    })
}

struct Unroller<'a, 'm> {
    function: &'a mut Function,
    cx: &'a mut Context<'m>,
    chain: &'a Chain,
    /// The instructions of one trip, the results of the header's phis, and what those take from the latch.
    insts: Vec<Inst>,
    phis: Vec<Value>,
    carried: Vec<Value>,
}

impl<'a, 'm> Unroller<'a, 'm> {
    fn new(function: &'a mut Function, cx: &'a mut Context<'m>, chain: &'a Chain, insts: Vec<Inst>) -> Self {
        let phis = function.phis(chain.header()).iter().map(|&phi| function.result(phi)).collect();
        Self { carried: chain.inputs(function, chain.latch()), function, cx, chain, insts, phis }
    }

    /// The loop's own instructions make the last trip, as far as the test, so what follows the loop reads them as before.
    fn completely(&mut self, trips: usize, replacements: &mut Replacements) {
        let first = self.chain.inputs(self.function, self.chain.entry);
        self.function.take_phis(self.chain.header());
        self.copy_before(trips, first, replacements);
        let (runs, rest) = self.chain.blocks.split_at(self.chain.test + 1);
        self.function.set_terminator(runs[self.chain.test], Terminator::Jump(self.chain.exit));
        rest.iter().for_each(|&block| self.function.set_terminator(block, Terminator::Unreachable));
    }

    /// Puts copies before and after the loop's own instructions, so that these make the trip in which the test fails.
    fn by(&mut self, factor: usize, trips: usize, replacements: &mut Replacements) {
        let Chain { entry, .. } = *self.chain;
        let (header, latch, before) = (self.chain.header(), self.chain.latch(), trips % factor);
        let first = self.chain.inputs(self.function, entry);
        self.function.take_phis(header);
        let phis: Vec<Inst> =
            first.iter().map(|&input| self.function.add_phi(header, self.function.ty(input))).collect();
        self.copy_before(before, phis.iter().map(|&phi| self.function.result(phi)).collect(), replacements);
        let later = factor - 1 - before;
        // The copies that follow the test need a block after it.
        let is_tested_last = self.chain.test + 1 == self.chain.blocks.len();
        let latch = if is_tested_last && later > 0 { self.function.split_edge(latch, header) } else { latch };
        let last = self.copy(later, self.carried.clone(), latch);
        for ((phi, first), last) in phis.into_iter().zip(first).zip(last) {
            self.function.set_phi_input(phi, entry, first);
            self.function.set_phi_input(phi, latch, last);
        }
    }

    /// Starts the header with whole trips. What they leave stands for its old phis.
    fn copy_before(&mut self, trips: usize, first: Vec<Value>, replacements: &mut Replacements) {
        let header = self.chain.header();
        let own = self.function.take_insts(header);
        let last = self.copy(trips, first, header);
        own.into_iter().for_each(|inst| self.function.append(header, inst));
        self.phis.iter().zip(last).for_each(|(&phi, value)| replacements.insert(phi, value));
    }

    /// Appends whole trips to `block`. Takes the phis' values for the first, and gives those for the one after the last.
    fn copy(&mut self, trips: usize, mut state: Vec<Value>, block: Block) -> Vec<Value> {
        let (function, mut copies) = (&mut *self.function, FxHashMap::<Value, Value>::default());
        for _ in 0..trips {
            copies.extend(self.phis.iter().copied().zip(state));
            for &inst in &self.insts {
                let operands: SmallVec<[Value; 16]> = function
                    .operands(inst)
                    .iter()
                    .map(|operand| *copies.get(operand).unwrap_or(operand))
                    .collect();
                let types: SmallVec<[Type; 8]> =
                    function.results(inst).map(|result| function.ty(result)).collect();
                let (op, mut location) = (function.op(inst), function.location(inst));
                if let Op::Image(_) = op {
                    let original =
                        std::mem::replace(&mut location, self.cx.copy_call(function.location(inst)));
                    self.cx.note_motion(original, Rewrite::Unroll, None);
                    self.cx.note_motion(location, Rewrite::Unroll, Some(original));
                }
                let copy = function.create_inst(op, &operands, &types, function.flags(inst), location);
                function.append(block, copy);
                copies.extend(function.results(inst).zip(function.results(copy)));
            }
            state = self.carried.iter().map(|value| *copies.get(value).unwrap_or(value)).collect();
        }
        state
    }
}

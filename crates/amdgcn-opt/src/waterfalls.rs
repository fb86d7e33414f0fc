//! Simplifies the waterfall loops that Mesa writes around an access with a divergent index.
//!
//! ```text
//! header: first = read_first_lane(opaque(index));  branch index == first, body, latch
//! body:   ...
//! latch:  done = phi(header: 0, body: -1);    branch opaque(done) != 0, exit, header
//! ```
//!
//! A loop that only loads the descriptors of one access goes altogether. The access then has divergent descriptors like
//! any other, so the passes see through it, and selection gives it a tighter loop, or none if the index is uniform.
//!
//! In any other loop, the opaque copies only keep LLVM from moving the body out. No pass here does that, so the latch
//! can test the header's condition, and needs no flag in a VGPR. Mesa also nests a loop for the sampler in that
//! for the image. Where the two indices differ by a constant, the inner one is uniform already and its loop
//! goes. LLVM has no such pass. ACO gets a single loop from NIR's `nir_lower_non_uniform_access`.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{
    BinaryOp, Block, Context, Edits, EntityMap, Flags, Function, Inst, IntPredicate, LaneOp, MemoryFlags, Op,
    RegisterFile, Terminator, Type, Value,
};
use smallvec::SmallVec;

/// The most blocks of a loop that goes: those of a nest of two.
const LONGEST_PATH: usize = 8;

struct Waterfall {
    header: Block,
    body: Block,
    latch: Block,
    exit: Block,
    index: Value,
    read_first_lane: Inst,
    /// Whether a lane runs the body in this trip.
    matches: Value,
    /// The opaque copy of the flag.
    done: Inst,
}

/// Runs the pass.
pub fn simplify_waterfalls(function: &mut Function, _: &Context<'_>) {
    let mut loops: Vec<_> =
        function.blocks().filter_map(|block| Waterfall::ending_in(function, block)).collect();
    if loops.is_empty() {
        return;
    }
    let dominators = Dominators::new(function);
    loops.retain(|it| it.is_entered_as_it_seems(function, &dominators));
    loops.sort_by_key(|it| it.header);
    // An access in a strict region cannot have a loop of its own.
    let uses = (!function.has_strict_regions()).then(|| function.use_counts());
    let needless: Vec<_> =
        loops.iter().map(|it| it.descriptor_loads(function, &loops, uses.as_ref()?)).collect();
    let (mut edits, mut previous) = (Edits::default(), None::<&Waterfall>);
    for (waterfall, loads) in loops.iter().zip(needless) {
        for copy in waterfall.opaque_copies(function) {
            edits.replace(function.result(copy), function.operands(copy)[0]);
            edits.remove(copy);
        }
        let outer = previous.filter(|outer| dominators.dominates(outer.body, waterfall.header));
        if let Some(loads) = loads {
            loads.into_iter().for_each(|load| forget_uniform(function, load));
            waterfall.straighten(function, waterfall.index, &mut edits);
        } else if let Some(outer) = outer
            && let Some(distance) = function.distance(outer.index, waterfall.index)
        {
            waterfall.absorb(function, outer, distance, &mut edits);
        } else {
            let (condition, targets) = (waterfall.matches, [waterfall.exit, waterfall.header]);
            function.set_terminator(waterfall.latch, Terminator::Branch { condition, targets });
            previous = Some(waterfall);
        }
    }
    edits.apply(function);
}

fn forget_uniform(function: &mut Function, load: Inst) {
    if let Op::Load(mut access) = function.op(load) {
        access.flags.remove(MemoryFlags::UNIFORM);
        function.set_op(load, Op::Load(access));
    }
}

impl Waterfall {
    fn ending_in(function: &Function, latch: Block) -> Option<Self> {
        let ([done, zero], [header, exit]) = equality_branch(function, latch)?;
        let (done, &[flag]) = definition(function, done, Op::Opaque(RegisterFile::Vector))? else {
            return None;
        };
        let (phi, flags) = definition(function, flag, Op::Phi)?;
        let is_set_by_body =
            |(&pred, &flag)| function.as_const(flag).is_some_and(|flag| (flag == 0) == (pred == header));
        let has_flag = function.as_const(zero) == Some(0)
            && function.block_of(phi) == latch
            && function.preds(latch).iter().zip(flags).all(is_set_by_body);

        let ([a, b], [body, skipped]) = equality_branch(function, header).filter(|_| has_flag)?;
        let reads_first_of = |first, index| {
            let (read_first_lane, &[source]) = definition(function, first, Op::Lane(LaneOp::ReadFirstLane))?
            else {
                return None;
            };
            let source = definition(function, source, Op::Opaque(RegisterFile::Vector))
                .map_or(source, |copy| copy.1[0]);
            (source == index && function.block_of(read_first_lane) == header)
                .then_some((read_first_lane, index))
        };
        let (read_first_lane, index) = reads_first_of(a, b).or_else(|| reads_first_of(b, a))?;
        let &Terminator::Branch { condition: matches, targets } = function.terminator(header) else {
            return None;
        };
        (skipped == latch && targets[0] == body && function.ty(index) == Type::I32).then_some(Self {
            header,
            body,
            latch,
            exit,
            index,
            read_first_lane,
            matches,
            done,
        })
    }

    /// Whether the lanes that match, and no others, reach the latch through the body.
    fn is_entered_as_it_seems(&self, function: &Function, dominators: &Dominators<Block>) -> bool {
        let is_known = |&pred: &Block| pred == self.header || dominators.dominates(self.body, pred);
        [self.body, self.latch].iter().flat_map(|&block| function.preds(block)).all(is_known)
    }

    fn opaque_copies(&self, function: &Function) -> SmallVec<[Inst; 2]> {
        let copies = [function.def_inst(function.operands(self.read_first_lane)[0]), Some(self.done)];
        copies
            .into_iter()
            .flatten()
            .filter(|&inst| function.op(inst) == Op::Opaque(RegisterFile::Vector))
            .collect()
    }

    /// The instructions that a matching lane runs and that are neither pure nor there to steer a waterfall, if nothing
    /// else branches on its way. `loops` are sorted by header.
    fn work(&self, function: &Function, loops: &[Self]) -> Option<SmallVec<[Inst; 4]>> {
        let (mut work, mut steering) = (SmallVec::new(), SmallVec::<[Inst; 8]>::new());
        let (mut block, mut open) = (self.header, Vec::new());
        for _ in 0..LONGEST_PATH {
            let starts = loops.binary_search_by_key(&block, |it| it.header).ok().map(|index| &loops[index]);
            open.extend(starts);
            steering.extend(
                starts
                    .into_iter()
                    .flat_map(|it| it.opaque_copies(function).into_iter().chain([it.read_first_lane])),
            );
            let ends = open.pop_if(|it: &mut &Self| it.latch == block);
            let is_work = |inst: &&Inst| !function.op(**inst).effects().is_pure() && !steering.contains(inst);
            let mut own = function.insts(block).iter().filter(is_work).peekable();
            // Lanes that do not match run a header and a latch too, and would carry values round through phis.
            if starts.or(ends).is_some() && own.peek().is_some()
                || starts.is_some() && !function.phis(block).is_empty()
            {
                return None;
            }
            work.extend(own.copied());
            block = match (starts, ends, function.terminator(block)) {
                _ if open.is_empty() => return Some(work),
                (Some(it), ..) => it.body,
                (_, Some(it), _) => it.exit,
                (.., &Terminator::Jump(next)) => next,
                _ => return None,
            };
        }
        None
    }

    /// If the loop does nothing but to load descriptors and make one access through them: those loads.
    fn descriptor_loads(
        &self,
        function: &Function,
        loops: &[Self],
        uses: &EntityMap<Value, u32>,
    ) -> Option<SmallVec<[Inst; 4]>> {
        let mut loads = self.work(function, loops)?;
        let access = loads.pop().filter(|&access| !function.op(access).depends_on_lane_order())?;
        let descriptors = function.op(access).descriptors()?.map(|range| &function.operands(access)[range]);
        let is_loaded = |dwords: &[Value]| function.descriptor_source(dwords).is_some();
        let only_serves_access = |&load: &Inst| {
            let mut served = descriptors.iter().filter(|dwords| is_loaded(dwords));
            served.any(|dwords| function.results(load).eq(dwords.iter().copied()))
                && function.results(load).all(|dword| uses[dword] == 1)
        };
        (!loads.is_empty() && loads.iter().all(only_serves_access)).then_some(loads)
    }

    /// Runs the body once for all lanes, with `first` in place of the first lane's index.
    fn straighten(&self, function: &mut Function, first: Value, edits: &mut Edits) {
        edits.replace(function.result(self.read_first_lane), first);
        edits.remove(self.read_first_lane);
        function.set_terminator(self.header, Terminator::Jump(self.body));
        function.set_terminator(self.latch, Terminator::Jump(self.exit));
    }

    /// Makes straight code of a loop whose index is `distance` above that of the loop around it.
    fn absorb(&self, function: &mut Function, outer: &Self, distance: i64, edits: &mut Edits) {
        let operands =
            [function.result(outer.read_first_lane), function.constant(Type::I32, distance as u64)];
        let location = function.location(self.read_first_lane);
        let sum = function.create_inst(
            Op::Binary(BinaryOp::Add),
            &operands,
            &[Type::I32],
            Flags::empty(),
            location,
        );
        edits.insert_before(self.read_first_lane, sum);
        self.straighten(function, function.result(sum), edits);
    }
}

/// The instruction that defines `value` and its operands, if it does `op`.
fn definition(function: &Function, value: Value, op: Op) -> Option<(Inst, &[Value])> {
    function
        .def_inst(value)
        .filter(|&inst| function.op(inst) == op)
        .map(|inst| (inst, function.operands(inst)))
}

/// The two values that a block's branch compares, and where it goes if they are equal and if they are not.
fn equality_branch(function: &Function, block: Block) -> Option<([Value; 2], [Block; 2])> {
    let &Terminator::Branch { condition, targets: [taken, other] } = function.terminator(block) else {
        return None;
    };
    match function.def_op(condition)? {
        (Op::ICmp(IntPredicate::Eq), &[a, b]) => Some(([a, b], [taken, other])),
        (Op::ICmp(IntPredicate::Ne), &[a, b]) => Some(([a, b], [other, taken])),
        _ => None,
    }
}

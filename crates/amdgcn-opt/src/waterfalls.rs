//! Simplifies the waterfall loops that Mesa writes around an access with a divergent index.
//!
//! ```text
//! header: first = read_first_lane(opaque(index));  branch index == first, body, latch
//! body:   ...
//! latch:  done = phi(header: 0, body: -1);    branch opaque(done) != 0, exit, header
//! ```
//!
//! The opaque copies only keep LLVM from moving the body out of the loop. No pass here does that, so the latch
//! can test the header's condition, and needs no flag in a VGPR. Mesa also nests a loop for the sampler in that
//! for the image. Where the two indices differ by a constant, the inner one is uniform already and its loop
//! goes. LLVM has no such pass. ACO gets a single loop from NIR's `nir_lower_non_uniform_access`.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{
    BinaryOp, Block, Context, Edits, Flags, Function, Inst, IntPredicate, LaneOp, Op, RegisterFile,
    Terminator, Type, Value,
};
use smallvec::SmallVec;

/// How many additions deep two indices are compared.
const DEPTH: u32 = 4;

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
    let (mut edits, mut previous) = (Edits::default(), None::<&Waterfall>);
    for waterfall in &loops {
        let copies =
            [function.def_inst(function.operands(waterfall.read_first_lane)[0]), Some(waterfall.done)];
        for copy in
            copies.into_iter().flatten().filter(|&inst| function.op(inst) == Op::Opaque(RegisterFile::Vector))
        {
            edits.replace(function.result(copy), function.operands(copy)[0]);
            edits.remove(copy);
        }
        let outer = previous.filter(|outer| dominators.dominates(outer.body, waterfall.header));
        match outer.and_then(|outer| Some((outer, distance(function, outer.index, waterfall.index)?))) {
            Some((outer, distance)) => waterfall.absorb(function, outer, distance, &mut edits),
            None => {
                let targets = [waterfall.exit, waterfall.header];
                function.set_terminator(
                    waterfall.latch,
                    Terminator::Branch { condition: waterfall.matches, targets },
                );
                previous = Some(waterfall);
            }
        }
    }
    edits.apply(function);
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

    /// Makes straight code of a loop whose index is `distance` above that of the loop around it.
    fn absorb(&self, function: &mut Function, outer: &Self, distance: u32, edits: &mut Edits) {
        let operands =
            [function.result(outer.read_first_lane), function.constant(Type::I32, distance.into())];
        let location = function.location(self.read_first_lane);
        let sum = function.create_inst(
            Op::Binary(BinaryOp::Add),
            &operands,
            &[Type::I32],
            Flags::empty(),
            location,
        );
        edits.insert_before(self.read_first_lane, sum);
        edits.replace(function.result(self.read_first_lane), function.result(sum));
        edits.remove(self.read_first_lane);
        function.set_terminator(self.header, Terminator::Jump(self.body));
        function.set_terminator(self.latch, Terminator::Jump(self.exit));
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

/// `to - from`, if that is a constant.
fn distance(function: &Function, from: Value, to: Value) -> Option<u32> {
    let [(low_terms, low), (high_terms, high)] = [from, to].map(|sum| {
        let mut terms = SmallVec::new();
        let constant = add_terms(function, sum, DEPTH, &mut terms);
        terms.sort_unstable();
        (terms, constant)
    });
    (low_terms == high_terms).then_some(high.wrapping_sub(low))
}

/// Collects the variable terms of a sum, and returns the rest.
fn add_terms(function: &Function, sum: Value, depth: u32, terms: &mut SmallVec<[Value; 4]>) -> u32 {
    match (function.as_const(sum), function.def_op(sum)) {
        (Some(constant), _) => constant as u32,
        (_, Some((Op::Binary(BinaryOp::Add), &[a, b]))) if depth > 0 => {
            add_terms(function, a, depth - 1, terms).wrapping_add(add_terms(function, b, depth - 1, terms))
        }
        _ => {
            terms.push(sum);
            0
        }
    }
}

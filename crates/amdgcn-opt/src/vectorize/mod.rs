//! The load and store vectoriser: merges neighbouring loads, and neighbouring stores, of a block into wider ones.
//!
//! A merged load stands where the first of its parts stood, and a merged store where the last did. The
//! counterparts are LLVM's `LoadStoreVectorizer` and Mesa's `nir_opt_load_store_vectorize`.

mod access;

use amdgcn_isa::{Generation, Opcode, Target};
use smallvec::SmallVec;

use self::access::{Access, Base, layout, same_kind};
use amdgcn_ir::analysis::{CfgInfo, Memories, Uniformity};
use amdgcn_ir::{
    AddressSpace, BinaryOp, Block, Context, Edits, Effects, EntityMap, Error, Flags, Function, Inst, Op,
    Type, Value,
};

/// Runs the pass.
pub fn vectorize(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let (uses, uniformity) =
        (function.use_counts(), Uniformity::new(function, &CfgInfo::of_function(function)?)?);
    let mut merger = Merger { function, target: cx.target, uses, uniformity, edits: Edits::default() };
    let mut members = Vec::new();
    for block in merger.function.blocks() {
        members.clear();
        merger.collect(block, &mut members);

        members.sort_unstable_by(|a, b| a.key().cmp(&b.key()));
        let mut rest = &members[..];
        while !rest.is_empty() {
            let (count, dwords) = merger.longest_run(rest);
            merger.merge(&rest[..count], dwords);
            rest = &rest[count..];
        }
    }
    merger.edits.apply(function);
    Ok(())
}

#[derive(Clone, Copy)]
struct Member {
    access: Access,
    /// Accesses of one epoch may change places with all that lies between them.
    epoch: u32,
    /// The place in the block.
    position: u32,
}

impl Member {
    fn key(&self) -> (u32, &Base, i64, u32) {
        (self.epoch, &self.access.base, self.access.offset, self.position)
    }
}

/// The dwords from the first that a run of accesses wants to the last.
#[derive(Clone, Copy)]
struct Span {
    dwords: u32,
    /// How many of them nothing wants.
    holes: u32,
    /// How many from the first on the source reads up to, be it without using them.
    readable: u32,
}

/// The current epochs of one memory.
#[derive(Default)]
struct Epochs {
    load: u32,
    store: u32,
    /// The stores of the current epoch. They have one base and do not overlap.
    stores: SmallVec<[Access; Self::STORES]>,
}

impl Epochs {
    const STORES: usize = 32;

    fn admits(&self, store: &Access) -> bool {
        let is_apart = |other: &Access| other.end() <= store.offset || store.end() <= other.offset;
        (1..Self::STORES).contains(&self.stores.len())
            && self.stores.iter().all(|other| other.base == store.base && is_apart(other))
    }
}

struct Merger<'f> {
    function: &'f mut Function,
    target: Target,
    uses: EntityMap<Value, u32>,
    uniformity: Uniformity,
    edits: Edits,
}

impl Merger<'_> {
    fn collect(&self, block: Block, members: &mut Vec<Member>) {
        let mut epochs: [Epochs; 3] = Default::default();
        let index = |memory: Memories| memory.bits().trailing_zeros() as usize;
        let mut last_kill = 0;
        for (&inst, position) in self.function.insts(block).iter().zip(1..) {
            let op = self.function.op(inst);
            let effects = op.effects();
            if effects.is_pure() {
                continue;
            }
            let (mut memories, access) = (Memories::of(op), self.trimmed_access(inst));
            if effects.contains(Effects::CHANGES_LANES) {
                (last_kill, memories) = (2 * position, Memories::all());
            }
            let writes = effects.intersects(Effects::WRITES | Effects::CHANGES_LANES);
            for memory in memories.iter() {
                let epochs = &mut epochs[index(memory)];
                if writes {
                    epochs.load = 2 * position;
                }
                let continues = writes && access.is_some_and(|access| epochs.admits(&access));
                if (writes || effects.contains(Effects::READS)) && !continues {
                    epochs.store = 2 * position + 1;
                    epochs.stores.clear();
                }
            }
            if let Some(access) = access {
                let epochs = &mut epochs[index(memories)];
                let epoch = if writes {
                    epochs.stores.push(access);
                    epochs.store
                } else if effects.contains(Effects::READS) {
                    epochs.load
                } else if matches!(op, Op::Load(_)) {
                    last_kill
                } else {
                    0
                };
                members.push(Member { access, epoch, position });
            }
        }
    }

    /// The access, without the dwords at the end of a load that nothing uses.
    fn trimmed_access(&self, inst: Inst) -> Option<Access> {
        let mut access = Access::new(self.function, inst, self.target)?;
        if let Some(last) = self.function.results(inst).rposition(|result| self.uses[result] != 0) {
            access.dwords = last as u32 + 1;
        }
        Some(access)
    }

    /// How many of the first members one access serves best, and its dwords.
    fn longest_run(&self, members: &[Member]) -> (usize, u32) {
        let first = &members[0];
        let op = self.function.op(first.access.inst);
        let written = (self.function.results(first.access.inst).len() as u32).max(first.access.dwords);
        let mut span = Span { dwords: first.access.dwords, holes: 0, readable: written };
        let mut best = (1, self.width(op, &first.access, span).unwrap_or(written).min(written));
        for (member, count) in members[1..].iter().zip(2..=64) {
            let access = &member.access;
            if (member.epoch, access.base) != (first.epoch, first.access.base)
                || !same_kind(op, self.function.op(access.inst))
                || (access.offset - first.access.offset) % 4 != 0
                || access.end() - first.access.offset > 64
                || !self.is_contiguous(op, &first.access, access)
            {
                break;
            }
            let start = (access.offset - first.access.offset) as u32 / 4;
            span = Span {
                dwords: span.dwords.max(start + access.dwords),
                holes: span.holes + start.saturating_sub(span.dwords),
                readable: span.readable.max(start + self.function.results(access.inst).len() as u32),
            };
            if let Some(dwords) = self.width(op, &first.access, span) {
                best = (count, dwords);
            }
        }
        best
    }

    /// A buffer offset that wraps around comes back into range, but the later dwords of one access do not.
    fn is_contiguous(&self, op: Op, first: &Access, later: &Access) -> bool {
        let granule = |variable| self.function.possible_bits(variable).trailing_zeros().min(31);
        matches!(op, Op::Load(_) | Op::Store(_))
            || first.stays_in_range && later.stays_in_range
            || first
                .variable(op)
                .map(granule)
                .is_some_and(|log2| first.offset >> log2 == later.offset >> log2)
    }

    /// The dwords of one instruction that covers a span.
    fn width(&self, op: Op, first: &Access, Span { dwords: span, holes, readable }: Span) -> Option<u32> {
        let has_three = self.target.generation() > Generation::Gfx6;
        let fits_vector = holes == 0 && (span <= 4 && (span != 3 || has_three));
        let rounded = span.next_power_of_two();
        match op {
            // Dwords out of range read as zero, so any may be fetched. With a constant offset they go to SGPRs.
            Op::ScalarBufferLoad { .. } if first.variable(op).is_none() => {
                (2 * (span - holes) >= rounded).then_some(rounded)
            }
            Op::ScalarBufferLoad { .. } => (holes == 0 && (span == rounded || span == 3)).then_some(span),
            Op::Load(access)
                if access.may_be_scalar()
                    && access.align() >= 4
                    && !self.uniformity.is_divergent(self.function.result(first.inst)) =>
            {
                let has_triple = self.target.has(Opcode::SLoad(amdgcn_isa::Access::B96));
                let rounded = if span == 3 && has_triple { span } else { rounded };
                let stays_in_page = rounded <= readable || access.align() >= 4 * rounded;
                (stays_in_page && rounded - (span - holes) <= (rounded / 4).max(2)).then_some(rounded)
            }
            Op::Load(access) | Op::Store(access) if access.space == AddressSpace::Lds => (fits_vector
                && (span <= 2 || access.align() >= 16 || span == 4 && access.align() >= 8))
                .then_some(span),
            _ => fits_vector.then_some(span),
        }
    }

    fn merge(&mut self, run: &[Member], dwords: u32) {
        let lowest = &run[0].access;
        let op = self.function.op(lowest.inst);
        let is_store = self.function.results(lowest.inst).is_empty();
        if run.len() == 1 && (is_store || dwords as usize == self.function.results(lowest.inst).len()) {
            return;
        }
        let by_position = run.iter().map(|member| (member.position, member.access.inst));
        let Some((_, anchor)) = (if is_store { by_position.max() } else { by_position.min() }) else {
            return;
        };
        let (position, address_len) = layout(op);
        let mut operands: SmallVec<[Value; 16]> = self.function.operands(lowest.inst)[..address_len].into();
        if !is_store && anchor != lowest.inst {
            operands[position] = self.address_before(anchor, lowest, operands[position]);
        }
        let slot = |member: &Member| (member.access.offset - lowest.offset) as usize / 4;
        let mut types =
            SmallVec::<[Type; 16]>::from_elem(Type::I32, if is_store { 0 } else { dwords as usize });
        for member in run {
            operands.extend_from_slice(&self.function.operands(member.access.inst)[address_len..]);
            for (ty, result) in
                types.iter_mut().skip(slot(member)).zip(self.function.results(member.access.inst))
            {
                *ty = self.function.ty(result);
            }
        }
        let merged = self.insert_before(anchor, op, &operands, &types, Flags::empty());
        for member in run {
            self.edits.remove(member.access.inst);
            let new_results = self.function.results(merged).skip(slot(member));
            for (old, mut new) in self.function.results(member.access.inst).zip(new_results) {
                let ty = self.function.ty(old);
                if ty != self.function.ty(new) {
                    let cast = self.insert_before(anchor, Op::BITCAST, &[new], &[ty], Flags::empty());
                    new = self.function.result(cast);
                }
                self.edits.replace(old, new);
            }
        }
    }

    /// The address of a load that moves up to `anchor`, where its own may not be computed yet.
    fn address_before(&mut self, anchor: Inst, load: &Access, address: Value) -> Value {
        let Some(variable) =
            load.variable(self.function.op(load.inst)).filter(|&variable| variable != address)
        else {
            return address;
        };
        let ty = self.function.ty(address);
        let mut flags =
            self.function.def_inst(address).map_or(Flags::empty(), |inst| self.function.flags(inst));
        flags.set(Flags::NO_UNSIGNED_WRAP, load.stays_in_range);
        let operands = [variable, self.function.constant(ty, load.offset as u64)];
        let sum =
            self.insert_before(anchor, Op::Binary(BinaryOp::Add), &operands, &[ty], flags - Flags::DISJOINT);
        self.function.result(sum)
    }

    fn insert_before(
        &mut self,
        anchor: Inst,
        op: Op,
        operands: &[Value],
        types: &[Type],
        flags: Flags,
    ) -> Inst {
        let new = self.function.create_inst(op, operands, types, flags, self.function.location(anchor));
        self.edits.insert_before(anchor, new);
        new
    }
}

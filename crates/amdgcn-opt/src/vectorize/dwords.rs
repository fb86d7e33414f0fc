//! Merges accesses to whole dwords into the widest ones that the chip has.

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{AddressSpace, Context, Edits, EntityMap, Error, Flags, Function, Inst, Op, Type, Value};
use amdgcn_isa::{Generation, Opcode, Target};
use smallvec::SmallVec;

use super::access::{Access, is_from_pointer_argument, layout, same_kind};
use super::constants::gather_constants;
use super::editor::Editor;
use super::epochs::{Member, collect};

/// Runs the pass.
pub fn vectorize(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let cfg = CfgInfo::of_function(function)?;
    let (uses, uniformity) = (function.use_counts(), Uniformity::new(function, &cfg)?);
    if function.block_count() > 1 && !function.has_strict_regions() {
        gather_constants(function, &cfg, &uniformity);
    }
    let editor = Editor { function, edits: Edits::default() };
    let mut merger = Merger { editor, target: cx.target, uses, uniformity };
    let mut members = Vec::new();
    for block in merger.editor.function.blocks() {
        collect(merger.editor.function, block, |inst| merger.trimmed_access(inst), &mut members);
        let mut rest = &members[..];
        while !rest.is_empty() {
            let (count, dwords) = merger.longest_run(rest);
            merger.merge(&rest[..count], dwords);
            rest = &rest[count..];
        }
    }
    merger.editor.finish();
    Ok(())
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

struct Merger<'f> {
    editor: Editor<'f>,
    target: Target,
    uses: EntityMap<Value, u32>,
    uniformity: Uniformity,
}

impl Merger<'_> {
    /// The access, without the dwords at the end of a load that nothing uses.
    fn trimmed_access(&self, inst: Inst) -> Option<Access> {
        let mut access = Access::new(self.editor.function, inst, 32, self.target)?;
        if let Some(last) = self.editor.function.results(inst).rposition(|result| self.uses[result] != 0) {
            access.bytes = 4 * (last as u32 + 1);
        }
        Some(access)
    }

    /// How many of the first members one access serves best, and its dwords.
    fn longest_run(&self, members: &[Member]) -> (usize, u32) {
        let first = &members[0];
        let op = self.editor.function.op(first.access.inst);
        let written =
            (self.editor.function.results(first.access.inst).len() as u32).max(first.access.dwords());
        let mut span = Span { dwords: first.access.dwords(), holes: 0, readable: written };
        let mut best = (1, self.width(op, &first.access, span).unwrap_or(written).min(written));
        for (member, count) in members[1..].iter().zip(2..=64) {
            let access = &member.access;
            if (member.epoch, access.base) != (first.epoch, first.access.base)
                || !same_kind(op, self.editor.function.op(access.inst))
                || (access.offset - first.access.offset) % 4 != 0
                || access.end() - first.access.offset > 64
                || !self.is_contiguous(op, &first.access, access)
            {
                break;
            }
            let start = (access.offset - first.access.offset) as u32 / 4;
            span = Span {
                dwords: span.dwords.max(start + access.dwords()),
                holes: span.holes + start.saturating_sub(span.dwords),
                readable: span.readable.max(start + self.editor.function.results(access.inst).len() as u32),
            };
            if let Some(dwords) = self.width(op, &first.access, span) {
                best = (count, dwords);
            }
        }
        best
    }

    /// A buffer offset or a 32-bit constant address that wraps around comes back into range, but the later dwords of one access do not.
    fn is_contiguous(&self, op: Op, first: &Access, later: &Access) -> bool {
        let granule = |variable| self.editor.function.possible_bits(variable).trailing_zeros().min(31);
        let is_in_one_object = match op {
            Op::Load(access) if access.space == AddressSpace::Constant32 => {
                first.variable(op).is_some_and(|base| is_from_pointer_argument(self.editor.function, base))
            }
            _ => matches!(op, Op::Load(_) | Op::Store(_)),
        };
        is_in_one_object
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
                    && !self.uniformity.is_divergent(self.editor.function.result(first.inst)) =>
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
        let op = self.editor.function.op(lowest.inst);
        let is_store = self.editor.function.results(lowest.inst).is_empty();
        if run.len() == 1 && (is_store || dwords as usize == self.editor.function.results(lowest.inst).len())
        {
            return;
        }
        let by_position = run.iter().map(|member| (member.position, member.access.inst));
        let Some((_, anchor)) = (if is_store { by_position.max() } else { by_position.min() }) else {
            return;
        };
        let (position, address_len) = layout(op);
        let mut operands: SmallVec<[Value; 16]> =
            self.editor.function.operands(lowest.inst)[..address_len].into();
        if !is_store && anchor != lowest.inst {
            operands[position] = self.editor.address_before(anchor, lowest, operands[position]);
        }
        let slot = |member: &Member| (member.access.offset - lowest.offset) as usize / 4;
        let mut types =
            SmallVec::<[Type; 16]>::from_elem(Type::I32, if is_store { 0 } else { dwords as usize });
        for member in run {
            operands.extend_from_slice(&self.editor.function.operands(member.access.inst)[address_len..]);
            for (ty, result) in
                types.iter_mut().skip(slot(member)).zip(self.editor.function.results(member.access.inst))
            {
                *ty = self.editor.function.ty(result);
            }
        }
        let flags =
            run.iter().fold(Flags::all(), |flags, it| flags & self.editor.function.flags(it.access.inst));
        let merged = self.editor.insert_before(anchor, op, &operands, &types, flags);
        for member in run {
            self.editor.edits.remove(member.access.inst);
            let new_results = self.editor.function.results(merged).skip(slot(member));
            for (old, mut new) in self.editor.function.results(member.access.inst).zip(new_results) {
                let ty = self.editor.function.ty(old);
                if ty != self.editor.function.ty(new) {
                    new = self.editor.value_before(anchor, Op::BITCAST, &[new], ty);
                }
                self.editor.edits.replace(old, new);
            }
        }
    }
}

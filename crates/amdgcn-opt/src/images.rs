//! The image rewrites on the shader IR: answers their questions, and makes their edits.
//!
//! LLVM's counterparts are `simplifyAMDGCNImageIntrinsic` in `InstCombine`, and `AMDGPUImageIntrinsicOptimizer`.

use amdgcn_image::rewrite::{self, Host, Operand, Origin, Plan, Record, Rewrite, Rules, Site, Source, Usage};
use amdgcn_image::{ImageDesc, ImageOp};
use amdgcn_ir::analysis::Memories;
use amdgcn_ir::{
    BinaryOp, Context, ConvertOp, Edits, Effects, EntityMap, Flags, Function, Inst, LaneOp, Location, Op,
    Type, Value, ValueDef,
};

/// Rewrites the image operations of a function without dead code, and updates the record of each call.
pub fn rewrite_images(function: &mut Function, cx: &mut Context<'_>) {
    let rules = Rules { target: cx.target, demote_d16: cx.options.demote_d16 };
    if cx.calls.is_empty() {
        return;
    }
    let (insts, sites) = sites(function, cx.calls.len());
    let plans = rewrite::plan(&Shader { function, usage: usage(function) }, &sites, rules);
    drop(sites);
    apply(function, &insts, &plans);

    let places: Vec<_> = insts.iter().map(|&inst| cx.call_at(function.location(inst))).collect();
    let calls = &mut cx.calls;
    let mut is_gone = vec![true; calls.len()];
    for (Plan { mut record, .. }, place) in plans.into_iter().zip(&places) {
        record.notes.iter_mut().for_each(|note| note.partner = note.partner.and_then(|site| places[site]));
        if let Some(place) = *place {
            record.notes.insert_many(0, std::mem::take(&mut calls[place].record.notes));
            (calls[place].record, is_gone[place]) = (record, false);
        }
    }
    let is_merged = |record: &Record| record.became.is_empty() && record.is_changed();
    for (call, _) in
        calls.iter_mut().zip(is_gone).filter(|(call, is_gone)| *is_gone && !is_merged(&call.record))
    {
        call.record = Record::deleted(call.record.written, rules.target);
    }
}

/// Records that the image call at `kept` serves the uses of the equal one at `removed`.
pub(crate) fn note_shared_read(cx: &mut Context<'_>, removed: Location, kept: Location, why: Rewrite) {
    let partner = cx.call_at(kept);
    if let Some(call) = cx.call_at(removed).map(|place| &mut cx.calls[place]) {
        call.record = Record::deleted(call.record.written, cx.target);
        for note in &mut call.record.notes {
            (note.rewrite, note.partner) = (why, partner);
        }
    }
}

/// A value, or one half of a 32-bit one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Whole(Value),
    Low(Value),
    High(Value),
}

struct Shader<'f> {
    function: &'f Function,
    usage: EntityMap<Value, Usage>,
}

impl Host for Shader<'_> {
    type Value = Piece;

    fn origin(&self, operand: Piece) -> Origin<Piece> {
        let (function, Piece::Whole(value)) = (self.function, operand) else { return Origin::Unknown };
        let inst = match function.def(value) {
            ValueDef::Const(bits) => return Origin::Constant(bits as u32),
            ValueDef::Undef => return Origin::Undefined,
            ValueDef::Inst(inst) if function.ty(value).bits() == 32 => inst,
            ValueDef::Inst(_) | ValueDef::Param(_) => return Origin::Unknown,
        };
        let is = |value, bits| function.as_const(value) == Some(bits);
        match (function.op(inst), function.operands(inst)) {
            (Op::BITCAST, &[source]) => self.origin(Piece::Whole(source)),
            // The conversion would flush a denormal that the texture unit keeps.
            (Op::Convert(ConvertOp::FpExt), _)
                if !function.attributes.float_mode.denormals_f16.keeps_inputs() =>
            {
                Origin::Unknown
            }
            (Op::Convert(op), &[half]) if function.ty(half).bits() == 16 => match op {
                ConvertOp::FpExt => Origin::Half(Piece::Whole(half)),
                ConvertOp::ZExt => Origin::ZeroExtended(Piece::Whole(half)),
                ConvertOp::SExt => Origin::SignExtended(Piece::Whole(half)),
                _ => Origin::Unknown,
            },
            (Op::PACK, &[low, high]) if is(high, 0) => Origin::ZeroExtended(Piece::Whole(low)),
            (Op::Binary(BinaryOp::And), &[x, mask]) if is(mask, 0xffff) => {
                Origin::ZeroExtended(Piece::Low(x))
            }
            (Op::Binary(BinaryOp::LShr), &[x, by]) if is(by, 16) => Origin::ZeroExtended(Piece::High(x)),
            (Op::Binary(BinaryOp::AShr), &[x, by]) if is(by, 16) => Origin::SignExtended(Piece::High(x)),
            _ => Origin::Unknown,
        }
    }

    fn usage(&self, result: Piece) -> Usage {
        let (Piece::Whole(value) | Piece::Low(value) | Piece::High(value)) = result;
        self.usage[value]
    }
}

const ROUND_TO_HALF: Op = Op::Convert(ConvertOp::FpTrunc);

fn usage(function: &Function) -> EntityMap<Value, Usage> {
    let mut usage = EntityMap::filled(function.value_count(), Usage::Unused);
    let mut note =
        |values: &[Value], how: Usage| values.iter().for_each(|&value| usage[value] = how.max(usage[value]));
    let rounds = function.attributes.float_mode.denormals_f16.keeps_outputs();
    for block in function.blocks() {
        for inst in function.phis_and_insts(block) {
            let how = if function.op(inst) == ROUND_TO_HALF && rounds { Usage::AsHalf } else { Usage::Whole };
            note(function.operands(inst), how);
        }
        note(function.terminator(block).operands(), Usage::Whole);
    }
    usage
}

fn sites(function: &Function, calls: usize) -> (Vec<Inst>, Vec<Site<Piece>>) {
    let (mut insts, mut sites, mut epoch) = (Vec::with_capacity(calls), Vec::with_capacity(calls), 0);
    for block in function.blocks() {
        epoch += 1;
        for &inst in function.insts(block) {
            let op = function.op(inst);
            let operands = function.operands(inst).iter().copied().map(Piece::Whole);
            if let Op::Image(desc) = op
                && let Ok(op) = ImageOp::new(desc, operands)
            {
                insts.push(inst);
                sites.push(Site { op, results: function.results(inst).map(Piece::Whole).collect(), epoch });
            }
            let changes_lanes = matches!(op, Op::Lane(LaneOp::StrictWwm | LaneOp::StrictWqm))
                || op.effects().contains(Effects::CHANGES_LANES);
            epoch += u32::from(changes_lanes || Memories::written_by(op).contains(Memories::GLOBAL));
        }
    }
    (insts, sites)
}

fn apply(function: &mut Function, insts: &[Inst], plans: &[Plan<Piece>]) {
    // A read that serves other calls too may assume only what all of them may.
    let mut flags: Vec<Flags> = insts.iter().map(|&inst| function.flags(inst)).collect();
    for (&inst, plan) in insts.iter().zip(plans) {
        plan.results.iter().flatten().for_each(|source| flags[source.site] &= function.flags(inst));
    }
    let mut editor = Editor { function, edits: Edits::default(), halves: Vec::new() };
    // The instructions of each plan are a run of `made`.
    let (mut made, mut starts) = (Vec::with_capacity(insts.len()), Vec::with_capacity(insts.len()));
    for (&old, plan) in insts.iter().zip(plans) {
        starts.push(made.len());
        if !plan.record.is_changed() {
            made.push(old);
            continue;
        }
        made.extend(plan.ops().map(|op| editor.image(old, &op)));
        for (result, source) in editor.function.results(old).zip(&plan.results) {
            editor.replace(old, result, source.map(|source| (made[starts[source.site] + source.op], source)));
        }
        editor.edits.remove(old);
    }
    for (site, &start) in starts.iter().enumerate() {
        let end = starts.get(site + 1).copied().unwrap_or(made.len());
        made[start..end].iter().for_each(|&inst| editor.function.set_flags(inst, flags[site]));
    }
    editor.finish();
}

struct Editor<'f> {
    function: &'f mut Function,
    edits: Edits,
    /// Each float that is now read as a half, with that half.
    halves: Vec<(Value, Value)>,
}

impl Editor<'_> {
    fn insert(&mut self, anchor: Inst, op: Op, operands: &[Value], results: &[Type]) -> Inst {
        let location = self.function.location(anchor);
        let inst = self.function.create_inst(op, operands, results, Flags::empty(), location);
        self.edits.insert_before(anchor, inst);
        inst
    }

    fn convert(&mut self, anchor: Inst, op: ConvertOp, value: Value, ty: Type) -> Value {
        let inst = self.insert(anchor, Op::Convert(op), &[value], &[ty]);
        self.function.result(inst)
    }

    /// Puts `op` before the instruction that it replaces.
    fn image(&mut self, old: Inst, op: &ImageOp<Operand<Piece>>) -> Inst {
        let desc: &ImageDesc = op.desc();
        let operand = |(&operand, scalar)| match operand {
            Operand::Constant(bits) => self.function.constant(Type::from(scalar), bits.into()),
            Operand::Value(Piece::Whole(value)) => value,
            Operand::Value(Piece::Low(value)) => self.convert(old, ConvertOp::LowHalf, value, Type::I16),
            Operand::Value(Piece::High(value)) => self.convert(old, ConvertOp::HighHalf, value, Type::I16),
        };
        let operands: Vec<_> = op.operands().iter().zip(desc.operand_types()).map(operand).collect();
        // Lanes keep their type, so that their uses need no cast.
        let lane = self.function.results(old).next().map(|lane| self.function.ty(lane));
        let mut results: Vec<_> = desc.result_types().map(Type::from).collect();
        for ty in &mut results[..desc.result_lanes()] {
            *ty = lane.filter(|lane| lane.bits() == ty.bits()).unwrap_or(*ty);
        }
        self.insert(old, Op::Image(*desc), &operands, &results)
    }

    /// Makes the uses of `result`, of the instruction `old`, read their new source.
    fn replace(&mut self, old: Inst, result: Value, source: Option<(Inst, Source)>) {
        let Some((inst, source)) = source else { return };
        let (ty, mut value) = (self.function.ty(result), self.function.results(inst).at(source.result));
        let wanted = if source.is_halved { Type::F16 } else { ty };
        if self.function.ty(value) != wanted {
            value = self.convert(old, ConvertOp::Bitcast, value, wanted);
        }
        if source.is_halved { self.halves.push((result, value)) } else { self.edits.replace(result, value) }
    }

    /// Removes the roundings that the hardware now does, and makes the edits.
    fn finish(mut self) {
        if !self.halves.is_empty() {
            self.halves.sort_unstable();
            for inst in self.function.all_insts().filter(|&inst| self.function.op(inst) == ROUND_TO_HALF) {
                let float = self.function.operands(inst)[0];
                if let Ok(index) = self.halves.binary_search_by_key(&float, |(float, _)| *float) {
                    self.edits.replace(self.function.result(inst), self.halves[index].1);
                    self.edits.remove(inst);
                }
            }
        }
        self.edits.apply(self.function);
    }
}

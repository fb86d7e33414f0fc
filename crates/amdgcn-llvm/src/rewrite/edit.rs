//! Makes the edits that the rewrites have planned.
//!
//! The plans name values of the function as it was. So all new calls are written first, then the users of
//! the old ones are redirected, and only then is anything erased.

use amdgcn_image::rewrite::{Plan, Source};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::found::Found;
use super::lane::{Lane, member_slots, rounds_to_half, scalar_type, shuffled_from, slots};
use crate::ffi::{Builder, Mod, Opcode, RESULT, Ty, TypeKind, Val, ValueKind};

/// How many extractions in a row are pointed straight at the new call.
const MOST_FORWARDED: u32 = 8;

/// Where each slot of a value now comes from; `None` for one that is not used.
type Lanes<'m> = SmallVec<[Option<Lane<'m>>; 5]>;

pub(super) fn apply<'m>(module: Mod<'m>, found: &[Found<'m>], plans: &[Plan<Lane<'m>>]) {
    let promises = promises(found, plans);
    let mut editor = Editor { obsolete: Vec::new() };
    let mut calls = Vec::with_capacity(found.len());
    for ((found, plan), promises) in found.iter().zip(plans).zip(&promises) {
        let is_kept = !plan.record.is_changed() && promises.is_exclusive && !found.has_spare_lanes();
        let write = |op| promises.restate(module, found.call, found.write_call(&op));
        let new: SmallVec<[_; 1]> =
            if is_kept { [found.call].into() } else { plan.ops().map(write).collect() };
        calls.push(new);
    }
    for (index, (found, plan)) in found.iter().zip(plans).enumerate() {
        if calls[index][..] != [found.call] {
            editor.replace_call(found, plan, index, &calls);
        }
    }
    editor.erase_obsolete(found);
}

/// What a new call may still say about its result.
#[derive(Clone, Copy)]
struct Promises {
    /// Whether its result is only ever taken as the old call's was.
    is_exclusive: bool,
    fast_math: u32,
}

fn promises<'m>(found: &[Found<'m>], plans: &[Plan<Lane<'m>>]) -> Vec<Promises> {
    let flags = |found: &Found<'m>| if found.call.takes_fast_math() { found.call.fast_math() } else { 0 };
    let mut all: Vec<_> =
        found.iter().map(|found| Promises { is_exclusive: true, fast_math: flags(found) }).collect();
    for (index, plan) in plans.iter().enumerate() {
        for source in plan.results.iter().flatten().filter(|source| source.site != index || source.is_halved)
        {
            // A finite float may round to an infinite half.
            let allowed = if source.is_halved { !llvm_sys::LLVMFastMathNoInfs } else { u32::MAX };
            let fast_math = all[source.site].fast_math & flags(&found[index]) & allowed;
            all[source.site] = Promises { is_exclusive: false, fast_math };
        }
    }
    all
}

impl Promises {
    fn restate<'m>(self, module: Mod<'m>, old: Val<'m>, new: Val<'m>) -> Val<'m> {
        if new.takes_fast_math() {
            new.add_fast_math(self.fast_math);
        }
        if self.is_exclusive && scalar_type(old.ty()) == scalar_type(new.ty()) {
            new.copy_attributes(RESULT, old, RESULT);
        } else {
            ["range", "fpmath"].into_iter().for_each(|name| new.remove_metadata(module.metadata_kind(name)));
        }
        new
    }
}

struct Editor<'m> {
    /// Instructions that go as soon as nothing uses them.
    obsolete: Vec<Val<'m>>,
}

impl<'m> Editor<'m> {
    fn replace_call(
        &mut self,
        found: &Found<'m>,
        plan: &Plan<Lane<'m>>,
        index: usize,
        calls: &[SmallVec<[Val<'m>; 1]>],
    ) {
        let (old, own) = (found.call, calls[index].first().copied());
        self.obsolete.push(old);
        if old.ty().kind() == TypeKind::LLVMVoidTypeKind {
            return;
        }
        own.into_iter().for_each(|new| new.take_name(old));
        let call_of = |source: &Source| calls[source.site][source.op];
        let Some(first) = plan.results.iter().flatten().next() else {
            return old.replace_with(own.filter(|new| new.ty() == old.ty()).unwrap_or(old.ty().poison()));
        };
        let mut sources =
            plan.results.iter().enumerate().filter_map(|(result, source)| Some((result, source.as_ref()?)));
        let is_in_place =
            sources.all(|(result, source)| source.result == result && call_of(source) == call_of(first));
        if is_in_place && call_of(first).ty() == old.ty() {
            return old.replace_with(call_of(first));
        }

        let build = Builder::before(old);
        let members: SmallVec<[_; 4]> =
            calls[first.site].iter().map(|&call| self.members(&build, call)).collect();
        let mut lanes = Lanes::from_elem(None, slots(old.ty()).unwrap_or(0) as usize);
        for (result, source) in plan.results.iter().enumerate() {
            if let (Some(slot), Some(source)) = (found.slot(result), source) {
                lanes[slot as usize] = Some(members[source.op][source.result]);
            }
        }
        self.redirect(old, &lanes, MOST_FORWARDED);
    }

    /// A lane for each result of a new read, none of them in a struct.
    fn members(&mut self, build: &Builder<'m>, call: Val<'m>) -> SmallVec<[Lane<'m>; 5]> {
        let members: SmallVec<[_; 2]> = match call.ty().member_count() {
            Some(count) => (0..count as u32).map(|index| build.extract_value(call, index)).collect(),
            None => [call].into_iter().collect(),
        };
        self.obsolete.extend(members.iter().filter(|&&member| member != call));
        let lanes =
            |member: Val<'m>| (0..slots(member.ty()).unwrap_or(0)).map(move |slot| Lane::new(member, slot));
        members.into_iter().flat_map(lanes).collect()
    }

    /// Makes the users of `value` take its slots from `lanes`, which may be halves in place of floats.
    fn redirect(&mut self, value: Val<'m>, lanes: &[Option<Lane<'m>>], depth: u32) {
        let mut seen = FxHashSet::default();
        let users: Vec<_> = value.users().filter(|&user| seen.insert(user)).collect();
        let mut is_still_needed = false;
        for user in users {
            match forward(user, value, lanes).filter(|_| depth > 0) {
                Some(lanes) => self.redirect(user, &lanes, depth - 1),
                None => is_still_needed = true,
            }
        }
        self.obsolete.push(value);
        if is_still_needed {
            let new = assemble(&Builder::before(value), value.ty(), lanes);
            if new.kind() == ValueKind::LLVMInstructionValueKind && new.name().is_empty() {
                new.take_name(value);
            }
            value.replace_with(new);
        }
    }

    /// Erases the old calls, the conversions and moves that only served them, and unused declarations.
    fn erase_obsolete(self, found: &[Found<'m>]) {
        let callees: FxHashSet<_> = found.iter().map(|found| found.call.callee()).collect();
        let mut doomed: FxHashSet<_> = self.obsolete.iter().copied().collect();
        let mut pending = self.obsolete;
        while let Some(inst) = pending.pop() {
            if doomed.contains(&inst) && !inst.is_used() {
                let operands = (0..inst.operand_count()).map(|index| inst.operand(index));
                let start = pending.len();
                pending.extend(
                    operands.filter(|operand| doomed.contains(operand) || only_moves_lanes(*operand)),
                );
                doomed.extend(&pending[start..]);
                doomed.remove(&inst);
                inst.erase();
            }
        }
        callees.into_iter().filter(|callee| !callee.is_used()).for_each(Val::erase_function);
    }
}

fn only_moves_lanes(value: Val<'_>) -> bool {
    use Opcode::*;
    value.kind() == ValueKind::LLVMInstructionValueKind
        && (matches!(value.opcode(), LLVMFPExt | LLVMZExt | LLVMSExt | LLVMBitCast)
            || shuffled_from(value, 0).is_some())
}

/// The lanes of `user`, if it only picks among those of `value`, or rounds what are halves already.
fn forward<'m>(user: Val<'m>, value: Val<'m>, lanes: &[Option<Lane<'m>>]) -> Option<Lanes<'m>> {
    if rounds_to_half(user) {
        return lanes.iter().flatten().all(is_half).then(|| lanes.into());
    }
    let pick = |slot| match shuffled_from(user, slot)? {
        Some((operand, from)) => (user.operand(operand) == value).then(|| lanes[from as usize]),
        None => Some(None),
    };
    (0..slots(user.ty())?).map(pick).collect()
}

fn is_half(lane: &Lane<'_>) -> bool {
    scalar_type(lane.value.ty()).kind() == TypeKind::LLVMHalfTypeKind
}

/// A value of any type that has slots. Halves are widened where it has floats.
fn assemble<'m>(build: &Builder<'m>, ty: Ty<'m>, lanes: &[Option<Lane<'m>>]) -> Val<'m> {
    if let Some(count) = ty.member_count() {
        return (0..count as u32).fold(ty.poison(), |whole, index| {
            let slots = member_slots(ty, index);
            let member = assemble(build, ty.member(index), &lanes[slots.start as usize..slots.end as usize]);
            build.insert_value(whole, member, index)
        });
    }
    if scalar_type(ty).kind() == TypeKind::LLVMFloatTypeKind && lanes.iter().flatten().any(is_half) {
        let is_vector = ty.kind() == TypeKind::LLVMVectorTypeKind;
        let halves = if is_vector { ty.sibling_half().vector(ty.lanes()) } else { ty.sibling_half() };
        return build.cast(Opcode::LLVMFPExt, gather(build, halves, lanes), ty);
    }
    gather(build, ty, lanes)
}

/// The scalar or vector with the bits of these lanes, each of a scalar or a vector.
pub(super) fn gather<'m>(build: &Builder<'m>, ty: Ty<'m>, lanes: &[Option<Lane<'m>>]) -> Val<'m> {
    let Some(first) = lanes.iter().flatten().next() else { return ty.poison() };
    let is_vector = |ty: Ty<'m>| ty.kind() == TypeKind::LLVMVectorTypeKind;
    let scalar = |lane: &Lane<'m>| {
        let bits = if is_vector(lane.value.ty()) {
            build.extract_element(lane.value, lane.slot)
        } else {
            lane.value
        };
        build.cast(Opcode::LLVMBitCast, bits, scalar_type(ty))
    };
    if !is_vector(ty) {
        return scalar(first);
    }
    let used = || (0..).zip(lanes).filter_map(|(slot, lane)| Some((slot, lane.as_ref()?)));
    if !is_vector(first.value.ty()) || used().any(|(_, lane)| lane.value != first.value) {
        return used()
            .fold(ty.poison(), |vector, (slot, lane)| build.insert_element(vector, scalar(lane), slot));
    }
    let is_in_place = first.value.ty().lanes() == ty.lanes() && used().all(|(slot, lane)| lane.slot == slot);
    let slots = lanes.iter().map(|lane| lane.map(|lane| lane.slot));
    build.cast(
        Opcode::LLVMBitCast,
        if is_in_place { first.value } else { build.shuffle(first.value, slots) },
        ty,
    )
}

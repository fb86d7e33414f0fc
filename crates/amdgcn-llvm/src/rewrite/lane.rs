//! Single lanes of LLVM's values, and where they come from.
//!
//! The *slots* of a value number its scalars: one for a scalar, a vector's lanes, or those of each member of
//! a struct in turn.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use amdgcn_image::rewrite::Origin;
use amdgcn_image::{Described, Intrinsic, Piece};

use super::callee::image_callee;
use crate::ffi::{Opcode, Ty, TypeKind, Val, ValueKind};
use crate::walk::describe;

/// Values with more slots are not looked into.
const MOST_SLOTS: u32 = u64::BITS;
/// How many moves a lane is followed through. Unreachable code may even move it in a circle.
const MOST_MOVES: usize = 64;

/// One slot of a value. Lanes are equal if they are copies of the same one.
#[derive(Clone, Copy)]
pub(super) struct Lane<'m> {
    pub value: Val<'m>,
    pub slot: u32,
    /// The lane that it is a copy of; `None` for poison.
    root: Option<(Val<'m>, u32)>,
}

impl<'m> Lane<'m> {
    /// From this slot on, a lane is no scalar of its value, and nothing is known of it.
    pub const NOWHERE: u32 = MOST_SLOTS;

    pub fn new(value: Val<'m>, slot: u32) -> Self {
        let mut root = Some((value, slot));
        for _ in 0..if slot < Self::NOWHERE { MOST_MOVES } else { 0 } {
            match root.and_then(|(value, slot)| moved_from(value, slot)) {
                Some(source) => root = source,
                None => break,
            }
        }
        Self { value, slot, root }
    }

    /// One operand of an image call.
    pub fn of_piece(call: Val<'m>, piece: &Piece) -> Self {
        let argument = call.operand(piece.argument.into());
        let is_lane = scalar_bits(argument.ty()) == if piece.ty.is_16_bit() { 16 } else { 32 };
        Self::new(argument, u32::from(piece.index) + if is_lane { 0 } else { Self::NOWHERE })
    }

    pub fn origin(self) -> Origin<Self> {
        let Some((value, slot)) = self.root else { return Origin::Undefined };
        match value.kind() {
            _ if slot >= Self::NOWHERE => Origin::Unknown,
            ValueKind::LLVMUndefValueValueKind | ValueKind::LLVMPoisonValueKind => Origin::Undefined,
            ValueKind::LLVMInstructionValueKind if is_widening(value) => {
                let half = Self::new(value.operand(0), slot);
                match value.opcode() {
                    Opcode::LLVMFPExt => Origin::Half(half),
                    Opcode::LLVMZExt => Origin::ZeroExtended(half),
                    _ => Origin::SignExtended(half),
                }
            }
            _ => value.constant_bits().map_or(Origin::Unknown, |bits| Origin::Constant(bits as u32)),
        }
    }
}

impl PartialEq for Lane<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Eq for Lane<'_> {}

impl Hash for Lane<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.root.hash(state);
    }
}

fn is_widening(inst: Val<'_>) -> bool {
    matches!(inst.opcode(), Opcode::LLVMFPExt | Opcode::LLVMZExt | Opcode::LLVMSExt)
        && (scalar_bits(inst.operand(0).ty()), scalar_bits(inst.ty())) == (16, 32)
        && scalar_type(inst.operand(0).ty()).kind() != TypeKind::LLVMBFloatTypeKind
}

/// Whether an instruction rounds floats to halves.
pub(super) fn rounds_to_half(inst: Val<'_>) -> bool {
    inst.opcode() == Opcode::LLVMFPTrunc
        && scalar_type(inst.ty()).kind() == TypeKind::LLVMHalfTypeKind
        && scalar_type(inst.operand(0).ty()).kind() == TypeKind::LLVMFloatTypeKind
}

/// Whether a slot is a lane of an image read that no channel fills.
fn is_beyond_dmask(inst: Val<'_>, slot: u32) -> bool {
    let intrinsic = image_callee(inst).filter(|_| slot > 0).and_then(|name| Intrinsic::resolve(&name).ok());
    let Some(Described { desc, .. }) = intrinsic.and_then(|intrinsic| describe(intrinsic, inst).ok()) else {
        return false;
    };
    let has_status = inst.ty().kind() == TypeKind::LLVMStructTypeKind;
    let data = if has_status { inst.ty().member(0) } else { inst.ty() };
    !desc.base.is_atomic()
        && !desc.base.is_bvh()
        && (desc.result_lanes() as u32..lanes(data).unwrap_or(0)).contains(&slot)
}

/// The lane that a slot copies, or within `Some(None)` poison. `None` if it is no copy.
fn moved_from(value: Val<'_>, slot: u32) -> Option<Option<(Val<'_>, u32)>> {
    let is_vector = value.ty().kind() == TypeKind::LLVMVectorTypeKind;
    match value.kind() {
        ValueKind::LLVMInstructionValueKind if value.opcode() == Opcode::LLVMBitCast => {
            let source = value.operand(0);
            (slots(source.ty())? == slots(value.ty())?).then_some(Some((source, slot)))
        }
        ValueKind::LLVMInstructionValueKind if is_beyond_dmask(value, slot) => Some(None),
        ValueKind::LLVMInstructionValueKind => {
            Some(shuffled_from(value, slot)?.map(|(operand, slot)| (value.operand(operand), slot)))
        }
        ValueKind::LLVMArgumentValueKind | ValueKind::LLVMConstantExprValueKind => None,
        _ if is_vector => Some(Some((value.element(slot)?, 0))),
        _ => None,
    }
}

/// For an instruction that only rearranges lanes, the operand and the slot of it that one of its own slots
/// is, or within `Some(None)` poison.
pub(super) fn shuffled_from(inst: Val<'_>, slot: u32) -> Option<Option<(u32, u32)>> {
    use Opcode::*;
    let opcode = inst.opcode();
    if !matches!(
        opcode,
        LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector | LLVMExtractValue | LLVMInsertValue
    ) {
        return None;
    }
    let source = inst.operand(0).ty();
    let count = slots(inst.ty()).and(slots(source))?;
    let index = |operand| inst.operand(operand).constant_bits().filter(|&index| index < count.into());
    Some(match opcode {
        LLVMExtractElement => Some((0, index(1)? as u32)),
        LLVMInsertElement => Some(if index(2)? == u64::from(slot) { (1, 0) } else { (0, slot) }),
        LLVMShuffleVector => inst.mask_lane(slot).map(|lane| (lane / count, lane % count)),
        _ => {
            let member = member_slots(source, inst.indices()[0]);
            Some(match opcode {
                LLVMExtractValue => (0, member.start + slot),
                _ if member.contains(&slot) => (1, slot - member.start),
                _ => (0, slot),
            })
        }
    })
}

/// How many slots a type has; `None` if it is not looked into.
pub(super) fn slots(ty: Ty<'_>) -> Option<u32> {
    let count = match ty.kind() {
        TypeKind::LLVMStructTypeKind => {
            let members = ty.member_count().filter(|&count| count <= MOST_SLOTS.into())? as u32;
            (0..members).map(|index| lanes(ty.member(index))).sum()
        }
        _ => lanes(ty),
    };
    count.filter(|count| (1..=MOST_SLOTS).contains(count))
}

/// The slots of one member of a struct that has slots.
pub(super) fn member_slots(ty: Ty<'_>, index: u32) -> Range<u32> {
    let count = |index| lanes(ty.member(index)).unwrap_or(0);
    let start = (0..index).map(count).sum();
    start..start + count(index)
}

/// Of a vector or a scalar.
fn lanes(ty: Ty<'_>) -> Option<u32> {
    use TypeKind::*;
    match ty.kind() {
        LLVMVectorTypeKind => Some(ty.lanes().min(MOST_SLOTS + 1)),
        LLVMStructTypeKind | LLVMArrayTypeKind | LLVMScalableVectorTypeKind => None,
        _ => Some(1),
    }
}

/// The type of a vector's lanes, or the type itself.
pub(super) fn scalar_type(ty: Ty<'_>) -> Ty<'_> {
    if ty.kind() == TypeKind::LLVMVectorTypeKind { ty.element() } else { ty }
}

/// The width of a lane, where an image call could take it; else 0.
fn scalar_bits(ty: Ty<'_>) -> u32 {
    let ty = scalar_type(ty);
    match ty.kind() {
        TypeKind::LLVMIntegerTypeKind => ty.int_bits(),
        TypeKind::LLVMHalfTypeKind | TypeKind::LLVMBFloatTypeKind => 16,
        TypeKind::LLVMFloatTypeKind => 32,
        _ => 0,
    }
}

//! What the walker needs to know of an LLVM type.

use super::refusal::{Result, too_large, unsupported};
use super::shared::Shared;
use super::type_info::{Element, TypeInfo};
use super::walker::Walker;
use crate::ffi::{Ty, TypeKind};
use crate::limits;

impl<'m> Shared<'m> {
    #[inline]
    pub(super) fn type_info(&mut self, ty: Ty<'m>) -> Result<TypeInfo> {
        self.nested_type_info(ty, 0)
    }

    #[inline]
    fn nested_type_info(&mut self, ty: Ty<'m>, depth: u32) -> Result<TypeInfo> {
        match self.type_infos.get(&ty) {
            Some(&info) if depth == 0 || info.element != Element::Aggregate => Ok(info),
            // A nested aggregate is examined again, so that the depth of every known type is within the limit.
            _ => self.examine(ty, depth),
        }
    }

    fn examine(&mut self, ty: Ty<'m>, depth: u32) -> Result<TypeInfo> {
        use TypeKind::*;
        if depth > limits::NESTING {
            return too_large("a type", limits::NESTING, "levels of nesting");
        }
        let (element, lane_bits, lanes) = match ty.kind() {
            LLVMVoidTypeKind => (Element::Aggregate, 0, 1),
            LLVMIntegerTypeKind => (Element::Int, ty.int_bits().into(), 1),
            LLVMPointerTypeKind => (Element::Int, pointer_bits(ty.address_space())?, 1),
            LLVMHalfTypeKind => (Element::Half, 16, 1),
            LLVMBFloatTypeKind => (Element::BFloat, 16, 1),
            LLVMFloatTypeKind => (Element::Float, 32, 1),
            LLVMDoubleTypeKind => (Element::Double, 64, 1),
            LLVMVectorTypeKind => {
                let lane = self.nested_type_info(ty.element(), depth + 1)?;
                (lane.element, lane.lane_bits.into(), ty.lanes())
            }
            LLVMArrayTypeKind | LLVMStructTypeKind => {
                (Element::Aggregate, self.aggregate_bits(ty, depth)?, 1)
            }
            _ => return unsupported(format_args!("the type `{ty}`")),
        };
        check_bits(lane_bits * u64::from(lanes))?;
        let info = TypeInfo { element, lane_bits: lane_bits as u32, lanes };
        self.type_infos.insert(ty, info);
        Ok(info)
    }

    /// Members without bits are refused, so that the limit on bits also bounds the number of members.
    fn aggregate_bits(&mut self, ty: Ty<'m>, depth: u32) -> Result<u64> {
        let mut total = 0;
        for index in (0..=u32::MAX).take(ty.member_count().unwrap_or(0) as usize) {
            match self.nested_type_info(ty.member(index), depth + 1)?.bits() {
                0 => return unsupported("an empty member of a struct or an array"),
                bits => total += u64::from(bits),
            }
            check_bits(total)?;
        }
        Ok(total)
    }
}

fn check_bits(bits: u64) -> Result {
    if bits > limits::VALUE_BITS.into() { too_large("a value", limits::VALUE_BITS, "bits") } else { Ok(()) }
}

fn pointer_bits(space: u32) -> Result<u64> {
    match space {
        0 | 1 | 4 => Ok(64),
        2 | 3 | 5 | 6 => Ok(32),
        8 => Ok(128),
        7 => Ok(160),
        9 => Ok(192),
        _ => unsupported(format_args!("address space {space}")),
    }
}

impl<'m> Walker<'_, 'm> {
    #[inline]
    pub(super) fn type_info(&mut self, ty: Ty<'m>) -> Result<TypeInfo> {
        self.shared.type_info(ty)
    }

    /// The scalars and vectors that make up a type, in order, each with its offset in memory.
    pub(super) fn leaves(&mut self, ty: Ty<'m>) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        self.collect_leaves(ty, 0, &mut leaves)?;
        Ok(leaves)
    }

    fn collect_leaves(&mut self, ty: Ty<'m>, offset: u32, leaves: &mut Leaves) -> Result {
        let info = self.type_info(ty)?;
        if info.element != Element::Aggregate {
            leaves.push((info, offset));
            return Ok(());
        }
        (0..ty.member_count().unwrap_or(0) as u32).try_for_each(|index| {
            self.collect_leaves(
                ty.member(index),
                offset + self.shared.layout.offset(ty, index) as u32,
                leaves,
            )
        })
    }
}

pub(super) type Leaves = smallvec::SmallVec<[(TypeInfo, u32); 2]>;

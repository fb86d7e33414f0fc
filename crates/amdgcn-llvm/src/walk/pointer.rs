//! Computing addresses: `getelementptr`, `addrspacecast` and `alloca`.

use amdgcn_ir::{
    AddressSpace, BinaryOp, Flags, Function, IntPredicate, Op, SlotLayout, SystemValue, Type, Value,
};

use super::bits::Scalars;
use super::refusal::{Result, refuse, unsupported};
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Ty, TypeKind};

/// LLVM's number for the space of buffer descriptors, through which nothing is addressed.
const BUFFER_RESOURCE: u32 = 8;

/// Where a pointer type points.
pub(super) fn address_space(ty: Ty<'_>) -> Result<AddressSpace> {
    use AddressSpace::*;
    if ty.kind() != TypeKind::LLVMPointerTypeKind {
        return unsupported(format_args!("addressing memory through `{ty}`"));
    }
    let (number, known) =
        (ty.address_space(), [Flat, Global, Gds, Lds, Constant, Private, Constant32, Buffer, StridedBuffer]);
    match known.into_iter().find(|&space| space as u32 == number) {
        Some(space) => Ok(space),
        None => unsupported(format_args!("addressing memory in address space {number}")),
    }
}

/// The type of one lane of a scalar or a vector.
fn lane_type(ty: Ty<'_>) -> Ty<'_> {
    if ty.kind() == TypeKind::LLVMVectorTypeKind { ty.element() } else { ty }
}

/// Whether a supported type is or holds a buffer fat pointer.
pub(super) fn has_fat_pointer(ty: Ty<'_>) -> bool {
    match ty.member_count() {
        Some(count) => (0..count as u32).any(|index| has_fat_pointer(ty.member(index))),
        None => address_space(lane_type(ty)).is_ok_and(AddressSpace::is_fat),
    }
}

impl<'m> Walker<'_, 'm> {
    /// The values that make one pointer.
    pub(super) fn pointer_parts(&mut self, bits: SplitValue, space: AddressSpace) -> Scalars {
        self.split(bits, &[space.pointer_type(); 6][..space.pointer_len()])
    }

    /// Gives each lane of the first operand the address that `compute` makes of the lane's number and address.
    fn map_addresses(
        &mut self,
        inst: Node<'m>,
        mut compute: impl FnMut(&mut Self, u32, Value) -> Result<Value>,
    ) -> Result<SplitValue> {
        let (lanes, space) = (self.type_info(inst.ty())?.lanes, address_space(lane_type(inst.ty()))?);
        self.each_lane(lanes, |walker, lane| {
            let bits = walker.lane_bits(inst.operand(0), lane)?;
            let mut parts = walker.pointer_parts(bits, space);
            parts[0] = compute(walker, lane, parts[0])?;
            Ok(walker.join(parts))
        })
    }

    pub(super) fn mask_pointer(&mut self, call: Node<'m>) -> Result<SplitValue> {
        self.map_addresses(call, |walker, lane, address| {
            let mask = walker.int_as(call.operand(1), lane, walker.build.function.ty(address), false)?;
            Ok(walker.build.binary(BinaryOp::And, address, mask))
        })
    }

    pub(super) fn is_in_aperture(&mut self, call: Node<'m>, aperture: SystemValue) -> Result<SplitValue> {
        let pointer = self.bits(call.operand(0))?;
        let (high, aperture) =
            (self.piece(pointer, 32, Type::I32), self.build.value(Op::System(aperture), &[], Type::I32));
        let is_inside = self.build.icmp(IntPredicate::Eq, high, aperture);
        Ok(self.join([is_inside]))
    }

    pub(super) fn element_pointer(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        self.map_addresses(inst, |walker, lane, base| walker.element_address(inst, lane, base))
    }

    fn element_address(&mut self, inst: Node<'m>, lane: u32, mut address: Value) -> Result<Value> {
        let ty = self.build.function.ty(address);
        let wrap = inst.llvm.no_wrap_flags();
        let mut flags = Flags::empty();
        flags.set(Flags::IN_BOUNDS, wrap & llvm_sys::LLVMGEPFlagInBounds != 0);
        flags.set(Flags::NO_UNSIGNED_WRAP, wrap & llvm_sys::LLVMGEPFlagNUW != 0);
        let (mut indexed, mut constant) = (inst.llvm.source_type(), 0u64);
        if indexed.kind() == TypeKind::LLVMScalableVectorTypeKind {
            return unsupported(format_args!("the type `{indexed}`"));
        }
        for position in 1..inst.llvm.operand_count() {
            let index = self.int_as(inst.operand(position), lane, ty, true)?;
            let known = self.build.function.as_const(index);
            if position > 1 {
                let parent = indexed;
                indexed = parent.member(known.unwrap_or(0) as u32);
                if parent.kind() == TypeKind::LLVMStructTypeKind {
                    constant =
                        constant.wrapping_add(self.shared.layout.offset(parent, known.unwrap_or(0) as u32));
                    continue;
                }
            }
            let stride = self.shared.layout.stride(indexed);
            if let Some(index) = known {
                constant = constant.wrapping_add(index.wrapping_mul(stride));
                continue;
            }
            address = self.add_offset(address, std::mem::take(&mut constant), flags);
            let offset = self.scale(index, stride, flags);
            address = self.with_flags(flags, |walker| walker.build.binary(BinaryOp::Add, address, offset));
        }
        Ok(self.add_offset(address, constant, flags))
    }

    fn scale(&mut self, index: Value, stride: u64, pointer_flags: Flags) -> Value {
        let mut flags = pointer_flags & Flags::NO_UNSIGNED_WRAP;
        flags.set(Flags::NO_SIGNED_WRAP, pointer_flags.contains(Flags::IN_BOUNDS));
        self.with_flags(flags, |walker| match stride {
            1 => index,
            _ if stride.is_power_of_two() => {
                walker.build.binary_const(BinaryOp::Shl, index, stride.ilog2().into())
            }
            _ => walker.build.binary_const(BinaryOp::Mul, index, stride),
        })
    }

    /// An address some bytes further on.
    pub(super) fn add_offset(&mut self, address: Value, offset: u64, mut flags: Flags) -> Value {
        let ty = self.build.function.ty(address);
        match ty.sign_extend(offset) {
            0 => return address,
            // No object wraps around the end of the address space.
            1.. if flags.contains(Flags::IN_BOUNDS) => flags |= Flags::NO_UNSIGNED_WRAP,
            _ => {}
        }
        match self.build.function.as_const(address) {
            Some(base) => self.build.constant(ty, base.wrapping_add(offset)),
            None => {
                self.with_flags(flags, |walker| walker.build.binary_const(BinaryOp::Add, address, offset))
            }
        }
    }

    pub(super) fn address_space_cast(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (source, result) = (inst.operand(0), self.type_info(inst.ty())?);
        let [from, to] = [source.ty(), inst.ty()].map(lane_type);
        let is_fat = has_fat_pointer(to);
        if is_fat && (source.llvm.is_zero() || source.llvm.is_undefined()) {
            let mut zeros = Scalars::new();
            self.push_zeros(result.bits(), &mut zeros);
            return Ok(self.join(zeros));
        }
        let spaces =
            address_space(from).ok().zip(address_space(to).ok()).filter(|&(from, to)| from.casts_to(to));
        let (from_number, to_number) = (from.address_space(), to.address_space());
        self.each_lane(result.lanes, |walker, lane| {
            let bits = walker.lane_bits(source, lane)?;
            match spaces {
                Some((from, to)) => {
                    let pointer = walker.piece(bits, 0, from.pointer_type());
                    let cast =
                        walker.build.value(Op::AddrSpaceCast { from, to }, &[pointer], to.pointer_type());
                    Ok(walker.join([cast]))
                }
                None if is_fat && from_number == BUFFER_RESOURCE => {
                    Ok(walker.start_of_buffer(bits, result.lane_bits))
                }
                None => unsupported(format_args!("a cast from address space {from_number} to {to_number}")),
            }
        })
    }

    /// The pointer of `width` bits whose offset and index, if it has them, are zero.
    pub(super) fn start_of_buffer(&mut self, descriptor: SplitValue, width: u32) -> SplitValue {
        let mut parts = Scalars::new();
        self.push_zeros(width - 128, &mut parts);
        parts.extend_from_slice(self.parts(descriptor));
        self.join(parts)
    }

    pub(super) fn alloca(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        if address_space(inst.ty())? != AddressSpace::Private {
            return refuse("an `alloca` is outside private memory", "add `addrspace(5)` to it");
        }
        let in_entry = inst.block() == Some(Function::ENTRY);
        let Some(count) = inst.operand(0).constant_bits().filter(|_| in_entry) else {
            return refuse(
                "a dynamic `alloca` is not supported",
                "give it a constant size, in the entry block",
            );
        };
        let size = self.shared.object_size(inst.llvm.allocated_type(), count)?;
        let slot =
            self.build.function.stack_slots.push(SlotLayout { size, align: inst.llvm.alignment().max(4) });
        let address = self.build.value(Op::StackAddress(slot), &[], Type::I32);
        Ok(self.join([address]))
    }
}

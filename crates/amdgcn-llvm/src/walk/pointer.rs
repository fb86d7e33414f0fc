//! Computing addresses: `getelementptr`, `addrspacecast` and `alloca`.

use amdgcn_ir::{
    AddressSpace, BinaryOp, Flags, Function, IntPredicate, Op, SlotLayout, SystemValue, Type, Value,
};

use super::bits::Bits;
use super::{Result, Walker, refuse, unsupported};
use crate::body::Node;
use crate::ffi::{Ty, TypeKind};

/// Where a pointer type points.
pub(super) fn address_space(ty: Ty<'_>) -> Result<AddressSpace> {
    use AddressSpace::*;
    if ty.kind() != TypeKind::LLVMPointerTypeKind {
        return unsupported("addressing through a vector of pointers");
    }
    let number = ty.address_space();
    match [Flat, Global, Lds, Constant, Private, Constant32].into_iter().find(|&space| space as u32 == number)
    {
        Some(space) => Ok(space),
        None => unsupported(format_args!("addressing memory in address space {number}")),
    }
}

/// The high dword of the flat addresses of LDS or private memory.
pub(super) fn aperture(space: AddressSpace) -> Option<SystemValue> {
    match space {
        AddressSpace::Lds => Some(SystemValue::LdsAperture),
        AddressSpace::Private => Some(SystemValue::PrivateAperture),
        _ => None,
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn element_pointer(&mut self, inst: Node<'m>) -> Result<Bits> {
        self.shape(inst.ty())?;
        let ty = address_space(inst.ty())?.pointer_type();
        let wrap = inst.llvm.no_wrap_flags();
        let mut flags = Flags::empty();
        flags.set(Flags::IN_BOUNDS, wrap & llvm_sys::LLVMGEPFlagInBounds != 0);
        flags.set(Flags::NO_UNSIGNED_WRAP, wrap & llvm_sys::LLVMGEPFlagNUW != 0);
        let mut address = self.scalar(inst.operand(0), ty)?;
        let (mut indexed, mut constant) = (inst.llvm.source_type(), 0u64);
        if indexed.kind() == TypeKind::LLVMScalableVectorTypeKind {
            return unsupported(format_args!("the type `{indexed}`"));
        }
        for position in 1..inst.llvm.operand_count() {
            let index = self.int_as(inst.operand(position), 0, ty, true)?;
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
        let address = self.add_offset(address, constant, flags);
        Ok(self.join([address]))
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

    pub(super) fn address_space_cast(&mut self, inst: Node<'m>) -> Result<Bits> {
        use AddressSpace::{Constant32, Flat};
        let (from, to) = (address_space(inst.operand(0).ty())?, address_space(inst.ty())?);
        let bits = self.bits(inst.operand(0))?;
        let is_wide = |space: AddressSpace| space.pointer_type() == Type::I64;
        // The null pointer is 0 as a flat address, but all ones in LDS and private memory.
        let [flat_null, segment_null] = [self.build.constant(Type::I64, 0), self.build.i32(u32::MAX)];
        let (source, null, address, new_null) = match (from, to) {
            _ if is_wide(from) && is_wide(to) => return Ok(bits),
            (_, Constant32) if is_wide(from) => return Ok(self.slice(bits, 0, 32)),
            (Constant32, _) if is_wide(to) => {
                let high = self.build.i32(self.build.function.attributes.address_high_bits);
                let low = self.piece(bits, 0, Type::I32);
                return Ok(self.join([low, high]));
            }
            (Flat, _) => {
                (self.piece(bits, 0, Type::I64), flat_null, self.piece(bits, 0, Type::I32), segment_null)
            }
            (_, Flat) if let Some(aperture) = aperture(from) => {
                let (low, high) =
                    (self.piece(bits, 0, Type::I32), self.build.value(Op::System(aperture), &[], Type::I32));
                (low, segment_null, self.build.pack(low, high, Type::I64), flat_null)
            }
            _ => {
                return unsupported(format_args!("a cast from address space {} to {}", from as u8, to as u8));
            }
        };
        let is_null = self.build.icmp(IntPredicate::Eq, source, null);
        let result = self.build.select(is_null, new_null, address);
        Ok(self.join([result]))
    }

    pub(super) fn alloca(&mut self, inst: Node<'m>) -> Result<Bits> {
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

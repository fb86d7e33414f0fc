//! The initial values of variables: their bytes, and the addresses among them.

use amdgcn_ir::{AddressSpace, GlobalId, SymbolOffset};

use super::linkage::{is_callable, is_interposable};
use super::pointer::address_space;
use super::refusal::{Result, too_large, unsupported};
use super::shared::Shared;
use crate::ffi::{Opcode, Ty, TypeKind, Val, ValueKind};
use crate::limits;

/// A variable's initial value, as far as it has been written.
struct Data {
    bytes: Vec<u8>,
    pointers: Vec<(u32, SymbolOffset)>,
    variable: String,
}

impl Data {
    /// Sets `count` bits from bit `first` on. They are zero so far.
    fn set_bits(&mut self, first: u64, count: u32, bits: u64) {
        let bytes = (u128::from(bits) << (first % 8)).to_le_bytes();
        let touched = (first % 8 + u64::from(count)).div_ceil(8) as usize;
        let place = self.bytes.iter_mut().skip((first / 8) as usize);
        place.zip(&bytes[..touched]).for_each(|(out, byte)| *out |= byte);
    }

    fn refuse<T>(&self, ty: Ty<'_>) -> Result<T> {
        unsupported(format_args!(
            "the initial value of `{}`, with such a constant of type `{ty}`,",
            self.variable
        ))
    }
}

impl<'m> Shared<'m> {
    pub(super) fn initialize(&mut self, id: GlobalId, value: Val<'m>) -> Result {
        let global = &self.output.globals[id];
        let mut data = Data {
            bytes: vec![0; global.size as usize],
            pointers: Vec::new(),
            variable: global.name.clone(),
        };
        self.write_constant(value, 0, &mut data, 0)?;
        let global = &mut self.output.globals[id];
        (global.data, global.pointers) = (Some(data.bytes), data.pointers);
        Ok(())
    }

    /// Writes a constant from bit `at` on. Only the lanes of a vector can start within a byte.
    fn write_constant(&mut self, value: Val<'m>, at: u64, data: &mut Data, depth: u32) -> Result {
        let ty = value.ty();
        if depth > limits::NESTING {
            return too_large("a constant", limits::NESTING, "levels of nesting");
        } else if value.is_zero() || value.is_undefined() {
            return Ok(());
        } else if let Some(bits) = value.constant_bits() {
            data.set_bits(at, self.layout.bits(ty) as u32, bits);
            return Ok(());
        } else if let Some(text) = value.constant_string() {
            data.bytes.iter_mut().skip((at / 8) as usize).zip(text).for_each(|(out, byte)| *out = *byte);
            return Ok(());
        }
        let count = match ty.kind() {
            TypeKind::LLVMIntegerTypeKind if value.kind() == ValueKind::LLVMConstantIntValueKind => {
                self.type_info(ty)?;
                for (first, limb) in (0..ty.int_bits()).step_by(64).zip(value.constant_limbs()) {
                    data.set_bits(at + u64::from(first), (ty.int_bits() - first).min(64), limb);
                }
                return Ok(());
            }
            TypeKind::LLVMIntegerTypeKind | TypeKind::LLVMPointerTypeKind => {
                return self.write_address(value, at, data);
            }
            TypeKind::LLVMVectorTypeKind => ty.lanes().into(),
            _ => ty.member_count().map_or_else(|| data.refuse(ty), Ok)?,
        };
        (0..count as u32).try_for_each(|index| {
            let offset = match ty.kind() {
                TypeKind::LLVMVectorTypeKind => u64::from(index) * self.layout.bits(ty.element()),
                _ => 8 * self.layout.offset(ty, index),
            };
            let member = value.element(index).map_or_else(|| data.refuse(ty), Ok)?;
            self.write_constant(member, at + offset, data, depth + 1)
        })
    }

    fn write_address(&mut self, value: Val<'m>, at: u64, data: &mut Data) -> Result {
        let (base, offset) = self.base_and_offset(value)?;
        let bits = self.layout.bits(value.ty()) as u32;
        let is_segment = |pointer: Val<'_>| {
            matches!(address_space(pointer.ty()), Ok(AddressSpace::Lds | AddressSpace::Private))
        };
        let casts_null = base.kind() == ValueKind::LLVMConstantExprValueKind
            && base.constant_opcode() == Opcode::LLVMAddrSpaceCast
            && base.operand(0).is_zero()
            && !is_segment(base.operand(0));
        // The null pointer of LDS and of private memory is all ones.
        let number = base
            .constant_bits()
            .or(base.is_zero().then_some(0))
            .or((casts_null && is_segment(base)).then_some(u64::MAX));
        match number {
            Some(number) if bits <= 64 => {
                data.set_bits(at, bits, number.wrapping_add_signed(offset) & u64::MAX >> (64 - bits))
            }
            None if bits == 64 && base.is_symbol() && !is_segment(base) => {
                data.pointers.push(((at / 8) as u32, self.symbol_offset(base, offset)?));
            }
            _ => return data.refuse(value.ty()),
        }
        Ok(())
    }

    /// Looks through the aliases, the casts that keep all bits, and the offsets of a constant address.
    pub(super) fn base_and_offset(&self, mut value: Val<'m>) -> Result<(Val<'m>, i64)> {
        use Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMIntToPtr, LLVMPtrToInt};
        let mut offset = 0i64;
        for _ in 0..limits::NESTING {
            let opcode = match value.kind() {
                ValueKind::LLVMGlobalAliasValueKind if !is_interposable(value) => {
                    value = value.aliasee();
                    continue;
                }
                ValueKind::LLVMConstantExprValueKind => value.constant_opcode(),
                _ => return Ok((value, offset)),
            };
            let operand = value.operand(0);
            let keeps_bits = self.layout.bits(value.ty()) == self.layout.bits(operand.ty());
            match opcode {
                LLVMGetElementPtr if let Some(step) = self.element_offset(value) => {
                    offset = offset.wrapping_add(step)
                }
                LLVMAddrSpaceCast | LLVMIntToPtr | LLVMPtrToInt if keeps_bits => {}
                _ => return Ok((value, offset)),
            }
            value = operand;
        }
        too_large("a constant", limits::NESTING, "levels of nesting")
    }

    /// The bytes that a constant `getelementptr` adds, if its indices are plain numbers.
    fn element_offset(&self, pointer: Val<'m>) -> Option<i64> {
        let (mut ty, mut offset) = (pointer.source_type(), 0u64);
        for (position, index) in pointer.operands().enumerate().skip(1) {
            let (bits, unused) = (index.constant_bits()?, 64 - index.ty().int_bits());
            let index = ((bits << unused) as i64 >> unused) as u64;
            let parent = ty;
            ty = if position > 1 { parent.member(index as u32) } else { parent };
            offset = offset.wrapping_add(match parent.kind() {
                TypeKind::LLVMScalableVectorTypeKind => return None,
                TypeKind::LLVMStructTypeKind if position > 1 => self.layout.offset(parent, index as u32),
                _ => self.layout.stride(ty).wrapping_mul(index),
            });
        }
        Some(offset as i64)
    }

    /// Names an address that [`Self::base_and_offset`] has taken apart.
    pub(super) fn symbol_offset(&mut self, base: Val<'m>, offset: i64) -> Result<SymbolOffset> {
        let symbol = match base.kind() {
            ValueKind::LLVMGlobalVariableValueKind => {
                let id = self.global(base)?;
                self.output.globals[id].name.clone()
            }
            _ if is_callable(base) => {
                return unsupported(format_args!("the address of the callable function `{}`", base.name()));
            }
            ValueKind::LLVMFunctionValueKind => base.name().into_owned(),
            _ => return unsupported(format_args!("an alias or a pointer that leads to `{base}`")),
        };
        Ok(SymbolOffset { symbol, offset })
    }
}

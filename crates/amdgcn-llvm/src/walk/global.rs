//! Global variables, with their initial bytes.

use amdgcn_ir::{AddressSpace, Binding, Global, GlobalId, Linkage, Visibility};
use llvm_sys::{LLVMLinkage, LLVMVisibility};

use super::pointer::address_space;
use super::{Result, Shared, refuse, too_large, unsupported};
use crate::ffi::{Ty, TypeKind, Val, ValueKind};
use crate::limits;

/// Of a function or a global.
pub(super) fn linkage(symbol: Val<'_>) -> Linkage {
    let is_local =
        matches!(symbol.linkage(), LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage);
    let is_hidden = symbol.visibility() == LLVMVisibility::LLVMHiddenVisibility;
    Linkage {
        binding: if is_local { Binding::Internal } else { Binding::Global },
        visibility: if is_hidden { Visibility::Hidden } else { Visibility::Default },
        is_dso_local: false,
    }
}

impl<'m> Shared<'m> {
    /// Adds a global to the module on its first use.
    pub(super) fn global(&mut self, global: Val<'m>) -> Result<GlobalId> {
        if let Some(&id) = self.globals.get(&global) {
            return Ok(id);
        }
        let name = match global.name() {
            name if name.is_empty() => format!("__unnamed_{}", self.globals.len() + 1),
            name => name.into_owned(),
        };
        let space = address_space(global.ty())?;
        let initializer = global.initializer();
        let size = self.object_size(global.value_type(), 1)?;
        let data = match (space, initializer) {
            (AddressSpace::Lds, Some(value)) if !is_undefined(value) => {
                let cause = format!("`{name}` is in LDS, which cannot have an initial value");
                return refuse(cause, "initialise it with `poison`, and store the value in the shader");
            }
            (AddressSpace::Lds, _) | (AddressSpace::Constant | AddressSpace::Global, None) => None,
            (AddressSpace::Constant | AddressSpace::Global, Some(value)) => {
                let mut bytes = vec![0; size as usize];
                self.write_constant(value, &mut bytes, 0)?;
                Some(bytes)
            }
            _ => {
                let cause = format!("the variable `{name}` is in address space {}", space as u8);
                return refuse(cause, "put it in address space 1, 3 or 4");
            }
        };
        let align = match global.alignment() {
            0 => self.layout.align(global.value_type()),
            align => align,
        };
        let id = self.output.globals.push(Global {
            data,
            linkage: linkage(global),
            ..Global::new(name, space, size, align)
        });
        self.globals.insert(global, id);
        Ok(id)
    }

    /// The bytes of `count` objects of a type.
    pub(super) fn object_size(&self, ty: Ty<'m>, count: u64) -> Result<u32> {
        if !ty.is_sized() || ty.kind() == TypeKind::LLVMScalableVectorTypeKind {
            return unsupported(format_args!("an object of type `{ty}`"));
        }
        // LLVM's size wraps around for absurd arrays, so their lengths are multiplied here.
        let (mut element, mut count) = (ty, count);
        while element.kind() == TypeKind::LLVMArrayTypeKind {
            count = count.saturating_mul(element.member_count().unwrap_or(0));
            element = element.element();
        }
        match self.layout.stride(element).saturating_mul(count) {
            size @ ..=limits::OBJECT_BYTES => Ok(size as u32),
            _ => too_large("a variable", limits::OBJECT_BYTES, "bytes"),
        }
    }

    /// Writes a constant at the start of `out`, which holds zeros.
    fn write_constant(&self, value: Val<'m>, out: &mut [u8], depth: u32) -> Result {
        let ty = value.ty();
        let size = (self.layout.stride(ty) as usize).min(out.len());
        let is_vector = ty.kind() == TypeKind::LLVMVectorTypeKind;
        if depth > limits::NESTING {
            return too_large("a constant", limits::NESTING, "levels of nesting");
        } else if value.is_zero() || is_undefined(value) {
            return Ok(());
        }
        let word = value.constant_bits().map(u64::to_le_bytes);
        if let Some(bytes) = word.as_ref().map(|word| &word[..]).or(value.constant_string()) {
            out[..size].iter_mut().zip(bytes).for_each(|(out, byte)| *out = *byte);
            return Ok(());
        }
        let refusal = || unsupported(format_args!("an initial value of type `{ty}` that is not plain data"));
        // The lanes of a vector are packed, so only whole bytes without padding lie as in an array.
        let is_odd = |lane: Ty<'_>| {
            lane.kind() == TypeKind::LLVMIntegerTypeKind && !matches!(lane.int_bits(), 8 | 16 | 32 | 64)
        };
        let lanes = (is_vector && !is_odd(ty.element())).then(|| ty.lanes().into());
        let Some(count) = ty.member_count().or(lanes) else { return refusal() };
        (0..count as u32).try_for_each(|index| {
            match (value.element(index), out.get_mut(self.layout.offset(ty, index) as usize..)) {
                (Some(member), Some(out)) => self.write_constant(member, out, depth + 1),
                _ => refusal(),
            }
        })
    }
}

fn is_undefined(value: Val<'_>) -> bool {
    matches!(value.kind(), ValueKind::LLVMUndefValueValueKind | ValueKind::LLVMPoisonValueKind)
}

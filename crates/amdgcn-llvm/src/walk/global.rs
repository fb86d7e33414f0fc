//! The module's variables and aliases.

use amdgcn_ir::{AddressSpace, Alias, Global, GlobalId};

use super::linkage::{is_callable, is_defined_here, linkage, stated_alignment};
use super::pointer::address_space;
use super::refusal::{Result, refuse, too_large, unsupported};
use super::shared::Shared;
use crate::ffi::{Ty, TypeKind, Val};
use crate::{Error, limits};

impl<'m> Shared<'m> {
    /// Adds a variable to the module on its first use. [`Self::finish_globals`] gives it its bytes.
    pub(super) fn global(&mut self, variable: Val<'m>) -> Result<GlobalId> {
        if let Some(&id) = self.globals.get(&variable) {
            return Ok(id);
        }
        let global = self.describe_global(variable)?;
        let id = self.output.globals.push(global);
        self.globals.insert(variable, id);
        self.uninitialized.push(variable);
        Ok(id)
    }

    fn describe_global(&self, variable: Val<'m>) -> Result<Global> {
        let name = match variable.name() {
            name if name.is_empty() => format!("__unnamed_{}", self.globals.len() + 1),
            name => name.into_owned(),
        };
        let space = address_space(variable.ty())?;
        match space {
            AddressSpace::Lds if variable.initializer().is_some_and(|value| !value.is_undefined()) => {
                let cause = format!("`{name}` is in LDS, which cannot have an initial value");
                return refuse(cause, "initialise it with `poison`, and store the value in the shader");
            }
            _ if variable.is_thread_local() => return unsupported(format_args!("the thread-local `{name}`")),
            AddressSpace::Lds | AddressSpace::Flat | AddressSpace::Constant | AddressSpace::Global => {}
            _ => {
                let cause = format!("the variable `{name}` is in address space {}", space as u8);
                return refuse(cause, "put it in address space 1, 3 or 4");
            }
        }
        let ty = variable.value_type();
        let size = self.object_size(ty, 1)?;
        // As in LLVM, data of more than 16 bytes is aligned for the widest load unless the source says how.
        let is_large_data = space != AddressSpace::Lds && is_defined_here(variable) && size > 16;
        let natural = self.layout.align(ty).max(if is_large_data { 16 } else { 1 });
        Ok(Global {
            is_constant: variable.is_constant_variable(),
            is_externally_initialized: variable.is_externally_initialized(),
            linkage: linkage(variable),
            section: variable.section(),
            address: self.absolute_address(variable, space)?,
            ..Global::new(name, space, size, stated_alignment(variable)?.unwrap_or(natural))
        })
    }

    /// `!absolute_symbol` gives a range. One of several addresses leaves the choice to the linker.
    fn absolute_address(&self, variable: Val<'m>, space: AddressSpace) -> Result<Option<u32>> {
        let range = variable.attachment(self.module.metadata_kind("absolute_symbol")).unwrap_or_default();
        let bounds: Option<Vec<u64>> = range.into_iter().map(|bound| bound?.constant_bits()).collect();
        match (space, bounds.as_deref()) {
            (AddressSpace::Lds, Some(&[start, end])) if start.checked_add(1) == Some(end) => {
                Ok(Some(u32::try_from(start).unwrap_or(u32::MAX)))
            }
            // These two bounds stand for every address.
            (AddressSpace::Lds, Some(&[start, end])) if start == end => Ok(None),
            (AddressSpace::Lds, Some([_, ..])) => refuse(
                format!("the `!absolute_symbol` of `{}` allows several addresses", variable.name()),
                "give it one, as in `!{i32 1024, i32 1025}`",
            ),
            _ => Ok(None),
        }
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

    /// After the functions: adds what they did not name, and the initial values. Returns what is not supported.
    pub(super) fn finish_globals(&mut self) -> Vec<Error> {
        let module = self.module;
        let mut outcomes: Vec<Result> = module.variables().map(|variable| self.export(variable)).collect();
        outcomes.extend(module.aliases().map(|alias| self.alias(alias)));
        outcomes.extend(
            module.first_ifunc().map(|ifunc| unsupported(format_args!("the ifunc `{}`", ifunc.name()))),
        );
        let mut total = 0;
        // An initial value may name more variables.
        while let Some(variable) = self.uninitialized.pop() {
            let id = self.globals[&variable];
            let Global { space, size, .. } = self.output.globals[id];
            let value =
                variable.initializer().filter(|_| space != AddressSpace::Lds && is_defined_here(variable));
            let Some(value) = value else { continue };
            total += u64::from(size);
            if total > limits::DATA_BYTES {
                outcomes.push(too_large("the module's data", limits::DATA_BYTES, "bytes"));
                break;
            }
            outcomes.push(self.initialize(id, value));
        }
        outcomes.into_iter().filter_map(|outcome| outcome.err()?.into_cause()).collect()
    }

    /// Adds a variable that the object must hold although no function names it.
    fn export(&mut self, variable: Val<'m>) -> Result {
        let members = || {
            variable.initializer().into_iter().flat_map(|list| (0..).map_while(move |at| list.element(at)))
        };
        match &*variable.name() {
            "llvm.used" | "llvm.compiler.used" => members().try_for_each(|member| self.retain(member)),
            "llvm.global_ctors" | "llvm.global_dtors" if members().next().is_some() => refuse(
                format!("`{}` is not supported: nothing would call its functions", variable.name()),
                "lower it to kernels first, with `opt -passes=amdgpu-lower-ctor-dtor`",
            ),
            // The rest of LLVM's own variables are notes for its passes.
            name if name.starts_with("llvm.") => Ok(()),
            _ => match variable.section().as_deref() {
                _ if !is_defined_here(variable) => Ok(()),
                Some("llvm.metadata") => Ok(()),
                None if linkage(variable).is_local() => Ok(()),
                _ => self.retain(variable),
            },
        }
    }

    fn retain(&mut self, pointer: Val<'m>) -> Result {
        let (base, _) = self.base_and_offset(pointer)?;
        if base.is_variable() {
            let id = self.global(base)?;
            self.output.globals[id].is_retained = true;
        }
        Ok(())
    }

    fn alias(&mut self, alias: Val<'m>) -> Result {
        let linkage = linkage(alias);
        if alias.name().is_empty() || linkage.binding == amdgcn_ir::Binding::Private {
            return Ok(());
        }
        let (base, offset) = self.base_and_offset(alias.aliasee())?;
        if is_callable(base) {
            return Ok(());
        }
        let target = self.symbol_offset(base, offset)?;
        let size = if alias.value_type().is_sized() { self.object_size(alias.value_type(), 1)? } else { 0 };
        self.output.aliases.push(Alias { name: alias.name().into_owned(), linkage, target, size });
        Ok(())
    }
}

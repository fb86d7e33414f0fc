//! A function's calling convention, attributes, parameters and results.

use amdgcn_ir::{CallingConvention, PointerFacts, ReturnPart, Type};

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::call::is_blank_assembly;
use super::linkage::{linkage, stated_alignment};
use super::pointer::{address_space, has_fat_pointer};
use super::refusal::{Result, refuse, unsupported};
use super::type_info::{Element, TypeInfo};
use super::walker::Walker;
use crate::body::Node;

impl<'m> Walker<'_, 'm> {
    pub(super) fn signature(&mut self) -> Result {
        let Some(convention) = self.source.function.entry_convention() else {
            if self.shared.callable_ids.contains_key(&self.source.function) {
                return self.callable_signature();
            }
            return refuse(
                "the module has no shader or kernel, and a callable function gets no code of its own",
                "give it a calling convention such as `amdgpu_cs`, or compile it with llc; \
                `--emit=llvm` and `--emit=report` work on any function",
            );
        };
        self.build.function.convention = convention;
        self.build.function.attributes.float_mode.ieee = convention == CallingConvention::Kernel;
        self.attributes()?;
        self.symbol()?;
        if convention == CallingConvention::Kernel {
            return self.kernel_signature();
        }
        self.source.params().zip(1..).try_for_each(|(param, position)| self.param(param, position))?;
        let result = self.source.function.value_type().return_type();
        let leaves = self.leaves(result)?;
        if has_fat_pointer(result) {
            return unsupported("a buffer fat pointer as a shader's result");
        }
        for (info, _) in leaves {
            let part = match registers(info)? {
                (ty, 1) if ty.bits() < 32 && self.result_extension().is_some() => {
                    ReturnPart { ty: Type::I32, lanes: 1 }
                }
                (ty, lanes) => ReturnPart { ty, lanes },
            };
            self.build.function.returns.push(part);
        }
        Ok(())
    }

    /// Reads what the object needs to know of an entry point.
    fn symbol(&mut self) -> Result {
        let (source, function) = (self.source.function, &mut *self.build.function);
        function.linkage = linkage(source);
        function.attributes.section = source.section();
        function.attributes.align = stated_alignment(source)?;
        if function.name.is_empty() {
            refuse("the function has no name to give its symbol", "name it, as in `@main`")
        } else if !is_blank_assembly(&self.shared.module.assembly()) {
            unsupported("module-level assembly")
        } else if source.has_prefix_data() {
            refuse("prefix data is not supported", "put the data in a variable")
        } else if source.has_prologue_data() {
            refuse(
                "prologue data is not supported: it would run as code that nothing has checked",
                "remove it",
            )
        } else {
            Ok(())
        }
    }

    fn param(&mut self, param: Node<'m>, position: u32) -> Result {
        let (source, kinds) = (self.source.function, &self.shared.kinds);
        if kinds.in_memory.iter().any(|&kind| source.has_attribute(position, kind)) {
            return refuse(
                "an argument is passed in memory (`byval`, `byref` or `sret`)",
                "pass a plain pointer",
            );
        }
        let mut parts = Scalars::new();
        for (info, _) in self.leaves(param.ty())? {
            parts.extend(self.add_param(param, position, info, None)?);
        }
        // A fat pointer arrives as its descriptor, its index if it has one, and its offset.
        if has_fat_pointer(param.ty()) {
            parts[..4].reverse();
            parts.reverse();
        }
        let bits = self.join(parts);
        self.remember(param, bits);
        Ok(())
    }

    /// Adds one scalar or vector of an argument.
    pub(super) fn add_param(
        &mut self,
        param: Node<'m>,
        position: u32,
        info: TypeInfo,
        kernarg_offset: Option<u32>,
    ) -> Result<Scalars> {
        let (source, kinds) = (self.source.function, &self.shared.kinds);
        let has = |kind| source.has_attribute(position, kind);
        let pointer = address_space(param.ty()).ok().map(|space| PointerFacts {
            space,
            align: source.attribute(position, kinds.align).map_or(1, |align| align.min(1 << 31) as u32),
            no_alias: has(kinds.no_alias),
            read_only: kinds.read_only.into_iter().any(has),
        });
        if has_fat_pointer(param.ty()) && (pointer.is_none() || kernarg_offset.is_some()) {
            return unsupported("a buffer fat pointer within an argument, or as a kernel's argument,");
        }
        let (ty, lanes) = registers(info)?;
        let function = &mut *self.build.function;
        let values = function.add_param(ty, lanes as usize, has(kinds.inreg) || kernarg_offset.is_some());
        if let Some(added) = function.params.last_mut() {
            (added.used, added.kernarg_offset, added.pointer) = (param.is_used(), kernarg_offset, pointer);
        }
        self.note_param_promises(position, &values.collect::<Scalars>(), info.lane_bits);
        let (all, mut parts) = (self.join(values), Scalars::new());
        self.slice_into(all, 0, info.bits(), &mut parts);
        Ok(parts)
    }

    fn result_extension(&self) -> Option<Extend> {
        let kinds = &self.shared.kinds;
        let extensions = [(kinds.sign_extend, Extend::Sign), (kinds.zero_extend, Extend::Zero)];
        extensions
            .into_iter()
            .find(|&(kind, _)| self.source.function.has_attribute(0, kind))
            .map(|(_, extend)| extend)
    }

    pub(super) fn ret(&mut self, inst: Node<'m>) -> Result {
        let returns = self.build.function.returns.iter();
        let types: Vec<_> = returns.flat_map(|part| (0..part.lanes).map(|_| part.ty)).collect();
        let extension = self.result_extension().filter(|_| self.source.function.entry_convention().is_some());
        let values = match (&types[..], extension) {
            ([], _) => Scalars::new(),
            (&[ty], Some(extend)) => {
                Scalars::from_elem(self.int_as(inst.operand(0), 0, ty, extend == Extend::Sign)?, 1)
            }
            _ => {
                let bits = self.bits(inst.operand(0))?;
                self.split(bits, &types)
            }
        };
        self.build.ret(&values);
        Ok(())
    }
}

/// The type and the number of the scalars in which an argument or a result is passed.
fn registers(info: TypeInfo) -> Result<(Type, u32)> {
    match info.lane_type() {
        _ if info.element == Element::BFloat => Ok((Type::F16, info.lanes)),
        Some(ty) => Ok((ty, info.lanes)),
        None if info.lane_bits.is_multiple_of(32) => Ok((Type::I32, info.bits() / 32)),
        // The bits above an odd width are unspecified.
        None if info.lanes == 1 => {
            let ty = Type::int(info.bits().next_power_of_two().clamp(8, 32)).unwrap_or(Type::I32);
            Ok((ty, info.bits().div_ceil(32)))
        }
        None => {
            unsupported(format_args!("an argument or a result that is a vector of `i{}`", info.lane_bits))
        }
    }
}

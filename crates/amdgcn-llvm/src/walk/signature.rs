//! A function's calling convention, attributes, parameters and results.

use amdgcn_ir::{CallingConvention, ReturnPart, Type};

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::call::is_blank_assembly;
use super::cast::resize_int;
use super::shape::{Element, Shape};
use super::{Result, Walker, global, refuse, unsupported};
use crate::body::Node;

impl<'m> Walker<'_, 'm> {
    pub(super) fn signature(&mut self) -> Result {
        self.attributes()?;
        let function = &mut *self.build.function;
        function.convention = convention(self.source.function.calling_convention())?;
        function.linkage = global::linkage(self.source.function);
        if function.name.is_empty() {
            return refuse("the function has no name to give its symbol", "name it, as in `@main`");
        }
        if !is_blank_assembly(&self.shared.module.assembly()) {
            return unsupported("module-level assembly");
        }
        self.source.params().zip(1..).try_for_each(|(param, position)| self.param(param, position))?;
        for (shape, _) in self.leaves(self.source.function.value_type().return_type())? {
            let part = match (shape.element, registers(shape)?) {
                // Floats return in vector registers, which the type must show.
                (Element::Double, (_, lanes)) => ReturnPart { ty: Type::F32, lanes: 2 * lanes },
                (_, (ty, 1)) if ty.bits() < 32 && self.result_extension().is_some() => {
                    ReturnPart { ty: Type::I32, lanes: 1 }
                }
                (_, (ty, lanes)) => ReturnPart { ty, lanes },
            };
            self.build.function.returns.push(part);
        }
        Ok(())
    }

    fn param(&mut self, param: Node<'m>, position: u32) -> Result {
        let (source, kinds) = (self.source.function, &self.shared.kinds);
        let inreg = source.has_attribute(position, kinds.inreg);
        if kinds.in_memory.iter().any(|&kind| source.has_attribute(position, kind)) {
            return refuse(
                "an argument is passed in memory (`byval`, `byref` or `sret`)",
                "pass a plain pointer",
            );
        }
        let mut parts = Scalars::new();
        for (shape, _) in self.leaves(param.ty())? {
            let (ty, lanes) = registers(shape)?;
            parts.extend(self.build.function.add_param(ty, lanes as usize, inreg));
            self.build.function.params.last_mut().into_iter().for_each(|added| added.used = param.is_used());
        }
        let bits = self.join(parts);
        self.remember(param, bits);
        Ok(())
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
        let values = match (&types[..], self.result_extension()) {
            ([], _) => Scalars::new(),
            (&[ty], Some(extend)) => {
                let value = self.number(inst.operand(0), extend)?;
                Scalars::from_elem(resize_int(&mut self.build, value, ty, extend), 1)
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
fn registers(shape: Shape) -> Result<(Type, u32)> {
    match shape.lane_type() {
        _ if shape.element == Element::BFloat => Ok((Type::F16, shape.lanes)),
        Some(ty) => Ok((ty, shape.lanes)),
        None if shape.lane_bits.is_multiple_of(32) => Ok((Type::I32, shape.bits() / 32)),
        None => unsupported(format_args!("an argument or a result of type `i{}`", shape.lane_bits)),
    }
}

fn convention(number: u32) -> Result<CallingConvention> {
    const HELP: &str = "give it a shader calling convention such as `amdgpu_cs`, or compile it with llc; \
        `--emit=llvm` and `--emit=report` work on any function";
    Ok(match number {
        87 => CallingConvention::Vertex,
        88 => CallingConvention::Geometry,
        89 => CallingConvention::Pixel,
        90 => CallingConvention::Compute,
        93 => CallingConvention::Hull,
        95 => CallingConvention::Local,
        96 => CallingConvention::Export,
        76 | 91 => return refuse("kernels (`amdgpu_kernel`) are not supported", HELP),
        _ => {
            return refuse(
                "callable functions are not supported: the calling convention is not a shader's",
                HELP,
            );
        }
    })
}

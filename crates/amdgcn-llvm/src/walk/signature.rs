//! A function's calling convention, attributes, parameters and results.

use amdgcn_ir::{CallingConvention, DenormalMode, Flags, ReturnPart, Type};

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

    fn attributes(&mut self) -> Result {
        let attributes = &mut self.build.function.attributes;
        attributes.strings = self.source.function.string_attributes();
        let mut f32_mode = None;
        for (key, value) in &attributes.strings {
            let parsed = match key.as_str() {
                "denormal-fp-math" => denormal_mode(value).map(|mode| attributes.denormals_f16 = mode),
                "denormal-fp-math-f32" => denormal_mode(value).map(|mode| f32_mode = Some(mode)),
                "amdgpu-32bit-address-high-bits" => {
                    integer(value).map(|bits| attributes.address_high_bits = bits)
                }
                "InitialPSInputAddr" => {
                    integer(value).map(|inputs| attributes.initial_ps_input_addr = inputs)
                }
                "amdgpu-flat-work-group-size" => {
                    let size =
                        value.split_once(',').and_then(|(least, most)| integer(least).zip(integer(most)));
                    size.map(|size| attributes.workgroup_size = Some(size))
                }
                _ => Some(()),
            };
            if parsed.is_none() {
                let cause = format!("the attribute \"{key}\" has the invalid value \"{value}\"");
                return refuse(cause, "correct or remove the attribute");
            }
            self.float_flags |= match (key.as_str(), value.as_str()) {
                ("no-nans-fp-math", "true") => Flags::NO_NANS,
                ("no-infs-fp-math", "true") => Flags::NO_INFS,
                ("no-signed-zeros-fp-math", "true") => Flags::NO_SIGNED_ZEROS,
                _ => Flags::empty(),
            };
        }
        attributes.denormals_f32 = f32_mode.unwrap_or(attributes.denormals_f16);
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

/// `OUTPUTS` or `OUTPUTS,INPUTS`. The hardware keeps the sign of what it flushes, or else keeps the value.
fn denormal_mode(text: &str) -> Option<DenormalMode> {
    let flushes = |mode: &str| match mode {
        "preserve-sign" => Some(true),
        "" | "ieee" | "dynamic" | "positive-zero" => Some(false),
        _ => None,
    };
    let (outputs, inputs) = text.split_once(',').unwrap_or((text, text));
    Some(DenormalMode { flush_inputs: flushes(inputs)?, flush_outputs: flushes(outputs)? })
}

/// A number as LLVM reads it in an attribute: the prefix gives the radix.
fn integer(text: &str) -> Option<u32> {
    let text = text.trim();
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8)];
    let strip = |(prefix, radix)| Some((text.strip_prefix(prefix).filter(|rest| !rest.is_empty())?, radix));
    let (digits, radix) = prefixes.into_iter().find_map::<(&str, u32), _>(strip).unwrap_or((text, 10));
    u32::from_str_radix(digits, radix).ok()
}

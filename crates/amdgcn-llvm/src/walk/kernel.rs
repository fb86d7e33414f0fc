//! A kernel's arguments and launch attributes ("Kernel Argument" and "Code Object V5 Metadata" in AMDGPUUsage).

use amdgcn_ir::{
    AddressSpace, ArgumentAccess, ArgumentKind, Kernel, KernelArgument, KernelRole, Op, RuntimeService,
    SystemValue, Type, TypeQualifier,
};

use super::bits::Scalars;
use super::driver_metadata::numbers;
use super::pointer::address_space;
use super::refusal::{Result, refuse, too_large, unsupported};
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{FUNCTION, Ty, TypeKind, Val};
use crate::limits;

const WAIVERS: [(&str, RuntimeService); 6] = [
    ("amdgpu-no-hostcall-ptr", RuntimeService::Hostcall),
    ("amdgpu-no-multigrid-sync-arg", RuntimeService::MultigridSync),
    ("amdgpu-no-heap-ptr", RuntimeService::Heap),
    ("amdgpu-no-default-queue", RuntimeService::DefaultQueue),
    ("amdgpu-no-completion-action", RuntimeService::CompletionAction),
    ("amdgpu-no-queue-ptr", RuntimeService::Queue),
];

/// What clang's `!kernel_arg_*` lists say of each argument.
struct Descriptions<'m>([Vec<Option<Val<'m>>>; 5]);

impl Descriptions<'_> {
    const KINDS: [&'static str; 5] = [
        "kernel_arg_name",
        "kernel_arg_type",
        "kernel_arg_base_type",
        "kernel_arg_access_qual",
        "kernel_arg_type_qual",
    ];

    fn of(&self, index: usize) -> [String; 5] {
        let text =
            |list: &Vec<Option<Val<'_>>>| Some(list.get(index).copied()??.metadata_text()?.into_owned());
        self.0.each_ref().map(|list| text(list).unwrap_or_default())
    }
}

impl<'m> Walker<'_, 'm> {
    /// Lays out the kernarg segment, and defines the parameters.
    pub(super) fn kernel_signature(&mut self) -> Result {
        let source = self.source.function;
        let mut kernel = self.launch_attributes()?;
        let descriptions =
            Descriptions(Descriptions::KINDS.map(|kind| self.attachment(kind).unwrap_or_default()));
        let mut end = 0u32;
        for (param, position) in self.source.params().zip(1..) {
            let referent = source.attribute_type(position, self.shared.kinds.by_reference);
            let ty = referent.unwrap_or(param.ty());
            let size = self.shared.object_size(ty, 1)?;
            let stated = source.attribute(position, self.shared.kinds.align).filter(|_| referent.is_some());
            let align = stated.map_or(self.shared.layout.align(ty), |align| align.min(1 << 31) as u32);
            // LLVM can append hidden arguments to the parameters, to have them preloaded.
            let is_hidden = source.string_attribute(position, "amdgpu-hidden-argument").is_some();
            let offset = end.max(if is_hidden { kernel.hidden_offset() } else { 0 }).next_multiple_of(align);
            end = offset + size;
            if end.max(align) > limits::KERNARG_BYTES {
                return too_large("the kernel's arguments", limits::KERNARG_BYTES, "bytes");
            }
            if !is_hidden {
                let described =
                    self.describe_argument(param, position, ty, descriptions.of(position as usize - 1));
                kernel.arguments.push(KernelArgument { offset, size, align, ..described });
            }
            match referent {
                Some(_) => self.argument_by_reference(param, offset)?,
                None => self.argument_by_value(param, position, offset)?,
            }
        }
        self.build.function.attributes.kernel = Some(Box::new(kernel));
        Ok(())
    }

    fn argument_by_value(&mut self, param: Node<'m>, position: u32, offset: u32) -> Result {
        let mut parts = Scalars::new();
        for (info, within) in self.leaves(param.ty())? {
            if info.lanes > 1 && info.lane_bits == 1 {
                return unsupported("a kernel argument that is a vector of `i1`");
            }
            parts.extend(self.add_param(param, position, info, Some(offset + within))?);
        }
        let bits = self.join(parts);
        self.remember(param, bits);
        Ok(())
    }

    fn argument_by_reference(&mut self, param: Node<'m>, offset: u32) -> Result {
        if address_space(param.ty())?.pointer_type() != Type::I64 {
            return refuse("a `byref` argument is no 64-bit pointer", "put it in address space 4");
        }
        let segment = self.build.value(Op::System(SystemValue::KernargSegment), &[], Type::I64);
        let address = self.add_offset(segment, offset.into(), amdgcn_ir::Flags::IN_BOUNDS);
        let bits = self.join([address]);
        self.remember(param, bits);
        Ok(())
    }

    /// All but the place of an argument that is a `ty` in the segment.
    fn describe_argument(
        &self,
        param: Node<'m>,
        position: u32,
        ty: Ty<'m>,
        texts: [String; 5],
    ) -> KernelArgument {
        let [name, type_name, base_type, access, qualifiers] = texts;
        let (source, kinds) = (self.source.function, &self.shared.kinds);
        let has = |kind| source.has_attribute(position, kind);
        let qualifiers: Vec<_> = qualifiers.split(' ').filter_map(type_qualifier).collect();
        let kind = match (base_type.as_str(), address_space(ty)) {
            _ if qualifiers.contains(&TypeQualifier::Pipe) => ArgumentKind::Pipe,
            (name, _) if is_image_type(name) => ArgumentKind::Image,
            ("sampler_t", _) => ArgumentKind::Sampler,
            ("queue_t", _) => ArgumentKind::Queue,
            (_, Ok(AddressSpace::Lds)) => {
                ArgumentKind::DynamicLds(source.attribute(position, kinds.align).unwrap_or(1) as u32)
            }
            (_, Ok(space)) => ArgumentKind::Buffer(space),
            (_, Err(_)) => ArgumentKind::Value,
        };
        let actual_access = match has(kinds.no_alias) {
            true if kinds.read_only.into_iter().any(has) => Some(ArgumentAccess::ReadOnly),
            true if has(kinds.write_only) => Some(ArgumentAccess::WriteOnly),
            _ => None,
        };
        KernelArgument {
            name: if name.is_empty() { param.llvm.name().into_owned() } else { name },
            type_name,
            kind,
            access: access_qualifier(&access),
            actual_access,
            qualifiers,
            ..KernelArgument::default()
        }
    }

    fn launch_attributes(&self) -> Result<Kernel> {
        let attribute = |key| self.source.function.string_attribute(FUNCTION, key);
        let has = |key| attribute(key).is_some();
        let hidden_bytes = match self.attribute_numbers("amdgpu-implicitarg-num-bytes")? {
            _ if has("amdgpu-no-implicitarg-ptr") => 0,
            Some([bytes]) => bytes.min(limits::KERNARG_BYTES),
            None => Kernel::HIDDEN_BYTES,
        };
        let roles = [("device-init", KernelRole::Init), ("device-fini", KernelRole::Fini)];
        let vector_type_hint = match self.attachment("vec_type_hint").as_deref() {
            Some(&[Some(example), Some(is_signed)]) => Some(opencl_type(example.ty(), !is_signed.is_zero())),
            _ => None,
        };
        Ok(Kernel {
            arguments: Vec::new(),
            hidden_bytes,
            waived: WAIVERS.into_iter().filter(|&(key, _)| has(key)).map(|(_, service)| service).collect(),
            required_size: self.dimensions("reqd_work_group_size")?,
            size_hint: self.dimensions("work_group_size_hint")?,
            vector_type_hint,
            max_workgroups: self.attribute_numbers("amdgpu-max-num-workgroups")?,
            has_uniform_groups: attribute("uniform-work-group-size").is_some_and(|value| value == "true"),
            role: roles.into_iter().find(|&(key, _)| has(key)).map_or(KernelRole::Normal, |(_, role)| role),
        })
    }

    fn attribute_numbers<const N: usize>(&self, key: &str) -> Result<Option<[u32; N]>> {
        let Some(value) = self.source.function.string_attribute(FUNCTION, key) else { return Ok(None) };
        let numbers: Option<Vec<u32>> = value.split(',').map(super::attributes::integer).collect();
        match numbers.and_then(|numbers| numbers.try_into().ok()) {
            Some(numbers) => Ok(Some(numbers)),
            None => refuse(
                format!("the attribute \"{key}\" has the invalid value \"{value}\""),
                "correct or remove the attribute",
            ),
        }
    }

    fn dimensions(&self, kind: &str) -> Result<Option<[u32; 3]>> {
        let Some(node) = self.attachment(kind) else { return Ok(None) };
        match numbers(&node).and_then(|sizes| <[u32; 3]>::try_from(sizes).ok()) {
            Some(sizes) => Ok(Some(sizes)),
            None => refuse(format!("`!{kind}` is not three numbers"), "give the size along x, y and z"),
        }
    }

    fn attachment(&self, kind: &str) -> Option<Vec<Option<Val<'m>>>> {
        self.source.function.attachment(self.shared.module.metadata_kind(kind))
    }
}

/// Whether this is one of OpenCL's `image1d_t` to `image2d_array_msaa_depth_t`.
fn is_image_type(name: &str) -> bool {
    let info = name.strip_prefix("image").and_then(|rest| rest.strip_suffix("_t")).unwrap_or_default();
    let planar = ["", "_depth", "_msaa", "_msaa_depth"];
    match info.strip_prefix("2d") {
        Some(rest) => planar.contains(&rest.strip_prefix("_array").unwrap_or(rest)),
        None => matches!(info, "1d" | "1d_array" | "1d_buffer" | "3d"),
    }
}

fn access_qualifier(word: &str) -> Option<ArgumentAccess> {
    match word {
        "read_only" => Some(ArgumentAccess::ReadOnly),
        "write_only" => Some(ArgumentAccess::WriteOnly),
        "read_write" => Some(ArgumentAccess::ReadWrite),
        _ => None,
    }
}

fn type_qualifier(word: &str) -> Option<TypeQualifier> {
    match word {
        "const" => Some(TypeQualifier::Const),
        "restrict" => Some(TypeQualifier::Restrict),
        "volatile" => Some(TypeQualifier::Volatile),
        "pipe" => Some(TypeQualifier::Pipe),
        _ => None,
    }
}

/// A scalar or vector type as OpenCL spells it.
fn opencl_type(ty: Ty<'_>, is_signed: bool) -> String {
    let sign = if is_signed { "" } else { "u" };
    match ty.kind() {
        TypeKind::LLVMVectorTypeKind => format!("{}{}", opencl_type(ty.element(), is_signed), ty.lanes()),
        TypeKind::LLVMIntegerTypeKind => match ty.int_bits() {
            8 => format!("{sign}char"),
            16 => format!("{sign}short"),
            32 => format!("{sign}int"),
            64 => format!("{sign}long"),
            _ => format!("{sign}{ty}"),
        },
        TypeKind::LLVMHalfTypeKind | TypeKind::LLVMFloatTypeKind | TypeKind::LLVMDoubleTypeKind => {
            ty.to_string()
        }
        _ => "unknown".to_owned(),
    }
}

//! The note from which the runtime learns how to call each kernel ("Code Object V5 Metadata" in AMDGPUUsage).

use amdgcn_ir::{
    AddressSpace, ArgumentAccess, ArgumentKind, DriverMetadata, Kernel, KernelArgument, KernelRole,
    RuntimeService, TypeQualifier,
};
use amdgcn_isa::Generation::{Gfx9, Gfx10};

use crate::abi::{HIDDEN_LDS_APERTURE, HIDDEN_PRIVATE_APERTURE};
use crate::object::code::Code;
use crate::object::contents::{Body, Chunk, Contents, Item, Note, Section};
use crate::object::document::Node;

/// That of code object versions 5 and 6.
const VERSION: [u32; 2] = [1, 2];
const DEFAULT_MAX_WORKGROUP: u32 = 1024;

pub fn note(module: &DriverMetadata, contents: &Contents) -> Item {
    let mut root = Node::default();
    root.set("amdhsa.version", Node::from_iter(VERSION));
    root.set("amdhsa.target", contents.target_id());
    root.set_some("amdhsa.printf", module.printf_formats.clone().map(Node::from_iter));
    root.set(
        "amdhsa.kernels",
        contents.functions.iter().filter_map(|code| kernel(code, module)).collect::<Node>(),
    );
    Item::Chunk(Chunk::new(Section::notes(true), 4, Body::Note(Note::Hsa(root))))
}

fn kernel(code: &Code, module: &DriverMetadata) -> Option<Node> {
    let (kernel, segment) = (code.info.attributes.kernel.as_deref()?, code.info.abi.kernarg?);
    let mut node = Node::default();
    node.set(".name", code.info.symbol());
    node.set(".symbol", format!("{}.kd", code.info.symbol()));
    node.set_some(".language", module.opencl_version.map(|_| "OpenCL C"));
    node.set_some(".language_version", module.opencl_version.map(Node::from_iter));
    node.set(".kernarg_segment_size", segment.bytes);
    node.set(".kernarg_segment_align", segment.align);
    let hidden = segment.hidden.map(|start| hidden_arguments(start, segment.bytes, kernel, code, module));
    node.set(
        ".args",
        kernel.arguments.iter().map(argument).chain(hidden.into_iter().flatten()).collect::<Node>(),
    );
    set_resources(&mut node, code);
    set_launch_attributes(&mut node, kernel);
    Some(node)
}

fn set_resources(node: &mut Node, code: &Code) {
    let (resources, target) = (&code.resources, code.resources.target);
    node.set(".group_segment_fixed_size", code.info.abi.lds.bytes);
    node.set(".private_segment_fixed_size", resources.usage.scratch_bytes);
    node.set(".uses_dynamic_stack", false);
    node.set(".wavefront_size", target.wave_size().lanes());
    node.set_some(
        ".workgroup_processor_mode",
        (target.generation() >= Gfx10).then_some(u32::from(!target.cu_mode())),
    );
    node.set(".sgpr_count", resources.sgprs);
    node.set(".vgpr_count", resources.vgprs);
    node.set_some(".agpr_count", target.has_accumulation_registers().then_some(0u32));
    node.set(".sgpr_spill_count", resources.usage.spilled_sgprs);
    node.set(".vgpr_spill_count", resources.usage.spilled_vgprs);
    let is_valid = |&(least, most): &(u32, u32)| 1 <= least && least <= most && most <= DEFAULT_MAX_WORKGROUP;
    let sizes = code.info.attributes.workgroup_size.filter(is_valid);
    node.set(".max_flat_workgroup_size", sizes.map_or(DEFAULT_MAX_WORKGROUP, |(_, most)| most));
}

fn set_launch_attributes(node: &mut Node, kernel: &Kernel) {
    node.set_some(".reqd_workgroup_size", kernel.required_size.map(Node::from_iter));
    node.set_some(".workgroup_size_hint", kernel.size_hint.map(Node::from_iter));
    node.set_some(".vec_type_hint", kernel.vector_type_hint.as_deref());
    node.set_some(".uniform_work_group_size", kernel.has_uniform_groups.then_some(1u32));
    let keys = [".max_num_workgroups_x", ".max_num_workgroups_y", ".max_num_workgroups_z"];
    for (key, most) in keys.into_iter().zip(kernel.max_workgroups.unwrap_or_default()) {
        node.set_some(key, Some(most).filter(|&most| most != 0 && most != u32::MAX));
    }
    match kernel.role {
        KernelRole::Normal => {}
        KernelRole::Init => node.set(".kind", "init"),
        KernelRole::Fini => node.set(".kind", "fini"),
    }
}

fn placed(kind: &str, offset: u32, size: u32) -> Node {
    let mut node = Node::default();
    node.set(".value_kind", kind);
    node.set(".offset", offset);
    node.set(".size", size);
    node
}

fn argument(argument: &KernelArgument) -> Node {
    let (kind, space) = match argument.kind {
        ArgumentKind::Value => ("by_value", None),
        ArgumentKind::Buffer(space) => ("global_buffer", space_name(space)),
        ArgumentKind::DynamicLds(_) => ("dynamic_shared_pointer", space_name(AddressSpace::Lds)),
        ArgumentKind::Image => ("image", None),
        ArgumentKind::Sampler => ("sampler", None),
        ArgumentKind::Pipe => ("pipe", None),
        ArgumentKind::Queue => ("queue", None),
    };
    let mut node = placed(kind, argument.offset, argument.size);
    node.set_some(".address_space", space);
    if let ArgumentKind::DynamicLds(align) = argument.kind {
        node.set(".pointee_align", align);
    }
    for (key, text) in [(".name", &argument.name), (".type_name", &argument.type_name)] {
        node.set_some(key, Some(text.as_str()).filter(|text| !text.is_empty()));
    }
    node.set_some(".access", argument.access.map(access_name));
    node.set_some(".actual_access", argument.actual_access.map(access_name));
    for qualifier in &argument.qualifiers {
        let key = match qualifier {
            TypeQualifier::Const => ".is_const",
            TypeQualifier::Restrict => ".is_restrict",
            TypeQualifier::Volatile => ".is_volatile",
            TypeQualifier::Pipe => ".is_pipe",
        };
        node.set(key, true);
    }
    node
}

fn space_name(space: AddressSpace) -> Option<&'static str> {
    match space {
        AddressSpace::Flat => Some("generic"),
        AddressSpace::Global => Some("global"),
        AddressSpace::Lds => Some("local"),
        AddressSpace::Constant => Some("constant"),
        AddressSpace::Private => Some("private"),
        _ => None,
    }
}

fn access_name(access: ArgumentAccess) -> &'static str {
    match access {
        ArgumentAccess::ReadOnly => "read_only",
        ArgumentAccess::WriteOnly => "write_only",
        ArgumentAccess::ReadWrite => "read_write",
    }
}

/// Each has a fixed place from `start` on. The runtime fills in those that are listed.
fn hidden_arguments(
    start: u32,
    end: u32,
    kernel: &Kernel,
    code: &Code,
    module: &DriverMetadata,
) -> Vec<Node> {
    let wants = |service| !kernel.waived.contains(&service);
    let has_dynamic_lds = code.info.abi.lds.is_dynamic
        || kernel.arguments.iter().any(|it| matches!(it.kind, ArgumentKind::DynamicLds(_)));
    let lacks_aperture_registers = code.resources.target.generation() < Gfx9;
    let all = [
        (true, "hidden_block_count_x", 0, 4),
        (true, "hidden_block_count_y", 4, 4),
        (true, "hidden_block_count_z", 8, 4),
        (true, "hidden_group_size_x", 12, 2),
        (true, "hidden_group_size_y", 14, 2),
        (true, "hidden_group_size_z", 16, 2),
        (true, "hidden_remainder_x", 18, 2),
        (true, "hidden_remainder_y", 20, 2),
        (true, "hidden_remainder_z", 22, 2),
        (true, "hidden_global_offset_x", 40, 8),
        (true, "hidden_global_offset_y", 48, 8),
        (true, "hidden_global_offset_z", 56, 8),
        (true, "hidden_grid_dims", 64, 2),
        (module.printf_formats.is_some(), "hidden_printf_buffer", 72, 8),
        (wants(RuntimeService::Hostcall), "hidden_hostcall_buffer", 80, 8),
        (wants(RuntimeService::MultigridSync), "hidden_multigrid_sync_arg", 88, 8),
        (wants(RuntimeService::Heap), "hidden_heap_v1", 96, 8),
        (wants(RuntimeService::DefaultQueue), "hidden_default_queue", 104, 8),
        (wants(RuntimeService::CompletionAction), "hidden_completion_action", 112, 8),
        (has_dynamic_lds, "hidden_dynamic_lds_size", 120, 4),
        (lacks_aperture_registers, "hidden_private_base", HIDDEN_PRIVATE_APERTURE, 4),
        (lacks_aperture_registers, "hidden_shared_base", HIDDEN_LDS_APERTURE, 4),
        (wants(RuntimeService::Queue), "hidden_queue_ptr", 200, 8),
    ];
    let listed =
        all.into_iter().filter(|&(is_wanted, _, offset, size)| is_wanted && start + offset + size <= end);
    listed.map(|(_, kind, offset, size)| placed(kind, start + offset, size)).collect()
}

//! The named metadata that is meant for a driver.

use amdgcn_ir::{DriverMetadata, PalMetadata};

use super::refusal::{Result, refuse};
use crate::ffi::{Mod, Val};

pub(super) fn driver_metadata(module: Mod<'_>) -> Result<DriverMetadata> {
    let text = |node: Val<'_>| Some(node.node_operands().first().copied()??.metadata_text()?.into_owned());
    let opencl = first_node(module, c"opencl.ocl.version").and_then(|version| numbers(&version));
    Ok(DriverMetadata {
        pal: pal(module)?,
        code_object_version: flag(module, "amdhsa_code_object_version"),
        opencl_version: opencl.and_then(|version| version.first_chunk().copied()),
        printf_formats: module
            .named_nodes(c"llvm.printf.fmts")
            .map(|nodes| nodes.into_iter().filter_map(text).collect()),
    })
}

/// The operands of a node, if they are all integers.
pub(super) fn numbers(operands: &[Option<Val<'_>>]) -> Option<Vec<u32>> {
    operands.iter().map(|&operand| u32::try_from(operand?.constant_bits()?).ok()).collect()
}

fn first_node<'m>(module: Mod<'m>, name: &std::ffi::CStr) -> Option<Vec<Option<Val<'m>>>> {
    Some(module.named_nodes(name)?.first()?.node_operands())
}

fn flag(module: Mod<'_>, name: &str) -> Option<u32> {
    module.named_nodes(c"llvm.module.flags")?.into_iter().find_map(|flag| match flag.node_operands()[..] {
        [_, Some(key), value] if key.metadata_bytes() == Some(name.as_bytes()) => Some(numbers(&[value])?[0]),
        _ => None,
    })
}

fn pal(module: Mod<'_>) -> Result<Option<PalMetadata>> {
    if let Some(node) = first_node(module, c"amdgpu.pal.metadata.msgpack") {
        return match node.first().and_then(|&blob| blob?.metadata_bytes()) {
            Some(bytes) => Ok(Some(PalMetadata::MessagePack(bytes.to_vec()))),
            None => {
                refuse("`!amdgpu.pal.metadata.msgpack` holds no string", "give it the MessagePack document")
            }
        };
    }
    let Some(node) = first_node(module, c"amdgpu.pal.metadata") else { return Ok(None) };
    match numbers(&node).as_deref().map(<[u32]>::as_chunks) {
        Some((pairs, [])) => {
            Ok(Some(PalMetadata::Legacy(pairs.iter().map(|&[key, value]| (key, value)).collect())))
        }
        _ => refuse(
            "`!amdgpu.pal.metadata` is no list of pairs of `i32`",
            "give each register's number and its value",
        ),
    }
}

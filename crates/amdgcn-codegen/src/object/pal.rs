//! PAL's metadata, which takes the place of `.AMDGPU.config` for an `amdpal` triple.

use std::collections::BTreeMap;

use rmpv::Value;

use super::Code;
use super::config::Stage;

/// The owner and the type (`NT_AMDGPU_METADATA`) of the note.
const OWNER: &[u8] = b"AMDGPU\0";
const NOTE_TYPE: u32 = 32;

/// The contents of the `.note` section. Of several functions of one stage, the last is the entry point.
pub fn note(functions: &[Code]) -> Vec<u8> {
    let mut description = Vec::new();
    // Writing to a vector cannot fail.
    let _ = rmpv::encode::write_value(&mut description, &metadata(functions));
    let mut note: Vec<_> =
        [OWNER.len() as u32, description.len() as u32, NOTE_TYPE].map(u32::to_le_bytes).concat();
    for part in [OWNER, &description] {
        note.extend(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    note
}

fn metadata(functions: &[Code]) -> Value {
    let by_stage: BTreeMap<_, _> =
        functions.iter().map(|code| (Stage::of(code.resources.convention).letters, code)).collect();
    let mut registers = BTreeMap::<u32, u32>::new();
    for setting in by_stage.values().flat_map(|code| code.resources.pal_registers()) {
        *registers.entry(setting.address / 4).or_default() |= setting.value;
    }
    let stages = by_stage.iter().map(|(letters, code)| (format!(".{letters}"), stage(letters, code)));
    let pipeline = map([(".hardware_stages", map(stages)), (".registers", map(registers))]);
    map([("amdpal.pipelines", Value::Array(vec![pipeline]))])
}

fn stage(letters: &str, code: &Code) -> Value {
    let resources = &code.resources;
    map([
        (".entry_point", Value::from(format!("_amdgpu_{letters}_main"))),
        (".entry_point_symbol", code.name.as_str().into()),
        (".scratch_memory_size", resources.interface.scratch_bytes.next_multiple_of(16).into()),
        (".sgpr_count", resources.sgprs.max(1).into()),
        (".vgpr_count", resources.vgprs.max(1).into()),
    ])
}

fn map(entries: impl IntoIterator<Item = (impl Into<Value>, impl Into<Value>)>) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}

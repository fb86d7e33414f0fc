//! What the report says of a texture operation.

use amdgcn_image::texture::FixUp;
use amdgcn_ir::TextureRecord;
use serde::Serialize;

use crate::shader::Remarks;

#[derive(Clone, Debug, Serialize)]
pub(super) struct TextureReport {
    pub location: u32,
    pub line: Option<u32>,
    pub operation: String,
    pub fix_ups: Vec<FixUpReport>,
    /// The places in the function's list of the image calls that it became.
    pub calls: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct FixUpReport {
    pub name: &'static str,
    pub reason: &'static str,
}

impl TextureReport {
    pub fn all_of(remarks: &Remarks) -> Vec<Self> {
        let report = |&TextureRecord { tag, line, desc }| Self {
            location: tag,
            line,
            operation: desc.to_string(),
            fix_ups: FixUp::all_of(desc, remarks.target)
                .map(|fix_up| FixUpReport { name: fix_up.name(), reason: fix_up.reason() })
                .collect(),
            calls: Vec::new(),
        };
        let mut reports: Vec<_> = remarks.textures.iter().map(report).collect();
        for (index, call) in remarks.calls.iter().enumerate() {
            if let Some(texture) = call.texture {
                reports[texture].calls.push(index);
            }
        }
        reports
    }
}

//! LLVM's numbers for the attributes and the metadata that promise something of a value.

use crate::ffi::Mod;

/// LLVM's numbers for them.
pub(super) struct PromiseKinds {
    pub range: u32,
    pub non_null: u32,
    pub no_class: u32,
    /// `!range`, `!nonnull`, `!align` and `!nofpclass`.
    pub metadata: [u32; 4],
}

impl PromiseKinds {
    pub fn new(module: Mod<'_>) -> Self {
        let [range, non_null, no_class] =
            ["range", "nonnull", "nofpclass"].map(inkwell::attributes::Attribute::get_named_enum_kind_id);
        let metadata = ["range", "nonnull", "align", "nofpclass"].map(|name| module.metadata_kind(name));
        Self { range, non_null, no_class, metadata }
    }
}

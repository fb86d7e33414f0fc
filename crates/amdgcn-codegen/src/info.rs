//! What stays known of a function, apart from its code, once the shader IR is gone.

use amdgcn_ir::{Attributes, CallingConvention, Function, Linkage};
use serde::{Deserialize, Serialize};

use crate::abi::Abi;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionInfo {
    pub name: String,
    pub linkage: Linkage,
    pub convention: CallingConvention,
    pub attributes: Attributes,
    pub abi: Abi,
    /// Whether the vector unit does a load that a driver may expect of the scalar one.
    #[serde(default)]
    pub has_vectorized_scalar_load: bool,
}

impl FunctionInfo {
    /// Whether a driver may put another shader part in front, which then runs on into this one.
    pub fn may_follow_a_part(&self) -> bool {
        use CallingConvention::*;
        matches!(self.convention, Pixel | Vertex | Geometry | Hull | Export | Local)
    }

    /// The name in the object.
    pub fn symbol(&self) -> &str {
        symbol_name(&self.name)
    }

    pub fn new(function: &Function, abi: Abi) -> Self {
        Self {
            name: function.name.clone(),
            linkage: function.linkage,
            convention: function.convention,
            attributes: function.attributes.clone(),
            abi,
            has_vectorized_scalar_load: false,
        }
    }
}

impl Default for FunctionInfo {
    fn default() -> Self {
        Self::new(&Function::new("main", CallingConvention::Compute), Abi::default())
    }
}

/// LLVM takes a leading `\01` to mean that the rest is the symbol, with no mangling.
pub fn symbol_name(name: &str) -> &str {
    name.strip_prefix('\u{1}').unwrap_or(name)
}

//! What stays known of a function, apart from its code, once the shader IR is gone.

use amdgcn_ir::{Attributes, CallingConvention, Function, Linkage};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionInfo {
    pub name: String,
    pub linkage: Linkage,
    pub convention: CallingConvention,
    pub attributes: Attributes,
}

impl FunctionInfo {
    /// Whether a driver may put another shader part in front, which then runs on into this one.
    pub fn may_follow_a_part(&self) -> bool {
        use CallingConvention::*;
        matches!(self.convention, Pixel | Vertex | Geometry | Hull | Export | Local)
    }

    pub fn of(function: &Function) -> Self {
        Self {
            name: function.name.clone(),
            linkage: function.linkage,
            convention: function.convention,
            attributes: function.attributes.clone(),
        }
    }
}

impl Default for FunctionInfo {
    fn default() -> Self {
        Self::of(&Function::new("main", CallingConvention::Compute))
    }
}

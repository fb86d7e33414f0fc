//! What the walk finds in a module.

use amdgcn_image::{ImageDesc, ImageWarning, Intrinsic};
use amdgcn_ir::{Attributes, Location};

use crate::Error;

/// What [`walk`](crate::walk()) found in a module.
#[derive(Clone, Debug, Default)]
pub struct Walked {
    /// The functions that have no errors, as shader IR.
    pub module: amdgcn_ir::Module,
    /// The shaders and kernels in source order; if there are none, the callable functions, which are refused.
    pub functions: Vec<WalkedFunction>,
    /// What keeps the module from being compiled, apart from its functions.
    pub unsupported: Vec<Error>,
    /// The names that were ignored, though they look meant for this target, and the callees' odd image calls.
    pub warnings: Vec<Error>,
}

/// What is known of a function, whether or not it can be compiled.
#[derive(Clone, Debug)]
pub struct WalkedFunction {
    /// Its name.
    pub name: String,
    /// Its attributes.
    pub attributes: Attributes,
    /// Its position in [`Walked::module`]; `None` if it has errors.
    pub index: Option<usize>,
    /// Its well-formed image calls, in source order. No chip has been asked whether it can run them.
    pub calls: Vec<ImageCall>,
    /// Its malformed image calls, in source order.
    pub errors: Vec<Error>,
    /// Whatever else keeps it from being compiled, in source order and each cause once.
    pub unsupported: Vec<Error>,
}

/// A call of an image intrinsic, as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageCall {
    /// The callee.
    pub intrinsic: Intrinsic,
    /// The operation.
    pub desc: ImageDesc,
    /// The call's position in its function, which the [`Op::Image`](amdgcn_ir::Op::Image) carries too.
    pub location: Location,
    /// Whether any instruction uses its result.
    pub is_used: bool,
    /// What was odd about it.
    pub warning: Option<ImageWarning>,
}

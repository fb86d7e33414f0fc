//! The state of the walk through a function. Its methods are spread over the files of this module, by subject.

use amdgcn_ir::{Builder, Flags, Value};
use rustc_hash::FxHashMap;

use super::shared::Shared;
use super::split_value::SplitValue;
use super::walked::ImageCall;
use crate::Error;
use crate::body::Body;
use crate::ffi::Val;

/// The state of the walk through one function.
pub(super) struct Walker<'w, 'm> {
    pub shared: &'w mut Shared<'m>,
    pub source: &'m Body<'m>,
    pub build: Builder<'w>,
    /// `None` until it is translated, and if that failed.
    pub locals: Vec<Option<SplitValue>>,
    pub constants: FxHashMap<Val<'m>, SplitValue>,
    /// The scalars that every [`SplitValue`] points into.
    pub parts: Vec<Value>,
    /// What the function's attributes allow all its floating-point operations.
    pub float_flags: Flags,
    pub constant_depth: u32,
    pub constant_expressions: u32,
    pub calls: Vec<ImageCall>,
    pub errors: Vec<Error>,
    pub unsupported: Vec<Error>,
}

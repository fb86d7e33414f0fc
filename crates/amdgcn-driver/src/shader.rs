//! One function of the input, with what a report says of it.

use amdgcn_ir::{Attributes, CallRecord, Function, TextureRecord};
use amdgcn_isa::Target;

use crate::{Diagnostic, Request, image_error};

/// One function of a [`Unit`](crate::Unit).
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub remarks: Remarks,
    /// `None` if it has errors or refusals.
    pub body: Option<Function>,
}

/// What a report knows of a function, with or without its code.
#[derive(Clone, Debug)]
pub(crate) struct Remarks {
    pub name: String,
    pub target: Target,
    /// Sorted by location. The partner of a note is a place in this list.
    pub calls: Vec<CallRecord>,
    /// Empty until the function has been compiled.
    pub textures: Vec<TextureRecord>,
    /// What keeps the function from being compiled, though its image calls are sound.
    pub refusals: Vec<Diagnostic>,
}

impl Remarks {
    pub fn of(function: &Function, target: Target) -> Self {
        Self {
            name: function.name.clone(),
            target,
            calls: CallRecord::all_of(function),
            textures: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// An error for each call that the chip cannot run.
    pub fn illegal_calls(&self) -> impl Iterator<Item = Diagnostic> {
        self.calls.iter().filter_map(|call| {
            let cause = call.record.written.validate(self.target).err()?;
            Some(image_error(&cause).at(call.location).within(&self.name))
        })
    }
}

impl Shader {
    /// Refuses the function if one of its own target features is refused.
    pub fn screened(mut self, request: &Request, attributes: &Attributes) -> Self {
        for refusal in request.refusals(attributes, self.remarks.target.chip()) {
            self.remarks.refusals.push(refusal.within(&self.remarks.name));
            self.body = None;
        }
        self
    }
}

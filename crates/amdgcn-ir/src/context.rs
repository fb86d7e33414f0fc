//! What every pass gets beside the function that it works on.

use amdgcn_image::ImageDesc;
use amdgcn_image::rewrite::Record;
use amdgcn_isa::Target;

use crate::{Location, Module, Options};

/// The surroundings of one function's compilation. Passes hand nothing to each other through it: what a
/// later pass needs is part of the IR, so that it can be printed and read back.
#[derive(Debug)]
pub struct Context<'m> {
    /// The module, without its functions.
    pub module: &'m Module,
    /// What the code is for.
    pub target: Target,
    /// How to compile.
    pub options: Options,
    /// The function's image calls, for the report. They are sorted by location.
    pub calls: Vec<CallRecord>,
}

impl Context<'_> {
    /// The place in [`Context::calls`] of the image call that the instruction at `location` came from.
    pub fn call_at(&self, location: Location) -> Option<usize> {
        self.calls.binary_search_by_key(&location, |call| call.location).ok()
    }
}

/// One image call of the source, and what has become of it.
#[derive(Clone, Debug)]
pub struct CallRecord {
    /// That of its instruction.
    pub location: Location,
    /// The location as the user knows it.
    pub tag: u32,
    /// Its line in the source text.
    pub line: Option<u32>,
    /// Whether the source uses a result.
    pub is_used: bool,
    /// The rewrites. The partner of a note is a place in [`Context::calls`].
    pub record: Record,
}

impl CallRecord {
    /// A call that no pass has seen yet.
    pub fn new(location: Location, desc: ImageDesc, is_used: bool) -> Self {
        Self { location, tag: location.0, line: None, is_used, record: Record::unchanged(desc) }
    }
}

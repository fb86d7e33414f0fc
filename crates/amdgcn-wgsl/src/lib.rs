//! An example of embedding `amdgcn-lower`: WGSL fragment and compute shaders, through naga and the builder.
//!
//! It uses only the public API, and links no LLVM.
//!
//! # Binding layout
//!
//! - The user data is one 64-bit address for each group, from 0 to the highest that the module names.
//! - The descriptor of `@binding(n)` is at byte `32 * n` from its group's address: 8 dwords for a texture,
//!   4 for a sampler or a buffer.
//! - The input `@location(n)` is attribute `n`, and the output `@location(n)` is colour target `n`.

mod entry;
mod expression;
mod math;
mod place;
mod statement;
mod texture;
mod tree;

use amdgcn_lower::Target;
use amdgcn_lower::shader::{Builder, Shader, Value, Variable};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Arena, Expression, GlobalVariable, Handle, Module};

use self::place::Place;
use self::statement::Exits;
use self::tree::{Data, Tree};

/// A message for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Builds a shader for each entry point. Locations in errors and reports are lines of the source.
pub fn translate(source: &str, target: &Target) -> Result<Vec<Shader>> {
    let module = naga::front::wgsl::parse_str(source).map_err(|cause| cause.emit_to_string(source))?;
    let mut validator =
        Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::LINEAR_INTERPOLATION);
    validator.validate(&module).map_err(|cause| cause.emit_to_string(source))?;
    let line_starts: Vec<_> = source.match_indices('\n').map(|(at, _)| at + 1).collect();
    module.entry_points.iter().map(|entry| entry::translate(&module, entry, &line_starts, target)).collect()
}

/// The state of one entry point's translation.
struct Translator<'m> {
    module: &'m Module,
    b: Builder,
    /// The address of each group's descriptors.
    groups: Vec<Value>,
    /// For each global, its variables if it is `var<private>`.
    privates: Vec<Option<Tree<Variable>>>,
    /// Where each line but the first starts.
    line_starts: &'m [usize],
    line: u32,
}

/// One call of a function. Every call is inlined.
struct Frame<'m> {
    expressions: &'m Arena<Expression>,
    /// What each expression gave when it was emitted.
    items: Vec<Option<Item>>,
    arguments: Vec<Item>,
    locals: Vec<Tree<Variable>>,
    exits: Exits,
}

/// What an expression gives.
#[derive(Clone)]
enum Item {
    Data(Data),
    Pointer(Place),
    /// A texture or a sampler.
    Resource(Handle<GlobalVariable>),
}

impl<'m> Frame<'m> {
    fn new(expressions: &'m Arena<Expression>, arguments: Vec<Item>) -> Self {
        Self {
            expressions,
            items: vec![None; expressions.len()],
            arguments,
            locals: Vec::new(),
            exits: Exits::default(),
        }
    }
}

impl Translator<'_> {
    fn locate(&mut self, span: naga::Span) {
        if let Some(range) = span.to_range() {
            self.line = 1 + self.line_starts.partition_point(|&start| start <= range.start) as u32;
            self.b.set_location(self.line);
        }
    }
}

fn unsupported<T>(what: impl std::fmt::Debug) -> Result<T> {
    let text = format!("{what:?}");
    Err(format!("this example does not support {}", text.split([' ', '(']).next().unwrap_or(&text)))
}

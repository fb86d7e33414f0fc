//! A pass as data: its name, whether it may be skipped, and its function.

use amdgcn_codegen::machine::Program;
use amdgcn_codegen::mir;
use amdgcn_codegen::object::Code;
use amdgcn_ir::{self as ir, Context, Error};

/// The passes by the IR that they work on, so that the types rule out a wrong order.
pub(super) struct Pipeline {
    pub shader: &'static [Pass<Edit<ir::Function>>],
    pub select: Pass<Lowering<ir::Function, mir::Function>>,
    pub machine: &'static [Pass<Edit<mir::Function>>],
    pub allocation: &'static [Pass<Edit<mir::Function>>],
    pub lower: Pass<Lowering<mir::Function, Program>>,
    pub physical: &'static [Pass<Edit<Program>>],
    pub encode: Pass<Lowering<Program, Code>>,
}

/// Changes an IR in place.
pub(super) type Edit<Ir> = fn(&mut Ir, &mut Context<'_>) -> Result<(), Error>;
/// Turns one IR into the next.
pub(super) type Lowering<From, To> = fn(From, &mut Context<'_>) -> Result<To, Error>;

pub(super) struct Pass<F> {
    pub name: &'static str,
    /// The code is right without it.
    pub is_optional: bool,
    /// `tracing` needs a call site for each name.
    pub span: fn() -> tracing::Span,
    pub run: F,
}

/// Lets a pass that cannot fail return `()`.
pub(super) trait Outcome<T> {
    fn into_result(self) -> Result<T, Error>;
}

impl Outcome<()> for () {
    fn into_result(self) -> Result<(), Error> {
        Ok(())
    }
}

impl<T> Outcome<T> for Result<T, Error> {
    fn into_result(self) -> Self {
        self
    }
}

macro_rules! pass {
    (optional $($rest:tt)*) => { pass!(true, $($rest)*) };
    (required $($rest:tt)*) => { pass!(false, $($rest)*) };
    ($is_optional:literal, $name:literal, $run:path) => {
        $crate::pipeline::pass::Pass {
            name: $name,
            is_optional: $is_optional,
            span: || tracing::debug_span!($name),
            run: |ir, cx| $crate::pipeline::pass::Outcome::into_result($run(ir, cx)),
        }
    };
}
pub(super) use pass;

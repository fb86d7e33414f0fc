//! The builder's state, its checks, and its start and end.

use std::sync::atomic::{AtomicU32, Ordering};

use amdgcn_driver::{Diagnostic, Error, Unit, error, only_warnings};
use amdgcn_ir::{self as ir, Flags, Location, Op, Terminator};

use super::finished::Locations;
use super::{Output, Shader, Stage, Type, Value};
use crate::Target;

/// Builds one shader. See the [module](super) for an example.
///
/// A step that is wrong, such as a sum of two types, gives a stand-in value and is reported by [`Self::finish`].
#[derive(Debug)]
pub struct Builder {
    /// Tells its values from those of other builders.
    pub(super) id: u32,
    pub(super) stage: Stage,
    pub(super) target: Target,
    pub(super) function: ir::Function,
    /// Gets the next instruction.
    pub(super) block: ir::Block,
    pub(super) variables: ir::SsaUpdater,
    locations: Locations,
    errors: Vec<Diagnostic>,
}

impl Builder {
    /// Starts a shader with this symbol name, in its first block.
    pub fn new(name: &str, stage: Stage, target: &Target) -> Self {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        let mut builder = Self {
            id: BUILDERS.fetch_add(1, Ordering::Relaxed),
            stage,
            target: target.clone(),
            function: ir::Function::new(name, ir::CallingConvention::Pixel),
            block: ir::Function::ENTRY,
            variables: ir::SsaUpdater::default(),
            locations: Locations(vec![0]),
            errors: Vec::new(),
        };
        if name.is_empty() || name.contains('\0') {
            builder.refuse("a symbol's name cannot be empty or hold a NUL", "choose another name");
        }
        builder.function.attributes.float_mode.denormals_f32 = ir::DenormalMode::FLUSH;
        builder.start_stage();
        builder
    }

    /// Gives the following steps a number of your choice, such as a source line. Errors and the report have it.
    pub fn set_location(&mut self, location: u32) {
        self.locations.0.push(location);
    }

    /// Ends the current block, and with it the shader. A compute shader has no outputs.
    ///
    /// Every other block that can be reached must have ended in a jump or a branch.
    pub fn finish(mut self, outputs: &[Output]) -> Result<Shader, Error> {
        self.write_outputs(outputs);
        self.terminate(Terminator::Return(Vec::new()));
        self.check_blocks_end();
        self.check_user_data();
        let mut replacements = ir::Replacements::default();
        self.variables.finish(&mut self.function, &mut replacements);
        replacements.apply(&mut self.function);
        self.function.sort_blocks();
        if let (true, Err(fault)) = (self.errors.is_empty(), ir::verify(&self.function)) {
            let mut fault_at = self.diagnostic(fault.cause, "carry a value between blocks in a variable");
            fault_at.location = fault.location.map(|location| location.0);
            self.errors.push(fault_at);
        }
        only_warnings(self.errors).map_err(|cause| self.locations.explain(cause))?;
        let module =
            ir::Module { triple: self.target.request.triple.unwrap_or_default(), ..Default::default() };
        Ok(Shader {
            unit: Unit::of_function(module, self.function, self.target.machine),
            locations: self.locations,
        })
    }

    /// The constant with the low bits of `bits`.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let id = self.function.constant(ty.ir(), bits);
        self.wrap(id, ty)
    }

    /// A `U32` constant.
    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Type::U32, value.into())
    }

    /// An `F32` constant.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(Type::F32, value.to_bits().into())
    }

    pub(super) fn wrap(&self, id: ir::Value, ty: Type) -> Value {
        Value { owner: self.id, id, ty }
    }

    fn location(&self) -> Location {
        Location(self.locations.0.len() as u32 - 1)
    }

    /// Gives the next instruction a location that no earlier one has.
    pub(super) fn renew_location(&mut self) {
        self.set_location(self.locations.tag(self.location().0));
    }

    /// Appends an instruction, and gives its results.
    pub(super) fn inst(&mut self, op: Op, operands: &[ir::Value], results: &[ir::Type]) -> ir::Values {
        self.check_block_is_open();
        let is_float = results.first().is_some_and(|ty| ty.is_float());
        let flags =
            if is_float { Flags::CONTRACT | Flags::APPROXIMATE | Flags::RECIPROCAL } else { Flags::empty() };
        let inst = self.function.create_inst(op, operands, results, flags, self.location());
        self.function.append(self.block, inst);
        self.function.results(inst)
    }

    /// Appends an instruction with one result.
    pub(super) fn emit(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        let operands: Vec<_> = operands.iter().map(|&operand| self.own(operand)).collect();
        let id = self.inst(op, &operands, &[ty.ir()]).at(0);
        self.wrap(id, ty)
    }

    /// The IR's value, or a stand-in for one of another builder.
    pub(super) fn own(&mut self, value: Value) -> ir::Value {
        if self.owns(value.owner, "value") { value.id } else { self.function.undef(value.ty.ir()) }
    }

    pub(super) fn owns(&mut self, owner: u32, what: &str) -> bool {
        if owner != self.id {
            self.refuse(format!("the {what} belongs to another builder"), "make it with this one");
        }
        owner == self.id
    }

    /// As [`Self::own`], for a value that must have the type `ty`. `role` names it in the error.
    pub(super) fn expect(&mut self, value: Value, ty: Type, role: &str) -> ir::Value {
        if value.ty == ty {
            self.own(value)
        } else {
            self.mistyped(role, value.ty, &format!("{ty:?}"), ty).id
        }
    }

    /// As [`Self::expect`], for a value of any type that is as wide as `ty`.
    pub(super) fn expect_width(&mut self, value: Value, ty: Type, role: &str) -> ir::Value {
        let expected = || format!("{} bits wide", ty.bits());
        if value.ty.bits() == ty.bits() {
            self.own(value)
        } else {
            self.mistyped(role, value.ty, &expected(), ty).id
        }
    }

    /// Notes the error, and gives a stand-in of the type `stand_in`.
    pub(super) fn mistyped(&mut self, role: &str, found: Type, expected: &str, stand_in: Type) -> Value {
        self.refuse(format!("{role} must be {expected}, not {found:?}"), "convert it, or cast its bits");
        self.constant(stand_in, 0)
    }

    pub(super) fn refuse(&mut self, cause: impl ToString, help: &str) {
        self.report(error(cause, help));
    }

    pub(super) fn report(&mut self, cause: Diagnostic) {
        let placed = self.diagnostic(cause.message, &cause.help.unwrap_or_default());
        if self.errors.last() != Some(&placed) {
            self.errors.push(placed);
        }
    }

    fn diagnostic(&self, cause: String, help: &str) -> Diagnostic {
        let mut diagnostic = error(cause, help);
        (diagnostic.function, diagnostic.location) =
            (Some(self.function.name.clone()), Some(self.location().0));
        diagnostic
    }
}

//! The builder's state, and the checks that all its steps share.
//!
//! A public step calls [`Builder::begin`], checks its operands, and then builds through [`Builder::raw`]. It calls no
//! other public step in between, so an error always names the step that the user took.

use std::sync::atomic::{AtomicU32, Ordering};

use amdgcn_driver::{Diagnostic, error};
use amdgcn_ir::{self as ir, Location, Op, Terminator, ValueDef};

use super::bounds::Bounds;
use super::locations::{Locations, Tag};
use super::stage::Stage;
use super::types::{Type, Value};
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
    /// Holds the arrays in LDS.
    pub(super) module: ir::Module,
    /// What the shader reads and writes, for the launch data.
    pub(super) interface: ir::Interface,
    /// Gets the next instruction.
    pub(super) block: ir::Block,
    /// Of a primitive shader: where the lanes without a vertex wait for the others.
    pub(super) exit: Option<ir::Block>,
    pub(super) variables: ir::SsaUpdater,
    pub(super) bounds: Bounds,
    /// The SGPRs of the user data so far.
    pub(super) user_dwords: u32,
    /// The bytes of all arrays in LDS, and of all private ones.
    pub(super) lds_bytes: u64,
    pub(super) private_bytes: u64,
    /// Whether these are sound shows only when all blocks have ended.
    pub(super) far_uses: Vec<FarUse>,
    pub(super) locations: Locations,
    pub(super) errors: Vec<Diagnostic>,
}

/// A use of a value outside the block that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FarUse {
    pub(super) made_in: ir::Block,
    pub(super) used_in: ir::Block,
    pub(super) location: Location,
}

impl Builder {
    /// A builder that has taken no step, and knows nothing yet of its stage's conventions.
    pub(super) fn empty(function: ir::Function, stage: Stage, target: Target) -> Self {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        Self {
            id: BUILDERS.fetch_add(1, Ordering::Relaxed),
            module: ir::Module {
                triple: target.request.triple.clone().unwrap_or_default(),
                ..Default::default()
            },
            stage,
            target,
            function,
            interface: ir::Interface::default(),
            block: ir::Function::ENTRY,
            exit: None,
            variables: ir::SsaUpdater::default(),
            bounds: Bounds::new(stage.workgroup_size().unwrap_or_default()),
            user_dwords: 0,
            lds_bytes: 0,
            private_bytes: 0,
            far_uses: Vec::new(),
            locations: Locations::default(),
            errors: Vec::new(),
        }
    }

    /// Gives the following steps a number of your choice. Errors and the report have it.
    pub fn set_location(&mut self, location: u32) {
        self.locations.next = Tag { number: location, is_line: false };
    }

    /// As [`Self::set_location`], for a line of a source text, from 1. Errors and the report then call it that.
    pub fn set_line(&mut self, line: u32) {
        self.locations.next = Tag { number: line, is_line: true };
    }

    /// Starts the step of this name.
    pub(super) fn begin(&mut self, step: &'static str) {
        self.locations.push(step);
    }

    /// A cursor for instructions that need no more checks.
    pub(super) fn raw(&mut self) -> ir::Builder<'_> {
        self.check_block_is_open();
        ir::Builder { location: self.locations.current(), ..ir::Builder::new(&mut self.function, self.block) }
    }

    /// Appends an instruction, and gives its results.
    pub(super) fn inst(&mut self, op: Op, operands: &[ir::Value], results: &[ir::Type]) -> ir::Values {
        self.raw().values(op, operands, results)
    }

    /// Appends an instruction with one result.
    pub(super) fn emit(&mut self, op: Op, operands: &[ir::Value], ty: Type) -> Value {
        self.build(ty, |b| b.value(op, operands, ty.ir()))
    }

    /// Appends the instructions that compute a value of type `ty`.
    pub(super) fn build(&mut self, ty: Type, code: impl FnOnce(&mut ir::Builder<'_>) -> ir::Value) -> Value {
        let id = code(&mut self.raw());
        self.wrap(id, ty)
    }

    pub(super) fn wrap(&self, id: ir::Value, ty: Type) -> Value {
        let is_computed = matches!(self.function.def(id), ValueDef::Inst(_));
        Value { owner: self.id, id, ty, block: if is_computed { self.block } else { ir::Function::ENTRY } }
    }

    /// What a wrong step gives.
    pub(super) fn stand_in(&mut self, ty: Type) -> Value {
        let id = self.function.constant(ty.ir(), 0);
        self.wrap(id, ty)
    }

    /// The IR's value, or a stand-in for one of another builder.
    pub(super) fn own(&mut self, value: Value) -> ir::Value {
        if !self.owns(value.owner, "value") {
            return self.stand_in(value.ty).id;
        }
        let far = FarUse { made_in: value.block, used_in: self.block, location: self.locations.current() };
        if ![ir::Function::ENTRY, self.block].contains(&value.block) && self.far_uses.last() != Some(&far) {
            self.far_uses.push(far);
        }
        value.id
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
        if value.ty.bits() == ty.bits() {
            self.own(value)
        } else {
            self.mistyped(role, value.ty, &format!("{} bits wide", ty.bits()), ty).id
        }
    }

    /// The dwords of a descriptor.
    pub(super) fn dwords(&mut self, descriptor: &[Value]) -> Vec<ir::Value> {
        descriptor.iter().map(|&dword| self.expect(dword, Type::U32, "a descriptor's dword")).collect()
    }

    pub(super) fn check_block_is_open(&mut self) -> bool {
        let is_open = *self.function.terminator(self.block) == Terminator::Unreachable;
        if !is_open {
            self.refuse("the current block has ended", "switch to another block after a jump or a branch");
        }
        is_open
    }

    /// Notes the error, and gives a stand-in of the type `stand_in`.
    pub(super) fn mistyped(&mut self, role: &str, found: Type, expected: &str, stand_in: Type) -> Value {
        self.refuse(format!("{role} must be {expected}, not {found:?}"), "convert it, or cast its bits");
        self.stand_in(stand_in)
    }

    /// Notes that an operation does not exist for a type, and gives a stand-in of that type.
    pub(super) fn undefined_for(&mut self, op: impl std::fmt::Debug, ty: Type) -> Value {
        self.refuse(format!("{op:?} does not take {ty:?}"), "convert the operands");
        self.stand_in(ty)
    }

    /// Notes that the stage has no such thing.
    pub(super) fn lacks(&mut self, what: impl std::fmt::Display, help: &str) {
        self.refuse(format!("{} has no {what}", self.stage.noun()), help);
    }

    pub(super) fn refuse(&mut self, cause: impl ToString, help: &str) {
        self.report(error(cause, help));
    }

    pub(super) fn report(&mut self, cause: Diagnostic) {
        self.report_at(self.locations.current(), cause);
    }

    pub(super) fn report_at(&mut self, location: Location, mut cause: Diagnostic) {
        (cause.function, cause.location) = (Some(self.function.name.clone()), Some(location.0));
        self.errors.push(cause);
    }
}

//! Carries out one instruction on the registers and what lies outside the wave.

mod control;
mod counters;
mod cross_lane;
mod graphics;
mod image;
mod indexing;
mod memory;
mod results;
mod scalar;
mod vector;

use amdgcn_isa::{Mods, Unit};

use super::bits::Bits;
use super::operation::Operation;
use super::outside::Outside;
use super::program::{Arithmetic, Step};
use super::semantics::Args;
use super::{Cause, Wave};
use crate::math::{Float, Format, lanes};

/// Where the wave goes on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Flow {
    Next,
    /// To the next instruction, once the workgroup's other waves have come.
    Barrier,
    /// To a byte offset in the function.
    Jump(i64),
    End,
}

impl Wave {
    /// The instruction with the registers that it really uses, where those depend on the wave's state.
    #[inline]
    pub(super) fn resolve(&mut self, step: &Step, outside: &Outside) -> Result<Option<Box<Step>>, Cause> {
        let inst = match step.inst.mods {
            _ if step.arithmetic.is_some() && !self.mode.indexes_vgprs => return Ok(None),
            Mods::Image(mods) => self.resolve_image(&step.inst, mods, outside)?,
            Mods::Flat(_) if !self.launch.own_code && self.launch.checks_timing => {
                self.resolve_flat(&step.inst)
            }
            _ => self.resolve_indexing(&step.inst)?,
        };
        Ok(inst.map(|inst| Box::new(Step::new(inst, step.offset, step.size, self.target))))
    }

    pub(super) fn execute(&mut self, step: &Step, outside: &mut Outside) -> Result<Flow, Cause> {
        let inst = &step.inst;
        match (&step.arithmetic, step.footprint.unit) {
            (Some(Arithmetic::Scalar(operation)), _) => self.scalar_alu(inst, operation)?,
            (Some(Arithmetic::Vector(operation)), _) => self.vector_alu(operation)?,
            (Some(Arithmetic::Pair(halves)), _) => self.vector_alu(halves.as_ref().map_err(Cause::clone)?)?,
            (None, Unit::Salu | Unit::Control) => return self.control(step),
            (None, Unit::Valu) if inst.op.info().format == amdgcn_isa::Format::Valu => {
                self.move_between_lanes(inst)?
            }
            (None, Unit::Valu) => self.interpolate(inst, outside)?,
            (None, Unit::LdsDir) => self.load_parameter(inst, outside)?,
            (None, Unit::Export) => self.export(inst, outside)?,
            (None, Unit::Smem) => self.scalar_memory(inst, outside)?,
            (None, Unit::Lds) => self.lds(inst, outside)?,
            (None, Unit::Vmem) => match inst.mods {
                Mods::Image(mods) => self.image(inst, mods, outside)?,
                _ => self.vector_memory(inst, outside)?,
            },
        }
        if step.footprint.writes_exec() {
            let exec = self.settle_mask("exec", self.registers.scalar(self.target.exec()))?;
            self.registers.write_scalar(self.target.exec(), Bits::known(exec));
        }
        Ok(Flow::Next)
    }

    /// A format under the current modes.
    fn float(&self, format: Format) -> Float {
        self.mode.float.float(format, self.target)
    }

    fn require_modelled_rounding(&self, format: Format) -> Result<(), Cause> {
        if self.mode.float.is_modelled(format) {
            Ok(())
        } else {
            Err(Cause::Unsupported("this rounding mode"))
        }
    }

    #[inline]
    fn args(&self, operation: &Operation) -> Result<Args, Cause> {
        operation.rounded.map_or(Ok(()), |format| self.require_modelled_rounding(format))?;
        Ok(operation.args(self.mode.float, self.target))
    }

    /// Faults unless the source, too, made such a use of an undefined value.
    fn require_known(&self, is_known: bool, what: &'static str, lane: Option<usize>) -> Result<(), Cause> {
        if is_known || self.launch.undefined_uses { Ok(()) } else { Err(Cause::Undefined { what, lane }) }
    }

    /// A lane mask that steers the wave. Helper lanes may go either way.
    fn settle_mask(&self, what: &'static str, mask: Bits) -> Result<u64, Cause> {
        let lane = lanes(mask.unknown & !self.launch.killed).next();
        self.require_known(lane.is_none(), what, lane).map(|()| mask.value)
    }

    fn is_helper(&self, lane: usize) -> bool {
        self.launch.helpers >> lane & 1 == 1
    }

    fn is_killed(&self, lane: usize) -> bool {
        self.launch.killed >> lane & 1 == 1
    }

    /// Checks that a lane may write to memory that others see.
    fn check_write(&self, lane: usize, address_is_known: bool) -> Result<(), Cause> {
        if self.is_helper(lane) {
            return Err(Cause::HelperWrite { lane });
        }
        self.require_known(address_is_known, "the address of a store", Some(lane))
    }
}

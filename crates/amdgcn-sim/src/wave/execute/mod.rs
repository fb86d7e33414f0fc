//! Carries out one instruction on the registers and the world.

mod control;
mod counters;
mod cross_lane;
mod graphics;
mod image;
mod indexing;
mod memory;
mod mode;
mod pairs;
mod results;
mod scalar;
mod vector;

use amdgcn_isa::{Format, Mods, Opcode, Unit};

use super::bits::Bits;
use super::program::Step;
use super::{Cause, Wave};
use crate::math::lanes;
use crate::world::World;

/// Where the wave goes on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Flow {
    Next,
    /// To a byte offset in the function.
    Jump(i64),
    End,
}

impl Wave {
    /// The instruction with the registers that it really uses, where those depend on the wave's state.
    pub(super) fn resolve(&mut self, step: &Step, world: &World) -> Result<Option<Box<Step>>, Cause> {
        let inst = match step.inst.mods {
            Mods::Image(mods) => self.resolve_image(&step.inst, mods, world),
            Mods::Flat(_) if !self.launch.own_code => self.resolve_flat(&step.inst),
            _ => self.resolve_indexing(&step.inst)?,
        };
        Ok(inst.map(|inst| Box::new(Step::new(inst, step.offset, step.size, self.target))))
    }

    pub(super) fn execute(&mut self, step: &Step, world: &mut World) -> Result<Flow, Cause> {
        let inst = &step.inst;
        match (step.footprint.unit, step.semantics) {
            (Unit::Salu, Some(semantics)) => self.scalar_alu(inst, semantics)?,
            (Unit::Salu | Unit::Control, _) => return self.control(step),
            (Unit::Valu, Some(semantics)) => self.vector_alu(inst, semantics)?,
            (Unit::Valu, None) if inst.op == Opcode::VDual => {
                self.both(&inst.split_dual().ok_or_else(|| Cause::Unknown(inst.op.name(self.target)))?)?;
            }
            (Unit::Valu, None) if let Some(op) = pairs::single_form(inst.op) => {
                self.both(&[pairs::half_of(inst, op, 0)?, pairs::half_of(inst, op, 1)?])?;
            }
            (Unit::Valu, None) if inst.op.info().format == Format::Valu => self.move_between_lanes(inst)?,
            (Unit::Valu, None) => self.interpolate(inst, world)?,
            (Unit::LdsDir, _) => self.load_parameter(inst, world)?,
            (Unit::Export, _) => self.export(inst, world),
            (Unit::Smem, _) => self.scalar_memory(inst, world)?,
            (Unit::Lds, _) => self.lds(inst, world)?,
            (Unit::Vmem, _) => match inst.mods {
                Mods::Image(mods) => self.image(inst, mods, world)?,
                _ => self.vector_memory(inst, world)?,
            },
        }
        if step.footprint.writes_exec() {
            let exec = self.settle_mask("exec", self.registers.scalar(self.target.exec()))?;
            self.registers.write_scalar(self.target.exec(), Bits::known(exec));
        }
        Ok(Flow::Next)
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

//! The values that the hardware gives, and the operations on the wave as a whole.

use amdgcn_ir::{Inst, SystemValue, WaveOp};
use amdgcn_isa::Generation;

use super::datum::Datum;
use super::interpreter::Interpreter;
use super::outcome::{Outcome, Undefined};
use super::{kernel, signals};
use crate::math::whole_quads;
use crate::world::{Address, PRIVATE_APERTURE, SCRATCH_BASE, SCRATCH_DESCRIPTOR, SHARED_APERTURE};

impl Interpreter<'_> {
    /// Helper lanes alone oblige the machine code to nothing.
    fn note_signal(&mut self, inst: Inst) {
        if self.live() != 0 {
            let m0 = self.function.operands(inst).first().and_then(|&m0| self.first(inst, m0).known());
            let (op, generation) = (self.function.op(inst), self.plan.target.generation());
            signals::note(&mut self.world.signals, op, m0.map(|m0| m0 as u32), generation);
            self.world.memory.epoch = self.world.signals.clock_readings;
        }
    }

    pub(super) fn system_value(&mut self, inst: Inst, value: SystemValue) {
        self.note_signal(inst);
        let kernel = self.function.attributes.kernel.as_deref();
        if let Some(dispatch) = self.launch
            && let Some(first) = kernel::system_value(kernel, &dispatch, value, 0)
        {
            if let Some(trace) = &mut self.trace {
                trace.note_system_value(self.inputs.of_system_value(value));
            }
            let own =
                |lane| Datum::exact(kernel::system_value(kernel, &dispatch, value, lane).unwrap_or(first));
            return match value {
                SystemValue::WorkitemId(_) => self.define(inst, |_, lane| own(lane)),
                _ => self.define_uniform(inst, Datum::exact(first)),
            };
        }
        let datum = match value {
            SystemValue::Live | SystemValue::InitiallyLive => {
                let Outcome { live, started, .. } = self.outcome;
                // LLVM lets `ps.live` drift past a demotion.
                let undef = if value == SystemValue::Live { 0 } else { started & !live };
                return self.define(inst, |_, lane| Datum::partly(live >> lane & 1, undef >> lane & 1));
            }
            SystemValue::WorkgroupId(axis) if self.plan.target.generation() >= Generation::Gfx12 => {
                self.world.workgroup_id(axis).into()
            }
            SystemValue::ImplicitBuffer => {
                let bytes = SCRATCH_DESCRIPTOR.map(u32::to_le_bytes);
                self.world.memory.preload(Address::global(SCRATCH_BASE), bytes.as_flattened());
                Datum::exact(SCRATCH_BASE)
            }
            SystemValue::WaveId => self.world.wave_id().into(),
            SystemValue::WaveSize => Datum::exact(self.lane_count as u64),
            SystemValue::LdsAperture => SHARED_APERTURE.into(),
            SystemValue::PrivateAperture => PRIVATE_APERTURE.into(),
            _ => Datum::any(value.ty()),
        };
        self.define_uniform(inst, datum);
    }

    pub(super) fn wave_op(&mut self, inst: Inst, op: WaveOp) {
        self.note_signal(inst);
        match op {
            WaveOp::Kill | WaveOp::Demote => {
                let holds = self.decide(self.function.operands(inst)[0]);
                let ended = self.active & !holds;
                self.outcome.live &= !ended;
                let stays = op == WaveOp::Demote && self.plan.uses_quads;
                self.retire(if stays { 0 } else { ended } | self.running & !whole_quads(self.outcome.live));
            }
            WaveOp::End => self.running &= !std::mem::take(&mut self.active),
            WaveOp::SendMessageHalt(_) | WaveOp::Trap => self.spoil(self.active, Undefined::Halt, Some(inst)),
            WaveOp::Barrier | WaveOp::BarrierSignal(_) | WaveOp::BarrierWait(_) => self.barrier(op),
            WaveOp::SchedulingBarrier => {
                self.races.iter_mut().for_each(|races| races.barrier(self.outcome.steps));
            }
            _ => {}
        }
    }
}

//! Runs one instruction that is not [`Pure`](super::pure::Pure), or hands it to the module of its kind.

use amdgcn_ir::{ApIntOp, Inst, Op};

use super::ap_int::ApInt;
use super::datum::Datum;
use super::integer;
use super::interpreter::Interpreter;
use crate::math::lanes;

impl Interpreter<'_> {
    pub(super) fn execute(&mut self, inst: Inst) {
        self.world.memory.origin = inst.index() as u32;
        match self.function.op(inst) {
            Op::ApInt { op, bits } => self.ap_int(inst, op, bits.into()),
            Op::GlobalAddress(id) => self.define_uniform(inst, Datum::exact(self.plan.objects.global(id))),
            Op::StackAddress(slot) => self.define_uniform(inst, Datum::exact(self.plan.objects.slot(slot))),
            Op::Image(desc) => self.image(inst, &desc),
            Op::Counter(op) => self.counter(inst, op),
            Op::QuadMsad => self.quad_msad(inst),
            Op::Lane(op) => self.cross_lane(inst, op),
            Op::Opaque(file) => self.opaque(inst, file),
            Op::System(value) => self.system_value(inst, value),
            Op::Wave(op) => self.wave_op(inst, op),
            Op::Fence(fence) => self.fence(fence),
            Op::DivScale { numerator } => self.div_scale(inst, numerator),
            Op::DivFmas => self.div_fmas(inst),
            Op::Interp(op) => self.interpolate(inst, op),
            Op::Export(export) => self.export(inst, export),
            _ => self.memory(inst),
        }
    }

    fn ap_int(&mut self, inst: Inst, op: ApIntOp, bits: u32) {
        let (operands, results) = (self.function.operands(inst), self.function.results(inst));
        let typical = if matches!(op, ApIntOp::FromFloat { .. }) { operands[0] } else { results.at(0) };
        let ap_int = ApInt { op, bits, ty: self.function.ty(typical) };
        // The machine needs a step for each pair of limbs.
        self.outcome.steps += u64::from(bits / 32).pow(2);
        let in_lane = |this: &Self, lane| {
            ap_int.evaluate(&operands.iter().map(|&operand| this.peek(operand, lane)).collect::<Vec<_>>())
        };
        let mask = self.lanes_of(inst);
        if self.is_uniform(operands) {
            let data = in_lane(self, self.active.trailing_zeros() as usize);
            return results.zip(data).for_each(|(result, datum)| self.broadcast(result, mask, datum));
        }
        for lane in lanes(mask) {
            results
                .zip(in_lane(self, lane))
                .for_each(|(result, datum)| self.values.row(result)[lane] = datum);
        }
    }

    /// A result that breaks what the source promises of it is poison.
    pub(super) fn hold_to_promises(&mut self, inst: Inst) {
        for result in self.function.results(inst) {
            let breaks =
                |&lane: &usize| !self.inputs.keeps_promises(result, self.values.get(result, lane).bits);
            let broken = lanes(self.active).filter(breaks).fold(0, |mask, lane| mask | 1 << lane);
            if broken != 0 {
                self.broadcast(result, broken, Datum::any(self.function.ty(result)));
            }
        }
    }

    fn quad_msad(&mut self, inst: Inst) {
        let operands = self.function.operands(inst);
        for (index, result) in self.function.results(inst).enumerate() {
            for lane in lanes(self.lanes_of(inst)) {
                let [bytes, reference, sum] =
                    [0, 1, 2 + index].map(|operand| self.peek(operands[operand], lane));
                let window = bytes.map_bits(|bits| bits >> (8 * index) & 0xffff_ffff);
                self.values.row(result)[lane] =
                    integer::ternary(amdgcn_ir::TernaryOp::MsadU8, [window, reference, sum]);
            }
        }
    }
}

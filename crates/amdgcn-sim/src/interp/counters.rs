//! The counters in LDS and GDS.

use amdgcn_ir::{self as ir, CallingConvention, CounterOp, Inst, Type};
use amdgcn_isa::Generation;

use super::datum::Datum;
use super::interpreter::Interpreter;
use super::outcome::Undefined;
use crate::math::{AtomicOp, lanes};
use crate::world::{Address, OrderedCount, Word};

impl Interpreter<'_> {
    pub(super) fn counter(&mut self, inst: Inst, op: CounterOp) {
        let (operands, live) = (self.function.operands(inst), self.live());
        let ty = self.function.ty(self.function.result(inst));
        let Some(first) = lanes(live).next() else { return self.define(inst, |_, _| Datum::any(ty)) };
        match op {
            CounterOp::Append { consumes, gds } => self.append(inst, consumes, gds, first),
            CounterOp::Ordered(fields) => {
                let (count, values) = (self.ordered_count(inst, fields), &self.values);
                let old = self
                    .world
                    .memory
                    .ordered_count(&count, live, |lane| values.get(operands[1], lane).word());
                self.define(inst, |_, lane| old[lane].into());
            }
            CounterOp::GsRegister { offset, subtracts } => {
                let data = self.values.get(operands[0], first).word();
                let [low, high] =
                    self.world.memory.update_gs_register(first, offset, subtracts, data).map(Datum::from);
                let old = low.join(high, 32).truncate(ty);
                self.define(inst, |_, lane| if lane == first { old } else { Datum::any(ty) });
            }
        }
    }

    fn append(&mut self, inst: Inst, consumes: bool, gds: bool, first: usize) {
        let address =
            self.first(inst, self.function.operands(inst)[0]).known().filter(|address| address % 4 == 0);
        let address = address
            .map(|address| if gds { Address::gds(address as u32) } else { Address::lds(address as u32) });
        let Some(address) = address.filter(|&address| self.plan.objects.allows(address, 4)) else {
            return self.spoil(self.active, Undefined::Write, Some(inst));
        };
        let (op, count) = (if consumes { AtomicOp::Sub } else { AtomicOp::Add }, self.live().count_ones());
        let [old, _] = self.update(first, address, op, &[Word::exact(count)], &[]);
        self.races.iter_mut().for_each(|races| races.finish());
        let live = self.live();
        self.define(inst, |_, lane| if live >> lane & 1 == 1 { old.into() } else { Datum::any(Type::I32) });
    }

    fn ordered_count(&self, inst: Inst, fields: ir::OrderedCount) -> OrderedCount {
        let stages = [CallingConvention::Pixel, CallingConvention::Vertex, CallingConvention::Geometry];
        let stage = (1..).zip(stages).find(|&(_, stage)| stage == self.function.convention);
        let stage = stage
            .filter(|_| self.plan.target.generation() < Generation::Gfx11)
            .map_or(0, |(number, _)| number);
        OrderedCount {
            index: fields.index.into(),
            dwords: fields.dwords.max(1).into(),
            swaps: fields.swaps,
            signal: u32::from(fields.releases) + 2 * u32::from(fields.is_done) + 4 * stage,
            m0: self.first(inst, self.function.operands(inst)[0]).word(),
        }
    }
}

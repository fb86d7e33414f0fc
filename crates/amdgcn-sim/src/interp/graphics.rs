//! Interpolation and exports.

use amdgcn_ir::{Attribute, Export, Function, Inst, InterpOp, Op, PackOp, Type, Value};
use amdgcn_isa::Generation;

use super::datum::Datum;
use super::interpreter::Interpreter;
use super::tolerance::computed;
use crate::math::{Float, lanes};
use crate::world::{self, Packed, Word};

impl Interpreter<'_> {
    pub(super) fn interpolate(&mut self, inst: Inst, op: InterpOp) {
        use InterpOp::*;
        let operands = self.function.operands(inst);
        let ty = self.function.ty(self.function.result(inst));
        let [single, half, result] = [Type::F32, Type::F16, ty].map(|ty| self.float(ty));
        let toward_zero = match op {
            P1F16 { .. } | P2F16 { .. } => true,
            InRegP10F16 { toward_zero, .. } | InRegP2F16 { toward_zero, .. } => toward_zero,
            _ => false,
        };
        let m0 = operands.last().and_then(|&m0| self.first(inst, m0).known());
        let whole = |datum: Datum| (datum, single);
        let part =
            |datum: Datum, high: bool| (datum.map_bits(|bits| bits >> (16 * u32::from(high)) & 0xffff), half);
        self.define(inst, |this, lane| {
            let own = |index: usize| whole(this.values.get(operands[index], lane));
            let in_quad =
                |index: usize, within: usize| this.fetch_any(inst, operands[index], lane & !3 | within);
            let parameter = |Attribute { index, channel }, which: usize| {
                let found = m0.map(|m0| this.world.attribute(m0 as u32, index.into(), channel.into(), lane));
                found.filter(|_| which < 3).map_or(Datum::any(Type::F32), |found| found.in_lane(which).into())
            };
            let terms = match op {
                Mov { attribute, parameter: which } => {
                    return parameter(attribute, (usize::from(which) + 1) % 3);
                }
                ParamLoad(attribute) => return parameter(attribute, lane % 4),
                P1(attribute) => [whole(parameter(attribute, 1)), own(0), whole(parameter(attribute, 0))],
                P2(attribute) => [whole(parameter(attribute, 2)), own(1), own(0)],
                P1F16 { attribute, high } => {
                    [part(parameter(attribute, 1), high), own(0), part(parameter(attribute, 0), high)]
                }
                P2F16 { attribute, high } => [part(parameter(attribute, 2), high), own(1), own(0)],
                InRegP10 => [whole(in_quad(0, 1)), own(1), whole(in_quad(2, 0))],
                InRegP2 => [whole(in_quad(0, 2)), own(1), own(2)],
                InRegP10F16 { high, .. } => [part(in_quad(0, 1), high), own(1), part(in_quad(2, 0), high)],
                InRegP2F16 { high, .. } => [part(in_quad(0, 2), high), own(1), own(2)],
            };
            multiply_add(terms, result, toward_zero).unwrap_or(Datum::any(ty))
        });
    }

    pub(super) fn export(&mut self, inst: Inst, export: Export) {
        let operands = self.function.operands(inst);
        let Export { target, enable: enabled, compressed, done, valid_mask } = export;
        let valid_mask = valid_mask && self.plan.target.generation() < Generation::Gfx11;
        let packs: [_; 4] = std::array::from_fn(|index| packing(self.function, *operands.get(index)?));
        for lane in lanes(self.live()) {
            let word =
                |index| operands.get(index).map_or(Word::UNKNOWN, |&value| self.output(value, lane).word());
            let values = std::array::from_fn(word);
            let packed = packs.map(|pack| {
                let (origin, sources) = (pack?.index() as u32, self.function.operands(pack?));
                Some(Packed {
                    floats: [0, 1].map(|half| self.values.get(sources[half], lane).word()),
                    origin,
                })
            });
            self.world.export(
                lane,
                &world::Export { target, enabled, compressed, done, valid_mask, values, packed },
            );
        }
    }
}

/// The `cvt.pkrtz` whose result a value is.
fn packing(function: &Function, mut value: Value) -> Option<Inst> {
    while let (Op::BITCAST, &[source]) = function.def_op(value)? {
        value = source;
    }
    function.def_inst(value).filter(|&inst| function.op(inst) == Op::Pack(PackOp::HalfTowardZero))
}

/// Each term comes with the format in which it is read.
fn multiply_add(terms: [(Datum, Float); 3], result: Float, toward_zero: bool) -> Option<Datum> {
    let [a, b, c] = terms.map(|(datum, float)| datum.known().map(|bits| float.read(bits)));
    let (a, b, c) = (a?, b?, c?);
    Some(computed(result.format, Float { toward_zero, ..result }.fused(a, b, c)))
}

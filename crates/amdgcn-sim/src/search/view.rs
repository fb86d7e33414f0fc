//! A trace, read as numbers.

use amdgcn_ir::{BinaryOp, Function, Op, TernaryOp, Type};

use super::{inverse, number};
use crate::interp::trace::{Event, EventId, Trace, Use};

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub function: &'a Function,
    pub trace: &'a Trace,
}

impl<'a> Run<'a> {
    #[inline]
    pub fn event(self, event: EventId) -> &'a Event {
        &self.trace.events()[event]
    }

    #[inline]
    pub fn operands(self, event: EventId) -> &'a [Use] {
        self.trace.operands(event)
    }

    #[inline]
    pub fn number(self, operand: Use) -> f64 {
        number::of(self.event(operand.event()), operand.ty)
    }

    /// The first three operands of an event.
    #[inline(always)]
    pub fn numbers(self, event: EventId) -> [f64; 3] {
        match *self.operands(event) {
            [] => [0.0; 3],
            [a] => [self.number(a), 0.0, 0.0],
            [a, b] => [self.number(a), self.number(b), 0.0],
            [a, b, c, ..] => [self.number(a), self.number(b), self.number(c)],
        }
    }

    pub fn bits(self, event: EventId) -> [u64; 3] {
        let operands = self.operands(event);
        [0, 1, 2].map(|index| operands.get(index).map_or(0, |operand| self.event(operand.event()).bits))
    }

    /// Whether the two factors of a product are one value.
    pub fn is_square(self, product: EventId) -> bool {
        self.operands(product)[0].event() == self.operands(product)[1].event()
    }

    /// Which operand a select has chosen.
    #[inline]
    pub fn chosen(self, select: EventId) -> usize {
        2 - self.event(self.operands(select)[0].event()).bits as usize % 2
    }

    /// The bits of one operand for which `op`, the operation of an event, would give `wanted`.
    pub fn invert(self, event: EventId, op: Op, index: usize, wanted: u64) -> Option<u64> {
        let (result, ty) = (self.event(event), self.operands(event)[index].ty);
        if !inverse::is_real(op) {
            return inverse::bits(op, self.bits(event), ty.bits(), index, wanted);
        }
        let (now, wanted) = (number::of(result, result.ty), number::decode(result.ty, wanted));
        let numbers = self.numbers(event);
        let mut operand = inverse::real(op, numbers, now, index, wanted)?;
        if index < 2
            && matches!(op, Op::Binary(BinaryOp::FMul) | Op::Ternary(TernaryOp::Fma))
            && self.is_square(event)
        {
            operand = (operand * numbers[0]).sqrt().copysign(numbers[0]);
        }
        Some(number::encode(ty, operand))
            .filter(|&bits| ty == Type::I1 || number::decode(ty, bits).is_finite())
    }
}

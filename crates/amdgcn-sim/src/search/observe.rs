//! Finds how large a change to each value of a run would have to be for the run's outputs to show it.
//!
//! One pass goes backwards over the trace, as in reverse-mode differentiation. A product with zero, a sum with a
//! far larger term, a NaN, or the side of a minimum that loses, each hide what comes before them.

use amdgcn_ir::{BinaryOp, Inst, Op, PackOp, Type};

use super::view::Run;
use super::{inverse, number};
use crate::interp::trace::{Event, EventId, Kind, Use};
use crate::world::Unrounded;

/// The least change to a value that the outputs would show.
#[derive(Clone, Copy, Debug)]
pub struct Sensitivity {
    pub threshold: f64,
    /// The type as which the value's bits are read.
    pub ty: Type,
    /// Otherwise only a change in one direction would show, as before a comparison.
    pub is_certain: bool,
}

impl Sensitivity {
    pub const NONE: Self = Self { threshold: f64::INFINITY, ty: Type::I32, is_certain: false };

    /// Whether the outputs would show it if the value were lost or negated.
    #[inline]
    pub fn shows_loss_of(self, event: &Event) -> bool {
        let size = number::of(event, self.ty).abs();
        match event.kind {
            _ if self.ty == Type::I1 => self.threshold <= size.max(1.0) && !size.is_nan(),
            Kind::Constant if size == 0.0 => self.shows(event),
            _ if self.ty.is_float() => size.is_finite() && 3.0 * self.threshold < size,
            _ => self.threshold <= size,
        }
    }

    /// Whether the outputs would show some other plausible value in its place, be it a zero or a NaN now.
    #[inline]
    pub fn shows(self, event: &Event) -> bool {
        let size = number::of(event, self.ty).abs();
        let is_sized = size.is_finite() && size != 0.0;
        self.threshold <= if is_sized { size } else { 1.0 }
    }

    #[inline]
    fn is_better_than(self, other: Self, event: &Event) -> bool {
        let rank = |it: Self| (it.shows_loss_of(event), it.shows(event), it.is_certain);
        other.threshold.is_infinite()
            || rank(self) > rank(other)
            || rank(self) == rank(other) && self.ty == other.ty && self.threshold < other.threshold
    }
}

/// Calls `visit` for each operand of each event that shows: with the event and its sensitivity, then the operand's
/// position and its sensitivity through that event. It skips a constant operand that `is_settled`.
/// Leaves the sensitivity of every event in `all`.
pub fn observe(
    run: Run,
    all: &mut Vec<Sensitivity>,
    is_settled: impl Fn(Inst, usize) -> bool,
    mut visit: impl FnMut(EventId, Sensitivity, usize, Sensitivity),
) {
    all.clear();
    all.resize(run.trace.events().len(), Sensitivity::NONE);
    for (id, event) in run.trace.events().iter().enumerate().rev() {
        if matches!(event.kind, Kind::Output | Kind::Kill(_)) {
            all[id] = Sensitivity { threshold: 1.0, ty: Type::I1, is_certain: true };
        }
        let own = all[id];
        if !own.shows(event) {
            continue;
        }
        for (index, &operand) in run.operands(id).iter().enumerate() {
            let source = run.event(operand.event());
            if source.kind == Kind::Constant
                && matches!(event.kind, Kind::Compute(inst) if is_settled(inst, index))
            {
                continue;
            }
            let through = through(run, id, index, own);
            visit(id, own, index, through);
            if through.threshold.is_finite() && through.is_better_than(all[operand.event()], source) {
                all[operand.event()] = through;
            }
        }
    }
}

/// The sensitivity of an operand by way of one user, whose own is `own`.
#[inline]
fn through(run: Run, id: EventId, index: usize, own: Sensitivity) -> Sensitivity {
    let (event, operand) = (run.event(id), run.operands(id)[index]);
    match event.kind {
        Kind::Phi { .. } | Kind::Copy | Kind::Offset if index == 0 && same_width(event, operand) => own,
        Kind::Compute(inst) => computed(run, id, run.function.op(inst), index, own),
        // Nothing comes back from an address that is no number.
        Kind::Access(_) if !run.number(operand).is_finite() => Sensitivity::NONE,
        Kind::Input(_) if event.is_undefined => own.at(1.0, Type::I1),
        _ => finest(run, operand, own),
    }
}

fn same_width(event: &Event, operand: Use) -> bool {
    event.ty.bits() == operand.ty.bits()
}

impl Sensitivity {
    #[inline]
    fn at(self, threshold: f64, ty: Type) -> Self {
        Self { threshold, ty, ..self }
    }

    fn uncertain(self) -> Self {
        Self { is_certain: false, ..self }
    }
}

/// For an operand of which every change shows that the tolerance of its value does not cover.
#[inline]
fn finest(run: Run, operand: Use, own: Sensitivity) -> Sensitivity {
    let steps = 1.0 + f64::from(run.event(operand.event()).ulps);
    own.at(number::resolution(operand.ty, run.number(operand)) * steps, operand.ty)
}

fn computed(run: Run, id: EventId, op: Op, index: usize, own: Sensitivity) -> Sensitivity {
    let (event, operands) = (run.event(id), run.operands(id));
    let operand = operands[index];
    match op {
        Op::Select if index == 0 => {
            let [a, b] = [1, 2].map(|side| number::of(run.event(operands[side].event()), own.ty));
            if (a - b).abs() < own.threshold { Sensitivity::NONE } else { own.at(1.0, Type::I1) }
        }
        Op::Select if index == run.chosen(id) => own,
        Op::Select => Sensitivity::NONE,
        _ if event.is_undefined => Sensitivity::NONE,
        Op::ICmp(_) | Op::FCmp(_) => {
            let [a, b, _] = run.numbers(id);
            let finest = finest(run, operand, own).uncertain();
            finest.at(
                if (a - b).is_finite() { finest.threshold.max((a - b).abs()) } else { f64::INFINITY },
                operand.ty,
            )
        }
        Op::Pack(PackOp::Bits) => finest(run, operand, own),
        Op::Pack(PackOp::HalfTowardZero) if Unrounded::is_compared(run.number(operand)) => {
            finest(run, operand, own)
        }
        Op::Pack(pack) if operand.ty.is_float() => {
            let x = run.number(operand);
            let (least, most) = match pack {
                PackOp::HalfTowardZero => (-65504.0, 65504.0),
                _ => (if pack == PackOp::SNorm16 { -1.0 } else { 0.0 }, 1.0),
            };
            // An output that has saturated shows nothing, but the search is to find that out and mend it.
            let threshold = if x < least || x > most { x.abs() } else { number::resolution(Type::F16, x) };
            own.at(threshold, operand.ty)
        }
        _ if inverse::is_real(op) => real(run, id, op, index, own),
        _ if is_masked(op, run.bits(id), operand.ty, index) => Sensitivity::NONE,
        _ => finest(run, operand, own),
    }
}

#[inline]
fn real(run: Run, id: EventId, op: Op, index: usize, own: Sensitivity) -> Sensitivity {
    let (event, operand) = (run.event(id), run.operands(id)[index]);
    let (numbers, result) = (run.numbers(id), number::of(event, event.ty));
    let resolution = number::resolution(event.ty, result) * (1.0 + f64::from(event.ulps));
    let change = if own.ty == event.ty { own.threshold.max(resolution) } else { resolution };
    let distance = |wanted| {
        let needed = inverse::real(op, numbers, result, index, wanted);
        needed.map(|needed| (needed - numbers[index]).abs()).filter(|distance| distance.is_finite())
    };
    // Rounding may hide a change as small as the threshold, but the inverse knows nothing of that.
    let least = number::resolution(operand.ty, numbers[index]);
    match (distance(result + change), distance(result - change)) {
        _ if !result.is_finite() => Sensitivity::NONE,
        (Some(up), Some(down)) => own.at(up.max(down).max(least), operand.ty),
        (Some(one_way), None) | (None, Some(one_way)) => own.uncertain().at(one_way.max(least), operand.ty),
        (None, None) => Sensitivity::NONE,
    }
}

/// Whether the other operand of an integer operation settles its result.
fn is_masked(op: Op, operands: [u64; 3], ty: Type, index: usize) -> bool {
    use BinaryOp::*;
    let (x, other) = (operands[index], operands[usize::from(index == 0)]);
    match op {
        Op::Binary(And | Mul | UMul24 | SMul24 | UMulHigh | SMulHigh) => other == 0,
        Op::Binary(Or) => other == ty.mask(),
        Op::Binary(Shl | LShr | AShr | UDiv | SDiv | URem | SRem) | Op::Ternary(_) => {
            index > 0 && operands[0] == 0
        }
        Op::Binary(UMin) => x >= other,
        Op::Binary(UMax) => x <= other,
        Op::Binary(USubSat) => operands[0] < operands[1],
        _ => false,
    }
}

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
    const NONE: Self = Self { threshold: f64::INFINITY, ty: Type::I32, is_certain: false };
    const OUTPUT: Self = Self { threshold: 1.0, ty: Type::I1, is_certain: true };

    /// What it means for the value that an event has.
    #[inline]
    fn of(self, event: &Event) -> Observation {
        let size = number::of(event, self.ty).abs();
        let shows = self.threshold <= if size.is_finite() && size != 0.0 { size } else { 1.0 };
        let shows_loss = match event.kind {
            _ if self.ty == Type::I1 => self.threshold <= 1.0 && !size.is_nan(),
            Kind::Constant if size == 0.0 => shows,
            _ if self.ty.is_float() => size.is_finite() && 3.0 * self.threshold < size,
            _ => self.threshold <= size,
        };
        Observation { sensitivity: self, shows_loss, shows }
    }

    #[inline]
    fn at(self, threshold: f64, ty: Type) -> Self {
        Self { threshold, ty, ..self }
    }

    fn uncertain(self) -> Self {
        Self { is_certain: false, ..self }
    }
}

/// How well the outputs show one value.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub sensitivity: Sensitivity,
    /// Whether they would show it if the value were lost or negated.
    pub shows_loss: bool,
    /// Whether they would show some other plausible value in its place, be it a zero or a NaN now.
    pub shows: bool,
}

impl Observation {
    const NONE: Self = Self { sensitivity: Sensitivity::NONE, shows_loss: false, shows: false };

    /// Whether a loss would show whichever way it changed the value.
    #[inline]
    pub fn is_complete(self) -> bool {
        self.shows_loss && self.sensitivity.is_certain
    }

    #[inline]
    fn rank(self) -> u8 {
        u8::from(self.shows_loss) << 2 | u8::from(self.shows) << 1 | u8::from(self.sensitivity.is_certain)
    }

    #[inline]
    fn is_better_than(self, other: Self) -> bool {
        let (new, old) = (self.sensitivity, other.sensitivity);
        let is_finer = self.rank() == other.rank() && new.ty == old.ty && new.threshold < old.threshold;
        new.threshold.is_finite() && (old.threshold.is_infinite() || self.rank() > other.rank() || is_finer)
    }
}

/// Calls `visit` for each operand that matters, of each event that shows: with the event and its sensitivity, then the
/// operand's position and how well it shows through that event. A constant that `is_settled` does not matter.
/// Leaves the observation of every event in `all`.
pub fn observe(
    run: Run,
    all: &mut Vec<Observation>,
    is_settled: impl Fn(Inst, usize) -> bool,
    mut visit: impl FnMut(EventId, Sensitivity, usize, Observation),
) {
    all.clear();
    all.resize(run.trace.events().len(), Observation::NONE);
    for (id, event) in run.trace.events().iter().enumerate().rev() {
        if matches!(event.kind, Kind::Output | Kind::Kill(_)) {
            all[id] = Sensitivity::OUTPUT.of(event);
        }
        let own = all[id].sensitivity;
        if !all[id].shows {
            continue;
        }
        for (index, &operand) in run.operands(id).iter().enumerate() {
            let (source, best) = (run.event(operand.event()), &mut all[operand.event()]);
            let through = match event.kind {
                Kind::Compute(inst) if matches!(source.kind, Kind::Constant) && is_settled(inst, index) => {
                    continue;
                }
                Kind::Compute(inst) => computed(run, id, run.function.op(inst), index, own),
                // All phis of a block have the same decisions, and a condition cannot show better than this.
                Kind::Phi { .. } if index > 0 && best.is_complete() => continue,
                _ => passed_on(run, event, operand, index, own),
            }
            .of(source);
            visit(id, own, index, through);
            if through.is_better_than(*best) {
                *best = through;
            }
        }
    }
}

/// The sensitivity of an operand by way of a user that computes nothing, and whose own is `own`.
#[inline]
fn passed_on(run: Run, user: &Event, operand: Use, index: usize, own: Sensitivity) -> Sensitivity {
    match user.kind {
        Kind::Phi { .. } | Kind::Copy | Kind::Offset if index == 0 && same_width(user, operand) => own,
        // Nothing comes back from an address that is no number.
        Kind::Access(_) if !run.number(operand).is_finite() => Sensitivity::NONE,
        Kind::Input(_) if user.is_undefined => own.at(1.0, Type::I1),
        _ => finest(run, operand, own),
    }
}

fn same_width(event: &Event, operand: Use) -> bool {
    event.ty.bits() == operand.ty.bits()
}

/// For an operand of which every change shows that the tolerance of its value does not cover.
#[inline]
fn finest(run: Run, operand: Use, own: Sensitivity) -> Sensitivity {
    let steps = 1.0 + f64::from(run.event(operand.event()).ulps);
    own.at(number::resolution(operand.ty, run.number(operand)) * steps, operand.ty)
}

/// The same by way of an instruction.
#[inline]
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

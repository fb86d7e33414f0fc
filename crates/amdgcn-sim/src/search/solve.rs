//! Finds inputs that would give an event of a run another value.
//!
//! It follows one chain of operands back to an input and inverts each operation on the way, like the backtrace
//! of PODEM (Goel, 1981). An input that has other effects too makes the answer wrong; the next run tells.

use std::cmp::Ordering;

use amdgcn_ir::{BinaryOp, IntPredicate, Op, TernaryOp, Type, Value};
use smallvec::SmallVec;

use super::random::Random;
use super::view::Run;
use super::{inverse, number};
use crate::inputs::Input;
use crate::interp::trace::{EventId, Kind, Use};

pub type Pins = SmallVec<[(Input, u64); 2]>;

/// An event, and the bits that it should have.
type Objective = (EventId, u64);

/// How many operations one answer may lead through.
const MOST_STEPS: usize = 200;
/// The distance of an event that no input changes, and what it adds to one to lead through a branch.
const FIXED: u16 = u16::MAX;
const BRANCH_DISTANCE: u16 = 24;
/// The distance of an input on which the path depends: with another value, the run might go elsewhere.
const STEERING_DISTANCE: u16 = 16;

/// Leaves in `distances` how many operations lie between each event and the nearest input that may be changed.
pub fn measure_distances(run: Run, is_free: impl Fn(Value) -> bool, distances: &mut Vec<u16>) {
    let steers = steering_events(run);
    let further = |distance: u16, by: u16| {
        if distance == FIXED { FIXED } else { distance.saturating_add(by).min(FIXED - 1) }
    };
    distances.clear();
    distances.resize(steers.len(), FIXED);
    for (id, (event, operands)) in run.trace.iter().enumerate() {
        let of = |operand: &Use| distances[operand.event()];
        let nearest = |operands: &[Use]| operands.iter().map(of).fold(FIXED, u16::min);
        distances[id] = match event.kind {
            Kind::Input(input) if !is_free(input.value) => FIXED,
            Kind::Input(_) if !event.is_undefined => STEERING_DISTANCE * u16::from(steers[id]),
            Kind::Constant | Kind::Output => FIXED,
            Kind::Phi { .. } => of(&operands[0]).min(further(nearest(&operands[1..]), BRANCH_DISTANCE)),
            Kind::Copy => of(&operands[0]),
            Kind::Compute(inst) if matches!(run.function.op(inst), Op::Select) => {
                of(&operands[run.chosen(id)]).min(further(of(&operands[0]), 2))
            }
            _ => further(nearest(operands), 1),
        };
    }
}

/// Which events some branch's condition depends on.
fn steering_events(run: Run) -> Vec<bool> {
    let mut steers = vec![false; run.trace.events().len()];
    for (id, event) in run.trace.events().iter().enumerate().rev() {
        let operands = match event.kind {
            Kind::Branch(_) | Kind::Kill(_) => run.operands(id),
            Kind::Phi { .. } | Kind::Copy if steers[id] => &run.operands(id)[..1],
            Kind::Compute(_) | Kind::Offset if steers[id] => run.operands(id),
            _ => &[],
        };
        operands.iter().for_each(|operand| steers[operand.event()] = true);
    }
    steers
}

pub struct Solver<'a> {
    pub run: Run<'a>,
    pub distances: &'a [u16],
    pub random: &'a mut Random,
    pub objectives: Vec<Objective>,
}

impl<'a> Solver<'a> {
    pub fn new(run: Run<'a>, distances: &'a [u16], random: &'a mut Random) -> Self {
        Self { run, distances, random, objectives: Vec::new() }
    }

    pub fn is_fixed(&self, event: EventId) -> bool {
        self.distances[event] == FIXED
    }

    /// Asks for a value of an operand.
    pub fn want(&mut self, operand: Use, number: f64) {
        self.objectives.push((operand.event(), number::encode(operand.ty, number)));
    }

    /// Asks for the opposite of a condition.
    pub fn flip(&mut self, event: EventId) {
        self.objectives.push((event, !self.run.event(event).bits & 1));
    }

    /// Asks for any value that is neither special nor extreme.
    pub fn want_plain(&mut self, operand: Use) {
        let number = self.random.plain(operand.ty);
        if operand.ty == Type::I1 { self.flip(operand.event()) } else { self.want(operand, number) }
    }

    /// The inputs that meet what was asked for; none if there is no way.
    pub fn solve(&mut self) -> Pins {
        let mut pins = Pins::new();
        for _ in 0..MOST_STEPS {
            let Some((id, wanted)) = self.objectives.pop() else { break };
            let (event, operands) = (self.run.event(id), self.run.operands(id));
            match event.kind {
                _ if self.is_fixed(id) || event.bits == wanted && !event.is_undefined => {}
                Kind::Input(input) if !event.is_undefined => pins.push((input, wanted & event.ty.mask())),
                Kind::Input(_) => self.objectives.extend(operands.first().map(|access| (access.event(), 0))),
                Kind::Access(_) => self.mend(operands),
                Kind::Compute(inst) => self.invert(id, self.run.function.op(inst), wanted),
                Kind::Phi { .. } => {
                    match self.choose(operands, |index| if index == 0 { 0 } else { BRANCH_DISTANCE }) {
                        Some(index @ 1..) => self.flip(operands[index].event()),
                        _ => self.objectives.push((operands[0].event(), wanted)),
                    }
                }
                Kind::Offset => {
                    let change = number::decode(event.ty, wanted) - number::of(event, event.ty);
                    self.want(operands[0], self.run.number(operands[0]) + change);
                }
                _ => self.objectives.push((operands[0].event(), wanted)),
            }
        }
        self.objectives.clear();
        pins
    }

    /// One of the operands that inputs change, more often one that is near to them.
    fn choose(&mut self, operands: &[Use], handicap: impl Fn(usize) -> u16) -> Option<usize> {
        let distances = operands
            .iter()
            .enumerate()
            .map(|(index, operand)| (index, self.distances[operand.event()].saturating_add(handicap(index))));
        let cost = |(index, distance)| (index, (f64::from(distance) + 2.0) / (self.random.unit() + 0.01));
        let costs = distances.filter(|&(_, distance)| distance != FIXED).map(cost);
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Asks for plain values of the operands that are no numbers, or else of any one.
    pub fn mend(&mut self, operands: &[Use]) {
        let before = self.objectives.len();
        let run = self.run;
        let special = operands.iter().filter(|&&operand| !run.number(operand).is_finite());
        special.for_each(|&operand| self.want_plain(operand));
        if self.objectives.len() == before
            && let Some(index) = self.choose(operands, |_| 0)
        {
            self.want_plain(operands[index]);
        }
    }

    fn invert(&mut self, id: EventId, op: Op, wanted: u64) {
        let (run, operands) = (self.run, self.run.operands(id));
        let is_condition = run.event(id).ty == Type::I1;
        match op {
            Op::Select => return self.select(id, wanted),
            Op::ICmp(_) | Op::FCmp(_) => return self.compare(id, op, wanted == 1),
            // Each operand must have the value that does not settle the result.
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or))
                if is_condition && (op == BinaryOp::And) == (wanted == 1) =>
            {
                return self.objectives.extend(operands.iter().map(|operand| (operand.event(), wanted)));
            }
            Op::Binary(BinaryOp::FAdd | BinaryOp::FSub) | Op::Ternary(TernaryOp::Fma)
                if self.split_sum(id, op, wanted) =>
            {
                return;
            }
            _ => {}
        }
        let needed: SmallVec<[_; 3]> =
            (0..operands.len()).map(|index| run.invert(id, op, index, wanted)).collect();
        match self.choose(operands, |index| if needed[index].is_some() { 0 } else { FIXED }) {
            Some(index) => self.objectives.extend(needed[index].map(|bits| (operands[index].event(), bits))),
            None if inverse::is_min_or_max(op) && op != Op::Ternary(TernaryOp::FMed3) => {
                self.objectives.extend(operands.iter().map(|operand| (operand.event(), wanted)));
            }
            None => self.mend(operands),
        }
    }

    /// No one term can make a sum far smaller than it is, since it would cancel to nothing. So each gets a half.
    fn split_sum(&mut self, id: EventId, op: Op, wanted: u64) -> bool {
        let (event, operands, [a, b, _]) = (self.run.event(id), self.run.operands(id), self.run.numbers(id));
        let half = number::decode(event.ty, wanted) / 2.0;
        if half == 0.0 || half.abs() > number::resolution(event.ty, number::of(event, event.ty)) {
            return false;
        }
        let (first, last) = match op {
            Op::Binary(BinaryOp::FAdd) => (half, half),
            Op::Binary(_) => (half, -half),
            _ if self.run.is_square(id) => (half.abs().sqrt().copysign(a), half),
            _ => (half / b, half),
        };
        self.want(operands[0], first);
        self.want(operands[operands.len() - 1], last);
        true
    }

    fn select(&mut self, id: EventId, wanted: u64) {
        let (operands, chosen) = (self.run.operands(id), self.run.chosen(id));
        let (condition, other) = (operands[0].event(), operands[3 - chosen].event());
        let other_will_do = self.run.event(other).bits == wanted || self.random.one_in(8);
        if self.is_fixed(operands[chosen].event()) || other_will_do && !self.is_fixed(condition) {
            self.flip(condition);
            self.objectives.push((other, wanted));
        } else {
            self.objectives.push((operands[chosen].event(), wanted));
        }
    }

    /// Asks for operands that give a comparison an outcome, and that are near to giving the other.
    pub fn compare(&mut self, id: EventId, op: Op, outcome: bool) {
        let (operands, numbers) = (self.run.operands(id), self.run.numbers(id));
        let index = self.choose(operands, |index| if numbers[1 - index].is_finite() { 0 } else { FIXED });
        let Some(index) = index else { return self.mend(operands) };
        let (ty, bound) = (operands[index].ty, numbers[1 - index]);
        let gap = match ty.is_float() {
            true if bound == 0.0 => 0.02 + 0.3 * self.random.unit(),
            true => bound.abs() * (0.03 + 0.25 * self.random.unit()),
            false if self.random.one_in(4) => 1.0 + self.random.below(4) as f64,
            false => 1.0,
        };
        let gap = if self.random.one_in(2) { gap } else { -gap };
        let candidates = if ty.is_float() { [gap, -gap, 0.0, f64::NAN] } else { [0.0, gap, -gap, 0.0] };
        let mut bits = self.run.bits(id);
        let fitting = candidates.into_iter().map(|gap| number::encode(ty, bound + gap)).find(|&candidate| {
            bits[index] = candidate;
            holds(op, ty, bits[0], bits[1]) == outcome
        });
        self.objectives.extend(fitting.map(|bits| (operands[index].event(), bits)));
    }
}

/// The outcome of a comparison.
pub fn holds(op: Op, ty: Type, a: u64, b: u64) -> bool {
    use IntPredicate::*;
    let by_size = number::decode(ty, a).partial_cmp(&number::decode(ty, b));
    match op {
        Op::FCmp(predicate) => predicate.holds(by_size),
        Op::ICmp(predicate) => match if predicate.is_signed() { by_size } else { Some(a.cmp(&b)) } {
            Some(Ordering::Less) => matches!(predicate, Ne | Ult | Ule | Slt | Sle),
            Some(Ordering::Greater) => matches!(predicate, Ne | Ugt | Uge | Sgt | Sge),
            _ => matches!(predicate, Eq | Ule | Uge | Sle | Sge),
        },
        _ => false,
    }
}

//! What to ask of a run so that it shows an operand which it hides.

use amdgcn_ir::{BinaryOp, Op, TernaryOp, Type};

use super::solve::Solver;
use super::{edges, inverse};
use crate::interp::trace::{EventId, Kind};

/// Gives the solver its objectives. `threshold` is the least change to the operand that would show now.
pub fn unmask(solver: &mut Solver, id: EventId, index: usize, threshold: f64) {
    use BinaryOp::*;
    let run = solver.run;
    let (event, operands) = (run.event(id), run.operands(id));
    let op = match event.kind {
        Kind::Compute(inst) => run.function.op(inst),
        Kind::Branch(_) | Kind::Kill(_) => return solver.flip(id),
        _ => return solver.want_plain(operands[index]),
    };
    if matches!(op, Op::ICmp(_) | Op::FCmp(_)) {
        return solver.compare(id, op, index == 1);
    }
    if let Some(beyond) = index.checked_sub(operands.len()) {
        return edges::of(op, event.ty)[beyond].want(solver, id);
    }
    let (operand, x) = (operands[index], run.number(operands[index]));
    let other = operands[usize::from(index == 0).min(operands.len() - 1)];
    let may_change_other = !solver.is_fixed(other.event()) && operands.len() > 1;
    let changes_other = may_change_other && (solver.is_fixed(operand.event()) || solver.random.one_in(2));
    match op {
        Op::Select if index == 0 => solver.mend(&operands[1..]),
        Op::Select if index != run.chosen(id) => solver.flip(operands[0].event()),
        Op::Select => enlarge(solver, id, index, threshold),
        _ if run.numbers(id).iter().any(|number| !number.is_finite()) => solver.mend(operands),
        Op::Binary(And | Or) if operand.ty == Type::I1 => solver.flip(other.event()),
        _ if x == 0.0 && !solver.is_fixed(operand.event()) && !inverse::is_min_or_max(op) => {
            solver.want_plain(operand)
        }
        _ if inverse::is_min_or_max(op) => let_win(solver, id, op, index),
        Op::Binary(FAdd | FSub) if changes_other => shrink(solver, id, 1 - index, x),
        Op::Ternary(TernaryOp::Fma | TernaryOp::FMulAdd | TernaryOp::FmaLegacy) => {
            let [a, b, _] = run.numbers(id);
            match (index, solver.random.below(3)) {
                (2, choice @ ..2) => shrink(solver, id, choice, x / [b, a][choice]),
                (..2, 0) if a * b != 0.0 => shrink(solver, id, 2, a * b),
                (..2, _) if changes_other => enlarge(solver, id, 1 - index, threshold / x * [b, a][index]),
                _ => enlarge(solver, id, index, threshold),
            }
        }
        _ if changes_other => solver.want_plain(other),
        _ => enlarge(solver, id, index, threshold),
    }
}

/// Asks for a plain value of an operand, or for one that is well above a threshold.
fn enlarge(solver: &mut Solver, id: EventId, index: usize, threshold: f64) {
    let operand = solver.run.operands(id)[index];
    let (plain, large) =
        (solver.random.plain(operand.ty), threshold.abs() * (4.0 + 8.0 * solver.random.unit()));
    let takes_large = large > plain && large < 1e6 && !solver.random.one_in(3);
    solver.want(operand, if takes_large { large } else { plain });
}

/// Asks for a value of an operand that is no larger than `size`.
fn shrink(solver: &mut Solver, id: EventId, index: usize, size: f64) {
    let operand = solver.run.operands(id)[index];
    let number = size.abs() * solver.random.plain(operand.ty);
    solver.want(operand, number.copysign(solver.run.number(operand)));
}

/// Asks that a minimum, a maximum or a median choose an operand.
fn let_win(solver: &mut Solver, id: EventId, op: Op, index: usize) {
    let (operands, numbers) = (solver.run.operands(id), solver.run.numbers(id));
    let is_float = operands[index].ty.is_float();
    let beyond = |solver: &mut Solver, bound: f64, direction: f64| {
        let gap = solver.random.plain(operands[index].ty);
        bound + direction * if is_float && bound != 0.0 { gap * bound.abs() } else { gap }
    };
    if op == Op::Ternary(TernaryOp::FMed3) {
        let [first, second] = [1, 2].map(|step| (index + step) % 3);
        let [moved, kept] =
            if solver.is_fixed(operands[first].event()) { [second, first] } else { [first, second] };
        if solver.is_fixed(operands[index].event()) {
            let number = beyond(solver, numbers[index], (numbers[index] - numbers[kept]).signum());
            return solver.want(operands[moved], number);
        }
        let part = solver.random.plain(operands[index].ty);
        return solver.want(operands[index], numbers[first] + part * (numbers[second] - numbers[first]));
    }
    let is_minimum =
        matches!(op, Op::Binary(BinaryOp::FMin | BinaryOp::FMinimum | BinaryOp::SMin | BinaryOp::UMin));
    let (direction, rival) = (if is_minimum { -1.0 } else { 1.0 }, 1 - index);
    let moves_rival = solver.is_fixed(operands[index].event())
        || !solver.is_fixed(operands[rival].event()) && solver.random.one_in(2);
    let (moved, direction) = if moves_rival { (rival, -direction) } else { (index, direction) };
    let source = solver.run.event(operands[moved].event());
    if source.ty == Type::F32 && !is_float {
        // The bits of a float, whose sign decides. A small integer would be a denormal or a NaN.
        let float = direction * solver.random.plain(Type::F32);
        return solver.objectives.push((operands[moved].event(), (float as f32).to_bits().into()));
    }
    let (bound, plain) = (numbers[1 - moved], solver.random.plain(operands[index].ty));
    // A limit such as 1e-8 or 1e30 is better met by an everyday number than by one next to it.
    let number = if (plain - bound) * direction > 0.0 { plain } else { beyond(solver, bound, direction) };
    solver.want(operands[moved], number);
}

//! What one run does for the goals, and what it leaves hidden.

use amdgcn_ir::Op;

use super::edges;
use super::goals::Goals;
use super::observe::{self, Sensitivity};
use super::solve::holds;
use super::view::Run;
use crate::interp::trace::{EventId, Kind};

/// No obstacle counts for more unmet goals than this.
pub const MOST_WEIGHT: u32 = 200;

/// Counts the run towards the goals. Gives the operands that it hides, or shows only in one direction.
pub fn credit(
    run: Run,
    goals: &mut Goals,
    sensitivities: &mut Vec<Sensitivity>,
) -> (Vec<(EventId, usize, f64)>, bool) {
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    let is_settled =
        |inst, index| goals.is_met(goals.of_inst(inst, index)) && !is_comparison(run.function.op(inst));
    observe::observe(run, sensitivities, is_settled, |id, own, index, through| {
        let (event, source) = (run.event(id), run.event(run.operands(id)[index].event()));
        let is_shown = through.shows_loss_of(source);
        let (goal, is_certain) = match event.kind {
            Kind::Compute(inst) if is_comparison(run.function.op(inst)) => {
                let is_near = is_near(run, id, run.function.op(inst), through);
                hidden.extend((index == 0).then_some((id, 0, 0.0)).into_iter().chain([(id, 1, 0.0)]));
                (is_near.then(|| goals.of_inst(inst, event.bits as usize)), own.is_certain)
            }
            Kind::Compute(inst) => (is_shown.then(|| goals.of_inst(inst, index)), through.is_certain),
            // A zero that a phi passes on is as good as any value.
            Kind::Phi { inst, edge } if index == 0 => {
                (through.shows(source).then(|| goals.of_inst(inst, edge as usize)), true)
            }
            Kind::Access(inst) => ((!source.is_undefined).then(|| goals.of_inst(inst, 0)), true),
            _ => (None, false),
        };
        shown.extend(goal.filter(|&goal| !goals.is_met(goal)).map(|goal| (goal, !is_certain)));
        if !is_shown && matches!(event.kind, Kind::Compute(inst) if !is_comparison(run.function.op(inst))) {
            hidden.push((id, index, through.threshold));
        }
    });
    for (id, event) in run.trace.events().iter().enumerate() {
        match event.kind {
            Kind::Branch(block) => {
                let goal = goals.of_branch(block, usize::from(event.bits == 0));
                shown.extend((!goals.is_met(goal)).then_some((goal, false)));
            }
            Kind::Compute(inst) => {
                let (edges, own) = (edges::of(run.function.op(inst), event.ty), sensitivities[id]);
                for (index, edge) in (run.operands(id).len()..).zip(edges) {
                    let goal = goals.of_inst(inst, index);
                    match edge.is_reached(run, id) {
                        _ if goals.is_met(goal) => {}
                        true if edge.counts(own) => shown.push((goal, !own.is_certain)),
                        false if own.shows(event) => hidden.push((id, index, 0.0)),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    shown.sort_unstable();
    shown.dedup_by_key(|&mut (goal, _)| goal);
    shown.iter().for_each(|&(goal, is_uncertain)| goals.credit(goal, !is_uncertain));
    (hidden, !shown.is_empty())
}

/// For each event, about how many unmet goals would gain if the run were certain to show it.
pub fn needs(run: Run, goals: &Goals, sensitivities: &[Sensitivity]) -> Vec<u32> {
    let mut needs: Vec<u32> = Vec::with_capacity(run.trace.events().len());
    for (id, event) in run.trace.events().iter().enumerate() {
        let (operands, own) = (run.operands(id), sensitivities[id]);
        let unmet = |inst, index| u32::from(!goals.is_met(goals.of_inst(inst, index)));
        let before = || operands.iter().map(|operand| needs[operand.event()]).max().unwrap_or(0);
        needs.push(
            match event.kind {
                _ if own.is_certain && own.shows_loss_of(event) => 0,
                Kind::Compute(inst) => {
                    let edges = (operands.len()..).zip(edges::of(run.function.op(inst), event.ty));
                    let reached = edges.filter(|(_, edge)| edge.is_reached(run, id)).map(|(index, _)| index);
                    before() + (0..operands.len()).chain(reached).map(|index| unmet(inst, index)).sum::<u32>()
                }
                Kind::Phi { inst, edge } => needs[operands[0].event()] + unmet(inst, edge as usize),
                Kind::Access(inst) => before() + unmet(inst, 0),
                _ => before(),
            }
            .min(MOST_WEIGHT),
        );
    }
    needs
}

/// Whether a comparison would go the other way if its bound were twice or half as large, or off by one.
fn is_near(run: Run, id: EventId, op: Op, through: Sensitivity) -> bool {
    if through.ty.is_float() {
        let [a, b, _] = run.numbers(id);
        let size = if a == 0.0 || b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
        return through.threshold <= size / 3.0;
    }
    let ([a, b, _], ty) = (run.bits(id), through.ty);
    let outcome = |step| holds(op, ty, a.wrapping_add_signed(step) & ty.mask(), b);
    through.threshold <= 1.0 && [1, -1].into_iter().any(|step| outcome(step) != outcome(0))
}

pub fn is_comparison(op: Op) -> bool {
    matches!(op, Op::ICmp(_) | Op::FCmp(_))
}

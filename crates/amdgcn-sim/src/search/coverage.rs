//! What one run does for the goals, and what it leaves hidden.

use amdgcn_ir::{Inst, Op};

use super::edges::{self, Edge};
use super::goals::Goals;
use super::observe::{self, Observation, Sensitivity};
use super::solve::holds;
use super::view::Run;
use crate::interp::trace::{EventId, Kind};

/// No obstacle counts for more unmet goals than this.
pub const MOST_WEIGHT: u32 = 200;

/// An operand that a run hides, or shows only in one direction.
pub struct Hidden {
    pub event: EventId,
    pub index: usize,
    /// The least change to it that would show.
    pub threshold: f64,
}

/// What a run has done for the goals.
pub struct Credit {
    pub has_gained: bool,
    /// Whether it shows little of what it computes.
    pub is_blind: bool,
    pub hidden: Vec<Hidden>,
    /// Its branches and kills.
    pub decisions: Vec<EventId>,
}

/// Counts the run towards the goals.
pub fn credit(run: Run, goals: &mut Goals, observations: &mut Vec<Observation>) -> Credit {
    let (mut shown, mut hidden, mut decisions) = (Vec::new(), Vec::new(), Vec::new());
    let mut hide = |event, index, threshold| hidden.push(Hidden { event, index, threshold });
    let is_settled =
        |inst, index| goals.is_met(goals.of_inst(inst, index)) && !is_comparison(run.function.op(inst));
    observe::observe(run, observations, is_settled, |id, own, index, through| {
        let event = run.event(id);
        let (goal, is_certain) = match event.kind {
            Kind::Compute(inst) if is_comparison(run.function.op(inst)) => {
                (index..2).for_each(|outcome| hide(id, outcome, 0.0));
                let goal = goals.of_inst(inst, event.bits as usize);
                if goals.is_met(goal) || !is_near(run, id, run.function.op(inst), through.sensitivity) {
                    return;
                }
                (goal, own.is_certain)
            }
            Kind::Compute(inst) if through.shows_loss => {
                (goals.of_inst(inst, index), through.sensitivity.is_certain)
            }
            Kind::Compute(_) => return hide(id, index, through.sensitivity.threshold),
            // A zero that a phi passes on is as good as any value.
            Kind::Phi { inst, edge } if index == 0 && through.shows => {
                (goals.of_inst(inst, edge as usize), true)
            }
            Kind::Access(inst) if !run.event(run.operands(id)[index].event()).is_undefined => {
                (goals.of_inst(inst, 0), true)
            }
            _ => return,
        };
        if !goals.is_met(goal) {
            shown.push((goal, !is_certain));
        }
    });
    let (mut computed, mut observed) = (0, 0);
    for (id, (event, own)) in run.trace.events().iter().zip(observations).enumerate() {
        match event.kind {
            Kind::Kill(_) => decisions.push(id),
            Kind::Branch(block) => {
                let goal = goals.of_branch(block, usize::from(event.bits == 0));
                shown.extend((!goals.is_met(goal)).then_some((goal, false)));
                decisions.push(id);
            }
            Kind::Compute(inst) => {
                (computed, observed) = (computed + 1, observed + u32::from(own.shows));
                for (index, edge) in unmet_edges(run, goals, id, inst) {
                    match edge.is_reached(run, id) {
                        true if edge.counts(own.sensitivity) => {
                            shown.push((goals.of_inst(inst, index), !own.sensitivity.is_certain));
                        }
                        false if own.shows => hide(id, index, 0.0),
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
    Credit { has_gained: !shown.is_empty(), is_blind: 3 * observed < computed, hidden, decisions }
}

/// The edges of an event's instruction that are still goals, each with its place among the instruction's goals.
#[inline]
fn unmet_edges(run: Run, goals: &Goals, id: EventId, inst: Inst) -> impl Iterator<Item = (usize, Edge)> {
    let edges = edges::of(run.function.op(inst), run.event(id).ty).iter().enumerate();
    let placed = edges.map(move |(index, &edge)| (run.operands(id).len() + index, edge));
    placed.filter(move |&(index, _)| !goals.is_met(goals.of_inst(inst, index)))
}

/// For each event, about how many unmet goals would gain if the run were certain to show it.
pub fn needs(run: Run, goals: &Goals, observations: &[Observation]) -> Vec<u32> {
    let mut needs = vec![0; observations.len()];
    for (id, _) in observations.iter().enumerate().filter(|(_, own)| !own.is_complete()) {
        let operands = run.operands(id);
        let unmet = |inst, index| u32::from(!goals.is_met(goals.of_inst(inst, index)));
        let before = || operands.iter().map(|operand| needs[operand.event()]).max().unwrap_or(0);
        let need = match run.event(id).kind {
            Kind::Compute(inst) => {
                let reached = unmet_edges(run, goals, id, inst).filter(|(_, edge)| edge.is_reached(run, id));
                let own = (0..operands.len()).map(|index| unmet(inst, index)).sum::<u32>();
                before() + own + reached.count() as u32
            }
            Kind::Phi { inst, edge } => needs[operands[0].event()] + unmet(inst, edge as usize),
            Kind::Access(inst) => before() + unmet(inst, 0),
            _ => before(),
        };
        needs[id] = need.min(MOST_WEIGHT);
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

//! What to ask of a run so that a value which it leaves undefined gets defined.
//!
//! With fast-math flags most such values are lost by chance: a difference cancels, and its tolerance takes in zero.

use amdgcn_ir::Op;
use smallvec::SmallVec;

use super::solve::Solver;
use crate::interp::trace::{EventId, Kind};

/// Follows undefined operands back to where the value was lost, and asks for another operand there. Now and then
/// it asks a select or a branch on the way to pass the value by.
pub fn define(solver: &mut Solver, mut id: EventId) {
    let run = solver.run;
    loop {
        let operands = run.operands(id);
        let (sources, decisions) = match run.event(id).kind {
            Kind::Compute(inst)
                if run.function.op(inst) == Op::Select && !run.event(operands[0].event()).is_undefined =>
            {
                (&operands[run.chosen(id)..][..1], &operands[..1])
            }
            Kind::Phi { .. } => operands.split_at(1),
            _ => (operands, &[][..]),
        };
        let is_lost = |&source: &EventId| {
            let event = run.event(source);
            event.is_undefined || matches!(event.kind, Kind::Access(_))
        };
        let lost: SmallVec<[EventId; 4]> = sources.iter().map(|it| it.event()).filter(is_lost).collect();
        let decision = decisions.iter().map(|it| it.event()).find(|&it| !solver.is_fixed(it));
        if let Some(decision) = decision.filter(|_| solver.random.one_in(4)) {
            return solver.flip(decision);
        } else if lost.is_empty() {
            return solver.mend(sources);
        }
        id = lost[solver.random.below(lost.len())];
    }
}

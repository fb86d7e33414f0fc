//! Makes a trial that was of no use into one that ends well.

use amdgcn_ir::{Block, EntityMap};

use super::coverage::is_comparison;
use super::solve::{Pins, Solver};
use super::view::Run;
use crate::interp::trace::{Event, EventId, Kind};

/// Inputs that may leave the loop in which a run spent its budget.
pub fn way_out(mut solver: Solver, loop_depths: &EntityMap<Block, usize>) -> Pins {
    let run = solver.run;
    let branches = run.trace.events().iter().enumerate().filter_map(|(id, event)| match event.kind {
        Kind::Branch(block) if !solver.is_fixed(id) => Some((id, block, event)),
        _ => None,
    });
    let stays_in_loop = |&(_, block, event): &(_, Block, &Event)| {
        let other = run.function.succs(block)[usize::from(event.bits != 0)];
        loop_depths[other] < loop_depths[block]
    };
    // No input ends a loop that compares its counter with a constant.
    let is_variable = computed_from_inputs(run);
    let exits: Vec<_> = branches
        .filter(stays_in_loop)
        .filter(|&(id, ..)| is_variable[id] || !tests_comparison(run, id))
        .collect();
    let late = exits.len().checked_sub(1 + solver.random.below(exits.len().div_ceil(2).max(1)));
    // The loop is left at its second or third round, so that its body still runs.
    let same = |late: usize| {
        exits.iter().filter(|exit| exit.1 == exits[late].1).map(|exit| exit.0).take(3).collect()
    };
    let rounds: Vec<EventId> = late.map_or(Vec::new(), same);
    let chosen = rounds.get(1 + solver.random.below(2)).or(rounds.last());
    chosen.into_iter().for_each(|&branch| solver.flip(branch));
    solver.solve()
}

/// The undefined conditions of a run.
pub fn open_conditions(run: Run) -> Vec<EventId> {
    let is_open = |event: &Event| event.is_undefined && matches!(event.kind, Kind::Branch(_) | Kind::Kill(_));
    (0..run.trace.events().len()).filter(|&id| is_open(run.event(id))).collect()
}

/// The outputs of a run, if it has computed an undefined part for each.
pub fn lost_outputs(run: Run) -> Vec<EventId> {
    let is_lost = |event: &Event| event.is_undefined && event.kind != Kind::Constant;
    let has_lost_part = |id: EventId| run.operands(id).iter().any(|part| is_lost(run.event(part.event())));
    let outputs = (0..run.trace.events().len()).filter(|&id| matches!(run.event(id).kind, Kind::Output));
    if outputs.clone().rev().all(has_lost_part) { outputs.collect() } else { Vec::new() }
}

/// Which events are computed from an input. The counter of a loop with constant bounds is not, on any path.
fn computed_from_inputs(run: Run) -> Vec<bool> {
    let mut is_variable: Vec<bool> = Vec::with_capacity(run.trace.events().len());
    for (id, event) in run.trace.events().iter().enumerate() {
        let sources =
            if matches!(event.kind, Kind::Phi { .. }) { &run.operands(id)[..1] } else { run.operands(id) };
        is_variable
            .push(matches!(event.kind, Kind::Input(_)) || sources.iter().any(|it| is_variable[it.event()]));
    }
    is_variable
}

/// Whether a branch tests a comparison itself, and no flag that earlier branches have chosen.
fn tests_comparison(run: Run, branch: EventId) -> bool {
    matches!(run.event(run.operands(branch)[0].event()).kind, Kind::Compute(inst) if is_comparison(run.function.op(inst)))
}

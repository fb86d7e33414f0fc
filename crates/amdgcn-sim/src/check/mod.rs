//! Runs a function's IR and its machine code on the same inputs, and compares what they leave.

mod abi;
mod built;
mod compare;
mod execute;
mod image;
mod lds;
mod machine;
mod memory_order;
mod reference;
mod report;
mod schedule;

use amdgcn_ir::{Effects, Function, Module, Op};
use amdgcn_isa::Target;
pub use execute::{Registers, execute};
pub use report::{Failure, Report, Settings, Verdict};

use self::machine::Machine;
use self::schedule::Schedule;
use crate::inputs::Demand;
use crate::interp::Plan;

/// Checks that the function of this name in the object `elf` does what `function` says.
///
/// `function` should be the IR as it was read, so that the optimiser is checked too.
pub fn verify(
    module: &Module,
    function: &Function,
    target: Target,
    elf: &[u8],
    settings: &Settings,
) -> Result<Report, Failure> {
    verify_each(module, function, target, &[elf], settings).swap_remove(0)
}

/// What [`verify`] says of each of several objects that differ only in their instructions. The IR is run once for all.
pub fn verify_each(
    module: &Module,
    function: &Function,
    target: Target,
    elves: &[&[u8]],
    settings: &Settings,
) -> Vec<Result<Report, Failure>> {
    let _span = tracing::debug_span!("verify").entered();
    let function = &*match crate::frames::with_frames(module, function) {
        Ok(whole) if whole.has_textures() => {
            let cause = "it has a texture operation that has not been expanded";
            return vec![Err(Failure::unchecked(function, cause.into())); elves.len()];
        }
        Ok(whole) => whole,
        Err(error) => return vec![Err(Failure::unchecked(function, error.to_string())); elves.len()],
    };
    let load = |elf| {
        image::load(elf, &function.name, target)
            .map_err(|error| Failure::unchecked(function, error.to_string()))
    };
    let objects: Vec<_> = elves.iter().copied().map(load).collect();
    let plan = Plan::new(module, function, target, |name| objects.iter().flatten().next()?.variable(name));
    let demand = Demand::of(function, target);
    let machine = |object| Machine::new(module, &plan, &demand, object, settings);
    let mut machines: Vec<_> = objects.into_iter().map(|object| object.map(machine)).collect();
    let mut schedule = Schedule::new(&plan, &demand, settings);
    while let Some(compared) = machines.iter().flatten().map(|machine| machine.report.compared).max()
        && let Some(reference) = schedule.next(compared > 0)
    {
        for outcome in &mut machines {
            if let Ok(machine) = outcome
                && let Err(failure) = machine.run(&reference)
            {
                // A steered run is found again by the same search.
                let is_steered = reference.trial.steering.is_some();
                let searched = Failure { seed: Some(settings.seed), runs: settings.runs, ..failure.clone() };
                *outcome = Err(if is_steered { searched } else { failure });
            }
        }
    }
    let is_built = settings.registers.is_some();
    let may_leave_nothing = has_only_other_effects(function) || is_built && writes_nothing(function);
    machines
        .into_iter()
        .map(|machine| conclude(function, machine?.report, &schedule, may_leave_nothing))
        .collect()
}

/// The verdict on code in which no run has found a fault.
fn conclude(
    function: &Function,
    report: Report,
    schedule: &Schedule,
    may_leave_nothing: bool,
) -> Result<Report, Failure> {
    let unchecked = |cause: &str| Failure::unchecked(function, cause.into());
    match (report, schedule.undefined()) {
        (Report { runs: 0, .. }, Some((why, at))) => Err(Failure {
            location: at.map(|inst| function.location(inst)),
            ..unchecked(&format!("on every input tried, the function {why}"))
        }),
        (Report { runs: 0, .. }, None) => Err(unchecked("no run was made")),
        (Report { compared: 0, undef: 0, .. }, _) if !may_leave_nothing => {
            Err(unchecked("no run returned, stored or exported anything to compare"))
        }
        (Report { compared: 0, undef: 1.., .. }, _) => Err(unchecked("the IR leaves every result undefined")),
        (report, _) => {
            let (blocks_run, blocks) = schedule.coverage();
            Ok(Report { blocks_run, blocks, ..report })
        }
    }
}

/// Whether a function has no write and no export of a channel. A front end builds such shaders, for a pass that only
/// tests the depth, say. Their code is right if it writes nothing either.
fn writes_nothing(function: &Function) -> bool {
    function.all_insts().map(|inst| function.op(inst)).all(|op| match op {
        Op::Export(export) => export.enable == 0,
        _ => !op.effects().contains(Effects::EXACT),
    })
}

/// Whether a function acts, by a message or a volatile load, say, but has no way to leave a value. Its waits and
/// hazards are then all that there is to check.
fn has_only_other_effects(function: &Function) -> bool {
    let has = |effect| function.all_insts().any(|inst| function.op(inst).effects().contains(effect));
    has(Effects::ORDERED) && !has(Effects::EXACT) && function.returns.is_empty()
}

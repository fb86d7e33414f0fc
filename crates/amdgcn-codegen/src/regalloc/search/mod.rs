//! Assigns the VGPRs of a straight-line function that is little more than a chain of image calls.
//!
//! Most of such code would be copies: every tuple wants its values side by side, and each choice of
//! registers spoils another. Where the tuples and results start, their *windows*, decides all else.
//! So the search sweeps over the code several times and chooses each window anew, knowing what the
//! registers hold and what the later windows wanted in the sweep before. The cheapest sweep wins.

mod ahead;
mod choose;
mod contents;
mod registers;
mod stretch;

use super::bank::{Bank, Slot};
use super::liveness::{Demand, Liveness};
use super::parallel_copy::ParallelCopy;
use super::slots::SlotSet;
use crate::mir::{Function, Inst, Operand, Values};
use choose::{COPY, Chooser};
use registers::Registers;
use stretch::{Step, Stretch};

/// With fewer calls the ordinary walk does as well.
const LEAST_CALLS: usize = 3;

/// The most plain instructions for each one that constrains its registers. Arithmetic gains nothing here.
const MOST_PLAIN: usize = 3;

/// How many sweeps a stretch with copies gets.
const LEAST_SWEEPS: usize = 5;
const MOST_SWEEPS: usize = 20;

/// The price of a register that costs no wave.
const REGISTER: usize = 2;

/// Makes all operands of the bank physical, and returns one more than the highest slot in use.
/// It leaves a function of another kind as it is. `bound` is the most registers that cost no wave.
pub fn assign(function: &mut Function, bank: &Bank, liveness: &Liveness, bound: Slot) -> Option<usize> {
    let [block] = &mut function.blocks[..] else { return None };
    if !is_chain(&block.insts, &liveness.demands) {
        return None;
    }
    let (mut stretches, mut contents, mut next) = (Vec::new(), Vec::new(), 0);
    let (peak, mut used, mut registers) = (liveness.peak(), 0, Registers::default());
    while next < block.insts.len() {
        let mut stretch = Stretch::read(&block.insts, next, &contents, (&function.values, bank, liveness))?;
        search(&mut stretch, &mut registers, peak.max(used), bound)?;
        replay(&stretch, &mut registers, |_, _, _| ())?;
        (contents, next, used) = (registers.survivors(&stretch), stretch.end, used.max(registers.used()));
        stretches.push(stretch);
    }
    let mut copies = Vec::new();
    for stretch in &stretches {
        replay(stretch, &mut registers, |step, moves, registers| {
            let mut emitted = Vec::new();
            parallel_copy(moves, stretch, &function.values).emit(bank, SlotSet::default(), &mut emitted);
            copies.extend(emitted.into_iter().map(|copy| (step.inst, copy)));
            make_physical(&mut block.insts[step.inst], (stretch, step), registers, (&function.values, bank));
        })?;
    }
    block.insert_before(copies);
    Some(used)
}

fn is_chain(insts: &[Inst], demands: &[Demand]) -> bool {
    let count = |demand| demands.iter().filter(|&&other| other == demand).count();
    count(Demand::Plain) <= MOST_PLAIN * count(Demand::Constrained)
        && insts.iter().filter(|inst| inst.image_call.is_some()).count() >= LEAST_CALLS
}

/// Leaves the best windows in `stretch`. The function needs `floor` registers anyway.
fn search(stretch: &mut Stretch, registers: &mut Registers, floor: Slot, bound: Slot) -> Option<()> {
    let (mut best, mut least) = (stretch.windows.clone(), None);
    let (mut chooser, mut sweeps) = (Chooser::new(floor + 2), MOST_SWEEPS);
    for round in 0..MOST_SWEEPS {
        if round >= sweeps {
            break;
        }
        if sweep(stretch, registers, &mut chooser, round > 0).is_none() {
            continue;
        }
        let used = registers.used().max(floor);
        let price = COPY as usize * (registers.copies + 2 * used.saturating_sub(bound)) + REGISTER * used;
        if least.is_none_or(|least| price <= least) {
            best.clone_from(&stretch.windows);
            (least, chooser.top, sweeps) = (Some(price), used, sweeps_worth(registers.copies));
        }
    }
    stretch.windows = best;
    least.map(drop)
}

/// The more copies are left, the more there is to gain.
fn sweeps_worth(copies: usize) -> usize {
    if copies == 0 { 0 } else { copies.max(LEAST_SWEEPS) }
}

/// Chooses every window anew. Before the first sweep only the fixed ones have a place.
fn sweep(
    stretch: &mut Stretch,
    registers: &mut Registers,
    chooser: &mut Chooser,
    are_placed: bool,
) -> Option<()> {
    registers.restart(stretch, are_placed);
    for index in 0..stretch.steps.len() {
        let step = stretch.steps[index].clone();
        registers.begin(&step);
        for number in step.sources.clone() {
            stretch.windows[number].start = chooser.start(stretch, &step, number, registers);
            registers.gather(stretch, number)?;
        }
        if step.has_own_result() {
            stretch.windows[step.result].start = chooser.start(stretch, &step, step.result, registers);
        }
        registers.rescue_all(stretch, &step)?;
        registers.finish(stretch, &step);
    }
    Some(())
}

/// Follows the chosen windows. `visit` gets each step with the registers before and after its copies.
fn replay(
    stretch: &Stretch,
    registers: &mut Registers,
    mut visit: impl FnMut(&Step, [&contents::Row; 2], &Registers),
) -> Option<()> {
    registers.restart(stretch, true);
    for step in &stretch.steps {
        let before = *registers.now.row();
        registers.begin(step);
        step.sources.clone().try_for_each(|number| registers.gather(stretch, number))?;
        registers.rescue_all(stretch, step)?;
        visit(step, [&before, registers.now.row()], registers);
        registers.finish(stretch, step);
    }
    Some(())
}

fn parallel_copy([before, after]: [&contents::Row; 2], stretch: &Stretch, values: &Values) -> ParallelCopy {
    let mut copy = ParallelCopy::default();
    if before == after {
        return copy;
    }
    for (slot, &name) in after.iter().enumerate().filter(|&(slot, &name)| before[slot] != name) {
        match values.content(stretch.value(name)) {
            Operand::Value(_) => copy.add(slot, before.iter().position(|&held| held == name).unwrap_or(slot)),
            constant => copy.add_constant(slot, constant),
        }
    }
    copy
}

fn make_physical(
    inst: &mut Inst,
    (stretch, step): (&Stretch, &Step),
    registers: &Registers,
    (values, bank): (&Values, &Bank),
) {
    let windows = &stretch.windows[step.sources.clone()];
    for (index, operand) in inst.srcs.iter_mut().enumerate().filter(|(_, operand)| bank.holds(operand)) {
        let window = windows.iter().find(|window| usize::from(window.operand) == index);
        let anywhere = || registers.now.find(stretch.name(values.of(operand)[0])?);
        // Any register will do for an undefined source.
        let first = window.map(|window| window.first()).or_else(anywhere).unwrap_or(0);
        *operand = bank.operand(first, operand.width());
    }
    for def in inst.defs.iter_mut().filter(|def| bank.holds(def)) {
        *def = bank.operand(stretch.windows[step.result].first(), def.width());
    }
}

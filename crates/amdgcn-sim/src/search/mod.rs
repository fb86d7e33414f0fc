//! Looks for inputs on which a wrong instruction would change the outputs.
//!
//! That a block has run says little: its values may be multiplied by zero, lose a minimum, or end in a NaN. So the
//! measure is observability-based coverage (Fallah, Devadas and Keutzer, "OCCOM", 1998), as [`goals`] defines it.
//!
//! The search runs the interpreter on one lane or quad, and [`observe`]s the trace. Where an operand is hidden that has
//! unmet goals before it, or a branch turns away from some, it [`solve`]s for inputs that would change this, and
//! tries those next, as a concolic tester does. It never sees the machine code.

mod coverage;
mod define;
mod edges;
mod goals;
mod inverse;
mod number;
mod observe;
mod random;
mod repair;
mod solve;
mod unmask;
mod view;

use std::rc::Rc;

use amdgcn_ir::{Block, EntityMap, Function};
use rustc_hash::FxHashMap;

use self::coverage::{Credit, Hidden, MOST_WEIGHT, is_comparison};
use self::goals::{Goal, Goals};
use self::observe::Observation;
use self::random::Random;
use self::solve::{Pins, Solver};
use self::view::Run;
use crate::inputs::{Inputs, Steering, Trial};
use crate::interp::trace::{EventId, Kind, Trace};
use crate::interp::{Plan, Undefined};

/// A fresh start is made after so many trials, and the search ends after so many starts that gave nothing.
const TRIALS_FOR_A_START: u32 = 6;
const MOST_IDLE_STARTS: u32 = 5;
/// The same while no run has left anything to compare, when to end would be to check nothing.
const MOST_STARTS_FOR_A_RESULT: u32 = 4096;
/// How many other obstacles a trial may take on as well.
const MOST_RIDERS: usize = 8;
/// How often in a row an endless trial is changed to end it.
const MOST_SHORTENINGS: u32 = 3;
/// How many ways are tried to define what a trial has lost, and how many while no run has left anything to compare.
const WAYS_TO_DEFINE: usize = 2;
const WAYS_TO_A_RESULT: usize = 8;
/// How often even the least of obstacles is tried.
const LEAST_ATTEMPTS: u32 = 3;
/// The most work for one trial with a loop that no input shortens.
const LONGEST_BUDGET: u64 = 1 << 20;
/// How many ways around an obstacle are kept.
const MOST_PROPOSALS: usize = 3;
/// What a side of a branch counts for until a run has taken it.
const NEW_EDGE_WEIGHT: u32 = 12;

/// A place where runs have hidden an operand, or turned away from one side of a branch.
#[derive(Default)]
struct Obstacle {
    /// How many unmet goals lay behind it when a run last came to it.
    weight: u32,
    attempts: u32,
    /// Whether the proposals come from a run that showed little of what it computed.
    is_from_blind_run: bool,
    /// The last is the newest.
    proposals: Vec<Proposal>,
}

impl Obstacle {
    fn is_worth_trying(&self) -> bool {
        self.weight > 0 && self.attempts < LEAST_ATTEMPTS + self.weight.min(24) / 2
    }

    fn priority(&self) -> f64 {
        let tries = f64::from(1 + self.attempts);
        f64::from(1 + self.weight) / (tries * tries.sqrt())
    }
}

/// A trial that has run, with some inputs changed.
struct Proposal {
    parent: Rc<Trial>,
    pins: Pins,
}

/// One operand of an event of the last run that is an obstacle.
#[derive(Clone, Copy)]
struct Sighting {
    event: EventId,
    index: usize,
    threshold: f64,
    weight: u32,
    /// How often the run came to it.
    count: usize,
}

pub struct Search<'a> {
    function: &'a Function,
    loop_depths: EntityMap<Block, usize>,
    goals: Goals,
    obstacles: FxHashMap<Goal, Obstacle>,
    /// The obstacle that the running trial is meant to pass.
    attempted: Option<Goal>,
    /// Ways to make something of a trial that was of no use.
    repairs: Vec<Proposal>,
    /// Of that trial and its repairs so far: how many were endless, and the most events that one defined.
    endless_in_a_row: u32,
    most_defined: usize,
    /// The work that a fresh start may take, and how many have been made.
    start_budget: u64,
    starts: u64,
    /// The most that a trial may be given for a loop that no input shortens.
    longest_budget: u64,
    trials_since_start: u32,
    idle_starts: u32,
    has_lapped: bool,
    random: Random,
    observations: Vec<Observation>,
    distances: Vec<u16>,
}

impl<'a> Search<'a> {
    /// `work` is what the whole search may spend.
    pub fn new(plan: &Plan<'a>, seed: u64, work: u64) -> Self {
        Self {
            function: plan.function,
            loop_depths: plan.loop_depths(),
            goals: Goals::new(plan.function, true),
            obstacles: FxHashMap::default(),
            attempted: None,
            repairs: Vec::new(),
            endless_in_a_row: 0,
            most_defined: 0,
            start_budget: few_passes(plan.function),
            longest_budget: (work / 2).min(LONGEST_BUDGET),
            starts: 0,
            trials_since_start: 0,
            idle_starts: 0,
            has_lapped: false,
            random: Random(seed),
            observations: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// Whether every goal has been met or given up once, so that there is time to spare.
    pub fn has_lapped(&self) -> bool {
        self.has_lapped
    }

    /// The share of the usual time that the search deserves: more while most of a function is unchecked, less once little is.
    pub fn need(&self) -> f64 {
        let unmet = f64::from(self.goals.unmet()) / self.goals.count().max(1) as f64;
        if self.has_lapped() { 0.7 } else { (0.5 + 3.0 * unmet).min(1.8) }
    }

    /// The most promising trial, unless every goal is met or given up.
    pub fn next_trial(&mut self, has_compared: bool) -> Option<Trial> {
        if let Some(repair) = self.repairs.pop() {
            return Some(apply(repair));
        }
        let candidates =
            self.obstacles.iter().filter(|(_, it)| it.is_worth_trying() && !it.proposals.is_empty());
        let best = candidates.map(|(&goal, it)| (it.priority().to_bits(), goal)).max();
        (self.attempted, self.endless_in_a_row, self.most_defined) = (None, 0, 0);
        let patience = if has_compared { MOST_IDLE_STARTS } else { MOST_STARTS_FOR_A_RESULT };
        match best {
            _ if self.goals.unmet() == 0 => self.next_lap(),
            Some((_, goal)) if self.trials_since_start < TRIALS_FOR_A_START << self.idle_starts.min(3) => {
                self.trials_since_start += 1;
                self.attempt(goal)
            }
            None if self.idle_starts >= patience => self.next_lap(),
            _ => Some(self.start()),
        }
    }

    /// Begins again, once, with every goal unmet. A run that shows one change to an operand need not show another.
    fn next_lap(&mut self) -> Option<Trial> {
        if std::mem::replace(&mut self.has_lapped, true) {
            return None;
        }
        (self.goals, self.idle_starts) = (Goals::new(self.function, false), 0);
        self.obstacles.clear();
        Some(self.start())
    }

    /// A trial without pins. Its seed's low bits choose the size of its numbers, so they take turns.
    fn start(&mut self) -> Trial {
        (self.trials_since_start, self.idle_starts, self.starts) = (0, self.idle_starts + 1, self.starts + 1);
        let seed = self.random.next() << 8 | (self.starts - 1) & 0xff;
        Trial { budget: Some(self.start_budget), steering: Some(Steering::default()), ..Trial::new(seed) }
    }

    /// The newest proposal for an obstacle, with some for others that start from the same trial.
    fn attempt(&mut self, goal: Goal) -> Option<Trial> {
        let obstacle = self.obstacles.get_mut(&goal)?;
        let mut proposal = obstacle.proposals.pop()?;
        obstacle.attempts += 1;
        self.attempted = Some(goal);
        let fits = |it: &Obstacle| {
            it.is_worth_trying()
                && it.proposals.last().is_some_and(|last| Rc::ptr_eq(&last.parent, &proposal.parent))
        };
        let mut riders: Vec<_> = self
            .obstacles
            .iter()
            .filter(|&(&other, it)| other != goal && fits(it))
            .map(|(&other, it)| ((it.priority() * self.random.unit()).to_bits(), other))
            .collect();
        riders.sort_unstable();
        for (_, other) in riders.into_iter().rev().take(self.random.below(MOST_RIDERS + 1)) {
            let rider = self.obstacles.get_mut(&other)?;
            rider.attempts += u32::from(self.random.one_in(2));
            // The first obstacle's pins come last, and so prevail.
            proposal.pins.insert_many(0, rider.proposals.pop()?.pins);
        }
        Some(apply(proposal))
    }

    /// Takes in a steered run, with the work that it cost or why it is of no use. Says whether it shows anything new.
    pub fn note(
        &mut self,
        trial: &Trial,
        inputs: Inputs,
        trace: &Trace,
        ending: Result<u64, Undefined>,
        has_compared: bool,
    ) -> bool {
        let run = Run { function: self.function, trace };
        let ways = if has_compared { WAYS_TO_DEFINE } else { WAYS_TO_A_RESULT };
        solve::measure_distances(run, |value| inputs.is_free(value), &mut self.distances);
        let work = match ending {
            Ok(work) => work,
            Err(Undefined::Endless) => {
                self.shorten(run, trial);
                return false;
            }
            Err(_) => {
                self.redefine(run, &Rc::new(trial.clone()), &repair::open_conditions(run), ways);
                return false;
            }
        };
        // There is time for a way through the function that is far longer.
        let budget = work + few_passes(self.function);
        let parent = Rc::new(Trial { budget: Some(budget), ..trial.clone() });
        let credit = coverage::credit(run, &mut self.goals, &mut self.observations);
        if credit.has_gained {
            self.goals.sum_up();
            match self.attempted.and_then(|goal| self.obstacles.get_mut(&goal)) {
                Some(obstacle) => obstacle.attempts = obstacle.attempts.saturating_sub(1),
                None => self.idle_starts = 0,
            }
        }
        self.redefine(run, &parent, &repair::lost_outputs(run), ways);
        for (goal, sighting) in self.sightings(run, &credit) {
            self.propose(run, &parent, goal, sighting, credit.is_blind);
        }
        credit.has_gained
    }

    /// Plans a way out of the loop in which a trial has spent its budget.
    fn shorten(&mut self, run: Run, trial: &Trial) {
        self.repairs.clear();
        self.endless_in_a_row += 1;
        if self.endless_in_a_row > MOST_SHORTENINGS {
            if self.start_budget < self.longest_budget && self.attempted.is_none() {
                self.start_budget += self.start_budget / 2;
            }
            return;
        }
        let solver = Solver::new(run, &self.distances, &mut self.random);
        let repair = match repair::way_out(solver, &self.loop_depths) {
            pins if pins.is_empty() => self.lengthened(trial),
            pins => Some(Proposal { parent: Rc::new(trial.clone()), pins }),
        };
        self.repairs.extend(repair);
    }

    /// Plans ways to define the `lost` events of a run. It climbs: a repair that defines no more than the best trial
    /// so far gives way to the next one for that trial.
    fn redefine(&mut self, run: Run, parent: &Rc<Trial>, lost: &[EventId], ways: usize) {
        if lost.is_empty() {
            return self.repairs.clear();
        }
        let defined = run.trace.events().iter().filter(|event| !event.is_undefined).count();
        if defined > self.most_defined {
            let mut solver = Solver::new(run, &self.distances, &mut self.random);
            let ways = (0..ways).map(|_| {
                let event = lost[solver.random.below(lost.len())];
                define::define(&mut solver, event);
                Proposal { parent: Rc::clone(parent), pins: solver.solve() }
            });
            self.repairs = ways.filter(|way| !way.pins.is_empty()).collect();
            self.most_defined = defined;
        }
    }

    /// The trial again with all the time that one may have. If that is not enough, no other gets as much.
    fn lengthened(&mut self, trial: &Trial) -> Option<Proposal> {
        if trial.budget >= Some(self.longest_budget) {
            self.longest_budget = 0;
            return None;
        }
        let parent = Rc::new(Trial { budget: Some(self.longest_budget), ..trial.clone() });
        Some(Proposal { parent, pins: Pins::new() })
    }

    /// The obstacles of a run, each at one of the times that the run came to it.
    fn sightings(&mut self, run: Run, credit: &Credit) -> FxHashMap<Goal, Sighting> {
        let (needs, goals, function) =
            (coverage::needs(run, &self.goals, &self.observations), &self.goals, self.function);
        let mut sightings = FxHashMap::<Goal, Sighting>::default();
        let mut see = |goal, event, index, threshold, weight: u32| {
            let new = Sighting { event, index, threshold, weight: weight.min(MOST_WEIGHT), count: 0 };
            if weight > 0 {
                let old = sightings.entry(goal).or_insert(new);
                let count = old.count + 1;
                *old = Sighting { count, ..if self.random.one_in(count) { new } else { *old } };
            }
        };
        for &Hidden { event: id, index, threshold } in &credit.hidden {
            let Kind::Compute(inst) = run.event(id).kind else { continue };
            let (goal, operands) = (goals.of_inst(inst, index), run.operands(id));
            let before = match is_comparison(function.op(inst)) {
                true => needs[operands[0].event()].max(needs[operands[1].event()]),
                false => operands.get(index).map_or(0, |operand| needs[operand.event()]),
            };
            see(goal, id, index, threshold, u32::from(!goals.is_met(goal)) + before);
        }
        for &id in &credit.decisions {
            let event = run.event(id);
            match event.kind {
                Kind::Branch(block) => {
                    let side = usize::from(event.bits != 0);
                    let goal = goals.of_branch(block, side);
                    let target = function.succs(block)[side];
                    let behind = goals.unmet_behind(function, block, target);
                    let weight = match goals.is_met(goal) {
                        _ if credit.is_blind && goals.guards_output(function, target) => goals.unmet(),
                        true => behind.min(48),
                        false => NEW_EDGE_WEIGHT + behind,
                    };
                    see(goal, id, 0, 0.0, weight);
                }
                Kind::Kill(inst) if event.bits == 0 => see(goals.of_inst(inst, 0), id, 0, 0.0, goals.unmet()),
                _ => {}
            }
        }
        // What this run has passed, or found nothing behind, is no obstacle for now.
        for (&goal, obstacle) in &mut self.obstacles {
            if goals.is_met(goal) && !sightings.contains_key(&goal) {
                obstacle.weight -= obstacle.weight.div_ceil(8) * u32::from(self.attempted != Some(goal));
                obstacle.weight /= 1 + 3 * u32::from(self.attempted == Some(goal));
            }
        }
        sightings
    }

    fn propose(&mut self, run: Run, parent: &Rc<Trial>, goal: Goal, sighting: Sighting, is_blind: bool) {
        let obstacle = self.obstacles.entry(goal).or_default();
        obstacle.weight = sighting.weight;
        let is_due = match (obstacle.is_from_blind_run, is_blind) {
            _ if obstacle.proposals.is_empty() => true,
            (true, false) => true,
            (false, true) => false,
            _ => {
                self.attempted == Some(goal)
                    || self.random.one_in(if self.attempted.is_none() { 2 } else { 8 })
            }
        };
        if obstacle.is_from_blind_run && !is_blind {
            *obstacle =
                Obstacle { weight: sighting.weight, attempts: obstacle.attempts / 2, ..Obstacle::default() };
        }
        if !is_due || !obstacle.is_worth_trying() {
            return;
        }
        let mut solver = Solver::new(run, &self.distances, &mut self.random);
        obstacle.is_from_blind_run = is_blind;
        for _ in 0..2 {
            unmask::unmask(&mut solver, sighting.event, sighting.index, sighting.threshold);
            let pins = solver.solve();
            obstacle
                .proposals
                .extend((!pins.is_empty()).then(|| Proposal { parent: Rc::clone(parent), pins }));
        }
        obstacle.attempts += u32::from(obstacle.proposals.is_empty());
        obstacle.proposals.drain(..obstacle.proposals.len().saturating_sub(MOST_PROPOSALS));
    }
}

/// The work of going through a function a few times. Few rounds of a loop show about as much as many.
fn few_passes(function: &Function) -> u64 {
    20 * function.inst_count() as u64 + 2000
}

fn apply(Proposal { parent, pins }: Proposal) -> Trial {
    let mut trial = Trial::clone(&parent);
    trial.steering.get_or_insert_default().pins.extend(pins);
    trial
}

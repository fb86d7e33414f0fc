//! Which runs a check is made of: first those of consecutive seeds, then those that the search finds, and last
//! those of a whole workgroup. If the search ends with nothing to compare, it is repeated with fewer demands on a run.

use std::ops::Range;

use amdgcn_ir::{Block, EntityMap, Inst, Terminator};

use super::reference::{Reference, Source};
use super::report::Settings;
use crate::inputs::{Demand, Steering, Trial};
use crate::interp::{Plan, Undefined};
use crate::search::Search;

/// How many seeds may be tried for each run that is asked for.
const SEEDS_FOR_A_RUN: u64 = 8;
/// For so many runs that are asked for, one of a whole workgroup is added.
const RUNS_FOR_A_GROUP: u32 = 4;
/// The work that the search may do: so much, and so much for each instruction, times the square of the runs.
const SEARCH_WORK: u64 = 20_000;
const SEARCH_WORK_FOR_AN_INST: u64 = 25;
/// A larger function gets no more, which bounds the wait for it.
const MOST_INSTS_PAID_FOR: usize = 10_000;
/// How many times as much it may do while no run has left anything to compare.
const PATIENCE_FOR_A_RESULT: u64 = 8;

pub struct Schedule<'a> {
    plan: &'a Plan<'a>,
    source: Source<'a>,
    settings: &'a Settings,
    /// The seeds that are left, counted from the first, and how many have given a run.
    seeds: Range<u64>,
    seeded_runs: u32,
    /// The search once it has begun. Its work counts from then, and anew from the first run with something to compare.
    search: Option<Search<'a>>,
    counted_from: u64,
    had_compared: bool,
    /// Whether this is the second search. See [`Trial::skips_detours`].
    skips_detours: bool,
    /// A trial to be run again with more lanes: one that has reached new blocks, or any if there is time to spare.
    to_widen: Option<Trial>,
    /// The same as `seeds` for whole workgroups, and how many more are to run.
    group_seeds: Range<u64>,
    groups_left: u32,
    /// The blocks that a run could reach and none has.
    is_missing: EntityMap<Block, bool>,
    blocks: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(plan: &'a Plan<'a>, demand: &'a Demand, settings: &'a Settings) -> Self {
        let function = plan.function;
        let mut is_missing = EntityMap::filled(function.block_count(), false);
        for block in function.reverse_postorder() {
            is_missing[block] = *function.terminator(block) != Terminator::Unreachable;
        }
        Self {
            plan,
            source: Source::new(plan, demand),
            settings,
            seeds: 0..u64::from(settings.runs) * SEEDS_FOR_A_RUN,
            seeded_runs: 0,
            search: None,
            counted_from: 0,
            had_compared: false,
            skips_detours: false,
            to_widen: None,
            group_seeds: 0..u64::from(settings.runs),
            groups_left: if plan.runs_as_group() { settings.runs.div_ceil(RUNS_FOR_A_GROUP) } else { 0 },
            blocks: is_missing.iter().filter(|&(_, &is_missing)| is_missing).count(),
            is_missing,
        }
    }

    /// The next run to hold the code to. `has_compared` says whether any so far has had a result.
    pub fn next(&mut self, has_compared: bool) -> Option<Reference> {
        if has_compared && !std::mem::replace(&mut self.had_compared, true) {
            self.counted_from = self.source.work;
        }
        let reference =
            self.seeded(has_compared).or_else(|| self.widened()).or_else(|| self.searched(has_compared));
        let reference =
            reference.or_else(|| self.whole_group()).or_else(|| self.searched_again(has_compared))?;
        let blocks = reference.outcome.blocks_run.iter().filter(|&(_, &lanes)| lanes != 0);
        let new_blocks = blocks.filter(|&(block, _)| std::mem::take(&mut self.is_missing[block])).count();
        let deserves_lanes = new_blocks > 0 || self.search.as_ref().is_some_and(Search::has_lapped);
        if let Some(steering) =
            reference.trial.steering.as_ref().filter(|it| deserves_lanes && !it.has_companions)
        {
            let steering = Some(Steering { has_companions: true, ..steering.clone() });
            self.to_widen =
                Some(Trial { steering, budget: Some(16 * reference.outcome.work), ..reference.trial });
        }
        Some(reference)
    }

    fn seeded(&mut self, has_compared: bool) -> Option<Reference> {
        let &Settings { seed, runs, .. } = self.settings;
        while let Some(count) = self.seeds.next() {
            let is_slow = self.source.work > (8 + u64::from(runs)) * self.source.usual_budget() / 8;
            let has_enough = self.seeded_runs >= runs && has_compared || self.seeded_runs > 0 && is_slow;
            if has_enough || self.source.seems_endless() {
                self.seeds = 0..0;
            } else if let Ok(reference) = self.source.run(Trial::new(seed.wrapping_add(count))) {
                self.seeded_runs += 1;
                return Some(reference);
            }
        }
        None
    }

    fn widened(&mut self) -> Option<Reference> {
        self.source.run(self.to_widen.take()?).ok()
    }

    fn searched(&mut self, has_compared: bool) -> Option<Reference> {
        let insts = self.plan.function.inst_count().min(MOST_INSTS_PAID_FOR) as u64;
        let allowance = SEARCH_WORK + SEARCH_WORK_FOR_AN_INST * insts;
        let allowance = allowance.saturating_mul(u64::from(self.settings.runs).pow(2));
        let search = self.search.get_or_insert_with(|| {
            self.counted_from = self.source.work;
            Search::new(self.plan, self.settings.seed, allowance)
        });
        let allowance = allowance.saturating_mul(if has_compared { 1 } else { PATIENCE_FOR_A_RESULT });
        while ((self.source.work - self.counted_from) as f64) < allowance as f64 * search.need() {
            let trial = Trial { skips_detours: self.skips_detours, ..search.next_trial(has_compared)? };
            let (before, reference) = (self.source.work, self.source.run(trial.clone()));
            let (inputs, work) = (self.source.inputs(&trial), self.source.work - before);
            let ending = reference.as_ref().map(|_| work).map_err(|&why| why);
            if search.note(&trial, inputs, &self.source.workspace.trace, ending, has_compared) {
                return reference.ok();
            }
        }
        None
    }

    /// A long chain of fast-math operations can outgrow its tolerance on every input. What does not depend on it can
    /// still be compared.
    fn searched_again(&mut self, has_compared: bool) -> Option<Reference> {
        if has_compared || self.skips_detours || self.source.undefined.is_none() {
            return None;
        }
        (self.skips_detours, self.search) = (true, None);
        self.searched(has_compared)
    }

    /// Only a run in which the waves meet counts.
    fn whole_group(&mut self) -> Option<Reference> {
        while self.groups_left > 0 && !self.source.seems_endless() {
            let seed = self.settings.seed.wrapping_add(self.group_seeds.next()?);
            if let Ok(reference) = self.source.run(Trial { is_whole_group: true, ..Trial::new(seed) })
                && reference.world.signals.barriers.passed > 0
            {
                self.groups_left -= 1;
                return Some(reference);
            }
        }
        None
    }

    /// How many blocks have run, and how many could.
    pub fn coverage(&self) -> (usize, usize) {
        (self.blocks - self.is_missing.iter().filter(|&(_, &is_missing)| is_missing).count(), self.blocks)
    }

    /// The first undefined thing that a run did.
    pub fn undefined(&self) -> Option<(Undefined, Option<Inst>)> {
        self.source.undefined
    }
}

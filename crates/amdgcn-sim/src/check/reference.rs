//! Gets runs of the interpreter in which nothing undefined happens.

use amdgcn_ir::Inst;
use amdgcn_isa::{Features, Generation};
use rustc_hash::FxHashSet;

use crate::inputs::{Demand, Inputs, Trial};
use crate::interp::{self, Outcome, Plan, Undefined, Values};
use crate::math::whole_quads;
use crate::world::{TextureModel, World};

/// How often a run is repeated with fewer lanes or with more memory taken as undefined.
const REPEATS: usize = 6;
/// While no run has ended, the budget grows fourfold after every few that spend it, up to a limit.
const FAILURES_FOR_A_RAISE: u32 = 4;
const MOST_RAISES: u32 = 3;

pub struct Reference {
    pub trial: Trial,
    pub outcome: Outcome,
    pub world: World,
}

pub struct Source<'a> {
    plan: &'a Plan<'a>,
    demand: &'a Demand,
    integer_attributes: [u64; 4],
    /// As the last run left them.
    pub values: Values,
    /// How many trials have spent their budget, and the most work that one needed to end.
    endless: u32,
    longest: u64,
    /// The sum of [`Outcome::work`] so far.
    pub work: u64,
    /// The first undefined thing that a run did.
    pub undefined: Option<(Undefined, Option<Inst>)>,
}

impl<'a> Source<'a> {
    pub fn new(plan: &'a Plan<'a>, demand: &'a Demand) -> Self {
        Self {
            plan,
            demand,
            integer_attributes: demand.integer_attributes(plan.function),
            values: Values::new(plan.function, plan.target.wave_size().lanes() as usize),
            endless: 0,
            longest: 0,
            work: 0,
            undefined: None,
        }
    }

    /// The work that a run usually may take.
    pub fn usual_budget(&self) -> u64 {
        200_000 + 400 * self.plan.function.inst_count() as u64
    }

    fn budget(&self) -> u64 {
        match self.longest {
            0 => self.usual_budget() << (2 * (self.endless / FAILURES_FOR_A_RAISE).min(MOST_RAISES)),
            longest => self.usual_budget().max(longest + longest / 4),
        }
    }

    /// Runs a trial, leaving out the lanes that would do something undefined.
    pub fn run(&mut self, trial: Trial) -> Option<Reference> {
        let (plan, target) = (self.plan, self.plan.target);
        let inputs = Inputs::new(plan.function, self.demand, target.wave_size().lanes(), &trial);
        let model = TextureModel {
            gfx12: target.generation() >= Generation::Gfx12,
            has_feedback: plan.has_feedback,
            palette: trial.palette,
            no_derivatives: target.has_feature(Features::GFX90A),
        };
        let (mut exec, mut racy) = (inputs.exec(), FxHashSet::default());
        let budget = trial.budget.unwrap_or(self.budget());
        for _ in 0..REPEATS {
            let (mut world, known_races) = (World::new(trial.seed, model), racy.len());
            world.integer_attributes = self.integer_attributes;
            let outcome = interp::run(plan, inputs, exec, budget, &mut world, &mut self.values, &mut racy);
            self.work += outcome.work + plan.function.value_count() as u64 / 2;
            self.undefined = self.undefined.or(outcome.undefined);
            match outcome.undefined {
                None if racy.len() == known_races => {
                    self.longest = self.longest.max(outcome.work);
                    return Some(Reference { trial, outcome, world });
                }
                None => {}
                Some(_) if outcome.work > budget => exec = self.cheaper(trial.seed, exec, &outcome)?,
                Some(_) => exec = self.safer(exec, &outcome)?,
            }
        }
        None
    }

    /// The lanes to try after the budget ran out: one quad, for which it lasts longer. The loop may be
    /// endless or merely long, so seeds take turns at a quad that had left it and at one that had not.
    fn cheaper(&mut self, seed: u64, exec: u64, outcome: &Outcome) -> Option<u64> {
        let first_quad = |lanes: u64| whole_quads(lanes & lanes.wrapping_neg()) & exec;
        let busy = whole_quads(outcome.spoiled);
        let preferred = exec & if seed % 3 == 2 { !busy } else { busy };
        let quad = first_quad(if preferred == 0 { exec } else { preferred });
        let is_last_try = quad == exec || self.plan.sets_exec();
        self.endless += u32::from(is_last_try);
        (!is_last_try).then_some(quad)
    }

    /// The lanes to try after some did something undefined.
    fn safer(&self, exec: u64, outcome: &Outcome) -> Option<u64> {
        let plan = self.plan;
        match exec & !if plan.uses_quads { whole_quads(outcome.spoiled) } else { outcome.spoiled } {
            _ if plan.sets_exec() => None,
            // What helper lanes add to an operation across lanes is undefined, so try without any.
            0 if plan.uses_quads && whole_quads(exec) != exec => Some(whole_quads(exec)),
            // A single lane races with no other.
            0 if exec.count_ones() > 1 && !plan.uses_quads => Some(exec & exec.wrapping_neg()),
            0 => None,
            fewer => Some(fewer),
        }
    }
}

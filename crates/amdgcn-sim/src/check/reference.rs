//! Gets runs of the interpreter in which nothing undefined happens.

use amdgcn_ir::Inst;
use amdgcn_isa::{Features, Generation};
use rustc_hash::FxHashSet;

use crate::inputs::{Demand, Inputs, Trial};
use crate::interp::{self, Outcome, Plan, Undefined, Workspace};
use crate::math::whole_quads;
use crate::world::{TextureModel, World};

/// How often a run is repeated with fewer lanes or with more memory taken as undefined.
const REPEATS: usize = 6;
/// While no run has ended, the budget is the usual one times these, by how many seeds have spent theirs.
const RAISES: [u64; 12] = [1, 1, 1, 1, 4, 1, 1, 16, 1, 1, 1, 64];

pub struct Reference {
    pub trial: Trial,
    pub outcome: Outcome,
    pub world: World,
}

pub struct Source<'a> {
    plan: &'a Plan<'a>,
    demand: &'a Demand,
    integer_attributes: [u64; 4],
    /// As the last run left it.
    pub workspace: Workspace,
    /// How many trials have spent their budget, and the most work that a wave of one needed to end.
    endless: usize,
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
            workspace: Workspace::new(plan.function),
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

    fn budget(&self, trial: &Trial) -> u64 {
        trial.budget.unwrap_or(match self.longest {
            0 => self.usual_budget() * RAISES.get(self.endless).unwrap_or(&1),
            longest => self.usual_budget().max(longest + longest / 4),
        })
    }

    /// Whether no run has ended, with any budget.
    pub fn seems_endless(&self) -> bool {
        self.longest == 0 && self.endless >= RAISES.len()
    }

    pub fn inputs<'t>(&self, trial: &'t Trial) -> Inputs<'t>
    where
        'a: 't,
    {
        self.plan.inputs(self.demand, trial)
    }

    /// Runs a trial, leaving out the lanes that would do something undefined.
    pub fn run(&mut self, trial: Trial) -> Result<Reference, Undefined> {
        let (plan, target, inputs) = (self.plan, self.plan.target, self.inputs(&trial));
        let model = TextureModel {
            gfx12: target.generation() >= Generation::Gfx12,
            has_feedback: plan.has_feedback,
            no_derivatives: target.has_feature(Features::GFX90A),
        };
        let (mut exec, mut racy) = (inputs.exec(), FxHashSet::default());
        let budget = self.budget(&trial);
        if self.longest == 0
            && budget > self.usual_budget()
            && trial.steering.is_none()
            && !trial.is_whole_group
        {
            exec &= whole_quads(exec & exec.wrapping_neg());
        }
        for _ in 0..REPEATS {
            let (mut world, known_races) = (World::new(trial.seed, model), racy.len());
            world.integer_attributes = self.integer_attributes;
            let outcome = interp::run(plan, inputs, exec, budget, &mut world, &mut self.workspace, &mut racy);
            self.work += outcome.work + plan.function.value_count() as u64 / 4;
            self.undefined = self.undefined.or(outcome.undefined);
            match outcome.undefined {
                None if racy.len() == known_races => {
                    self.longest = self.longest.max(outcome.work / inputs.waves().len() as u64);
                    return Ok(Reference { trial, outcome, world });
                }
                None => {}
                Some((why, _)) if trial.is_whole_group => return Err(why),
                Some((why, _)) if trial.steering.as_ref().is_some_and(|it| !it.has_companions) => {
                    return Err(why);
                }
                Some((why, _)) if outcome.work > budget => {
                    exec = self.cheaper(trial.seed, exec, &outcome).ok_or(why)?
                }
                Some((why, _)) => exec = self.safer(exec, &outcome).ok_or(why)?,
            }
        }
        Err(Undefined::Write)
    }

    /// The lanes to try after the budget ran out: one quad, for which it lasts longer. The loop may be
    /// endless or merely long, so seeds take turns at a quad that had left it and at one that had not.
    fn cheaper(&mut self, seed: u64, exec: u64, outcome: &Outcome) -> Option<u64> {
        let first_quad = |lanes: u64| whole_quads(lanes & lanes.wrapping_neg()) & exec;
        let busy = whole_quads(outcome.spoiled);
        let preferred = exec & if seed % 3 == 2 { !busy } else { busy };
        let quad = first_quad(if preferred == 0 { exec } else { preferred });
        let is_last_try = quad == exec || self.plan.sets_exec();
        self.endless += usize::from(is_last_try);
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

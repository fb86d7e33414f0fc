//! The smallest IR that can host the rewrites: a list of image operations over named values.

use std::collections::HashMap;

use amdgcn_image::rewrite::{self, Host, Operand, Origin, Plan, Rules, Site, Usage};
use amdgcn_image::{ImageDesc, ImageOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An input, of the width that its use needs.
    Input(u8),
    Constant(u32),
    Undefined,
    /// Conversions of a 16-bit input.
    FpExt(u8),
    ZExt(u8),
    SExt(u8),
    /// One result of one operation.
    Result(usize, usize),
}

#[derive(Clone, Debug)]
pub struct Program {
    pub rules: Rules,
    pub sites: Vec<Site<Value>>,
    /// A result that is not listed is unused.
    pub usage: HashMap<Value, Usage>,
}

/// A program after the rewrites.
pub struct Rewritten {
    pub plans: Vec<Plan<Value>>,
    pub program: Program,
    /// The new result that stands for each used result of the original.
    pub results: HashMap<Value, Value>,
}

impl Host for Program {
    type Value = Value;

    fn origin(&self, operand: Value) -> Origin<Value> {
        match operand {
            Value::Input(_) | Value::Result(..) => Origin::Unknown,
            Value::Constant(bits) => Origin::Constant(bits),
            Value::Undefined => Origin::Undefined,
            Value::FpExt(input) => Origin::Half(Value::Input(input)),
            Value::ZExt(input) => Origin::ZeroExtended(Value::Input(input)),
            Value::SExt(input) => Origin::SignExtended(Value::Input(input)),
        }
    }

    fn usage(&self, result: Value) -> Usage {
        self.usage.get(&result).copied().unwrap_or(Usage::Unused)
    }
}

impl Program {
    pub fn new(rules: Rules) -> Self {
        Self { rules, sites: Vec::new(), usage: HashMap::new() }
    }

    /// Appends an operation. Operands that `leading` does not give are inputs, each a different one.
    pub fn push(&mut self, desc: ImageDesc, leading: &[Value], usage: &[Usage]) {
        let operand = |at: usize| {
            leading.get(at).copied().unwrap_or(Value::Input(100 + (desc.operand_count() - at) as u8))
        };
        let op = ImageOp::new(desc, (0..desc.operand_count()).map(operand)).unwrap();
        let last = self.sites.last();
        let follows_effect = last.is_some_and(|site| site.op.desc().has_side_effects());
        let epoch = last.map_or(0, |site| site.epoch) + u32::from(follows_effect || desc.has_side_effects());
        let results: Vec<_> =
            (0..desc.result_count()).map(|result| Value::Result(self.sites.len(), result)).collect();
        self.usage.extend(
            results.iter().copied().zip(usage.iter().copied()).filter(|(_, usage)| *usage != Usage::Unused),
        );
        self.sites.push(Site { op, results: results.into(), epoch });
    }

    /// Plans the rewrites and makes the edits.
    pub fn rewritten(&self) -> Rewritten {
        let plans = rewrite::plan(self, &self.sites, self.rules);
        let (mut program, mut results, mut starts) = (Self::new(self.rules), HashMap::new(), Vec::new());
        for (site, plan) in self.sites.iter().zip(&plans) {
            starts.push(program.sites.len());
            for op in plan.ops() {
                let op = op.map(|operand| match operand {
                    Operand::Value(value) => results.get(&value).copied().unwrap_or(value),
                    Operand::Constant(bits) => Value::Constant(bits),
                });
                let results =
                    (0..op.desc().result_count()).map(|at| Value::Result(program.sites.len(), at)).collect();
                program.sites.push(Site { op, results, epoch: site.epoch });
            }
            for (&old, source) in site.results.iter().zip(&plan.results) {
                let Some(source) = source else { continue };
                let new = Value::Result(starts[source.site] + source.op, source.result);
                let usage = if source.is_halved { Usage::Whole } else { self.usage(old) };
                program.usage.insert(new, usage.max(program.usage(new)));
                results.insert(old, new);
            }
        }
        Rewritten { plans, program, results }
    }
}

impl Rewritten {
    /// The names of the rewrites that were made.
    pub fn made(&self) -> Vec<&'static str> {
        let notes = self.plans.iter().flat_map(|plan| &plan.record.notes);
        notes.filter(|note| note.is_made()).map(|note| note.rewrite.name()).collect()
    }
}

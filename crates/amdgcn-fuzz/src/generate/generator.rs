//! The state of the generator. Its methods are spread over the files of this module, by subject.

use std::collections::HashSet;

use amdgcn_isa::Target;
use fastrand::Rng;

use super::tables::Row;
use super::values::Value;
use crate::program::{Program, Ty};

pub(super) struct Generator {
    pub rng: Rng,
    pub target: Target,
    pub program: Program,
    /// Nothing but a few image reads that feed each other, and no stores. Their addresses and results then
    /// compete for the same few registers.
    pub is_chain: bool,
    /// How often each table is drawn from; the empty one stands for image calls.
    pub mix: Vec<(u32, &'static [Row])>,
    /// The percentage of statements that are control flow.
    pub branchiness: u32,
    pub uses_flags: bool,
    pub has_several_latches: bool,
    pub returned: Vec<Ty>,
    pub exports: bool,
    pub names: usize,
    pub scope: Vec<Value>,
    pub used: HashSet<String>,
    /// Whether this statement is to read only uniform values, and whether it has so far.
    pub wants_uniform: bool,
    pub reads_only_uniform: bool,
    pub labels: Vec<Label>,
    /// The labels that a jump may leave for.
    pub exits: Vec<usize>,
    pub sinks: usize,
}

/// A block that is yet to be placed.
#[derive(Default)]
pub struct Label {
    /// The blocks that lead to it, with what is in scope there.
    pub edges: Vec<(usize, Vec<Value>)>,
}

//! The image rewrites on LLVM IR: answers their questions, and makes their edits.
//!
//! It works on any valid function, since it looks only at image calls and at what moves their lanes.

mod call;
mod callee;
mod demand;
mod edit;
mod found;
mod lane;

use amdgcn_image::rewrite::{self, Host, Origin, Record, Rules, Usage};
use amdgcn_ir::Attributes;
use amdgcn_isa::Target;
use inkwell::module::Module;

use self::demand::Demand;
use self::found::{Found, find_calls};
use self::lane::Lane;
use crate::ffi::{Mod, Val};
use crate::{Error, ImageCall};

/// A function with a body, in a module that has passed LLVM's verifier.
#[derive(Clone, Copy)]
pub struct Definition<'m> {
    module: Mod<'m>,
    function: Val<'m>,
}

/// What [`Definition::rewrite_images`] did.
#[derive(Clone, Debug, Default)]
pub struct Rewritten {
    /// The calls that the chip can run, as they were, in source order.
    pub calls: Vec<(ImageCall, Record)>,
    /// An error for each other image call. Those stay as they are.
    pub errors: Vec<Error>,
}

/// The functions that have a body, in source order.
pub fn definitions<'m>(module: &'m Module<'_>) -> impl Iterator<Item = Definition<'m>> {
    let module = Mod::new(module);
    // Rewriting one may erase the declaration that follows it, so the list is made first.
    let functions: Vec<_> = module.definitions().collect();
    functions.into_iter().map(move |function| Definition { module, function })
}

impl<'m> Definition<'m> {
    /// Its name.
    pub fn name(self) -> String {
        self.function.name().into_owned()
    }

    /// Its attributes, less those with an invalid value.
    pub fn attributes(self) -> Attributes {
        let mut attributes = Attributes::default();
        for (key, value) in self.function.string_attributes() {
            crate::walk::attributes::apply(&mut attributes, &key, &value);
        }
        attributes
    }

    /// Lists its image calls, and with `rules` rewrites them.
    pub fn rewrite_images(self, target: Target, rules: Option<Rules>) -> Rewritten {
        let _span = tracing::debug_span!("rewrite-llvm").entered();
        let (found, errors) = find_calls(self.function, target);
        let records: Vec<_> = match rules.filter(|_| !found.is_empty()) {
            None => found.iter().map(|found| Record::unchanged(found.described.desc)).collect(),
            Some(rules) => {
                let keeps_denormals =
                    self.attributes().float_mode.denormals_f16 == amdgcn_ir::DenormalMode::IEEE;
                let host = Answers { demand: Demand::new(self.function, &found), keeps_denormals };
                let sites: Vec<_> = found.iter().filter_map(Found::site).collect();
                let plans = rewrite::plan(&host, &sites, rules);
                edit::apply(self.module, &found, &plans);
                plans.into_iter().map(|plan| plan.record).collect()
            }
        };
        Rewritten { calls: found.iter().map(|found| found.summary).zip(records).collect(), errors }
    }
}

struct Answers<'m> {
    demand: Demand<'m>,
    /// Otherwise a conversion flushes halves that the texture unit would keep.
    keeps_denormals: bool,
}

impl<'m> Host for Answers<'m> {
    type Value = Lane<'m>;

    fn origin(&self, operand: Lane<'m>) -> Origin<Lane<'m>> {
        match operand.origin() {
            Origin::Half(_) if !self.keeps_denormals => Origin::Unknown,
            origin => origin,
        }
    }

    fn usage(&self, result: Lane<'m>) -> Usage {
        match self.demand.usage(result.value, result.slot) {
            Usage::AsHalf if !self.keeps_denormals => Usage::Whole,
            usage => usage,
        }
    }
}

//! The passes by name, and what a user who debugs can ask of the runner.

use amdgcn_ir::Options;

use super::list::PIPELINE;
use super::pass::Pass;

/// One pass of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassInfo {
    /// Its name on the command line.
    pub name: &'static str,
    /// The code is right without it.
    pub is_optional: bool,
    /// The IR that it takes.
    pub input: &'static str,
}

/// Every pass, in running order.
pub fn passes() -> Vec<PassInfo> {
    fn infos<F>(passes: &[Pass<F>], input: &'static str) -> Vec<PassInfo> {
        passes.iter().map(|&Pass { name, is_optional, .. }| PassInfo { name, is_optional, input }).collect()
    }
    use std::slice::from_ref;
    [
        infos(PIPELINE.shader, "shader IR"),
        infos(from_ref(&PIPELINE.select), "shader IR"),
        infos(PIPELINE.machine, "machine IR"),
        infos(PIPELINE.allocation, "machine IR"),
        infos(from_ref(&PIPELINE.lower), "machine IR"),
        infos(PIPELINE.physical, "machine code"),
        infos(from_ref(&PIPELINE.encode), "machine code"),
    ]
    .concat()
}

/// The pass with this name.
pub fn find_pass(name: &str) -> Option<PassInfo> {
    passes().into_iter().find(|pass| pass.name == name)
}

/// Which passes are skipped, and which are watched. The default is none of either.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    /// Optional passes that do not run.
    pub disabled: Vec<PassInfo>,
    /// The IR is shown after these.
    pub print_after: Vec<PassInfo>,
    /// Gets that text at once, so that it is there even if a later pass crashes.
    pub print: Option<fn(&str)>,
}

impl Controls {
    /// Whether the pipeline leaves out a pass.
    pub fn skips(&self, name: &str, is_optional: bool, options: &Options) -> bool {
        is_optional && (!options.optimize || self.disabled.iter().any(|pass| pass.name == name))
    }

    /// The passes that run before register allocation.
    pub fn before_allocation(&self, options: &Options) -> Vec<PassInfo> {
        let before = passes().into_iter().take_while(|pass| pass.name != PIPELINE.allocation[0].name);
        before.filter(|pass| !self.skips(pass.name, pass.is_optional, options)).collect()
    }
}

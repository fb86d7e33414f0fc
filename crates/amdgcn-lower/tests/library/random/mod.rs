//! Random sequences of the builder's steps, right and wrong. None panics, each error names its step, and what `finish`
//! accepts compiles and passes `verify`.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose other sequences.

mod arithmetic;
mod control;
mod host;
mod memory;
mod stage;
mod texture;

use std::cell::Cell;

use amdgcn_lower::shader::{Builder, Shader, Stage, Type};
use amdgcn_lower::{Compiler, Error, FloatRules, Options, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::host::{Host, Step};
use crate::targets;

const STAGES: [Stage; 6] = [
    Stage::Pixel,
    Stage::Pixel,
    Stage::Vertex,
    Stage::Compute([8, 4, 1]),
    Stage::Compute([5, 7, 2]),
    Stage::Kernel([64, 1, 1]),
];
const KINDS: [Step; 16] = [
    arithmetic::unary,
    arithmetic::binary,
    arithmetic::binary,
    arithmetic::convert,
    arithmetic::other,
    arithmetic::subgroup,
    arithmetic::subgroup,
    control::variable,
    control::structured,
    control::branch,
    memory::access,
    memory::atomic,
    memory::order,
    stage::input,
    texture::texture,
    texture::instruction,
];

#[derive(Clone, Debug)]
struct Case {
    target: usize,
    triple: Option<&'static str>,
    stage: Stage,
    optimize: bool,
    relax: bool,
    /// The seed of each step's choices, and then that of the outputs.
    steps: Vec<u64>,
    outputs: u64,
}

fn cases() -> impl Strategy<Value = Case> {
    let triple = select(&[None, None, Some("amdgcn-mesa-mesa3d"), Some("amdgcn--amdpal")][..]);
    let steps = prop::collection::vec(any::<u64>().no_shrink(), 0..12);
    let parts = (
        0..targets().len(),
        triple,
        select(&STAGES[..]),
        any::<[bool; 2]>(),
        steps,
        any::<u64>().no_shrink(),
    );
    parts.prop_map(|(target, triple, stage, [optimize, relax], steps, outputs)| Case {
        target,
        triple,
        stage,
        optimize,
        relax,
        steps,
        outputs,
    })
}

/// The shader, and what was done to build it.
fn build(case: &Case, target: &Target) -> (Result<Shader, Error>, String) {
    let target = match case.triple.filter(|_| !matches!(case.stage, Stage::Kernel(_))) {
        Some(triple) => target.clone().with_triple(triple).unwrap(),
        None => target.clone(),
    };
    let mut b = Builder::new("main", case.stage, &target);
    let foreign = Builder::new("other", Stage::Pixel, &target).user_data(Type::U32);
    let mut host = Host::new(&mut b, case.stage, foreign, &KINDS);
    for (location, &seed) in (1..).zip(&case.steps) {
        b.set_location(location);
        host.reseed(seed);
        host.step(&mut b);
    }
    host.reseed(case.outputs);
    let outputs = stage::outputs(&mut host, &mut b);
    (b.finish(&outputs), host.log)
}

#[test]
fn what_finish_accepts_passes_verify() {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    let ([refused, undefined, verified], targets) = ([0u32; 3].map(Cell::new), targets());
    let outcome = TestRunner::new(config).run(&cases(), |case| {
        let (shader, log) = build(&case, &targets[case.target]);
        let shader = match shader {
            Ok(shader) => shader,
            Err(error) => {
                let names_step =
                    |it: &amdgcn_lower::Diagnostic| it.message.starts_with('`') && it.location.is_some();
                prop_assert!(error.diagnostics.iter().all(names_step), "{error}\n{log}");
                refused.update(|count| count + 1);
                return Ok(());
            }
        };
        let mut options = Options::default();
        (options.optimize, options.check_allocation) = (case.optimize, true);
        options.float_rules = if case.relax { FloatRules::Relaxed } else { FloatRules::Exact };
        let binary = Compiler::new(options)
            .compile(&shader)
            .map_err(|error| TestCaseError::fail(format!("{error}\n{log}")))?;
        match shader.verify(&binary) {
            Ok(()) => verified.update(|count| count + 1),
            // Such a program branches on what it never wrote, say. No code is wrong for it.
            Err(error) if error.to_string().contains("on every input tried") => {
                undefined.update(|count| count + 1)
            }
            Err(error) => prop_assert!(false, "{error}\n{log}\n{}", binary.assembly()),
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let [refused, undefined, verified] = [refused, undefined, verified].map(Cell::into_inner);
    println!("{refused} refused, {undefined} undefined on every input, {verified} verified");
    assert!(verified > refused && 10 * refused > verified && 10 * undefined < verified);
}

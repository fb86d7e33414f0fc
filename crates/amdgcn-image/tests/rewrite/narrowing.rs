//! dmask narrowing: one operation, any set of used results, any chip.
//!
//! Each property is a function of a [`Case`]. It runs on random cases from all intrinsics and chips, and on
//! every case of a small space.

use amdgcn_image::rewrite::{Host, Rules, Usage};
use amdgcn_image::{AtomicOp, BaseOp, Dim, ImageDesc, Sampling};
use amdgcn_isa::Target;
use proptest::prelude::*;

use crate::program::{Program, Rewritten, Value};
use crate::strategies::{Wish, intrinsic, target, wish};

#[derive(Clone, Copy, Debug)]
struct Case {
    target: Target,
    desc: ImageDesc,
    /// A bit for each result: the lanes, then the status word.
    used: u16,
}

type Property = fn(Case, &Program, &Rewritten);

impl Case {
    fn uses(self, result: usize) -> bool {
        result < self.desc.result_count() && self.used >> result & 1 == 1
    }

    fn used_lanes(self) -> impl Iterator<Item = usize> {
        (0..self.desc.result_lanes()).filter(move |&lane| self.uses(lane))
    }

    /// Whether its dmask has a bit for each lane of its result.
    fn may_narrow(self) -> bool {
        let counts_lanes = matches!(
            self.desc.base,
            BaseOp::Load { .. } | BaseOp::Sample(_) | BaseOp::ResInfo | BaseOp::GetLod
        );
        counts_lanes && !self.desc.has_side_effects()
    }

    fn check(self, properties: &[Property]) {
        let mut program = Program::new(Rules { target: self.target, demote_d16: false });
        let usage: Vec<_> =
            (0..16).map(|result| if self.uses(result) { Usage::Whole } else { Usage::Unused }).collect();
        program.push(self.desc, &[], &usage);
        let rewritten = program.rewritten();
        properties.iter().for_each(|property| property(self, &program, &rewritten));
    }
}

/// The operation that is left, if any.
fn narrowed(after: &Rewritten) -> Option<ImageDesc> {
    assert!(after.program.sites.len() <= 1);
    after.program.sites.first().map(|site| *site.op.desc())
}

fn assert_same_result(case: Case, before: &Program, after: &Rewritten, result: usize) {
    let old = Value::Result(0, result);
    let new = after.results.get(&old).unwrap_or_else(|| panic!("{case:?} loses result {result}"));
    assert_eq!(after.program.fetched(*new), before.fetched(old), "{case:?}");
}

fn each_used_lane_keeps_its_channel(case: Case, before: &Program, after: &Rewritten) {
    case.used_lanes().for_each(|lane| assert_same_result(case, before, after, lane));
}

fn the_status_word_survives(case: Case, before: &Program, after: &Rewritten) {
    let status = case.desc.result_lanes();
    if case.uses(status) {
        assert_same_result(case, before, after, status);
        assert!(
            narrowed(after).is_some_and(|desc| !desc.dmask.is_empty()),
            "{case:?} fetches a status alone"
        );
    }
}

fn the_mask_is_minimal(case: Case, before: &Program, after: &Rewritten) {
    let is_used = before.sites[0].results.iter().any(|&result| before.usage(result) != Usage::Unused);
    if case.may_narrow() {
        let channels = narrowed(after).map(|desc| usize::from(desc.dmask.count()));
        assert_eq!(channels, is_used.then(|| case.used_lanes().count().max(1)), "{case:?}");
    } else if !case.desc.has_side_effects() {
        assert_eq!(narrowed(after).is_some(), is_used, "{case:?}");
    }
}

fn narrowing_twice_changes_nothing(case: Case, _: &Program, after: &Rewritten) {
    assert_eq!(after.program.rewritten().made(), [""; 0], "{case:?}");
}

fn gathers_atomics_and_other_effects_are_left_alone(case: Case, _: &Program, after: &Rewritten) {
    let must_stay = case.desc.has_side_effects() && !case.desc.is_empty_read();
    if !case.may_narrow() && (must_stay || narrowed(after).is_some()) {
        assert_eq!(narrowed(after), Some(case.desc));
    }
}

fn a_legal_variant_exists(case: Case, _: &Program, after: &Rewritten) {
    let Some(desc) = narrowed(after) else { return };
    let lowering = desc.lower(case.target, true).unwrap_or_else(|cause| panic!("{case:?}: {cause}"));
    let variant = lowering.variant(lowering.slots.len());
    assert!(variant.exists(), "{case:?} needs {variant}");
}

fn case() -> impl Strategy<Value = Case> {
    (target(), intrinsic(), wish(), any::<u16>()).prop_filter_map(
        "the chip lacks it",
        |(target, intrinsic, wish, used)| {
            Some(Case { target, desc: wish.grant(intrinsic.base(), intrinsic.dim(), target)?, used })
        },
    )
}

macro_rules! properties {
    ($($property:ident),*) => {
        const ALL: &[Property] = &[$($property),*];

        mod at_random {
            proptest::proptest! {
                #![proptest_config(crate::config())]
                $(#[test] fn $property(case in super::case()) { case.check(&[super::$property]) })*
            }
        }
    };
}

properties!(
    each_used_lane_keeps_its_channel,
    the_status_word_survives,
    the_mask_is_minimal,
    narrowing_twice_changes_nothing,
    gathers_atomics_and_other_effects_are_left_alone,
    a_legal_variant_exists
);

/// Every dmask, set of used results, d16, TFE and LWE, for each kind of operation and of data layout.
#[test]
fn all_hold_on_every_small_case() {
    let plain = Sampling::default();
    let reads = [BaseOp::LOAD, BaseOp::Sample(plain), BaseOp::ResInfo, BaseOp::GetLod];
    let others = [BaseOp::Gather4(plain), BaseOp::MsaaLoad, BaseOp::Atomic(AtomicOp::Add), BaseOp::STORE];
    let chips = ["gfx600", "gfx803", "gfx810", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1200"];
    let wish = |bits: u8| Wish {
        dmask: bits & 15,
        d16: bits & 16 != 0,
        tfe: bits & 32 != 0,
        lwe: bits & 64 != 0,
        ..Wish::PLAIN
    };
    let mut checked = 0;
    for target in chips.map(|name| Target::from_name(name).unwrap()) {
        for base in reads.into_iter().chain(others) {
            let dim = if base == BaseOp::MsaaLoad { Dim::D2Msaa } else { Dim::D2 };
            let descs: std::collections::HashSet<_> =
                (0..128).filter_map(|bits| wish(bits).grant(base, dim, target)).collect();
            for desc in descs {
                (0..1 << desc.result_count()).for_each(|used| Case { target, desc, used }.check(ALL));
                checked += 1 << desc.result_count();
            }
        }
    }
    assert!(checked > 20_000, "only {checked} cases");
}

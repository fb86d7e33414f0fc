//! All the rewrites together, on short programs in which zeros, halves and repeated addresses are common.

use std::collections::BTreeSet;

use amdgcn_image::rewrite::{Host, Outcome, Usage};
use amdgcn_image::{BaseOp, Part};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::program::{Program, Value};
use crate::strategies::program;

/// The address dwords and the data dwords of all its instructions.
fn dwords(program: &Program) -> (i32, i32) {
    let descs = program.sites.iter().map(|site| site.op.desc()).filter(|desc| !desc.is_empty_read());
    descs.map(|desc| desc.lower(program.rules.target, true).unwrap()).fold(
        (0, 0),
        |(address, data), lowering| {
            let desc = lowering.desc;
            let lanes = desc.result_lanes().max(desc.data_range().len());
            let packs =
                desc.d16 && lowering.target.image_unit().d16() == Some(amdgcn_isa::image::D16Format::Packed);
            let own = lanes.div_ceil(if packs { 2 } else { 1 }) + usize::from(desc.has_status());
            (address + lowering.address.len() as i32, data + own as i32)
        },
    )
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_used_result_holds_what_it_held(before in program()) {
        let after = before.rewritten();
        for &old in before.usage.keys() {
            prop_assert_eq!(after.program.fetched(after.results[&old]), before.fetched(old));
        }
    }

    #[test]
    fn memory_gets_the_same_texels_in_the_same_order(before in program()) {
        let (old, new) = (before.effects(), before.rewritten().program.effects());
        prop_assert_eq!(old.len(), new.len());
        for (old, new) in old.iter().zip(&new) {
            prop_assert_eq!(&old.request, &new.request);
            let refines = old.data.iter().zip(&new.data).all(|(old, new)| old == new || *old == Value::Undefined);
            prop_assert!(refines, "{:?} became {:?}", old.data, new.data);
        }
    }

    #[test]
    fn a_result_becomes_a_half_only_if_allowed_and_rounded_anyway(before in program()) {
        let after = before.rewritten();
        for (&old, &new) in &after.results {
            let (Value::Result(site, result), Value::Result(new_site, _)) = (old, new) else { unreachable!() };
            let (was, is) = (before.sites[site].op.desc(), after.program.sites[new_site].op.desc());
            let is_halved = result < was.result_lanes() && is.d16 != was.d16;
            prop_assert_eq!(after.plans[site].results[result].map(|source| source.is_halved), Some(is_halved));
            prop_assert!(!is_halved || before.rules.demote_d16 && before.usage(old) == Usage::AsHalf);
        }
    }

    #[test]
    fn the_notes_add_up_to_what_is_saved_and_nothing_grows(before in program()) {
        let after = before.rewritten();
        let notes = after.plans.iter().flat_map(|plan| &plan.record.notes);
        let claimed = notes.fold((0, 0), |(address, data), note| match note.outcome {
            Outcome::Made(saving) => (address + saving.address, data + saving.data),
            Outcome::Blocked(_) => (address, data),
        });
        let (old, new) = (dwords(&before), dwords(&after.program));
        prop_assert_eq!(claimed, (old.0 - new.0, old.1 - new.1));
        prop_assert!(new.0 <= old.0 && new.0 + new.1 <= old.0 + old.1);
        prop_assert!(after.program.sites.len() <= before.sites.len());
    }

    #[test]
    fn no_zero_lod_mip_bias_or_offset_is_left(before in program()) {
        for site in before.rewritten().program.sites.iter().filter(|site| site.op.desc().base != BaseOp::ResInfo) {
            for part in [Part::Lod, Part::Mip, Part::Bias, Part::Offset] {
                prop_assert_ne!(site.op.part(part), Some(Value::Constant(0)));
            }
        }
    }

    #[test]
    fn msaa_load_is_made_only_where_it_is_sound(before in program()) {
        let is_sound = before.rules.target.image_unit().has_sound_msaa_load();
        prop_assert!(is_sound || !before.rewritten().made().contains(&"msaa-load"));
    }

    #[test]
    fn rewriting_twice_changes_nothing(before in program()) {
        prop_assert_eq!(before.rewritten().program.rewritten().made(), [""; 0]);
    }
}

/// Otherwise the properties above could hold of a rewrite that never ran.
#[test]
fn the_programs_reach_every_rewrite() {
    let (strategy, mut runner) = (program(), TestRunner::deterministic());
    let made = |_| strategy.new_tree(&mut runner).unwrap().current().rewritten().made();
    let names: BTreeSet<_> = (0..2000).flat_map(made).collect();
    assert_eq!(names.len(), 14, "{names:?}");
}

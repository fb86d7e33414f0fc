//! Cases that random programs do not reach, and the reasons that are given.

use amdgcn_image::rewrite::{MissedReason, Outcome, Rules, Usage};
use amdgcn_image::{BaseOp, Dim, Dmask, ImageDesc, Part};
use amdgcn_isa::Target;

use crate::program::Program;
use crate::program::Value::{self, *};

const LOAD: ImageDesc = ImageDesc::new(BaseOp::LOAD, Dim::D2);
const STORE: ImageDesc = ImageDesc::new(BaseOp::STORE, Dim::D2);
const ALL: &[Usage] = &[Usage::Whole; 5];

fn program(chip: &str, ops: &[(ImageDesc, &[Value])]) -> Program {
    let mut program = Program::new(Rules { target: Target::from_name(chip).unwrap(), demote_d16: false });
    ops.iter().for_each(|(desc, operands)| program.push(*desc, operands, ALL));
    program
}

fn missed_reasons(chip: &str, ops: &[(ImageDesc, &[Value])]) -> Vec<MissedReason> {
    let notes = program(chip, ops).rewritten().plans.into_iter().flat_map(|plan| plan.record.notes);
    notes
        .filter_map(|note| if let Outcome::Blocked(reason) = note.outcome { Some(reason) } else { None })
        .collect()
}

/// How many are left of a load, a `second` one at the same address, and a load at `lane` of each.
fn dependent_reads_left(second: ImageDesc, lane: usize) -> usize {
    let address = [Input(0), Input(1)];
    let dependent = [0, 1].map(|site| [Result(site, lane), Input(1)]);
    let ops = [(LOAD, &address[..]), (second, &address), (LOAD, &dependent[0]), (LOAD, &dependent[1])];
    program("gfx1030", &ops).rewritten().program.sites.len()
}

#[test]
fn reads_that_depend_on_merged_reads_merge_in_the_same_run() {
    assert_eq!(dependent_reads_left(LOAD, 2), 2);
}

#[test]
fn reads_that_depend_on_other_channels_stay_apart() {
    assert_eq!(dependent_reads_left(ImageDesc { dmask: Dmask::new(0xc), ..LOAD }, 0), 3);
}

#[test]
fn a_write_or_a_status_word_keeps_reads_apart() {
    assert_eq!(missed_reasons("gfx1030", &[(LOAD, &[]), (STORE, &[]), (LOAD, &[])]), [MissedReason::Apart]);
    assert_eq!(
        missed_reasons("gfx1030", &[(LOAD, &[]), (ImageDesc { tfe: true, ..LOAD }, &[])]),
        [MissedReason::StatusWord]
    );
}

#[test]
fn a16_names_the_operand_in_its_way() {
    let y = Part::Coord(1);
    assert_eq!(missed_reasons("gfx1030", &[(LOAD, &[ZExt(0), Input(1)])]), [MissedReason::NotWidened(y)]);
    assert_eq!(
        missed_reasons("gfx1030", &[(LOAD, &[ZExt(0), Constant(1 << 16)])]),
        [MissedReason::Inexact(y)]
    );
    assert_eq!(missed_reasons("gfx1200", &[(LOAD, &[ZExt(0), SExt(1)])]), [MissedReason::SignExtended(y)]);
    assert_eq!(missed_reasons("gfx803", &[(LOAD, &[ZExt(0), ZExt(1)])]), [MissedReason::NotOnChip]);
    assert_eq!(
        missed_reasons("gfx1030", &[(ImageDesc { dim: Dim::D1, ..LOAD }, &[ZExt(0)])]),
        [MissedReason::NothingSaved]
    );
}

#[test]
fn a_store_names_the_rule_that_it_misses() {
    let two = |dmask| ImageDesc { dmask: Dmask::new(dmask), ..STORE };
    assert_eq!(
        missed_reasons("gfx1100", &[(two(9), &[Input(0), Constant(0)])]),
        [MissedReason::GapInDmask(Dmask::new(9))]
    );
    assert_eq!(
        missed_reasons("gfx1100", &[(two(3), &[Input(0), Constant(1 << 31)])]),
        [MissedReason::NegativeZero]
    );
    assert_eq!(missed_reasons("gfx1100", &[(two(3), &[Input(0), Input(0)])]), [MissedReason::FillsWithZero]);
    assert_eq!(
        missed_reasons("gfx1200", &[(two(3), &[Input(0), Constant(0)])]),
        [MissedReason::FillsWithFirstLane]
    );
}

#[test]
fn samples_merge_only_with_equal_channels_and_at_a_gain() {
    let load = |dmask| ImageDesc { dim: Dim::D2Msaa, dmask: Dmask::new(dmask), ..LOAD };
    let [zero, one] = [0, 1].map(|sample| [Input(0), Input(1), Constant(sample)]);
    assert_eq!(missed_reasons("gfx1200", &[(load(1), &zero), (load(1), &one)]), []);
    assert_eq!(missed_reasons("gfx1100", &[(load(1), &zero), (load(1), &one)]), [MissedReason::MsaaLoadBug]);
    assert_eq!(
        missed_reasons("gfx1200", &[(load(1), &zero), (load(2), &one)]),
        [MissedReason::DifferentChannels]
    );
    assert_eq!(missed_reasons("gfx1200", &[(load(7), &zero), (load(7), &one)]), [MissedReason::Costlier]);
}

//! Cases that random programs do not reach, and the reasons that are given.

use amdgcn_image::rewrite::{Obstacle, Outcome, Rules, Usage};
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

fn obstacles(chip: &str, ops: &[(ImageDesc, &[Value])]) -> Vec<Obstacle> {
    let notes = program(chip, ops).rewritten().plans.into_iter().flat_map(|plan| plan.record.notes);
    notes
        .filter_map(|note| if let Outcome::Blocked(obstacle) = note.outcome { Some(obstacle) } else { None })
        .collect()
}

#[test]
fn reads_that_depend_on_merged_reads_merge_in_the_same_run() {
    let first = [Input(0), Input(1)];
    let ops = [
        (LOAD, &first[..]),
        (LOAD, &first),
        (LOAD, &[Result(0, 2), Input(1)]),
        (LOAD, &[Result(1, 2), Input(1)]),
    ];
    assert_eq!(program("gfx1030", &ops).rewritten().program.sites.len(), 2);
}

#[test]
fn reads_that_depend_on_other_channels_stay_apart() {
    let first = [Input(0), Input(1)];
    let high = ImageDesc { dmask: Dmask::new(0xc), ..LOAD };
    let ops = [
        (LOAD, &first[..]),
        (high, &first),
        (LOAD, &[Result(0, 0), Input(1)]),
        (LOAD, &[Result(1, 0), Input(1)]),
    ];
    assert_eq!(program("gfx1030", &ops).rewritten().program.sites.len(), 3);
}

#[test]
fn a_write_or_a_status_word_keeps_reads_apart() {
    assert_eq!(obstacles("gfx1030", &[(LOAD, &[]), (STORE, &[]), (LOAD, &[])]), [Obstacle::Apart]);
    assert_eq!(
        obstacles("gfx1030", &[(LOAD, &[]), (ImageDesc { tfe: true, ..LOAD }, &[])]),
        [Obstacle::StatusWord]
    );
}

#[test]
fn a16_names_the_operand_in_its_way() {
    let y = Part::Coord(1);
    assert_eq!(obstacles("gfx1030", &[(LOAD, &[ZExt(0), Input(1)])]), [Obstacle::NotWidened(y)]);
    assert_eq!(obstacles("gfx1030", &[(LOAD, &[ZExt(0), Constant(1 << 16)])]), [Obstacle::Inexact(y)]);
    assert_eq!(obstacles("gfx1200", &[(LOAD, &[ZExt(0), SExt(1)])]), [Obstacle::SignExtended(y)]);
    assert_eq!(obstacles("gfx803", &[(LOAD, &[ZExt(0), ZExt(1)])]), [Obstacle::NotOnChip]);
    assert_eq!(
        obstacles("gfx1030", &[(ImageDesc { dim: Dim::D1, ..LOAD }, &[ZExt(0)])]),
        [Obstacle::NothingSaved]
    );
}

#[test]
fn a_store_names_the_rule_that_it_misses() {
    let two = |dmask| ImageDesc { dmask: Dmask::new(dmask), ..STORE };
    assert_eq!(
        obstacles("gfx1100", &[(two(9), &[Input(0), Constant(0)])]),
        [Obstacle::GapInDmask(Dmask::new(9))]
    );
    assert_eq!(obstacles("gfx1100", &[(two(3), &[Input(0), Constant(1 << 31)])]), [Obstacle::NegativeZero]);
    assert_eq!(obstacles("gfx1100", &[(two(3), &[Input(0), Input(0)])]), [Obstacle::FillsWithZero]);
    assert_eq!(obstacles("gfx1200", &[(two(3), &[Input(0), Constant(0)])]), [Obstacle::FillsWithFirstLane]);
}

#[test]
fn samples_merge_only_with_equal_channels_and_at_a_gain() {
    let load = |dmask| ImageDesc { dim: Dim::D2Msaa, dmask: Dmask::new(dmask), ..LOAD };
    let [zero, one] = [0, 1].map(|sample| [Input(0), Input(1), Constant(sample)]);
    assert_eq!(obstacles("gfx1200", &[(load(1), &zero), (load(1), &one)]), []);
    assert_eq!(obstacles("gfx1100", &[(load(1), &zero), (load(1), &one)]), [Obstacle::MsaaLoadBug]);
    assert_eq!(obstacles("gfx1200", &[(load(1), &zero), (load(2), &one)]), [Obstacle::DifferentChannels]);
    assert_eq!(obstacles("gfx1200", &[(load(7), &zero), (load(7), &one)]), [Obstacle::Costlier]);
}

//! Branches that reach further than their 16 bits allow.
//!
//! The code is cut into stretches that any branch can span, with a station between each two. A far branch
//! goes to the next station, where an `s_branch` passes it on. That needs no register and keeps SCC.

use std::collections::BTreeMap;

use amdgcn_isa::{Features, Inst, Opcode, Operand, Target};

use super::error::EmitError;
use super::piece::{Piece, branch_label, encode};

/// The dwords of one stretch. A branch can span two of them and the station between.
const STRETCH: usize = 12 * 1024;
/// How many instructions after an `s_getpc_b64` may count their distance from it.
const PC_RELATIVE_SPAN: u16 = 6;

/// Reroutes each branch that leaves its own stretch and that stretch's neighbours.
pub fn reroute(pieces: Vec<Piece>, target: Target) -> Result<Vec<Piece>, EmitError> {
    let mut labels = pieces.len() as u32..;
    let mut new_label = move || labels.next().unwrap_or(u32::MAX);
    let mut stretches = cut(pieces, target, &mut new_label)?;
    let homes: BTreeMap<u32, usize> = (stretches.iter().enumerate())
        .flat_map(|(index, stretch)| stretch.iter().map(move |piece| (piece.label, index)))
        .collect();

    // The station after each stretch: for each final target, the label of its stub and the stub's next hop.
    let mut stations = vec![BTreeMap::<u32, (u32, u32)>::new(); stretches.len()];
    for (from, stretch) in stretches.iter_mut().enumerate() {
        for branch in stretch.iter_mut().filter_map(|piece| piece.insts.last_mut()) {
            let Some(goal) = branch_label(branch) else { continue };
            let Some(&to) = homes.get(&goal).filter(|&&to| to.abs_diff(from) > 1) else { continue };
            let from_goal: Vec<_> = if from < to { (from..to).rev().collect() } else { (to..from).collect() };
            let first_hop = from_goal.into_iter().fold(goal, |next, station| {
                stations[station].entry(goal).or_insert_with(|| (new_label(), next)).0
            });
            branch.srcs[0] = Operand::Label(first_hop);
        }
    }

    let mut out = Vec::new();
    for (stretch, station) in stretches.into_iter().zip(stations) {
        out.extend(stretch);
        if !station.is_empty() {
            let beyond = new_label();
            out.push(Piece::new(new_label(), bypass(beyond, target)));
            out.extend(station.into_values().map(|(label, next)| Piece::new(label, vec![jump(next)])));
            out.push(Piece::new(beyond, Vec::new()));
        }
    }
    Ok(out)
}

fn cut(
    pieces: Vec<Piece>,
    target: Target,
    mut new_label: impl FnMut() -> u32,
) -> Result<Vec<Vec<Piece>>, EmitError> {
    let (mut stretches, mut stretch, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let (mut filled, mut must_follow) = (0, 0u16);
    let after = |must_follow: u16, inst: &Inst| bound_successors(inst).max(must_follow.saturating_sub(1));
    for whole in pieces {
        if filled + whole.dwords < STRETCH {
            (filled, must_follow) = (filled + whole.dwords, whole.insts.iter().fold(must_follow, after));
            stretch.push(whole);
            continue;
        }
        let mut piece = Piece::new(whole.label, Vec::new());
        for inst in whole.insts {
            if filled >= STRETCH && must_follow == 0 {
                stretch.push(std::mem::replace(&mut piece, Piece::new(new_label(), Vec::new())));
                stretches.push(std::mem::take(&mut stretch));
                filled = 0;
            }
            encode(&inst, target, &mut words)?;
            (filled, must_follow) = (filled + words.drain(..).len(), after(must_follow, &inst));
            piece.insts.push(inst);
        }
        stretch.push(piece);
    }
    stretches.push(stretch);
    Ok(stretches)
}

/// How many instructions must follow this one with nothing put between.
fn bound_successors(inst: &Inst) -> u16 {
    match inst.op {
        Opcode::SClause => (inst.imm() & 0x3f) + 1,
        Opcode::SGetpcB64 => PC_RELATIVE_SPAN,
        _ => 0,
    }
}

/// Takes the code that runs into a station round it.
fn bypass(beyond: u32, target: Target) -> Vec<Inst> {
    // On GFX10.1 a branch between an LDS and a vector memory access is a hazard without this wait.
    let wait = Inst::with_imm(Opcode::SWaitcntVscnt, 0);
    target.has_feature(Features::GFX10_1_BUGS).then_some(wait).into_iter().chain([jump(beyond)]).collect()
}

fn jump(label: u32) -> Inst {
    Inst::new(Opcode::SBranch, &[], &[Operand::Label(label)])
}

//! 16-bit operands and results: a16, G16 and d16.

use amdgcn_isa::Generation;
use half::f16;
use smallvec::SmallVec;

use super::candidate::{Candidate, cost};
use super::{Host, MissedReason, Operand, Origin, Rewrite, Usage};
use crate::{ImageDesc, Part};

/// Operands, by position, in their 16-bit form.
type Halves<V> = SmallVec<[(usize, Operand<V>); 10]>;

/// Packs the coordinates, the derivatives or both into halves, where they are exact and a dword is saved.
pub(super) fn narrow_address<H: Host>(candidate: &mut Candidate<'_, H::Value>, host: &H) {
    let desc = candidate.desc;
    if desc.base.is_bvh() {
        return;
    }
    if desc.base.takes_derivatives() && !candidate.target.image_unit().has_g16() {
        // One bit switches both.
        let is_chosen = |part: Part| part.follows_a16() || part.is_derivative();
        narrow_parts(candidate, host, Rewrite::A16, ImageDesc { a16: true, g16: true, ..desc }, is_chosen);
        return;
    }
    if desc.base.takes_derivatives() {
        narrow_parts(candidate, host, Rewrite::G16, ImageDesc { g16: true, ..desc }, Part::is_derivative);
    }
    narrow_parts(candidate, host, Rewrite::A16, ImageDesc { a16: true, ..candidate.desc }, Part::follows_a16);
}

/// Makes the operation `narrow`, in which the chosen parts are 16 bits wide.
fn narrow_parts<H: Host>(
    candidate: &mut Candidate<'_, H::Value>,
    host: &H,
    rewrite: Rewrite,
    narrow: ImageDesc,
    is_chosen: impl Fn(Part) -> bool,
) {
    if narrow == candidate.desc {
        return;
    }
    let (mut halves, mut reason, mut is_near) = (Halves::new(), None, false);
    for (position, part) in candidate.parts().filter(|&(_, part)| is_chosen(part)) {
        let origin = candidate.operands[position].origin(host);
        is_near |= matches!(origin, Origin::Half(_) | Origin::ZeroExtended(_) | Origin::SignExtended(_));
        match narrow_part(candidate, part, origin) {
            Ok(half) => halves.push((position, half)),
            Err(found) => reason = reason.or(Some(found)),
        }
    }
    let is_smaller =
        || cost(&narrow, candidate.target).address < cost(&candidate.desc, candidate.target).address;
    let reason = reason
        .or_else(|| (!candidate.can_run(&narrow)).then_some(MissedReason::NotOnChip))
        .or_else(|| (!is_smaller()).then_some(MissedReason::NothingSaved));
    match reason {
        None => apply(candidate, rewrite, narrow, halves),
        Some(reason) if is_near => candidate.block(rewrite, reason),
        Some(_) => {}
    }
}

fn narrow_part<V: Copy>(
    candidate: &Candidate<'_, V>,
    part: Part,
    origin: Origin<V>,
) -> Result<Operand<V>, MissedReason> {
    let constant = |bits: Option<u16>| Ok(Operand::Constant(bits.ok_or(MissedReason::Inexact(part))?.into()));
    match (origin, candidate.desc.part_type(part).is_float()) {
        (Origin::Half(half), true) | (Origin::ZeroExtended(half), false) => Ok(Operand::Value(half)),
        // A negative coordinate becomes one of 32,768 or more, which is outside any image before GFX12.
        (Origin::SignExtended(half), false) if candidate.target.generation() < Generation::Gfx12 => {
            Ok(Operand::Value(half))
        }
        (Origin::SignExtended(_), false) => Err(MissedReason::SignExtended(part)),
        (Origin::Constant(bits), true) => constant(exact_half(bits)),
        (Origin::Constant(bits), false) => constant(bits.try_into().ok()),
        _ => Err(MissedReason::NotWidened(part)),
    }
}

/// The half that equals the float with these bits, if there is one.
fn exact_half(bits: u32) -> Option<u16> {
    let half = f16::from_f32(f32::from_bits(bits));
    (!half.is_nan() && half.to_f32().to_bits() == bits).then_some(half.to_bits())
}

/// Moves texel data as halves where the program converts it anyway.
pub(super) fn narrow_data<H: Host>(candidate: &mut Candidate<'_, H::Value>, host: &H, is_allowed: bool) {
    if candidate.desc.d16 || !candidate.desc.base.has_d16() {
        return;
    }
    let (rewrite, halves) = if candidate.desc.base.is_store() {
        (Rewrite::D16Store, stored_halves(candidate, host))
    } else {
        (Rewrite::D16Result, read_halves(candidate))
    };
    let narrow = ImageDesc { d16: true, ..candidate.desc };
    let reason = match halves {
        None => return,
        Some(Err(reason)) => reason,
        Some(Ok(_)) if !candidate.can_run(&narrow) => MissedReason::NotOnChip,
        Some(Ok(_)) if narrow.cache.volatile => MissedReason::Volatile,
        Some(Ok(_)) if narrow.base.is_gather() && narrow.has_status() => MissedReason::GatherWithStatus,
        Some(Ok(_)) if !is_allowed => MissedReason::NeedsDemoteD16,
        Some(Ok(halves)) => return apply(candidate, rewrite, narrow, halves),
    };
    candidate.block(rewrite, reason);
}

/// A read changes no operand. `None` if no lane is rounded to a half.
fn read_halves<V: Copy>(candidate: &Candidate<'_, V>) -> Option<Result<Halves<V>, MissedReason>> {
    let usage = candidate.lane_usage();
    let wide = usage.iter().position(|&usage| usage == Usage::Whole);
    usage
        .contains(&Usage::AsHalf)
        .then(|| wide.map_or(Ok(Halves::new()), |lane| Err(MissedReason::WideLane(lane))))
}

/// `None` if no lane is widened from a half.
fn stored_halves<H: Host>(
    candidate: &Candidate<'_, H::Value>,
    host: &H,
) -> Option<Result<Halves<H::Value>, MissedReason>> {
    let origins = candidate.desc.data_range().map(|lane| (lane, candidate.operands[lane].origin(host)));
    let narrow = |(lane, origin)| match origin {
        Origin::Half(half) => Ok((lane, Operand::Value(half))),
        Origin::Constant(bits) if let Some(half) = exact_half(bits) => {
            Ok((lane, Operand::Constant(half.into())))
        }
        // No other lane can be this constant, so it gives a later run nothing to trim.
        Origin::Undefined => Ok((lane, Operand::Constant(f16::NAN.to_bits().into()))),
        _ => Err(MissedReason::WideLane(lane)),
    };
    origins
        .clone()
        .any(|(_, origin)| matches!(origin, Origin::Half(_)))
        .then(|| origins.map(narrow).collect())
}

fn apply<V: Copy>(candidate: &mut Candidate<'_, V>, rewrite: Rewrite, narrow: ImageDesc, halves: Halves<V>) {
    halves.into_iter().for_each(|(position, half)| candidate.operands[position] = half);
    candidate.change(rewrite, narrow);
}

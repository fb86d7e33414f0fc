//! 16-bit operands and results: a16, G16 and d16.

use amdgcn_isa::Generation;
use half::f16;
use smallvec::SmallVec;

use super::draft::{Draft, cost};
use super::{Host, Obstacle, Operand, Origin, Rewrite, Usage};
use crate::{ImageDesc, Part};

/// Operands, by position, in their 16-bit form.
type Halves<V> = SmallVec<[(usize, Operand<V>); 10]>;

/// Packs the coordinates, the derivatives or both into halves, where they are exact and a dword is saved.
pub(super) fn narrow_address<H: Host>(draft: &mut Draft<'_, H::Value>, host: &H) {
    let desc = draft.desc;
    if desc.base.is_bvh() {
        return;
    }
    if desc.base.takes_derivatives() && !draft.target.image_unit().has_g16() {
        // One bit switches both.
        let is_chosen = |part: Part| part.follows_a16() || part.is_derivative();
        narrow_parts(draft, host, Rewrite::A16, ImageDesc { a16: true, g16: true, ..desc }, is_chosen);
        return;
    }
    if desc.base.takes_derivatives() {
        narrow_parts(draft, host, Rewrite::G16, ImageDesc { g16: true, ..desc }, Part::is_derivative);
    }
    narrow_parts(draft, host, Rewrite::A16, ImageDesc { a16: true, ..draft.desc }, Part::follows_a16);
}

/// Makes the operation `narrow`, in which the chosen parts are 16 bits wide.
fn narrow_parts<H: Host>(
    draft: &mut Draft<'_, H::Value>,
    host: &H,
    rewrite: Rewrite,
    narrow: ImageDesc,
    is_chosen: impl Fn(Part) -> bool,
) {
    if narrow == draft.desc {
        return;
    }
    let (mut halves, mut obstacle, mut is_near) = (Halves::new(), None, false);
    for (position, part) in draft.parts().filter(|&(_, part)| is_chosen(part)) {
        let origin = draft.operands[position].origin(host);
        is_near |= matches!(origin, Origin::Half(_) | Origin::ZeroExtended(_) | Origin::SignExtended(_));
        match narrow_part(draft, part, origin) {
            Ok(half) => halves.push((position, half)),
            Err(found) => obstacle = obstacle.or(Some(found)),
        }
    }
    let is_smaller = || cost(&narrow, draft.target).address < cost(&draft.desc, draft.target).address;
    let obstacle = obstacle
        .or_else(|| (!draft.can_run(&narrow)).then_some(Obstacle::NotOnChip))
        .or_else(|| (!is_smaller()).then_some(Obstacle::NothingSaved));
    match obstacle {
        None => apply(draft, rewrite, narrow, halves),
        Some(obstacle) if is_near => draft.block(rewrite, obstacle),
        Some(_) => {}
    }
}

fn narrow_part<V: Copy>(draft: &Draft<'_, V>, part: Part, origin: Origin<V>) -> Result<Operand<V>, Obstacle> {
    let constant = |bits: Option<u16>| Ok(Operand::Constant(bits.ok_or(Obstacle::Inexact(part))?.into()));
    match (origin, draft.desc.part_type(part).is_float()) {
        (Origin::Half(half), true) | (Origin::ZeroExtended(half), false) => Ok(Operand::Value(half)),
        // A negative coordinate becomes one of 32,768 or more, which is outside any image before GFX12.
        (Origin::SignExtended(half), false) if draft.target.generation() < Generation::Gfx12 => {
            Ok(Operand::Value(half))
        }
        (Origin::SignExtended(_), false) => Err(Obstacle::SignExtended(part)),
        (Origin::Constant(bits), true) => constant(exact_half(bits)),
        (Origin::Constant(bits), false) => constant(bits.try_into().ok()),
        _ => Err(Obstacle::NotWidened(part)),
    }
}

/// The half that equals the float with these bits, if there is one.
fn exact_half(bits: u32) -> Option<u16> {
    let half = f16::from_f32(f32::from_bits(bits));
    (!half.is_nan() && half.to_f32().to_bits() == bits).then_some(half.to_bits())
}

/// Moves texel data as halves where the program converts it anyway.
pub(super) fn narrow_data<H: Host>(draft: &mut Draft<'_, H::Value>, host: &H, is_allowed: bool) {
    if draft.desc.d16 || !draft.desc.base.has_d16() {
        return;
    }
    let (rewrite, halves) = if draft.desc.base.is_store() {
        (Rewrite::D16Store, stored_halves(draft, host))
    } else {
        (Rewrite::D16Result, read_halves(draft))
    };
    let narrow = ImageDesc { d16: true, ..draft.desc };
    let obstacle = match halves {
        None => return,
        Some(Err(obstacle)) => obstacle,
        Some(Ok(_)) if !draft.can_run(&narrow) => Obstacle::NotOnChip,
        Some(Ok(_)) if narrow.cache.volatile => Obstacle::Volatile,
        Some(Ok(_)) if narrow.base.is_gather() && narrow.has_status() => Obstacle::GatherWithStatus,
        Some(Ok(_)) if !is_allowed => Obstacle::NeedsDemoteD16,
        Some(Ok(halves)) => return apply(draft, rewrite, narrow, halves),
    };
    draft.block(rewrite, obstacle);
}

/// A read changes no operand. `None` if no lane is rounded to a half.
fn read_halves<V: Copy>(draft: &Draft<'_, V>) -> Option<Result<Halves<V>, Obstacle>> {
    let usage = draft.lane_usage();
    let wide = usage.iter().position(|&usage| usage == Usage::Whole);
    usage
        .contains(&Usage::AsHalf)
        .then(|| wide.map_or(Ok(Halves::new()), |lane| Err(Obstacle::WideLane(lane))))
}

/// `None` if no lane is widened from a half.
fn stored_halves<H: Host>(
    draft: &Draft<'_, H::Value>,
    host: &H,
) -> Option<Result<Halves<H::Value>, Obstacle>> {
    let origins = draft.desc.data_range().map(|lane| (lane, draft.operands[lane].origin(host)));
    let narrow = |(lane, origin)| match origin {
        Origin::Half(half) => Ok((lane, Operand::Value(half))),
        Origin::Constant(bits) if let Some(half) = exact_half(bits) => {
            Ok((lane, Operand::Constant(half.into())))
        }
        // No other lane can be this constant, so it gives a later run nothing to trim.
        Origin::Undefined => Ok((lane, Operand::Constant(f16::NAN.to_bits().into()))),
        _ => Err(Obstacle::WideLane(lane)),
    };
    origins
        .clone()
        .any(|(_, origin)| matches!(origin, Origin::Half(_)))
        .then(|| origins.map(narrow).collect())
}

fn apply<V: Copy>(draft: &mut Draft<'_, V>, rewrite: Rewrite, narrow: ImageDesc, halves: Halves<V>) {
    halves.into_iter().for_each(|(position, half)| draft.operands[position] = half);
    draft.change(rewrite, narrow);
}

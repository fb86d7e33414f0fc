//! The LZ, MIP, bias and offset mappings, and that of an array to its first slice: forms that lack an operand because it is zero.

use super::candidate::Candidate;
use super::{Host, MissedReason, Origin, Rewrite};
use crate::{BaseOp, Dim, ImageDesc, Part, Scalar};

/// The rewrite that drops `part`, and the operation that it leads to.
fn mapping(desc: ImageDesc, part: Part) -> Option<(Rewrite, ImageDesc)> {
    let with = |rewrite, base: Option<BaseOp>| Some((rewrite, ImageDesc { base: base?, ..desc }));
    match part {
        Part::Lod => with(Rewrite::LodZero, desc.base.without_lod()),
        Part::Mip => with(Rewrite::DropMip, desc.base.without_mip()),
        Part::Bias => with(Rewrite::DropBias, desc.base.without_bias()),
        Part::Offset => with(Rewrite::DropOffset, desc.base.without_offset()),
        // LLVM does this for loads and stores alone, and no manual says what a sampler would make of it.
        Part::Slice if matches!(desc.base, BaseOp::Load { .. } | BaseOp::Store { .. }) => {
            Some((Rewrite::DropSlice, ImageDesc { dim: one_slice(desc.dim)?, ..desc }))
        }
        _ => None,
    }
}

fn one_slice(array: Dim) -> Option<Dim> {
    match array {
        Dim::D1Array => Some(Dim::D1),
        Dim::D2Array => Some(Dim::D2),
        Dim::D2ArrayMsaa => Some(Dim::D2Msaa),
        _ => None,
    }
}

pub(super) fn drop_zero_operands<H: Host>(candidate: &mut Candidate<'_, H::Value>, host: &H) {
    let mut dropped = 0;
    for (position, part) in candidate.parts() {
        let position = position - dropped;
        let Some((rewrite, desc)) = mapping(candidate.desc, part) else { continue };
        let Origin::Constant(bits) = candidate.operands[position].origin(host) else { continue };
        let sign = sign_bit(candidate.desc.part_type(part));
        if bits & !sign != 0 {
            if part == Part::Lod && bits & sign != 0 {
                candidate.block(rewrite, MissedReason::NegativeLod);
            }
        } else if candidate.can_run(&desc) {
            candidate.operands.remove(position);
            candidate.change(rewrite, desc);
            dropped += 1;
        } else {
            candidate.block(rewrite, MissedReason::NotOnChip);
        }
    }
}

/// The bit in which -0.0 differs from +0.0; none for an integer.
fn sign_bit(ty: Scalar) -> u32 {
    match ty {
        Scalar::F16 => 1 << 15,
        Scalar::F32 => 1 << 31,
        Scalar::I16 | Scalar::I32 => 0,
    }
}

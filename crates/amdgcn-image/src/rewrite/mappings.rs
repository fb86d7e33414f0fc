//! The LZ, MIP, bias and offset mappings: forms that lack an operand because it is zero.

use super::candidate::Candidate;
use super::{Host, MissedReason, Origin, Rewrite};
use crate::{BaseOp, ImageDesc, Part, Scalar};

/// The rewrite that drops `part`, and the base opcode that it leads to.
fn mapping(base: BaseOp, part: Part) -> Option<(Rewrite, BaseOp)> {
    match part {
        Part::Lod => Some((Rewrite::LodZero, base.without_lod()?)),
        Part::Mip => Some((Rewrite::DropMip, base.without_mip()?)),
        Part::Bias => Some((Rewrite::DropBias, base.without_bias()?)),
        Part::Offset => Some((Rewrite::DropOffset, base.without_offset()?)),
        _ => None,
    }
}

pub(super) fn drop_zero_operands<H: Host>(candidate: &mut Candidate<'_, H::Value>, host: &H) {
    let mut dropped = 0;
    for (position, part) in candidate.parts() {
        let position = position - dropped;
        let Some((rewrite, base)) = mapping(candidate.desc.base, part) else { continue };
        let Origin::Constant(bits) = candidate.operands[position].origin(host) else { continue };
        let sign = sign_bit(candidate.desc.part_type(part));
        let desc = ImageDesc { base, ..candidate.desc };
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

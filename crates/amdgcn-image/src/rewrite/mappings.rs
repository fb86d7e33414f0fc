//! The LZ, MIP, bias and offset mappings: forms that lack an operand because it is zero.

use super::draft::Draft;
use super::{Host, Obstacle, Origin, Rewrite};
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

pub(super) fn drop_zero_operands<H: Host>(draft: &mut Draft<'_, H::Value>, host: &H) {
    let mut dropped = 0;
    for (position, part) in draft.parts() {
        let position = position - dropped;
        let Some((rewrite, base)) = mapping(draft.desc.base, part) else { continue };
        let Origin::Constant(bits) = draft.operands[position].origin(host) else { continue };
        let sign = sign_bit(draft.desc.part_type(part));
        let desc = ImageDesc { base, ..draft.desc };
        if bits & !sign != 0 {
            if part == Part::Lod && bits & sign != 0 {
                draft.block(rewrite, Obstacle::NegativeLod);
            }
        } else if draft.can_run(&desc) {
            draft.operands.remove(position);
            draft.change(rewrite, desc);
            dropped += 1;
        } else {
            draft.block(rewrite, Obstacle::NotOnChip);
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

//! Opcode numbers. Most follow from the fields of the base opcode; the rest are rows.

use std::sync::LazyLock;

use super::{AtomicOp, BaseOp, Level, Packing, RayQuery, Sampling};
use crate::Generation;

/// The four numberings that the seven generations use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    Gfx6,
    Gfx8,
    Gfx10,
    Gfx11,
}

/// Marks a numbering that lacks the instruction.
const NO: u8 = 0xff;

impl Numbering {
    pub(super) const fn of(generation: Generation) -> Self {
        match generation {
            Generation::Gfx6 | Generation::Gfx7 => Self::Gfx6,
            Generation::Gfx8 | Generation::Gfx9 => Self::Gfx8,
            Generation::Gfx10 => Self::Gfx10,
            Generation::Gfx11 | Generation::Gfx12 => Self::Gfx11,
        }
    }

    /// The number of `base`, if any chip with this numbering has it.
    pub(super) fn number(self, base: BaseOp) -> Option<u8> {
        let number = row(base)[self as usize];
        (base.exists() && number != NO).then_some(number)
    }

    /// The base opcode with this number. A `nortn` sample has no number of its own.
    pub(super) fn base(self, number: u8) -> Option<BaseOp> {
        static INVERSE: LazyLock<[[Option<BaseOp>; 256]; 4]> = LazyLock::new(|| {
            [Numbering::Gfx6, Numbering::Gfx8, Numbering::Gfx10, Numbering::Gfx11].map(|numbering| {
                let mut bases = [None; 256];
                for base in BaseOp::all().filter(|base| base.is_store() || !base.is_no_return()) {
                    if let Some(number) = numbering.number(base) {
                        bases[usize::from(number)] = Some(base);
                    }
                }
                bases
            })
        });
        INVERSE[self as usize][usize::from(number)]
    }
}

/// The numbers for GFX6, GFX8, GFX10 and GFX11.
fn row(base: BaseOp) -> [u8; 4] {
    match base {
        BaseOp::Load { mip, packing: Packing::Formatted } => [u8::from(mip); 4],
        BaseOp::Load { mip, packing } => [1 + packing as u8 + 2 * u8::from(mip); 4],
        BaseOp::Store { mip, packing } => [8, 8, 8, 6].map(|first| first + 2 * packing as u8 + u8::from(mip)),
        BaseOp::MsaaLoad => [NO, NO, NO, 0x18],
        BaseOp::MsaaLoadX => [NO, NO, 0x80, NO],
        BaseOp::ResInfo => [0x0e, 0x0e, 0x0e, 0x17],
        BaseOp::GetLod => [0x60, 0x60, 0x60, 0x38],
        BaseOp::Gather4H => [NO, 0x42, 0x61, 0x90],
        BaseOp::Atomic(op) => atomic_row(op),
        BaseOp::Sample(form) => {
            let number = classic_sample(form) + if form.g16 { 0x80 } else { 0 };
            let before_gfx10 = if form.g16 || form.no_return { NO } else { number };
            [before_gfx10, before_gfx10, number, gfx11_sample(form)]
        }
        BaseOp::Gather4(form) => {
            let number = classic_sample(form) + 0x20;
            [number, number, number, gfx11_gather(form)]
        }
        BaseOp::Bvh(RayQuery::Node32) => [NO, NO, 0xe6, 0x19],
        BaseOp::Bvh(RayQuery::Node64) => [NO, NO, 0xe7, 0x1a],
        BaseOp::Bvh(RayQuery::Dual) => [NO, NO, NO, 0x80],
        BaseOp::Bvh(RayQuery::Bvh8) => [NO, NO, NO, 0x81],
    }
}

const fn atomic_row(op: AtomicOp) -> [u8; 4] {
    match op {
        AtomicOp::Swap => [0x0f, 0x10, 0x0f, 0x0a],
        AtomicOp::CmpSwap => [0x10, 0x11, 0x10, 0x0b],
        AtomicOp::Add => [0x11, 0x12, 0x11, 0x0c],
        AtomicOp::Sub => [0x12, 0x13, 0x12, 0x0d],
        AtomicOp::RSub => [0x13, NO, NO, NO],
        AtomicOp::SMin => [0x14, 0x14, 0x14, 0x0e],
        AtomicOp::UMin => [0x15, 0x15, 0x15, 0x0f],
        AtomicOp::SMax => [0x16, 0x16, 0x16, 0x10],
        AtomicOp::UMax => [0x17, 0x17, 0x17, 0x11],
        AtomicOp::And => [0x18, 0x18, 0x18, 0x12],
        AtomicOp::Or => [0x19, 0x19, 0x19, 0x13],
        AtomicOp::Xor => [0x1a, 0x1a, 0x1a, 0x14],
        AtomicOp::Inc => [0x1b, 0x1b, 0x1b, 0x15],
        AtomicOp::Dec => [0x1c, 0x1c, 0x1c, 0x16],
        AtomicOp::FCmpSwap => [0x1d, NO, 0x1d, NO],
        AtomicOp::FMin => [0x1e, NO, 0x1e, NO],
        AtomicOp::FMax => [0x1f, NO, 0x1f, NO],
        AtomicOp::AddFlt => [NO, NO, NO, 0x83],
        AtomicOp::MinFlt => [NO, NO, NO, 0x84],
        AtomicOp::MaxFlt => [NO, NO, NO, 0x85],
        AtomicOp::PkAddF16 => [NO, NO, NO, 0x86],
        AtomicOp::PkAddBf16 => [NO, NO, NO, 0x87],
    }
}

/// Samples come in four groups: plain, `_c`, `_o` and `_c_o`.
fn group(form: Sampling) -> u8 {
    u8::from(form.compare) + 2 * u8::from(form.offset)
}

fn classic_sample(form: Sampling) -> u8 {
    let (first, stride) = match form.level {
        Level::Implicit => (0x20, 8),
        Level::Derivatives => (0x22, 8),
        Level::Explicit => (0x24, 8),
        Level::Bias => (0x25, 8),
        Level::Zero => (0x27, 8),
        Level::CoarseDerivatives => (0x68, 2),
    };
    first + stride * group(form) + u8::from(form.clamp)
}

fn gfx11_sample(form: Sampling) -> u8 {
    let (first, stride) = match (form.level, form.clamp, form.g16) {
        (Level::Implicit, false, _) => (0x1b, 5),
        (Level::Derivatives, false, false) => (0x1c, 5),
        (Level::Explicit, ..) => (0x1d, 5),
        (Level::Bias, false, _) => (0x1e, 5),
        (Level::Zero, ..) => (0x1f, 5),
        (Level::Derivatives, false, true) => (0x39, 1),
        (Level::Implicit, true, _) => (0x40, 3),
        (Level::Derivatives, true, false) => (0x41, 3),
        (Level::Bias, true, _) => (0x42, 3),
        (Level::Derivatives, true, true) => return [0x5f, 0x54, 0x55, 0x56][usize::from(group(form))],
        (Level::CoarseDerivatives, ..) => return NO,
    };
    first + stride * group(form)
}

fn gfx11_gather(form: Sampling) -> u8 {
    let by_group = match (form.level, form.clamp) {
        (Level::Implicit, false) => [0x2f, 0x33, 0x35, NO],
        (Level::Implicit, true) => [0x60, 0x62, NO, NO],
        (Level::Explicit, _) => [0x30, 0x63, NO, NO],
        (Level::Bias, false) => [0x31, 0x64, NO, NO],
        (Level::Bias, true) => [0x61, 0x65, NO, NO],
        (Level::Zero, _) => [0x32, 0x34, 0x36, 0x37],
        (Level::Derivatives | Level::CoarseDerivatives, _) => [NO; 4],
    };
    by_group[usize::from(group(form))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_opcodes_share_a_number() {
        for numbering in [Numbering::Gfx6, Numbering::Gfx8, Numbering::Gfx10, Numbering::Gfx11] {
            for base in BaseOp::all().filter(|base| base.is_store() || !base.is_no_return()) {
                let found = numbering.number(base).map(|number| numbering.base(number));
                assert!(found.is_none_or(|found| found == Some(base)), "{base} in {numbering:?}");
            }
        }
    }
}

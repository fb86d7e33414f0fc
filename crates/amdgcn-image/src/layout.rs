//! Which operand goes into which half of which register.

use amdgcn_isa::Generation;
use amdgcn_isa::image::{D16Format, ImageUnit};
use smallvec::SmallVec;

use crate::{ImageDesc, Part};

/// What one register holds. The numbers count the operands, in [`ImageDesc`]'s order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dword {
    /// A 32-bit operand.
    Whole(u8),
    /// A 16-bit operand in the low half. The high half may hold anything.
    Low(u8),
    /// Two 16-bit operands, the low one first.
    Pair(u8, u8),
    /// Nothing: the register is only reserved.
    Spare,
}

/// The registers of an address, or of data.
pub type Dwords = SmallVec<[Dword; 12]>;

impl Dword {
    /// The operands in the register, low first.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let halves = match self {
            Self::Whole(low) | Self::Low(low) => [Some(low), None],
            Self::Pair(low, high) => [Some(low), Some(high)],
            Self::Spare => [None, None],
        };
        halves.into_iter().flatten().map(usize::from)
    }
}

/// The runs of 16-bit parts. Each starts in a new dword.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Run {
    Bias,
    Horizontal,
    Vertical,
    Position,
}

impl Run {
    const fn of(part: Part) -> Self {
        match part {
            Part::Bias => Self::Bias,
            Part::Dh(_) => Self::Horizontal,
            Part::Dv(_) => Self::Vertical,
            _ => Self::Position,
        }
    }
}

/// The dwords of the address.
pub(crate) fn address(desc: &ImageDesc, unit: ImageUnit) -> Dwords {
    let mut parts: SmallVec<[(u8, Part); 12]> =
        (desc.address_range().start as u8..).zip(desc.address_parts()).collect();
    if desc.base.is_bvh() && desc.a16 && unit.target().generation() >= Generation::Gfx11 {
        // Each axis of the direction shares a dword with its inverse.
        parts.sort_by_key(|(_, part)| match part {
            Part::Direction(axis) | Part::Inverse(axis) => Some(*axis),
            _ => None,
        });
    }
    let mut dwords = Dwords::new();
    let mut open_run = None;
    for (operand, part) in parts {
        let run = desc.part_type(part).is_16_bit().then(|| Run::of(part));
        match (dwords.last_mut(), run) {
            (Some(last @ &mut Dword::Low(low)), Some(_)) if run == open_run => {
                *last = Dword::Pair(low, operand)
            }
            (_, Some(_)) => dwords.push(Dword::Low(operand)),
            (_, None) => dwords.push(Dword::Whole(operand)),
        }
        open_run = run;
    }
    dwords
}

/// The dwords that hold `count` lanes of data, numbered from 0.
pub(crate) fn data(count: u8, d16: Option<D16Format>) -> Dwords {
    let pack = |low| if low + 1 < count { Dword::Pair(low, low + 1) } else { Dword::Low(low) };
    match d16 {
        None => (0..count).map(Dword::Whole).collect(),
        Some(D16Format::Unpacked) => (0..count).map(Dword::Low).collect(),
        Some(D16Format::Packed) => (0..count).step_by(2).map(pack).collect(),
    }
}

//! Where a memory access goes.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::math::{low_bits, mix, mix_all};

/// The high dwords of flat addresses that lie in LDS and in scratch.
pub const SHARED_APERTURE: u32 = 0x0001_0000;
pub const PRIVATE_APERTURE: u32 = 0x0002_0000;
/// The base address in the scratch descriptor. A wave's offset may be added to its low dword.
pub const SCRATCH_BASE: u64 = 0x7c5c_0000_0000;

/// Where in private memory a pointer from outside points: beyond the function's own frame.
pub const OUTER_FRAME: u64 = 0x4000_0000;

pub const SCRATCH_DESCRIPTOR: [u32; 4] = [SCRATCH_BASE as u32, (SCRATCH_BASE >> 32) as u32, u32::MAX, 0];

/// Spaces never overlap. Each buffer element and each texel is one, named by a hash of what selects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Global,
    Lds,
    Gds,
    Scratch { lane: u8 },
    Buffer(u64),
    Texel(u64),
    Export { target: u8, lane: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub space: Space,
    /// In bytes.
    pub offset: u64,
}

impl Address {
    #[inline]
    pub fn new(space: Space, offset: u64) -> Self {
        let width = if space == Space::Global { 48 } else { 32 };
        Self { space, offset: offset & low_bits(width) }
    }

    pub fn global(address: u64) -> Self {
        Self::new(Space::Global, address)
    }

    pub fn lds(address: u32) -> Self {
        Self::new(Space::Lds, address.into())
    }

    pub fn gds(address: u32) -> Self {
        Self::new(Space::Gds, address.into())
    }

    /// A byte of one lane's private memory.
    pub fn scratch(lane: usize, address: u32) -> Self {
        Self::new(Space::Scratch { lane: lane as u8 }, address.into())
    }

    pub fn flat(lane: usize, address: u64) -> Self {
        match (address >> 32) as u32 {
            SHARED_APERTURE => Self::lds(address as u32),
            PRIVATE_APERTURE => Self::scratch(lane, address as u32),
            _ => Self::global(address),
        }
    }

    /// Whether it is private memory that the function itself must have declared.
    pub fn is_in_own_frame(self) -> bool {
        matches!(self.space, Space::Scratch { .. })
            && !(OUTER_FRAME..OUTER_FRAME + (1 << 16)).contains(&self.offset)
    }

    /// Whether a buffer descriptor is the one for scratch, whose accesses go to [`Address::scratch`].
    pub fn is_scratch_descriptor(descriptor: [u32; 4]) -> bool {
        descriptor[1] & 0xffff == (SCRATCH_BASE >> 32) as u32 && descriptor[2] == u32::MAX
    }

    /// An untyped buffer access. `offset` is the sum of all offsets, and `index` is 0 without `idxen`.
    /// Nothing is out of range.
    pub fn buffer(descriptor: [u32; 4], index: u32, offset: u32) -> Self {
        // Before GFX8, compilers reach global memory through a descriptor with nothing but a data format.
        if descriptor[2] == u32::MAX && matches!(descriptor[3], 0xf000 | 0x0100_f000) {
            let base = u64::from(descriptor[1]) << 32 | u64::from(descriptor[0]);
            return Self::global(base.wrapping_add(offset.into()));
        }
        Self::new(Space::Buffer(mix_all(index.into(), &descriptor)), offset.into())
    }

    /// The first of the four channel dwords of a formatted buffer element. `format` is the one in a
    /// typed instruction.
    pub fn buffer_element(descriptor: [u32; 4], index: u32, offset: u32, format: Option<u32>) -> Self {
        let place = mix_all(mix(1, format.map_or(u64::MAX, u64::from)), &[index, offset]);
        Self::new(Space::Texel(mix_all(place, &descriptor)), 0)
    }

    #[inline]
    #[must_use]
    pub fn plus(self, bytes: u64) -> Self {
        Self::new(self.space, self.offset.wrapping_add(bytes))
    }

    /// What the first contents follow from.
    pub fn noise(self, seed: u64) -> u64 {
        mix(mix(seed, self.space.number()), self.offset)
    }
}

impl Space {
    #[inline]
    fn number(self) -> u64 {
        match self {
            Self::Global => 0,
            Self::Lds => 1 << 48,
            Self::Gds => 4 << 48,
            Self::Scratch { lane } => 2 << 48 | u64::from(lane) << 32,
            Self::Export { target, lane } => 3 << 48 | u64::from(target) << 40 | u64::from(lane) << 32,
            Self::Buffer(hash) | Self::Texel(hash) => hash,
        }
    }
}

/// One step of the hasher: looking up memory is most of the time of a run.
impl Hash for Address {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.space.number() ^ self.offset);
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (offset, dword) = (self.offset, self.offset / 4);
        match self.space {
            Space::Global => write!(f, "global memory at {offset:#x}"),
            Space::Lds => write!(f, "LDS at {offset:#x}"),
            Space::Gds => write!(f, "GDS at {offset:#x}"),
            Space::Scratch { .. } => write!(f, "scratch at {offset:#x}"),
            Space::Buffer(name) => write!(f, "buffer {:04x} at {offset:#x}", name >> 48),
            Space::Texel(name) => write!(f, "channel {dword} of texel {:08x}", name >> 32),
            Space::Export { target, .. } => match dword {
                0..4 => write!(f, "channel {dword} of export {target}"),
                4..6 => write!(f, "pair {} of compressed export {target}", dword - 4),
                6 => write!(f, "the done flag of export {target}"),
                _ => write!(f, "the vm flag of export {target}"),
            },
        }
    }
}

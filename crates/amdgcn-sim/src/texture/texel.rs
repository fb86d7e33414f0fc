//! Whole texels on their way between memory and registers, for images and buffers alike.

use amdgcn_isa::Generation;

use super::error::Cause;
use super::format::Format;
use crate::hardware::{Allocation, OutOfBounds};
use crate::math::lanes;

/// The `DST_SEL` fields that leave the channels as they are.
pub const IDENTITY: u32 = 4 | 5 << 3 | 6 << 6 | 7 << 9;

/// A format and a swizzle.
#[derive(Clone, Copy)]
pub struct Codec {
    pub format: Format,
    /// For each of the shader's channels: 0 or 1 for those constants, or 4 and up for a channel in memory.
    selects: [usize; 4],
    is_d16: bool,
    /// From GFX12 on, a store fills the channels that it lacks with its first one, and not with zero.
    repeats_first: bool,
}

impl Codec {
    /// `swizzle` is the four `DST_SEL` fields.
    pub fn new(generation: Generation, format: Format, swizzle: u32, is_d16: bool) -> Result<Self, Cause> {
        let selects = [0, 3, 6, 9].map(|first| (swizzle >> first & 7) as usize);
        if selects.iter().any(|select| matches!(select, 2 | 3)) {
            return Err(Cause::Invalid("the descriptor's swizzle has a reserved value"));
        }
        Ok(Self { format, selects, is_d16, repeats_first: generation >= Generation::Gfx12 })
    }

    /// The channel in memory that the shader sees as alpha, if there is one.
    pub fn alpha_channel(&self) -> Option<usize> {
        self.selects[3].checked_sub(4)
    }

    /// The channels in their order in memory.
    #[inline]
    pub fn read(&self, memory: &Allocation, address: u64) -> Result<[u32; 4], OutOfBounds> {
        let bytes = self.format.bytes();
        let low = memory.load(address, bytes.min(8))?;
        let high = if bytes > 8 { memory.load(address + 8, bytes - 8)? } else { 0 };
        Ok(self.format.unpack(u128::from(high) << 64 | u128::from(low)))
    }

    /// What the shader gets of channels in memory order.
    #[inline]
    pub fn in_registers(&self, [x, y, z, w]: [u32; 4]) -> [u32; 4] {
        let number = self.format.number;
        let choices = [0, number.one(), 0, 0, x, y, z, w];
        let swizzled = self.selects.map(|select| choices[select & 7]);
        if self.is_d16 { swizzled.map(|value| number.narrow(value)) } else { swizzled }
    }

    /// For each channel in memory, which of a store's registers it takes, if any. A store undoes the swizzle.
    pub fn sources(&self, dmask: u8) -> Result<[Option<usize>; 4], Cause> {
        if !self.format.is_writable() {
            return Err(Cause::Unmodelled("stores to a shared exponent or to an FMASK"));
        }
        let mut sources = [None; 4];
        for (stored, source) in sources.iter_mut().enumerate().take(self.format.channels()) {
            let channel = (self.selects.iter().position(|&select| select == 4 + stored))
                .ok_or(Cause::Unmodelled("stores through a swizzle that hides a channel"))?;
            *source =
                lanes(dmask.into()).position(|each| each == channel).or(self.repeats_first.then_some(0));
        }
        Ok(sources)
    }

    /// Stores channels that are in memory order.
    #[inline]
    pub fn write(&self, memory: &Allocation, address: u64, texel: [u32; 4]) -> Result<(), OutOfBounds> {
        let texel = if self.is_d16 { texel.map(|value| self.format.number.widen(value)) } else { texel };
        let (bits, bytes) = (self.format.pack(texel), self.format.bytes());
        memory.store(address, bytes.min(8), bits as u64)?;
        if bytes > 8 { memory.store(address + 8, bytes - 8, (bits >> 64) as u64) } else { Ok(()) }
    }
}

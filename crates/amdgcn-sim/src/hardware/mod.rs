//! What the waves of one workgroup find outside themselves on the device: memory, LDS, scratch, and in a pixel
//! shader the attributes and the exports.

mod exports;
mod memory;
mod refusal;

use std::ops::Range;

pub use self::exports::{DEPTH_EXPORT, Exported, Exports};
pub use self::memory::{Allocation, Memory, OutOfBounds, OutOfMemory};
use self::refusal::Refusal;
use crate::math::mix;
use crate::world::{Address, Attribute, Space};

/// What a pixel shader gets, and has to put in `m0`: one primitive, whose attributes lie at this offset in LDS.
pub const PRIMITIVE_MASK: u32 = 0x100;
/// A compiler may widen an access to LDS or scratch up to its alignment.
const WIDEST_ACCESS: usize = 16;

pub struct Hardware<'a> {
    pub memory: &'a Memory,
    /// LDS, and after it the scratch memory of each work-item in turn.
    own: Vec<u8>,
    lds_bytes: usize,
    scratch_stride: usize,
    wave_size: usize,
    /// The work-item in lane 0 of the running wave.
    first_item: usize,
    /// Of a pixel shader.
    pub attributes: &'a [[Attribute; 4]],
    pub exports: Option<Exports>,
    /// How many have been read or written.
    pub texels: u64,
}

/// What a workgroup has for itself.
#[derive(Clone, Copy)]
pub struct Resources {
    pub lds_bytes: u32,
    /// For each work-item.
    pub scratch_bytes: u32,
    pub wave_size: u32,
    pub waves: u32,
}

impl<'a> Hardware<'a> {
    pub fn new(memory: &'a Memory, resources: Resources) -> Self {
        let Resources { lds_bytes, scratch_bytes, wave_size, waves } = resources;
        let [lds_bytes, scratch_stride] =
            [lds_bytes, scratch_bytes].map(|it| (it as usize).next_multiple_of(WIDEST_ACCESS));
        Self {
            memory,
            lds_bytes,
            own: vec![0; lds_bytes + scratch_stride * (wave_size * waves) as usize],
            scratch_stride,
            wave_size: wave_size as usize,
            first_item: 0,
            attributes: &[],
            exports: None,
            texels: 0,
        }
    }

    /// Fills LDS with garbage, as an earlier workgroup would leave it.
    pub fn soil_lds(&mut self, seed: u64) {
        for (index, bytes) in (0..).zip(self.own[..self.lds_bytes].as_chunks_mut().0) {
            *bytes = mix(seed, index).to_le_bytes();
        }
    }

    pub fn enter_wave(&mut self, index: usize) {
        self.first_item = index * self.wave_size;
    }

    #[inline]
    pub fn read(&self, address: Address, into: &mut [u8]) -> Result<(), Refusal> {
        if address.space == Space::Global {
            return Ok(self.memory.read(address.offset, into)?);
        }
        into.copy_from_slice(&self.own[self.own_range(address, into.len())?]);
        Ok(())
    }

    /// Compilers widen scalar loads, so only the first byte of one has to be in bounds. The rest may be zeros.
    #[inline]
    pub fn load_widened(&self, start: u64, offset: u64, bytes: u32) -> Result<u32, Refusal> {
        let (allocation, address) = (self.memory.allocation(start)?, start + offset);
        let bytes = match allocation.end().saturating_sub(address).min(bytes.into()) {
            0 if offset > 0 => return Ok(0),
            0 => bytes,
            inside => inside as u32,
        };
        Ok(allocation.load(address, bytes)? as u32)
    }

    #[inline]
    pub fn write(&mut self, address: Address, bytes: &[u8]) -> Result<(), Refusal> {
        if address.space == Space::Global {
            return Ok(self.memory.write(address.offset, bytes)?);
        }
        self.own_range(address, bytes.len()).map(|range| self.own[range].copy_from_slice(bytes))
    }

    /// Atomically replaces some bytes with what `change` makes of them, and gives what they were.
    #[inline]
    pub fn update(
        &mut self,
        address: Address,
        bytes: u32,
        change: impl Fn(u64) -> u64,
    ) -> Result<u64, Refusal> {
        if address.space == Space::Global {
            return Ok(self.memory.allocation(address.offset)?.update(address.offset, bytes, change)?);
        }
        let (mut old, count) = ([0; 8], bytes as usize);
        self.read(address, &mut old[..count])?;
        let old = u64::from_le_bytes(old);
        self.write(address, &change(old).to_le_bytes()[..count]).map(|()| old)
    }

    /// Where an access lies in `own`.
    #[inline]
    fn own_range(&self, address: Address, bytes: usize) -> Result<Range<usize>, Refusal> {
        let (space, start, size) = match address.space {
            Space::Lds => ("the workgroup's LDS", 0, self.lds_bytes),
            Space::Scratch { lane } => {
                let item = self.first_item + usize::from(lane);
                (
                    "the work-item's scratch memory",
                    self.lds_bytes + item * self.scratch_stride,
                    self.scratch_stride,
                )
            }
            _ => return Err(Refusal::Gds),
        };
        let offset = address.offset as usize;
        match offset + bytes <= size {
            true => Ok(start + offset..start + offset + bytes),
            false => Err(Refusal::Beyond { space, offset: offset as i32, bytes, size }),
        }
    }

    pub fn attribute(&self, m0: u32, which: amdgcn_isa::Attribute) -> Result<Attribute, Refusal> {
        let channels = self.attributes.get(usize::from(which.index));
        let channels =
            channels.ok_or(Refusal::NoAttribute { index: which.index, count: self.attributes.len() })?;
        if m0 == PRIMITIVE_MASK {
            Ok(channels[usize::from(which.channel)])
        } else {
            Err(Refusal::PrimitiveMask)
        }
    }
}

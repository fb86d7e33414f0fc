//! What the waves of one workgroup find outside themselves on the device: memory, LDS, scratch, and in a pixel
//! shader the attributes and the exports.

mod exports;
mod memory;
mod refusal;

use std::ops::Range;

use amdgcn_isa::ExportMods;

pub use self::exports::{DEPTH_EXPORT, Exported, Exports};
pub use self::memory::{Allocation, Memory, OutOfBounds, OutOfMemory};
use self::refusal::Refusal;
use crate::math::{Row, mix};
use crate::world::{Address, Attribute, Space};

/// What a pixel shader gets, and has to put in `m0`: one primitive, whose attributes lie at this offset in LDS.
pub const PRIMITIVE_MASK: u32 = 0x100;
/// A compiler may widen an access to LDS or scratch up to its alignment.
const WIDEST_ACCESS: usize = 16;

pub struct Hardware<'a> {
    pub memory: &'a Memory,
    lds: Vec<u8>,
    /// That of each work-item in turn.
    scratch: Vec<u8>,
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
        let scratch_stride = (scratch_bytes as usize).next_multiple_of(WIDEST_ACCESS);
        Self {
            memory,
            lds: vec![0; (lds_bytes as usize).next_multiple_of(WIDEST_ACCESS)],
            scratch: vec![0; scratch_stride * (wave_size * waves) as usize],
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
        for (index, bytes) in (0..).zip(self.lds.as_chunks_mut().0) {
            *bytes = mix(seed, index).to_le_bytes();
        }
    }

    pub fn enter_wave(&mut self, index: usize) {
        self.first_item = index * self.wave_size;
    }

    /// One to four bytes, zero-extended.
    #[inline]
    pub fn load(&self, address: Address, bytes: u32) -> Result<u32, Refusal> {
        if address.space == Space::Global {
            return Ok(self.memory.allocation(address.offset)?.load(address.offset, bytes)? as u32);
        }
        let range = self.own_range(address, bytes)?;
        Ok(number(if address.space == Space::Lds { &self.lds[range] } else { &self.scratch[range] }) as u32)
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
    pub fn store(&mut self, address: Address, bytes: u32, value: u32) -> Result<(), Refusal> {
        match address.space {
            Space::Global => {
                Ok(self.memory.allocation(address.offset)?.store(address.offset, bytes, value.into())?)
            }
            _ => self.update(address, bytes, |_| value.into()).map(drop),
        }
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
        let range = self.own_range(address, bytes)?;
        let place = if address.space == Space::Lds { &mut self.lds[range] } else { &mut self.scratch[range] };
        let old = number(place);
        place.iter_mut().zip(change(old).to_le_bytes()).for_each(|(byte, new)| *byte = new);
        Ok(old)
    }

    /// Where an access lies in `lds` or in `scratch`.
    #[inline]
    fn own_range(&self, address: Address, bytes: u32) -> Result<Range<usize>, Refusal> {
        let (space, start, size) = match address.space {
            Space::Lds => ("the workgroup's LDS", 0, self.lds.len()),
            Space::Scratch { lane } => {
                let item = self.first_item + usize::from(lane);
                ("the work-item's scratch memory", item * self.scratch_stride, self.scratch_stride)
            }
            _ => return Err(Refusal::Gds),
        };
        let (offset, bytes) = (address.offset as usize, bytes as usize);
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

    /// `enabled` is the instruction's `en` field.
    pub fn export(
        &mut self,
        mods: ExportMods,
        enabled: u8,
        exec: u64,
        rows: [&Row; 4],
    ) -> Result<(), Refusal> {
        self.exports.as_mut().ok_or(Refusal::Export(mods.target))?.note(mods, enabled, exec, rows)
    }
}

#[inline]
fn number(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(dword) => u32::from_le_bytes(dword).into(),
        Err(_) => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)),
    }
}

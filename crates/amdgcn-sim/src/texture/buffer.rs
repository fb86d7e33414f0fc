//! The buffer descriptor (`SQ_BUF_RSRC_WORD0` to `3`): addresses, range checks and formatted elements.

use amdgcn_isa::{Generation, Target};

use super::error::{Cause, Error, refuse};
use super::field::{ABSENT, Field, field};
use super::format::Format;
use super::texel::{Codec, IDENTITY};
use crate::hardware::Memory;
use crate::math::low_bits;

const ADDRESS: Field = field(0, 0, 48);
const STRIDE: Field = field(1, 16, 14);
const RECORDS: Field = field(2, 0, 32);
const SWIZZLE: Field = field(3, 0, 12);
const NUMBER_FORMAT: Field = field(3, 12, 3);
const DATA_FORMAT: Field = field(3, 15, 4);
const ELEMENT_SIZE: Field = field(3, 19, 2);
const INDEX_STRIDE: Field = field(3, 21, 2);
const ADD_LANE: Field = field(3, 23, 1);
const OOB_SELECT: Field = field(3, 28, 2);
const TYPE: Field = field(3, 30, 2);

/// The address operands of one lane.
#[derive(Clone, Copy, Debug)]
pub struct BufferPlace {
    /// With `idxen`.
    pub index: Option<u32>,
    /// The VGPR's and the immediate one.
    pub offset: u32,
    pub scalar_offset: u32,
    pub lane: usize,
}

/// What an access must stay within.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bounds {
    /// The records count bytes, and bound the whole offset.
    Bytes,
    /// They count elements, and bound the index.
    Index,
    /// The stride bounds the offset too.
    IndexAndStride,
    /// Nothing, unless there are no records.
    Unchecked,
}

/// In a swizzled buffer, this many bytes of each of this many records lie side by side.
#[derive(Clone, Copy)]
struct Interleave {
    bytes: u64,
    records: u64,
}

pub struct Buffer {
    generation: Generation,
    descriptor: [u32; 4],
    address: u64,
    stride: u64,
    records: u64,
    interleave: Option<Interleave>,
    adds_lane: bool,
    /// Without and with an index.
    bounds: [Bounds; 2],
}

impl Buffer {
    pub fn decode(target: Target, descriptor: [u32; 4]) -> Result<Self, Error> {
        let (generation, get) = (target.generation(), |field: Field| field.of(&descriptor));
        if get(TYPE) != 0 {
            return Err(Cause::Invalid("the descriptor is not of a buffer").into());
        }
        let stride_scale = if generation >= Generation::Gfx12 { field(3, 18, 2) } else { ABSENT };
        refuse([(get(stride_scale) != 0, "scaled strides")])?;

        let (swizzle, bytes) = match generation {
            Generation::Gfx9 | Generation::Gfx10 => (get(field(1, 31, 1)), 4),
            Generation::Gfx11 | Generation::Gfx12 => (get(field(1, 30, 2)), 2 << get(field(1, 30, 2))),
            _ => (get(field(1, 31, 1)), 2 << get(ELEMENT_SIZE)),
        };
        let interleave = (swizzle != 0).then(|| Interleave { bytes, records: 8 << get(INDEX_STRIDE) });
        let (stride, adds_lane) = (get(STRIDE), get(ADD_LANE) != 0);
        let bounds = match generation {
            _ if generation >= Generation::Gfx10 => {
                let raw = if swizzle != 0 && stride != 0 { Bounds::IndexAndStride } else { Bounds::Bytes };
                [[Bounds::IndexAndStride, Bounds::Index, Bounds::Unchecked, raw][get(OOB_SELECT) as usize]; 2]
            }
            _ if adds_lane => [Bounds::Unchecked; 2],
            _ if stride == 0 => [Bounds::Bytes; 2],
            // This is why the size of a texel buffer is in bytes on GFX8 alone.
            Generation::Gfx8 if swizzle == 0 => [Bounds::Bytes; 2],
            Generation::Gfx9 => [Bounds::Bytes, Bounds::Index],
            _ => [Bounds::Index, Bounds::IndexAndStride],
        };
        let (address, records) = (ADDRESS.wide(&descriptor), get(RECORDS).into());
        Ok(Self {
            generation,
            descriptor,
            address,
            stride: stride.into(),
            records,
            interleave,
            adds_lane,
            bounds,
        })
    }

    /// The address of a dword or less, of an atomic's value or of a formatted element; `None` if it is out
    /// of range, where a load gives zeros and a write does nothing.
    #[inline]
    pub fn locate(&self, at: BufferPlace, bytes: u32) -> Option<u64> {
        let index = u64::from(at.index.unwrap_or(0)) + if self.adds_lane { at.lane as u64 } else { 0 };
        let (offset, scalar_offset, bytes) =
            (u64::from(at.offset), u64::from(at.scalar_offset), u64::from(bytes));
        let within = match self.interleave {
            None => index * self.stride + offset,
            Some(Interleave { bytes, records }) => {
                let row = index / records * self.stride + offset / bytes * bytes;
                row * records + index % records * bytes + offset % bytes
            }
        };
        let is_in_range = match self.bounds[usize::from(at.index.is_some())] {
            Bounds::Bytes => scalar_offset + within + bytes <= self.records,
            Bounds::Index => index < self.records,
            // Before GFX11 only the first byte must be in the record.
            Bounds::IndexAndStride if self.generation < Generation::Gfx11 => {
                index < self.records && offset < self.stride
            }
            Bounds::IndexAndStride => index < self.records && offset + bytes <= self.stride,
            Bounds::Unchecked => self.records != 0,
        };
        is_in_range.then(|| (self.address + scalar_offset + within) & low_bits(48))
    }

    /// The address of a dword of `s_buffer_load`, which knows neither indices nor swizzles.
    pub fn locate_scalar(&self, offset: u32) -> Option<u64> {
        (u64::from(offset) < self.records * self.stride.max(1)).then(|| self.address + u64::from(offset))
    }

    /// The buffer as a format instruction sees it. `typed` is the format of a `tbuffer` instruction.
    pub fn elements(&self, typed: Option<u8>, is_d16: bool) -> Result<Elements<'_>, Error> {
        let get = |field: Field| field.of(&self.descriptor);
        let (own, typed) = match self.generation {
            Generation::Gfx10 => (get(field(3, 12, 7)), typed.map(u32::from)),
            Generation::Gfx11 | Generation::Gfx12 => (get(field(3, 12, 6)), typed.map(u32::from)),
            _ => (
                get(DATA_FORMAT) | get(NUMBER_FORMAT) << 6,
                typed.map(|format| u32::from(format & 0xf) | u32::from(format >> 4) << 6),
            ),
        };
        // A descriptor without a format is not bound, whatever the instruction brings.
        if (if self.generation < Generation::Gfx10 { get(DATA_FORMAT) } else { own }) == 0 {
            return Ok(Elements { buffer: self, codec: None });
        }
        let format = Format::decode(self.generation, typed.unwrap_or(own))?;
        let swizzle = if typed.is_some() { IDENTITY } else { get(SWIZZLE) };
        if self.interleave.is_some_and(|interleave| interleave.bytes < format.bytes().into()) {
            return Err(Cause::Unmodelled("formatted elements that a swizzle splits").into());
        }
        Ok(Elements { buffer: self, codec: Some(Codec::new(self.generation, format, swizzle, is_d16)?) })
    }
}

/// A buffer with a format. With d16, values are in the low halves.
pub struct Elements<'a> {
    buffer: &'a Buffer,
    codec: Option<Codec>,
}

impl Elements<'_> {
    pub fn load(&self, memory: &Memory, at: BufferPlace) -> Result<[u32; 4], Error> {
        let Some(codec) = &self.codec else { return Ok([0; 4]) };
        let read = |address| codec.read(memory.allocation(address)?, address);
        let element = self.buffer.locate(at, codec.format.bytes()).map_or(Ok([0; 4]), read);
        Ok(codec.in_registers(element.map_err(Error::in_lane(at.lane))?))
    }

    /// `data` is the first one to four channels.
    pub fn store(&self, memory: &Memory, at: BufferPlace, data: &[u32]) -> Result<(), Error> {
        let Some(codec) = &self.codec else { return Ok(()) };
        let sources = codec.sources(low_bits(data.len() as u32) as u8)?;
        let element = sources.map(|source| source.map_or(0, |channel| data[channel]));
        let write = |address| codec.write(memory.allocation(address)?, address, element);
        self.buffer.locate(at, codec.format.bytes()).map_or(Ok(()), write).map_err(Error::in_lane(at.lane))
    }
}

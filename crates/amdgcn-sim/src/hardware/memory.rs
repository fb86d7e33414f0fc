//! The device's global memory: named allocations, which all threads of a dispatch share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::math::low_bits;

/// Left free before each allocation, so that a stray access hits none.
const GAP: u64 = 16 << 20;
const ALIGNMENT: u64 = 64 << 10;
/// The image descriptors of GFX6 to GFX8 reach no further.
const ADDRESS_BITS: u32 = 40;

/// Addresses count up from 16 MiB, so the first allocations suit 32-bit pointers.
#[derive(Debug, Default)]
pub struct Memory {
    /// In the order of their addresses.
    allocations: Vec<Allocation>,
    bytes: u64,
}

/// A range of memory. Its methods take absolute addresses.
pub struct Allocation {
    name: Box<str>,
    address: u64,
    bytes: u64,
    /// As wide as the widest atomic.
    cells: Box<[AtomicU64]>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} needs {bytes} bytes, and the device has no room for them in its {} GiB", Memory::CAPACITY >> 30)]
pub struct OutOfMemory {
    name: Box<str>,
    bytes: u64,
}

/// An access that leaves its allocation, or an atomic that is not aligned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OutOfBounds(Box<str>);

impl Memory {
    pub const CAPACITY: u64 = 4 << 30;

    /// Gives the address of so many zeros. `name` is for messages.
    pub fn allocate(&mut self, name: &str, bytes: u64) -> Result<u64, OutOfMemory> {
        let no_room = || OutOfMemory { name: name.into(), bytes };
        let address = (self.allocations.last().map_or(0, Allocation::end) + GAP).next_multiple_of(ALIGNMENT);
        if bytes > Self::CAPACITY - self.bytes || (address + bytes) >> ADDRESS_BITS != 0 {
            return Err(no_room());
        }
        let (mut cells, count) = (Vec::new(), bytes.div_ceil(8) as usize);
        cells.try_reserve_exact(count).map_err(|_| no_room())?;
        cells.resize_with(count, AtomicU64::default);
        self.allocations.push(Allocation { name: name.into(), address, bytes, cells: cells.into() });
        self.bytes += bytes;
        Ok(address)
    }

    /// Gives the address of a copy of `bytes`.
    pub fn upload(&mut self, name: &str, bytes: &[u8]) -> Result<u64, OutOfMemory> {
        let address = self.allocate(name, bytes.len() as u64)?;
        self.allocations.last().into_iter().for_each(|allocation| allocation.put_all(0, bytes));
        Ok(address)
    }

    /// The allocation that is nearest to an address. Its methods refuse what lies outside it.
    #[inline]
    pub fn allocation(&self, address: u64) -> Result<&Allocation, OutOfBounds> {
        let index = self.allocations.partition_point(|it| it.end() + GAP / 2 <= address);
        let found = self.allocations.get(index).filter(|it| it.address - GAP / 2 <= address);
        found
            .ok_or_else(|| OutOfBounds(format!("the address {address:#x} lies in no buffer or image").into()))
    }

    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<(), OutOfBounds> {
        self.allocation(address)?.read(address, into)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), OutOfBounds> {
        self.allocation(address)?.write(address, bytes)
    }
}

impl Allocation {
    /// One to eight bytes at any alignment, zero-extended.
    #[inline]
    pub fn load(&self, address: u64, bytes: u32) -> Result<u64, OutOfBounds> {
        Ok(self.get(self.offset(address, bytes.into())?, bytes))
    }

    /// Stores the low one to eight bytes of `value` at any alignment.
    #[inline]
    pub fn store(&self, address: u64, bytes: u32, value: u64) -> Result<(), OutOfBounds> {
        self.offset(address, bytes.into()).map(|offset| self.put(offset, bytes, value))
    }

    /// Atomically replaces 4 or 8 aligned bytes with what `change` makes of them, and gives what they were.
    pub fn update(&self, address: u64, bytes: u32, change: impl Fn(u64) -> u64) -> Result<u64, OutOfBounds> {
        let offset = self.offset(address, bytes.into())?;
        if !address.is_multiple_of(bytes.into()) {
            let message =
                format!("an atomic of {bytes} bytes at offset {offset} of {} is not aligned", self.name);
            return Err(OutOfBounds(message.into()));
        }
        Ok(self.change_within_cell(offset, bytes, change))
    }

    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<(), OutOfBounds> {
        let start = self.offset(address, into.len() as u64)?;
        let (whole, rest) = into.as_chunks_mut();
        for (index, chunk) in whole.iter_mut().enumerate() {
            *chunk = self.get(start + 8 * index, 8).to_le_bytes();
        }
        if !rest.is_empty() {
            let last = self.get(start + 8 * whole.len(), rest.len() as u32);
            rest.iter_mut().zip(last.to_le_bytes()).for_each(|(byte, loaded)| *byte = loaded);
        }
        Ok(())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), OutOfBounds> {
        self.offset(address, bytes.len() as u64).map(|offset| self.put_all(offset, bytes))
    }

    /// The address after the last byte.
    #[inline]
    pub fn end(&self) -> u64 {
        self.address + self.bytes
    }

    #[inline]
    fn offset(&self, address: u64, bytes: u64) -> Result<usize, OutOfBounds> {
        let offset = address.wrapping_sub(self.address);
        match offset <= self.bytes && bytes <= self.bytes - offset {
            true => Ok(offset as usize),
            false => Err(self.out_of_bounds(offset as i64, bytes)),
        }
    }

    #[cold]
    fn out_of_bounds(&self, offset: i64, bytes: u64) -> OutOfBounds {
        let (name, size) = (&self.name, self.bytes);
        let access = format!("an access of {bytes} bytes at offset {offset}");
        OutOfBounds(format!("{access} is out of bounds of {name}, which has {size} bytes").into())
    }

    #[inline]
    fn get(&self, offset: usize, bytes: u32) -> u64 {
        let (index, shift) = (offset / 8, offset as u32 % 8 * 8);
        let mut value = self.cells[index].load(Acquire) >> shift;
        if shift + 8 * bytes > 64 {
            value |= self.cells[index + 1].load(Acquire) << (64 - shift);
        }
        value & low_bits(8 * bytes)
    }

    #[inline]
    fn put(&self, offset: usize, bytes: u32, value: u64) {
        let first = bytes.min(8 - offset as u32 % 8);
        if first == 8 {
            return self.cells[offset / 8].store(value, Release);
        }
        self.change_within_cell(offset, first, |_| value);
        if first < bytes {
            self.change_within_cell(offset + first as usize, bytes - first, |_| value >> (8 * first));
        }
    }

    fn put_all(&self, start: usize, bytes: &[u8]) {
        let (whole, rest) = bytes.as_chunks();
        for (index, &chunk) in whole.iter().enumerate() {
            self.put(start + 8 * index, 8, u64::from_le_bytes(chunk));
        }
        if !rest.is_empty() {
            let last = rest.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
            self.put(start + 8 * whole.len(), rest.len() as u32, last);
        }
    }

    /// Another thread may be writing the cell's other bytes.
    #[inline]
    fn change_within_cell(&self, offset: usize, bytes: u32, change: impl Fn(u64) -> u64) -> u64 {
        let (shift, mask) = (offset % 8 * 8, low_bits(8 * bytes));
        let changed =
            |cell: u64| Some(cell & !(mask << shift) | (change(cell >> shift & mask) & mask) << shift);
        let (Ok(old) | Err(old)) = self.cells[offset / 8].try_update(AcqRel, Acquire, changed);
        old >> shift & mask
    }
}

impl std::fmt::Debug for Allocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {:#x}..{:#x}", self.name, self.address, self.end())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn accesses_agree_with_an_array_of_bytes(stores in prop::collection::vec((0..24usize, 1..=8usize, any::<u64>()), 0..8)) {
            let (mut memory, mut model) = (Memory::default(), [7; 21]);
            let start = memory.upload("a buffer", &model).unwrap();
            for (offset, bytes, value) in stores {
                let (allocation, address) = (memory.allocation(start).unwrap(), start + offset as u64);
                let place = model.get_mut(offset..offset + bytes);
                let expected = place.map(|place| place.copy_from_slice(&value.to_le_bytes()[..bytes]));
                prop_assert_eq!(allocation.store(address, bytes as u32, value).ok(), expected);
                let loaded = allocation.load(address, bytes as u32).ok();
                prop_assert_eq!(loaded, expected.map(|()| value & low_bits(8 * bytes as u32)));
            }
            let mut contents = [0; 21];
            memory.read(start, &mut contents).unwrap();
            prop_assert_eq!(contents, model);
        }
    }

    #[test]
    fn a_stray_access_names_the_nearest_allocation() {
        let mut memory = Memory::default();
        let [_, second] = ["a", "b"].map(|name| memory.allocate(name, 16).unwrap());
        let message = |address| memory.read(address, &mut [0; 4]).unwrap_err().to_string();
        assert_eq!(
            message(second - 4),
            "an access of 4 bytes at offset -4 is out of bounds of b, which has 16 bytes"
        );
        assert_eq!(message(8), "the address 0x8 lies in no buffer or image");
        assert!(memory.allocate("c", u64::MAX).is_err());
    }
}

//! What lies outside the wave: the seeded world of `verify`, or the hardware of the device.

use super::stop::Cause;
use crate::hardware::Hardware;
use crate::math::AtomicOp;
use crate::world::{Address, Attribute, Word, World};

pub enum Outside<'a, 'm> {
    World(&'a mut World),
    Device(&'a mut Hardware<'m>),
}

impl Outside<'_, '_> {
    /// Says whose private memory the accesses from now on go to.
    pub(super) fn enter_wave(&mut self, index: usize) {
        match self {
            Self::World(world) => world.memory.enter_wave(index),
            Self::Device(hardware) => hardware.enter_wave(index),
        }
    }

    /// One to four bytes, zero-extended.
    #[inline]
    pub(super) fn load(&self, lane: usize, address: Address, bytes: u32) -> Result<Word, Cause> {
        match self {
            Self::World(world) => Ok(world.memory.load_bytes(address, bytes)),
            Self::Device(hardware) => {
                let mut dword = [0; 4];
                hardware
                    .read(address, &mut dword[..bytes as usize])
                    .map_err(|why| Cause::refused(Some(lane), why))?;
                Ok(Word::exact(u32::from_le_bytes(dword)))
            }
        }
    }

    /// One to four dwords.
    #[inline]
    pub(super) fn load_dwords(&self, lane: usize, start: Address, count: usize) -> Result<[Word; 4], Cause> {
        let mut words = [Word::ZERO; 4];
        match self {
            Self::World(world) => {
                (0..)
                    .zip(&mut words[..count])
                    .for_each(|(index, word)| *word = world.memory.load(start.plus(4 * index)));
            }
            Self::Device(hardware) => {
                let mut bytes = [[0; 4]; 4];
                hardware
                    .read(start, bytes[..count].as_flattened_mut())
                    .map_err(|why| Cause::refused(Some(lane), why))?;
                words = bytes.map(|dword| Word::exact(u32::from_le_bytes(dword)));
            }
        }
        Ok(words)
    }

    /// One to four dwords.
    #[inline]
    pub(super) fn store_dwords(&mut self, lane: usize, start: Address, words: &[Word]) -> Result<(), Cause> {
        match self {
            Self::World(world) => {
                (0..)
                    .zip(words)
                    .for_each(|(index, &word)| world.memory.store(lane, start.plus(4 * index), word));
                Ok(())
            }
            Self::Device(hardware) => {
                let mut bytes = [[0; 4]; 4];
                bytes.iter_mut().zip(words).for_each(|(dword, word)| *dword = word.bits.to_le_bytes());
                hardware
                    .write(start, bytes[..words.len()].as_flattened())
                    .map_err(|why| Cause::refused(Some(lane), why))
            }
        }
    }

    /// The part of a scalar load that lies `offset` bytes after its start.
    #[inline]
    pub(super) fn load_scalar(&self, start: Address, offset: u64, bytes: u32) -> Result<Word, Cause> {
        match self {
            Self::World(world) => Ok(world.memory.load_bytes(start.plus(offset), bytes)),
            Self::Device(hardware) => {
                let loaded = hardware.load_widened(start.offset, offset, bytes);
                loaded.map(Word::exact).map_err(|why| Cause::refused(None, why))
            }
        }
    }

    #[inline]
    pub(super) fn store(
        &mut self,
        lane: usize,
        address: Address,
        bytes: u32,
        word: Word,
    ) -> Result<(), Cause> {
        match self {
            Self::World(world) => world.memory.store_bytes(lane, address, bytes, word),
            Self::Device(hardware) => hardware
                .write(address, &word.bits.to_le_bytes()[..bytes as usize])
                .map_err(|why| Cause::refused(Some(lane), why))?,
        }
        Ok(())
    }

    /// An atomic on as many dwords as `data` has. Gives what they held.
    pub(super) fn atomic(
        &mut self,
        lane: usize,
        address: Address,
        op: AtomicOp,
        data: &[Word],
        compare: &[Word],
    ) -> Result<[Word; 2], Cause> {
        match self {
            Self::World(world) => Ok(world.memory.atomic(lane, address, op, data, compare)),
            Self::Device(hardware) => {
                let bytes = 4 * data.len() as u32;
                let change = |old| op.apply(8 * bytes, old, Word::join(data), Word::join(compare));
                let old =
                    hardware.update(address, bytes, change).map_err(|why| Cause::refused(Some(lane), why))?;
                Ok([old as u32, (old >> 32) as u32].map(Word::exact))
            }
        }
    }

    /// `m0` should hold the primitive mask.
    pub(super) fn attribute(
        &self,
        m0: u32,
        which: amdgcn_isa::Attribute,
        lane: usize,
    ) -> Result<Attribute, Cause> {
        match self {
            Self::World(world) => Ok(world.attribute(m0, which.index.into(), which.channel.into(), lane)),
            Self::Device(hardware) => {
                hardware.attribute(m0, which).map_err(|why| Cause::refused(Some(lane), why))
            }
        }
    }
}

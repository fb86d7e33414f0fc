//! Everything outside the wave: memory, the texture unit, interpolation attributes and exports.
//!
//! The reference runs first and may choose what untouched memory holds, so that a loop bound is small
//! and a colour is a float. The machine then runs in [`World::replay`], which starts from the same contents.
//! Both sides apply the lanes of one instruction in ascending order.

mod address;
mod barriers;
mod counters;
mod memory;
mod near;
mod request;
mod residence;
mod signals;
mod texture;
mod texture_state;
mod unrounded;
mod word;

pub use address::{
    Address, OUTER_FRAME, PRIVATE_APERTURE, SCRATCH_BASE, SCRATCH_DESCRIPTOR, SHARED_APERTURE, Space,
};
pub use barriers::Shared;
pub use counters::OrderedCount;
pub use memory::Memory;
pub use request::{Dim, ImageRequest, Level, Query, Sampling};
pub use residence::Residence;
pub use signals::Signals;
pub use texture::{Fetch, Suggestion};
pub use texture_state::TextureModel;
pub use unrounded::{Packed, Unrounded};
pub use word::Word;

use rustc_hash::FxHashMap;

use crate::math::{mix, mix_all, unit_float};

/// The export target that writes nothing, which compilers add as they need.
pub const NULL_EXPORT: u8 = 9;

#[derive(Clone, Debug)]
pub struct World {
    seed: u64,
    pub memory: Memory,
    pub signals: Signals,
    pub unrounded: Unrounded,
    texture: texture_state::State,
    /// For each channel, the attributes that hold small integers.
    pub integer_attributes: [u64; 4],
    /// The values at vertex 0 that were chosen, by attribute and channel.
    chosen_attributes: FxHashMap<(u32, u32), u32>,
}

/// One channel of an attribute: its value at vertex 0, and the differences to vertices 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub p0: u32,
    pub p10: u32,
    pub p20: u32,
}

impl Attribute {
    /// What `lds_param_load` leaves in a lane. The fourth lane of a quad gets nothing of use.
    pub fn in_lane(self, lane: usize) -> u32 {
        [self.p0, self.p10, self.p20, 0][lane % 4]
    }
}

/// One lane's part in an export instruction.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    pub target: u8,
    /// The instruction's `en` field.
    pub enabled: u8,
    /// Only the first two values count, each a pair of halves under two bits of `enabled`.
    pub compressed: bool,
    pub done: bool,
    /// The `vm` bit, on chips that have it.
    pub valid_mask: bool,
    pub values: [Word; 4],
    /// What each value was packed from, if it comes straight from that.
    pub packed: [Option<Packed>; 4],
}

impl Export {
    /// The dword after the four channels and the two compressed pairs.
    const DONE_SLOT: u64 = 6;
    const VALID_MASK_SLOT: u64 = 7;

    /// Whether it stands for `done` or `vm`, which tell the hardware that the lane is live.
    pub fn is_flag(address: Address) -> bool {
        address.offset >= 4 * Self::DONE_SLOT
    }
}

impl World {
    /// Whether the launch flushes the denormals of a function whose mode is dynamic.
    pub fn flushes_dynamic_denormals(&self) -> bool {
        mix(self.seed, 0xde0) & 1 == 1
    }

    pub fn new(seed: u64, model: TextureModel) -> Self {
        Self {
            seed,
            memory: Memory::new(seed),
            signals: Signals::default(),
            unrounded: Unrounded::default(),
            texture: texture_state::State::new(model),
            integer_attributes: [0; 4],
            chosen_attributes: FxHashMap::default(),
        }
    }

    /// The world as it was before this run, with the contents that the run chose.
    pub fn replay(&self) -> Self {
        let (memory, texture) = (self.memory.replay(), self.texture.replay());
        Self {
            memory,
            texture,
            signals: self.signals.replay(),
            unrounded: Unrounded::default(),
            chosen_attributes: self.chosen_attributes.clone(),
            ..*self
        }
    }

    pub fn choose_attribute(&mut self, attribute: u32, channel: u32, p0: u32) {
        self.chosen_attributes.insert((attribute, channel), p0);
    }

    /// `primitive_mask` is the value of M0. Each quad has a primitive of its own.
    pub fn attribute(&self, primitive_mask: u32, attribute: u32, channel: u32, lane: usize) -> Attribute {
        let seeded = self.seeded_attribute(primitive_mask, attribute, channel, lane);
        self.chosen_attributes.get(&(attribute, channel)).map_or(seeded, |&p0| Attribute { p0, ..seeded })
    }

    fn seeded_attribute(&self, primitive_mask: u32, attribute: u32, channel: u32, lane: usize) -> Attribute {
        let hash = mix_all(self.seed, &[primitive_mask, attribute, channel, lane as u32 / 4]);
        if self.integer_attributes[channel as usize % 4] >> (attribute % 64) & 1 == 1 {
            let [p0, p10, p20] = [0, 1, 2].map(|index| (mix(hash, index) % 6) as u32);
            return Attribute { p0, p10, p20 };
        }
        // With bit 14 clear the low half is a finite number too, for 16-bit interpolation.
        let value = |index, scale: f32, shift: f32| {
            (unit_float(mix(hash, index)) * scale + shift).to_bits() & !0x4000
        };
        Attribute { p0: value(0, 1.25, -0.125), p10: value(1, 0.5, -0.25), p20: value(2, 0.5, -0.25) }
    }

    pub fn wave_id(&self) -> u32 {
        (mix(self.seed, 3) as u32).wrapping_add(self.memory.wave() as u32) % 32
    }

    pub fn workgroup_id(&self, axis: u8) -> u32 {
        (mix(self.seed, axis.into()) % 40) as u32
    }

    pub fn export(&mut self, lane: usize, export: &Export) {
        let space = Space::Export { target: export.target, lane: lane as u8 };
        let mut put = |slot: u64, word| self.memory.store(lane, Address::new(space, slot * 4), word);
        if export.valid_mask {
            put(Export::VALID_MASK_SLOT, Word::exact(1));
        }
        if export.target == NULL_EXPORT {
            return;
        }
        for (index, &word) in (0..).zip(&export.values) {
            if export.compressed && export.enabled >> (2 * index) & 3 != 0 {
                put(4 + index, word);
            } else if !export.compressed && export.enabled >> index & 1 != 0 {
                put(index, word);
            } else {
                continue;
            }
            self.unrounded.note(export.target, lane, index as u8, export.packed[index as usize]);
        }
        if export.done {
            put(Export::DONE_SLOT, Word::exact(1));
        }
    }
}

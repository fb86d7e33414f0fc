//! Image instructions to machine words, and back.

use smallvec::{SmallVec, smallvec};

use super::check::{check_vgprs, refuse};
use super::format::Format;
use super::numbers::Numbering;
use super::variant::address_sizes;
use super::{
    BaseOp, Dim, Dmask, Field, ImageCache, ImageFlags, ImageInst, ImageInstError, ImageMods, ImageUnit, Slots,
};
use crate::bits::{Bits, TAG};
use crate::{Generation, Reg, RegRange, Target};

/// The longest image instruction: GFX10's, with 13 address slots.
const MAX_DWORDS: usize = 5;

type Words = SmallVec<[u32; MAX_DWORDS]>;

/// Whether `word` starts an image instruction on this chip.
pub fn is_image(word: u32, target: Target) -> bool {
    format_of(word, target.image_unit()).is_some()
}

fn format_of(word: u32, unit: ImageUnit) -> Option<&'static Format> {
    Format::all(unit.target()).into_iter().find(|format| format.tag == TAG.read(word.into()))
}

impl ImageInst {
    /// The machine words, if the instruction is legal.
    pub fn encode(&self, target: Target) -> Result<Words, ImageInstError> {
        self.check(target)?;
        let format = Format::of(target, self.mods.base);
        let mut bytes = [0; 4 * MAX_DWORDS];
        bytes[..8].copy_from_slice(&self.header(format, target).to_le_bytes()[..8]);
        for (slot, &byte) in self.address.iter().zip(format.address_bytes) {
            bytes[usize::from(byte)] = slot.first.file_index() as u8;
        }
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        Ok(words.take(self.encoded_dwords(target).into()).collect())
    }

    /// The first two dwords, without the address.
    fn header(&self, format: &Format, target: Target) -> u128 {
        let mods = &self.mods;
        let opcode = u16::from(Numbering::of(target.generation()).number(mods.base).unwrap_or_default());
        let descriptor =
            |range: RegRange| range.first.code(target).unwrap_or_default() >> format.descriptor_shift;
        let fields = [
            (TAG, format.tag as u16),
            (format.opcode, opcode),
            (format.opcode_high, opcode >> 7),
            (format.dmask, mods.dmask.bits().into()),
            (format.dim, mods.dim as u16),
            (format.layered, mods.dim.is_layered().into()),
            (format.nsa_dwords, format.extra_dwords(self.address.len()).into()),
            (format.data, self.data.map_or(0, |data| data.first.file_index())),
            (format.resource, descriptor(self.resource)),
            (format.sampler, self.sampler.map_or(0, descriptor)),
        ];
        let flags = format.flags.iter().map(|&(flag, bit)| u128::from(mods.has(flag)) << bit);
        let cache = format.cache.iter().map(|&(policy, bit)| u128::from(mods.cache.has(policy)) << bit);
        fields.into_iter().map(|(bits, value)| bits.place(value)).chain(flags).chain(cache).sum()
    }

    /// The instruction at the start of `words`; [`Self::encoded_dwords`] says how many it took.
    ///
    /// The bytes leave two things open. A `nortn` sample looks like a sample into `v0`, and decodes as
    /// that. Before GFX10 the address has no stated size, and decodes as the shortest possible.
    pub fn decode(words: &[u32], target: Target) -> Result<Self, ImageInstError> {
        let unit = target.image_unit();
        let Some(format) = words.first().and_then(|&word| format_of(word, unit)) else {
            return refuse(Field::Opcode, format!("not an image instruction of {}", target.chip()));
        };
        let extra_dwords = format.nsa_dwords.read(words[0].into());
        let dwords = usize::from(format.dwords) + extra_dwords as usize;
        let Some(words) = words.get(..dwords) else {
            return refuse(
                Field::Opcode,
                format!("the instruction is cut short: it has {} bytes", 4 * dwords),
            );
        };
        let header = u128::from(words[0]) | u128::from(words[1]) << 32;
        let mods = decode_mods(header, format, unit)?;
        let descriptor = |bits: Bits, count| {
            let first = Reg::from_code((bits.read(header) as u16) << format.descriptor_shift, target);
            RegRange::new(first.unwrap_or(Reg::NULL), count)
        };
        let first_data = format.data.read(header) as u16;
        let mut inst = Self {
            mods,
            data: Some(RegRange::vgprs(first_data, unit.data_dwords(&mods))),
            address: decode_address(words, format, &mods, unit),
            resource: descriptor(format.resource, if mods.base.is_bvh() { 4 } else { 8 }),
            sampler: mods.base.has_sampler().then(|| descriptor(format.sampler, 4)),
        };
        if inst.data.is_some_and(|data| check_vgprs(Field::Data, data, unit).is_err()) {
            inst.data = Some(RegRange::vgprs(first_data, inst.data_dwords_for_llvm_mc(unit)));
        }
        // Encoding again both checks the operands and finds stray bits.
        if inst.encode(target)?[..] != *words {
            return refuse(
                Field::Opcode,
                format!("`{}` has a reserved bit set, or the wrong length", mods.base),
            );
        }
        Ok(inst)
    }
}

fn decode_mods(header: u128, format: &Format, unit: ImageUnit) -> Result<ImageMods, ImageInstError> {
    let number = (format.opcode.read(header) | format.opcode_high.read(header) << 7) as u8;
    let Some(base) = Numbering::of(unit.generation()).base(number) else {
        return refuse(Field::Opcode, format!("{} has no image opcode {number:#x}", unit.target().chip()));
    };
    let is_set = |bit: u8| header >> bit & 1 == 1;
    let flags: ImageFlags =
        format.flags.iter().filter(|&&(_, bit)| is_set(bit)).map(|&(flag, _)| flag).collect();
    if let BaseOp::Bvh(_) = base {
        let fixed = unit.plain_mods(base, Dim::D1);
        return Ok(ImageMods { flags: fixed.flags | (flags & ImageFlags::A16), ..fixed });
    }
    let layered = format.layered.read(header) == 1;
    Ok(ImageMods {
        base,
        dim: if layered { Dim::D1Array } else { Dim::ALL[format.dim.read(header) as usize] },
        dmask: Dmask::new(format.dmask.read(header)),
        flags,
        cache: ImageCache(
            format.cache.iter().filter(|&&(_, bit)| is_set(bit)).map(|&(policy, _)| policy).sum(),
        ),
    })
}

fn decode_address(words: &[u32], format: &Format, mods: &ImageMods, unit: ImageUnit) -> Slots {
    let is_list = unit.always_lists_address() || words.len() > usize::from(format.dwords);
    let sizes = match unit.nsa_slots(mods) {
        Some(slots) if is_list => slots,
        _ if unit.generation() < Generation::Gfx10 => smallvec![*address_sizes(mods.base, false).start()],
        _ => smallvec![unit.address_dwords(mods)],
    };
    let register = |byte: u8| Some(words.get(usize::from(byte / 4))?.to_le_bytes()[usize::from(byte % 4)]);
    let firsts = format.address_bytes.iter().map_while(|&byte| register(byte));
    firsts.zip(sizes).map(|(first, count)| RegRange::vgprs(first.into(), count)).collect()
}

//! Image instructions in llvm-mc's syntax, and the spellings that the parser shares.

use std::fmt::Write;

use super::{AtomicOp, BaseOp, ImageFlags, ImageInst, ImageMods};
use crate::cache_names::{Direction, print_cache};
use crate::text::push_hex;
use crate::{Cache, Generation, RegRange, Target};

pub(super) const FLAG_NAMES: [(ImageFlags, &str); 6] = [
    (ImageFlags::UNORM, "unorm"),
    (ImageFlags::R128, "r128"),
    (ImageFlags::A16, "a16"),
    (ImageFlags::TFE, "tfe"),
    (ImageFlags::LWE, "lwe"),
    (ImageFlags::D16, "d16"),
];

/// GFX12's mnemonics for the integer atomics, after `image_atomic_`.
pub(super) const GFX12_ATOMICS: [(AtomicOp, &str); 8] = [
    (AtomicOp::Add, "add_uint"),
    (AtomicOp::Sub, "sub_uint"),
    (AtomicOp::SMin, "min_int"),
    (AtomicOp::UMin, "min_uint"),
    (AtomicOp::SMax, "max_int"),
    (AtomicOp::UMax, "max_uint"),
    (AtomicOp::Inc, "inc_uint"),
    (AtomicOp::Dec, "dec_uint"),
];

pub(super) fn flag_name(flag: ImageFlags) -> &'static str {
    FLAG_NAMES.iter().find(|row| row.0 == flag).map_or("accumulator data", |row| row.1)
}

pub(super) const fn direction(base: BaseOp) -> Direction {
    match base {
        BaseOp::Atomic(_) => Direction::Atomic,
        BaseOp::Store { .. } => Direction::Store,
        _ => Direction::Load,
    }
}

/// The rest of the name of a GFX12 instruction's temporal hint; `None` for a reserved value.
pub(super) fn hint_name(mods: &ImageMods) -> Option<&'static str> {
    direction(mods.base).hint_name(Cache(mods.cache.0))
}

impl BaseOp {
    /// Appends the mnemonic that this generation uses.
    pub fn print(self, generation: Generation, out: &mut String) {
        let renamed =
            GFX12_ATOMICS.iter().find(|row| generation >= Generation::Gfx12 && self == Self::Atomic(row.0));
        match renamed {
            Some((_, name)) => out.extend(["image_atomic_", name]),
            None => {
                let spelt = if self == Self::MsaaLoadX { Self::MsaaLoad } else { self };
                // Writing to a string cannot fail.
                let _ = write!(out, "{spelt}");
            }
        }
    }
}

impl ImageInst {
    /// Appends the instruction, without indentation or a line end. The spare registers of the d16
    /// bugs are left out, because llvm-mc refuses them.
    pub fn print(&self, target: Target, out: &mut String) {
        let unit = target.image_unit();
        self.mods.base.print(target.generation(), out);
        out.push(' ');
        match self.data {
            Some(data) => {
                let start = out.len();
                RegRange { count: data.count.min(unit.data_dwords(&self.mods)), ..data }.print(out);
                if self.mods.has(ImageFlags::ACC) {
                    out.replace_range(start..=start, "a");
                }
            }
            None => out.push_str("off"),
        }
        let is_list = self.address.len() > 1;
        for (index, slot) in self.address.iter().enumerate() {
            out.push_str(if is_list && index == 0 { ", [" } else { ", " });
            slot.print(out);
        }
        if is_list {
            out.push(']');
        }
        for descriptor in [self.resource].into_iter().chain(self.sampler) {
            out.push_str(", ");
            descriptor.print(out);
        }
        print_mods(&self.mods, target.generation(), out);
    }
}

fn print_mods(mods: &ImageMods, generation: Generation, out: &mut String) {
    let print_flags = |flags: ImageFlags, out: &mut String| {
        for (_, name) in FLAG_NAMES.iter().filter(|row| mods.has(row.0 & flags)) {
            out.extend([" ", name]);
        }
    };
    if mods.base.is_bvh() {
        return print_flags(ImageFlags::A16, out);
    }
    if !mods.dmask.is_empty() {
        out.push_str(" dmask:");
        push_hex(out, mods.dmask.bits().into());
    }
    if generation >= Generation::Gfx10 {
        out.extend([" dim:SQ_RSRC_IMG_", mods.dim.asm_suffix()]);
    }
    print_flags(ImageFlags::UNORM, out);
    print_cache(Cache(mods.cache.0), direction(mods.base), generation, out);
    print_flags(!(ImageFlags::UNORM | ImageFlags::D16), out);
    if generation < Generation::Gfx10 && mods.dim.is_layered() {
        out.push_str(" da");
    }
    print_flags(ImageFlags::D16, out);
}

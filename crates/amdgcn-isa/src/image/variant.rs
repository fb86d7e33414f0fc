//! Variants: a base opcode in one encoding with fixed register counts. LLVM calls them MIMGInfo.
//!
//! LLVM lists 13,891 of them. Here they follow from the sizes that a base opcode's operands can have.

use std::fmt;
use std::ops::RangeInclusive;

use super::numbers::Numbering;
use super::unit::ray_groups;
use super::{BaseOp, ImageFlags, ImageMods, ImageUnit, Sampling};
use crate::{Features, Generation};

/// The families of variants, under LLVM's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// MIMG before GFX10.
    Gfx6,
    /// The atomics of GFX8 and GFX9, which were renumbered.
    Gfx8,
    /// MIMG with aligned tuples and without TFE.
    Gfx90a,
    /// GFX10 with the address in one tuple.
    Gfx10Default,
    /// GFX10 with each address dword in a register of its own choice.
    Gfx10Nsa,
    /// GFX11 with the address in one tuple.
    Gfx11Default,
    /// GFX11 with up to five address slots.
    Gfx11Nsa,
    /// VIMAGE and VSAMPLE.
    Gfx12,
}

/// One variant. It displays as LLVM's name for it, such as `IMAGE_SAMPLE_V4_V2_nsa_gfx10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// What it does.
    pub base: BaseOp,
    /// For a ray query, whether it is the form with 16-bit directions. False for all others.
    pub ray_a16: bool,
    /// Its family.
    pub encoding: Encoding,
    /// The size of the data tuple; 0 for a `nortn` sample.
    pub data_dwords: u8,
    /// The size of the address.
    pub address_dwords: u8,
}

impl Encoding {
    /// Every family.
    pub const ALL: [Self; 8] = [
        Self::Gfx6,
        Self::Gfx8,
        Self::Gfx90a,
        Self::Gfx10Default,
        Self::Gfx10Nsa,
        Self::Gfx11Default,
        Self::Gfx11Nsa,
        Self::Gfx12,
    ];

    /// The family that a chip uses for `base` with this many address slots.
    pub fn of(unit: ImageUnit, base: BaseOp, slots: usize) -> Self {
        match (unit.generation(), slots > 1) {
            _ if unit.target().has_feature(Features::GFX90A) => Self::Gfx90a,
            (Generation::Gfx8 | Generation::Gfx9, _) if base.is_atomic() => Self::Gfx8,
            (Generation::Gfx10, false) => Self::Gfx10Default,
            (Generation::Gfx10, true) => Self::Gfx10Nsa,
            (Generation::Gfx11, false) => Self::Gfx11Default,
            (Generation::Gfx11, true) => Self::Gfx11Nsa,
            (Generation::Gfx12, _) => Self::Gfx12,
            _ => Self::Gfx6,
        }
    }

    /// Whether the address is a list of slots.
    pub const fn lists_address(self) -> bool {
        matches!(self, Self::Gfx10Nsa | Self::Gfx11Nsa | Self::Gfx12)
    }

    /// Whether the family has variants of `base`. Some are on no chip: see [`ImageUnit::has`].
    fn has(self, base: BaseOp) -> bool {
        let numbered = |numbering: Numbering| numbering.number(base).is_some();
        let gfx12_only = Numbering::Gfx11.number(base).is_some_and(|number| (0x80..0x90).contains(&number));
        let returns_or_stores = base.is_store() || !base.is_no_return();
        match self {
            Self::Gfx6 => {
                (numbered(Numbering::Gfx6) || numbered(Numbering::Gfx10))
                    && returns_or_stores
                    && !base.is_bvh()
            }
            Self::Gfx8 => numbered(Numbering::Gfx8) && base.is_atomic(),
            Self::Gfx90a => {
                let plain = [BaseOp::Sample(Sampling::default()), BaseOp::GetLod].contains(&base);
                numbered(Numbering::Gfx8) && (plain || !base.has_sampler())
            }
            Self::Gfx10Default | Self::Gfx10Nsa => numbered(Numbering::Gfx10),
            Self::Gfx11Default | Self::Gfx11Nsa => numbered(Numbering::Gfx11) && !gfx12_only,
            Self::Gfx12 => numbered(Numbering::Gfx11),
        }
    }
}

impl Variant {
    /// The variant of an instruction whose address has this many dwords and slots.
    pub fn of(unit: ImageUnit, mods: &ImageMods, address_dwords: u8, slots: usize) -> Self {
        Self {
            base: mods.base,
            ray_a16: mods.base.is_bvh() && mods.has(ImageFlags::A16),
            encoding: Encoding::of(unit, mods.base, slots),
            data_dwords: unit.allocated_data_dwords(mods),
            address_dwords,
        }
    }

    /// Every variant that LLVM 22 lists.
    pub fn all() -> impl Iterator<Item = Self> {
        let forms = BaseOp::all().flat_map(|base| [(base, false), (base, true)]);
        let families = forms.flat_map(|form| Encoding::ALL.map(|encoding| (form, encoding)));
        let candidates = families.flat_map(|((base, ray_a16), encoding)| {
            data_sizes(base).flat_map(move |data_dwords| {
                (1..=12).map(move |address_dwords| Self {
                    base,
                    ray_a16,
                    encoding,
                    data_dwords,
                    address_dwords,
                })
            })
        });
        // The hardware has a gather of packed halves with a status dword; LLVM 22 forgot it.
        candidates.filter(|variant| {
            variant.exists() && !(variant.base.has_sampler() && variant.is_gather_of_three())
        })
    }

    /// Whether the base opcode has this family and these sizes.
    pub fn exists(self) -> bool {
        let has_ray_a16 = matches!(self.base, BaseOp::Bvh(query) if !query.updates_ray());
        self.encoding.has(self.base)
            && (has_ray_a16 || !self.ray_a16)
            && data_sizes(self.base).contains(&self.data_dwords)
            && self.has_address_size()
    }

    /// How many address operands LLVM's table gives it. A partial NSA form counts each dword.
    pub fn address_operands(self) -> u8 {
        match (self.encoding, self.base) {
            (Encoding::Gfx11Nsa | Encoding::Gfx12, BaseOp::Bvh(query)) => {
                ray_groups(query, self.ray_a16).len() as u8
            }
            (encoding, _) if encoding.lists_address() => self.address_dwords,
            _ => 1,
        }
    }

    /// LLVM's name for the base opcode, such as `IMAGE_SAMPLE_C_LZ_nortn`.
    pub fn base_name(self) -> String {
        let is_nortn = self.base.is_no_return() && !self.base.is_store();
        let suffix = if is_nortn {
            "_nortn"
        } else if self.ray_a16 {
            "_a16"
        } else {
            ""
        };
        self.base.to_string().to_uppercase() + suffix
    }

    fn is_gather_of_three(self) -> bool {
        self.base.is_gather() && self.data_dwords == 3
    }

    fn has_address_size(self) -> bool {
        let (sizes, size) = (address_sizes(self.base, self.ray_a16), self.address_dwords);
        match self.encoding {
            Encoding::Gfx12 => sizes.contains(&size),
            Encoding::Gfx10Nsa | Encoding::Gfx11Nsa => sizes.contains(&size) && size > 1,
            // Older assemblers had only tuples of a power of two, so the longest may be rounded up.
            _ => sizes.contains(&size) || (size <= 8 && size == sizes.end().next_power_of_two()),
        }
    }
}

/// From packed halves, or one channel, up to every channel with a status dword.
fn data_sizes(base: BaseOp) -> RangeInclusive<u8> {
    match base {
        BaseOp::Bvh(query) => query.result_dwords()..=query.result_dwords(),
        BaseOp::Atomic(op) if op.compares() => 2..=5,
        BaseOp::Atomic(_) => 1..=3,
        BaseOp::Sample(form) if form.no_return => 0..=0,
        _ if base.is_gather() => 2..=5,
        _ => 1..=5,
    }
}

/// From 1D with 16-bit operands up to 3D with 32-bit ones.
pub(super) fn address_sizes(base: BaseOp, ray_a16: bool) -> RangeInclusive<u8> {
    if let BaseOp::Bvh(query) = base {
        let dwords = ray_groups(query, ray_a16).iter().sum();
        return dwords..=dwords;
    }
    if !base.has_sampler() {
        return 1..=4;
    }
    let (fewest_derivatives, most_derivatives) = match (base.takes_derivatives(), base.is_g16()) {
        (false, _) => (0, 0),
        (true, true) => (1, 4),
        (true, false) => (1, 6),
    };
    let leading = base.leading_operands();
    leading + fewest_derivatives + 1..=leading + most_derivatives + 3 + u8::from(base.has_level_operand())
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.base_name())?;
        if !self.base.is_bvh() {
            if self.data_dwords > 0 {
                write!(f, "_V{}", self.data_dwords)?;
            }
            write!(f, "_V{}", self.address_dwords)?;
        } else if !self.encoding.lists_address() {
            f.write_str("_sa")?;
        }
        f.write_str(match self.encoding {
            Encoding::Gfx6 if self.base.is_atomic() => "_si",
            Encoding::Gfx6 => "",
            Encoding::Gfx8 => "_vi",
            Encoding::Gfx90a => "_gfx90a",
            Encoding::Gfx10Default => "_gfx10",
            Encoding::Gfx10Nsa => "_nsa_gfx10",
            Encoding::Gfx11Default => "_gfx11",
            Encoding::Gfx11Nsa => "_nsa_gfx11",
            Encoding::Gfx12 => "_gfx12",
        })
    }
}

//! The chips that LLVM 22 knows, with the features and bugs that set them apart.

use std::fmt;

use bitflags::bitflags;

/// A family of chips that share their instruction encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

impl Generation {
    pub const ALL: [Self; 7] =
        [Self::Gfx6, Self::Gfx7, Self::Gfx8, Self::Gfx9, Self::Gfx10, Self::Gfx11, Self::Gfx12];

    /// The major version: 9 for GFX9.
    pub const fn number(self) -> u8 {
        self as u8 + 6
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GFX{}", self.number())
    }
}

bitflags! {
    /// What a chip has that does not follow from its generation.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        /// No image instructions at all. Such chips are listed only to be refused by name.
        const NO_IMAGES = 1 << 0;
        /// Can replay a memory instruction after a page fault.
        const XNACK = 1 << 1;
        const SRAM_ECC = 1 << 2;
        /// `v_fma_f32` runs at full rate.
        const FAST_FMA = 1 << 3;
        /// `v_mad_f32`, `v_mac_f32` and their literal forms.
        const MAD_F32 = 1 << 4;
        const FMAC_F32 = 1 << 5;
        const MAD_MIX = 1 << 6;
        const FMA_MIX = 1 << 7;
        /// The VOP3P dot products.
        const DOT = 1 << 8;
        /// The accumulating VOP2 dot products and `v_pk_fmac_f16`'s relatives.
        const DOT_ACCUMULATE = 1 << 9;
        /// `buffer_atomic_add_f32` and `global_atomic_add_f32`, with a result.
        const ATOMIC_FADD = 1 << 10;
        /// gfx90a and its successors: even-aligned VGPR tuples and few image instructions.
        const GFX90A = 1 << 11;
        /// The instructions that GFX10.3 added, and the absence of those it removed.
        const GFX10_3 = 1 << 12;
        /// Ray intersection and multisample loads.
        const BVH = 1 << 13;
        const SALU_FLOAT = 1 << 14;
        /// A register file one and a half times the usual size.
        const LARGE_VGPR_FILE = 1 << 15;
        /// 16 LDS banks: `v_interp_p1_f32` must not overwrite its source.
        const LDS_16_BANKS = 1 << 16;
        const UNPACKED_D16 = 1 << 17;
        const D16_STORE_BUG = 1 << 18;
        const D16_GATHER4_BUG = 1 << 19;
        /// The program must declare exactly 96 SGPRs.
        const SGPR_INIT_BUG = 1 << 20;
        /// The many hazards of GFX10.1.
        const GFX10_1_BUGS = 1 << 21;
        /// Transcendental forwarding, `v_mad_u64_u32` forwarding and `msaa_load` swizzles on GFX11.0.
        const GFX11_0_BUGS = 1 << 22;
        /// A wave32 compute shader must declare 16 user SGPRs.
        const USER_SGPR_INIT16_BUG = 1 << 23;
        /// Some samples may be served as loads, and return in their order.
        const POINT_SAMPLE_ACCEL = 1 << 24;
        /// The wave's priority must drop after its exports.
        const EXPORT_PRIORITY = 1 << 25;
        /// An image load goes wrong if the descriptor allows compressed writes.
        const IMAGE_LOAD_DCC_BUG = 1 << 26;
    }
}

struct Row {
    name: &'static str,
    aliases: &'static [&'static str],
    generation: Generation,
    elf_machine: u8,
    features: Features,
}

macro_rules! features {
    ($($feature:ident)* $(, $base:ident)?) => {
        Features::from_bits_retain(0 $(| Features::$feature.bits())* $(| $base.bits())?)
    };
}

const GCN: Features = features!(MAD_F32);
const GFX9: Features = features!(XNACK FAST_FMA D16_GATHER4_BUG, GCN);
const GFX906: Features = features!(SRAM_ECC FMAC_F32 FMA_MIX DOT, GFX9);
const CDNA: Features =
    features!(XNACK SRAM_ECC FAST_FMA FMAC_F32 FMA_MIX DOT DOT_ACCUMULATE ATOMIC_FADD GFX90A);
const RDNA: Features = features!(FAST_FMA FMAC_F32 FMA_MIX);
const GFX10_1: Features = features!(XNACK MAD_F32 GFX10_1_BUGS, RDNA);
const GFX10_3: Features = features!(GFX10_3 BVH DOT DOT_ACCUMULATE, RDNA);
const GFX11: Features = features!(ATOMIC_FADD, GFX10_3);
const GFX11_5: Features = features!(SALU_FLOAT EXPORT_PRIORITY, GFX11);
const GFX12: Features = features!(SALU_FLOAT LARGE_VGPR_FILE, GFX11);

macro_rules! chips {
    ($($name:literal [$($alias:literal)*] $generation:ident $elf:literal $base:ident $(+ $extra:ident)*;)*) => {
        &[$(Row {
            name: $name,
            aliases: &[$($alias),*],
            generation: Generation::$generation,
            elf_machine: $elf,
            features: features!($($extra)*, $base),
        }),*]
    };
}

/// Number, other names, generation, `EF_AMDGPU_MACH` value and features.
static CHIPS: &[Row] = chips! {
    "gfx600" ["tahiti"] Gfx6 0x20 GCN + FAST_FMA;
    "gfx601" ["pitcairn" "verde"] Gfx6 0x21 GCN;
    "gfx602" ["hainan" "oland"] Gfx6 0x3a GCN;
    "gfx700" ["kaveri"] Gfx7 0x22 GCN;
    "gfx701" ["hawaii"] Gfx7 0x23 GCN + FAST_FMA;
    "gfx702" [] Gfx7 0x24 GCN + FAST_FMA + LDS_16_BANKS;
    "gfx703" ["kabini" "mullins"] Gfx7 0x25 GCN + LDS_16_BANKS;
    "gfx704" ["bonaire"] Gfx7 0x26 GCN;
    "gfx705" [] Gfx7 0x3b GCN + LDS_16_BANKS;
    "gfx801" ["carrizo"] Gfx8 0x28 GCN + UNPACKED_D16 + FAST_FMA + XNACK;
    "gfx802" ["iceland" "tonga"] Gfx8 0x29 GCN + UNPACKED_D16 + SGPR_INIT_BUG;
    "gfx803" ["fiji" "polaris10" "polaris11"] Gfx8 0x2a GCN + UNPACKED_D16;
    "gfx805" ["tongapro"] Gfx8 0x3c GCN + UNPACKED_D16 + SGPR_INIT_BUG;
    "gfx810" ["stoney"] Gfx8 0x2b GCN + XNACK + LDS_16_BANKS + D16_STORE_BUG + D16_GATHER4_BUG;
    "gfx900" [] Gfx9 0x2c GFX9 + MAD_MIX;
    "gfx902" [] Gfx9 0x2d GFX9 + MAD_MIX;
    "gfx904" [] Gfx9 0x2e GFX9 + FMA_MIX;
    "gfx906" [] Gfx9 0x2f GFX906;
    "gfx908" [] Gfx9 0x30 GFX906 + DOT_ACCUMULATE;
    "gfx909" [] Gfx9 0x31 GFX9 + MAD_MIX;
    "gfx90a" [] Gfx9 0x3f CDNA + MAD_F32;
    "gfx90c" [] Gfx9 0x32 GFX9 + MAD_MIX;
    "gfx942" [] Gfx9 0x4c CDNA + NO_IMAGES;
    "gfx950" [] Gfx9 0x4f CDNA + NO_IMAGES;
    "gfx1010" [] Gfx10 0x33 GFX10_1;
    "gfx1011" [] Gfx10 0x34 GFX10_1 + DOT + DOT_ACCUMULATE;
    "gfx1012" [] Gfx10 0x35 GFX10_1 + DOT + DOT_ACCUMULATE;
    "gfx1013" [] Gfx10 0x42 GFX10_1 + BVH;
    "gfx1030" [] Gfx10 0x36 GFX10_3;
    "gfx1031" [] Gfx10 0x37 GFX10_3;
    "gfx1032" [] Gfx10 0x38 GFX10_3 + IMAGE_LOAD_DCC_BUG;
    "gfx1033" [] Gfx10 0x39 GFX10_3 + IMAGE_LOAD_DCC_BUG;
    "gfx1034" [] Gfx10 0x3e GFX10_3;
    "gfx1035" [] Gfx10 0x3d GFX10_3 + IMAGE_LOAD_DCC_BUG;
    "gfx1036" [] Gfx10 0x45 GFX10_3;
    "gfx1100" [] Gfx11 0x41 GFX11 + GFX11_0_BUGS + LARGE_VGPR_FILE + USER_SGPR_INIT16_BUG;
    "gfx1101" [] Gfx11 0x46 GFX11 + GFX11_0_BUGS + LARGE_VGPR_FILE;
    "gfx1102" [] Gfx11 0x47 GFX11 + GFX11_0_BUGS + USER_SGPR_INIT16_BUG;
    "gfx1103" [] Gfx11 0x44 GFX11 + GFX11_0_BUGS;
    "gfx1150" [] Gfx11 0x43 GFX11_5 + POINT_SAMPLE_ACCEL;
    "gfx1151" [] Gfx11 0x4a GFX11_5 + POINT_SAMPLE_ACCEL + LARGE_VGPR_FILE;
    "gfx1152" [] Gfx11 0x55 GFX11_5 + POINT_SAMPLE_ACCEL;
    "gfx1153" [] Gfx11 0x58 GFX11_5;
    "gfx1200" [] Gfx12 0x48 GFX12;
    "gfx1201" [] Gfx12 0x4e GFX12;
    "gfx1250" [] Gfx12 0x49 GFX12 + NO_IMAGES;
    "gfx1251" [] Gfx12 0x5a GFX12 + NO_IMAGES;
    // A generic target has the features that all its chips share, and the bugs of any of them.
    "gfx9-generic" [] Gfx9 0x51 GFX9;
    "gfx9-4-generic" [] Gfx9 0x5f CDNA + NO_IMAGES;
    "gfx10-1-generic" [] Gfx10 0x52 GFX10_1;
    "gfx10-3-generic" [] Gfx10 0x53 GFX10_3 + IMAGE_LOAD_DCC_BUG;
    "gfx11-generic" [] Gfx11 0x54 GFX11 + GFX11_0_BUGS + USER_SGPR_INIT16_BUG + POINT_SAMPLE_ACCEL
        + EXPORT_PRIORITY;
    "gfx12-generic" [] Gfx12 0x59 GFX12;
};

/// One processor that `-mcpu` can name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chip(u8);

impl Chip {
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Finds a chip by number (`gfx803`), name (`fiji`) or generic target (`gfx11-generic`).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|chip| chip.name() == name || chip.aliases().contains(&name))
    }

    /// Every chip, oldest first, then the generic targets.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CHIPS.len() as u8).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn aliases(self) -> &'static [&'static str] {
        self.row().aliases
    }

    pub fn generation(self) -> Generation {
        self.row().generation
    }

    pub fn features(self) -> Features {
        self.row().features
    }

    /// Whether code can be generated for it. The instruction tables do not describe the other chips.
    pub fn has_images(self) -> bool {
        !self.features().contains(Features::NO_IMAGES)
    }

    pub fn is_generic(self) -> bool {
        self.name().ends_with("-generic")
    }

    /// The `EF_AMDGPU_MACH` field of an object's `e_flags`.
    pub fn elf_machine(self) -> u8 {
        self.row().elf_machine
    }

    fn row(self) -> &'static Row {
        &CHIPS[usize::from(self.0)]
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

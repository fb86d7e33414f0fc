//! Everything about an instruction other than its opcode and operands.

use serde::{Deserialize, Serialize};

use crate::Opcode;
use crate::image::ImageMods;

/// An instruction's modifiers. `None` stands for the defaults of any kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mods {
    #[default]
    None,
    /// The 16-bit immediate of a SOPP or SOPK instruction.
    Imm(u16),
    /// The immediate of a wait that is needed only for what is outstanding. It has no encoding: the compiler
    /// drops it, or turns it into a real wait.
    SoftWait(u16),
    Valu(ValuMods),
    Dpp(ValuMods, Dpp),
    Sdwa(ValuMods, Sdwa),
    /// The opcodes of the two halves of a `VDual`.
    Dual {
        x: Opcode,
        y: Opcode,
    },
    Smem(SmemMods),
    Buffer(BufferMods),
    Flat(FlatMods),
    Ds(DsMods),
    Export(ExportMods),
    /// Interpolation from LDS, before GFX11. Only the 16-bit forms take VALU modifiers.
    Interp(ValuMods, Attribute),
    /// Interpolation from registers. It first waits until `expcnt` is at most `wait_exp`; 7 is no wait.
    Vinterp {
        valu: ValuMods,
        wait_exp: u8,
    },
    LdsDir(LdsDirMods),
    Image(ImageMods),
}

const _: () = assert!(size_of::<Mods>() <= 16);

/// Source and result modifiers. Bit `i` of each mask belongs to source `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValuMods {
    /// Negates, after `abs`. For a packed instruction: the low half (`neg_lo`).
    pub neg: u8,
    /// For a packed instruction this negates the high half instead (`neg_hi`).
    pub abs: u8,
    /// Takes the high half of a 16-bit source, and with [`Self::DST_HIGH`] writes the result's. For a
    /// packed instruction: the half that feeds the low result. For `v_permlane*`: `fi` and `bound_ctrl`.
    pub op_sel: u8,
    /// Packed: the half that feeds the high result. Mixed precision: the source is a half.
    pub op_sel_hi: u8,
    pub clamp: bool,
    pub omod: Omod,
}

impl ValuMods {
    pub const NONE: Self = Self { neg: 0, abs: 0, op_sel: 0, op_sel_hi: 0, clamp: false, omod: Omod::None };
    /// What a packed instruction has when nothing is modified: high halves feed the high result.
    pub const PACKED: Self = Self { op_sel_hi: 0b111, ..Self::NONE };
    pub const DST_HIGH: u8 = 1 << 3;
}

/// Scales a floating-point result, before `clamp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Omod {
    #[default]
    None,
    Mul2,
    Mul4,
    Div2,
}

/// Makes source 0 come from another lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dpp {
    /// `control` is the hardware's `dpp_ctrl`, as in `llvm.amdgcn.update.dpp`. With `bound_ctrl` a
    /// missing source lane reads as zero; without, the lane is not written.
    Row { control: u16, row_mask: u8, bank_mask: u8, bound_ctrl: bool, fetch_inactive: bool },
    /// Three bits for each lane of a group of eight, least significant byte first.
    Lanes8 { select: [u8; 3], fetch_inactive: bool },
}

/// Selects parts of the sources and of the result (GFX8 to GFX10).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sdwa {
    pub src_sel: [SdwaSel; 2],
    /// Bit `i` extends the sign of source `i`'s part.
    pub sext: u8,
    pub dst_sel: SdwaSel,
    pub dst_unused: SdwaUnused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SdwaSel {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

impl SdwaSel {
    pub const ALL: [Self; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];

    /// The first bit and the width of the part.
    pub const fn field(self) -> (u32, u32) {
        match self {
            Self::Dword => (0, 32),
            Self::Word0 => (0, 16),
            Self::Word1 => (16, 16),
            byte => (8 * byte as u32, 8),
        }
    }
}

/// What becomes of the result's bits outside `dst_sel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SdwaUnused {
    #[default]
    Pad,
    Sext,
    Preserve,
}

/// Cache policy bits as LLVM's intrinsics give them: `glc`, `slc`, `dlc` and gfx90a's `scc`, or on
/// GFX12 the temporal hint in bits 0 to 2 and the scope in bits 3 and 4.
///
/// Bit 0 of an atomic asks for the old value. The encoder sets it from the instruction's defs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cache(pub u8);

impl Cache {
    pub const NONE: Self = Self(0);
    pub const GLC: Self = Self(1);
    pub const SLC: Self = Self(2);
    pub const DLC: Self = Self(4);
    pub const SCC: Self = Self(16);
    pub const SCOPE_SE: Self = Self(1 << 3);
    pub const SCOPE_DEV: Self = Self(2 << 3);
    pub const SCOPE_SYS: Self = Self(3 << 3);

    pub const fn contains(self, bits: Self) -> bool {
        self.0 & bits.0 == bits.0
    }

    pub const fn temporal_hint(self) -> u8 {
        self.0 & 7
    }

    pub const fn scope(self) -> u8 {
        self.0 >> 3 & 3
    }
}

impl std::ops::BitOr for Cache {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SmemMods {
    /// In bytes, on every chip.
    pub offset: i32,
    pub cache: Cache,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BufferMods {
    pub offset: u32,
    /// The address holds an offset; after the index, if there is one.
    pub offen: bool,
    pub idxen: bool,
    /// The address is a 64-bit pointer (GFX6 and GFX7).
    pub addr64: bool,
    pub tfe: bool,
    pub cache: Cache,
    /// For `TBuffer`: the unified format, or before GFX10 `dfmt | nfmt << 4`.
    pub format: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FlatMods {
    pub offset: i32,
    /// Also the scope of `GlobalInv` and `GlobalWb`.
    pub cache: Cache,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DsMods {
    /// In bytes. With two addresses: `offset0` in the low byte and `offset1` in the high one, in elements.
    pub offset: u16,
    pub gds: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExportMods {
    /// As in `llvm.amdgcn.exp`: 0 is `mrt0`, 8 `mrtz`, 9 `null`, 12 `pos0`, 20 `prim`, 32 `param0`.
    pub target: u8,
    pub done: bool,
    /// Sources 0 and 1 each hold two halves (before GFX11).
    pub compressed: bool,
    /// `exec` is the mask of valid pixels (before GFX11).
    pub valid_mask: bool,
    /// `m0` holds the row (GFX11 and later).
    pub row: bool,
}

/// One channel of a pixel shader input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attribute {
    pub index: u8,
    pub channel: u8,
    /// The high half, for the 16-bit instructions.
    pub high: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LdsDirMods {
    pub attribute: Attribute,
    /// First waits until at most this many VALU results are outstanding; 15 is no wait.
    pub wait_vdst: u8,
    /// First waits until vector memory instructions have read their sources (GFX12).
    pub wait_vsrc: bool,
}

impl LdsDirMods {
    /// A load that waits for nothing. The hazard pass adds the waits it needs.
    pub const fn new(attribute: Attribute) -> Self {
        Self { attribute, wait_vdst: 15, wait_vsrc: false }
    }
}

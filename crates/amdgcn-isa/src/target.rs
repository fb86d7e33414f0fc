//! A chip with the options that `-mattr` sets, and what follows from both.

use crate::Generation::{Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::{Chip, Features, Generation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    pub const fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }
}

/// The state of `xnack` or `sramecc`, the features that a target ID names. Code for `Any` runs either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetIdSetting {
    Unsupported,
    Any,
    Off,
    On,
}

impl TargetIdSetting {
    fn of(is_supported: bool) -> Self {
        if is_supported { Self::Any } else { Self::Unsupported }
    }

    /// `None` if it cannot be turned on.
    fn set(self, enable: bool) -> Option<Self> {
        match (self, enable) {
            (Self::Unsupported, true) => None,
            (Self::Unsupported, false) => Some(self),
            (_, true) => Some(Self::On),
            (_, false) => Some(Self::Off),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FeatureError {
    #[error("unknown feature `{0}`")]
    Unknown(String),
    #[error("{chip} does not have `{feature}`")]
    Unsupported { chip: Chip, feature: &'static str },
}

/// What code is generated for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    chip: Chip,
    generation: Generation,
    features: Features,
    wave_size: WaveSize,
    xnack: TargetIdSetting,
    sram_ecc: TargetIdSetting,
    cu_mode: bool,
    nsa: bool,
    prt_strict_null: bool,
    unaligned_access_mode: bool,
    dump_code: bool,
}

impl Target {
    /// The chip with llc's defaults.
    pub fn new(chip: Chip) -> Self {
        let (generation, features) = (chip.generation(), chip.features());
        Self {
            chip,
            generation,
            features,
            wave_size: if generation >= Gfx10 { WaveSize::Wave32 } else { WaveSize::Wave64 },
            xnack: TargetIdSetting::of(features.contains(Features::XNACK)),
            sram_ecc: TargetIdSetting::of(features.contains(Features::SRAM_ECC)),
            cu_mode: generation < Gfx10,
            nsa: generation >= Gfx10,
            prt_strict_null: true,
            unaligned_access_mode: false,
            dump_code: false,
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Chip::from_name(name).map(Self::new)
    }

    /// Applies one item of `-mattr`, given without its sign.
    pub fn with_feature(mut self, name: &str, enable: bool) -> Result<Self, FeatureError> {
        let chip = self.chip;
        let unsupported = |feature| FeatureError::Unsupported { chip, feature };
        let is_rdna = self.generation >= Gfx10;
        match (name, enable) {
            ("wavefrontsize32", true) => return self.with_wave_size(WaveSize::Wave32),
            ("wavefrontsize64", true) => return self.with_wave_size(WaveSize::Wave64),
            // As in llc, only naming a size selects it.
            ("wavefrontsize32" | "wavefrontsize64", false) => {}
            ("cumode", _) => self.cu_mode = enable || !is_rdna,
            ("nsa-encoding", true) if !is_rdna => return Err(unsupported("nsa-encoding")),
            ("nsa-encoding", _) => self.nsa = enable,
            ("enable-prt-strict-null", _) => self.prt_strict_null = enable,
            ("xnack", _) => self.xnack = self.xnack.set(enable).ok_or(unsupported("xnack"))?,
            ("sramecc", _) => self.sram_ecc = self.sram_ecc.set(enable).ok_or(unsupported("sramecc"))?,
            ("unaligned-access-mode", _) => self.unaligned_access_mode = enable,
            ("DumpCode" | "dumpcode", _) => self.dump_code = enable,
            _ => return Err(FeatureError::Unknown(name.to_owned())),
        }
        Ok(self)
    }

    pub fn with_wave_size(self, wave_size: WaveSize) -> Result<Self, FeatureError> {
        if wave_size == WaveSize::Wave32 && self.generation < Gfx10 {
            return Err(FeatureError::Unsupported { chip: self.chip, feature: "wavefrontsize32" });
        }
        Ok(Self { wave_size, ..self })
    }

    /// The target of an object that holds code for both, or what they disagree on.
    pub fn joined(self, other: Self) -> Result<Self, String> {
        if self.chip != other.chip {
            return Err(format!("{} and {}", self.chip, other.chip));
        }
        let join = |name: &str, a: TargetIdSetting, b| match (a, b) {
            (TargetIdSetting::Any, setting) | (setting, TargetIdSetting::Any) => Ok(setting),
            _ if a == b => Ok(a),
            _ => Err(format!("+{name} and -{name}")),
        };
        Ok(Self {
            xnack: join("xnack", self.xnack, other.xnack)?,
            sram_ecc: join("sramecc", self.sram_ecc, other.sram_ecc)?,
            dump_code: self.dump_code || other.dump_code,
            ..self
        })
    }

    pub const fn chip(self) -> Chip {
        self.chip
    }

    pub const fn generation(self) -> Generation {
        self.generation
    }

    pub const fn wave_size(self) -> WaveSize {
        self.wave_size
    }

    pub const fn is_wave64(self) -> bool {
        matches!(self.wave_size, WaveSize::Wave64)
    }

    pub const fn xnack(self) -> TargetIdSetting {
        self.xnack
    }

    /// Only the object's header tells it: the code suits either setting.
    pub const fn sram_ecc(self) -> TargetIdSetting {
        self.sram_ecc
    }

    /// Whether the driver lets memory be accessed at any alignment, where the chip can do that.
    pub const fn unaligned_access_mode(self) -> bool {
        self.unaligned_access_mode
    }

    /// Whether the object carries a listing, in `.AMDGPU.disasm`.
    pub const fn dump_code(self) -> bool {
        self.dump_code
    }

    /// Whether code must survive the replay of its memory instructions.
    pub const fn may_replay(self) -> bool {
        matches!(self.xnack, TargetIdSetting::Any | TargetIdSetting::On)
    }

    /// Whether a workgroup stays on one compute unit. Always so before GFX10.
    pub const fn cu_mode(self) -> bool {
        self.cu_mode
    }

    pub const fn has_nsa(self) -> bool {
        self.nsa
    }

    pub const fn prt_strict_null(self) -> bool {
        self.prt_strict_null
    }

    pub const fn has_feature(self, features: Features) -> bool {
        self.features.contains(features)
    }
}

/// Lane masks.
impl Target {
    /// The SGPRs that one lane mask takes.
    pub const fn mask_dwords(self) -> u8 {
        if self.is_wave64() { 2 } else { 1 }
    }
}

/// Capabilities other than single instructions.
impl Target {
    pub fn has_images(self) -> bool {
        !self.has_feature(Features::NO_IMAGES)
    }

    pub fn has_16bit_insts(self) -> bool {
        self.generation >= Gfx8
    }

    pub fn has_dpp(self) -> bool {
        self.generation >= Gfx8
    }

    pub fn has_dpp8(self) -> bool {
        self.generation >= Gfx10
    }

    pub fn has_sdwa(self) -> bool {
        (Gfx8..=Gfx10).contains(&self.generation)
    }

    /// Whether assembly names the halves of a VGPR (`v0.l`, `v0.h`), as llvm-mc-22 demands on GFX11.
    /// Only then may `op_sel` be used on an instruction that has a 32-bit encoding.
    pub fn has_true16(self) -> bool {
        self.generation == Gfx11
    }

    /// Whether it has the global data share.
    pub fn has_gds(self) -> bool {
        self.generation() < Generation::Gfx12 && !self.has_feature(Features::GFX90A)
    }

    pub fn has_vopd(self) -> bool {
        self.generation >= Gfx11 && !self.is_wave64()
    }

    pub fn has_vop3_literal(self) -> bool {
        self.generation >= Gfx10
    }

    pub fn has_null_reg(self) -> bool {
        self.generation >= Gfx10
    }

    /// Whether 1/(2π) is an inline constant.
    pub fn has_inv_2pi(self) -> bool {
        self.generation >= Gfx8
    }

    /// Whether `clamp` saturates integer additions and subtractions.
    pub fn has_int_clamp(self) -> bool {
        self.generation >= Gfx8
    }

    pub fn has_fast_fma(self) -> bool {
        self.has_feature(Features::FAST_FMA)
    }

    pub fn has_salu_float(self) -> bool {
        self.has_feature(Features::SALU_FLOAT)
    }

    /// Whether `v_sin` and `v_cos` need a `v_fract` first.
    pub fn has_trig_reduced_range(self) -> bool {
        self.generation <= Gfx8
    }

    /// Whether LDS instructions compare their address with `m0`.
    pub fn lds_needs_m0(self) -> bool {
        self.generation <= Gfx8
    }

    /// Whether the three ids of a work-item share `v0`, with ten bits each.
    pub fn packs_workitem_ids(self) -> bool {
        self.generation >= Gfx11 || self.has_feature(Features::GFX90A)
    }

    /// Whether the chip has AGPRs, as gfx908 and its successors do.
    pub fn has_accumulation_registers(self) -> bool {
        self.generation == Gfx9 && self.has_feature(Features::DOT_ACCUMULATE)
    }

    /// Whether a VGPR tuple must start at an even register.
    pub fn needs_aligned_vgprs(self) -> bool {
        self.has_feature(Features::GFX90A)
    }

    /// The LDS that one workgroup can address, in bytes.
    pub fn lds_size(self) -> u32 {
        if self.generation == Gfx6 { 32 << 10 } else { 64 << 10 }
    }
}

/// Register files and occupancy.
impl Target {
    /// How many SGPRs, from `s0` on, a program may allocate. `vcc` and the like come on top.
    pub fn max_sgprs(self) -> u16 {
        match self.generation {
            _ if self.has_feature(Features::SGPR_INIT_BUG) => 90,
            Gfx7 => 100,
            Gfx6 | Gfx8 | Gfx9 => 102,
            Gfx10 | Gfx11 | Gfx12 => 106,
        }
    }

    pub const fn max_vgprs(self) -> u16 {
        256
    }

    /// The SGPR count to declare for a program that allocates `used`, with `vcc` and `xnack_mask`.
    pub fn declared_sgprs(self, used: u16, uses_vcc: bool) -> u16 {
        if self.has_feature(Features::SGPR_INIT_BUG) {
            96
        } else if self.generation < Gfx10 && self.may_replay() {
            used + 4
        } else {
            used + 2 * u16::from(uses_vcc)
        }
    }

    /// The same for a program that also sets [`Self::flat_scratch`], which lies after both.
    pub fn declared_sgprs_with_flat_scratch(self, used: u16) -> u16 {
        self.declared_sgprs(used, true).max(used + if self.generation == Gfx7 { 4 } else { 6 })
    }

    /// The unit of the SGPR count in `PGM_RSRC1`.
    pub const fn sgpr_encoding_granule(self) -> u16 {
        8
    }

    /// The unit of the VGPR count in `PGM_RSRC1`.
    pub fn vgpr_encoding_granule(self) -> u16 {
        if self.has_feature(Features::GFX90A) || !self.is_wave64() { 8 } else { 4 }
    }

    /// The unit in which the hardware hands out VGPRs.
    pub fn vgpr_granule(self) -> u16 {
        let wave64 = if self.has_feature(Features::LARGE_VGPR_FILE) {
            12
        } else if self.features.intersects(Features::GFX90A.union(Features::GFX10_3)) {
            8
        } else {
            4
        };
        if self.is_wave64() { wave64 } else { 2 * wave64 }
    }

    /// The VGPRs that the waves of one SIMD share.
    pub fn vgpr_file_size(self) -> u16 {
        let wave64 = if self.has_feature(Features::LARGE_VGPR_FILE) {
            768
        } else if self.generation >= Gfx10 || self.has_feature(Features::GFX90A) {
            512
        } else {
            256
        };
        if self.is_wave64() { wave64 } else { 2 * wave64 }
    }

    /// The most waves that one SIMD holds.
    pub fn max_waves(self) -> u16 {
        match self.generation {
            _ if self.has_feature(Features::GFX90A) => 8,
            _ if self.has_feature(Features::GFX10_3) => 16,
            Gfx10 => 20,
            _ => 10,
        }
    }

    /// The waves a SIMD holds of a program with these declared register counts.
    pub fn occupancy(self, sgprs: u16, vgprs: u16) -> u16 {
        let by_vgprs = self.vgpr_file_size() / vgprs.max(1).next_multiple_of(self.vgpr_granule());
        let sgpr_steps: &[u16] = match self.generation {
            Gfx6 | Gfx7 => &[48, 56, 64, 72, 80],
            Gfx8 | Gfx9 => &[80, 88, 100],
            Gfx10 | Gfx11 | Gfx12 => &[],
        };
        let steps_lost = sgpr_steps.iter().filter(|&&limit| sgprs > limit).count() as u16;
        let by_sgprs = if steps_lost == 0 { u16::MAX } else { 10 - steps_lost };
        by_vgprs.min(by_sgprs).clamp(1, self.max_waves())
    }

    /// The most VGPRs with which `waves` waves still fit a SIMD.
    pub fn max_vgprs_for_waves(self, waves: u16) -> u16 {
        let share = self.vgpr_file_size() / waves.clamp(1, self.max_waves());
        (share - share % self.vgpr_granule()).min(self.max_vgprs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(name: &str) -> Target {
        Target::from_name(name).unwrap()
    }

    #[test]
    fn occupancy_steps_with_the_allocation_granule() {
        assert_eq!([24, 25, 128, 129].map(|vgprs| target("gfx900").occupancy(16, vgprs)), [10, 9, 2, 1]);
        assert_eq!([64, 65].map(|vgprs| target("gfx1030").occupancy(106, vgprs)), [16, 12]);
        assert_eq!([96, 97].map(|vgprs| target("gfx1100").occupancy(106, vgprs)), [16, 12]);
        assert_eq!(target("fiji").occupancy(102, 4), 7);
        assert_eq!(target("gfx1100").max_vgprs_for_waves(12), 120);
    }

    #[test]
    fn features_that_a_chip_lacks_are_refused() {
        assert!(target("gfx900").with_feature("wavefrontsize32", true).is_err());
        assert!(target("gfx1030").with_feature("xnack", true).is_err());
        assert!(!target("gfx900").with_feature("xnack", false).unwrap().may_replay());
        assert!(target("gfx1030").with_feature("wavefrontsize64", true).unwrap().is_wave64());
    }
}

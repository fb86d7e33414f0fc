//! The hardware registers that a driver must set before it starts a function.

use amdgcn_ir::{CallingConvention, DenormalMode, Os};
use amdgcn_isa::Features;
use amdgcn_isa::Generation::{Gfx6, Gfx9, Gfx10, Gfx11, Gfx12};

use super::code::Code;
use crate::launch::ConfigRegister;

impl Code {
    /// `PGM_RSRC1`, with the register counts alone.
    pub(super) fn rsrc1_without_modes(&self) -> ConfigRegister {
        let (resources, stage) = (&self.resources, Stage::of(self.info.convention));
        let target = resources.target;
        let blocks = |count: u16, granule: u16| u32::from(count.max(1).div_ceil(granule) - 1);
        // From GFX10 on, every wave gets all the SGPRs.
        let sgprs = if target.generation() >= Gfx10 { 0 } else { resources.sgprs };
        let counts = blocks(resources.vgprs, target.vgpr_encoding_granule())
            | blocks(sgprs, target.sgpr_encoding_granule()) << 6;
        ConfigRegister::new(stage.rsrc_names[0], stage.rsrc1, counts)
    }

    pub(super) fn rsrc1(&self) -> ConfigRegister {
        let (target, mode, stage) =
            (self.resources.target, self.info.abi.float_mode, Stage::of(self.info.convention));
        let mut register = self.rsrc1_without_modes();
        register.value |= denormal_bits(mode.denormals_f32) << 16 | denormal_bits(mode.denormals_f16) << 18;
        if target.generation() < Gfx12 {
            register.value |= u32::from(mode.dx10_clamp) << 21 | u32::from(mode.ieee) << 23;
        }
        if target.generation() >= Gfx10 {
            // GFX12 has dropped `MEM_ORDERED` from the graphics stages, though llc still sets it.
            let is_dropped = target.generation() >= Gfx12 && !self.info.convention.is_compute();
            let ordering =
                if is_dropped && self.info.attributes.interface.is_some() { 0 } else { stage.ordering };
            register.value |= ordering | if target.cu_mode() { 0 } else { stage.wgp_mode };
        }
        if self.info.convention == CallingConvention::Vertex {
            register.value |= u32::from(self.info.abi.inputs.last_vertex_input) << 24;
        }
        register
    }

    /// `PGM_RSRC2`. A graphics stage's user SGPRs are the driver's to count, unless the shader is a built one.
    pub(super) fn rsrc2(&self) -> ConfigRegister {
        let (abi, stage) = (&self.info.abi, Stage::of(self.info.convention));
        let is_complete = self.info.convention.is_compute() || self.info.attributes.interface.is_some();
        let user_sgprs = if is_complete { u32::from(abi.inputs.user_sgprs) } else { 0 };
        let sixth_bit = if self.resources.target.generation() == Gfx9 { 28 } else { 27 };
        let has_scratch = self.resources.usage.scratch_bytes > 0 && (is_complete || abi.os == Os::Pal);
        let own = match self.info.convention {
            convention if convention.is_compute() => {
                let [x, y, z] = abi.inputs.workgroup_ids.map(u32::from);
                // For a kernel, the command processor takes the size from the dispatch packet.
                let lds = if abi.os == Os::Hsa { 0 } else { self.lds_blocks() };
                x << 7
                    | y << 8
                    | z << 9
                    | u32::from(abi.inputs.workitem_ids.saturating_sub(1)) << 11
                    | lds << 15
            }
            CallingConvention::Pixel => self.extra_lds_blocks() << 8,
            CallingConvention::Geometry if is_complete => {
                u32::from(abi.inputs.last_vertex_input) << 16 | self.lds_blocks() << 19
            }
            _ => 0,
        };
        let value = u32::from(has_scratch) | (user_sgprs % 32) << 1 | (user_sgprs / 32) << sixth_bit | own;
        ConfigRegister::new(stage.rsrc_names[1], stage.rsrc1 + 4, value)
    }

    /// `COMPUTE_PGM_RSRC3`, where the stage and the chip have it.
    pub(super) fn rsrc3(&self) -> Option<ConfigRegister> {
        let target = self.resources.target;
        // The hardware prefetches this many cache lines of the code when the wave starts.
        let lines = size_of_val(self.words()).div_ceil(128) as u32;
        let (address, value) = match target.generation() {
            _ if !self.info.convention.is_compute() => return None,
            // The accumulation registers start after the VGPRs. We use none.
            _ if target.has_feature(Features::GFX90A) => {
                (0xb8b4, u32::from(self.resources.vgprs.max(1).div_ceil(4) - 1))
            }
            Gfx10 => (0xb8a0, 0),
            Gfx11 => (0xb8a0, lines.min(0x3f) << 4),
            Gfx12 => (0xb8a0, lines.min(0xff) << 4),
            _ => return None,
        };
        Some(ConfigRegister::new("COMPUTE_PGM_RSRC3", address, value))
    }

    /// The scratch memory of a wave. The driver adds how many waves it has room for.
    pub(super) fn tmpring_size(&self) -> ConfigRegister {
        let wave_size = self.resources.scratch_blocks() << 12;
        match self.info.convention.is_compute() {
            true => ConfigRegister::new("COMPUTE_TMPRING_SIZE", 0xb860, wave_size),
            false => ConfigRegister::new("SPI_TMPRING_SIZE", 0x2_86e8, wave_size),
        }
    }

    pub(super) fn pixel_inputs(&self) -> [ConfigRegister; 2] {
        let inputs = self.info.abi.inputs.pixel;
        [
            ConfigRegister::new("SPI_PS_INPUT_ENA", 0x2_86cc, inputs.enabled),
            ConfigRegister::new("SPI_PS_INPUT_ADDR", 0x2_86d0, inputs.allocated),
        ]
    }

    /// The unit in which the hardware hands out LDS, in bytes.
    pub(super) fn lds_granule(&self) -> u32 {
        if self.resources.target.generation() == Gfx6 { 256 } else { 512 }
    }

    pub(super) fn lds_blocks(&self) -> u32 {
        self.info.abi.lds.bytes.div_ceil(self.lds_granule())
    }

    /// The unit of a pixel shader's `EXTRA_LDS_SIZE`, in bytes.
    pub(super) fn extra_lds_granule(&self) -> u32 {
        if self.resources.target.generation() >= Gfx11 { 1024 } else { self.lds_granule() }
    }

    pub(super) fn extra_lds_blocks(&self) -> u32 {
        self.info.abi.lds.bytes.div_ceil(self.extra_lds_granule())
    }
}

/// Half of the `FP_DENORM` field.
pub(super) fn denormal_bits(mode: DenormalMode) -> u32 {
    u32::from(!mode.flush_inputs) | u32::from(!mode.flush_outputs) << 1
}

/// Where a hardware stage keeps its settings.
pub(super) struct Stage {
    /// As in `amdgpu_ps`.
    pub letters: &'static str,
    rsrc_names: [&'static str; 2],
    /// `PGM_RSRC2` follows it.
    rsrc1: u32,
    /// The `WGP_MODE` bit of `PGM_RSRC1`.
    wgp_mode: u32,
    /// Its `MEM_ORDERED` and `FWD_PROGRESS` bits.
    ordering: u32,
}

impl Stage {
    pub fn of(convention: CallingConvention) -> Self {
        macro_rules! graphics {
            ($stage:literal) => {
                [concat!("SPI_SHADER_PGM_RSRC1_", $stage), concat!("SPI_SHADER_PGM_RSRC2_", $stage)]
            };
        }
        let (letters, rsrc_names, rsrc1, wgp_mode, ordering) = match convention {
            CallingConvention::Pixel => ("ps", graphics!("PS"), 0xb028, 0, 1 << 25),
            CallingConvention::Vertex => ("vs", graphics!("VS"), 0xb128, 0, 1 << 27),
            CallingConvention::Geometry => ("gs", graphics!("GS"), 0xb228, 1 << 27, 1 << 25),
            CallingConvention::Export => ("es", graphics!("ES"), 0xb328, 0, 0),
            CallingConvention::Hull => ("hs", graphics!("HS"), 0xb428, 1 << 26, 1 << 24),
            CallingConvention::Local => ("ls", graphics!("LS"), 0xb528, 0, 0),
            CallingConvention::Compute | CallingConvention::Kernel => {
                ("cs", ["COMPUTE_PGM_RSRC1", "COMPUTE_PGM_RSRC2"], 0xb848, 1 << 29, 3 << 30)
            }
        };
        Self { letters, rsrc_names, rsrc1, wgp_mode, ordering }
    }
}

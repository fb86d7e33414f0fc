//! The hardware registers that a driver must set before it starts a function.

use amdgcn_ir::{CallingConvention, DenormalMode, FloatMode};
use amdgcn_isa::Generation::{Gfx6, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Reg, RegRange, Target};
use smallvec::SmallVec;

use super::Os;
use crate::machine::{Interface, Program};

/// A register's name and byte address, and the value for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    pub address: u32,
    pub value: u32,
}

pub type Settings = SmallVec<[Setting; 8]>;

/// What a function needs of the hardware.
#[derive(Clone, Debug)]
pub struct Resources {
    pub target: Target,
    pub convention: CallingConvention,
    /// With VCC and the other registers that take room after the numbered ones.
    pub sgprs: u16,
    pub vgprs: u16,
    pub interface: Interface,
    /// The denormal, clamp and IEEE fields of `PGM_RSRC1`.
    mode: u32,
}

impl Resources {
    pub(super) fn new(program: &Program, target: Target) -> Self {
        let vcc = RegRange::new(Reg::VCC_LO, 2);
        let mut insts = program.blocks.iter().flat_map(|block| &block.insts);
        let uses_vcc = insts.any(|inst| inst.defs.iter().any(|def| def.overlaps(vcc)));
        Self {
            target,
            convention: program.info.convention,
            sgprs: target.declared_sgprs(program.sgprs, uses_vcc),
            vgprs: program.vgprs,
            interface: program.interface.clone(),
            mode: mode(program.info.attributes.float_mode, target),
        }
    }

    /// How many waves of the function one SIMD holds, by its registers.
    pub fn occupancy(&self) -> u16 {
        self.target.occupancy(self.sgprs, self.vgprs)
    }

    /// The contents of `.AMDGPU.config`. As with llc, a graphics stage leaves its modes to the driver.
    pub fn config(&self, os: Os) -> Settings {
        let mut settings = Settings::new();
        if self.convention == CallingConvention::Compute {
            settings.push(self.rsrc1(self.register_counts() | self.modes()));
            settings.push(self.rsrc2(self.compute_rsrc2(os)));
            settings.push(setting("COMPUTE_TMPRING_SIZE", 0xb860, self.scratch_blocks() << 12));
        } else {
            settings.push(self.rsrc1(self.register_counts()));
            settings.push(setting("SPI_TMPRING_SIZE", 0x2_86e8, self.scratch_blocks() << 12));
        }
        if self.convention == CallingConvention::Pixel {
            settings.push(self.rsrc2(self.extra_lds()));
            settings.extend(self.pixel_inputs());
        }
        // These two addresses are no registers, but an agreement between LLVM and Mesa.
        settings.push(setting("spilled SGPRs", 4, self.interface.spilled_sgprs));
        settings.push(setting("spilled VGPRs", 8, self.interface.spilled_vgprs));
        settings
    }

    /// The registers of PAL's metadata. Where two stages set one register, their bits are joined.
    pub(super) fn pal_registers(&self) -> Settings {
        use CallingConvention::{Compute, Geometry, Hull, Pixel, Vertex};
        let scratch = u32::from(self.interface.scratch_bytes > 0);
        let rsrc2 = match self.convention {
            Compute => self.compute_rsrc2(Os::Pal),
            Pixel => scratch | self.extra_lds(),
            _ => scratch,
        };
        let mut settings =
            Settings::from_slice(&[self.rsrc1(self.register_counts() | self.modes()), self.rsrc2(rsrc2)]);
        if self.convention == Pixel {
            settings.extend(self.pixel_inputs());
        }
        let stages = |bit: u32| Some(setting("VGT_SHADER_STAGES_EN", 0x2_8b54, 1 << bit));
        let wave32 = match self.convention {
            Compute => Some(setting("COMPUTE_DISPATCH_INITIATOR", 0xb800, 1 << 15)),
            Pixel => Some(setting("SPI_PS_IN_CONTROL", 0x2_86d8, 1 << 15)),
            Hull => stages(21),
            Geometry => stages(22),
            Vertex => stages(23),
            _ => None,
        };
        settings.extend(wave32.filter(|_| !self.target.is_wave64()));
        settings
    }

    fn rsrc1(&self, value: u32) -> Setting {
        let stage = Stage::of(self.convention);
        setting(stage.rsrc_names[0], stage.rsrc1, value)
    }

    fn rsrc2(&self, value: u32) -> Setting {
        let stage = Stage::of(self.convention);
        setting(stage.rsrc_names[1], stage.rsrc1 + 4, value)
    }

    fn register_counts(&self) -> u32 {
        let blocks = |count: u16, granule: u16| u32::from(count.max(1).div_ceil(granule) - 1);
        // From GFX10 on, every wave gets all the SGPRs.
        let sgprs = if self.target.generation() >= Gfx10 { 0 } else { self.sgprs };
        blocks(self.vgprs, self.target.vgpr_encoding_granule())
            | blocks(sgprs, self.target.sgpr_encoding_granule()) << 6
    }

    fn modes(&self) -> u32 {
        let stage = Stage::of(self.convention);
        let workgroup_processor = if self.target.cu_mode() { 0 } else { stage.wgp_mode };
        self.mode | workgroup_processor | if self.target.generation() >= Gfx10 { stage.ordering } else { 0 }
    }

    fn compute_rsrc2(&self, os: Os) -> u32 {
        // Mesa passes the address of the scratch descriptor ahead of the arguments.
        let user_sgprs = if os == Os::Mesa { 2 } else { 0 };
        let workgroup_ids = if self.target.generation() >= Gfx12 { 0b111 } else { 0 };
        u32::from(self.interface.scratch_bytes > 0)
            | user_sgprs << 1
            | workgroup_ids << 7
            | self.lds_blocks() << 15
    }

    fn lds_blocks(&self) -> u32 {
        self.interface.lds_bytes.div_ceil(if self.target.generation() == Gfx6 { 256 } else { 512 })
    }

    fn extra_lds(&self) -> u32 {
        self.lds_blocks().div_ceil(if self.target.generation() >= Gfx11 { 2 } else { 1 }) << 8
    }

    fn scratch_blocks(&self) -> u32 {
        let granule = if self.target.generation() >= Gfx11 { 256 } else { 1024 };
        self.interface.scratch_bytes.saturating_mul(self.target.wave_size().lanes()).div_ceil(granule)
    }

    /// Whether the scratch size fits the `WAVESIZE` field.
    pub(super) fn scratch_fits(&self) -> bool {
        let bits = match self.target.generation() {
            Gfx12 => 18,
            Gfx11 => 15,
            _ => 13,
        };
        self.scratch_blocks() < 1 << bits
    }

    fn pixel_inputs(&self) -> [Setting; 2] {
        [
            setting("SPI_PS_INPUT_ENA", 0x2_86cc, self.interface.ps_input_ena),
            setting("SPI_PS_INPUT_ADDR", 0x2_86d0, self.interface.ps_input_addr),
        ]
    }
}

fn setting(name: &'static str, address: u32, value: u32) -> Setting {
    Setting { name, address, value }
}

fn mode(mode: FloatMode, target: Target) -> u32 {
    let denormals = |mode: DenormalMode| u32::from(!mode.flush_inputs) | u32::from(!mode.flush_outputs) << 1;
    let dx10_clamp = u32::from(mode.dx10_clamp);
    let ieee = u32::from(mode.ieee);
    let before_gfx12 = if target.generation() < Gfx12 { dx10_clamp << 21 | ieee << 23 } else { 0 };
    denormals(mode.denormals_f32) << 16 | denormals(mode.denormals_f16) << 18 | before_gfx12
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

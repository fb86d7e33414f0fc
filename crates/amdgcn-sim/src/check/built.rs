//! Starts a built shader as the hardware does: by the registers that the driver has set, and by nothing else.
//!
//! An input that they do not enable stays undefined, and one that they shift lands in the wrong register.

use std::collections::BTreeMap;

use amdgcn_ir::CallingConvention::{Compute, Geometry, Pixel, Vertex};
use amdgcn_ir::{Function, Op, StageInput, Value};
use amdgcn_isa::Generation::{Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Features, Reg, Target};

use crate::loader::{PIXEL_VGPRS, Rsrc2, lacks_barycentrics};

/// Where these registers are before GFX12, and since. An object keeps the first address on every chip.
const PS_INPUT_ENA: [u32; 2] = [0x2_86cc, 0x2_865c];
const PS_INPUT_ADDR: [u32; 2] = [0x2_86d0, 0x2_8660];
const PS_IN_CONTROL: [u32; 2] = [0x2_86d8, 0x2_8640];
const POS_FORMAT: [u32; 2] = [0x2_870c, 0x2_864c];
const Z_FORMAT: [u32; 2] = [0x2_8710, 0x2_8650];
const COL_FORMAT: [u32; 2] = [0x2_8714, 0x2_8654];
const NUM_THREAD_X: u32 = 0xb81c;

pub struct Start<'a> {
    function: &'a Function,
    target: Target,
    registers: &'a BTreeMap<u32, u32>,
    /// Whether they are the launch data, and not the few that an object has.
    is_launch_data: bool,
    rsrc1: u32,
    rsrc2: u32,
}

impl<'a> Start<'a> {
    pub fn new(
        function: &'a Function,
        target: Target,
        registers: &'a BTreeMap<u32, u32>,
        is_launch_data: bool,
    ) -> Self {
        let address = match function.convention {
            Pixel => 0xb028,
            Vertex => 0xb128,
            Geometry => 0xb228,
            _ => 0xb848,
        };
        let [rsrc1, rsrc2] = [address, address + 4].map(|at| registers.get(&at).copied().unwrap_or(0));
        Self { function, target, registers, is_launch_data, rsrc1, rsrc2 }
    }

    fn register(&self, addresses: [u32; 2]) -> u32 {
        let has_moved = self.is_launch_data && self.target.generation() >= Gfx12;
        self.registers.get(&addresses[usize::from(has_moved)]).copied().unwrap_or(0)
    }

    fn first_user_sgpr(&self) -> u16 {
        if self.function.convention == Geometry { 8 } else { 0 }
    }

    fn user_sgprs(&self) -> u16 {
        match self.function.convention {
            Compute => Rsrc2(self.rsrc2).user_sgprs() as u16,
            _ => Rsrc2(self.rsrc2).user_sgprs_of_graphics(self.target.generation()) as u16,
        }
    }

    pub fn has_scratch(&self) -> bool {
        Rsrc2(self.rsrc2).enables_scratch()
    }

    /// It follows the stage's other system values.
    pub fn scratch_offset(&self) -> Reg {
        Reg::sgpr(match self.function.convention {
            Geometry => 5,
            Pixel => self.user_sgprs() + 1,
            Compute => self.user_sgprs() + (self.rsrc2 >> 7 & 0xf).count_ones() as u16,
            _ => self.user_sgprs(),
        })
    }

    /// The first register of each lane of a parameter that the hardware fills. The driver keeps the first
    /// `reserved` user SGPRs for itself.
    pub fn arguments(&self, reserved: u16) -> Vec<(Value, Reg)> {
        let (mut next, end) = (self.first_user_sgpr() + reserved, self.first_user_sgpr() + self.user_sgprs());
        let mut arguments = Vec::new();
        for param in &self.function.params {
            for (lane, &value) in (0..).zip(&param.values) {
                let home = match param.input {
                    Some(input) => self.home(input).map(|first| first.offset(lane)),
                    None => {
                        let first = next;
                        next += self.function.ty(value).bits().div_ceil(32) as u16;
                        (next <= end).then(|| Reg::sgpr(first))
                    }
                };
                arguments.extend(home.map(|home| (value, home)));
            }
        }
        arguments
    }

    fn home(&self, input: StageInput) -> Option<Reg> {
        let generation = self.target.generation();
        let (first_id, further_ids) = match self.function.convention {
            Geometry => (if generation >= Gfx12 { 3 } else { 5 }, self.rsrc2 >> 16 & 3),
            _ => (0, self.rsrc1 >> 24 & 3),
        };
        match input {
            StageInput::PrimitiveMask => Some(Reg::sgpr(self.user_sgprs())),
            StageInput::GroupInfo => Some(Reg::sgpr(2)),
            StageInput::WaveInfo => Some(Reg::sgpr(3)),
            StageInput::AttributeOffset => Some(Reg::sgpr(5)),
            StageInput::Primitive => Some(Reg::vgpr(0)),
            StageInput::VertexId => Some(Reg::vgpr(first_id)),
            StageInput::InstanceId => {
                let place = if generation == Gfx10 || generation == Gfx11 { 3 } else { 1 };
                (further_ids >= place).then(|| Reg::vgpr(first_id + place as u16))
            }
            _ => {
                let (bit, allotted) = (input as usize, self.register(PS_INPUT_ADDR));
                let earlier = (0..bit).filter(|earlier| allotted >> earlier & 1 == 1);
                let is_enabled = (allotted & self.register(PS_INPUT_ENA)) >> bit & 1 == 1;
                is_enabled.then(|| Reg::vgpr(earlier.map(|earlier| PIXEL_VGPRS[earlier]).sum()))
            }
        }
    }

    /// Why the hardware would not start the shader as its source needs.
    pub fn fault(&self) -> Option<&'static str> {
        let (stage, target, count) = (self.function.convention, self.target, self.user_sgprs());
        let needs_sixteen = matches!(stage, Compute | Pixel)
            && target.has_feature(Features::USER_SGPR_INIT16_BUG)
            && !target.is_wave64();
        let faults = [
            (
                count > if stage != Compute && target.generation() >= Gfx9 { 32 } else { 16 },
                "RSRC2 asks for more user SGPRs than the hardware loads",
            ),
            (needs_sixteen && count < 16, "RSRC2 asks for fewer than the 16 user SGPRs that this chip needs"),
            (
                stage == Pixel && lacks_barycentrics(self.register(PS_INPUT_ENA)),
                "SPI_PS_INPUT_ENA lacks the barycentrics without which the GPU hangs",
            ),
        ];
        first(faults).or_else(|| self.is_launch_data.then(|| self.fault_of_state())?)
    }

    fn fault_of_state(&self) -> Option<&'static str> {
        let interface = self.function.attributes.interface.as_ref()?;
        let threads = [0, 4, 8].map(|step| self.register([NUM_THREAD_X + step; 2]));
        let (is_pixel, control) = (self.function.convention == Pixel, self.register(PS_IN_CONTROL));
        let lacks_attribute =
            self.target.generation() < Gfx12 && interface.attributes.unbounded_shr(control & 0x3f) != 0;
        first([
            (threads != interface.workgroup_size, "COMPUTE_NUM_THREAD is not the size of the workgroup"),
            (
                is_pixel && (control >> 15 & 1 == 1) == self.target.is_wave64(),
                "SPI_PS_IN_CONTROL asks for the other wave size",
            ),
            (lacks_attribute, "SPI_PS_IN_CONTROL has too few attributes"),
            (
                is_pixel && self.register(COL_FORMAT) | self.register(Z_FORMAT) == 0,
                "a pixel shader gets no export memory",
            ),
            (!self.exports_fit(), "an export does not fit its format"),
        ])
    }

    fn exports_fit(&self) -> bool {
        let format = |register, index: u8| self.register(register) >> (4 * index) & 0xf;
        // The registers that a format takes from an export.
        let taken = |format: u32, is_compressed: bool| match format {
            1 => 0b0001,
            2 => 0b0011,
            3 if self.target.generation() >= Gfx10 => 0b0011,
            3 => 0b1001,
            4..=8 if self.target.generation() >= Gfx11 => 0b0011,
            4..=8 if is_compressed => 0b1111,
            9 if !is_compressed => 0b1111,
            _ => 0,
        };
        self.function.all_insts().all(|inst| {
            let Op::Export(export) = self.function.op(inst) else { return true };
            match export.target {
                0..8 => export.enable & !taken(format(COL_FORMAT, export.target), export.compressed) == 0,
                8 => export.enable & !taken(format(Z_FORMAT, 0), export.compressed) == 0,
                12..16 => format(POS_FORMAT, export.target - 12) == 4,
                _ => true,
            }
        })
    }
}

fn first<const N: usize>(faults: [(bool, &'static str); N]) -> Option<&'static str> {
    faults.into_iter().find_map(|(is_present, cause)| is_present.then_some(cause))
}

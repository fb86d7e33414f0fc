//! Compute and pixel shaders, started from their launch data as a driver would start them.

use amdgcn_driver::error;
use amdgcn_sim::device::{self as sim, Code, Rectangle, SCRATCH_DESCRIPTOR};

use super::device::{Device, failure};
use super::resources::Image;
use super::settings::Counts;
use crate::descriptor::Format;
use crate::image::Dim;
use crate::launch::{ExportFormat, HardwareStage, Input, Launch, Relocation};
use crate::{Error, Function};

/// Four channels of a pixel shader's input, by their values at three corners of the rectangle. Flat interpolation
/// gives those at the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Attribute {
    pub top_left: [f32; 4],
    pub top_right: [f32; 4],
    pub bottom_left: [f32; 4],
}

impl Attribute {
    /// Texture coordinates, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub const UV: Self =
        Self { top_left: [0.0; 4], top_right: [1.0, 0.0, 0.0, 0.0], bottom_left: [0.0, 1.0, 0.0, 0.0] };

    /// The same for every pixel.
    pub fn constant(channels: [f32; 4]) -> Self {
        Self { top_left: channels, top_right: channels, bottom_left: channels }
    }
}

/// A shader in the device's memory, with all its user SGPRs.
struct Loaded {
    code: Code,
    user_sgprs: Vec<u32>,
}

impl Device {
    /// Runs so many workgroups of a compute shader. `user_data` has the dwords that the shader declared, in order.
    pub fn dispatch(
        &mut self,
        shader: &Function,
        user_data: &[u32],
        groups: [u32; 3],
    ) -> Result<Counts, Error> {
        let launch = &shader.launch;
        let Some(group_size) =
            launch.workgroup_size.filter(|_| launch.is_complete && launch.stage == HardwareStage::Compute)
        else {
            return Err(wrong_stage(shader, "a compute shader from the builder"));
        };
        let loaded = self.load(shader, user_data)?;
        self.execute([groups, group_size].as_flattened(), |memory, options| {
            loaded.with(launch).dispatch(memory, groups, group_size, options)
        })
    }

    /// Runs a pixel shader once for each pixel of its targets, which are 2D images of one size. One of a depth format
    /// takes the depth, and the others are colours 0, 1 and so on. A pixel that is discarded keeps what it held.
    ///
    /// The rectangle faces the front, and its z is 0 and its w 1. Nothing is blended or tested.
    pub fn draw(
        &mut self,
        shader: &Function,
        user_data: &[u32],
        attributes: &[Attribute],
        targets: &[&Image],
    ) -> Result<Counts, Error> {
        let launch = &shader.launch;
        let Some(pixel) = &launch.pixel else {
            return Err(wrong_stage(shader, "a pixel shader from the builder"));
        };
        let size = common_size(targets)?;
        let is_depth = |image: &&Image| {
            matches!(image.shape().format, Format::Depth16Unorm | Format::Depth24Unorm | Format::Depth32Float)
        };
        let (depths, colours): (Vec<_>, Vec<_>) = targets.iter().copied().partition(is_depth);
        // The code numbers only the targets that it writes.
        let written = pixel.colors.iter().enumerate().filter(|(_, format)| **format != ExportFormat::Zero);
        let colours: Vec<_> =
            written.map(|(index, _)| colours.get(index).map(|it| it.storage_descriptor())).collect();
        let linear = |&Attribute { top_left, top_right, bottom_left }| sim::Attribute::Linear {
            top_left,
            top_right,
            bottom_left,
        };
        let rectangle = Rectangle {
            size,
            depth: 0.0,
            input_ena: pixel.input_ena,
            input_addr: pixel.input_addr,
            colour_formats: launch.register("SPI_SHADER_COL_FORMAT").unwrap_or(0),
            depth_format: launch.register("SPI_SHADER_Z_FORMAT").unwrap_or(0),
            attributes: &attributes.iter().map(linear).collect::<Vec<_>>(),
            colours: &colours,
            depth_target: depths.first().map(|it| it.storage_descriptor()),
        };
        let loaded = self.load(shader, user_data)?;
        self.execute(&size, |memory, options| loaded.with(launch).draw(memory, &rectangle, options))
    }

    fn load(&mut self, shader: &Function, user_data: &[u32]) -> Result<Loaded, Error> {
        if shader.machine.chip() != self.target.machine.chip() {
            let cause = format!("the code is for {}, not {}", shader.machine.chip(), self.target.chip());
            return Err(error(cause, "give the compiler and the device the same target").into());
        }
        let user_sgprs = self.user_sgprs(&shader.launch, user_data)?;
        let code = Code::new(shader.machine, &relocated(shader)?, &mut self.memory).map_err(failure)?;
        Ok(Loaded { code, user_sgprs })
    }

    /// The shader's own user data, among what its triple's driver would add.
    fn user_sgprs(&mut self, launch: &Launch, user_data: &[u32]) -> Result<Vec<u32>, Error> {
        let slots = launch.sgprs.iter().filter(|slot| launch.user_sgprs.contains(&slot.first));
        let declared = slots.clone().filter(|slot| matches!(slot.input, Input::Argument(_)));
        let wanted: usize = declared.map(|slot| usize::from(slot.count)).sum();
        if wanted != user_data.len() {
            let cause = format!("the shader takes {wanted} dwords of user data, not {}", user_data.len());
            return Err(
                error(cause, "give them in the order of their declaration, the low dword first").into()
            );
        }
        let (mut sgprs, mut given) = (vec![0; launch.user_sgprs.len()], user_data.iter().copied());
        for slot in slots {
            let place = &mut sgprs[usize::from(slot.first - launch.user_sgprs.start)..][..slot.count.into()];
            let dwords = match slot.input {
                Input::Argument(_) => given.by_ref().take(place.len()).collect(),
                Input::ScratchAddress => SCRATCH_DESCRIPTOR.to_vec(),
                Input::ScratchTable | Input::GlobalTable => {
                    // PAL's table has one descriptor for graphics, and then one for compute.
                    let table =
                        self.upload("the driver's table", bytemuck::bytes_of(&[SCRATCH_DESCRIPTOR; 2]))?;
                    vec![table as u32, (table >> 32) as u32]
                }
                _ => Vec::new(),
            };
            place.iter_mut().zip(dwords).for_each(|(sgpr, dword)| *sgpr = dword);
        }
        Ok(sgprs)
    }
}

/// A built shader has no variables in global memory, so its code refers only to scratch memory.
fn relocated(shader: &Function) -> Result<Vec<u8>, Error> {
    let mut code = shader.code.clone();
    for Relocation { offset, symbol, .. } in &shader.launch.relocations {
        let index = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"].iter().position(|name| name == symbol);
        let Some((index, place)) = index.zip(code.get_mut(*offset as usize..*offset as usize + 4)) else {
            let cause = format!("the code needs the address of `{}`", symbol.escape_debug());
            return Err(error(cause, "pass a buffer in its place").into());
        };
        place.copy_from_slice(&SCRATCH_DESCRIPTOR[index].to_le_bytes());
    }
    Ok(code)
}

impl Loaded {
    fn with(&self, launch: &Launch) -> sim::Shader<'_> {
        let (rsrc1, rsrc2, scratch_bytes) =
            (launch.rsrc1, launch.rsrc2, launch.scratch_bytes_per_wave / launch.wave_size);
        sim::Shader { code: &self.code, rsrc1, rsrc2, user_data: &self.user_sgprs, scratch_bytes }
    }
}

fn common_size(targets: &[&Image]) -> Result<[u32; 2], Error> {
    let mut sizes = targets.iter().map(|image| (image.shape().dim, image.shape().size));
    match sizes.next() {
        Some(first @ (Dim::D2, [width, height, _])) if sizes.all(|other| other == first) => {
            Ok([width, height])
        }
        _ => Err(error("the targets must be 2D images of one size", "give at least one").into()),
    }
}

fn wrong_stage(shader: &Function, wanted: &str) -> Error {
    let help = "`dispatch` runs compute shaders, `draw` pixel shaders, and `launch` kernels";
    error(format!("`{}` is not {wanted}", shader.name.escape_debug()), help).into()
}

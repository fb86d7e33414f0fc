//! Fills the kernarg segment, and dispatches.

use amdgcn_driver::error;
use amdgcn_sim::device::{self as sim, PRIVATE_APERTURE, Packet, SHARED_APERTURE};

use super::grid::Grid;
use super::metadata::Kernel;
use super::objects;
use super::parameter::{Parameter, ParameterKind};
use crate::Error;
use crate::descriptor::Sampler;
use crate::run::device::{Device, failure};
use crate::run::resources::{Buffer, Image};
use crate::run::settings::Counts;

/// What a launch gives for a [`Parameter`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// The bytes of a scalar, vector or struct. See [`Self::value`].
    Bytes(Vec<u8>),
    /// For a pointer to global or constant memory.
    Buffer(Buffer),
    /// For an image. `image1d_buffer_t` takes a 1D image.
    Image(Image),
    /// For a sampler.
    Sampler(Sampler),
    /// So many bytes of LDS, for a pointer to local memory.
    Local(u32),
}

impl Argument {
    /// A scalar, or a vector as an array. OpenCL's vectors of three have the size of four.
    pub fn value(value: impl bytemuck::Pod) -> Self {
        Self::Bytes(bytemuck::bytes_of(&value).to_vec())
    }

    fn fits(&self, parameter: &Parameter) -> bool {
        match (self, parameter.kind) {
            (Self::Bytes(bytes), ParameterKind::Value) => bytes.len() == parameter.size as usize,
            (Self::Image(image), ParameterKind::Image(dim)) => dim.is_none_or(|dim| dim == image.shape().dim),
            (Self::Buffer(_), ParameterKind::Buffer)
            | (Self::Sampler(_), ParameterKind::Sampler)
            | (Self::Local(_), ParameterKind::Local) => true,
            _ => false,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Bytes(bytes) => format!("{} bytes", bytes.len()),
            Self::Buffer(_) => "a buffer".into(),
            Self::Image(image) => format!("an image of dimension {:?}", image.shape().dim),
            Self::Sampler(_) => "a sampler".into(),
            Self::Local(_) => "local memory".into(),
        }
    }
}

impl Device {
    /// Runs a kernel on `global` work-items, in workgroups of `local`. Each has one to three sizes. Without `local`,
    /// the kernel's `reqd_work_group_size` applies, or else a size is chosen that divides `global`.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        arguments: &[Argument],
        global: &[u32],
        local: Option<&[u32]>,
    ) -> Result<Counts, Error> {
        check_arguments(kernel, arguments)?;
        let grid = kernel.limits.grid(global, local)?;
        let loaded = sim::Kernel::load(self.target.machine, &kernel.object, kernel.name(), &mut self.memory);
        let loaded = loaded.map_err(failure)?;
        let mut segment =
            Segment { bytes: vec![0; kernel.kernarg_bytes as usize], lds_bytes: loaded.lds_bytes() };
        for (parameter, argument) in kernel.parameters().iter().zip(arguments) {
            self.pass(parameter, argument, &mut segment)?;
        }
        for entry in &kernel.hidden {
            let value = match entry.kind.trim_start_matches("hidden_") {
                "dynamic_lds_size" => (segment.lds_bytes - loaded.lds_bytes()).into(),
                "queue_ptr" => loaded.queue(),
                name => self.hidden_argument(name, grid)?,
            };
            segment.put(entry.offset, entry.size, &value.to_le_bytes());
        }
        let packet = Packet {
            dimensions: grid.dimensions,
            grid: grid.size,
            group_size: grid.group_size,
            kernarg: self.upload("the kernarg segment", &segment.bytes)?,
            lds_bytes: segment.lds_bytes,
        };
        self.execute(&grid.size, |memory, options| loaded.dispatch(memory, &packet, options))
    }

    fn pass(
        &mut self,
        parameter: &Parameter,
        argument: &Argument,
        segment: &mut Segment,
    ) -> Result<(), Error> {
        let address = match argument {
            Argument::Bytes(bytes) => {
                segment.put(parameter.offset, parameter.size, bytes);
                return Ok(());
            }
            Argument::Buffer(buffer) => buffer.address(),
            Argument::Image(image) => {
                let words = objects::image(image, parameter.is_image_buffer(), &self.target)?;
                self.upload("an image's descriptor", bytemuck::bytes_of(&words))?
            }
            Argument::Sampler(sampler) => {
                let words = objects::sampler(sampler, &self.target)?;
                self.upload("a sampler's descriptor", bytemuck::bytes_of(&words))?
            }
            &Argument::Local(bytes) => segment.reserve_lds(bytes, parameter.pointee_align).into(),
        };
        segment.put(parameter.offset, parameter.size, &address.to_le_bytes());
        Ok(())
    }

    fn hidden_argument(&mut self, name: &str, grid: Grid) -> Result<u64, Error> {
        let mut axes = (0..).zip(["_x", "_y", "_z"]);
        let (name, axis) =
            axes.find_map(|(axis, end)| Some((name.strip_suffix(end)?, axis))).unwrap_or((name, 0));
        let (items, group) = (grid.size[axis], grid.group_size[axis]);
        Ok(u64::from(match name {
            // A last group that is not whole is not counted.
            "block_count" => items / group,
            "remainder" => items % group,
            "group_size" => group,
            "grid_dims" => grid.dimensions.into(),
            "global_offset" | "none" => 0,
            "private_base" => PRIVATE_APERTURE,
            "shared_base" => SHARED_APERTURE,
            // Most kernels that list a service never use it. One that does gets a fault that names it.
            service => {
                return self.upload(&format!("hidden_{service}, which the device does not serve"), &[]);
            }
        }))
    }
}

fn check_arguments(kernel: &Kernel, arguments: &[Argument]) -> Result<(), Error> {
    let mut pairs = (1..).zip(arguments.iter().zip(kernel.parameters()));
    let cause = match pairs.find(|(_, (argument, parameter))| !argument.fits(parameter)) {
        _ if arguments.len() != kernel.parameters().len() => format!("the launch gives {}", arguments.len()),
        Some((number, (argument, _))) => format!("argument {number} cannot be {}", argument.describe()),
        None => return Ok(()),
    };
    Err(error(format!("{cause}: {kernel}"), "give one argument of the right kind and size for each").into())
}

/// The kernarg segment, and the LDS that the kernel and its arguments take.
struct Segment {
    bytes: Vec<u8>,
    lds_bytes: u32,
}

impl Segment {
    fn put(&mut self, offset: u32, size: u32, value: &[u8]) {
        let field = &mut self.bytes[offset as usize..][..size as usize];
        field.iter_mut().zip(value).for_each(|(byte, new)| *byte = *new);
    }

    /// Gives the address. The dispatch refuses a total that the chip does not have.
    fn reserve_lds(&mut self, bytes: u32, align: u32) -> u32 {
        let start = self.lds_bytes.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        self.lds_bytes = start.saturating_add(bytes);
        start
    }
}

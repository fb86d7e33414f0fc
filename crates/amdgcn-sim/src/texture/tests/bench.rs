//! Descriptors from the compiler's tables of fields, and instructions on one quad.

use amdgcn_isa::descriptor::{Field, ImageField, SamplerField};
use amdgcn_isa::image::{self, BaseOp, Dmask, ImageFlags, Level, Sampling};
use amdgcn_isa::{Chip, Generation, Target};

use crate::hardware::Memory;
use crate::math::Row;
use crate::texture::error::Cause;
use crate::texture::{Access, dimension, execute};
use crate::world::Dim;

/// One chip for each layout of the descriptors.
pub const CHIPS: [&str; 7] = ["gfx600", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1201"];

/// A format's data and number format, its code on GFX10, and its code from GFX11 on.
#[derive(Clone, Copy, Debug)]
pub struct Codes(pub u32, pub u32, pub u32, pub u32);

pub const RGBA32_FLOAT: Codes = Codes(14, 7, 77, 63);
pub const RGBA32_UINT: Codes = Codes(14, 4, 75, 61);
pub const R32_UINT: Codes = Codes(4, 4, 20, 20);
pub const RGBA8_UNORM: Codes = Codes(10, 0, 56, 42);

pub fn target(name: &str) -> Target {
    Target::new(Chip::from_name(name).unwrap())
}

/// Sets a field, if the chip has it.
pub fn set(descriptor: &mut [u32], field: Option<Field>, value: u32) {
    field.into_iter().for_each(|field| field.set(descriptor, value.into()));
}

/// An image in memory, and a sampler that starts as nearest and repeating.
pub struct Bench {
    pub target: Target,
    pub memory: Memory,
    pub address: u64,
    pub dim: Dim,
    pub resource: [u32; 8],
    pub sampler: [u32; 4],
}

impl Bench {
    /// The last of `size` is the depth or the layers.
    pub fn new(chip: &str, dim: Dim, format: Codes, size: [u32; 3], levels: u32) -> Self {
        use ImageField::*;
        let (target, mut memory) = (target(chip), Memory::default());
        let address = memory.allocate("the image", 1 << 18).unwrap();
        let mut bench = Self { target, memory, address, dim, resource: [0; 8], sampler: [0; 4] };
        let counts_cubes = dim == Dim::Cube && target.generation() < Generation::Gfx9;
        let fields = [
            (BaseAddress, (address >> 8) as u32),
            (Type, 8 + dim as u32),
            (DataFormat, format.0),
            (NumFormat, format.1),
            (Format, if target.generation() == Generation::Gfx10 { format.2 } else { format.3 }),
            (Width, size[0] - 1),
            (Height, size[1] - 1),
            (Depth, size[2] / if counts_cubes { 6 } else { 1 } - 1),
            (LastArray, size[2] - 1),
            (LastLevel, levels - 1),
            (MaxMip, levels - 1),
            (Pitch, 63),
            (TilingIndex, 8),
            (Pow2Pad, (levels > 1 && !dim.is_multisampled()).into()),
            (DstSelX, 4),
            (DstSelY, 5),
            (DstSelZ, 6),
            (DstSelW, 7),
        ];
        fields.into_iter().for_each(|(field, value)| bench.set(field, value));
        bench.set_sampler(SamplerField::MaxLod, 15 << 8);
        bench.set_sampler(SamplerField::MipFilter, 1);
        bench
    }

    pub fn set(&mut self, field: ImageField, value: u32) {
        set(&mut self.resource, field.on(self.target.chip()), value);
    }

    pub fn set_sampler(&mut self, field: SamplerField, value: u32) {
        set(&mut self.sampler, field.on(self.target.chip()), value);
    }

    pub fn set_wrap(&mut self, mode: u32) {
        let fields = [SamplerField::ClampX, SamplerField::ClampY, SamplerField::ClampZ];
        fields.into_iter().for_each(|field| self.set_sampler(field, mode));
    }

    pub fn set_linear(&mut self) {
        self.set_sampler(SamplerField::XyMagFilter, 1);
        self.set_sampler(SamplerField::XyMinFilter, 1);
    }

    /// The coordinates of a position whose last part is the slice or the layer.
    pub fn address<T: Copy>(&self, [x, y, z]: [T; 3]) -> Vec<T> {
        match self.dim {
            Dim::D1 => vec![x],
            Dim::D1Array => vec![x, z],
            Dim::D2 => vec![x, y],
            _ => vec![x, y, z],
        }
    }

    pub fn store(&self, position: [u32; 3], level: u32, data: [u32; 4]) {
        let call = Call { last: Some(level), data, ..Call::new(BaseOp::STORE_MIP, &self.address(position)) };
        self.run(&call).unwrap();
    }

    pub fn load(&self, position: [u32; 3], level: u32) -> [u32; 4] {
        self.run(&Call { last: Some(level), ..Call::new(BaseOp::LOAD_MIP, &self.address(position)) }).unwrap()
    }

    /// What the first lane gets.
    pub fn run(&self, call: &Call) -> Result<[u32; 4], Cause> {
        let mut mods = self.target.image_unit().plain_mods(call.base, image::Dim::ALL[self.dim as usize]);
        (mods.dmask, mods.flags) = (Dmask::new(call.dmask), call.flags);
        let dim = dimension(self.target, mods, &self.resource).map_err(|error| error.cause)?;
        let row = |value: u32| -> Row { [value; 64] };
        let [horizontal, vertical] = call.gradients.map(|vector| vector.map(|part| row(part.to_bits())));
        let mut coordinates: Vec<Row> = call.coordinates.iter().copied().map(row).collect();
        for (lane, neighbour) in (1..).zip(&call.neighbours) {
            coordinates.iter_mut().zip(neighbour).for_each(|(row, part)| row[lane] = part.to_bits());
        }
        let [offset, bias, compare, last] =
            [call.offset, call.bias, call.compare, call.last].map(|it| it.map(row));
        let access = Access {
            target: self.target,
            mods,
            dim,
            resource: self.resource,
            sampler: self.sampler,
            lanes: 1,
            offset: offset.as_ref(),
            bias: bias.as_ref(),
            compare: compare.as_ref(),
            horizontal: &horizontal[..dim.derivatives()],
            vertical: &vertical[..dim.derivatives()],
            coordinates: &coordinates,
            last: last.as_ref(),
        };
        let mut data = call.data.map(row);
        execute(&access, &self.memory, &mut data).map_err(|error| error.cause)?;
        Ok(data.map(|row| row[0]))
    }

    pub fn floats(&self, call: &Call) -> [f32; 4] {
        self.run(call).unwrap().map(f32::from_bits)
    }
}

pub struct Call {
    pub base: BaseOp,
    pub dmask: u32,
    pub flags: ImageFlags,
    pub coordinates: Vec<u32>,
    /// The coordinates of the lanes to the right and below, where they differ.
    pub neighbours: [Vec<f32>; 2],
    pub gradients: [[f32; 3]; 2],
    pub offset: Option<u32>,
    pub bias: Option<u32>,
    pub compare: Option<u32>,
    pub last: Option<u32>,
    pub data: [u32; 4],
}

impl Call {
    pub fn new(base: BaseOp, coordinates: &[u32]) -> Self {
        Self {
            base,
            dmask: if base.is_gather() { 1 } else { 0xf },
            flags: ImageFlags::empty(),
            coordinates: coordinates.into(),
            neighbours: Default::default(),
            gradients: Default::default(),
            offset: None,
            bias: None,
            compare: None,
            last: None,
            data: [0; 4],
        }
    }

    pub fn at(base: BaseOp, coordinates: &[f32]) -> Self {
        Self::new(base, &coordinates.iter().map(|part| part.to_bits()).collect::<Vec<_>>())
    }

    pub fn sample(level: Level, coordinates: &[f32]) -> Self {
        Self::at(BaseOp::Sample(Sampling { level, ..Sampling::default() }), coordinates)
    }

    pub fn gather(coordinates: &[f32]) -> Self {
        Self::at(BaseOp::Gather4(Sampling { level: Level::Zero, ..Sampling::default() }), coordinates)
    }
}

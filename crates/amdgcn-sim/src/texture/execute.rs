//! From an image instruction to the part of the unit that runs it.

use amdgcn_isa::image::{BaseOp, ImageMods, Packing};
use amdgcn_isa::{Generation, Target};

use super::access::Access;
use super::error::{Cause, Error};
use super::image::{Image, image_type};
use super::sample::Sample;
use super::surface::Surface;
use super::transfer::Transfer;
use crate::hardware::Memory;
use crate::math::{Row, lanes};
use crate::world::Dim;

/// The dimension that an instruction's address is read by.
///
/// From GFX10 on it is the instruction's, and must suit the descriptor. Before that the descriptor's type
/// decides, and the instruction only says whether there is a layer. So GFX9, whose 1D images are 2D ones,
/// takes a y from whichever register comes next.
pub fn dimension(target: Target, mods: ImageMods, resource: &[u32; 8]) -> Result<Dim, Error> {
    let instruction = Dim::ALL[mods.dim as usize];
    let Some(descriptor) = image_type(resource).filter(|_| mods.base != BaseOp::ResInfo) else {
        return Ok(instruction);
    };
    let dim = if target.generation() >= Generation::Gfx10 {
        instruction
    } else {
        let (plain, layered) = match descriptor {
            Dim::D1 | Dim::D1Array => (Dim::D1, Dim::D1Array),
            Dim::D2 | Dim::D2Array => (Dim::D2, Dim::D2Array),
            Dim::D2Msaa | Dim::D2MsaaArray => (Dim::D2Msaa, Dim::D2MsaaArray),
            Dim::D3 => (Dim::D3, Dim::D3),
            Dim::Cube => (Dim::D2, Dim::Cube),
        };
        if instruction.is_layered() { layered } else { plain }
    };
    let suits = match (dim.slice().unwrap_or(dim), descriptor.slice().unwrap_or(descriptor)) {
        (Dim::D1, Dim::D2) => true,
        (Dim::D2, Dim::D3 | Dim::Cube) => !mods.base.has_sampler(),
        (expected, found) => expected == found,
    };
    if suits { Ok(dim) } else { Err(Cause::Dimension { instruction: dim, descriptor }.into()) }
}

/// Runs an image instruction, and returns the number of texels that it reads or writes.
///
/// `data` has a row for each channel of the dmask, or four for a gather; with d16 the values are in the low
/// halves. Stores and atomics read it, and reads and atomics write its active lanes. Every texel is resident.
pub fn execute(access: &Access, memory: &Memory, data: &mut [Row; 4]) -> Result<u64, Error> {
    let base = access.mods.base;
    let Some(image) = Image::decode(access.target, &access.resource)? else {
        if !base.is_store() {
            lanes(access.lanes).for_each(|lane| data.iter_mut().for_each(|row| row[lane] = 0));
        }
        return Ok(0);
    };
    if base == BaseOp::ResInfo {
        for lane in lanes(access.lanes) {
            access.deliver(image.info(access.last.map_or(0, |row| row[lane])), lane, data);
        }
        return Ok(0);
    }
    let surface = Surface::new(access, &image, memory)?;
    let transfer = Transfer { access, surface: &surface };
    let sample = || Sample::new(access, &image, &surface);
    match base {
        BaseOp::Load { packing: Packing::Formatted, .. } => transfer.load(data),
        BaseOp::Store { packing: Packing::Formatted, .. } => transfer.store(data),
        BaseOp::Load { .. } | BaseOp::Store { .. } => {
            Err(Cause::Unmodelled("texels without conversion").into())
        }
        BaseOp::MsaaLoad => transfer.load_samples(access.dmask().trailing_zeros() as usize, 0xf, data),
        BaseOp::MsaaLoadX => transfer.load_samples(0, access.dmask(), data),
        BaseOp::Atomic(operation) => transfer.atomic(operation, data),
        BaseOp::Sample(_) => sample()?.filter(data),
        BaseOp::Gather4(_) => sample()?.gather(data),
        BaseOp::GetLod => {
            sample()?.query_lod(data);
            Ok(0)
        }
        BaseOp::Gather4H | BaseOp::Bvh(_) | BaseOp::ResInfo => {
            Err(Cause::Unmodelled("this instruction").into())
        }
    }
}

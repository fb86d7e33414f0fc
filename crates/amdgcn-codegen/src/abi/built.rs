//! The registers of a shader with an [`Interface`]: the driver's own SGPRs, the user data, and then each value
//! where the hardware puts it. Mesa's counterpart is `radv_declare_shader_args`.

use amdgcn_ir::CallingConvention::{Compute, Geometry, Pixel, Vertex};
use amdgcn_ir::{Error, Function, Interface, Os, StageInput};
use amdgcn_isa::Generation::{Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Features, Target};

use super::inputs::{Home, Inputs, Preload};
use super::shader::pixel_inputs;

/// The hardware's own SGPRs, ahead of the user SGPRs of a merged stage.
const MERGED_SYSTEM_SGPRS: u16 = 8;

pub(super) fn inputs(function: &Function, os: Os, target: Target) -> Result<Inputs, Error> {
    let mut inputs = Inputs { params: vec![Home::Absent; function.params.len()], ..Inputs::default() };
    place_user_data(&mut inputs, function, os, target)?;
    let homes = match function.convention {
        Compute => {
            enable_ids(&mut inputs, function, target);
            Vec::new()
        }
        Pixel => pixel_homes(&mut inputs, function, os),
        Vertex if target.generation() < Gfx11 => vertex_homes(&mut inputs, function, 0, target),
        Geometry if target.generation() >= Gfx11 => {
            let first = if target.generation() >= Gfx12 { 3 } else { 5 };
            let system = [
                (StageInput::GroupInfo, Home::Sgpr(2)),
                (StageInput::WaveInfo, Home::Sgpr(3)),
                (StageInput::AttributeOffset, Home::Sgpr(5)),
                (StageInput::Primitive, Home::Vgpr(0)),
            ];
            [&system, &vertex_homes(&mut inputs, function, first, target)[..]].concat()
        }
        stage => {
            return Err(Error::new(format!("{} has no {stage:?} stage for a built shader", target.chip())));
        }
    };
    for (param, home) in function.params.iter().zip(&mut inputs.params) {
        let Some(input) = param.input else { continue };
        let found = homes.iter().find(|&&(own, _)| own == input);
        *home = found.ok_or_else(|| Error::new(format!("this stage has no {input:?}")))?.1;
    }
    Ok(inputs)
}

fn place_user_data(inputs: &mut Inputs, function: &Function, os: Os, target: Target) -> Result<(), Error> {
    let stage = function.convention;
    inputs.first_user_sgpr = if stage == Geometry { MERGED_SYSTEM_SGPRS } else { 0 };
    inputs.sgprs = inputs.first_user_sgpr;
    match os {
        Os::Mesa if stage != Geometry => inputs.preload(Preload::ImplicitBuffer),
        Os::Pal => inputs.preload(Preload::GlobalTable),
        _ => {}
    }
    let (start, limit) = (usize::from(inputs.sgprs), Interface::max_user_data(stage, os, target));
    let mut next = start;
    for (param, home) in function.params.iter().zip(&mut inputs.params).filter(|(it, _)| it.input.is_none()) {
        *home = Home::Sgpr(next as u16);
        next += Inputs::dwords_of(param, function, target);
    }
    if next - start > limit as usize {
        let cause =
            format!("the user data takes {} SGPRs, but the hardware loads only {limit}", next - start);
        return Err(Error::new(cause));
    }
    inputs.user_sgprs = padded(next as u16 - inputs.first_user_sgpr, function, target);
    inputs.sgprs = inputs.first_user_sgpr + inputs.user_sgprs;
    Ok(())
}

/// Some chips start a wave wrongly with too few user SGPRs. These are the workarounds of AMD's own compiler, LLPC.
fn padded(user_sgprs: u16, function: &Function, target: Target) -> u16 {
    match function.convention {
        Compute | Pixel if target.has_feature(Features::USER_SGPR_INIT16_BUG) && !target.is_wave64() => {
            user_sgprs.max(16)
        }
        // With just one, the scratch offset would be wrong.
        Pixel if target.generation() == Gfx9 && user_sgprs == 1 => 2,
        _ => user_sgprs,
    }
}

/// A compute shader gets every id, so that its registers do not depend on what it reads.
fn enable_ids(inputs: &mut Inputs, function: &Function, target: Target) {
    inputs.workgroup_ids = [true; 3];
    if target.generation() < Gfx12 {
        (0..3).for_each(|axis| inputs.preload(Preload::WorkgroupId(axis)));
    }
    let last_axis = (1..3).rfind(|&axis| function.attributes.workgroup_extent(axis) > 1);
    inputs.enable_workitem_ids(last_axis.unwrap_or(0) + 1, target);
}

/// The enabled inputs follow each other from `v0` on, and the primitive mask follows the user SGPRs.
fn pixel_homes(inputs: &mut Inputs, function: &Function, os: Os) -> Vec<(StageInput, Home)> {
    let bit = |input: StageInput| if input <= StageInput::FixedPosition { 1 << input as u32 } else { 0 };
    let read =
        function.params.iter().filter_map(|param| param.input).fold(0, |bits, input| bits | bit(input));
    inputs.pixel = pixel_inputs(read, read, os);
    let mut homes = vec![(StageInput::PrimitiveMask, Home::Sgpr(inputs.sgprs))];
    inputs.sgprs += 1;
    for input in StageInput::OF_PIXELS.into_iter().filter(|&input| inputs.pixel.allocated & bit(input) != 0) {
        homes.push((input, Home::Vgpr(inputs.vgprs)));
        inputs.vgprs += input.shape().1 as u16;
    }
    homes
}

/// The hardware fills the VGPRs from `first` up to the last id that is read.
fn vertex_homes(
    inputs: &mut Inputs,
    function: &Function,
    first: u16,
    target: Target,
) -> Vec<(StageInput, Home)> {
    let instance = if (Gfx10..Gfx12).contains(&target.generation()) { 3 } else { 1 };
    let reads_instance = function.params.iter().any(|param| param.input == Some(StageInput::InstanceId));
    inputs.last_vertex_input = if reads_instance { instance } else { 0 };
    inputs.vgprs = first + inputs.last_vertex_input + 1;
    vec![(StageInput::VertexId, Home::Vgpr(first)), (StageInput::InstanceId, Home::Vgpr(first + instance))]
}

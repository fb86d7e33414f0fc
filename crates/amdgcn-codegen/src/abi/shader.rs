//! The calling convention of shaders: `inreg` arguments and integer results in SGPRs, the rest in VGPRs.

use amdgcn_ir::{CallingConvention, Error, Function, Os, Type};
use amdgcn_isa::{Generation, Target};

use super::inputs::{Home, Inputs, PixelInputs, Preload, registers_for};

/// The most VGPRs that hold arguments or results, and the same for SGPRs.
const MAX_VGPRS: usize = 144;
const MAX_SGPRS: usize = 44;

/// The inputs that `SPI_PS_INPUT_ADDR` has a bit for.
const PIXEL_INPUTS: u32 = 16;

pub(super) fn inputs(function: &Function, os: Os, target: Target) -> Result<Inputs, Error> {
    let mut inputs = Inputs::default();
    if os == Os::Mesa {
        inputs.preload(Preload::ImplicitBuffer);
    }
    let mut next = Registers { sgprs: inputs.sgprs.into(), vgprs: 0 };
    let is_pixel = function.convention == CallingConvention::Pixel;
    let wanted = if is_pixel {
        used_pixel_inputs(function) | function.attributes.initial_ps_input_addr
    } else {
        u32::MAX
    };
    if is_pixel {
        inputs.pixel = pixel_inputs(used_pixel_inputs(function), wanted, os);
        next.vgprs = if lacks_barycentrics(wanted) { 2 } else { 0 };
    }
    let mut pixel_input = 0;
    for param in &function.params {
        let is_absent = !param.inreg && pixel_input < PIXEL_INPUTS && wanted >> pixel_input & 1 == 0;
        pixel_input += u32::from(!param.inreg);
        inputs.params.push(match param.values.first() {
            Some(&first) if !is_absent => {
                next.take(function.ty(first), param.values.len(), param.inreg, target)
            }
            _ => Home::Absent,
        });
    }
    // The front end knows which arguments are user data and ids, and sets those fields of `PGM_RSRC2` itself.
    inputs.user_sgprs = inputs.sgprs;
    inputs.workgroup_ids =
        [function.convention == CallingConvention::Compute && target.generation() >= Generation::Gfx12; 3];
    (inputs.sgprs, inputs.vgprs) = next.counts("arguments")?;
    Ok(inputs)
}

pub(super) fn results(function: &Function, target: Target) -> Result<Vec<Home>, Error> {
    let mut next = Registers { sgprs: 0, vgprs: 0 };
    let parts = function.returns.iter();
    let homes =
        parts.map(|part| next.take(part.ty, part.lanes as usize, !part.ty.is_float(), target)).collect();
    next.counts("results").map(|_| homes)
}

fn used_pixel_inputs(function: &Function) -> u32 {
    let inputs = function.params.iter().filter(|param| !param.inreg);
    (0..PIXEL_INPUTS).zip(inputs).map(|(bit, param)| u32::from(param.used) << bit).sum()
}

pub(super) fn pixel_inputs(used: u32, wanted: u32, os: Os) -> PixelInputs {
    let forced = u32::from(lacks_barycentrics(wanted));
    let (allocated, enabled) = (wanted | forced, used | forced);
    // The other drivers enable an input by themselves.
    let spare =
        if os == Os::Pal && lacks_barycentrics(enabled) { 1 << allocated.trailing_zeros() } else { 0 };
    PixelInputs { allocated, enabled: enabled | spare }
}

/// The hardware hangs unless a pixel shader takes some barycentrics, and perspective ones with `POS_W`.
fn lacks_barycentrics(inputs: u32) -> bool {
    const PERSPECTIVE: u32 = 0x0f;
    const LINEAR: u32 = 0x70;
    const POS_W: u32 = 1 << 11;
    inputs & (PERSPECTIVE | LINEAR) == 0 || inputs & PERSPECTIVE == 0 && inputs & POS_W != 0
}

/// The registers that arguments or results take so far.
struct Registers {
    sgprs: usize,
    vgprs: usize,
}

impl Registers {
    fn take(&mut self, ty: Type, lanes: usize, is_scalar: bool, target: Target) -> Home {
        let next = if is_scalar { &mut self.sgprs } else { &mut self.vgprs };
        let first = *next as u16;
        *next += registers_for(ty, lanes, target);
        if is_scalar { Home::Sgpr(first) } else { Home::Vgpr(first) }
    }

    fn counts(&self, what: &str) -> Result<(u16, u16), Error> {
        let files = [("SGPRs", self.sgprs, MAX_SGPRS), ("VGPRs", self.vgprs, MAX_VGPRS)];
        match files.into_iter().find(|&(_, count, limit)| count > limit) {
            Some((file, count, limit)) => {
                Err(Error::new(format!("the {what} take {count} {file}, and a shader has {limit} for them")))
            }
            None => Ok((self.sgprs as u16, self.vgprs as u16)),
        }
    }
}

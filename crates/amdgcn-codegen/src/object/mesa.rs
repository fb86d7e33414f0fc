//! What Mesa reads of a function: the pairs of a register and its value in `.AMDGPU.config`.

use amdgcn_ir::CallingConvention;

use super::code::Code;
use super::contents::{Body, Chunk, Section};
use crate::launch::ConfigRegister;

pub fn config(code: &Code) -> Option<Chunk> {
    Some(Chunk::new(Section::unloaded(".AMDGPU.config"), 1, Body::Config(registers(code))))
}

/// As with llc, a graphics stage leaves its modes to the driver, unless the shader is a built one.
pub fn registers(code: &Code) -> Vec<ConfigRegister> {
    let usage = &code.resources.usage;
    let is_built = code.info.attributes.interface.is_some();
    let mut registers = if code.info.convention.is_compute() {
        vec![code.rsrc1(), code.rsrc2(), code.tmpring_size()]
    } else {
        let rsrc1 = if is_built { code.rsrc1() } else { code.rsrc1_without_modes() };
        vec![rsrc1, code.tmpring_size()]
    };
    if code.info.convention == CallingConvention::Pixel {
        registers.push(code.rsrc2());
        registers.extend(code.pixel_inputs());
    } else if is_built && !code.info.convention.is_compute() {
        registers.push(code.rsrc2());
    }
    // These two addresses are no registers, but an agreement between LLVM and Mesa.
    registers.push(ConfigRegister::new("spilled SGPRs", 4, usage.spilled_sgprs));
    registers.push(ConfigRegister::new("spilled VGPRs", 8, usage.spilled_vgprs));
    registers
}

//! The ABI of one function, as a value: what it finds when it starts, where its results leave, and where
//! its variables lie.
//!
//! It is computed from the shader IR before selection, and nothing changes it afterwards. Selection, the object
//! writers and the library's launch data all read it. LLVM spreads the same facts over `SIMachineFunctionInfo`,
//! `AMDGPUCallingConv.td` and `LowerFormalArguments`.

mod built;
mod frame;
mod inputs;
mod kernel;
mod lds;
mod scratch_source;
mod shader;
mod slots;
mod uses;

use amdgcn_ir::{Context, Error, FloatMode, Function, Os};
use serde::{Deserialize, Serialize};

pub use self::frame::Frame;
pub use self::inputs::{Home, Inputs, PixelInputs, Preload, lanes_per_register};
pub use self::kernel::{HIDDEN_LDS_APERTURE, HIDDEN_PRIVATE_APERTURE, KernargSegment};
pub use self::lds::LdsLayout;
pub use self::scratch_source::{DescriptorSource, SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1, ScratchSource};
use self::slots::Slots;
use self::uses::Uses;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Abi {
    pub os: Os,
    pub inputs: Inputs,
    /// The same as a list. No pass reads it, so the text form leaves it out.
    #[serde(skip)]
    pub(crate) slots: Slots,
    /// Where each part of the returned value leaves.
    pub results: Vec<Home>,
    /// Of a kernel.
    pub kernarg: Option<KernargSegment>,
    pub scratch: ScratchSource,
    pub frame: Frame,
    pub lds: LdsLayout,
    /// The mode that the wave must start in.
    pub float_mode: FloatMode,
}

impl Abi {
    pub fn new(function: &Function, cx: &Context<'_>) -> Result<Self, Error> {
        let (os, target) = (cx.module.os(), cx.target);
        let uses = Uses::of(function);
        let frame = Frame::new(function, &uses)?;
        let (inputs, kernarg) = match &function.attributes.kernel {
            Some(description) => {
                kernel::check_platform(cx.module, target)?;
                let segment = KernargSegment::new(description, &uses, target);
                (kernel::inputs(function, description, &uses, target), Some(segment))
            }
            None if os == Os::Hsa => {
                return Err(Error::new(
                    "the HSA runtime cannot launch a shader: make it an `amdgpu_kernel`, or use the triple \
                     amdgcn-mesa-mesa3d or amdgcn--amdpal",
                ));
            }
            None if function.attributes.interface.is_some() => (built::inputs(function, os, target)?, None),
            None => (shader::inputs(function, os, target)?, None),
        };
        Ok(Self {
            os,
            results: shader::results(function, target)?,
            scratch: ScratchSource::new(function, &inputs, os, target),
            lds: LdsLayout::new(function, &uses, cx.module, target)?,
            float_mode: function.attributes.float_mode,
            slots: Slots::new(function, &inputs, target),
            inputs,
            kernarg,
            frame,
        })
    }
}

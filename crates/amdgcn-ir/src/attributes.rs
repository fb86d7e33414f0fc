//! What a function's attributes ask of the compiler.

use serde::{Deserialize, Serialize};

use crate::{FloatMode, Interface, Kernel};

/// A function's attributes. The default is that of an LLVM shader without any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attributes {
    /// `"target-cpu"`; empty if the function names none.
    pub target_cpu: String,
    /// `"target-features"`.
    pub target_features: String,
    /// The floating-point modes.
    pub float_mode: FloatMode,
    /// `"amdgpu-32bit-address-high-bits"`.
    pub address_high_bits: u32,
    /// `"amdgpu-git-ptr-high"`: the high dword of the address of PAL's global table.
    pub git_ptr_high: Option<u32>,
    /// `"InitialPSInputAddr"`.
    pub initial_ps_input_addr: u32,
    /// `"amdgpu-color-export"`: whether the driver expects a colour from a pixel shader.
    pub color_export: Option<bool>,
    /// `"amdgpu-depth-export"`: whether it expects a depth.
    pub depth_export: Option<bool>,
    /// `"amdgpu-ps-wqm-outputs"`: the returned VGPRs are computed in the helper lanes too.
    pub wqm_outputs: bool,
    /// The least and the most lanes of a workgroup, from `"amdgpu-flat-work-group-size"`.
    pub workgroup_size: Option<(u32, u32)>,
    /// The least of `"amdgpu-lds-size"`: bytes of LDS that the front end has laid out itself.
    pub lds_size: u32,
    /// `"amdgpu-gds-size"`: the bytes of GDS that it may access.
    pub gds_size: u32,
    /// Of a shader from the builder.
    pub interface: Option<Box<Interface>>,
    /// The section for the code, if it is not `.text`.
    pub section: Option<String>,
    /// The alignment that the source asks for the code.
    pub align: Option<u32>,
    /// Of a kernel.
    pub kernel: Option<Box<Kernel>>,
    /// The least of `"amdgpu-waves-per-eu"`.
    pub min_waves: Option<u32>,
    /// `"amdgpu-num-sgpr"`.
    pub max_sgprs: Option<u32>,
    /// `"amdgpu-num-vgpr"`.
    pub max_vgprs: Option<u32>,
}

impl Attributes {
    /// The size of a workgroup along each axis, where only one is allowed.
    pub fn required_size(&self) -> Option<[u32; 3]> {
        let built = self.interface.as_ref().map(|interface| interface.workgroup_size);
        built.filter(|size| !size.contains(&0)).or_else(|| self.kernel.as_ref()?.required_size)
    }

    /// The most work-items that a workgroup can have along an axis: 1 to 1,024.
    pub fn workgroup_extent(&self, axis: u8) -> u32 {
        let required = self.required_size().map(|size| size[usize::from(axis)]);
        let stated = required.or(self.workgroup_size.map(|(_, most)| most));
        stated.filter(|extent| (1..=1024).contains(extent)).unwrap_or(1024)
    }
}

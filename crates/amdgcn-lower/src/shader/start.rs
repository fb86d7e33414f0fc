//! How a builder starts: the function and the conventions of each stage.

use amdgcn_ir::{self as ir, CallingConvention, Os, RuntimeService};
use amdgcn_isa::Opcode;

use super::builder::Builder;
use super::ngg;
use super::stage::Stage;
use crate::Target;

const MOST_LANES: u32 = 1024;
const KERNEL_TRIPLE: &str = "amdgcn-amd-amdhsa";

impl Builder {
    /// Starts a shader with this symbol name, in its first block.
    ///
    /// A kernel is for `amdgcn-amd-amdhsa`, which its target need not name.
    pub fn new(name: &str, stage: Stage, target: &Target) -> Self {
        let convention = match stage {
            Stage::Pixel => CallingConvention::Pixel,
            Stage::Vertex if ngg::is_needed(target.machine) => CallingConvention::Geometry,
            Stage::Vertex => CallingConvention::Vertex,
            Stage::Compute(_) => CallingConvention::Compute,
            Stage::Kernel(_) => CallingConvention::Kernel,
        };
        let mut function = ir::Function::new(name, convention);
        function.attributes.float_mode.denormals_f32 = ir::DenormalMode::FLUSH;
        let implies_triple = convention == CallingConvention::Kernel && target.request.triple.is_none();
        let implied = implies_triple.then(|| target.clone().with_triple(KERNEL_TRIPLE).ok()).flatten();
        let mut builder = Self::empty(function, stage, implied.unwrap_or_else(|| target.clone()));

        builder.begin("new");
        builder.check_name_and_target();
        if let Some(size) = stage.workgroup_size() {
            builder.declare_workgroup(size);
        }
        if convention == CallingConvention::Geometry {
            let b = &mut builder.raw();
            let exit = ngg::start(b, target.machine);
            (builder.block, builder.exit) = (b.block, Some(exit));
        }
        builder
    }

    /// Makes the whole shader keep `F32` denormals, as it always does those of the other floats.
    pub fn keep_denormals(&mut self) {
        self.function.attributes.float_mode.denormals_f32 = ir::DenormalMode::IEEE;
    }

    fn check_name_and_target(&mut self) {
        if self.function.name.is_empty() || self.function.name.contains('\0') {
            self.refuse("a symbol's name cannot be empty or hold a NUL", "choose another name");
        }
        let (noun, chip) = (self.stage.noun(), self.target.chip());
        if matches!(self.stage, Stage::Kernel(_)) != (self.module.os() == Os::Hsa) {
            let cause = format!("the driver of `{}` cannot launch {noun}", self.module.triple.escape_debug());
            self.refuse(cause, "kernels are for amdgcn-amd-amdhsa, and shaders for the other triples");
        }
        if self.stage.workgroup_size().is_none() && !self.target.machine.has(Opcode::Exp) {
            self.refuse(format!("{chip} cannot run {noun}"), "choose a chip that has graphics");
        }
    }

    fn declare_workgroup(&mut self, size: [u32; 3]) {
        let lanes = size.into_iter().fold(1, u32::saturating_mul);
        if !(1..=MOST_LANES).contains(&lanes) {
            let [x, y, z] = size;
            self.refuse(
                format!("a workgroup cannot have {x} x {y} x {z} lanes"),
                "choose a size of 1 to 1024 lanes",
            );
        }
        self.interface.workgroup_size = size;
        self.function.attributes.workgroup_size = Some((lanes, lanes));
        if matches!(self.stage, Stage::Kernel(_)) {
            use RuntimeService::*;
            self.function.linkage.visibility = ir::Visibility::Protected;
            self.function.attributes.kernel = Some(Box::new(ir::Kernel {
                required_size: Some(size),
                has_uniform_groups: true,
                waived: vec![Hostcall, MultigridSync, Heap, DefaultQueue, CompletionAction, Queue],
                ..Default::default()
            }));
        }
    }
}

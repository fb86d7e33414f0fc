//! What a driver needs to start a function: [`Function::launch`](crate::Function::launch).
//!
//! ```
//! use amdgcn_lower::launch::Input;
//! use amdgcn_lower::shader::{Builder, Stage, Type};
//! use amdgcn_lower::{Compiler, Target};
//!
//! let target = Target::new("gfx900")?.with_triple("amdgcn--amdpal")?;
//! let mut b = Builder::new("main", Stage::Compute([8, 8, 1]), &target);
//! b.user_data(Type::U64);
//! let binary = Compiler::default().compile(&b.finish(&[])?)?;
//!
//! let launch = &binary.functions()[0].launch;
//! let inputs: Vec<_> = launch.sgprs.iter().map(|slot| (slot.first, slot.input)).collect();
//! assert_eq!(inputs[..3], [(0, Input::GlobalTable), (1, Input::Argument(0)), (3, Input::WorkgroupId(0))]);
//! assert_eq!(launch.register("COMPUTE_NUM_THREAD_Y"), Some(8));
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```

pub use amdgcn_codegen::launch::{
    ConfigRegister, HardwareStage, Input, Launch, Modes, Pixel, RegisterSlot, Relocation, RelocationKind,
    Vertex,
};
pub use amdgcn_ir::{ExportFormat, StageInput};

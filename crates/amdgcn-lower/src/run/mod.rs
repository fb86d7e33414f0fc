//! A simulated device that runs machine code on real data, with no GPU and no LLVM.
//!
//! A [`Device`] owns buffers and images. It [dispatches](Device::dispatch) a compute shader,
//! [draws](Device::draw) a rectangle with a pixel shader, or [launches](Device::launch) a kernel as ROCm does.
//! It executes the encoded bytes, and its texture unit reads the descriptors' bits, so a run tests all that lies
//! between a host's front end and the pixels. `docs/run.md` says what it leaves out.
//!
//! ```
//! use amdgcn_lower::shader::{Builder, Builtin, Memory, Stage, Type};
//! use amdgcn_lower::{Compiler, Target, run::Device};
//!
//! let target = Target::new("gfx1100")?;
//! let mut b = Builder::new("halve", Stage::Compute([4, 1, 1]), &target);
//! let (numbers, id) = (Memory::buffer(b.user_descriptor()), b.builtin(Builtin::GlobalId(0)));
//! let offset = b.mul(id, 4u32);
//! let number = b.read(Type::F32, numbers, offset);
//! let half = b.mul(number, 0.5f32);
//! b.write(numbers, offset, half);
//! let binary = Compiler::default().compile(&b.finish(&[])?)?;
//!
//! let mut device = Device::new(&target);
//! let numbers = device.buffer(&[1.0f32, 2.0, 3.0])?;
//! device.dispatch(&binary.functions()[0], &numbers.descriptor(), [1, 1, 1])?;
//! assert_eq!(device.read::<f32>(&numbers), [0.5, 1.0, 1.5]);
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```

mod device;
#[cfg(feature = "files")]
pub mod files;
mod kernel;
mod resources;
mod settings;
mod shader;

pub use self::device::Device;
pub use self::kernel::{Argument, Kernel, Parameter, ParameterKind};
pub use self::resources::{Buffer, Image};
pub use self::settings::{Counts, Settings};
pub use self::shader::Attribute;

//! The sizes past which input is refused. Each is far above what a real shader needs.

/// The bytes of one input file.
pub const INPUT_BYTES: usize = 256 << 20;
/// How deep brackets nest in text; LLVM's parser recurses on them.
pub const BRACKET_DEPTH: usize = 256;
/// How deep types and constant expressions nest.
pub const NESTING: u32 = 32;
/// The LLVM instructions of one function.
pub const INSTRUCTIONS: usize = 4_000_000;
/// The scalar values that one function is split into.
pub const SCALARS: usize = 64_000_000;
/// The bits of one value, be it a vector, a struct or an array.
pub const VALUE_BITS: u32 = 32 * 1024;
/// The bytes of one global variable or `alloca`.
pub const OBJECT_BYTES: u64 = 16 << 20;
/// The bytes of all the initial values of one module.
pub const DATA_BYTES: u64 = 256 << 20;
/// The alignment of a function or a variable.
pub const ALIGNMENT: u32 = 64 << 10;
/// The bytes of a kernel's arguments.
pub const KERNARG_BYTES: u32 = 512 << 10;

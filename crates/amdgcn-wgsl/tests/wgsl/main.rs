//! The WGSL compiler from outside: the values that its code computes, its layouts, its errors and its tool.

mod code_size;
mod errors;
mod functions;
mod harness;
mod language;
mod layout;
mod run;
mod shaders;
mod texels;
mod tool;
mod workgroups;

//! Internal to amdgcn-lower: AMD GPU chips, instruction tables and encodings.

pub mod image;

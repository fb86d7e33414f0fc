//! Why an object cannot be loaded.

use crate::hardware::OutOfMemory;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("the object is no valid ELF file: {0}")]
    Malformed(#[from] object::Error),
    #[error("the object is not a relocatable or linked one for AMDGPU")]
    Foreign,
    #[error("the object is for another chip")]
    OtherChip,
    #[error("the object has no function of this name")]
    NoFunction,
    #[error("the object is too large, or a symbol or relocation lies outside its section")]
    OutOfRange,
    #[error("the object has a relocation of the unknown type {0}")]
    Relocation(u32),
    #[error("the object uses `{0}`, but does not define it")]
    Undefined(String),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

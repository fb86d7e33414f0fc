//! What the device does not let an instruction do.

use super::memory::OutOfBounds;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    OutOfBounds(#[from] OutOfBounds),
    #[error(
        "an access of {bytes} bytes at offset {offset} is out of bounds of {space}, which has {size} bytes"
    )]
    Beyond { space: &'static str, offset: i32, bytes: usize, size: usize },
    #[error("the device has no GDS")]
    Gds,
    #[error("attribute {index} is read, but there are {count}")]
    NoAttribute { index: u8, count: usize },
    #[error("an attribute is read while m0 does not hold the primitive mask")]
    PrimitiveMask,
    #[error("nothing takes an export to target {0} here")]
    Export(u8),
}

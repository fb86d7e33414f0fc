//! What the HSA runtime reads: a descriptor for each kernel, and a note that describes them all.

mod descriptor;
mod metadata;

pub use self::descriptor::descriptor;
pub use self::metadata::note;

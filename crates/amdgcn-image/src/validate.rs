//! Whether an operation makes sense, and whether a chip can run it.

use crate::{ImageDesc, ImageError};

impl ImageDesc {
    /// Checks the rules that hold on every chip.
    pub fn check(&self) -> Result<(), ImageError> {
        let Self { base, dim, dmask, .. } = *self;
        if !base.accepts(dim) {
            return Err(ImageError::Dimension { base, dim });
        }
        if base.is_gather() && dmask.count() > 1 {
            return Err(ImageError::GatherDmask { base, dmask });
        }
        if self.d16 && !base.has_d16() {
            return Err(ImageError::NoD16Form { base });
        }
        if self.has_status() && (base.writes_memory() || base.is_bvh()) {
            return Err(ImageError::NoStatusResult { base });
        }
        Ok(())
    }
}

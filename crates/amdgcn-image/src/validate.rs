//! Whether an operation makes sense, and whether a chip can run it.

use amdgcn_isa::Target;
use amdgcn_isa::image::ImageFlags;

use crate::{BaseOp, Dmask, ImageDesc, ImageError};

impl ImageDesc {
    /// Checks the rules that hold on every chip.
    pub fn check(&self) -> Result<(), ImageError> {
        let Self { base, dim, dmask, .. } = *self;
        if !base.exists() || base.is_g16() {
            return Err(ImageError::NoSuchOperation { base });
        }
        if !base.accepts(dim) {
            return Err(ImageError::Dimension { base, dim });
        }
        if base.is_gather() && dmask.count() > 1 {
            return Err(ImageError::GatherDmask { base, dmask });
        }
        if let BaseOp::Atomic(op) = base
            && ![1, 2].map(|dwords| Dmask::first(dwords << u8::from(op.compares()))).contains(&dmask)
        {
            return Err(ImageError::AtomicDmask { base, dmask });
        }
        if (self.g16 && !base.takes_derivatives()) || (self.a16 && !base_has_a16(base)) {
            return Err(ImageError::No16BitForm { base });
        }
        if self.d16 && !base.has_d16() {
            return Err(ImageError::NoD16Form { base });
        }
        if self.has_status() && (base.writes_memory() || base.is_bvh()) {
            return Err(ImageError::NoStatusResult { base });
        }
        Ok(())
    }

    /// Checks all that [`Self::check`] does, and that the chip can run the operation.
    pub fn validate(&self, target: Target) -> Result<(), ImageError> {
        self.check()?;
        let (base, chip, unit) = (self.base, target.chip(), target.image_unit());
        if !target.has_images() {
            return Err(ImageError::NoImages { chip });
        }
        if !unit.has(base) {
            return Err(ImageError::NotOnChip { base, chip });
        }
        if self.d16 && unit.d16().is_none() {
            return Err(ImageError::NoD16 { chip });
        }
        if (self.a16 || self.g16) && !unit.has_a16() {
            return Err(ImageError::NoA16 { chip });
        }
        if base.takes_derivatives() && self.a16 != self.g16 && !unit.has_g16() {
            return Err(ImageError::MixedWidths { chip });
        }
        if self.tfe && !unit.flags(base).contains(ImageFlags::TFE) {
            return Err(ImageError::NoTfe { chip });
        }
        if self.lwe && !unit.flags(base).contains(ImageFlags::LWE) {
            return Err(ImageError::NoLwe { base, chip });
        }
        if !self.cache.is_defined(base, unit) {
            return Err(ImageError::CacheOnChip { bits: self.cache.bits, base, chip });
        }
        Ok(())
    }
}

const fn base_has_a16(base: BaseOp) -> bool {
    !matches!(base, BaseOp::Bvh(query) if query.updates_ray())
}

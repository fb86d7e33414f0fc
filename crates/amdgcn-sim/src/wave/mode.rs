//! The MODE register.

use crate::math::ModeBits;

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub float: ModeBits,
    /// Between `s_set_gpr_idx_on` and `off`.
    pub indexes_vgprs: bool,
}

impl Mode {
    pub fn new(float: ModeBits) -> Self {
        Self { float, indexes_vgprs: false }
    }
}

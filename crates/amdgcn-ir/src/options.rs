//! How to compile.

use crate::FloatRules;

/// How to compile. Start from [`Options::default`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// On by default. Without it, each image operation is lowered as it was written.
    pub optimize: bool,
    /// How closely floating-point results follow the input; exactly by default.
    pub float_rules: FloatRules,
    /// Allows 16-bit texel data where a conversion follows or precedes it. It may round differently.
    pub demote_d16: bool,
    /// Verifies the IR after each pass and follows every value through the register allocation, which takes time.
    pub check_allocation: bool,
    /// Spills rather than use more vector registers.
    pub max_vgprs: Option<u16>,
    /// Spills rather than use more scalar registers.
    pub max_sgprs: Option<u16>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimize: true,
            float_rules: FloatRules::Exact,
            demote_d16: false,
            check_allocation: false,
            max_vgprs: None,
            max_sgprs: None,
        }
    }
}

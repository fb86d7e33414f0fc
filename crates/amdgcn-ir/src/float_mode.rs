//! The modes that a function's floating-point operations run in.

use crate::Type;

/// What floating-point operations do with denormals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenormalMode {
    /// Denormal operands count as zero.
    pub flush_inputs: bool,
    /// Denormal results become zero.
    pub flush_outputs: bool,
}

impl DenormalMode {
    /// Denormals are kept.
    pub const IEEE: Self = Self { flush_inputs: false, flush_outputs: false };
    /// Denormals become a zero of their sign.
    pub const FLUSH: Self = Self { flush_inputs: true, flush_outputs: true };
}

/// The floating-point bits of the wave's MODE register, as the function finds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode {
    /// `"denormal-fp-math-f32"`, or else `"denormal-fp-math"`.
    pub denormals_f32: DenormalMode,
    /// `"denormal-fp-math"`.
    pub denormals_f16: DenormalMode,
    /// `"amdgpu-ieee"`: signalling NaNs are quieted and passed on.
    pub ieee: bool,
    /// `"amdgpu-dx10-clamp"`: the `clamp` modifier turns a NaN into zero.
    pub dx10_clamp: bool,
}

impl Default for FloatMode {
    fn default() -> Self {
        Self {
            denormals_f32: DenormalMode::IEEE,
            denormals_f16: DenormalMode::IEEE,
            ieee: false,
            dx10_clamp: true,
        }
    }
}

impl FloatMode {
    /// The denormal mode of a floating-point type.
    pub fn denormals(self, ty: Type) -> DenormalMode {
        if ty == Type::F32 { self.denormals_f32 } else { self.denormals_f16 }
    }
}

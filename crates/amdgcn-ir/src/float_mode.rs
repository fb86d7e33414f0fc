//! The modes that a function's floating-point operations run in.

use amdgcn_isa::{Generation, Target};
use serde::{Deserialize, Serialize};

use crate::Type;

/// What floating-point operations do with denormals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DenormalMode {
    /// Denormal operands count as zero.
    pub flush_inputs: bool,
    /// Denormal results become zero.
    pub flush_outputs: bool,
    /// Whoever launches the function may have the others flushed too.
    pub is_dynamic: bool,
}

impl DenormalMode {
    /// Denormals are kept.
    pub const IEEE: Self = Self { flush_inputs: false, flush_outputs: false, is_dynamic: false };
    /// Denormals become a zero of their sign.
    pub const FLUSH: Self = Self { flush_inputs: true, flush_outputs: true, is_dynamic: false };

    /// Whether denormal operands are sure to keep their value.
    pub const fn keeps_inputs(self) -> bool {
        !self.flush_inputs && !self.is_dynamic
    }

    /// Whether denormal results are sure to be kept.
    pub const fn keeps_outputs(self) -> bool {
        !self.flush_outputs && !self.is_dynamic
    }
}

/// The floating-point bits of the wave's MODE register, as the function finds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloatMode {
    /// `"denormal-fp-math-f32"`, or else `"denormal-fp-math"`.
    pub denormals_f32: DenormalMode,
    /// `"denormal-fp-math"`. Doubles share it with halves.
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
    /// The mode that takes effect on `target`. GFX12 has no bits for `ieee` and `dx10_clamp`.
    pub fn on(self, target: Target) -> Self {
        if target.generation() < Generation::Gfx12 {
            self
        } else {
            Self { ieee: false, dx10_clamp: true, ..self }
        }
    }

    /// The denormal mode of a floating-point type.
    pub fn denormals(self, ty: Type) -> DenormalMode {
        if ty == Type::F32 { self.denormals_f32 } else { self.denormals_f16 }
    }
}

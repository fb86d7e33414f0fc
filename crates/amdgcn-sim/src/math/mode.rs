//! The floating-point bits of a wave's MODE register.

use amdgcn_ir::{DenormalMode, FloatMode, Type};
use amdgcn_isa::{Generation, Target};

use super::float::Float;
use super::format::Format;

/// Two bits each for the rounding of f32s and of the other formats, the same for their denormals, and then
/// `DX10_CLAMP` and `IEEE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModeBits(pub u16);

impl ModeBits {
    pub const WIDTH: u32 = 10;
    const DX10_CLAMP: u16 = 1 << 8;
    const IEEE: u16 = 1 << 9;
    const TOWARD_ZERO: u16 = 3;

    pub fn of(mode: FloatMode) -> Self {
        let kept = |mode: DenormalMode| u16::from(!mode.flush_inputs) | u16::from(!mode.flush_outputs) << 1;
        let denormals = kept(mode.denormals_f32) << 4 | kept(mode.denormals_f16) << 6;
        Self(denormals | u16::from(mode.dx10_clamp) << 8 | u16::from(mode.ieee) << 9)
    }

    /// What a `PGM_RSRC1` starts a wave with.
    pub fn of_rsrc1(rsrc1: u32) -> Self {
        Self((rsrc1 >> 12 & 0xff | (rsrc1 >> 21 & 1) << 8 | (rsrc1 >> 23 & 1) << 9) as u16)
    }

    /// With flushing for the types for which `declared` leaves that to whoever launches the function.
    pub fn flushing_dynamic(self, declared: FloatMode) -> Self {
        let field = |ty, first: u16| if declared.denormals(ty).is_dynamic { 3 << first } else { 0 };
        Self(self.0 & !field(Type::F32, 4) & !field(Type::F16, 6))
    }

    /// The rounding and the denormal field.
    fn fields(self, format: Format) -> (u16, u16) {
        let fields = if format == Format::Single { self.0 } else { self.0 >> 2 };
        (fields & 3, fields >> 4 & 3)
    }

    /// Whether [`Self::float`] rounds as the mode says.
    pub fn is_modelled(self, format: Format) -> bool {
        let (rounding, _) = self.fields(format);
        rounding == 0 || rounding == Self::TOWARD_ZERO && format != Format::Double
    }

    /// GFX12 behaves as if `DX10_CLAMP` were set and `IEEE` clear, and uses their bits otherwise.
    #[inline]
    pub fn float(self, format: Format, target: Target) -> Float {
        let ((rounding, kept), has_bits) = (self.fields(format), target.generation() < Generation::Gfx12);
        Float {
            format,
            flush_inputs: kept & 1 == 0,
            flush_outputs: kept & 2 == 0,
            toward_zero: rounding == Self::TOWARD_ZERO,
            ieee: has_bits && self.0 & Self::IEEE != 0,
            dx10_clamp: !has_bits || self.0 & Self::DX10_CLAMP != 0,
        }
    }
}

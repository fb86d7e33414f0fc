//! Floating-point arithmetic and conversions.

use std::cmp::Ordering;

use amdgcn_isa::Generation;
use amdgcn_isa::Opcode::{self, *};

use super::args::{Args, Eval};
use super::integer::{pair, pair_of};
use crate::math::dot::{Field, products, round_to_bfloat};
use crate::math::{self, Float, Format, sign_extend};
use crate::wave::bits::Bits;

/// An operation on the sources' bits, in the format of `Args::float` or in the one that a method gives.
/// Left to itself, the compiler would not inline it into its loop over rows, where most of it falls away.
macro_rules! float {
    (|$float:ident, $($source:ident),+| $body:expr) => {
        const { &lane_function(#[inline(always)] |x| {
            let ($float, [$($source,)+ ..]) = (x.float, x.values());
            x.opaque($body)
        }) }
    };
    ($method:ident: |$float:ident, $($source:ident),+| $body:expr) => {
        const { &lane_function(#[inline(always)] |x| {
            let ($float, [$($source,)+ ..]) = (x.$method(), x.values());
            x.opaque($body)
        }) }
    };
}

/// Lets a closure have an attribute, which only an argument can.
const fn lane_function<F: Fn(&Args) -> Bits>(function: F) -> F {
    function
}

impl Args {
    /// Before GFX9, minimum and maximum pass denormals on whatever the mode.
    #[inline(always)]
    fn min_max(&self) -> Float {
        if self.generation < Generation::Gfx9 { self.float.with_flushing(false) } else { self.float }
    }

    /// GFX6 gets infinities and NaNs wrong.
    fn frexp(&self) -> (u64, i32) {
        match self.generation {
            Generation::Gfx6 if !self.real().is_finite() => {
                (self.float.format.quiet_nan(), self.float.format.bias() + 2)
            }
            _ => self.float.frexp(self.a.value),
        }
    }

    #[inline(always)]
    fn real(&self) -> f64 {
        self.float.read(self.a.value)
    }

    #[inline(always)]
    fn rounded(&self, value: impl Into<f64>) -> Bits {
        self.opaque(self.float.round(value.into()))
    }
}

pub fn value(op: Opcode) -> Option<Eval> {
    arithmetic(op).or_else(|| ordering(op)).or_else(|| functions(op)).or_else(|| conversions(op))
}

/// Whether nothing is rounded: the result is one of the sources, or has more digits than they do.
pub fn is_exact(op: Opcode) -> bool {
    ordering(op).is_some() || matches!(op, VCvtF32F16 | VCvtF64F32 | VCvtF64I32 | VCvtF64U32)
}

pub fn flag(op: Opcode) -> Option<Eval> {
    match op {
        VDivScaleF32 => Some(float!(|f, a, b, c| math::div_scale(f, a, b, c).1)),
        // GFX6 gets this one wrong.
        VDivScaleF64 => Some(&|x| {
            let [a, b, c] = x.values();
            x.opaque(math::div_scale(x.float, a, b, c).1).known_if(x.generation > Generation::Gfx6)
        }),
        _ => None,
    }
}

fn arithmetic(op: Opcode) -> Option<Eval> {
    Some(match op {
        VAddF32 | VAddF64 | VAddF16 | VPkAddF16 | SAddF32 | SAddF16 => float!(|f, a, b| f.add(a, b)),
        VSubF32 | VSubF16 | SSubF32 | SSubF16 => float!(|f, a, b| f.sub(a, b)),
        VSubrevF32 | VSubrevF16 => float!(|f, a, b| f.sub(b, a)),
        VMulF32 | VMulF64 | VMulF16 | VPkMulF16 | SMulF32 | SMulF16 => float!(|f, a, b| f.mul(a, b)),
        VMulLegacyF32 => float!(|f, a, b| f.mul_legacy(a, b)),
        VFmaF32 | VFmaF64 | VFmacF32 | VFmacF64 | VFmaakF32 | VFmamkF32 | SFmacF32 | SFmaakF32
        | SFmamkF32 | VFmaMixF32 | VFmaF16 | VFmaLegacyF16 | VFmacF16 | VFmaakF16 | VFmamkF16 | SFmacF16
        | VPkFmaF16 | VPkFmacF16 => {
            float!(|f, a, b, c| f.fma(a, b, c))
        }
        VMadF32 | VMacF32 | VMadakF32 | VMadmkF32 | VMadMixF32 | VMadF16 | VMadLegacyF16 | VMacF16
        | VMadakF16 | VMadmkF16 => float!(|f, a, b, c| f.mad(a, b, c)),
        VFmaLegacyF32 | VFmacLegacyF32 => float!(|f, a, b, c| f.fma_legacy(a, b, c)),
        VMadLegacyF32 | VMacLegacyF32 => {
            float!(|f, a, b, c| f.flushing().add(f.flushing().mul_legacy(a, b), c))
        }
        VFmaMixloF16 | VFmaMixhiF16 => &|x| narrowed(x, Float::fma),
        VMadMixloF16 | VMadMixhiF16 => &|x| narrowed(x, Float::mad),
        VDot2F32F16 | VDot2cF32F16 => &|x| dot(x, x.single.flushing()),
        VDot2F16F16 => &|x| dot(x, x.half),
        VDot2F32Bf16 => &|x| dot_into_single(x, [Field::Bfloat; 2]),
        VDot2Bf16Bf16 => &|x| {
            let [a, b, c] = x.values();
            x.opaque(round_to_bfloat(
                products([Field::Bfloat; 2], a, b).sum::<f64>() + Field::Bfloat.decode(c as u16),
            ))
        },
        VDot4F32Fp8Fp8 => &|x| dot_into_single(x, [Field::Fp8, Field::Fp8]),
        VDot4F32Fp8Bf8 => &|x| dot_into_single(x, [Field::Fp8, Field::Bf8]),
        VDot4F32Bf8Fp8 => &|x| dot_into_single(x, [Field::Bf8, Field::Fp8]),
        VDot4F32Bf8Bf8 => &|x| dot_into_single(x, [Field::Bf8, Field::Bf8]),
        VDivScaleF32 | VDivScaleF64 => float!(|f, a, b, c| math::div_scale(f, a, b, c).0),
        VDivFmasF32 | VDivFmasF64 => &|x| x.opaque(math::div_fmas(x.float, x.values(), x.d.value == 1)),
        VDivFixupF32 | VDivFixupF64 | VDivFixupF16 | VDivFixupLegacyF16 => {
            float!(|f, a, b, c| math::div_fixup(f, a, b, c))
        }
        VLdexpF32 | VLdexpF64 | VLdexpF16 => &|x| x.opaque(x.float.ldexp(x.a.value, x.signed()[1] as i32)),
        VTrigPreopF64 => float!(|f, a, b| math::trig_preop(f, a, b)),
        VCubeidF32 => float!(|f, a, b, c| math::cube(f, a, b, c).id),
        VCubescF32 => float!(|f, a, b, c| math::cube(f, a, b, c).sc),
        VCubetcF32 => float!(|f, a, b, c| math::cube(f, a, b, c).tc),
        VCubemaF32 => float!(|f, a, b, c| math::cube(f, a, b, c).ma),
        _ => return None,
    })
}

fn ordering(op: Opcode) -> Option<Eval> {
    Some(match op {
        VMinF32 | VMinF64 | VMinF16 | VPkMinF16 | SMinF32 | SMinF16 => float!(min_max: |f, a, b| f.min(a, b)),
        VMaxF32 | VMaxF64 | VMaxF16 | VPkMaxF16 | SMaxF32 | SMaxF16 => float!(min_max: |f, a, b| f.max(a, b)),
        VMin3F32 | VMin3F16 => float!(min_max: |f, a, b, c| f.min(f.min(a, b), c)),
        VMax3F32 | VMax3F16 => float!(min_max: |f, a, b, c| f.max(f.max(a, b), c)),
        VMed3F32 | VMed3F16 => float!(min_max: |f, a, b, c| f.med3(a, b, c)),
        VMinmaxF32 | VMinmaxF16 => float!(|f, a, b, c| f.max(f.min(a, b), c)),
        VMaxminF32 | VMaxminF16 => float!(|f, a, b, c| f.min(f.max(a, b), c)),
        VMinimumF32 | VMinimumF64 | VMinimumF16 | VPkMinimumF16 | SMinimumF32 | SMinimumF16 => {
            float!(|f, a, b| f.minimum(a, b))
        }
        VMaximumF32 | VMaximumF64 | VMaximumF16 | VPkMaximumF16 | SMaximumF32 | SMaximumF16 => {
            float!(|f, a, b| f.maximum(a, b))
        }
        VMinimum3F32 | VMinimum3F16 => float!(|f, a, b, c| f.minimum(f.minimum(a, b), c)),
        VMaximum3F32 | VMaximum3F16 => float!(|f, a, b, c| f.maximum(f.maximum(a, b), c)),
        VMinimummaximumF32 | VMinimummaximumF16 => float!(|f, a, b, c| f.maximum(f.minimum(a, b), c)),
        VMaximumminimumF32 | VMaximumminimumF16 => float!(|f, a, b, c| f.minimum(f.maximum(a, b), c)),
        VMinLegacyF32 => float!(|f, a, b| if f.compare(a, b) == Some(Ordering::Less) { a } else { b }),
        VMaxLegacyF32 => float!(|f, a, b| if f.compare(a, b).is_some_and(Ordering::is_ge) { a } else { b }),
        _ => return None,
    })
}

fn functions(op: Opcode) -> Option<Eval> {
    Some(match op {
        VTruncF32 | VTruncF64 | VTruncF16 | STruncF32 | STruncF16 => float!(|f, a| f.map(a, f64::trunc)),
        VCeilF32 | VCeilF64 | VCeilF16 | SCeilF32 | SCeilF16 => float!(|f, a| f.map(a, f64::ceil)),
        VFloorF32 | VFloorF64 | VFloorF16 | SFloorF32 | SFloorF16 => float!(|f, a| f.map(a, f64::floor)),
        VRndneF32 | VRndneF64 | VRndneF16 | SRndneF32 | SRndneF16 => {
            float!(|f, a| f.map(a, f64::round_ties_even))
        }
        VFractF32 | VFractF64 | VFractF16 => float!(|f, a| f.fract(a)),
        VFrexpMantF32 | VFrexpMantF16 | VFrexpMantF64 => &|x| x.opaque(x.frexp().0),
        VFrexpExpI32F32 | VFrexpExpI16F16 | VFrexpExpI32F64 => &|x| x.opaque(x.frexp().1 as u32),
        VExpF32 | VExpF16 | VSExpF32 | VSExpF16 => float!(|f, a| f.exp2(a)),
        VLogF32 | VLogF16 | VSLogF32 | VSLogF16 => float!(|f, a| f.log2(a)),
        VRcpF32 | VRcpF64 | VRcpIflagF32 | VRcpF16 | VSRcpF32 | VSRcpF16 => float!(|f, a| f.rcp(a)),
        VRsqF32 | VRsqF64 | VRsqF16 | VSRsqF32 | VSRsqF16 => float!(|f, a| f.rsq(a)),
        VSqrtF32 | VSqrtF64 | VSqrtF16 | VSSqrtF32 | VSSqrtF16 => float!(|f, a| f.sqrt(a)),
        VSinF32 | VSinF16 => float!(|f, a| f.sin(a)),
        VCosF32 | VCosF16 => float!(|f, a| f.cos(a)),
        VRcpLegacyF32 => float!(|f, a| without_infinity(f, f.rcp(a), 0.0)),
        VRsqLegacyF32 => float!(|f, a| without_infinity(f, f.rsq(a), 0.0)),
        VRsqClampF32 => float!(|f, a| without_infinity(f, f.rsq(a), f32::MAX.into())),
        VRsqClampF64 => float!(|f, a| without_infinity(f, f.rsq(a), f64::MAX)),
        VLogClampF32 => float!(|f, a| without_infinity(f, f.log2(a), f32::MAX.into())),
        _ => return None,
    })
}

fn conversions(op: Opcode) -> Option<Eval> {
    Some(match op {
        VCvtI32F32 | VCvtI32F64 | SCvtI32F32 => &|x| x.opaque(x.real() as i32 as u32),
        VCvtU32F32 | VCvtU32F64 | SCvtU32F32 => &|x| x.opaque(x.real() as u32),
        VCvtRpiI32F32 => &|x| x.opaque((x.real() + 0.5).floor() as i32 as u32),
        VCvtFlrI32F32 => &|x| x.opaque(x.real().floor() as i32 as u32),
        VCvtI16F16 => &|x| x.opaque(x.real() as i16 as u16),
        VCvtU16F16 => &|x| x.opaque(x.real() as u16),
        VCvtNormI16F16 => &|x| x.opaque(math::snorm16(x.real())),
        VCvtNormU16F16 => &|x| x.opaque(math::unorm16(x.real())),
        VCvtF32I32 | SCvtF32I32 | VCvtF16I16 => &|x| x.rounded(x.signed()[0] as i32),
        VCvtF64I32 => &|x| x.rounded(x.a.dword() as i32),
        VCvtF32U32 | VCvtF64U32 | SCvtF32U32 | VCvtF16U16 => &|x| x.rounded(x.a.dword()),
        VCvtF32Ubyte0 => &|x| from_part(x, 0, 8, |byte| byte as f64),
        VCvtF32Ubyte1 => &|x| from_part(x, 8, 8, |byte| byte as f64),
        VCvtF32Ubyte2 => &|x| from_part(x, 16, 8, |byte| byte as f64),
        VCvtF32Ubyte3 => &|x| from_part(x, 24, 8, |byte| byte as f64),
        VCvtOffF32I4 => &|x| from_part(x, 0, 4, |nibble| sign_extend(nibble, 4) as f64 / 16.0),
        VCvtF32F16 | SCvtF32F16 => &|x| from_part(x, 0, 16, |half| x.half.read(half)),
        SCvtHiF32F16 => &|x| from_part(x, 16, 16, |half| x.half.read(half)),
        VCvtF16F32 | SCvtF16F32 => &|x| x.opaque(x.half.round(x.real())),
        VCvtF32F64 => &|x| x.opaque(x.single.round(x.real())),
        VCvtF64F32 => &|x| x.opaque(x.double.round(x.real())),
        VCvtPkrtzF16F32 | SCvtPkrtzF16F32 => {
            &|x| pair_of(x, |a| Format::Half.encode_toward_zero(x.float.read(a.into())) as u32)
        }
        VCvtPknormI16F32 | VCvtPknormI16F16 => &|x| pair_of(x, |a| math::snorm16(x.float.read(a.into()))),
        VCvtPknormU16F32 | VCvtPknormU16F16 => &|x| pair_of(x, |a| math::unorm16(x.float.read(a.into()))),
        VCvtPkI16F32 => &|x| pair_of(x, |a| x.float.read(a.into()) as i16 as u32),
        VCvtPkU16F32 => &|x| pair_of(x, |a| (x.float.read(a.into()) as u16).into()),
        VCvtPkU8F32 => float!(|f, a, b, c| math::insert_u8(f.read(a), b as u32, c as u32)),
        VPackB32F16 => &|x| match x.half.flushes_any() || x.half.ieee {
            true => pair_of(x, |a| packed_half(x.half, a.into()) as u32),
            false => pair(x.a, x.b),
        },
        _ => return None,
    })
}

/// `v_pack_b32_f16` flushes and quiets as the modes say.
fn packed_half(half: Float, bits: u64) -> u64 {
    match half.format.is_nan(bits) {
        true if half.ieee => bits | half.format.quiet_nan(),
        true => bits,
        false => half.canonicalize(bits),
    }
}

/// An f32 made from a part of the first source, whose other bits need not be known.
fn from_part(x: &Args, first: u32, width: u32, convert: impl FnOnce(u64) -> f64) -> Bits {
    let part = x.a.field(first, width);
    Bits::new(x.single.round(convert(part.value)), part.is_known())
}

/// A multiply-add in single precision, then rounded to a half.
fn narrowed(x: &Args, multiply_add: fn(Float, u64, u64, u64) -> u64) -> Bits {
    let [a, b, c] = x.values();
    x.opaque(x.half.round(x.single.read(multiply_add(x.single, a, b, c))))
}

fn dot_into_single(x: &Args, fields: [Field; 2]) -> Bits {
    let ([a, b, c], single) = (x.values(), x.single.flushing());
    x.opaque(single.round(products(fields, a, b).sum::<f64>() + single.read(c)))
}

fn dot(x: &Args, result: Float) -> Bits {
    let [a, b, c] = x.values();
    let product = |shift: u32| x.half.read(a >> shift & 0xffff) * x.half.read(b >> shift & 0xffff);
    x.opaque(result.round(product(0) + product(16) + result.read(c)))
}

fn without_infinity(float: Float, bits: u64, magnitude: f64) -> u64 {
    float.map(bits, |value| if value.is_infinite() { magnitude.copysign(value) } else { value })
}

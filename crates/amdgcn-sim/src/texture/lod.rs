//! The level of detail. It is counted in 256ths of a level, from the view's first.

use super::sampler::{Filter, Sampler};

pub const ONE: i32 = 256;

/// What derivatives of zero give.
const LEAST: f32 = -32.0;

/// The LOD for the derivatives of the coordinates, in texels.
///
/// A plane takes the long axis of the ellipse that they span, and a volume the longer of the two.
pub fn from_derivatives(horizontal: [f32; 3], vertical: [f32; 3], is_volume: bool) -> f32 {
    let [[a, b, c], [d, e, f]] = [horizontal, vertical]
        .map(|vector| vector.map(|part| if part.is_nan() { 0.0 } else { f64::from(part) }));
    let length = |x: f64, y: f64, z: f64| (x * x + y * y + z * z).sqrt();
    let major = if is_volume {
        length(a, b, c).max(length(d, e, f))
    } else {
        (length(a + e, b - d, 0.0) + length(a - e, b + d, 0.0)) / 2.0
    };
    // Infinities cancel to a NaN.
    if major.is_nan() { f32::INFINITY } else { (major.log2() as f32).max(LEAST) }
}

/// A NaN is level 0.
#[inline]
pub fn to_fixed(lod: f32) -> i32 {
    (lod.clamp(-1024.0, 1024.0) * ONE as f32).round_ties_even() as i32
}

/// The first level to read, and the weight of the next one.
#[inline]
pub fn choose_levels(sampler: &Sampler, lod: i32, level_count: usize) -> (usize, i32) {
    let lod = lod.clamp(0, (level_count as i32 - 1) * ONE);
    match sampler.mip {
        None => (0, 0),
        Some(Filter::Nearest) => (((lod + ONE / 2) / ONE) as usize, 0),
        Some(Filter::Linear) => ((lod / ONE) as usize, lod % ONE),
    }
}

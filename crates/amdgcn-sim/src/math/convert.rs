//! Conversions that are more than `to.round(from.read(bits))` or a saturating `as`.

/// One half of `v_cvt_pknorm_i16_f32`.
pub fn snorm16(value: f64) -> u32 {
    u32::from((value.clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16 as u16)
}

/// One half of `v_cvt_pknorm_u16_f32`.
pub fn unorm16(value: f64) -> u32 {
    (value.clamp(0.0, 1.0) * 65535.0).round_ties_even() as u32
}

/// `v_cvt_pk_u8_f32`: replaces one byte of `old`.
pub fn insert_u8(value: f64, byte: u32, old: u32) -> u32 {
    let shift = byte % 4 * 8;
    old & !(0xff << shift) | u32::from(value.round_ties_even() as u8) << shift
}

/// Single to bfloat16, rounding to nearest even.
pub fn bfloat(value: f32) -> u32 {
    half::bf16::from_f32(value).to_bits().into()
}

//! Integer and lane-mask primitives.

/// A mask of the low `width` bits, for a width up to 64.
#[inline]
pub const fn low_bits(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

/// Sign-extends the low `width` bits (1 to 64).
#[inline]
pub const fn sign_extend(value: u64, width: u32) -> i64 {
    (value << (64 - width)) as i64 >> (64 - width)
}

/// `v_bfe_u32`: offset and width are taken modulo 32.
pub const fn extract_unsigned(value: u32, offset: u32, width: u32) -> u32 {
    value >> (offset % 32) & low_bits(width % 32) as u32
}

/// `v_bfe_i32`.
pub const fn extract_signed(value: u32, offset: u32, width: u32) -> u32 {
    match width % 32 {
        0 => 0,
        width => sign_extend((value as i32 >> (offset % 32)) as u64, width) as u32,
    }
}

/// `v_perm_b32`: each selector byte picks a byte, a sign or a constant from `high:low`.
pub fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        byte @ 0..8 => bytes[byte],
        sign @ 8..12 => (bytes[(sign - 8) * 2 + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}

/// `v_ffbh_i32`: how many leading bits equal the sign, or -1 when all do.
pub const fn leading_sign_bits(value: u32) -> u32 {
    match value ^ (value as i32 >> 31) as u32 {
        0 => u32::MAX,
        differing => differing.leading_zeros(),
    }
}

/// `s_wqm`: every quad that has a lane in the mask.
#[inline]
pub const fn whole_quads(mask: u64) -> u64 {
    ((mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111_1111_1111_1111) * 0xf
}

/// The lanes of a mask, lowest first.
#[inline]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Folds `value` into the hash `state`.
#[inline]
pub const fn mix(state: u64, value: u64) -> u64 {
    let x = (state.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// Folds a list of dwords into the hash `state`.
pub fn mix_all(state: u64, dwords: &[u32]) -> u64 {
    let pair = |pair: &[u32]| pair.iter().fold(0, |both, &dword| both << 32 | u64::from(dword));
    dwords.chunks(2).map(pair).fold(state, mix)
}

/// A float in [0, 1) from the high bits of a hash.
pub fn unit_float(hash: u64) -> f32 {
    (hash >> 40) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bit_fields() {
        assert_eq!(extract_unsigned(0xabcd_1234, 36, 8), 0x23);
        assert_eq!(extract_signed(0x8000_0000, 28, 8), 0xffff_fff8);
        assert_eq!(permute_bytes(0x8877_6655, 0x4433_2211, 0x0b0c_0400), 0xff00_5511);
    }

    #[test]
    fn quads() {
        assert_eq!(whole_quads(0x8000_0000_0000_0210), 0xf000_0000_0000_0ff0);
        assert_eq!(lanes(0b1010).collect::<Vec<_>>(), [1, 3]);
    }
}

//! Appends numbers to a string, without the cost of `core::fmt`.

#[inline]
pub fn push_decimal(out: &mut String, value: u32) {
    match u8::try_from(value) {
        Ok(byte) => push_byte(out, byte),
        Err(_) => push_large_decimal(out, value),
    }
}

#[inline(always)]
pub(crate) fn push_byte(out: &mut String, value: u8) {
    let digit = |value: u8| char::from(b'0' + value % 10);
    if value >= 10 {
        if value >= 100 {
            out.push(digit(value / 100));
        }
        out.push(digit(value / 10));
    }
    out.push(digit(value));
}

fn push_large_decimal(out: &mut String, value: u32) {
    for place in (0..=value.ilog10()).rev() {
        out.push(char::from(b'0' + (value / 10u32.pow(place) % 10) as u8));
    }
}

pub fn push_signed(out: &mut String, value: i32) {
    if value < 0 {
        out.push('-');
    }
    push_decimal(out, value.unsigned_abs());
}

/// Appends `0x` and the lower-case digits.
pub fn push_hex(out: &mut String, value: u32) {
    out.push_str("0x");
    for place in (0..=value.max(1).ilog2() / 4).rev() {
        out.push(char::from(b"0123456789abcdef"[(value >> (4 * place) & 0xf) as usize] & 0x7f));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn agrees_with_the_standard_formatter(bits: u32, shift in 0..32) {
            let value = bits as i32 >> shift;
            let mut out = String::new();
            push_signed(&mut out, value);
            push_hex(&mut out, value as u32);
            assert_eq!(out, format!("{value}{value:#x}"));
        }
    }
}

//! Faster stand-ins for the C functions in which LLVM's lexer spends a fifth of its time.
//!
//! It compares each word with every keyword of the same length, and nearly all differ in the first byte.
//! The C library is tuned for long inputs and is reached through a table. `build.rs` has the linker call
//! these instead, in this binary only.

#![allow(unsafe_code, reason = "the linker finds these by name, and C passes pointers")]

use std::ffi::c_int;

/// # Safety
///
/// As for `bcmp`: both pointers are valid for `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_bcmp(a: *const u8, b: *const u8, len: usize) -> c_int {
    let mut at = 0;
    // SAFETY: every read ends at or before `len`.
    unsafe {
        let word = |start: *const u8, at| start.add(at).cast::<u64>().read_unaligned();
        while len - at >= 8 && word(a, at) == word(b, at) {
            at += 8;
        }
        while at < len {
            let difference = c_int::from(*a.add(at)) - c_int::from(*b.add(at));
            if difference != 0 {
                return difference;
            }
            at += 1;
        }
    }
    0
}

/// The program never leaves the "C" locale, in which only ASCII has letters and digits.
#[unsafe(no_mangle)]
extern "C" fn __wrap_isalnum(character: c_int) -> c_int {
    u8::try_from(character).is_ok_and(|byte| byte.is_ascii_alphanumeric()).into()
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_isalpha(character: c_int) -> c_int {
    u8::try_from(character).is_ok_and(|byte| byte.is_ascii_alphabetic()).into()
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn bytes_are_ordered_by_the_first_difference(common: Vec<u8>, a: u8, b: u8, rests: [[u8; 9]; 2]) {
            let [x, y] = [(a, rests[0]), (b, rests[1])].map(|(byte, rest)| [&common[..], &[byte], &rest].concat());
            for len in 0..=x.len() {
                // SAFETY: both are at least `len` long.
                let order = unsafe { super::__wrap_bcmp(x.as_ptr(), y.as_ptr(), len) }.cmp(&0);
                assert_eq!(order, x[..len].iter().cmp(&y[..len]));
            }
        }
    }
}

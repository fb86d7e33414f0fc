//! Faster stand-ins for the functions in which LLVM's parser spends a quarter of its time.
//!
//! `build.rs` has the linker call these instead, in this binary only.

#![allow(unsafe_code, reason = "the linker finds these by name, and C passes pointers")]

use std::ffi::{c_char, c_int, c_uint, c_void};

/// The lexer compares each word with every keyword of the same length, and nearly all differ in the
/// first bytes. The C library is tuned for long inputs and is reached through a table.
///
/// # Safety
///
/// As for `bcmp`: both pointers are valid for `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_bcmp(a: *const u8, b: *const u8, len: usize) -> c_int {
    // SAFETY: every read ends at or before `len`.
    unsafe {
        let differ =
            |at| a.add(at).cast::<u32>().read_unaligned() != b.add(at).cast::<u32>().read_unaligned();
        if len >= 4 {
            return (differ(0) || (4..len - 4).step_by(4).any(differ) || differ(len - 4)).into();
        }
        (len > 0 && [0, len / 2, len - 1].into_iter().any(|at| *a.add(at) != *b.add(at))).into()
    }
}

/// The program never leaves the "C" locale, in which only ASCII has letters and digits. The argument is
/// a byte or `EOF`, whose low byte is neither.
#[unsafe(no_mangle)]
extern "C" fn __wrap_isalnum(character: c_int) -> c_int {
    static ANSWERS: [bool; 256] = {
        let (mut answers, mut byte) = ([false; 256], 0);
        while byte < answers.len() {
            answers[byte] = (byte as u8).is_ascii_alphanumeric();
            byte += 1;
        }
        answers
    };
    ANSWERS[usize::from(character as u8)].into()
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_isalpha(character: c_int) -> c_int {
    (character as u8).is_ascii_alphabetic().into()
}

/// A `std::pair<unsigned, unsigned>`, counted from 1.
#[repr(C)]
struct LineAndColumn(c_uint, c_uint);

unsafe extern "C" {
    #[link_name = "__real__ZNK4llvm9SourceMgr16getLineAndColumnENS_5SMLocEj"]
    fn llvm_line_and_column(manager: *const c_void, at: *const c_char, buffer: c_uint) -> LineAndColumn;
}

/// `SourceMgr::getLineAndColumn`. LLVM 22's parser looks up where every instruction is, for an
/// `AsmParserContext` that the C interface never gives it, and names no buffer when it does. An error's
/// position is looked up in a named buffer.
///
/// # Safety
///
/// The arguments are those of LLVM's method.
#[unsafe(export_name = "__wrap__ZNK4llvm9SourceMgr16getLineAndColumnENS_5SMLocEj")]
unsafe extern "C" fn line_and_column(
    manager: *const c_void,
    at: *const c_char,
    buffer: c_uint,
) -> LineAndColumn {
    // SAFETY: the arguments are passed on as they came.
    if buffer == 0 { LineAndColumn(1, 1) } else { unsafe { llvm_line_and_column(manager, at, buffer) } }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_ascii_has_letters_and_digits() {
        let members = |class: extern "C" fn(i32) -> i32| -> String {
            (-1..256).filter(|&character| class(character) != 0).map(|it| char::from(it as u8)).collect()
        };
        let letters: String = ('A'..='Z').chain('a'..='z').collect();
        assert_eq!(members(super::__wrap_isalpha), letters);
        assert_eq!(members(super::__wrap_isalnum), format!("0123456789{letters}"));
    }

    proptest::proptest! {
        #[test]
        fn one_byte_makes_a_difference(before in 0..14usize, a: u8, b: u8, rest: [u8; 9]) {
            let [x, y] = [a, b].map(|byte| [&vec![7; before][..], &[byte], &rest].concat());
            for len in 0..=x.len() {
                // SAFETY: both are at least `len` long.
                let are_equal = unsafe { super::__wrap_bcmp(x.as_ptr(), y.as_ptr(), len) } == 0;
                assert_eq!(are_equal, a == b || len <= before);
            }
        }
    }
}

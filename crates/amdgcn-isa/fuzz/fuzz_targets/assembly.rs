//! Any text is refused with a place, or assembles to bytes that disassemble to the same instructions.

#![no_main]

use amdgcn_isa_fuzz::{check_spans, split_target};
use amdgcn_isa::image::{assemble, disassemble};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, rest)) = split_target(input) else { return };
    let text = String::from_utf8_lossy(rest);
    match assemble(&text, target) {
        Ok(hex) => assert_eq!(assemble(&disassemble(&hex, target).unwrap(), target), Ok(hex)),
        Err(errors) => check_spans(&text, &errors),
    }
});

//! Any text is refused with a place, or disassembles to instructions that assemble.

#![no_main]

use amdgcn_isa_fuzz::{check_spans, split_target};
use amdgcn_isa::image::{assemble, disassemble};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, rest)) = split_target(input) else { return };
    let text = String::from_utf8_lossy(rest);
    match disassemble(&text, target) {
        Ok(assembly) => assert_eq!(disassemble(&assemble(&assembly, target).unwrap(), target), Ok(assembly)),
        Err(errors) => check_spans(&text, &errors),
    }
});

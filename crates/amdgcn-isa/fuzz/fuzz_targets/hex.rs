//! Any text disassembles or is refused. What disassembles can be assembled, to the same instructions.
#![no_main]

use amdgcn_isa::image::{assemble, disassemble};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, hex)) = amdgcn_isa_fuzz::split(input) else { return };
    if let Ok(text) = disassemble(&String::from_utf8_lossy(hex), target) {
        assert_eq!(disassemble(&assemble(&text, target).unwrap(), target).unwrap(), text);
    }
});

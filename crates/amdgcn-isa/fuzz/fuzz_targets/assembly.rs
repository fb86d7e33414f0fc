//! Any text assembles or is refused. What assembles can be disassembled.
#![no_main]

use amdgcn_isa::image::{assemble, disassemble};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, text)) = amdgcn_isa_fuzz::split(input) else { return };
    if let Ok(hex) = assemble(&String::from_utf8_lossy(text), target) {
        disassemble(&hex, target).unwrap();
    }
});

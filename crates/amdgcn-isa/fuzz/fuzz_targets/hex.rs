//! Any text is refused with a place, or disassembles to instructions that assemble.

#![no_main]

use amdgcn_isa::image::{assemble, disassemble};
use amdgcn_isa_fuzz::check_round_trip;

libfuzzer_sys::fuzz_target!(|input: &[u8]| check_round_trip(input, disassemble, assemble));

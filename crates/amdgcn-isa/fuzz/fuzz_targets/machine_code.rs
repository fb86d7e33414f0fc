//! Any words are refused, or decode to an instruction that prints. What the encoder then makes of it is
//! stable: it decodes, and encodes to the same words.

#![no_main]

use amdgcn_isa_fuzz::split_target;
use amdgcn_isa::{decode, encode};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, rest)) = split_target(input) else { return };
    let words: Vec<_> = rest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Ok((inst, dwords)) = decode(&words, target) else { return };
    let (text, mut first, mut second) = (inst.display(target).to_string(), Vec::new(), Vec::new());
    assert!(dwords <= words.len(), "{text}");
    if encode(&inst, target, &mut first).is_ok() {
        encode(&decode(&first, target).expect(&text).0, target, &mut second).expect(&text);
        assert_eq!(first, second, "{text}");
    }
});

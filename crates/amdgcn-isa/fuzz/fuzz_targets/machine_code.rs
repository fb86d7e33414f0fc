//! Any words decode or are refused. What decodes can be printed, and if it encodes, it decodes to the same.
#![no_main]

use amdgcn_isa::{decode, encode};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((target, bytes)) = amdgcn_isa_fuzz::split(input) else { return };
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Ok((inst, length)) = decode(&words, target) else { return };
    assert!(length <= words.len());
    let (text, mut again) = (inst.display(target).to_string(), Vec::new());
    if encode(&inst, target, &mut again).is_ok() {
        assert_eq!(decode(&again, target).unwrap().0.display(target).to_string(), text);
    }
});

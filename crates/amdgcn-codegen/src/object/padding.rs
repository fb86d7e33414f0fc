//! What must follow the code, since the hardware fetches instructions ahead of the wave.

use amdgcn_isa::{Features, Generation, Target};

use super::contents::S_NOP;

const S_CODE_END: u32 = 0xbf9f_0000;

/// `bytes` of `word`, from the next cache line on.
pub struct Padding {
    pub word: u32,
    pub cache_line: u32,
    pub bytes: u32,
}

impl Padding {
    pub fn of(target: Target) -> Option<Self> {
        let (word, lines) = match target.generation() {
            _ if target.has_feature(Features::GFX90A) => (S_NOP, 16),
            generation if generation >= Generation::Gfx10 => (S_CODE_END, 3),
            _ => return None,
        };
        let cache_line = if target.generation() >= Generation::Gfx11 { 128 } else { 64 };
        Some(Self { word, cache_line, bytes: lines * cache_line })
    }
}

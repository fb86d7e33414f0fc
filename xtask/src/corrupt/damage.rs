//! Ways to damage a file. Most leave text that LLVM takes, so that the walker and the passes see it.

use fastrand::Rng;

/// Words that can often stand for each other.
const FAMILIES: [&str; 9] = [
    "i1 i8 i16 i24 i32 i64 i128 half bfloat float double ptr",
    "0 1 2 3 4 5 7 8 15 16 31 32 33 64 255 65536 2147483647 -1 -2147483648 undef poison",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "zext sext trunc bitcast fpext fptrunc fptoui sitofp",
    "amdgpu_ps amdgpu_vs amdgpu_gs amdgpu_cs amdgpu_hs amdgpu_kernel amdgpu_gfx",
    "inreg noundef signext",
    "true false undef poison",
    "0.0 -0.0 1.0 0x7FF0000000000000 0x7FF8000000000000 undef poison zeroinitializer",
];

/// Flips bits, overwrites bytes or cuts the file.
pub fn bytes(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..=3) {
        let at = random.usize(..bytes.len());
        match random.u8(..10) {
            0 => bytes.truncate(at + 1),
            1 | 2 => bytes[at] = random.u8(..),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
    bytes
}

pub fn text(seed: &str, random: &mut Rng) -> Vec<u8> {
    let rounds = random.u8(1..=2);
    let damage = |text: String, _| match random.u8(..10) {
        0 => lines(&text, random),
        _ => word(&text, random),
    };
    let text = (0..rounds).fold(seed.to_owned(), damage);
    if random.u8(..12) == 0 { bytes(text.as_bytes(), random) } else { text.into_bytes() }
}

/// Drops, repeats or moves a line.
fn lines(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> = text.split('\n').collect();
    let (from, to) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u8(..3) {
        0 => lines[from] = "",
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    lines.join("\n")
}

/// Replaces a word with one of its family, at one place or at all, or a value with another.
fn word(text: &str, random: &mut Rng) -> String {
    let is_in_word = |it: char| it.is_alphanumeric() || "%_.-".contains(it);
    let mut words: Vec<_> = text
        .split_inclusive(|it| !is_in_word(it))
        .map(|piece| piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len()))
        .collect();
    let family =
        |word: &str| FAMILIES.into_iter().find(|family| family.split(' ').any(|member| member == word));
    let places: Vec<_> = (0..words.len())
        .filter(|&at| words[at].0.starts_with('%') || family(words[at].0).is_some())
        .collect();
    let Some(at) = random.choice(&places).copied() else { return text.to_owned() };
    let old = words[at].0;
    let earlier =
        words[..at].iter().rev().map(|(word, _)| *word).filter(|word| word.starts_with('%')).take(12);
    let choices: Vec<_> = match family(old) {
        Some(family) => family.split(' ').collect(),
        None => earlier.chain(["undef", "poison", "zeroinitializer"]).collect(),
    };
    let (new, everywhere) = (choices[random.usize(..choices.len())], family(old).is_some() && random.bool());
    for (place, (word, _)) in words.iter_mut().enumerate() {
        if place == at || everywhere && *word == old {
            *word = new;
        }
    }
    words.into_iter().flat_map(|(word, rest)| [word, rest]).collect()
}

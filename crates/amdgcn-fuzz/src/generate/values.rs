//! The values in scope, and constants.

use fastrand::Rng;

use crate::program::Ty;

pub const INTEGERS: &[Ty] =
    &["i32", "i32", "i32", "i32", "i64", "i64", "i16", "i16", "i8", "<2 x i16>", "<2 x i32>"];
pub const SCALAR_INTEGERS: &[Ty] = &["i32", "i32", "i64", "i16", "i8"];
pub const FLOATS: &[Ty] =
    &["float", "float", "float", "float", "half", "half", "<2 x half>", "<2 x float>", "double", "double"];
pub const SCALAR_FLOATS: &[Ty] = &["float", "float", "half", "double"];
/// Those that have exponentials, logarithms and sines.
pub const NARROW_FLOATS: &[Ty] = &["float", "float", "half"];
/// The types of the values that instructions pass to each other.
pub const DATA: &[Ty] = &[
    "i32",
    "i32",
    "i32",
    "float",
    "float",
    "float",
    "i64",
    "i16",
    "i8",
    "half",
    "double",
    "<2 x half>",
    "<2 x i16>",
    "<2 x i32>",
    "<2 x float>",
    "<3 x float>",
    "<4 x float>",
    "<4 x i32>",
    "<4 x half>",
    "<4 x i8>",
];

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: Ty,
    /// A guess, which only steers the choice of operands.
    pub is_uniform: bool,
}

/// The number and the type of a vector's lanes; one lane for a scalar.
pub fn lanes_of(ty: Ty) -> (usize, Ty) {
    let vector = ty.strip_prefix('<').and_then(|inner| inner.strip_suffix('>')?.split_once(" x "));
    vector.map_or((1, ty), |(count, lane)| (count.parse().unwrap_or(1), lane))
}

pub fn bits_of(ty: Ty) -> usize {
    let (count, lane) = lanes_of(ty);
    count
        * match lane {
            "half" => 16,
            "double" => 64,
            _ => lane[1..].parse().unwrap_or(32),
        }
}

/// Those that hardware encodes inline, their neighbours, and masks that select patterns.
fn integer(rng: &mut Rng, bits: usize) -> i64 {
    let value = match rng.u8(..10) {
        ..3 => rng.i64(-1..=4),
        3 => rng.i64(-18..=66),
        4 => 1 << rng.usize(..bits),
        5 => (1i64 << rng.usize(..bits)).wrapping_sub(1),
        6 => pick(rng, &[8, 16, 24, 31, 32, 0xff, 0xff00, 0xffff, 0xffff_0000, 0xff_ffff, 0xffff_ffff]),
        7 => rng.i64(-40_000..70_000),
        8 => -1 << rng.usize(..bits),
        _ => rng.i64(..),
    };
    value << (64 - bits) >> (64 - bits)
}

fn float(rng: &mut Rng, is_half: bool) -> String {
    const RARE_HALVES: [u16; 8] = [0x8000, 0x7c00, 0xfc00, 0x7e00, 0x0001, 0x3118, 0x7bff, 0x0400];
    const RARE_SINGLES: [u32; 8] =
        [1 << 31, 0x7f80_0000, 0xff80_0000, 0x7fc0_0000, 3, 0x3e22_f983, 0x7f7f_ffff, 1 << 23];
    let single = |value: f32| format!("0x{:016X}", f64::from(value).to_bits());
    match (rng.u8(..12), is_half) {
        (..7, _) => pick(
            rng,
            &["0.0", "0.0", "1.0", "1.0", "-1.0", "0.5", "-0.5", "2.0", "-2.0", "4.0", "3.0", "0.25"],
        )
        .into(),
        (7, true) => format!("0xH{:04X}", pick(rng, &RARE_HALVES)),
        (7, false) => single(f32::from_bits(pick(rng, &RARE_SINGLES))),
        (_, true) => format!("0xH{:04X}", rng.u16(0x2000..0x5000) | rng.u16(..2) << 15),
        (_, false) => single(rng.f32() * 8.0 - 3.0),
    }
}

fn double(rng: &mut Rng) -> String {
    const RARE: [u64; 6] = [1, 64, 1 << 52, 0x7fef_ffff_ffff_ffff, 0x3fc4_5f30_6dc9_c882, 0x4330 << 48];
    match rng.u8(..6) {
        0 => format!("0x{:016X}", pick(rng, &RARE)),
        1 => format!("0x{:016X}", (rng.f64() * 8.0 - 3.0).to_bits()),
        // A literal holds the high dword.
        2 => format!("{}.0", rng.i16(..)),
        _ => float(rng, false),
    }
}

pub fn constant(rng: &mut Rng, ty: Ty) -> String {
    match lanes_of(ty) {
        (1, "i1") => rng.bool().to_string(),
        (1, "half" | "float") => float(rng, ty == "half"),
        (1, "double") => double(rng),
        (1, _) => integer(rng, bits_of(ty)).to_string(),
        (_, lane) if rng.bool() => format!("splat ({lane} {})", constant(rng, lane)),
        (count, lane) => {
            let lanes: Vec<String> = (0..count).map(|_| format!("{lane} {}", constant(rng, lane))).collect();
            format!("<{}>", lanes.join(", "))
        }
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

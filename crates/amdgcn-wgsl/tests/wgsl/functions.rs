//! The built-in functions and operators give the values of Rust's, or those that the specification states.

use crate::harness::{CHIPS, run};

type Floats = fn(f64, f64, f64) -> f64;
type Integers = fn(u32, u32, u32) -> u32;

/// The value of an expression for each triple, which it knows as `a`, `b` and `c` (f32), `i`, `j` and `k` (i32), and
/// `u`, `v` and `w` (u32).
fn evaluate(chip: &str, expression: &str, operands: &[[u32; 3]]) -> Vec<u32> {
    let source = format!(
        "@compute @workgroup_size({}) fn main(@builtin(local_invocation_index) at: u32) {{
            let u = input[3 * at]; let v = input[3 * at + 1]; let w = input[3 * at + 2];
            let i = i32(u); let j = i32(v); let k = i32(w);
            let a = bitcast<f32>(u); let b = bitcast<f32>(v); let c = bitcast<f32>(w);
            output[at] = bitcast<u32>({expression});
        }}",
        operands.len()
    );
    run(chip, &source, operands.as_flattened(), operands.len())
}

fn triples<T: Copy>(values: &[T]) -> Vec<[T; 3]> {
    let count = values.len();
    (0..count * count)
        .map(|at| [at % count, at / count, (at * 3 + at / count) % count].map(|at| values[at]))
        .collect()
}

/// Operands for which the model has no finite value are not compared.
fn check_floats(values: &[f32], tolerance: f64, cases: &[(&str, Floats)]) {
    let operands = triples(values);
    let bits: Vec<_> = operands.iter().map(|triple| triple.map(f32::to_bits)).collect();
    for (chip, (expression, model)) in
        CHIPS.into_iter().flat_map(|chip| cases.iter().map(move |case| (chip, case)))
    {
        let mut compared = 0;
        for (&[a, b, c], found) in operands.iter().zip(evaluate(chip, expression, &bits)) {
            let (expected, found) = (model(a.into(), b.into(), c.into()), f64::from(f32::from_bits(found)));
            if (expected as f32).is_finite() {
                let is_close = (found - expected).abs() <= tolerance * expected.abs().max(1.0);
                assert!(is_close, "on {chip}, {expression} of {a}, {b}, {c} is {found}, not {expected}");
                compared += 1;
            }
        }
        assert!(compared >= values.len(), "{expression} is hardly ever defined");
    }
}

fn check_integers(values: &[u32], cases: &[(&str, Integers)]) {
    let operands = triples(values);
    for (chip, (expression, model)) in
        CHIPS.into_iter().flat_map(|chip| cases.iter().map(move |case| (chip, case)))
    {
        for (&[u, v, w], found) in operands.iter().zip(evaluate(chip, expression, &operands)) {
            assert_eq!(found, model(u, v, w), "on {chip}, {expression} of {u:#x}, {v:#x}, {w:#x}");
        }
    }
}

const FLOATS: [f32; 11] = [-7.25, -2.5, -1.0, -0.3, 0.0, 0.001, 0.5, 0.85, 1.0, 1.5, 3.75];
const INTEGERS: [u32; 11] = [0, 1, 5, 31, 32, 37, 0x80_7f01, 0x7fff_ffff, 0x8000_0000, 0xfe01_80c3, u32::MAX];

fn only_if(is_defined: bool, value: f64) -> f64 {
    if is_defined { value } else { f64::NAN }
}

#[test]
fn elementary() {
    #[rustfmt::skip]
    check_floats(&FLOATS, 2e-6, &[
        ("sin(a)", |a, _, _| a.sin()), ("cos(a)", |a, _, _| a.cos()), ("tan(a / 8)", |a, _, _| (a / 8.0).tan()),
        ("asin(a)", |a, _, _| a.asin()), ("acos(a)", |a, _, _| a.acos()), ("atan(a)", |a, _, _| a.atan()),
        ("atan2(a, b)", |a, b, _| a.atan2(b)), ("atan(a * 1e30)", |a, _, _| (a * 1e30).atan()),
        ("sinh(a)", |a, _, _| a.sinh()), ("cosh(a)", |a, _, _| a.cosh()), ("tanh(a)", |a, _, _| a.tanh()),
        ("tanh(a * 100)", |a, _, _| (a * 100.0).tanh()),
        ("asinh(a)", |a, _, _| a.asinh()), ("acosh(a)", |a, _, _| a.acosh()), ("atanh(a)", |a, _, _| a.atanh()),
        ("exp(a)", |a, _, _| a.exp()), ("exp2(a)", |a, _, _| a.exp2()),
        ("log(a)", |a, _, _| a.ln()), ("log2(a)", |a, _, _| a.log2()),
        ("pow(a, b)", |a, b, _| only_if(a > 0.01 || (a == 0.0 && b > 0.0), a.powf(b))),
        ("pow(a, 2)", |a, _, _| a * a), ("pow(a, 0)", |_, _, _| 1.0),
        ("sqrt(a)", |a, _, _| a.sqrt()), ("inverseSqrt(a)", |a, _, _| a.sqrt().recip()),
        ("radians(a)", |a, _, _| a.to_radians()), ("degrees(a)", |a, _, _| a.to_degrees()),
    ]);
}

#[test]
fn of_components() {
    #[rustfmt::skip]
    check_floats(&FLOATS, 1e-6, &[
        ("abs(a)", |a, _, _| a.abs()), ("sign(a)", |a, _, _| if a == 0.0 { 0.0 } else { a.signum() }),
        ("floor(a)", |a, _, _| a.floor()), ("ceil(a)", |a, _, _| a.ceil()), ("trunc(a)", |a, _, _| a.trunc()),
        ("round(a)", |a, _, _| a.round_ties_even()), ("fract(a)", |a, _, _| a - a.floor()),
        ("modf(a).fract", |a, _, _| a.fract()), ("modf(vec2(b, a)).whole.y", |a, _, _| a.trunc()),
        ("ldexp(frexp(a).fract, frexp(a).exp)", |a, _, _| a),
        ("f32(frexp(a).exp)", |a, _, _| if a == 0.0 { 0.0 } else { a.abs().log2().floor() + 1.0 }),
        ("min(a, b)", |a, b, _| a.min(b)), ("max(a, b)", |a, b, _| a.max(b)),
        ("clamp(a, b, c)", |a, b, c| only_if(b <= c, a.max(b).min(c))), ("saturate(a)", |a, _, _| a.clamp(0.0, 1.0)),
        ("step(a, b)", |a, b, _| f64::from(a <= b)), ("fma(a, b, c)", |a, b, c| a * b + c),
        ("mix(vec2(a), vec2(b), c / 8).y", |a, b, c| a + (b - a) * c / 8.0), ("mix(1e10, a, abs(sign(b + 9)))", |a, _, _| a),
        ("smoothstep(a, b, c)", |a, b, c| {
            let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
            only_if(a != b, t * t * (3.0 - 2.0 * t))
        }),
        ("a / b", |a, b, _| a / b), ("a % 2", |a, _, _| a % 2.0), ("select(a, b, c > 0)", |a, b, c| if c > 0.0 { b } else { a }),
    ]);
}

#[test]
fn of_vectors_and_matrices() {
    #[rustfmt::skip]
    check_floats(&FLOATS, 2e-5, &[
        ("dot(vec3(a, b, c), vec3(b, c, 2))", |a, b, c| a * b + b * c + 2.0 * c),
        ("length(a)", |a, _, _| a.abs()), ("length(vec2(a, b))", |a, b, _| a.hypot(b)),
        ("distance(vec2(a, b), vec2(c, 1))", |a, b, c| (a - c).hypot(b - 1.0)),
        ("normalize(vec2(a, b)).y", |a, b, _| b / a.hypot(b)),
        ("dot(cross(vec3(a, b, c), vec3(1, 2, 3)), vec3(1, 5, 7))", |a, b, c| 3.0 * b - 2.0 * c + 5.0 * (c - 3.0 * a) + 7.0 * (2.0 * a - b)),
        ("faceForward(vec2(a), vec2(b, 0), vec2(c, 1)).x", |a, b, c| if b * c < 0.0 { a } else { -a }),
        ("reflect(vec2(a, b), vec2(0.6, 0.8)).x", |a, b, _| a - 1.2 * (0.6 * a + 0.8 * b)),
        ("refract(vec2(0.6, -0.8), vec2(0, 1), abs(a)).y", |a, _, _| -(1.0 - 0.36 * a * a).max(0.0).sqrt()),
        ("(mat2x3(a, b, c, 1, 2, 3) * vec2(2, c)).y", |_, b, c| 2.0 * b + 2.0 * c),
        ("(vec3(2, c, a) * mat2x3(a, b, c, 1, 2, 3)).y", |a, _, c| 2.0 + 2.0 * c + 3.0 * a),
        ("(mat2x2(a, b, c, 1) * mat3x2(1, 2, 3, 4, 5, a))[2].y", |a, b, _| 5.0 * b + a),
        ("(2 * mat2x2(a, b, c, 1) * c - mat2x2(1, a, 3, 4))[0].y", |a, b, c| 2.0 * b * c - a),
        ("transpose(mat2x3(1, 2, a, 4, 5, b))[2].y", |_, b, _| b),
        ("determinant(mat2x2(a, b, c, 2))", |a, b, c| 2.0 * a - b * c),
        ("determinant(mat3x3(a, 1, 0, 2, b, 3, 0, 4, c))", |a, b, c| a * (b * c - 12.0) - 2.0 * c),
        ("determinant(mat4x4(a, 0, 0, 1, 0, b, 2, 0, 0, 3, c, 0, 4, 0, 0, 5))", |a, b, c| (5.0 * a - 4.0) * (b * c - 6.0)),
    ]);
}

#[test]
fn of_halves_and_packed_floats() {
    #[rustfmt::skip]
    check_floats(&FLOATS, 5e-3, &[
        ("f32(f16(a) * f16(b) + 1h)", |a, b, _| a * b + 1.0), ("f32(f16(a) / f16(b))", |a, b, _| a / b),
        ("f32(tanh(f16(a)) + sin(f16(b) / 4))", |a, b, _| a.tanh() + (b / 4.0).sin()),
        ("f32(length(vec2(f16(a), f16(b))))", |a, b, _| a.hypot(b)),
        ("f32(ldexp(frexp(f16(a)).fract, i32(frexp(f16(a)).exp)))", |a, _, _| a),
        ("quantizeToF16(4096 + a) - 4096", |a, _, _| if a < 0.0 { (a / 2.0).round_ties_even() * 2.0 } else { (a / 4.0).round() * 4.0 }),
        ("unpack2x16float(pack2x16float(vec2(a, b))).y", |_, b, _| b),
        ("unpack2x16snorm(pack2x16snorm(vec2(a, b))).y", |_, b, _| b.clamp(-1.0, 1.0)),
        ("unpack2x16unorm(pack2x16unorm(vec2(a, b))).x", |a, _, _| a.clamp(0.0, 1.0)),
        ("unpack4x8snorm(pack4x8snorm(vec4(a, b, c, a))).z", |_, _, c| c.clamp(-1.0, 1.0)),
        ("unpack4x8unorm(pack4x8unorm(vec4(a, b, c, b))).w", |_, b, _| b.clamp(0.0, 1.0)),
    ]);
}

/// WGSL's clamping of a bit field.
fn field(offset: u32, count: u32) -> (u32, u32) {
    (offset.min(32), count.min(32 - offset.min(32)))
}

fn mask(count: u32) -> u64 {
    (1 << count) - 1
}

fn bytes(dword: u32) -> [i32; 4] {
    dword.to_le_bytes().map(|byte| byte.cast_signed().into())
}

#[test]
fn of_integers() {
    #[rustfmt::skip]
    check_integers(&INTEGERS, &[
        ("u / v", |u, v, _| u.checked_div(v).unwrap_or(u)), ("u % v", |u, v, _| u.checked_rem(v).unwrap_or(0)),
        ("i / j", |u, v, _| (u as i32).checked_div(v as i32).map_or(u, |it| it as u32)),
        ("i % j", |u, v, _| (u as i32).checked_rem(v as i32).unwrap_or(0) as u32),
        ("u << v", |u, v, _| u.wrapping_shl(v)), ("u >> v", |u, v, _| u.wrapping_shr(v)),
        ("i >> v", |u, v, _| (u as i32).wrapping_shr(v) as u32),
        ("abs(i)", |u, _, _| (u as i32).unsigned_abs()), ("sign(i)", |u, _, _| (u as i32).signum() as u32),
        ("-i ^ ~j", |u, v, _| u.wrapping_neg() ^ !v),
        ("clamp(i, j, k)", |u, v, w| (u as i32).max(v as i32).min(w as i32) as u32), ("clamp(u, v, w)", |u, v, w| u.max(v).min(w)),
        ("dot(vec2(u, v), vec2(w, 3))", |u, v, w| u.wrapping_mul(w).wrapping_add(v.wrapping_mul(3))),
        ("countOneBits(i)", |u, _, _| u.count_ones()), ("reverseBits(u)", |u, _, _| u.reverse_bits()),
        ("countLeadingZeros(u)", |u, _, _| u.leading_zeros()), ("countTrailingZeros(u)", |u, _, _| u.trailing_zeros()),
        ("firstLeadingBit(u)", |u, _, _| u.checked_ilog2().unwrap_or(u32::MAX)),
        ("firstLeadingBit(i)", |u, _, _| u.min(!u).checked_ilog2().unwrap_or(u32::MAX)),
        ("firstTrailingBit(i)", |u, _, _| if u == 0 { u32::MAX } else { u.trailing_zeros() }),
        ("extractBits(w, u, v)", |u, v, w| (u64::from(w) >> field(u, v).0 & mask(field(u, v).1)) as u32),
        ("extractBits(k, u, v)", |u, v, w| match field(u, v) {
            (_, 0) => 0,
            (offset, count) => ((w << (32 - offset - count)) as i32 >> (32 - count)) as u32,
        }),
        ("insertBits(w, ~w, u, v)", |u, v, w| {
            let (offset, count) = field(u, v);
            w & !((mask(count) << offset) as u32) | ((u64::from(!w) & mask(count)) << offset) as u32
        }),
        ("u32(all(vec2(u, v) > vec2(w))) + 2 * u32(any(vec2(i, j) < vec2(k)))", |u, v, w| {
            u32::from(u.min(v) > w) + 2 * u32::from((u as i32).min(v as i32) < w as i32)
        }),
        ("u32((u64(u) << 20) / u64(v) >> 9)", |u, v, _| (((u64::from(u) << 20) / u64::from(v.max(1))) >> 9) as u32),
        ("i32((i64(i) * i64(j)) >> 32)", |u, v, _| ((i64::from(u as i32) * i64::from(v as i32)) >> 32) as u32),
    ]);
}

#[test]
fn of_packed_integers() {
    #[rustfmt::skip]
    check_integers(&INTEGERS, &[
        ("pack4xU8(vec4(u, v, w, 1))", |u, v, w| u32::from_le_bytes([u as u8, v as u8, w as u8, 1])),
        ("pack4xI8(vec4(i, j, k, -1))", |u, v, w| u32::from_le_bytes([u as u8, v as u8, w as u8, 255])),
        ("pack4xU8Clamp(vec4(u, v, w, 1))", |u, v, w| u32::from_le_bytes([u, v, w, 1].map(|it| it.min(255) as u8))),
        ("pack4xI8Clamp(vec4(i, j, k, 1))", |u, v, w| u32::from_le_bytes([u, v, w, 1].map(|it| (it as i32).clamp(-128, 127) as u8))),
        ("unpack4xU8(u).z", |u, _, _| u >> 16 & 255), ("unpack4xI8(u).y", |u, _, _| bytes(u)[1] as u32),
        ("dot4U8Packed(u, v)", |u, v, _| (0..4).map(|at| ((bytes(u)[at] & 255) * (bytes(v)[at] & 255)) as u32).sum()),
        ("dot4I8Packed(u, v)", |u, v, _| (0..4).map(|at| bytes(u)[at] * bytes(v)[at]).sum::<i32>() as u32),
        ("pack4x8unorm(unpack4x8unorm(u))", |u, _, _| u), ("pack2x16unorm(unpack2x16unorm(u))", |u, _, _| u),
        ("bitcast<vec2h>(u & 0x3fff3fff).yx", |u, _, _| (u & 0x3fff_3fff).rotate_left(16)),
    ]);
}

/// The result is the nearest integer that the float's type holds too.
#[test]
fn conversions_saturate() {
    let values = [-f32::INFINITY, -3e9, -1.9, -0.5, 2.7, 2147483520.0, 3e9, 1e20, f32::INFINITY];
    #[rustfmt::skip]
    check_integers(&values.map(f32::to_bits), &[
        ("i32(a)", |u, _, _| (f32::from_bits(u) as i32).min(2147483520) as u32),
        ("u32(a)", |u, _, _| (f32::from_bits(u) as u32).min(4294967040)),
        ("i32(f16(a))", |u, _, _| (f32::from_bits(u) as i32).clamp(-65504, 65504) as u32),
        ("u32(bool(a)) + u32(f32(u > v))", |u, v, _| 1 + u32::from(u > v)),
    ]);
}

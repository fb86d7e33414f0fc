//! Pixel shaders: interpolation, helper lanes, kills and export formats.

use super::{RSRC1, assemble};
use crate::device::{Attribute, Error, Options, Rectangle, Shader};
use crate::texture::tests::bench::{Bench, RGBA32_UINT};
use crate::world::Dim;

/// Neither is even, so the quads at two edges have helpers.
const SIZE: [u32; 2] = [11, 5];
const ABGR32: u32 = 9;

/// The four dwords of each pixel, row by row. `v0` and `v1` are the barycentrics, `v4` and `v5` the position, and
/// the first attribute counts pixels in x, and their doubles in y.
fn draw(chip: &str, code: &str, format: u32) -> Result<Vec<[u32; 4]>, Error> {
    let mut bench = Bench::new(chip, Dim::D2, RGBA32_UINT, [SIZE[0], SIZE[1], 1], 1);
    let code = assemble(chip, &format!("s_mov_b32 m0, s0|s_nop 0|{code}|s_endpgm"), &mut bench.memory);
    let (top_right, bottom_left) = ([SIZE[0] as f32, 0.0, 0.0, 0.0], [0.0, 2.0 * SIZE[1] as f32, 0.0, 0.0]);
    let rectangle = Rectangle {
        size: SIZE,
        depth: 0.5,
        input_ena: 0x302,
        input_addr: 0x306,
        colour_formats: format,
        depth_format: 0,
        attributes: &[
            Attribute::Linear { top_left: [0.0; 4], top_right, bottom_left },
            Attribute::Flat([1, 2, 3, 4]),
        ],
        colours: &[Some(bench.resource)],
        depth_target: None,
    };
    let shader = Shader { code: &code, rsrc1: RSRC1, rsrc2: 0, user_data: &[], scratch_bytes: 0 };
    shader.draw(&bench.memory, &rectangle, &Options::default())?;
    Ok(pixels().map(|[x, y]| bench.load([x, y, 0], 0)).collect())
}

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]))
}

#[test]
fn attributes_are_interpolated_in_helpers_too() {
    let older = "s_mov_b64 s[2:3], exec|s_wqm_b64 exec, exec|v_interp_p1_f32 v6, v0, attr0.y|v_interp_p2_f32 v6, v1, attr0.y|\
                 v_interp_mov_f32 v8, p0, attr1.z|s_nop 4|v_sub_f32_dpp v7, v6, v6 quad_perm:[2,3,0,1]|\
                 s_mov_b64 exec, s[2:3]|exp mrt0 v4, v6, v7, v8 done vm";
    let newer = "s_mov_b32 s2, exec_lo|s_wqm_b32 exec_lo, exec_lo|lds_param_load v9, attr0.y|lds_param_load v8, attr1.z|\
                 v_interp_p10_f32 v6, v9, v0, v9 wait_exp:0|v_interp_p2_f32 v6, v9, v1, v6|v_mov_b32_dpp v8, v8 quad_perm:[0,0,0,0]|\
                 v_sub_f32_dpp v7, v6, v6 quad_perm:[2,3,0,1]|s_mov_b32 exec_lo, s2|exp mrt0 v4, v6, v7, v8 done";
    for (chip, code) in [("gfx900", older), ("gfx1100", newer)] {
        for ([x, y], pixel) in pixels().zip(draw(chip, code, ABGR32).unwrap()) {
            let expected = [x as f32 + 0.5, 2.0 * y as f32 + 1.0, if y % 2 == 0 { 2.0 } else { -2.0 }];
            let is_near =
                expected.iter().zip(pixel).all(|(it, bits)| (it - f32::from_bits(bits)).abs() < 1e-5);
            assert!(is_near && pixel[3] == 3, "{chip}: ({x}, {y}) is {pixel:x?}");
        }
    }
}

#[test]
fn a_pixel_that_the_last_export_leaves_out_is_not_written() {
    let code = |flags| {
        format!(
            "v_mov_b32 v6, 1|exp mrt0 v6, v6, v6, v6|v_cmpx_lt_f32_e64 v4, 4.0|exp mrt1 off, off, off, off done {flags}"
        )
    };
    for (chip, flags, width) in [("gfx1030", "vm", 4), ("gfx1030", "", SIZE[0]), ("gfx1100", "", 4)] {
        let expected: Vec<_> = pixels().map(|[x, _]| [u32::from(x < width); 4]).collect();
        assert_eq!(draw(chip, &code(flags), ABGR32).unwrap(), expected, "{chip} {flags}");
    }
}

#[test]
fn each_export_format_gives_its_channels() {
    let (a, b) = (0xc000_3c00, 0x7fff_8000);
    let floats = |values: [f32; 4]| values.map(f32::to_bits);
    let cases = [
        ("gfx1100", 1, "v6, off, off, off", [a, 0, 0, 0]),
        ("gfx1100", 2, "v6, v7, off, off", [a, b, 0, 0]),
        ("gfx1100", 3, "v6, v7, off, off", [a, 0, 0, b]),
        ("gfx900", 3, "v6, off, off, v7", [a, 0, 0, b]),
        ("gfx900", 4, "v6, v6, v6, v6", floats([1.0, -2.0, 1.0, -2.0])),
        (
            "gfx1100",
            5,
            "v6, v7, off, off",
            floats([15360.0, 49152.0, 32768.0, 32767.0].map(|it| it / 65535.0)),
        ),
        ("gfx1100", 6, "v7, v7, off, off", floats([-1.0, 1.0, -1.0, 1.0])),
        ("gfx900", 7, "v6, v6, v7, v7", [0x3c00, 0xc000, 0x8000, 0x7fff]),
        ("gfx1100", 8, "v6, v7, off, off", [0x3c00, 0xffff_c000, 0xffff_8000, 0x7fff]),
    ];
    for (chip, format, sources, expected) in cases {
        let compressed = if chip == "gfx900" && format > 3 { "compr" } else { "" };
        let code = format!("v_mov_b32 v6, {a}|v_mov_b32 v7, {b}|exp mrt0 {sources} done {compressed}");
        assert_eq!(draw(chip, &code, format).unwrap()[0], expected, "{chip}: format {format}");
    }
}

#[test]
fn what_hardware_would_get_wrong_is_a_fault() {
    let cases = [
        ("exp mrt0 v4, v4, v4, v4", ABGR32, "without its last export"),
        ("exp mrt0 v4, v4, v4, v4 done", 4, "does not fit the format Fp16"),
        ("exp mrt1 v4, v4, v4, v4 done", ABGR32, "does not fit the format Zero"),
        ("v_interp_mov_f32 v6, p0, attr2.x", ABGR32, "attribute 2 is read, but there are 2"),
        ("s_mov_b32 m0, 0|v_interp_mov_f32 v6, p0, attr0.x", ABGR32, "m0 does not hold the primitive mask"),
        (
            "s_mov_b32 s2, exec_lo|s_wqm_b32 exec_lo, exec_lo|s_andn2_b32 exec_lo, exec_lo, s2|s_cbranch_execz end|\
             global_store_dword v[0:1], v0, off|end: exp null off, off, off, off done",
            0,
            "writes memory, in pixel (11, 0)",
        ),
    ];
    for (code, format, cause) in cases {
        let message = draw("gfx1030", code, format).unwrap_err().to_string();
        assert!(message.contains(cause), "{code}: {message}");
    }
}

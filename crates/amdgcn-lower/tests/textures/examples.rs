//! The examples, on real texels.

#[path = "../../examples/bindless.rs"]
#[expect(dead_code, reason = "its `main`")]
mod bindless;
#[path = "../../examples/own_ir.rs"]
#[expect(dead_code, reason = "its `main`")]
mod own_ir;

use std::io::Write;
use std::process::{Command, Stdio};

use amdgcn_lower::Compiler;
use amdgcn_lower::descriptor::{Format, Image};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::Attribute;
use amdgcn_lower::shader::{Builder, Stage};
use amdgcn_lower::texture::Shape;

use crate::rig::{DIRECTIONS, Rig, dwords, image, on_cube, view};

#[test]
fn each_pixel_samples_its_own_material_in_one_loop() {
    for mut rig in Rig::all(Shape::D2, image(Shape::D2Array, [4, 4, 1], 4, 1)) {
        let shader = bindless::build(&rig.target).unwrap();
        let binary = Compiler::default().compile(&shader).unwrap();
        shader.verify(&binary).unwrap();
        let count = |mnemonic| binary.assembly().matches(mnemonic).count();
        // The loop reads an address, and no descriptor is loaded into VGPRs.
        let counts = [
            "image_sample",
            "s_cbranch_execnz",
            "v_readfirstlane",
            "buffer_load",
            "flat_load",
            "global_load",
        ]
        .map(count);
        assert_eq!(counts, [1, 1, 2, 0, 0, 0], "{}", binary.assembly());

        // Material n is layer 3 - n, and column n of the pixels has it.
        let mut table = Vec::new();
        for layer in (0..4).rev() {
            rig.bind(&view(|view| view.layers = Some(layer..layer + 1)));
            table.extend([&rig.descriptor[..], &rig.sampler].concat());
            table.resize(table.len().next_multiple_of(bindless::MATERIAL_BYTES as usize / 4), 0);
        }
        let table = dwords(rig.device.buffer(&table).unwrap().address());
        let attribute = Attribute {
            top_right: [1.0, 0.0, 4.0, 0.0],
            bottom_left: [0.0, 1.0, 0.0, 0.0],
            top_left: [0.0; 4],
        };
        let target = rig.device.blank_image(&Image::new(Dim::D2, Format::Rgba32Float, [4, 4, 1])).unwrap();
        rig.device.draw(&binary.functions()[0], &table, &[attribute], &[&target]).unwrap();
        let expected: Vec<_> = (0..16u8).map(|at| [at % 4, at / 4, 3 - at % 4, 0].map(f32::from)).collect();
        assert_eq!(rig.device.read_image::<[f32; 4]>(&target, 0), expected, "{}", rig.chip);
    }
}

#[test]
fn the_code_of_a_host_with_its_own_ir_samples_a_cube_array() {
    let cases = [(DIRECTIONS[3], -1.0, 0), (DIRECTIONS[4], 0.6, 1)];
    for mut rig in Rig::all(Shape::CubeArray, image(Shape::CubeArray, [16, 16, 1], 12, 1)) {
        // The launch data of a shader with as many user SGPRs, and registers to spare.
        let mut b = Builder::new("host", Stage::Compute([1; 3]), &rig.target);
        b.user_descriptor::<16>();
        let mut function =
            Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().functions()[0].clone();
        function.launch.rsrc1 |= 7;

        let (sample, texel) = own_ir::compile(&rig.target).unwrap();
        // The waits and the hazards are the host's. These are the bluntest.
        let (pause, wait) = match rig.generation() {
            ..=10 => ("\n", "s_waitcnt vmcnt(0)"),
            11 => ("\ns_waitcnt_depctr 0\n", "s_waitcnt vmcnt(0)"),
            _ => ("\n", "s_wait_samplecnt 0"),
        };
        let store = format!(
            "buffer_store_dwordx4 v[{texel}:{}], off, s[12:15], {}",
            texel + 3,
            if rig.generation() < 12 { "0" } else { "null" }
        );
        for ([x, y, z], layer, chosen) in cases {
            let inputs: String = (0..)
                .zip([x, y, z, layer])
                .map(|(at, number)| format!("v_mov_b32 v{at}, {:#x}\n", number.to_bits()))
                .collect();
            function.code =
                assemble(rig.chip, &format!("{inputs}{}\n{wait}\n{store}\ns_endpgm\n", sample.join(pause)));
            let output = rig.device.buffer(&[f32::NAN; 4]).unwrap();
            let user_data = [&rig.descriptor[..], &rig.sampler, &output.descriptor()].concat();
            rig.device.dispatch(&function, &user_data, [1; 3]).unwrap();

            let (face, place) = on_cube([x, y, z].map(f64::from));
            let [s, t] = place.map(|part| (16.0 * part).floor() as f32);
            assert_eq!(
                rig.device.read::<f32>(&output),
                [s, t, (6 * chosen + face) as f32, 0.0],
                "{}",
                rig.chip
            );
        }
    }
}

fn assemble(chip: &str, text: &str) -> Vec<u8> {
    let mut command = Command::new("llvm-mc-22");
    command
        .args(["-triple=amdgcn", "-show-encoding", "-mcpu", chip])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().expect("llvm-mc-22");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{chip}: {text}");
    let listing = String::from_utf8(output.stdout).unwrap();
    let encodings = listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    encodings
        .flat_map(|bytes| bytes.split(','))
        .map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap())
        .collect()
}

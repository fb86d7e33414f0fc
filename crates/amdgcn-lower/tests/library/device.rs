//! Built shaders and kernels on the simulated device.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use amdgcn_lower::descriptor::{self, Format};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::{Argument, Attribute, Device, Kernel};
use amdgcn_lower::shader::{self, Builder, Builtin, Interpolation, Memory, Output, Stage, Type, Value};
use amdgcn_lower::{Binary, Compiler, Error, Target};

use crate::target;

const CHIPS: [&str; 5] = ["gfx600", "gfx803", "gfx900", "gfx1030", "gfx1201"];

fn compile(b: Builder, outputs: &[Output]) -> Binary {
    Compiler::default().compile(&b.finish(outputs).unwrap()).unwrap()
}

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().diagnostics.remove(0).message
}

/// The square of `index`, by way of a table in scratch memory.
fn square_from_scratch(b: &mut Builder, index: Value) -> Value {
    let (table, zero, end) = (b.private(1024), b.u32(0), b.u32(256));
    b.for_range(zero, end, 1u32, |b, number| {
        let (offset, square) = (b.mul(number, 4u32), b.mul(number, number));
        b.write(table, offset, square);
    });
    let offset = b.mul(index, 4u32);
    b.read(Type::U32, table, offset)
}

fn every_driver() -> impl Iterator<Item = Target> {
    let triples = ["amdgcn--", "amdgcn-mesa-mesa3d", "amdgcn--amdpal"];
    let chips = ["gfx803", "gfx1030", "gfx1100"];
    chips.into_iter().flat_map(move |chip| triples.map(|triple| target(chip).with_triple(triple).unwrap()))
}

#[test]
fn a_compute_shader_gets_its_user_data_and_scratch_under_every_driver() {
    for target in every_driver() {
        let mut b = Builder::new("squares", Stage::Compute([2, 1, 1]), &target);
        let (addend, numbers) = (b.user_data(Type::U32), Memory::buffer(b.user_descriptor()));
        let id = b.builtin(Builtin::GlobalId(0));
        let offset = b.mul(id, 4u32);
        let number = b.read(Type::U32, numbers, offset);
        let square = square_from_scratch(&mut b, number);
        let sum = b.add(square, addend);
        b.write(numbers, offset, sum);
        let binary = compile(b, &[]);
        assert!(binary.functions()[0].scratch_bytes > 0);

        let mut device = Device::new(&target);
        let numbers = device.buffer(&[3u32, 255, 0]).unwrap();
        let user_data = [&[1000], &numbers.descriptor()[..]].concat();
        let counts = device.dispatch(&binary.functions()[0], &user_data, [2, 1, 1]).unwrap();
        assert_eq!((device.read::<u32>(&numbers), counts.waves), (vec![1009, 66025, 1000], 2), "{target:?}");
    }
}

#[test]
fn a_pixel_shader_writes_the_targets_that_it_names_where_it_does_not_discard() {
    for target in every_driver() {
        let mut b = Builder::new("corner", Stage::Pixel, &target);
        let [u, v] = [0, 1].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
        let flat = b.interpolate(1, 3, Interpolation::Flat);
        let index = b.convert(flat, Type::U32);
        let square = square_from_scratch(&mut b, index);
        let square = b.convert(square, Type::F32);
        let sum = b.add(u, v);
        let is_last = b.gt(sum, 1.25f32);
        b.discard_if(is_last);
        let binary = compile(b, &[Output::Color(1, [u, v, flat, square]), Output::Depth(v)]);

        let mut device = Device::new(&target);
        let [unused, colour, depth] = [Format::Rgba32Float, Format::Rgba32Float, Format::Depth32Float]
            .map(|format| device.blank_image(&descriptor::Image::new(Dim::D2, format, [2, 2, 1])).unwrap());
        let attributes = [Attribute::UV, Attribute::constant([7.0; 4])];
        device.draw(&binary.functions()[0], &[], &attributes, &[&unused, &depth, &colour]).unwrap();
        let drawn = [[0.25, 0.25, 7.0, 49.0], [0.75, 0.25, 7.0, 49.0], [0.25, 0.75, 7.0, 49.0], [0.0; 4]];
        assert_eq!(device.read_image::<[f32; 4]>(&colour, 0), drawn, "{target:?}");
        assert_eq!(device.read_image::<f32>(&depth, 0), [0.25, 0.25, 0.75, 0.0]);
        assert_eq!(device.read_image::<f32>(&unused, 0), [0.0; 16]);
    }
}

/// Stores `factor` times its id.
fn scaling_kernel(target: &Target) -> Binary {
    let mut b = Builder::new("scale", Stage::Kernel([4, 1, 1]), target);
    let factor = b.argument("factor", shader::Argument::Value(Type::U32));
    let out = Memory::global(b.argument("out", shader::Argument::Buffer));
    let id = b.builtin(Builtin::GlobalId(0));
    let (offset, product) = (b.mul(id, 4u32), b.mul(id, factor));
    b.write(out, offset, product);
    compile(b, &[])
}

#[test]
fn a_kernel_runs_from_its_object_and_reports_its_progress() {
    for target in CHIPS.map(target) {
        let kernel = Kernel::new(&scaling_kernel(&target).object(), None).unwrap();
        let (mut device, done) = (Device::new(&target), Arc::new(AtomicU64::new(0)));
        let seen = done.clone();
        device.on_progress(move |done, all| seen.store(100 * done / all, Relaxed));
        let out = device.buffer(&[9u32; 8]).unwrap();
        device.launch(&kernel, &[Argument::value(3u32), Argument::Buffer(out)], &[8], None).unwrap();
        assert_eq!(device.read::<u32>(&out), [0, 3, 6, 9, 12, 15, 18, 21]);
        assert_eq!(done.load(Relaxed), 100);
    }
}

#[test]
fn every_level_and_layer_reads_back_as_it_was_written() {
    for target in CHIPS.map(target) {
        let mut shape = descriptor::Image::new(Dim::D2Array, Format::R16Uint, [5, 3, 1]);
        (shape.layers, shape.levels) = (2, 3);
        let levels: [Vec<u16>; 2] = [(1..=30).collect(), (31..=34).collect()];
        let mut device = Device::new(&target);
        let image = device.image(&shape, &[&levels[0], &levels[1]]).unwrap();
        let read = [0, 1, 2, 3].map(|level| device.read_image::<u16>(&image, level));
        assert_eq!(read, [&levels[0][..], &levels[1], &[0, 0], &[]]);
        assert_eq!(
            message(device.write_image(&image, 1, &[0u16; 3])),
            "level 1 of the image has 8 bytes, not 6"
        );
    }
}

#[test]
fn what_does_not_fit_the_code_is_refused() {
    let target = target("gfx1100");
    let (binary, mut device) = (scaling_kernel(&target), Device::new(&target));
    let (kernel, out) = (Kernel::new(&binary.object(), None).unwrap(), device.buffer(&[0u32; 4]).unwrap());
    let mut launch =
        |arguments: &[Argument], global| message(device.launch(&kernel, arguments, &[global], None));
    assert!(launch(&[], 4).starts_with("the launch gives 0: `scale` takes 2 arguments\n  1. "));
    assert!(
        launch(&[Argument::value(3u64), Argument::Buffer(out)], 4)
            .starts_with("argument 1 cannot be 8 bytes")
    );
    assert!(launch(&[Argument::value(3u32), Argument::Buffer(out)], 8).contains("out of bounds of buffer 1"));

    let mut b = Builder::new("idle", Stage::Compute([1, 1, 1]), &target);
    b.user_data(Type::U64);
    let idle = compile(b, &[]);
    let idle = &idle.functions()[0];
    assert_eq!(message(device.dispatch(idle, &[0], [1; 3])), "the shader takes 2 dwords of user data, not 1");
    assert!(message(device.dispatch(idle, &[0, 0], [u32::MAX; 3])).contains("work-items, but the limit is"));
    assert!(message(device.draw(idle, &[0, 0], &[], &[])).starts_with("`idle` is not a pixel shader"));
    assert!(
        message(device.dispatch(&binary.functions()[0], &[], [1; 3])).contains("is not a compute shader")
    );
    let mut other = Device::new(&crate::target("gfx900"));
    assert_eq!(message(other.dispatch(idle, &[0, 0], [1; 3])), "the code is for gfx1100, not gfx900");
}

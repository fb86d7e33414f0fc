//! Interpolation, derivatives and the formats of colours.

use amdgcn_lower::Target;
use amdgcn_lower::descriptor::{Format, Image};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::{Attribute, Device};
use amdgcn_lower::shader::{Builder, Builtin, ExportFormat, Interpolation, Output, Stage, UnaryOp, Value};

use super::compile;
use crate::targets;

const SIDE: u32 = 4;

/// Draws a square whose first attribute is the place in pixels, and whose second is constant.
fn check(
    target: &Target,
    format: ExportFormat,
    code: impl FnOnce(&mut Builder) -> [Value; 4],
    model: impl Fn(f32, f32) -> [f32; 4],
) {
    let mut b = Builder::new("main", Stage::Pixel, target);
    let colour = code(&mut b);
    let side = SIDE as f32;
    let place = Attribute {
        top_left: [0.0; 4],
        top_right: [side, 0.0, 0.0, 0.0],
        bottom_left: [0.0, side, 0.0, 0.0],
    };
    let mut device = Device::new(target);
    let image = device.blank_image(&Image::new(Dim::D2, Format::Rgba32Float, [SIDE, SIDE, 1])).unwrap();
    let attributes = [place, Attribute::constant([0.25, -1.0, 0.5, 3.0])];
    device.draw(&compile(b, &[Output::ColorAs(0, format, colour)]), &[], &attributes, &[&image]).unwrap();

    let found = device.read_image::<f32>(&image, 0);
    let expected: Vec<_> =
        (0..SIDE * SIDE).flat_map(|at| model((at % SIDE) as f32 + 0.5, (at / SIDE) as f32 + 0.5)).collect();
    let agree = found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-4);
    assert!(agree, "{format:?} on {}: {found:?}, not {expected:?}", target.chip());
}

#[test]
fn attributes_are_interpolated_where_the_step_says() {
    use Interpolation::*;
    for target in targets() {
        let code = |b: &mut Builder| {
            let offset = [b.f32(0.25), b.f32(-0.375)];
            let moved =
                [(0, Linear), (1, Perspective)].map(|(axis, mode)| b.interpolate_at(0, axis, mode, offset));
            [moved[0], moved[1], b.interpolate(0, 0, PerspectiveCentroid), b.interpolate(0, 1, LinearSample)]
        };
        check(&target, ExportFormat::Abgr32, code, |x, y| [x + 0.25, y - 0.375, x, y]);
    }
}

#[test]
fn a_flat_attribute_can_be_read_by_part_of_a_quad() {
    for target in targets() {
        let code = |b: &mut Builder| {
            let x = b.builtin(Builtin::Position(0));
            let is_right = b.gt(x, 1.0);
            b.if_else(
                is_right,
                |b| [0, 1, 2, 3].map(|channel| b.interpolate(1, channel, Interpolation::Flat)),
                |_| [x; 4],
            )
        };
        check(
            &target,
            ExportFormat::Abgr32,
            code,
            |x, _| if x > 1.0 { [0.25, -1.0, 0.5, 3.0] } else { [x; 4] },
        );
    }
}

#[test]
fn a_coarse_derivative_is_that_of_the_quads_first_pixel() {
    use UnaryOp::*;
    for target in targets() {
        let code = |b: &mut Builder| {
            let [x, y] = [0, 1].map(|axis| b.builtin(Builtin::Position(axis)));
            let product = b.mul(x, y);
            [DerivativeX, DerivativeY, CoarseDerivativeX, CoarseDerivativeY].map(|op| b.unary(op, product))
        };
        let first = |place: f32| (place / 2.0).floor() * 2.0 + 0.5;
        check(&target, ExportFormat::Abgr32, code, |x, y| [y, x, first(y), first(x)]);
    }
}

#[test]
fn a_packed_colour_arrives_as_its_format_says() {
    let cases = [
        (ExportFormat::Fp16, [0.25, -1.0, 0.5, 3.0]),
        (ExportFormat::Unorm16, [0.25, 0.0, 0.5, 1.0]),
        (ExportFormat::Snorm16, [0.25, -1.0, 0.5, 1.0]),
    ];
    for target in targets() {
        for (format, expected) in cases {
            check(
                &target,
                format,
                |b| [0, 1, 2, 3].map(|channel| b.interpolate(1, channel, Interpolation::Flat)),
                |_, _| expected,
            );
        }
    }
}

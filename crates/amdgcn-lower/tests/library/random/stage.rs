//! The inputs and outputs of the stages.

use amdgcn_lower::shader::Type::*;
use amdgcn_lower::shader::{Argument, Builder, Builtin, ExportFormat, Interpolation, Output, Stage, Value};

use super::host::{Host, NUMBERS};

pub fn input(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    use Interpolation::*;
    let (attribute, channel) = (host.number(16), host.number(4));
    let steps =
        ["builtin", "builtin", "user_data", "interpolate", "interpolate", "interpolate_at", "discard"];
    let count = if host.has_pixels() { steps.len() } else { 3 };
    vec![match host.pick(&steps[..count]) {
        "builtin" => b.builtin(builtin(host)),
        "user_data" if matches!(host.stage, Stage::Kernel(_)) || host.errs() => {
            let value = Argument::Value(host.ty(&NUMBERS));
            b.argument(
                "argument",
                host.pick(&[value, value, Argument::Buffer, Argument::Image, Argument::Sampler]),
            )
        }
        "user_data" => b.user_data(host.ty(&[U32, F32, I64, F64])),
        "interpolate" => {
            let mode = host.pick(&[
                Flat,
                Perspective,
                PerspectiveCentroid,
                PerspectiveSample,
                Linear,
                LinearCentroid,
                LinearSample,
            ]);
            b.interpolate(
                if mode == Flat && !host.errs() { attribute | 16 } else { attribute },
                channel,
                mode,
            )
        }
        "interpolate_at" => {
            let (mode, offset) =
                (if host.errs() { Flat } else { host.pick(&[Perspective, Linear]) }, host.several(b, F32));
            b.interpolate_at(attribute, channel, mode, offset)
        }
        _ => {
            let place = b.rem(host.lane, 3);
            let dies = b.eq(place, 1);
            if host.pick(&[true, false]) {
                b.discard_if(dies)
            } else {
                b.if_then(dies, Builder::discard)
            }
            return Vec::new();
        }
    }]
}

fn builtin(host: &mut Host) -> Builtin {
    use Builtin::*;
    let axis = host.number(3);
    let stage = if host.errs() {
        host.draw(&[Stage::Pixel, Stage::Vertex, Stage::Kernel([1; 3])])
    } else {
        host.stage
    };
    let of_workgroup = [
        WorkgroupId(axis),
        LocalId(axis),
        GlobalId(axis),
        LocalIndex,
        SubgroupId,
        SubgroupCount,
        WorkgroupCount(axis),
    ];
    match stage {
        Stage::Pixel => host.pick(&[
            Position(axis),
            Position(3),
            FrontFacing,
            SampleIndex,
            SamplePosition(axis / 2),
            SampleMask,
            Layer,
            IsHelper,
        ]),
        Stage::Vertex => host.pick(&[VertexIndex, InstanceIndex, SubgroupSize]),
        Stage::Kernel(_) => host.pick(&of_workgroup),
        _ => host.pick(&of_workgroup[..6]),
    }
}

pub fn outputs(host: &mut Host, b: &mut Builder) -> Vec<Output> {
    host.log.push('\n');
    let mut outputs = Vec::new();
    if host.stage == Stage::Vertex || host.errs() {
        outputs.push(Output::Position(host.several(b, F32)));
        let ([float, integer], [first, second]) =
            ([F32, U32].map(|ty| host.value(b, ty)), [(); 2].map(|()| host.number(4)));
        let parameters =
            [first, second.wrapping_add(28)].map(|number| Output::Parameter(number, host.several(b, F32)));
        let others = [
            Output::PointSize(float),
            Output::Layer(integer),
            Output::Viewport(integer),
            Output::ClipDistance(first, float),
            Output::CullDistance(second.wrapping_add(4), float),
        ];
        outputs.extend(parameters.into_iter().chain(others).filter(|_| host.pick(&[true, false])));
    }
    if host.has_pixels() {
        let [float, integer] = [F32, U32].map(|ty| host.value(b, ty));
        let others = [Output::Depth(float), Output::Stencil(integer), Output::SampleMask(integer)];
        outputs.extend(others.into_iter().filter(|_| host.pick(&[true, false, false])));
        outputs.extend(colors(host, b));
    }
    outputs
}

fn colors(host: &mut Host, b: &mut Builder) -> Vec<Output> {
    use ExportFormat::*;
    let formats = [
        (R32, U32),
        (Gr32, F32),
        (Ar32, I32),
        (Abgr32, F32),
        (Fp16, F32),
        (Fp16, F16),
        (Unorm16, F32),
        (Snorm16, F32),
        (Uint16, U32),
        (Sint16, I32),
        (Zero, F32),
    ];
    let (format, ty) = host.pick(&formats);
    let ([first, second], target) = ([(); 2].map(|()| host.several(b, ty)), host.number(7));
    match host.pick(&["none", "one", "two", "dual"]) {
        "none" => Vec::new(),
        "one" => vec![Output::ColorAs(target, format, first)],
        "two" => vec![Output::Color(7, host.several(b, F32)), Output::ColorAs(target, format, first)],
        _ => vec![Output::DualSource(format, [first, second])],
    }
}

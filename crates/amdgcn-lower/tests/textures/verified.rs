//! Random operations, right and wrong: none panics, and the code of each that is accepted passes `verify`.

use amdgcn_lower::image::{Dim, ImageOp, Ray};
use amdgcn_lower::shader::{Builder, Interpolation, Output, Stage, Type, Value};
use amdgcn_lower::texture::{Atomic, Channel, Shape, Texture, TextureOp};
use amdgcn_lower::{Compiler, Target};
use proptest::prelude::*;
use proptest::sample::select;

use crate::rig::CHIPS;

const SHAPES: [Shape; 10] = {
    use Shape::*;
    [D1, D2, D3, Cube, D1Array, D2Array, CubeArray, D2Multisampled, D2MultisampledArray, Buffer]
};
const CHANNELS: [Channel; 4] = [Channel::Float, Channel::Sint, Channel::Uint, Channel::Depth];
const ATOMICS: [Atomic; 5] =
    [Atomic::Swap, Atomic::CompareSwap, Atomic::SignedMin, Atomic::FloatAdd, Atomic::FloatMax];

#[derive(Clone, Debug)]
struct Recipe {
    shape: Shape,
    channel: Channel,
    kind: u8,
    atomic: Atomic,
    is_wide: bool,
    options: Vec<u8>,
}

impl Recipe {
    fn operation(&self, b: &mut Builder) -> TextureOp<Value> {
        let table = b.user_data(Type::U64);
        let [descriptor, fmask] = [0, 32].map(|offset| b.load_descriptor(table, offset));
        let sampler = b.load_descriptor(table, 64);
        let floats: [_; 8] =
            std::array::from_fn(|at| b.interpolate(at as u8 / 4, at as u8 % 4, Interpolation::Perspective));
        let ints = floats.map(|float| b.convert(float, Type::U32));

        let (texture, count) =
            (Texture::new(self.shape, self.channel, descriptor).fmask(fmask), self.shape.coordinates());
        let address = if self.kind < 4 { floats } else { ints };
        let data = if self.channel.is_integer() { ints } else { floats };
        let numbers = data.map(|number| if self.is_wide { b.convert(number, Type::U64) } else { number });
        let at = &address[..count];
        let mut op = match self.kind {
            0 | 1 => texture.sample(sampler, at),
            2 => texture.gather(sampler, at, 1),
            3 => return texture.query_lod(sampler, at),
            4 => texture.load(at),
            5 => texture.storage().coherent().load(at),
            6 => texture.store(at, &data[4..]),
            7 => texture.atomic(
                self.atomic,
                at,
                &numbers[..1 + usize::from(self.atomic == Atomic::CompareSwap)],
            ),
            8 => return texture.size().level(ints[0]),
            9 => return texture.layer_count(),
            _ => return texture.level_count(),
        };
        op = if self.shape.is_array() { op.layer(address[3]) } else { op };
        op = if self.shape.is_multisampled() { op.sample_index(ints[4]) } else { op };
        self.options.iter().fold(op, |op, option| match option {
            0 => op.level(address[4]),
            1 => op.bias(floats[4]),
            2 => op.gradients(&floats[4..][..count], &floats[5..][..count]),
            3 => op.min_lod(floats[6]),
            4 => op.compare(floats[7]),
            5 => op.offset(&ints[5..][..count]),
            6 => op.offsets([0, 2, 4, 6].map(|at| [ints[at], ints[at + 1]])),
            _ => op.residency(),
        })
    }
}

fn recipes() -> impl Strategy<Value = Recipe> {
    let options = prop::collection::vec(0..8u8, 0..3);
    (select(&SHAPES), select(&CHANNELS), 0..11u8, select(&ATOMICS), any::<bool>(), options).prop_map(
        |(shape, channel, kind, atomic, is_wide, options)| Recipe {
            shape,
            channel,
            kind,
            atomic,
            is_wide,
            options,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, max_global_rejects: u32::MAX, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_operation_is_refused_or_right(chip in select(&CHIPS), recipe in recipes()) {
        let mut b = Builder::new("random", Stage::Pixel, &Target::new(chip).unwrap());
        let op = recipe.operation(&mut b);
        let results = b.texture(&op);
        let colour = |index| results.get(index).copied().unwrap_or_else(|| b.f32(0.0));
        let lanes: Vec<_> = (0..8).map(colour).collect();
        let outputs = [0, 1].map(|target| Output::Color(target, [0, 1, 2, 3].map(|at| b.convert(lanes[4 * usize::from(target) + at], Type::F32))));
        let shader = b.finish(&outputs);
        prop_assume!(shader.is_ok());
        let shader = shader.unwrap();
        let binary = Compiler::default().compile(&shader)?;
        shader.verify(&binary).map_err(|cause| TestCaseError::fail(format!("{cause}\n{}", binary.assembly())))?;
    }
}

#[test]
fn the_builder_runs_ray_queries_and_loads_of_four_samples() {
    for chip in ["gfx1030", "gfx1100", "gfx1201"] {
        let mut b = Builder::new("rays", Stage::Pixel, &Target::new(chip).unwrap());
        let (bvh, image) = (b.user_descriptor(), b.user_descriptor());
        let [x, y, z, extent] =
            [0, 1, 2, 3].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
        let (node, ray) = (b.convert(x, Type::U32), Ray { origin: [x, y, z], direction: [y, z, x], extent });
        let query = match chip {
            "gfx1030" => ImageOp::intersect_ray(node, ray, [z, x, y]),
            "gfx1100" => ImageOp::intersect_ray64([node, bvh[0]], ray, [z, x, y]),
            _ => ImageOp::intersect_ray_dual([node, bvh[0]], [bvh[1], node], ray, bvh[2]),
        };
        let hit = b.ray_query(&query, bvh);
        let load = match (chip, [hit[0], hit[1], b.u32(0)]) {
            ("gfx1030", at) => ImageOp::msaa_load_x(Dim::D2Msaa, &at),
            (_, at) => ImageOp::msaa_load(Dim::D2Msaa, &at, 2),
        };
        let samples = b.image(&load, image, None, Type::F32);
        let shader =
            b.finish(&[Output::Color(0, [samples[0], samples[3], hit[2], hit[hit.len() - 1]])]).unwrap();
        shader.verify(&Compiler::default().compile(&shader).unwrap()).unwrap();
    }
}

#[test]
fn a_bindless_gather_changes_its_sampler_inside_the_loop() {
    for chip in CHIPS {
        let mut b = Builder::new("gather", Stage::Pixel, &Target::new(chip).unwrap());
        let table = b.user_data(Type::U64);
        let [u, v, material] = [0, 1, 2].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
        let material = b.convert(material, Type::U32);
        let offset = b.mul(material, 64);
        let [image @ .., s0, s1, s2, s3] = b.load_descriptor::<12>(table, offset);
        let texture = Texture::new(Shape::D2, Channel::Float, image);
        let texels = b.texture(&texture.gather([s0, s1, s2, s3], &[u, v], 0));
        let shader = b.finish(&[Output::Color(0, texels.try_into().unwrap())]).unwrap();
        let binary = Compiler::default().compile(&shader).unwrap();
        shader.verify(&binary).unwrap();
        assert_eq!(binary.assembly().matches("v_readfirstlane").count(), 2, "{}", binary.assembly());
    }
}

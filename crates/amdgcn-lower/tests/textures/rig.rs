//! Runs one texture operation on an image whose texels hold their own places.

use amdgcn_isa::Chip;
use amdgcn_isa::descriptor::ImageField;
use amdgcn_lower::descriptor::{Filter, Format, Image, Sampler, View};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::{self, Device};
use amdgcn_lower::shader::{Builder, Builtin, Memory, Stage, Type, Value};
use amdgcn_lower::texture::{Channel, Shape, Texture, TextureOp};
use amdgcn_lower::{Compiler, Target};

/// One of each generation, and one for each fix-up that only some chips of a generation need.
pub const CHIPS: [&str; 9] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1032", "gfx1100", "gfx1201"];

/// An image, a sampler and an FMASK on a device.
pub struct Rig {
    pub chip: &'static str,
    pub target: Target,
    pub device: Device,
    pub image: run::Image,
    pub shape: Shape,
    pub channel: Channel,
    pub descriptor: [u32; 8],
    pub sampler: [u32; 4],
    pub fmask: [u32; 8],
}

/// What a lane has to make its operation of.
pub struct Lane<const N: usize> {
    pub texture: Texture<Value>,
    pub sampler: [Value; 4],
    pub fmask: [Value; 8],
    /// The lane's row of inputs, and the same as integers.
    pub floats: [Value; N],
    pub ints: [Value; N],
}

/// The image of a shape, with `Rgba32Float` texels. Cubes count their layers in faces.
pub fn image(shape: Shape, size: [u32; 3], layers: u32, levels: u32) -> Image {
    let dim = match shape {
        Shape::D1 => Dim::D1,
        Shape::D3 => Dim::D3,
        Shape::Cube | Shape::CubeArray => Dim::Cube,
        Shape::D1Array => Dim::D1Array,
        Shape::D2Array => Dim::D2Array,
        Shape::D2Multisampled => Dim::D2Msaa,
        Shape::D2MultisampledArray => Dim::D2ArrayMsaa,
        _ => Dim::D2,
    };
    let mut image = Image::new(dim, Format::Rgba32Float, size);
    (image.layers, image.levels, image.samples) =
        (layers, levels, if shape.is_multisampled() { 4 } else { 1 });
    image
}

pub fn linear() -> Sampler {
    let mut sampler = Sampler::default();
    (sampler.mag, sampler.min, sampler.mip) = (Filter::Linear, Filter::Linear, Some(Filter::Linear));
    sampler
}

/// A sampler for nearest filtering, as Mesa's drivers make it.
pub fn truncating() -> Sampler {
    let mut sampler = Sampler::default();
    (sampler.mip, sampler.truncate) = (Some(Filter::Nearest), true);
    sampler
}

pub fn view(change: impl FnOnce(&mut View)) -> View {
    let mut view = View::default();
    change(&mut view);
    view
}

/// Each texel is its x, its y, its slice and its level, as far as it has channels. The slices are the layers or z,
/// and the samples within each. A signed format has the negatives.
fn labels(image: &Image, level: u32) -> Vec<u8> {
    let [width, height, depth] = image.size.map(|side| (side >> level).max(1));
    let slices = 0..depth * image.layers * image.samples;
    let texels =
        slices.flat_map(|slice| (0..width * height).map(move |at| [at % width, at / width, slice, level]));
    let encode = |label: u32| match image.format {
        Format::Rgba8Uint => vec![label as u8],
        Format::Rgba8Sint => vec![label.wrapping_neg() as u8],
        Format::Rgba32Float | Format::R32Float | Format::Depth32Float => (label as f32).to_le_bytes().into(),
        _ => label.to_le_bytes().into(),
    };
    texels
        .flat_map(|texel| texel.into_iter().take(image.format.channel_bits().len()))
        .flat_map(encode)
        .collect()
}

impl Rig {
    /// One for each of [`CHIPS`].
    pub fn all(shape: Shape, image: Image) -> impl Iterator<Item = Self> {
        let levels: Vec<_> = (0..image.levels).map(|level| labels(&image, level)).collect();
        let channel = match image.format {
            Format::Rgba32Float | Format::R32Float => Channel::Float,
            Format::Depth32Float => Channel::Depth,
            Format::Rgba8Sint => Channel::Sint,
            _ => Channel::Uint,
        };
        CHIPS.into_iter().map(move |chip| {
            let target = Target::new(chip).unwrap();
            let mut device = Device::new(&target);
            let image = device.image(&image, &levels.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap();
            let (descriptor, sampler) = (image.descriptor(), truncating().descriptor(&target).unwrap().0);
            Self { chip, target, device, image, shape, channel, descriptor, sampler, fmask: [0; 8] }
        })
    }

    pub fn generation(&self) -> u8 {
        Chip::from_name(self.chip).unwrap().generation().number()
    }

    pub fn bind(&mut self, view: &View) {
        self.descriptor = self.image.view(view).unwrap().0;
    }

    pub fn sample_with(&mut self, sampler: Sampler) {
        self.sampler = sampler.descriptor(&self.target).unwrap().0;
    }

    /// Sets a field of the descriptor that no view sets, if the chip has it.
    pub fn patch(&mut self, field: ImageField, value: u64) {
        let field = field.on(Chip::from_name(self.chip).unwrap());
        field.into_iter().for_each(|field| field.set(&mut self.descriptor, value));
    }

    /// Runs the operation in a lane for each row, and gives each lane's results as numbers.
    pub fn run<const N: usize>(
        &mut self,
        rows: &[[f32; N]],
        op: impl Fn(Lane<N>) -> TextureOp<Value>,
    ) -> Vec<Vec<f32>> {
        let mut b = Builder::new("test", Stage::Compute([rows.len() as u32, 1, 1]), &self.target);
        let (table, lane) = (b.user_data(Type::U64), b.builtin(Builtin::LocalId(0)));
        let [inputs, outputs] = [(); 2].map(|()| Memory::buffer(b.user_descriptor()));
        let texture = Texture::new(self.shape, self.channel, b.load_descriptor(table, 0));
        let (fmask, sampler) = (b.load_descriptor(table, 32), b.load_descriptor(table, 64));
        let floats = std::array::from_fn(|index| {
            let offset = b.mul_add(lane, 4 * N, 4 * index);
            b.read(Type::F32, inputs, offset)
        });
        let ints = floats.map(|float| b.convert(float, Type::I32));
        let results = b.texture(&op(Lane { texture, sampler, fmask, floats, ints }));
        for (index, &result) in results.iter().enumerate() {
            let (offset, number) =
                (b.mul_add(lane, 4 * results.len(), 4 * index), b.convert(result, Type::F32));
            b.write(outputs, offset, number);
        }
        let binary = Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap();

        let table = self.device.buffer(&[&self.descriptor[..], &self.fmask, &self.sampler].concat()).unwrap();
        let inputs = self.device.buffer(&[rows.as_flattened(), &[0.0]].concat()).unwrap();
        let outputs = self.device.buffer(&vec![f32::NAN; rows.len() * results.len() + 1]).unwrap();
        let user_data = [&dwords(table.address())[..], &inputs.descriptor(), &outputs.descriptor()].concat();
        let run = self.device.dispatch(&binary.functions()[0], &user_data, [1; 3]);
        run.unwrap_or_else(|cause| panic!("{}: {cause}", self.chip));
        let numbers: Vec<f32> = self.device.read(&outputs);
        (0..rows.len()).map(|row| numbers[row * results.len()..][..results.len()].to_vec()).collect()
    }

    /// Checks each lane's results, within the precision of the filter.
    #[track_caller]
    pub fn check<const N: usize, const R: usize>(
        &mut self,
        cases: &[([f32; N], [f32; R])],
        op: impl Fn(Lane<N>) -> TextureOp<Value>,
    ) {
        let rows: Vec<_> = cases.iter().map(|(row, _)| *row).collect();
        for ((row, expected), found) in cases.iter().zip(self.run(&rows, op)) {
            let is_near = found.len() == R && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.02);
            assert!(is_near, "{} {:?} {row:?}: {found:?}, not {expected:?}", self.chip, self.shape);
        }
    }
}

pub fn dwords(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}

/// The face that a direction points at and the place on it, from 0 to 1, by the table in Vulkan's specification.
pub fn on_cube([x, y, z]: [f64; 3]) -> (u32, [f64; 2]) {
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let (face, (major, s, t)) = (0..).zip(faces).max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
    (face, [s, t].map(|part| 0.5 * part / major + 0.5))
}

/// One that is well off the centre of each face.
pub const DIRECTIONS: [[f32; 3]; 6] = [
    [2.0, 0.7, -1.3],
    [-1.0, 0.6, 0.3],
    [0.9, 3.0, -2.1],
    [-0.4, -0.7, 0.2],
    [1.1, -0.8, 1.5],
    [0.3, 0.35, -0.5],
];

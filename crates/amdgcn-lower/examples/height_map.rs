//! A vertex shader for a terrain: a grid of vertices, each lifted by a sample of a height map.

use amdgcn_lower::shader::{Builder, Builtin, Memory, Output, Shader, Stage, Type};
use amdgcn_lower::texture::{Channel, Shape, Texture};
use amdgcn_lower::{Compiler, Error, Target};

/// The vertices along each side.
const GRID: u32 = 65;

/// The user data is the map's descriptor, its sampler's, and the address of a 4 x 4 matrix by columns.
pub fn build(target: &Target) -> Result<Shader, Error> {
    let mut b = Builder::new("terrain", Stage::Vertex, target);
    let map = Texture::new(Shape::D2, Channel::Float, b.user_descriptor());
    let sampler = b.user_descriptor();
    let matrix = Memory::constant(b.user_data(Type::U64));

    let vertex = b.builtin(Builtin::VertexIndex);
    let [u, v] = [b.rem(vertex, GRID), b.div(vertex, GRID)].map(|index| {
        let index = b.convert(index, Type::F32);
        b.mul(index, 1.0 / f64::from(GRID - 1))
    });
    let height = b.texture(&map.sample(sampler, &[u, v]).level_zero())[0];

    let point = [u, height, v, b.f32(1.0)];
    let position = [0, 1, 2, 3].map(|row| {
        (0..).zip(point).fold(b.f32(0.0), |sum, (column, axis)| {
            let factor = b.read(Type::F32, matrix, 16 * column + 4 * row);
            b.mul_add(axis, factor, sum)
        })
    });
    b.finish(&[Output::Position(position), Output::Parameter(0, point)])
}

fn main() -> Result<(), Error> {
    print!("{}", Compiler::default().compile(&build(&Target::new("gfx1100")?)?)?.assembly());
    Ok(())
}

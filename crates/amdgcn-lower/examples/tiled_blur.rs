//! A 3 x 3 box blur. Each workgroup loads its tile once, with a border, and shares it in LDS.

use amdgcn_lower::shader::{Builder, Builtin, Shader, Stage, Type};
use amdgcn_lower::texture::{Channel, Shape, Texture};
use amdgcn_lower::{Compiler, Error, Target};

const SIDE: u32 = 16;
const TILE: u32 = SIDE + 2;

/// The user data is the address of two descriptors: the image to read, and the one to write.
pub fn build(target: &Target) -> Result<Shader, Error> {
    let mut b = Builder::new("blur", Stage::Compute([SIDE, SIDE, 1]), target);
    let table = b.user_data(Type::U64);
    let [source, blurred] =
        [0, 32].map(|at| Texture::new(Shape::D2, Channel::Float, b.load_descriptor(table, at)));
    let (tile, size) = (b.lds(16 * TILE * TILE), b.texture(&source.size()));
    let [group, local, global] = [Builtin::WorkgroupId, Builtin::LocalId, Builtin::GlobalId]
        .map(|id| [0, 1].map(|axis| b.builtin(id(axis))));

    let first = b.builtin(Builtin::LocalIndex);
    b.for_range(first, TILE * TILE, SIDE * SIDE, |b, index| {
        let within = [b.rem(index, TILE), b.div(index, TILE)];
        let at = [0, 1].map(|axis| {
            let from_border = b.mul_add(group[axis], SIDE, within[axis]);
            let inside = b.clamp(from_border, 1, size[axis]);
            b.sub(inside, 1)
        });
        for (channel, value) in (0..).zip(b.texture(&source.load(&at))) {
            let offset = b.mul_add(index, 16, 4 * channel);
            b.write(tile, offset, value);
        }
    });
    b.barrier();

    let corner = b.mul_add(local[1], TILE, local[0]);
    let mean = [0, 1, 2, 3].map(|channel| {
        (0..9).fold(b.f32(0.0), |sum, tap| {
            let offset = b.mul_add(corner, 16, 16 * (tap / 3 * TILE + tap % 3) + 4 * channel);
            let value = b.read(Type::F32, tile, offset);
            b.mul_add(value, 1.0 / 9.0, sum)
        })
    });
    b.texture(&blurred.store(&global, &mean));
    b.finish(&[])
}

fn main() -> Result<(), Error> {
    print!("{}", Compiler::default().compile(&build(&Target::new("gfx1100")?)?)?.assembly());
    Ok(())
}

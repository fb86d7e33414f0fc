//! Two mip levels in one pass. Each lane loads one texel, and clusters of 4 and of 16 lanes average theirs.

use amdgcn_lower::shader::{BinaryOp, Builder, Builtin, Shader, Stage, Type};
use amdgcn_lower::texture::{Channel, Shape, Texture};
use amdgcn_lower::{Compiler, Error, Target};

/// A workgroup covers 8 x 8 texels. The user data is the address of three descriptors: the image to read, and those
/// of a half and a quarter of its size.
pub fn build(target: &Target) -> Result<Shader, Error> {
    let mut b = Builder::new("downsample", Stage::Compute([64, 1, 1]), target);
    let table = b.user_data(Type::U64);
    let levels = [0, 32, 64].map(|at| Texture::new(Shape::D2, Channel::Float, b.load_descriptor(table, at)));

    // In Morton order, where the bits of x and y alternate, each cluster is a square.
    let index = b.builtin(Builtin::LocalIndex);
    let at = [0, 1].map(|axis| {
        [4, 2, 0].into_iter().fold(b.builtin(Builtin::WorkgroupId(axis)), |high, bit| {
            let low = b.extract_bits(index, bit + axis, 1);
            b.mul_add(high, 2, low)
        })
    });
    let texel = b.texture(&levels[0].load(&at));

    for (level, lanes) in [(1, 4), (2, 16)] {
        let mean = [0, 1, 2, 3].map(|channel| {
            let sum = b.reduce_clusters(BinaryOp::Add, texel[channel], lanes);
            b.div(sum, lanes)
        });
        let place = b.rem(index, lanes);
        let is_first = b.eq(place, 0);
        b.if_then(is_first, |b| {
            let at = at.map(|axis| b.shr(axis, level));
            b.texture(&levels[level].store(&at, &mean));
        });
    }
    b.finish(&[])
}

fn main() -> Result<(), Error> {
    print!("{}", Compiler::default().compile(&build(&Target::new("gfx1100")?)?)?.assembly());
    Ok(())
}

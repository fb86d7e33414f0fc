//! Runs machine code on given registers, with no IR beside it.

use amdgcn_isa::{Reg, Target};

use super::image;
use crate::wave::{Launch, Wave};
use crate::world::{TextureModel, Word, World};

const STEP_BUDGET: u64 = 1 << 22;

/// The arguments of a wave.
#[derive(Clone, Debug)]
pub struct Registers {
    /// From `s0` on.
    pub sgprs: Vec<u32>,
    /// From `v0` on, each with a value for every lane.
    pub vgprs: Vec<Vec<u32>>,
}

/// Runs a compute shader of `elf` in a full wave, and gives the lanes of the first `results` VGPRs that it leaves.
/// A lane is `None` if any of its bits is undefined.
pub fn execute(
    target: Target,
    elf: &[u8],
    name: &str,
    arguments: &Registers,
    results: u16,
) -> Result<Vec<Vec<Option<u32>>>, String> {
    let object = image::load(elf, name, target).map_err(|error| error.to_string())?;
    let rsrc1 = object.config.rsrc1.ok_or("the object has no settings for the function")?;
    let lanes = target.wave_size().lanes();
    let launch = Launch::of_rsrc1(target, rsrc1, object.address, STEP_BUDGET);
    let (mut wave, mut world) = (Wave::new(target, &launch), World::new(0, TextureModel::default()));
    image::preload(&object, &mut world.memory);
    // The wave's offset into scratch memory follows the arguments.
    for (index, &bits) in (0..).zip(arguments.sgprs.iter().chain(&[0])) {
        wave.write(Reg::sgpr(index), 0, Word::exact(bits));
    }
    for (index, values) in (0..).zip(&arguments.vgprs) {
        values
            .iter()
            .enumerate()
            .for_each(|(lane, &bits)| wave.write(Reg::vgpr(index), lane, Word::exact(bits)));
    }
    wave.run(&object.program, &mut world).map_err(|stop| stop.to_string())?;
    let defined = |word: Word| (word.unknown == 0).then_some(word.bits);
    let vgpr = |index| (0..lanes as usize).map(|lane| defined(wave.read(Reg::vgpr(index), lane))).collect();
    Ok((0..results).map(vgpr).collect())
}

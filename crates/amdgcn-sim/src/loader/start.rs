//! The registers that the hardware sets up by a `PGM_RSRC2` when it starts a wave.

use amdgcn_isa::{Features, Generation, Reg, Target};

use crate::grid::Position;
use crate::math::{MAX_LANES, lanes};
use crate::wave::Wave;
use crate::world::Word;

/// The wave's offset into scratch memory.
const WAVE_OFFSET: u32 = 0x4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rsrc2(pub u32);

impl Rsrc2 {
    fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }

    pub fn enables_scratch(self) -> bool {
        self.has(0)
    }

    /// Of a compute shader or a kernel.
    pub fn user_sgprs(self) -> usize {
        self.0 as usize >> 1 & 0x1f
    }

    /// From GFX9 on the count has a sixth bit.
    pub fn user_sgprs_of_graphics(self, generation: Generation) -> usize {
        let has_32 = match generation {
            Generation::Gfx6 | Generation::Gfx7 | Generation::Gfx8 => false,
            Generation::Gfx9 => self.has(28),
            _ => self.has(27),
        };
        self.user_sgprs() + 32 * usize::from(has_32)
    }

    /// Of a compute shader.
    pub fn lds_bytes(self, generation: Generation) -> u32 {
        (self.0 >> 15 & 0x1ff) * if generation == Generation::Gfx6 { 256 } else { 512 }
    }

    /// Defines the registers that are asked for, and no others.
    pub fn start_compute(self, wave: &mut Wave, user_data: &[Word], position: &Position) {
        let target = wave.target();
        let mut sgprs = user_data.to_vec();
        sgprs.resize(self.user_sgprs(), Word::UNKNOWN);
        let [x, y, z] = [0, 1, 2].map(|axis| self.has(7 + axis).then_some(position.group_id[axis]));
        if target.generation() >= Generation::Gfx12 {
            x.into_iter().for_each(|x| wave.write(Reg::ttmp(9), 0, x.into()));
            let both = y.or(z).map(|_| y.unwrap_or(0) | z.unwrap_or(0) << 16);
            both.into_iter().for_each(|both| wave.write(Reg::ttmp(7), 0, both.into()));
            set_wave_id(wave, position.first_item / target.wave_size().lanes());
        } else {
            sgprs.extend([x, y, z].into_iter().flatten().map(Word::exact));
        }
        sgprs.extend(self.has(10).then(|| Word::exact(group_info(target, position))));
        self.set_sgprs(wave, sgprs);

        let (axes, mut ids) = ((1 + (self.0 >> 11 & 3) as usize).min(3), [[0; MAX_LANES]; 3]);
        let is_packed = target.generation() >= Generation::Gfx11 || target.has_feature(Features::GFX90A);
        for lane in lanes(wave.exec()) {
            for (axis, id) in position.item_id(lane).into_iter().enumerate().take(axes) {
                let (register, shift) = if is_packed { (0, 10 * axis) } else { (axis, 0) };
                ids[register][lane] |= id << shift;
            }
        }
        for (index, row) in (0..).zip(&ids[..if is_packed { 1 } else { axes }]) {
            wave.write_row(Reg::vgpr(index), wave.exec(), row);
        }
    }

    /// Defines the first SGPRs. Before GFX11 the wave's offset into scratch memory follows them.
    pub fn set_sgprs(self, wave: &mut Wave, sgprs: impl IntoIterator<Item = Word>) {
        let has_offset = self.enables_scratch() && wave.target().generation() < Generation::Gfx11;
        let all = sgprs.into_iter().chain(has_offset.then_some(Word::exact(WAVE_OFFSET)));
        (0..).zip(all).for_each(|(index, word)| wave.write(Reg::sgpr(index), 0, word));
    }
}

/// On GFX12, kernels and shaders alike find the wave's number in five bits of a register.
pub fn set_wave_id(wave: &mut Wave, id: u32) {
    wave.write(Reg::ttmp(8), 0, Word { unknown: !(31 << 25), ..Word::exact(id << 25) });
}

/// The SGPR of `TG_SIZE_EN`: the number of waves, and this one's index in the two places where Mesa reads it.
fn group_info(target: Target, position: &Position) -> u32 {
    let lane_count = target.wave_size().lanes();
    let index = position.first_item / lane_count;
    let has_wave_id = target.generation() >= Generation::Gfx10 && !target.has_feature(Features::GFX10_1_BUGS);
    let wave_id = if has_wave_id { index << 20 } else { 0 };
    position.items().div_ceil(lane_count) | index << 6 | wave_id | u32::from(index == 0) << 31
}

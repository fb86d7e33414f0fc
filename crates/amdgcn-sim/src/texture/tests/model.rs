//! Sampling in exact arithmetic, as the graphics APIs define it.

use super::bench::{Bench, RGBA32_FLOAT};
use crate::math::{mix_all, unit_float};
use crate::world::Dim;

/// An image of noise from 0 to 1.
#[derive(Clone, Debug)]
pub struct Picture {
    pub dim: Dim,
    /// The last is the depth or the layers.
    pub size: [u32; 3],
    pub levels: u32,
}

impl Picture {
    pub fn extent(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|size| (size >> level).max(1));
        [width, height, if self.dim == Dim::D3 { depth } else { self.size[2] }]
    }

    pub fn texel(&self, [x, y, z]: [u32; 3], level: u32) -> [f32; 4] {
        [0, 1, 2, 3].map(|channel| unit_float(mix_all(channel, &[x, y, z, level])))
    }

    pub fn positions(&self) -> impl Iterator<Item = ([u32; 3], u32)> {
        (0..self.levels).flat_map(|level| {
            let [width, height, depth] = self.extent(level);
            (0..width * height * depth)
                .map(move |at| ([at % width, at / width % height, at / width / height], level))
        })
    }

    pub fn upload(&self, chip: &str) -> Bench {
        let bench = Bench::new(chip, self.dim, RGBA32_FLOAT, self.size, self.levels);
        for (position, level) in self.positions() {
            bench.store(position, level, self.texel(position, level).map(f32::to_bits));
        }
        bench
    }

    /// The texel at an index that may lie outside, under the address mode with the hardware's number.
    pub fn wrapped(&self, index: [i32; 3], level: u32, mode: u32) -> [f32; 4] {
        let mut position = index.map(|index| index as u32);
        for axis in 0..self.dim.derivatives() {
            let (index, size) = (index[axis], self.extent(level)[axis] as i32);
            let once = if index < 0 { -index - 1 } else { index };
            let wrapped = match mode {
                0 => (index % size + size) % size,
                1 if once / size % 2 == 0 => once % size,
                1 => size - 1 - once % size,
                2 => index.clamp(0, size - 1),
                3 => once.min(size - 1),
                6 => index,
                _ => once,
            };
            if !(0..size).contains(&wrapped) {
                return [0.0; 4];
            }
            position[axis] = wrapped as u32;
        }
        self.texel(position, level)
    }

    /// The sum of all texels around a point, each weighted by a tent.
    pub fn linear(&self, point: [f32; 3], offset: [i32; 3], level: u32, mode: u32) -> [f64; 4] {
        let mut sum = [0.0; 4];
        for corner in 0..1 << self.dim.derivatives() {
            let (mut index, mut weight) = ([0, 0, point[2] as i32], 1.0);
            for axis in 0..self.dim.derivatives() {
                let place = f64::from(point[axis]) * f64::from(self.extent(level)[axis]) - 0.5;
                let texel = place.floor() + f64::from(corner >> axis & 1);
                weight *= 1.0 - (place - texel).abs();
                index[axis] = texel as i32 + offset[axis];
            }
            let texel = self.wrapped(index, level, mode);
            (0..4).for_each(|channel| sum[channel] += weight * f64::from(texel[channel]));
        }
        sum
    }
}

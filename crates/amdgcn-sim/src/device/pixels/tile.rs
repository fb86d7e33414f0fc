//! The pixels of one wave, and the VGPRs that the hardware sets up for them.

use amdgcn_isa::Reg;

use super::rectangle::Rectangle;
use crate::loader::PIXEL_VGPRS;
use crate::math::{Row, whole_quads};
use crate::wave::Wave;

const WIDTH: u32 = 8;

pub struct Tile {
    /// The column and the row of each lane.
    pub position: [Row; 2],
    /// The lanes whose pixels lie in the rectangle. The others of their quads are helpers.
    pub covered: u64,
}

impl Tile {
    /// How many tiles lie along each edge of a rectangle.
    pub fn counts([width, height]: [u32; 2], lane_count: u32) -> [u32; 2] {
        [width.div_ceil(WIDTH), height.div_ceil(lane_count / WIDTH)]
    }

    pub fn new(number: u32, size: [u32; 2], lane_count: u32) -> Self {
        let [across, _] = Self::counts(size, lane_count);
        let (left, top) = (number % across * WIDTH, number / across * (lane_count / WIDTH));
        // A quad is top left, top right, bottom left, bottom right.
        let x: Row = std::array::from_fn(|lane| left + (lane as u32 / 4 * 2) % WIDTH + lane as u32 % 2);
        let y: Row = std::array::from_fn(|lane| top + lane as u32 / (2 * WIDTH) * 2 + lane as u32 / 2 % 2);
        let inside = (0..lane_count as usize).filter(|&lane| x[lane] < size[0] && y[lane] < size[1]);
        Self { covered: inside.map(|lane| 1 << lane).sum(), position: [x, y] }
    }

    pub fn helpers(&self) -> u64 {
        whole_quads(self.covered) & !self.covered
    }

    /// An input has registers if its bit is in `input_addr`, and a value if it is in `input_ena` too.
    pub fn set_inputs(&self, wave: &mut Wave, rectangle: &Rectangle) {
        let allotted = (0..PIXEL_VGPRS.len()).filter(|bit| rectangle.input_addr >> bit & 1 == 1);
        let registers =
            allotted.flat_map(|bit| (0..usize::from(PIXEL_VGPRS[bit])).map(move |part| (bit, part)));
        for (index, (bit, part)) in
            (0..).zip(registers).filter(|(_, (bit, _))| rectangle.input_ena >> bit & 1 == 1)
        {
            let row = std::array::from_fn(|lane| self.input(bit, part, lane, rectangle));
            wave.write_row(Reg::vgpr(index), whole_quads(self.covered), &row);
        }
    }

    /// With one sample and a `w` of 1, all kinds of barycentric coordinates are the same.
    fn input(&self, bit: usize, part: usize, lane: usize, rectangle: &Rectangle) -> u32 {
        let centre = |axis: usize| self.position[axis][lane] as f32 + 0.5;
        match (bit, part) {
            (0..=6, 0 | 1) => (centre(part) / rectangle.size[part] as f32).to_bits(),
            (8 | 9, _) => centre(bit - 8).to_bits(),
            (10, _) => rectangle.depth.to_bits(),
            // The pull model's 1 / w, the position's w, and the front face, which is positive.
            (3 | 11 | 12, _) => 1f32.to_bits(),
            (14, _) => (self.covered >> lane & 1) as u32,
            (15, _) => self.position[0][lane] | self.position[1][lane] << 16,
            // The line stipple, and the sample and the layer in the ancillary input.
            _ => 0,
        }
    }
}

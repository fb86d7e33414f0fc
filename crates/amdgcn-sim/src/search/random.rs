//! The search's random choices, which follow from the seed.

use amdgcn_ir::Type;

use crate::math::{mix, unit_float};

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = mix(self.0, 1);
        self.0
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        unit_float(self.next()).into()
    }

    /// A positive number that is neither large nor small.
    pub fn plain(&mut self, ty: Type) -> f64 {
        if ty.is_float() { 0.2 + 0.7 * self.unit() } else { 1.0 + self.below(7) as f64 }
    }
}

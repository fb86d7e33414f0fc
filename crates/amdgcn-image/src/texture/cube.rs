//! From a direction to a place on a face of a cube.
//!
//! | Faces | major axis | x on the face | y on the face |
//! |---|---|---|---|
//! | 0 and 1 | ±x | ∓z | -y |
//! | 2 and 3 | ±y | x | ±z |
//! | 4 and 5 | ±z | ±x | -y |

use super::emitter::{Alu, Emitter};
use super::expander::{Expander, List};
use super::fix_up::FixUp;

/// What the `v_cube*` instructions find out about a direction.
pub(super) struct Face<V> {
    /// From 0 to 5, as a float.
    id: V,
    /// The direction's parts along the face's axes.
    along: [V; 2],
    /// Twice its part along the major axis.
    major: V,
    /// `1 / |major|`, which takes `along` to the range from -1/2 to 1/2.
    scale: V,
}

impl<V: Copy, E: Emitter<Value = V>> Expander<'_, E> {
    pub(super) fn cube_face(&mut self, direction: [V; 3]) -> Face<V> {
        let [id, s, t, major] =
            [Alu::CubeId, Alu::CubeSc, Alu::CubeTc, Alu::CubeMa].map(|op| self.alu(op, direction));
        let magnitude = self.alu(Alu::FAbs, [major]);
        Face { id, along: [s, t], major, scale: self.alu(Alu::FRcp, [magnitude]) }
    }

    pub(super) fn cube_coordinates(&mut self, face: &Face<V>, layer: Option<V>) -> [V; 3] {
        let centre = self.emitter.float(1.5);
        let [x, y] = face.along.map(|part| self.alu(Alu::FMulAdd, [part, face.scale, centre]));
        let Some(layer) = layer.filter(|_| self.needs(FixUp::CubeLayer)) else { return [x, y, face.id] };
        let stride = self.emitter.float(8.0);
        [x, y, self.alu(Alu::FMulAdd, [layer, stride, face.id])]
    }

    /// Projects each gradient of three values to one of two. A coordinate is `c = along / |major|`, so by the
    /// quotient rule it changes by `(d along - c * d|major|) / |major|`.
    pub(super) fn cube_gradients(&mut self, face: &Face<V>, gradients: &[V]) -> List<V> {
        let is_x = self.with_float(Alu::FLt, face.id, 2.0);
        let is_x_or_y = self.with_float(Alu::FLt, face.id, 4.0);
        let is_negative = self.with_float(Alu::FLt, face.major, 0.0);
        let by_axis = |this: &mut Self, [x, y, z]: [V; 3]| {
            let y_or_z = this.select(is_x_or_y, y, z);
            this.select(is_x, x, y_or_z)
        };

        // The signs of the table above, each times the scale.
        let (plus, minus) = (face.scale, self.with_float(Alu::FMul, face.scale, -1.0));
        let (signed, opposite) =
            (self.select(is_negative, minus, plus), self.select(is_negative, plus, minus));
        let factors = [[opposite, plus, signed], [minus, signed, minus]].map(|row| by_axis(self, row));
        let shrinking = self.with_float(Alu::FMul, opposite, 2.0);
        let place = face.along.map(|part| self.alu(Alu::FMul, [part, face.scale]));

        let mut projected = List::new();
        for &[x, y, z] in gradients.as_chunks().0 {
            let along = [self.select(is_x, z, x), by_axis(self, [y, z, y])];
            let major = by_axis(self, [x, y, z]);
            let perspective = self.alu(Alu::FMul, [major, shrinking]);
            for axis in 0..2 {
                let flat = self.alu(Alu::FMul, [along[axis], factors[axis]]);
                projected.push(self.alu(Alu::FMulAdd, [perspective, place[axis], flat]));
            }
        }
        projected
    }
}

//! Cube map face selection.

use super::Float;

/// The results of `v_cubeid`, `v_cubesc`, `v_cubetc` and `v_cubema`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cube {
    pub id: u64,
    pub sc: u64,
    pub tc: u64,
    pub ma: u64,
}

pub fn cube(single: Float, x: u64, y: u64, z: u64) -> Cube {
    let (x, y, z) = (single.read(x), single.read(y), single.read(z));
    let (face, sc, tc, major) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (4.0, if z < 0.0 { -x } else { x }, -y, z)
    } else if y.abs() >= x.abs() {
        (2.0, x, if y < 0.0 { -z } else { z }, y)
    } else {
        (0.0, if x < 0.0 { z } else { -z }, -y, x)
    };
    let [id, sc, tc, ma] = [face + f64::from(major < 0.0), sc, tc, 2.0 * major].map(|v| single.round(v));
    Cube { id, sc, tc, ma }
}

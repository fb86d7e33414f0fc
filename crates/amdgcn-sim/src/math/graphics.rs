//! Cube map face selection.

use super::Float;

/// The results of `v_cubeid`, `v_cubesc`, `v_cubetc` and `v_cubema`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cube {
    pub id: u32,
    pub sc: u32,
    pub tc: u32,
    pub ma: u32,
}

pub fn cube(single: Float, x: u32, y: u32, z: u32) -> Cube {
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
